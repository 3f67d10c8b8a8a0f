"""Notes that a mark links to, or that are set inside the cell itself."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from os.path import commonprefix
from string import ascii_lowercase
from typing import NamedTuple
from urllib.parse import unquote

from turbohtml import Element, Node, Text
from turbohtml.query import escape_identifier

from glossator.readers.html.inline import write_lowered, write_raised
from glossator.readers.html.kinds import MARKER
from glossator.readers.html.tree import BLOCKS, BREAK, HEADINGS, keep_apart, squeeze, text_of

_INLINE_NOTES = (
    "span:is(.ltx_note, .sidenote, .marginnote, .footnote:not(:has(> a, > sup:only-child)))"
)
_NOTE_LINKS = "a:is([role=doc-noteref], .footnote-ref, .footnote-reference)"
_SMALL_TYPE = f"sup, sub, {_NOTE_LINKS}, {_INLINE_NOTES}"
_MARK_CLASSES = re.compile(r"reference|noprint|footnote")
_NOTE_NAME = re.compile(r"note|fn|ftn|ref|cite", re.IGNORECASE)
_NOTE_MARK = re.compile(rf"{MARKER}|[¹²³⁴⁵⁶⁷⁸⁹]")
_PERMALINKS = frozenset("¶#§🔗")
_LONGEST_MARK = 12
_LONGEST_NOTE = 3000  # past this, the link leads to a part of the page and not to a note


class Reference(NamedTuple):
    """A mark that was taken out of a table."""

    cell: Element | None
    label: str
    name: str = ""  # of its note
    text: str = ""  # if the note stood in its place


class LinkedNotes:
    """Takes the linked marks out of the page, and remembers which cell had which.

    What is raised or lowered and is no such mark is written so that it can't fuse.
    """

    def __init__(self, body: Element) -> None:
        self._body = body
        self._references: dict[Element, list[Reference]] = defaultdict(list)
        self._texts: dict[str, str] = {}
        self._of_tables: set[str] = set()  # the names of the notes that their marks lead to
        self._of_prose: set[str] = set()
        unlinked = [small for small in body.select(_SMALL_TYPE) if not self._take_if_mark(small)]
        self.inner_links: list[Element] = []
        for link in body.select("a[href^='#']:not([href='#'])"):
            if (text := link.text) in _PERMALINKS and link.closest(", ".join(HEADINGS)):
                link.text = ""
            elif _NOTE_MARK.fullmatch(text) and link.closest("table"):  # a mark that isn't raised
                self._take(link)
            else:
                self.inner_links.append(link)
        for small in reversed(unlinked):  # inner ones first, and with what precedes untouched
            if small.tag == "sup":
                write_raised(small)
            elif small.tag == "sub":
                write_lowered(small)

    def _take_if_mark(self, small: Element) -> bool:
        tag = small.tag
        if tag == "sub" or small.closest("body") is None:  # or it went with the mark around it
            return tag != "sub"
        if tag == "span":
            return self._take_inline(small)
        parent = small.parent
        if isinstance(parent, Element) and parent.tag == "a":
            # A power or an ordinal may stand among a link's own words.
            return parent.text.strip() == small.text.strip() and self._take(parent)
        return self._take(small)

    def _take(self, mark: Element) -> bool:
        links = list(mark.iter_elements("a", include_self=True))
        named = [(link, name) for link in links if (name := _note_name(link))]
        if not named and not _MARK_CLASSES.search(mark.attr("class") or ""):
            return False
        table = mark.closest("table, figure") if named else None
        (self._of_tables if table else self._of_prose).update([name for _, name in named])
        if table:
            cell = mark.closest("td, th")
            self._references[table] += [Reference(cell, _label(a.text), name) for a, name in named]
        for link in links:  # the mark that opens a note may be what other marks lead to
            if own := link.attr("id") or link.attr("name"):
                mark.insert_before(Element("span", {"id": own}))
        keep_apart(mark)
        mark.extract()
        return True

    def _take_inline(self, note: Element) -> bool:
        """In a cell it becomes a footnote, and in prose a remark in brackets."""
        if len(note.text.strip()) <= _LONGEST_MARK or not note.parent or note.closest("sup"):
            return False
        if not note.previous_sibling or not note.previous_sibling.text.strip():
            return False  # it is set apart already
        mark = note.select_one(".ltx_note_mark, :scope > sup:first-child")
        label = _label(mark.text) if mark else ""
        note.remove(".ltx_note_mark, .ltx_note_type, .ltx_tag_note, :scope > sup:first-child")
        if (cell := note.closest("td, th")) and (table := cell.closest("table:has(th)")):
            for raised in note.select("sup"):
                write_raised(raised)
            self._references[table].append(Reference(cell, label or "*", text=text_of(note)))
            keep_apart(note)
            note.extract()
        else:
            note.insert(0, Text(" ("))
            note.append(Text(")"))
        return True

    @cached_property
    def _targets(self) -> dict[str | None, Element]:
        """Some pages name every element, but the names of their notes begin alike."""
        start = escape_identifier(commonprefix([*self._of_tables]))  # noqa: RUF071 (no paths)
        named = self._body.select(f"[id^={start}], a[name^={start}]" if start else "[id], a[name]")
        named.reverse()
        return {element.attr("id") or element.attr("name"): element for element in named}

    def holds_any(self, node: Node) -> bool:
        """Whether a mark leads to it, or to something in it."""
        names = _names(node) if self._of_prose or self._of_tables else set()
        return not (names.isdisjoint(self._of_prose) and names.isdisjoint(self._of_tables))

    def holds_one_of_prose(self, node: Node) -> bool:
        """Whether it is, or has, a note that only the prose has a mark for."""
        return bool(self._of_prose and (_names(node) & self._of_prose) - self._of_tables)

    def of(self, table: Element) -> Iterator[Reference]:
        """The table's marks, each with the text of its note."""
        for owner in (table.closest("figure"), table) if self._references else ():
            for cell, label, name, text in self._references.get(owner, ()) if owner else ():
                if name and name not in self._texts:
                    self._texts[name] = _note_text(self._targets.get(name))
                if text := text or self._texts.get(name, ""):
                    yield Reference(cell, label, name, text)


