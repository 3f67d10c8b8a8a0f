"""Which rows of a table are its header, and which columns each head stands over."""

from __future__ import annotations

from itertools import pairwise

from glossator.readers.documents.pdf.layout import Box, Grid, GridCell, Region, Row, around
from glossator.readers.documents.pdf.rules import is_ruled_between, joined_rules, rules_across

_MOST_HEADER_ROWS = 4
_ALIGNED = 1.5  # points
_CENTRED = 0.075  # of the width of the columns


def count_header_rows(table: Region, rows: list[Row]) -> int:
    """The rows above the first rule across the table; without one, the first unless it is data."""
    rules = rules_across(table)
    for count, (above, below) in enumerate(pairwise(rows[: _MOST_HEADER_ROWS + 1]), 1):
        if count > 1 and _is_data(above):
            break
        heads_groups = count == 1 and _heads_groups(above, below)
        if is_ruled_between(rules, above, below) and not heads_groups:
            return count
    if len(rows) < 2 or _is_data(rows[0]):
        return 0
    return 2 if len(rows) > 2 and _heads_groups(*rows[:2]) and _is_data(rows[-1]) else 1


def _is_data(row: Row) -> bool:
    return row[0].start == 0 and 2 * sum(cell.is_amount for cell in row) >= len(row)


def _heads_groups(above: Row, below: Row) -> bool:
    is_finer = len(below) > len(above) + 1 or (len(below) > len(above) and below[0].start > 0)
    return is_finer and not any(cell.is_amount for cell in below)


def span_header(grid: Grid, rules: list[Box]) -> None:
    """Widen each head of a group over its columns, and let the others fill the header's height."""
    header = grid.rows[: grid.header_rows]
    extents = _column_extents(grid)
    for number, above in enumerate(header[:-1]):
        under = [cell for row in header[number + 1 :] for cell in row]
        for cell in above:
            lower = [other.box.middle for other in under if other.box.top > cell.box.middle]
            underlines = joined_rules(rules, cell.box.middle, min(lower, default=0))
            _widen(cell, above, {other.start for other in under}, extents, underlines)
    _join_downwards(header)
    kept = [row for row in header if row]
    grid.rows[: grid.header_rows], grid.header_rows = kept, len(kept)
    _fill_height(kept)


def _column_extents(grid: Grid) -> dict[int, Box]:
    """Where each column's text lies, from the last row of the header down."""
    rows = [row for row in grid.rows[max(grid.header_rows - 1, 0) :] if len(row) > 1]
    boxes: dict[int, list[Box]] = {}
    for row in rows:
        for cell in row:
            boxes.setdefault(cell.start, []).append(cell.box)
    return {column: around(found) for column, found in sorted(boxes.items())}


def _widen(
    head: GridCell, row: Row, named: set[int], extents: dict[int, Box], rules: list[Box]
) -> None:
    """To the columns that its own rule reaches; else to those that it is set over."""
    low = max((cell.end for cell in row if cell.start < head.start), default=0)
    high = min(
        (cell.start for cell in row if cell.start > head.start), default=max(extents, default=0) + 1
    )
    free = [column for column in extents if low <= column < high]
    box = head.box
    own = [rule for rule in rules if rule.shared_width(box) > box.width / 2]
    if own and not any(own[0].shared_width(cell.box) > 0 for cell in row if cell is not head):
        columns = [at for at in free if own[0].shared_width(extents[at]) > extents[at].width / 3]
    elif head.start == 0:
        return
    else:
        columns = _best_run(box, [at for at in free if at and at in named], extents)
    if columns:
        head.start, head.end = columns[0], columns[-1] + 1


def _best_run(head: Box, columns: list[int], extents: dict[int, Box]) -> list[int]:
    """The longest run of columns that begins where the head does, or has the same centre."""
    runs = [
        columns[start:end]
        for start in range(len(columns))
        for end in range(start + 1, len(columns) + 1)
    ]
    for run in sorted(runs, key=len, reverse=True):
        left, right = extents[run[0]].left, extents[run[-1]].right
        is_centred = abs((left + right) / 2 - head.centre) < _CENTRED * (right - left)
        if is_centred or abs(left - head.left) < _ALIGNED:
            return run
    return []


def _join_downwards(header: list[Row]) -> None:
    """A head with another of the same width right below it is one head on two lines."""
    for above, below in reversed(list(pairwise(header))):
        for cell in list(below):
            for upper in above:
                if (upper.start, upper.end) == (cell.start, cell.end):
                    upper.lines += cell.lines
                    below.remove(cell)


def _fill_height(header: list[Row]) -> None:
    def is_free(number: int, cell: GridCell) -> bool:
        return not any(
            other is not cell and other.start < cell.end and cell.start < other.end
            for at, row in enumerate(header)
            for other in row
            if at <= number < at + other.height
        )

    for number, row in enumerate(header):
        for cell in list(row):
            first = number
            while number + cell.height < len(header) and is_free(number + cell.height, cell):
                cell.height += 1
            while first and is_free(first - 1, cell):
                first -= 1
            if first < number:
                row.remove(cell)
                cell.height += number - first
                header[first].append(cell)
                header[first].sort(key=lambda other: other.start)
