"""The page as a flat run of blocks: headings, paragraphs, lists, code and data tables."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from turbohtml import Comment, Element, Node, Text

from glossator.document import BlockKind
from glossator.errors import InputError
from glossator.readers.html.grids import Allowance, Cells
from glossator.readers.html.kinds import Kind, kind_of
from glossator.readers.html.linked_notes import LinkedNotes
from glossator.readers.html.lists import number_items
from glossator.readers.html.tree import (
    BLOCKS,
    BREAK,
    HEADINGS,
    LISTS,
    TABLE_PARTS,
    lines_of,
    space_blocks,
    squeeze,
    text_of,
)
from glossator.readers.html.values import complete_values

MOST_BLOCKS = 1_000_000
LONGEST_HEADING = 400  # characters; a longer one is a paragraph whose tag was left open

_PARAGRAPH_BREAK = re.compile(rf"{BREAK}[^\S{BREAK}]*+{BREAK}")
_LETTER = re.compile(r"[^\W\d_]")
_SENTENCE_END = re.compile(r"[.!?:;。！？：।؟][\"'”’)»」]*\Z")
_NOTE_LISTS = (
    "[class]:is(div, ol, ul, dl, section, aside, p):is(.references, .reflist, .refbegin,"
    " .footnotes, .footnote), [role^=doc-endnote]:is(div, ol, ul, dl, section, aside, p)"
)
_LONGEST_LIST = 1500  # characters; a longer list is cut between its items
_ITEM_END = "\x1d"  # white space, like BREAK
_PREFORMATTED = frozenset({"pre", "listing", "xmp"})
_WHOLES = HEADINGS | LISTS | _PREFORMATTED | {"table"}
_STRUCTURE = "table, h1, h2, h3, h4, h5, h6"
_ROWS = TABLE_PARTS - {"td", "th", "caption"}  # which always hold blocks
_BLOCKS_OUTSIDE_ROWS = BLOCKS - TABLE_PARTS | {"table"}
_SECTION_NUMBER = re.compile(r"(?:item|note|part) \w{1,4}[.:]?", re.IGNORECASE)


Role = Literal["heading", "prose", "table", "other"]  # "other" is menus, captions, notes and so on


@dataclass(slots=True, eq=False)
class Block:
    role: Role
    text: str
    nodes: Sequence[Node]  # empty if it goes on with the nodes of the block before
    is_line: bool = False  # it is all the text of its nodes, so it may be a heading
    level: int = 0  # of a heading
    cells: Cells | None = None  # of a table
    start: int = 0  # in the document's text
    kind: BlockKind | None = None  # if the role doesn't tell
    table: Block | None = None  # the one whose caption or note it is


def find_blocks(body: Element, allowance: Allowance, notes: LinkedNotes) -> list[Block]:
    return _Walk(body, allowance, notes).blocks


class _Walk:
    """Visits only the elements that hold blocks; the parser's library gathers the text in them."""

    def __init__(self, body: Element, allowance: Allowance, notes: LinkedNotes) -> None:
        self.blocks: list[Block] = []
        self.allowance, self.notes = allowance, notes
        self.note_lists = set(body.select(_NOTE_LISTS))
        self.holders = _holders(body) | self.note_lists
        pending = [self._visit(body)]  # a stack: pages nest deeper than Python recurses
        while pending:
            if (inner := next(pending[-1], None)) is None:
                pending.pop()
            else:
                pending.append(self._visit(inner))

    def _visit(self, container: Element) -> Iterator[Element]:
        """Add the container's blocks, and hand back each child that must be visited in turn."""
        first, holders = len(self.blocks), self.holders
        run: list[Node] = []
        for node in container.children:
            if type(node) is not Element:  # `isinstance` is slow to say no
                if type(node) is Text and (run or not node.data.isspace()):
                    run.append(node)
            elif (tag := node.tag) in BLOCKS or node in holders:
                if run:
                    self._add_run(run, "".join([part.text for part in run]))
                    run = []
                if tag in _WHOLES and self._add_whole(node, tag):
                    continue
                if node in holders or tag in _ROWS:
                    yield node
                else:
                    self._add_run((node,), node.text, tag == "p")
            else:
                run.append(node)
        if run:
            self._add_run(run, "".join([part.text for part in run]))
        if container in self.note_lists:
            for block in self.blocks[first:]:
                if block.role == "prose":
                    block.role, block.kind = "other", None

    def _add_whole(self, element: Element, tag: str) -> bool:
        """Add the element's blocks, unless that takes a visit to its children."""
        if tag == "table":
            return self._add_table(element)
        is_holder = element in self.holders
        if is_holder and element.select_one(f"{_STRUCTURE}, p" if tag in HEADINGS else _STRUCTURE):
            if tag == "ol" and is_own_text(squeeze(element.text), (element,)):
                self._number(element)
            return False
        if tag in LISTS:
            self._add_list(element)
        elif tag in _PREFORMATTED:
            self._add_code(lines_of(element), (element,))
        elif text := text_of(element) if is_holder else squeeze(element.text):
            if len(text) > LONGEST_HEADING:
                self.blocks.append(Block("prose", text, (element,)))
            else:
                self.blocks.append(Block("heading", text, (element,), level=int(tag[1])))
        return True

    def _add_table(self, table: Element) -> bool:
        cells = Cells(table, self.allowance)
        kind = kind_of(cells)
        if kind is Kind.DATA:
            complete_values(cells)
            text = "\n".join(filter(str.strip, map("\t".join, cells.texts)))
            self.blocks.append(Block("table", text, (), cells=cells))
        elif kind is Kind.CODE:
            lines = [row[-1] for row in cells.rows if row]
            self._add_code("\n".join(map(lines_of, lines)).strip("\n"), lines)
        elif kind is Kind.ITEMS or (len(cells.rows) <= 2 and _is_title(cells)):
            for row, texts in zip(cells.rows, cells.texts, strict=True):
                if text := " ".join(filter(None, texts)):
                    self.blocks.append(Block("prose", text, row, is_line=kind is Kind.LAYOUT))
        else:
            return False
        return True

    def _items(self, listing: Element) -> list[str]:
        children = listing.children
        if self.holders.isdisjoint(children):
            texts = [child.text for child in children if type(child) is not Comment]
        else:
            space_blocks(listing, BLOCKS, _ITEM_END)
            texts = listing.text.split(_ITEM_END)
        return [item for text in texts if not text.isspace() and (item := squeeze(text))]

    def _number(self, listing: Element) -> None:
        """Notes get no numbers, since the marks that lead to them have left the text."""
        if listing.closest(_NOTE_LISTS) is None and not self.notes.holds_any(listing):
            number_items(listing)

    def _add_list(self, element: Element) -> None:
        items = self._items(element)
        nodes: Sequence[Node] = (element,)
        is_prose = element not in self.note_lists and is_own_text(" ".join(items), nodes)
        if is_prose and (ordered := list(element.iter_elements("ol", include_self=True))):
            for listing in ordered:
                self._number(listing)
            items = self._items(element)
        for text in _group(items):
            block = Block("prose", text, nodes, kind="list")
            self.blocks.append(block if is_prose else Block("other", text, nodes))
            nodes = ()

    def _add_code(self, text: str, nodes: Sequence[Node]) -> None:
        if text:
            is_prose = _reads_as_prose(text) and is_own_text(text, nodes)
            self.blocks.append(Block("prose" if is_prose else "other", text, nodes, kind="code"))

    def _add_run(self, nodes: Sequence[Node], whole: str, is_paragraph: bool = False) -> None:
        if not whole or whole.isspace():
            return
        if BREAK in whole:
            texts = list(filter(None, map(squeeze, _PARAGRAPH_BREAK.split(whole))))
        else:
            texts = [text] if (text := squeeze(whole)) else []
        is_own = True if is_paragraph and len(whole) > 200 else None
        is_line = len(texts) == 1
        rest = nodes
        for text in texts:
            role: Role = "other"
            if is_paragraph or _reads_as_prose(text):
                if is_own is None:
                    is_own = is_own_text(" ".join(texts), nodes)
                role = "prose" if is_own else role
            self.blocks.append(Block(role, text, rest, is_line))
            rest = ()
        if len(self.blocks) > MOST_BLOCKS:
            raise InputError(
                self.allowance.source,
                f"the page is past the limit of {MOST_BLOCKS:,} paragraphs; split it up",
            )