def _names(node: Node) -> set[str | None]:
    named = [node, *node.select("[id], a[name]")] if isinstance(node, Element) else []
    return {element.attr("id") or element.attr("name") for element in named}


def _label(mark: str) -> str:
    """Markdown writes the second use of note 1 as "[1:1]", and Parsoid "b" as "[lower-alpha 2]"."""
    label = squeeze(mark).strip("[](), ").partition(":")[0]
    if (number := label.removeprefix("lower-alpha ")) != label and number.isdecimal():
        return ascii_lowercase[(int(number[:9]) - 1) % len(ascii_lowercase)]
    return label[:_LONGEST_MARK] or "*"


def fragment(link: Element) -> str:
    name = (link.attr("href") or "").partition("#")[2]
    return unquote(name) if "%" in name else name


def _note_name(link: Element) -> str:
    """A saved page has its own address before the "#", but so has a link to another page."""
    name = fragment(link)
    return name if (link.attr("href") or "")[:1] == "#" or _NOTE_NAME.search(name) else ""


def _note_text(target: Element | None) -> str:
    if target is None or target.tag in HEADINGS or next(target.iter_elements("table"), None):
        return ""
    text = text_of(target)
    if len(text) < 6:  # no more than the mark: the note follows it
        text = squeeze(_rest_of_line(target)) or text
    return text.strip("↩\ufe0e^↑ ") if len(text) <= _LONGEST_NOTE else ""


def _rest_of_line(mark: Element) -> str:
    """What follows up to the next line break, or else the next block."""
    for _ in range(2):
        if mark.next_sibling is None and isinstance(mark.parent, Element):
            mark = mark.parent
    text = ""
    for node in islice(mark.next_siblings, 100):
        if isinstance(node, Element) and node.tag in BLOCKS:
            return text if text.strip() else text_of(node)
        text += node.text if isinstance(node, Element | Text) else ""
        if BREAK in text:
            break
    return text.partition(BREAK)[0]
