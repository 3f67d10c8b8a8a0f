"""Which of a table's rows and columns are headers."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import compress, islice, takewhile

from turbohtml import Element, Node, Text

from glossator.document.grid import Row
from glossator.readers.html.grids import Cells, span_of
from glossator.readers.html.kinds import AMOUNT, BOLD, MOST_HEADER_ROWS

_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\)|\^\w|\*+)?")
_ROWS_SAMPLED = 200


def count_header_columns(cells: Cells, header_rows: int) -> int:
    """The leading columns of <th>, in every row of the body that has several cells."""
    counts = []
    for row in islice(filter(None, cells.rows), header_rows, header_rows + _ROWS_SAMPLED):
        if len(row) > 1 and row[-1].tag != "th":
            if row[0].tag != "th":
                return 0
            is_single = row[1].tag != "th" and row[0].attr("colspan") is None
            heads = takewhile(lambda cell: cell.tag == "th", row)
            counts.append(1 if is_single else sum(span_of(th.attr("colspan")) for th in heads))
    return min(counts, default=0)


def count_header_rows(cells: Cells, grid: tuple[Row, ...]) -> int:
    """The rows of <thead>; else the leading rows of <th>; else those that look like headers."""
    if any(map(any, grid[: cells.head_rows])):
        return cells.head_rows
    if cells.has_head and _opens_with_names(grid[cells.head_rows :]):
        return cells.head_rows + 1
    if count := _leading(cells, grid, lambda cell: cell.tag == "th"):
        return count
    title, names = [*cells.rows[:2], [], []][:2]
    if len(title) == 1 < len(names) and len(grid) > 2 and all(c.tag == "th" for c in names):
        return 2
    if any(cell.tag == "th" for row in cells.rows[:MOST_HEADER_ROWS] for cell in row):
        return int(len(grid) > 1 and not grid[0][0] and all(grid[0][1:]))  # or else at the side
    return _rows_above_amounts(grid) or _leading(cells, grid, _is_bold)


def _opens_with_names(grid: tuple[Row, ...]) -> bool:
    """Converters leave the header empty, and put the columns' names in the first row below."""
    if len(grid) < 2 or len(grid[0]) < 3 or not all(grid[0][1:]):
        return False  # with two columns, it may as well be a list of facts
    return not any(map(_is_amount, grid[0]))


def _is_amount(cell: str) -> bool:
    return AMOUNT.fullmatch(cell) is not None and not _YEAR.fullmatch(cell)


def _leading(cells: Cells, grid: tuple[Row, ...], is_header: Callable[[Element], bool]) -> int:
    """How many opening rows are headers, less the empty rows and subheadings at their end."""
    rows = (compress(row, texts) for row, texts in zip(cells.rows, cells.texts, strict=True) if row)
    count = sum(takewhile(bool, (all(map(is_header, row)) for row in rows)))
    if count == len(grid) > 1 or count > MOST_HEADER_ROWS + 2:
        count = 1
    if count == 1:
        return int(any(grid[0]))
    wide = [number for number in range(count) if set(grid[number]) - {"", grid[number][0]}]
    filled = [number for number in range(count) if any(grid[number])]
    return (wide or filled or [-1])[-1] + 1


def _rows_above_amounts(grid: tuple[Row, ...]) -> int:
    """Without markup, the header is what stands above the first row with an amount."""
    count = 0
    for number, row in enumerate(grid[: 2 * MOST_HEADER_ROWS]):
        if any(map(_is_amount, row[1:])) or ("—" in row and "$" in row):
            return count
        if any(cell and cell != row[0] for cell in row[1:]):
            is_labelled = count and row[0] and grid[count - 1][0] not in ("", row[0])
            if is_labelled and not (_is_years(row) and not _is_years(grid[count - 1])):
                break  # a second row with a label of its own is data
            count = number + 1
    return 0


def _is_years(row: Row) -> bool:
    values = set(row) - {"", row[0]}
    return len(values) > 1 and all(map(_YEAR.fullmatch, values))


def _is_bold(node: Node) -> bool:
    """Whether all of its text is set in bold."""
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, Text):
            if node.data.strip():
                return False
        elif isinstance(node, Element) and not (
            node.tag in ("b", "strong") or BOLD.search(node.attr("style") or "")
        ):
            pending.extend(reversed(node.children))
    return True
