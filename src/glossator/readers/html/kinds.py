"""What a <table> is for, and which of its rows are headers."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum, auto
from itertools import chain, compress, islice, takewhile

from turbohtml import Element, Node, Text

from glossator.readers.html.grids import Cells, Row
from glossator.readers.html.tree import HEADINGS

MARKER = r"[•●○◦▪■□·*†‡§¶]{1,3}|\(\w{1,3}\)|\[\w{1,3}\]"  # of a list item or a note

_ITEM_MARKER = re.compile(rf"{MARKER}|[-–—o☐☒\uf0a7\uf0b7]")
_NUMBERING = re.compile(r"\w{1,2}[.)]?")
_AMOUNT = re.compile(r"[-−–+(<>~$€£¥ ]*+\d[\d.,' ]*+[%)a-zA-Z ]{0,3}")
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\))?")
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)|font\s*:\s*bold", re.IGNORECASE)
_FIELDS = "input:not([type=hidden i], [type=checkbox i], [type=radio i]), select"
_DAYS = [str(day) for day in range(10, 29)]
_LONG_CELL = 300  # characters: a paragraph rather than a value
_SHORT_CELL = 40
_MOST_HEADER_ROWS = 5


class Kind(Enum):
    DATA = auto()
    LAYOUT = auto()  # each cell holds a part of the page
    ITEMS = auto()  # each row is a bullet or note: a marker, then its text


def kind_of(cells: Cells) -> Kind:
    table = cells.table
    if (table.attr("role") or "").strip().lower() in ("presentation", "none"):
        return Kind.LAYOUT
    if _is_calendar(cells):
        return Kind.LAYOUT
    has_header = cells.head_rows or any(c.tag == "th" for row in cells.rows[:50] for c in row)
    if has_header or cells.caption is not None:
        return Kind.DATA if _is_declared_data(cells) else Kind.LAYOUT
    if _holds_page_parts(cells):
        return Kind.LAYOUT
    filled = [values for row in cells.texts if (values := list(filter(None, row)))]
    if filled and all(map(_is_item, filled)):
        return Kind.ITEMS
    return Kind.DATA if _looks_like_data(cells, filled) else Kind.LAYOUT


def _is_calendar(cells: Cells) -> bool:
    """A month's days and nothing else: a way to pick a date."""
    if not 4 <= len(cells.rows) <= 9 or len(cells.rows[-3]) != 7:
        return False
    days = [text for text in chain(*cells.texts) if text]
    return any(days[first : first + len(_DAYS)] == _DAYS for first in range(30))


def _is_declared_data(cells: Cells) -> bool:
    """Header cells or a caption are believed, unless they only title a box of other things."""
    rows = [row for row in cells.rows if row]
    wide_rows = sum(len(row) > 1 for row in rows)
    if wide_rows < 2 and _holds_page_parts(cells):
        return False
    if not any(map(any, cells.texts)):
        return False
    if wide_rows >= 2:
        return not (_holds_page_parts(cells) and _is_mostly_one_cell(cells, share=0.8))
    if wide_rows:
        return len(rows) > 1 or cells.caption is not None or _is_few_values(cells)
    is_declared = cells.head_rows or cells.caption is not None or _is_few_values(cells)
    is_list = len(rows) > 2 or (len(rows) == 2 and is_declared)
    return bool(is_list) and not _is_mostly_one_cell(cells) and not _is_mostly_links(cells)


def _is_few_values(cells: Cells) -> bool:
    """Whether every cell has a short text, and none a link or a field, as a box would."""
    is_short = all(0 < len(text) <= _SHORT_CELL for text in chain(*cells.texts))
    return is_short and cells.table.select_one(f"a[href], {_FIELDS}") is None


def _holds_page_parts(cells: Cells) -> bool:
    """Whether it has headings over text, or tables that are more than a detail of one cell."""
    is_grid = sum(len(row) > 1 for row in cells.rows) >= 3
    if cells.is_nesting and (not is_grid or cells.table.select_one("td > p ~ table")):
        return True
    has_headings = next(cells.table.iter_elements(HEADINGS), None) is not None
    return has_headings and not (is_grid and _is_few_values(cells))


