"""A table as HTML: its cells, with what it takes to read them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, product

from glossator.document import Table
from glossator.document.grid import Place
from glossator.render.amounts import LONGEST_AMOUNT, holds_amounts, is_amount
from glossator.render.report.html import Content, Markup, element
from glossator.render.report.writing import Writing

_LONGEST_FIXED = 160  # characters of a label; a longer one would hide the columns beside it
_SAMPLED_ROWS = 20  # settle a table's direction


def table_name(table: Table) -> str:
    """Its caption, or else its heading, or else its first cells."""
    cells = ", ".join(filter(None, dict.fromkeys(table.rows[0]))) if table.rows else ""
    return table.caption or (table.headings[-1] if table.headings else cells) or "Table"


class Grid:
    """Takes a compact table. `annotated` may put links into the text of a cell."""

    def __init__(
        self, table: Table, writing: Writing, annotated: Callable[[str], Content] = str
    ) -> None:
        self._table, self._writing, self._annotated = table, writing, annotated
        self._rows = table.rows
        self._terms = {term.term: term.meaning for term in table.glossary}
        self._labels = {group.start for group in table.row_groups}
        self._depths = [0] * len(table.rows)
        for _, start, end in table.row_groups:
            for row in range(start + 1, min(end, len(table.rows))):
                self._depths[row] += 1
        self._marks: dict[Place, list[str]] = defaultdict(list)
        for _, mark, cells in table.notes:
            for place in cells if mark else ():
                self._marks[place].append(mark or "")
        self._sizes: dict[Place, tuple[int, int]] = {}
        self._covered: set[Place] = set()
        for span in table.spans:
            self._join(*span)

    def html(self, name: str) -> Iterator[Content]:
        table, writing = self._table, self._writing
        if table.units and table.units not in (table.caption or ""):
            yield writing.element("p.units", table.units)
        rows = list(map(self._row, range(len(self._rows))))
        head, body = rows[: table.header_rows], rows[table.header_rows :]
        cells = element("table", element("thead", head) if head else None, element("tbody", body))
        yield element(
            "div.grid.labelled" if self._has_labels else "div.grid",
            cells,
            tabindex=0,
            role="group",
            aria_label=name,
            lang=writing.language,
            dir=self._direction,
        )
        if notes := list(self._notes()):
            yield element("ul.notes", notes)

    def _join(self, top: int, left: int, height: int, width: int) -> None:
        """HTML can't span from the head into the body, so such a cell is cut there."""
        rows = range(top, min(top + height, len(self._rows)))
        for _, part in groupby(rows, lambda row: row < self._table.header_rows):
            first, *rest = places = list(product(part, range(left, left + width)))
            if first not in self._covered and not self._covered.intersection(rest):
                self._sizes[first] = (len(places) // width, width)
                self._covered.update(rest)

    @cached_property
    def _direction(self) -> str:
        """The order of the columns is the document's, even in a table with only Latin letters."""
        sample = " ".join(chain(*self._rows[:_SAMPLED_ROWS]))
        return "rtl" if self._writing.direction == "rtl" else self._writing.direction_of(sample)

    @cached_property
    def _columns(self) -> list[list[str]]:
        """The body's cells, without those that lie across columns."""
        wide = {place for place, (_, width) in self._sizes.items() if width > 1} | self._covered
        body = range(self._table.header_rows, len(self._rows))
        return [
            [self._rows[row][column] for row in body if (row, column) not in wide]
            for column in range(len(self._rows[0]) if self._rows else 0)
        ]

    @cached_property
    def _is_numeric(self) -> list[bool]:
        return list(map(holds_amounts, self._columns))

    @cached_property
    def _has_labels(self) -> bool:
        columns = self._columns
        return len(columns) > 1 and max(map(len, columns[0]), default=0) <= _LONGEST_FIXED

    def _row(self, row: int) -> Markup:
        places = ((row, column) for column in range(len(self._rows[row])))
        cells = (self._cell(*place) for place in places if place not in self._covered)
        return element("tr.group" if row in self._labels else "tr", cells)

    def _cell(self, row: int, column: int) -> Markup:
        text, (height, width) = self._rows[row][column], self._sizes.get((row, column), (1, 1))
        is_head = row < self._table.header_rows
        is_label = column < max(self._table.header_columns, self._has_labels)
        scope = None if not text else "col" if is_head else "row" if is_label else None
        name = "th" if scope else "td"
        content = self._content(text, is_head or is_label)
        if marks := self._unwritten_marks(row, column):
            content = [content, element("sup", ", ".join(marks))]
        if width > 1 and not column:
            name, content = f"{name}.across", element("span", content)
        elif width > 1:
            name += ".wide"
        elif self._is_numeric[column]:
            name += ".number" if is_head or is_amount(text) else ".beside-numbers"
        elif len(text) > LONGEST_AMOUNT and not is_head:
            name += ".long"
        return element(
            name + ".first" * (column == 0 and width == 1),
            content,
            scope=scope,
            rowspan=height if height > 1 else None,
            colspan=width if width > 1 else None,
            style=f"--depth:{self._depths[row]}" if self._depths[row] and not column else None,
        )

    def _content(self, text: str, may_have_terms: bool) -> Content:
        content = self._annotated(text)
        if content == text and may_have_terms and self._terms:
            content = [
                element("abbr", piece, title=self._terms[piece]) if number % 2 else piece
                for number, piece in enumerate(self._term_pattern.split(text))
            ]
        own = "ltr" if is_amount(text) else Writing("", self._direction).direction_of(text)
        return content if own == self._direction or not text else element("bdi", content, dir=own)

    @cached_property
    def _term_pattern(self) -> re.Pattern[str]:
        terms = "|".join(map(re.escape, sorted(self._terms, key=len, reverse=True)))
        return re.compile(rf"(?<!\w)({terms})(?!\w)")

    def _unwritten_marks(self, row: int, column: int) -> Sequence[str]:
        marks = self._marks.get((row, column), ())
        return marks if marks and self._marked[row][column] != self._rows[row][column] else ()

    @cached_property
    def _marked(self) -> Sequence[Sequence[str]]:
        return self._table.marked().rows

    def _notes(self) -> Iterator[Markup]:
        quote = self._writing.element
        for text, mark, _ in self._table.notes:
            if text.strip("() ") != self._table.units:
                yield quote("li", text, [element("sup", mark), " ", text] if mark else None)
        for term, meaning in self._terms.items():
            yield quote("li.definition", meaning, [element("dfn", term), " ", meaning])