def _holders(body: Element) -> set[Node]:
    """The elements with a block somewhere in them."""
    holders: set[Node] = set()
    level: set[Node | None] = {block.parent for block in body.iter_elements(_BLOCKS_OUTSIDE_ROWS)}
    while fresh := [node for node in level - holders if node is not None]:
        holders.update(fresh)
        level = {node.parent for node in fresh}
    return holders


def _is_title(cells: Cells) -> bool:
    """Filings set "Item 7." and its title in two cells."""
    if cells.is_nesting or len(cells.table.text) > LONGEST_HEADING:
        return False
    texts = [text for row in cells.texts for text in row if text]
    return len(texts) == 2 and _SECTION_NUMBER.fullmatch(texts[0]) is not None


def _group(items: list[str]) -> Iterator[str]:
    first = length = 0
    for number, item in enumerate(items):
        if length and length + len(item) > _LONGEST_LIST:
            yield "\n".join(items[first:number])
            first, length = number, 0
        length += len(item)
    if items:
        yield "\n".join(items[first:])


def is_own_text(text: str, nodes: Sequence[Node]) -> bool:
    """False for menus and the like, which are nearly all links."""
    linked = 0
    for node in nodes:
        if isinstance(node, Element):
            links = (node,) if node.tag == "a" and node.attr("href") else node.select("a[href]")
            linked += sum([len(link.text.strip()) for link in links])
    return linked < 0.8 * len(text) and _LETTER.search(text) is not None


def _reads_as_prose(text: str) -> bool:
    return len(text) >= 50 or (len(text) > 8 and bool(_SENTENCE_END.search(text, len(text) - 5)))
