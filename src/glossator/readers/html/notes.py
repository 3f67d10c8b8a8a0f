"""A table's notes: linked to, in its last rows, or in the lines, list or table under it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from turbohtml import Element

from glossator.document import Note, Table
from glossator.document.grid import Place, Row
from glossator.readers.html.blocks import Block, Role
from glossator.readers.html.grids import Cells, span_of
from glossator.readers.html.headings import TYPE_HEADING_LEVEL
from glossator.readers.html.linked_notes import Reference
from glossator.readers.html.tree import text_of
from glossator.readers.tables.abbreviations import defined_in
from glossator.readers.tables.marks import Marks, without_opening

_REMARK = re.compile(
    r"(?:not[ea]s?|sources?|abbreviations?|key|legend|quellen?|anmerkung(?:en)?|fuentes?"
    r"|font[ei]s?|источник|примечание|[备備]?[注註]|備考|出[典所]|(?:[资資]料|[数數][据據])?[来來]源)\s?[:：]"
    r"|notes?\. |[(（](?:注|出典|出所)\d?[)）]|※|see (?:accompanying|notes to) ",
    re.IGNORECASE,
)
_NOTES_TITLE = re.compile(
    r"(?:table )?(?:(?:foot)?not[ea]s?|key|legend|anmerkungen|примечания|[备備]?[注註]|備考)\s?[:：]?",
    re.IGNORECASE,
)
_DECLARED = (
    "[data-glossator-note], [class]:is([class*=table-note i], [class*=tablenote i],"
    " [class*=table-foot i], [class*=tablefoot i], [class*=table-wrap-foot], .ltx_tablenotes)"
)
_PAGE_FURNITURE = re.compile(
    r"[-–\s]*(?:\w-)?\d{1,3}[-–\s]*|[-_—]+|table of contents|.*\| \d+", re.I
)
_SENTENCE = re.compile(r"(?:\S+ ){3}.*[.。]\)?\Z")
_MOST_SKIPPED = 3  # lines of a page break between a table and its notes
_MOST_NOTE_ROWS = 30
_LONGEST_KEY = 1500  # characters in a paragraph of abbreviations


def with_notes(
    table: Table, cells: Cells, references: Iterable[Reference], below: NotesBelow | None
) -> Table:
    """The table with each note tied to its cells. The blocks that held them stop being prose."""
    count = _count_note_rows(table)
    body = table.rows[: len(table.rows) - count]
    marks = Marks(body, table.caption)
    lines = [_line_of(row) for row in table.rows[len(body) :] if any(row)]
    lines += below.lines(marks) if below else ()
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


def _line_of(row: Iterable[str]) -> str:
    return " ".join(filter(None, dict.fromkeys(row)))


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


def _is_note(line: str, marks: Marks) -> bool:
    return _REMARK.match(line) is not None or marks.opens(line)


def _is_note_row(row: Row, text: str, marks: Marks) -> bool:
    if _is_note(text, marks):
        return True
    is_spanning = row.count(text) > max(1, len(row) // 2)
    return is_spanning and bool(_SENTENCE.match(text) or next(defined_in(text), None))


class NotesBelow:
    """The blocks under a table, for as long as they are its notes."""

    def __init__(self, blocks: list[Block], position: int) -> None:
        self._blocks, self._position = blocks, position

    def lines(self, marks: Marks) -> Iterator[str]:
        title: Block | None = None  # a line such as "Notes:", which announces the next block
        skipped, is_list = 0, False
        for number in range(self._position + 1, len(self._blocks)):
            block = self._blocks[number]
            if block.kind == "caption" and block.table is self._blocks[self._position]:
                continue
            if is_list and not block.nodes and not block.cells:  # it was read with its start
                self._take(block)
            elif title is None and _NOTES_TITLE.fullmatch(block.text):
                title = block
            elif lines := self._lines_of(block, title, marks):
                is_list = _numbered_list(block) is not None
                if title and not 0 < title.level < TYPE_HEADING_LEVEL:
                    self._take(title)
                title = None
                self._take(block)
                yield from lines
            elif (
                skipped < _MOST_SKIPPED
                and len(block.text) < 80
                and _PAGE_FURNITURE.fullmatch(block.text)
            ):
                skipped += 1
            else:
                return

    def _take(self, block: Block) -> None:
        block.role, block.kind = Role.OTHER, "note"
        block.table = self._blocks[self._position]

    def _lines_of(self, block: Block, title: Block | None, marks: Marks) -> list[str]:
        if block.role is Role.HEADING or block.kind in ("caption", "code"):
            return []
        # A whole section of notes may be the page's, and not the table's.
        is_announced = title is not None and not 0 < title.level < TYPE_HEADING_LEVEL
        if block.cells:
            lines = list(filter(None, map(_line_of, block.cells.texts[:_MOST_NOTE_ROWS])))
            is_narrow = all(sum(map(bool, row)) <= 2 for row in block.cells.texts)
            is_whole = is_narrow and len(block.cells.texts) <= _MOST_NOTE_ROWS
            return lines if is_whole and all(_is_note(line, marks) for line in lines) else []
        if (numbered := _numbered_list(block)) is not None:
            lines = list(_numbered_items(numbered))
            return lines if is_announced or any(map(marks.opens, lines[:3])) else []
        lines = block.text.split("\n")
        first = block.nodes[0] if block.nodes else None
        is_declared = isinstance(first, Element) and first.closest(_DECLARED) is not None
        is_own = is_announced or is_declared or _is_note(lines[0], marks) or self._is_key(lines[0])
        return lines if is_own else []

    def _is_key(self, line: str) -> bool:
        """Whether it opens by spelling out one of the table's terms, as in "HR, hazard ratio"."""
        term = line[:14].partition(" ")[0].rstrip(",:=")
        if len(line) > _LONGEST_KEY or line[len(term) : len(term) + 2].strip()[:1] not in tuple(
            ",:=–—"
        ):
            return False
        is_defined = any(entry.term == term for entry in defined_in(line))
        return is_defined and term in self._blocks[self._position].text


def _numbered_list(block: Block) -> Element | None:
    first = block.nodes[0] if block.nodes else None
    return first if isinstance(first, Element) and first.tag == "ol" else None


def _numbered_items(numbered: Element) -> Iterator[str]:
    """With the numbers or letters that a browser gives them."""
    style = f"{numbered.attr('class')} {numbered.attr('style')}"
    is_lettered = numbered.attr("type") == "a" or "alpha" in style or "latin" in style
    number = span_of(numbered.attr("start"))
    for item in numbered.select(":scope > li"):
        number = span_of(item.attr("value") or str(number))
        label = chr(ord("a") + (number - 1) % 26) if is_lettered else number
        if text := text_of(item):
            yield f"{label}. {text}"
        number += 1
