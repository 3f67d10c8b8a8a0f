"""Whole tables, from their pieces on several pages or columns, and without the false ones."""

from __future__ import annotations

import re

from glossator.readers.documents.pdf.captions import Exhibit, opens_as_caption
from glossator.readers.documents.pdf.continuation import (
    WholeTable,
    extend,
    is_after_break,
    says_continued,
)
from glossator.readers.documents.pdf.grid import grid_of
from glossator.readers.documents.pdf.layout import Grid, Kind, Region

_PROSE_CELL = 250  # characters
LEADERS = re.compile(r"(?:\. ?){6}")  # the dots in a table of contents
_HEADS_A_LIST = re.compile(
    r"[\d. ]*(?:list of |table of )?(?:abbreviations|acronyms|references|contents|index)\W*", re.I
)


def join_tables(flow: list[Region], exhibits: dict[Region, Exhibit]) -> list[Region | WholeTable]:
    """The flow with each table whole where it begins, and each false table turned into text."""
    joined: list[Region | WholeTable] = []
    latest: WholeTable | None = None
    since: list[Region] = []  # the latest table
    for region in flow:
        if (exhibit := exhibits.get(region)) is None:
            since.append(region)
            continue
        if not exhibit.caption and since and _is_stranded_caption(since[-1], region):
            exhibit.caption = since.pop().lines
        grid = grid_of(region)
        is_piece = latest is not None and extend(latest, exhibit, grid, since)
        if not (is_piece or exhibit.caption or _is_data(grid, since[-1] if since else None)):
            since += [*_as_text(region, grid), *exhibit.notes]
            continue
        joined += [other for other in since if not says_continued(other.text)]
        since = []
        if not is_piece:
            latest = WholeTable(region, region, grid, exhibit.caption, exhibit.notes)
            joined.append(latest)
    return [*joined, *since]


def _is_stranded_caption(before: Region, table: Region) -> bool:
    """Whether it was left at the foot of the page or column before."""
    return opens_as_caption(before) and is_after_break(before, table)


def _is_data(grid: Grid, before: Region | None) -> bool:
    """For a table with no caption: whether it is more than prose, a list or contents in columns."""
    wide_rows = sum(len(row) > 1 for row in grid.rows)
    if wide_rows < 2 or 3 * wide_rows < len(grid.rows):
        return False
    texts = [cell.text for row in grid.rows for cell in row]
    if 2 * sum(len(text) for text in texts if len(text) > _PROSE_CELL) > sum(map(len, texts)):
        return False
    # Accounts have leaders too, but their figures don't rise as page numbers do.
    ends = [row[-1].text.rsplit(".")[-1].strip() for row in grid.rows if row]
    pages = [int(end) for end in ends if end.isdecimal()]
    if LEADERS.search(" ".join(texts)) and 2 * len(pages) > len(ends) and pages == sorted(pages):
        return False
    return not (before and before.kind is Kind.HEADING and _HEADS_A_LIST.fullmatch(before.text))


def _as_text(table: Region, grid: Grid) -> list[Region]:
    """Prose is read a column at a time, and a list a row at a time."""
    cells = [cell for row in grid.rows for cell in row]
    if any(len(cell.text) > _PROSE_CELL for cell in cells):
        columns = sorted({cell.start for cell in cells})
        parts = [
            [line for cell in cells if cell.start == at for line in cell.lines] for at in columns
        ]
        return [Region(Kind.TEXT, table.sheet, lines) for lines in parts]
    rows = ([line for cell in row for line in cell.lines] for row in grid.rows)
    return [Region(Kind.ITEM, table.sheet, lines) for lines in rows if lines]
