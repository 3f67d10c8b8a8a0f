"""The notes that stand under a table: lines, a list, or a table of their own."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from turbohtml import Element

from glossator.readers.html.blocks import Block
from glossator.readers.html.headings import TYPE_HEADING_LEVEL
from glossator.readers.html.linked_notes import LinkedNotes
from glossator.readers.html.lists import labelled_items
from glossator.readers.html.tree import text_of
from glossator.readers.tables.continuation import PAGE_FURNITURE
from glossator.readers.tables.definitions import defined_in
from glossator.readers.tables.marks import Marks, follows_on, has_opening, has_sign_for, is_signed

_REMARK = re.compile(
    r"(?:not[ea]s?|sources?|abbreviations?|key|legend|quellen?|anmerkung(?:en)?|fuentes?"
    r"|font[ei]s?|источник|примечание|[备備]?[注註]|備考|出[典所]|(?:[资資]料|[数數][据據])?[来來]源)\s?[:：]"
    r"|notes?\. |[(（](?:注|出典|出所)\d?[)）]|※|see (?:accompanying|notes to) "
    r"|(?:significant |bold )?values (?:are|in) |(?:data|results) are (?:mean|expressed|presented)",
    re.IGNORECASE,
)
_NOTES_TITLE = re.compile(
    r"(?:table )?(?:(?:foot)?not[ea]s?|key|legend|anmerkungen|примечания"
    r"|[备備]?[注註]|備考)\s?[:：]?",
    re.IGNORECASE,
)
_DECLARED = (
    "[data-glossator-note], [class]:is([class*=table-note i], [class*=tablenote i],"
    " [class*=table-foot i], [class*=tablefoot i], [class*=table-wrap-foot], .ltx_tablenotes)"
)
_KEY = re.compile(r"(\S{1,12}?)(?: ?[,:=–—]|(?<=[A-Z]{2}) )")
SENTENCE = re.compile(r"(?:\S+ ){3}.*[.。]\)?\Z")
_MOST_SKIPPED = 4  # blocks between a table and its notes, such as those of a page break
_BLOCKS_ON_A_PAGE = 30  # above a table, in which the mark of a page's footnote is sought
_SHORT_LINE = 80
_LONGEST_KEY = 1500  # characters in a paragraph of abbreviations


def line_of(row: Iterable[str]) -> str:
    return " ".join(filter(None, dict.fromkeys(row)))


def is_note(line: str, marks: Marks) -> bool:
    return _REMARK.match(line) is not None or marks.opens(line)


class NotesBelow:
    """The blocks under a table, for as long as they are its notes."""

    def __init__(self, blocks: list[Block], position: int, linked: LinkedNotes) -> None:
        self._blocks, self._position, self._linked = blocks, position, linked

    def lines(self, marks: Marks, may_share: bool) -> list[str]:
        """Tables in a run may share their notes, which then stand below the last of them.

        Past a paragraph, only a sign such as "*" is believed: "(1)" may open an item of a list.
        """
        lines: list[str] = []
        title: Block | None = None  # a line such as "Notes:", which announces the next block
        skipped = 0
        is_list = is_shared = is_far = False
        for number in range(self._position + 1, len(self._blocks)):
            block = self._blocks[number]
            text = block.text
            if block.kind == "caption" and block.table is self._blocks[self._position]:
                continue
            if is_list and not block.nodes and not block.cells:  # it was read with its start
                self._take(block)
                continue
            if title is None and len(text) < _SHORT_LINE and _NOTES_TITLE.fullmatch(text):
                title = block
                continue
            may_be_own = not is_far or is_signed(text)
            found = self._lines_of(block, title, marks) if may_be_own else []
            if found and self._is_of_page(block, found, marks):
                found = []
            elif is_shared or block.kind == "note":
                found = list(filter(marks.has, found))
            elif not found and lines and block.role == "prose":
                if follows_on(lines[-1], text) and not self._is_of_page(block, [text], marks):
                    found = [text]
                elif skipped and text[0].islower() and not SENTENCE.match(lines[-1]):
                    found = [f"{lines.pop()} {text}"]  # it ran over the end of a page
            if found:
                if title and not 0 < title.level < TYPE_HEADING_LEVEL:
                    self._take(title)
                self._take(block)
                lines += found
                title, is_list, skipped = None, _numbered_list(block) is not None, 0
            elif block.kind != "note" and not (is_shared and has_opening(text)):
                skipped += 1
                if skipped > _MOST_SKIPPED:
                    break
                if not (len(text) < _SHORT_LINE and PAGE_FURNITURE.fullmatch(text)):
                    if lines or not may_share or not _may_intervene(block):
                        break
                    is_shared = True
                    is_far = is_far or (not block.cells and len(text) >= _SHORT_LINE)
        return lines

    def _is_of_page(self, block: Block, lines: list[str], marks: Marks) -> bool:
        """Whether it is a footnote to the prose, which only happens to stand under the table.

        A mark in the table's heading, or in the words that lead into it, is the table's.
        """
        if any(map(self._linked.holds_one_of_prose, block.nodes)):
            return True
        if not has_opening(lines[0]) or any(map(marks.has, lines)):
            return False
        above = self._blocks[max(self._position - _BLOCKS_ON_A_PAGE, 0) : self._position]
        if above and above[-1].text.rstrip("*†‡").endswith(":"):
            above.pop()
        return any(b.role == "prose" and has_sign_for(lines[0], b.text) for b in above)

    def _take(self, block: Block) -> None:
        block.role, block.kind = "other", "note"
        block.table = self._blocks[self._position]

    def _lines_of(self, block: Block, title: Block | None, marks: Marks) -> list[str]:
        if block.role == "heading" or block.kind in ("caption", "code"):
            return []
        # A whole section of notes may be the page's, and not the table's.
        is_announced = title is not None and not 0 < title.level < TYPE_HEADING_LEVEL
        if block.cells:
            rows = filter(any, block.cells.texts)
            if all(sum(map(bool, row)) <= 2 and is_note(line_of(row), marks) for row in rows):
                return list(filter(None, map(line_of, block.cells.texts)))
            return []
        if (numbered := _numbered_list(block)) is not None:
            lines = list(_numbered_items(numbered))
            return lines if is_announced or any(map(marks.opens, lines[:3])) else []
        lines = block.text.split("\n")
        first = block.nodes[0] if block.nodes else None
        is_declared = isinstance(first, Element) and first.closest(_DECLARED) is not None
        is_own = is_announced or is_declared or is_note(lines[0], marks) or self._is_key(lines[0])
        return lines if is_own else []

    def _is_key(self, line: str) -> bool:
        """Whether it opens by spelling out one of the table's terms, as in "HR, hazard ratio"."""
        if len(line) > _LONGEST_KEY or not (opening := _KEY.match(line)):
            return False
        term = opening[1]
        is_defined = any(entry.term == term for entry in defined_in(line))
        return is_defined and term in self._blocks[self._position].text


def _may_intervene(block: Block) -> bool:
    """Between a table and its notes: a paragraph, or a table that goes on from it."""
    if block.cells:
        return block.cells.caption is None
    return block.role != "heading" and block.kind is None


def _numbered_list(block: Block) -> Element | None:
    first = block.nodes[0] if block.nodes else None
    return first if isinstance(first, Element) and first.tag == "ol" else None


def _numbered_items(numbered: Element) -> Iterator[str]:
    for item, label in labelled_items(numbered):
        if text := text_of(item):
            yield f"{label} {text.removeprefix(f'{label} ')}"
