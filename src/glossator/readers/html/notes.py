"""A table's notes: linked to, in its last rows, or in the lines, list or table under it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from glossator.document import Note, Table
from glossator.document.grid import Place, Row
from glossator.readers.html.grids import Cells
from glossator.readers.html.linked_notes import Reference
from glossator.readers.html.notes_below import (
    SENTENCE,
    NotesBelow,
    is_note,
    line_of,
)
from glossator.readers.tables.definitions import defined_in
from glossator.readers.tables.marks import Marks, without_opening

_MOST_NOTE_ROWS = 30


def with_notes(
    table: Table, cells: Cells, references: Iterable[Reference], below: NotesBelow | None
) -> Table:
    """The table with each note tied to its cells. The blocks that held them stop being prose."""
    count = _count_note_rows(table)
    body = table.rows[: len(table.rows) - count]
    marks = Marks(body, table.caption)
    lines = [line_of(row) for row in table.rows[len(body) :] if any(row)]
    lines += below.lines(marks, may_share=not lines) if below else ()
    linked = _linked(list(references), cells)
    if not lines and not linked:
        return table
    known = {note.text for note in linked.values()}
    written = [note for line in lines for note in marks.notes_in(line) if note.text not in known]
    return replace(
        table,
        rows=marks.rows_without({note.mark for note in written}) + table.rows[len(body) :],
        footnotes=tuple(dict.fromkeys([*linked, *lines])),
        notes=tuple(dict.fromkeys([*linked.values(), *written])),
        note_rows=count,
    )


def _linked(references: list[Reference], cells: Cells) -> dict[str, Note]:
    """By their text as it is written."""
    if not references:
        return {}
    places = cells.places({cell for cell, *_ in references if cell})
    found: dict[str, tuple[str, list[Place]]] = {}
    for cell, label, _, text in references:
        found.setdefault(text, (label, []))[1].extend(places.get(cell, ()) if cell else ())
    return {
        text: Note(without_opening(text, label), label, tuple(dict.fromkeys(marked)))
        for text, (label, marked) in found.items()
    }


def _count_note_rows(table: Table) -> int:
    """The closing rows that each hold one note, in a table of two columns or more."""
    rows, count = table.rows, 0
    for taken in range(1, min(len(rows) - table.header_rows, _MOST_NOTE_ROWS)):
        row = rows[-taken]
        texts = set(row) - {""}
        if len(texts) > 1 or len(row) < 2:
            break
        if texts and _is_note_row(row, texts.pop(), Marks(rows[:-taken], table.caption)):
            count = taken
    return count


def _is_note_row(row: Row, text: str, marks: Marks) -> bool:
    if is_note(text, marks):
        return True
    is_spanning = row.count(text) > max(1, len(row) // 2)
    return is_spanning and bool(SENTENCE.match(text) or next(defined_in(text), None))
