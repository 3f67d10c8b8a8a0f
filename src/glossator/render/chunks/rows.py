"""Any run of a table's rows as Markdown, with the row groups, notes and terms that it uses."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from glossator.document import CellSpan, Note, Table, Term
from glossator.render.chunks import markdown

_AS_ABOVE, _AS_LEFT = "〃", "←"
_LEAST_BANNER = 3  # columns under a header cell that is said once, and not in each of their names


class Rows:
    """Rows are known by their numbers in `table`, which is compact and has its notes' marks."""

    def __init__(self, table: Table) -> None:
        self.table = table = table.compact().marked()
        self.notes = table.notes or tuple(map(Note, table.footnotes))
        self.banners, self.names = _header(table)
        self._lines: dict[tuple[int, bool], str] = {}
        self._spans: dict[int, list[CellSpan]] = defaultdict(list)
        for span in table.spans:
            for row in range(max(span.row, table.header_rows), span.row + span.height):
                self._spans[row].append(span)
        self._groups: dict[int, list[int]] = defaultdict(list)
        for _, start, end in sorted(table.row_groups, key=lambda group: group.start):
            for row in range(start + 1, end) if start >= table.header_rows else ():
                self._groups[row].append(start)
        labels = {start for starts in self._groups.values() for start in starts}
        self.data = [row for row in range(table.header_rows, len(table.rows)) if row not in labels]
        self._notes: dict[int, list[int]] = defaultdict(list)
        for number, note in enumerate(self.notes):
            for row, _ in note.cells:
                self._notes[row].append(number)
        self._patterns = {term: _whole_word(term.term) for term in table.glossary}

    def shown(self, data: Sequence[int]) -> list[int]:
        """Consecutive data rows, with the labels of the groups that they are in."""
        return [*self._groups.get(data[0], ()), *range(data[0], data[-1] + 1)] if data else []

    def opens_group(self, row: int) -> bool:
        return row - 1 in self._groups.get(row, ())

    def grid(self, rows: Sequence[int]) -> str:
        if not self.names:
            return ""
        lines = [markdown.table_row(self.names), "|" + " --- |" * len(self.names)]
        for place, row in enumerate(rows):
            key = row, place > 0 and rows[place - 1] == row - 1
            if key not in self._lines:
                self._lines[key] = markdown.table_row(self.cells(*key))
            lines.append(self._lines[key])
        return "\n".join(lines)

    def cells(self, row: int, is_under_last: bool = False) -> list[str]:
        """A spanning cell's text stands once, and a sign in the other places that it covers."""
        cells = list(self.table.rows[row])
        for top, left, _, width in self._spans.get(row, ()):
            if is_under_last and top < row:
                cells[left] = _AS_ABOVE
            for column in range(left + 1, left + width):
                is_another = width < len(cells) and self.names[column] not in ("", self.names[left])
                cells[column] = _AS_LEFT if is_another else ""
        return cells

    def text(self, rows: Iterable[int]) -> str:
        return "\n".join("\t".join(self.table.rows[row]) for row in rows)

    def notes_of(self, rows: Iterable[int]) -> set[int]:
        """The numbers of the notes whose marks are in these rows."""
        return {number for row in rows for number in self._notes.get(row, ())}

    def note_lines(self, numbers: Iterable[int]) -> list[str]:
        notes = (self.notes[number] for number in sorted(numbers))
        return [f"[{mark}] {text}" if mark else text for text, mark, _ in notes]

    def term_lines(self, text: str, said: str = "") -> list[str]:
        """The meanings of the terms in `text`, but for those that `said` gives already."""

        def is_in(term: Term, text: str) -> bool:
            return term.term in text and self._patterns[term].search(text) is not None

        return [
            f"{term.term}: {term.meaning}"
            for term in self._patterns
            if is_in(term, text) and not (term.meaning in said and is_in(term, said))
        ]

    def named_cells(self, row: int) -> Iterator[str]:
        """The row as "column: value" items, for when a grid is too wide."""
        for name, cell in zip(self.names, self.cells(row), strict=True):
            if name or cell:
                yield f"{name}: {cell}" if name else cell


def _header(table: Table) -> tuple[list[str], tuple[str, ...]]:
    """The header cells that stand over all the values, and the columns' names without those."""
    header = list(map(list, table.rows[: table.header_rows]))
    columns = len(table.rows[0]) if table.rows else 0
    banners = []
    for top, left, height, width in table.spans:
        is_over_values = (
            left == 1 and width == columns - 1 >= _LEAST_BANNER and len(header) > height
        )
        if top + height <= len(header) and (width == columns > 1 or is_over_values):
            banners.append(table.rows[top][left])
            for row, column in product(range(top, top + height), range(left, columns)):
                header[row][column] = ""
    names = replace(table, rows=tuple(map(tuple, header))).column_names
    return banners, names or ("",) * columns


def _whole_word(term: str) -> re.Pattern[str]:
    before = r"(?<![^\W\d_])" if term[:1].isalpha() else ""
    after = r"s?(?![^\W\d_])" if term[-1:].isalpha() else ""
    return re.compile(before + re.escape(term) + after, re.ASCII)
