"""What is read, and in which order: no running heads, and one column after another."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable

from glossator.readers.documents.pdf.layout import (
    Box,
    Kind,
    Line,
    Page,
    Region,
    Sheet,
    printed_rows,
)
from glossator.text.mentions import is_caption

_MARGIN = 0.11  # of the page's height, at its top and its bottom
_LEAST_REPEATS = 3
_SAME_HEIGHT = 4  # points
_LONGEST_RUNNING_HEAD = 300  # characters
_OVERLAP = 2  # points by which neighbours' boxes may overlap
_NUMBER = re.compile(r"\d+")


def without_running_heads(pages: list[Page]) -> list[Page]:
    """Drops what the engine takes for one, and lines that come back in the same place of a margin.

    A continued table's header comes back too, so a table loses only what is also seen outside one.
    """
    seen = defaultdict(set)
    for page in pages:
        for region in page:
            for line in region.lines if region.kind is not Kind.TABLE else ():
                if key := _margin_key(line, region.sheet):
                    seen[key].add(region.sheet.number)
    least = max(2, min(_LEAST_REPEATS, len(pages) - 1))
    repeated = {key for key, numbers in seen.items() if len(numbers) >= least}
    for page in pages:
        for region in page:
            if is_caption(region.text) or (
                region.kind is Kind.HEADING and region.sheet.number == 1
            ):
                continue
            if region.kind is Kind.RUNNING_HEAD and _is_short_and_outside(region):
                region.lines = []
            # By whole rows, as the number before a heading or an item is like any other number.
            dropped = {
                line
                for row in printed_rows(region.lines)
                if all(_margin_key(line, region.sheet) in repeated for line in row)
                for line in row
            }
            region.lines = [line for line in region.lines if line not in dropped]
    return [kept for page in pages if (kept := [region for region in page if region.lines])]


def _margin_key(line: Line, sheet: Sheet) -> tuple[str, int] | None:
    if _MARGIN * sheet.height < line.box.middle < (1 - _MARGIN) * sheet.height:
        return None
    return _NUMBER.sub("0", line.text), round(line.box.middle / _SAME_HEIGHT)


def _is_short_and_outside(region: Region) -> bool:
    """The engine sometimes takes a page's first or last lines of prose for a running head."""
    share = region.box.middle / region.sheet.height
    is_outside = not 2 * _MARGIN < share < 1 - 2 * _MARGIN
    return is_outside and len(region.text) <= _LONGEST_RUNNING_HEAD


def reading_order(regions: list[Region]) -> list[Region]:
    """Columns from left to right. What spans them divides the page into bands, read downwards."""
    if len(columns := _split(regions, _across)) > 1:
        return [region for column in columns for region in reading_order(column)]
    bands: list[list[Region]] = []
    for strip in _split(regions, _down):
        # Paragraphs that happen to end level in two columns don't end the band.
        if bands and _has_columns(bands[-1]) and _has_columns([*bands[-1], *strip]):
            bands[-1] += strip
        else:
            bands.append(strip)
    if len(bands) == 1:
        return sorted(regions, key=lambda region: region.box.top)
    return [region for band in bands for region in reading_order(band)]


def _has_columns(regions: list[Region]) -> bool:
    return len(_split(regions, _across)) > 1


def _across(box: Box) -> tuple[float, float]:
    return box.left, box.right


def _down(box: Box) -> tuple[float, float]:
    return box.top, box.bottom


def _split(
    regions: list[Region], extent: Callable[[Box], tuple[float, float]]
) -> list[list[Region]]:
    """The groups that empty space separates along one axis."""
    groups: list[list[Region]] = []
    reach = float("-inf")
    extents = [(extent(region.box), region) for region in regions]
    for (start, end), region in sorted(extents, key=lambda pair: pair[0]):
        if start > reach - _OVERLAP:
            groups.append([])
        groups[-1].append(region)
        reach = max(reach, end)
    return groups
