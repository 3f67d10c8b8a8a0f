"""A page's lines, shared out among the regions that the layout model found."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from glossator.readers.documents.pdf.layout import Box, Kind, Line, Page, Region, in_order

_KINDS = {
    "title": Kind.HEADING,
    "section-header": Kind.HEADING,
    "list-item": Kind.ITEM,
    "caption": Kind.CAPTION,
    "footnote": Kind.FOOTNOTE,
    "page-header": Kind.RUNNING_HEAD,
    "page-footer": Kind.RUNNING_HEAD,
    "picture": Kind.PICTURE,
    "table": Kind.TABLE,
}
_MARGIN = 3  # points around a table, in which a rule still belongs to it


def regions_of(groups: list[Any], lines: list[Line], turned: list[Line], rules: list[Box]) -> Page:
    """Of the lines that are not upright, only those in a table are kept: they are its heads."""
    sheet = lines[0].words[0].sheet
    kinds = [_KINDS.get(group["class_name"], Kind.TEXT) for group in groups]
    boxes = [Box(*map(float, group["group_bbox"][:4])) for group in groups]

    def claim(number: int) -> tuple[bool, bool, float]:
        """Where regions overlap, a caption keeps its lines, then a table, then the smaller one."""
        kind, box = kinds[number], boxes[number]
        return kind is not Kind.CAPTION, kind is not Kind.TABLE, box.width * box.height

    claims = sorted(range(len(groups)), key=claim)
    held = defaultdict(list)
    for line in lines:
        held[next((at for at in claims if _holds(boxes[at], line.box)), None)].append(line)
    regions = [Region(Kind.TEXT, sheet, [line]) for line in held.pop(None, [])]
    for number in filter(held.__contains__, claims):
        region, box = Region(kinds[number], sheet, held[number]), boxes[number]
        if grid := groups[number].get("table_grid"):
            heads = [line for line in turned if _holds(box, line.box)]
            region.lines += heads if len(heads) < len(region.lines) else []
            region.row_edges = sorted(box.top + float(edge) for edge in grid.h_lines)
            region.column_edges = sorted(box.left + float(edge) for edge in grid.v_lines)
            region.rules = [
                rule
                for rule in rules
                if rule.shared_width(box) > 0 and rule.shared_height(box) > -_MARGIN
            ]
        region.lines = in_order(region.lines)
        regions.append(region)
    return regions


def _holds(box: Box, line: Box) -> bool:
    return box.shared_width(line) >= line.width / 2 and box.shared_height(line) >= line.height / 4
