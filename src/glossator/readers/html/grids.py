"""A table's cells, and the grid that a browser makes of them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress, product
from typing import NamedTuple

from turbohtml import Element

from glossator.document import CellSpan
from glossator.document.grid import Place, Row
from glossator.errors import InputError
from glossator.readers.html.styles import is_collapsed
from glossator.readers.html.tree import BLOCKS, TABLE_PARTS, space_blocks, squeeze

MOST_SLOTS = 20_000_000  # on one page, with spans repeated
MOST_GRID_CHARACTERS = 200_000_000
MOST_COLUMNS = 20_000
FIELD_TAGS = frozenset({"input", "progress", "meter"})

_CELLS = ("td", "th")
_BLOCKS_IN_CELLS = BLOCKS - TABLE_PARTS | {"table"}
_NOTABLE = _BLOCKS_IN_CELLS | FIELD_TAGS
_SPANNING = "[colspan]:not([colspan='1']), [rowspan]:not([rowspan='1'])"
_SPAN = re.compile(r"[ \t\n\f\r]*\+?0*([0-9]{1,9})")


@dataclass
class Allowance:
    """How much grid a page may still make. A few bytes of spans can ask for gigabytes."""

    source: str
    slots: int = MOST_SLOTS
    characters: int = MOST_GRID_CHARACTERS

    def spend(self, slots: int = 0, characters: int = 0, columns: int = 0) -> None:
        self.slots -= slots
        self.characters -= characters
        self.check(0, columns)

    def check(self, slots: int, columns: int) -> None:
        if slots > self.slots or self.characters < 0 or columns > MOST_COLUMNS:
            raise InputError(
                self.source,
                f"with spans repeated, its tables pass the limit of {MOST_COLUMNS:,} columns, "
                f"{MOST_SLOTS:,} cells or {MOST_GRID_CHARACTERS:,} characters; "
                "split the page, or mend its colspan and rowspan values",
            )


class Size(NamedTuple):
    """The columns and rows that a cell asks for."""

    width: int
    height: int  # 0 for the rest of its row group
    is_slight: bool  # a few columns of one row, as most are


class Cells:
    """A table's own rows and cells in the order shown, without those of tables inside it."""

    def __init__(self, table: Element, allowance: Allowance) -> None:
        self.table = table
        self.allowance = allowance
        # One pass tells what the cells hold: in most tables, none of these.
        self.inner_tags = {inner.tag for inner in table.iter_elements(_NOTABLE)}
        self.is_nesting = "table" in self.inner_tags
        self._parts: dict[str, list[Element]] = {}
        children = [child for child in table.children if type(child) is Element]
        for child in children:
            self._parts.setdefault(child.tag, []).append(child)
        self.caption = next(iter(self._parts.get("caption", ())), None)
        self.has_head = "thead" in self._parts
        self.rows: list[list[Element]] = []
        self.group_ends: list[int] = []  # for each row, where its row group ends
        self.head_rows = 0
        self.spans: list[CellSpan] = []  # known once the grid is made
        self._starts: dict[int, list[int]] = {}  # each cell's column, in the rows that spans shift
        self._columns: list[int] = []  # those that the grid keeps
        for group in _row_groups(children):
            if self.is_nesting:
                self.rows += [list(_children(row, *_CELLS)) for row in _children(group, "tr")]
            else:
                self.rows += [list(row.iter_elements(_CELLS)) for row in group.iter_elements("tr")]
            if group.tag == "thead" and not self.group_ends:
                self.head_rows = sum(map(bool, self.rows))
            self.group_ends += [len(self.rows)] * (len(self.rows) - len(self.group_ends))

    @cached_property
    def texts(self) -> list[list[str]]:
        """The text of each cell, in the shape of `rows`."""
        if blocks := BLOCKS if self.is_nesting else self.inner_tags - FIELD_TAGS:
            space_blocks(self.table, blocks)
        if self.is_nesting:  # every level repeats the text of those within
            self.allowance.spend(characters=len(self.table.text))
        # Most cells are clean, and a test of the whole row finds the others.
        lines = [[cell.text.strip() for cell in row] for row in self.rows]
        for number, line in enumerate(lines):
            if "  " in (joined := "|".join(line)) or not joined.isprintable():
                lines[number] = list(map(squeeze, line))
        return lines

    def reread(self) -> None:
        """After a change to the cells' contents."""
        vars(self).pop("texts", None)

    def places(self, wanted: set[Element]) -> dict[Element, list[Place]]:
        """All that each of these cells covers in the grid, once that is made."""
        covers = {(span.row, span.column): span for span in self.spans}
        places = {}
        rows = ((number, cells) for number, cells in enumerate(self.rows) if cells)
        for top, (number, cells) in enumerate(rows):
            for at, cell in () if wanted.isdisjoint(cells) else enumerate(cells):
                if cell not in wanted:
                    continue
                column = self._starts[number][at] if number in self._starts else at
                left = min(bisect_left(self._columns, column), len(self._columns) - 1)
                *_, height, width = covers.get((top, left), (1, 1))
                places[cell] = list(product(range(top, top + height), range(left, left + width)))
        return places

    def grid(self) -> tuple[Row, ...]:
        """The rectangle of texts. A row or column in which no cell begins has no size."""
        spanning = {
            cell: _size(cell.attr("colspan"), cell.attr("rowspan"))
            for cell in self.table.select(_SPANNING)
        }
        lines, starts = self._spread(spanning) if spanning else (self.texts, None)
        width = max(map(len, lines), default=0)
        self.allowance.spend(width * len(lines), columns=width)
        grid = list(map(tuple, compress(lines, self.rows)))
        if min(map(len, grid), default=0) < width:
            grid = [line + ("",) * (width - len(line)) for line in grid]
        collapsed = _collapsed_columns(self._parts.get("colgroup", []))
        columns = self._columns = sorted(set(starts or range(width)).difference(collapsed))
        if self.spans and (len(columns) < width or len(grid) < len(lines)):
            rows = [number for number, cells in enumerate(self.rows) if cells]
            self.spans = list(_kept_spans(self.spans, rows, columns))
        if len(columns) < width:
            by_column = list(zip(*grid, strict=True))
            return tuple(zip(*map(by_column.__getitem__, columns), strict=True))
        return tuple(grid)

    def _spread(self, spanning: dict[Element, Size]) -> tuple[list[list[str]], set[int]]:
        """The rows with spans repeated, and the columns in which a cell begins."""
        lines: list[list[str]] = []
        starts: set[int] = set()
        hanging: dict[int, tuple[str, int]] = {}  # column: the text from above, and its last row
        widest_plain = slots = 0
        is_plain = spanning.keys().isdisjoint
        for number, (cells, texts) in enumerate(zip(self.rows, self.texts, strict=True)):
            if hanging:
                hanging = {at: held for at, held in hanging.items() if held[1] >= number}
            if not hanging and is_plain(cells):
                lines.append(texts)
                if len(texts) > widest_plain:
                    widest_plain = len(texts)
                continue
            line: list[str] = []
            own_starts = self._starts[number] = []
            for cell, text in zip(cells, texts, strict=True):
                while (column := len(line)) in hanging:
                    line.append(hanging[column][0])
                own_starts.append(column)
                if (size := spanning.get(cell)) is None:
                    line.append(text)
                elif size.is_slight and not hanging:
                    line += [text] * size.width
                    if text and size.width > 1:
                        self.spans.append(CellSpan(number, column, 1, size.width))
                else:
                    self._place(size, text, number, line, hanging)
            for column in range(len(line), max(hanging) + 1) if hanging else ():
                line.append(hanging[column][0] if column in hanging else "")
            starts.update(own_starts)
            slots += len(line)
            self.allowance.spend(characters=sum(map(len, line)))
            self.allowance.check(slots, len(line))
            lines.append(line)
        return lines, starts.union(range(widest_plain))

    def _place(
        self,
        size: Size,
        text: str,
        row: int,
        line: list[str],
        hanging: dict[int, tuple[str, int]],
    ) -> None:
        width, height, _ = size
        self.allowance.check(0, len(line))
        last = min(row + (min(height, 65534) or len(self.rows)), self.group_ends[row]) - 1
        if text and (width > 1 or last > row):
            self.spans.append(CellSpan(row, len(line), last + 1 - row, width))
        for column in range(len(line), len(line) + width):
            # Where two cells overlap, the one from above keeps the place.
            line.append(hanging[column][0] if column in hanging else text)
            if last > hanging.get(column, ("", row))[1]:
                hanging[column] = (text, last)


