"""Which lines make each row of a table. Rules and wrapped text correct the engine's edges."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from itertools import pairwise

from glossator.readers.documents.pdf.layout import GridCell, Line, Region, Row, in_order
from glossator.readers.documents.pdf.rules import is_ruled_between, rules_across

_FEWEST_RULES = 5  # in a table that has one under each row
_TIGHT = 0.35  # in ems, between two lines of one cell


def split_rows(table: Region, phrases: list[Line], edges: list[float]) -> list[Row]:
    """The filled cells of each row, given the edges between the columns."""
    rules = rules_across(table)
    heights = sorted([*table.row_edges, *rules])
    bands = defaultdict(list)
    for phrase in phrases:
        bands[bisect(heights, phrase.box.middle)].append(phrase)
    rows = [_cells(bands[number], edges) for number in sorted(bands)]
    ruled = [is_ruled_between(rules, above, below) for above, below in pairwise(rows)]
    is_ruled_throughout = sum(ruled) >= max(_FEWEST_RULES, len(ruled) / 2)
    joined = rows[:1]
    for row, is_ruled in zip(rows[1:], ruled, strict=True):
        if not is_ruled and _is_wrapped(joined[-1], row, is_ruled_throughout):
            lines = [line for cell in (*joined[-1], *row) for line in cell.lines]
            joined[-1] = _cells(lines, edges)
        else:
            joined.append(row)
    return joined


def _cells(band: list[Line], edges: list[float]) -> Row:
    columns = defaultdict(list)
    for phrase in band:
        columns[bisect(edges, phrase.box.centre)].append(phrase)
    return [GridCell(in_order(lines), at, at + 1) for at, lines in sorted(columns.items())]


def _is_wrapped(above: Row, row: Row, is_ruled_throughout: bool) -> bool:
    """Whether the row only holds the last lines of the cells above it."""
    upper = {cell.start: cell for cell in above}
    if any(cell.start not in upper for cell in row):
        return False
    pairs = [(upper[cell.start], cell) for cell in row]
    if any(
        first.is_amount and second.is_amount and second.text[0] != "(" for first, second in pairs
    ):
        return False
    if is_ruled_throughout and row[0].start > 0:
        return True
    return all(_runs_on(first, second) for first, second in pairs) and (
        len(row) < len(above) or any(" " in cell.text for cell in above)
    )


def _runs_on(first: GridCell, second: GridCell) -> bool:
    last, line = first.lines[-1], second.lines[0]
    if line.box.top - last.box.bottom > _TIGHT * line.size:
        return False
    is_open = last.text[-1] in ",-‐/" and len(last.text) > 1
    return (
        is_open or line.text[0] == "(" or (line.text[0].islower() and not first.text[0].islower())
    )
