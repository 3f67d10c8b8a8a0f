"""A PDF's regions and tables as HTML."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from glossator.readers.documents.converted import (
    Cell,
    heading_markup,
    note_markup,
    place,
    table_markup,
)
from glossator.readers.documents.pdf.captions import separate_notes
from glossator.readers.documents.pdf.continuation import WholeTable
from glossator.readers.documents.pdf.layout import Grid, Kind, Line, Region, Word, printed_rows
from glossator.readers.documents.pdf.paragraphs import Speller
from glossator.readers.documents.pdf.tables import LEADERS

_FEWEST_WORDS = 5  # in a line of a picture; fewer are a label
_BULLET = re.compile(r"\A(?:[•●○◦▪■□‣\uf0a7\uf0b7] ?|[-–—∗·] (?!\d))")
_LEADER_DOTS = re.compile(r"(?:\. ?){6,}")
_REFERENCES = re.compile(r"[\d. ]*(?:references?|bibliography|(?:literature|works) cited)\W*", re.I)


def _page_of_list_item(item: Region | WholeTable) -> int | None:
    if isinstance(item, Region) and (item.kind is Kind.ITEM or LEADERS.search(item.text)):
        return item.sheet.number
    return None


class Writer:
    """Writes HTML, and keeps the words in the order in which the text will have them."""

    def __init__(self, speller: Speller, levels: dict[Region, int]) -> None:
        self.words: list[Word] = []
        self._speller = speller
        self._levels = levels
        self._is_in_references = False

    def markup(self, flow: list[Region | WholeTable]) -> str:
        parts = []
        for page, run in groupby(flow, _page_of_list_item):
            if page is None:
                parts += [self._region(i) if isinstance(i, Region) else self._table(i) for i in run]
            else:
                parts.append(self._list([item for item in run if isinstance(item, Region)]))
        return "".join(parts)

    def _list(self, items: list[Region]) -> str:
        """References and contents are marked as such, so that they are in the text but no prose."""
        is_apparatus = self._is_in_references or any(LEADERS.search(item.text) for item in items)
        attributes = place(items[0].sheet.number) + ' class="references"' * is_apparatus
        entries = "".join(f"<li>{self._entry(item)}</li>" for item in items)
        return f"<ul{attributes}>{entries}</ul>"

    def _entry(self, item: Region) -> str:
        """Without its bullet, and with a short row of dots for a long one."""
        return _LEADER_DOTS.sub(" … ", _BULLET.sub("", self._text(item.lines)))

    def _text(self, lines: list[Line], is_in_text: bool = True) -> str:
        spaced = list(self._speller.words(lines))
        if is_in_text:
            self.words += (word for word, _ in spaced)
        return "".join(word.markup + space for word, space in spaced)

    def _region(self, region: Region) -> str:
        at = place(region.sheet.number)
        if region in self._levels:
            self._is_in_references = _REFERENCES.fullmatch(region.text) is not None
            return heading_markup(self._text(region.lines), self._levels[region], at)
        if region.kind is Kind.PICTURE:
            lines = [line for line in region.lines if len(line.words) >= _FEWEST_WORDS]
            return f"<div{at}>{self._text(lines)}</div>"
        if region.kind is Kind.CODE:
            return f"<pre{at}>{self._code(region)}</pre>"
        return f"<p{at}>{self._text(region.lines)}</p>"

    def _code(self, region: Region) -> str:
        left, rows = region.box.left, []
        for row in printed_rows(region.lines):
            word = row[0].words[0]
            indent = round((word.box.left - left) * len(word.text) / max(word.box.width, 1))
            rows.append(" " * indent + " ".join(self._text([line]) for line in row))
        return "\n".join(rows)

    def _table(self, table: WholeTable) -> str:
        sheet = table.first.sheet
        caption = self._text(table.caption, is_in_text=False)
        attributes = place(sheet.number, sheet.as_shown(table.first.box))
        markup = table_markup(self._rows(table.grid), table.grid.header_rows, caption, attributes)
        return markup + "".join(
            note_markup(self._text(note), place(region.sheet.number))
            for region in table.notes
            for note in separate_notes(region)
        )

    def _rows(self, grid: Grid) -> Iterator[list[Cell]]:
        free_from = [0] * grid.width  # the first row that no cell covers
        for number, row in enumerate(grid.rows):
            starts, cells = {cell.start: cell for cell in row}, []
            for column in range(grid.width):
                if cell := starts.get(column):
                    width = cell.end - column
                    cells.append(Cell(self._text(cell.lines), width, cell.height))
                    free_from[column : cell.end] = [number + cell.height] * width
                elif free_from[column] <= number:
                    cells.append(Cell(""))
            yield cells