@lru_cache(64)
def _size(colspan: str | None, rowspan: str | None) -> Size:
    width, height = min(span_of(colspan) or 1, 1000), span_of(rowspan)
    return Size(width, height, height == 1 and width < 10)


def _kept_spans(spans: list[CellSpan], rows: list[int], columns: list[int]) -> Iterator[CellSpan]:
    for row, column, height, width in spans:
        top, left = bisect_left(rows, row), bisect_left(columns, column)
        height, width = (
            bisect_left(rows, row + height) - top,
            bisect_left(columns, column + width) - left,
        )
        if height * width > 1:
            yield CellSpan(top, left, height, width)


def span_of(value: str | None) -> int:
    """The leading digits, as HTML reads a number; 1 if there are none."""
    if not value:
        return 1
    digits = _SPAN.match(value)
    return int(digits[1]) if digits else 1


def _children(element: Element, *tags: str) -> Iterator[Element]:
    return (child for child in element if isinstance(child, Element) and child.tag in tags)


def _row_groups(parts: list[Element]) -> list[Element]:
    """The first thead goes on top and the first tfoot below, wherever they were written."""
    groups = [part for part in parts if part.tag in ("thead", "tbody", "tfoot")]
    if len(groups) < 2:
        return groups
    head, foot = (next((g for g in groups if g.tag == tag), None) for tag in ("thead", "tfoot"))
    return sorted(groups, key=lambda group: (group == foot) - (group == head))


def _collapsed_columns(groups: list[Element]) -> Iterator[int]:
    start = 0
    for group in groups:
        for column in list(_children(group, "col")) or [group]:
            end = start + min(span_of(column.attr("span")) or 1, 1000)
            if is_collapsed(group) or is_collapsed(column):
                yield from range(start, min(end, MOST_COLUMNS))
            start = end
