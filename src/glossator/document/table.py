"""A data table, with all that it takes to read it away from its page."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from glossator.document.grid import CellSpan, CompactGrid, Place, Row, repeated_cells
from glossator.errors import require

if TYPE_CHECKING:
    import pandas


class Note(NamedTuple):
    """A footnote, and the cells that carry its mark."""

    text: str  # without the mark
    mark: str | None = None  # such as "1", "a" or "*", without brackets
    cells: tuple[Place, ...] = ()  # none if it is about the whole table


class Term(NamedTuple):
    """An abbreviation or symbol in a table's heads or row labels, and what it stands for."""

    term: str
    meaning: str
    found: Literal["abbr", "note", "caption", "definition list", "text"]
    start: int | None = None  # of the meaning in the document's text, if it was found in the prose


class RowGroup(NamedTuple):
    """A row that only has a label, and the rows that it heads. Groups may nest."""

    label: str
    start: int  # the label's own row
    end: int


@dataclass(frozen=True, slots=True)
class Table:
    """A data table, as a browser shows it."""

    index: int  # among all the page's <table> elements
    rows: tuple[Row, ...]  # the full grid, with spans repeated
    header_rows: int = 0
    caption: str | None = None
    title: str | None = None  # of the page
    headings: tuple[str, ...] = ()
    section: int = 0
    footnotes: tuple[str, ...] = ()  # the notes, as the page writes them
    start: int = 0  # where it stands in the document's text
    end: int = 0
    linked_from: tuple[int, ...] = ()  # the starts of the passages with a link to it
    page: int | None = None  # from 1, in a format that has pages
    box: tuple[float, float, float, float] | None = None  # left, top, right, bottom
    spans: tuple[CellSpan, ...] = ()
    notes: tuple[Note, ...] = ()
    units: str | None = None  # as written, such as "In millions, except per share amounts"
    scale: int | None = None  # the first multiplier that the units name, such as 1_000_000
    glossary: tuple[Term, ...] = ()
    row_groups: tuple[RowGroup, ...] = ()
    owner: str | None = None  # the company or site whose table it is
    header_columns: int = 0  # the leading columns whose cells are declared to head their rows
    note_rows: int = 0  # the closing rows that only hold notes, which `notes` has too
    continues: int | None = None  # the index of the table before, if this one has its header
    inherited_header: tuple[Row, ...] = ()  # that header, which is no part of `rows`

    @property
    def header(self) -> tuple[Row, ...]:
        """The rows that head its columns, whether inherited or its own."""
        return self.inherited_header + self.rows[: self.header_rows]

    @property
    def text(self) -> str:
        """The caption and the cells, a row a line, with each text of a row once."""
        return "\n".join([self.caption or "", *map("\t".join, map(dict.fromkeys, self.rows))])

    @property
    def column_names(self) -> tuple[str, ...]:
        """Each column's header cells, joined from top to bottom. Empty if there is no header."""
        columns = zip(*self.header, strict=True)
        return tuple(" / ".join(filter(None, dict.fromkeys(column))) for column in columns)

    def compact(self) -> Table:
        """The table without the cells that only space it out. No value is lost.

        Empty rows and columns go, and so do the rows that `notes` repeats. A "$" or ")" in a cell
        of its own rejoins its number. The spans, notes and row groups follow their cells. An
        inherited header goes on top of the rows.
        """
        if self.inherited_header:
            return self._under_inherited_header().compact()
        grid = CompactGrid(self.rows[: len(self.rows) - self.note_rows], self.spans)

        def row_at(old: int) -> int:
            return bisect_left(grid.kept_rows, old)

        def moved(cells: tuple[Place, ...]) -> tuple[Place, ...]:
            """A mark that stood alone in an empty column goes to the cell before it."""
            places = ((row_at(r), max(grid.new_columns[c], 0)) for r, c in cells if grid.rows)
            return tuple(dict.fromkeys(place for place in places if place[0] < len(grid.rows)))

        return replace(
            self,
            rows=grid.rows,
            header_rows=row_at(self.header_rows),
            header_columns=max(grid.new_columns[: self.header_columns], default=-1) + 1,
            note_rows=0,
            spans=grid.spans,
            notes=tuple(note._replace(cells=moved(note.cells)) for note in self.notes),
            row_groups=tuple(
                RowGroup(label, row_at(start), row_at(end)) for label, start, end in self.row_groups
            ),
        )

    def _under_inherited_header(self) -> Table:
        added = len(self.inherited_header)
        spans = (span._replace(row=span.row + added) for span in self.spans)
        return replace(
            self,
            rows=self.inherited_header + self.rows,
            header_rows=added + self.header_rows,
            inherited_header=(),
            spans=(*repeated_cells(self.inherited_header), *spans),
            notes=tuple(
                note._replace(cells=tuple((row + added, column) for row, column in note.cells))
                for note in self.notes
            ),
            row_groups=tuple(
                RowGroup(label, start + added, end + added) for label, start, end in self.row_groups
            ),
        )

    def marked(self) -> Table:
        """The table with its notes' marks in their cells, as in "30 [a]". Call it last."""
        rows = list(map(list, self.rows))
        for _, mark, cells in self.notes:
            for row, column in cells:
                if mark and not _shows(self.rows[row][column], mark):
                    rows[row][column] = f"{rows[row][column]} [{mark}]".lstrip()
        return replace(self, rows=tuple(map(tuple, rows)))

    def to_pandas(self) -> pandas.DataFrame:
        """The compact table, with values as typed. Several header rows make a MultiIndex."""
        library = require("pandas", "pandas")
        table = self.compact()
        header, body = table.rows[: table.header_rows], table.rows[table.header_rows :]
        names = library.MultiIndex.from_arrays(header) if len(header) > 1 else table.column_names
        return library.DataFrame(list(body), columns=names if header else None)


def _shows(cell: str, mark: str) -> bool:
    return f"({mark})" in cell or f"[{mark}]" in cell or (not mark.isalnum() and mark in cell)