def _is_item(values: list[str]) -> bool:
    if len(values) != 2:
        return False
    marker, text = values
    if _ITEM_MARKER.fullmatch(marker):
        return len(text) > 20 or not (marker[1:-1].isalnum() or _AMOUNT.fullmatch(text))
    return len(text) > 80 and _NUMBERING.fullmatch(marker) is not None


def _looks_like_data(cells: Cells, filled: list[list[str]]) -> bool:
    wide_rows = sum(len(values) > 1 for values in filled)
    if wide_rows == 1 and 1 < len(filled) <= _MOST_HEADER_ROWS:  # one line of a statement
        return len(filled[-1]) > 1 and _AMOUNT.fullmatch(filled[-1][-1]) is not None
    if wide_rows < 2 or 4 * wide_rows < len(filled):
        return False
    if 2 * len(cells.table.select(_FIELDS)) >= wide_rows:
        return False
    if sum(map(bool, map(_AMOUNT.fullmatch, islice(chain(*filled), 200)))) >= min(wide_rows, 20):
        return not _is_mostly_one_cell(cells, share=0.8) and not _is_mostly_links(cells, 0.95)
    lengths = list(map(len, chain(*filled)))
    is_prose = sum(lengths) > _LONG_CELL * len(lengths)
    return not (is_prose or _is_mostly_one_cell(cells) or _is_mostly_links(cells))


def _is_mostly_one_cell(cells: Cells, share: float = 0.5) -> bool:
    lengths = list(map(len, chain(*cells.texts)))
    return max(lengths, default=0) > max(_LONG_CELL, share * sum(lengths))


def _is_mostly_links(cells: Cells, share: float = 0.75) -> bool:
    linked = sum(len(link.text.strip()) for link in cells.table.select("a[href]"))
    return linked > share * sum(map(len, chain(*cells.texts)))


def count_header_rows(cells: Cells, grid: tuple[Row, ...]) -> int:
    """The rows of <thead>; else the leading rows of <th>; else those that look like headers."""
    if cells.head_rows:
        return cells.head_rows
    if count := _leading(cells, grid, lambda cell: cell.tag == "th"):
        return count
    title, names = [*cells.rows[:2], [], []][:2]
    if len(title) == 1 < len(names) and len(grid) > 2 and all(c.tag == "th" for c in names):
        return 2
    if any(cell.tag == "th" for row in cells.rows[:_MOST_HEADER_ROWS] for cell in row):
        return int(len(grid) > 1 and not grid[0][0] and all(grid[0][1:]))  # or else at the side
    return _rows_above_amounts(grid) or _leading(cells, grid, is_bold)


def _leading(cells: Cells, grid: tuple[Row, ...], is_header: Callable[[Element], bool]) -> int:
    """How many opening rows are headers, less the empty rows and subheadings at their end."""
    rows = (compress(row, texts) for row, texts in zip(cells.rows, cells.texts, strict=True) if row)
    count = sum(takewhile(bool, (all(map(is_header, row)) for row in rows)))
    if count == len(grid) > 1 or count > _MOST_HEADER_ROWS + 2:
        count = 1
    wide = [number for number in range(count) if len(set(grid[number]) - {""}) > 1]
    filled = [number for number in range(count) if any(grid[number])]
    return (wide or filled or [-1])[-1] + 1


def _rows_above_amounts(grid: tuple[Row, ...]) -> int:
    """Without markup, the header is what stands above the first row with an amount."""
    count = 0
    for number, row in enumerate(grid[: 2 * _MOST_HEADER_ROWS]):
        if any(_AMOUNT.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in row[1:]):
            return count
        if any(cell and cell != row[0] for cell in row[1:]):
            if count and row[0] and row[0] != grid[count - 1][0] and grid[count - 1][0]:
                break  # a second row with a label of its own is data
            count = number + 1
    return 0


def is_bold(node: Node) -> bool:
    """Whether all of its text is set in bold."""
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, Text):
            if node.data.strip():
                return False
        elif isinstance(node, Element) and not (
            node.tag in ("b", "strong") or _BOLD.search(node.attr("style") or "")
        ):
            pending.extend(reversed(node.children))
    return True
