"""The page as a flat run of blocks: headings, paragraphs, lists and data tables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from turbohtml import Element, Node, Text

from glossator.document import BlockKind
from glossator.readers.html.grids import Allowance, Cells
from glossator.readers.html.kinds import Kind, is_bold, kind_of
from glossator.readers.html.tree import (
    BLOCKS,
    BREAK,
    HEADINGS,
    LISTS,
    lines_of,
    space_blocks,
    squeeze,
    text_of,
)

BOLD_HEADING_LEVEL = 7  # below <h6>
LONGEST_HEADING = 400  # characters; a longer one is a paragraph whose tag was left open
_PARAGRAPH_BREAK = re.compile(rf"{BREAK}[^\S{BREAK}]*+{BREAK}")
_LETTER = re.compile(r"[^\W\d_]")
_SENTENCE_END = re.compile(r"[.!?:;。！？：।؟][\"'”’)»」]*\Z")
_NOTE_LISTS = (
    "[class]:is(.references, .reflist, .refbegin, .footnotes, .footnote), [role^=doc-endnote]"
)
_LONGEST_LIST = 1500  # characters; a longer list is cut between its items
_ITEM_END = "\x1d"  # white space, like BREAK
_PREFORMATTED = frozenset({"pre", "listing", "xmp"})
_NOT_IN_PLAIN_LISTS = HEADINGS | {"table"}


class Role(Enum):
    HEADING = auto()
    PROSE = auto()
    TABLE = auto()
    OTHER = auto()  # menus, captions, notes and stray words


@dataclass(slots=True)
class Block:
    role: Role
    text: str
    nodes: Sequence[Node]  # empty if it goes on with the nodes of the block before
    level: int = 0  # of a heading
    cells: Cells | None = None  # of a table
    start: int = 0  # in the document's text
    kind: BlockKind | None = None  # if the role doesn't tell
    table: Block | None = None  # the one whose caption or note it is


def find_blocks(body: Element, allowance: Allowance) -> list[Block]:
    blocks = _Walk(body, allowance).blocks
    _rank_bold_headings(blocks)
    return blocks


def _rank_bold_headings(blocks: list[Block]) -> None:
    """Bold lines in a row go from outer to inner. One that keeps coming back is a running head."""
    repeats = Counter(block.text for block in blocks if block.level == BOLD_HEADING_LEVEL)
    level = BOLD_HEADING_LEVEL
    for block in blocks if repeats else ():
        if block.level != BOLD_HEADING_LEVEL:
            level = level if block.role is Role.OTHER else BOLD_HEADING_LEVEL
        elif repeats[block.text] > 8:
            block.role, block.level = Role.OTHER, 0
        else:
            block.level, level = level, min(level + 1, BOLD_HEADING_LEVEL + 3)


class _Walk:
    """Visits only the elements that hold blocks; the parser's library gathers the text in them."""

    def __init__(self, body: Element, allowance: Allowance) -> None:
        self.blocks: list[Block] = []
        self.allowance = allowance
        self.note_lists = set(body.select(_NOTE_LISTS))
        pending = [self._visit(body)]  # a stack: pages nest deeper than Python recurses
        while pending:
            if (inner := next(pending[-1], None)) is None:
                pending.pop()
            else:
                pending.append(self._visit(inner))

    def _visit(self, container: Element) -> Iterator[Element]:
        """Add the container's blocks, and hand back each child that must be visited in turn."""
        first = len(self.blocks)
        run: list[Node] = []
        for node in container.children:
            if isinstance(node, Element):
                if node.tag in BLOCKS or _holds(node, BLOCKS):
                    if run:
                        self._add_run(run)
                        run = []
                    if not self._add_whole(node):
                        yield node
                else:
                    run.append(node)
            elif isinstance(node, Text) and (run or not node.data.isspace()):
                run.append(node)
        if run:
            self._add_run(run)
        if container in self.note_lists:
            for block in self.blocks[first:]:
                block.role = Role.OTHER if block.role is Role.PROSE else block.role

    def _add_whole(self, element: Element) -> bool:
        """Add the element's blocks, unless that takes a visit to its children."""
        tag = element.tag
        if tag == "table":
            return self._add_table(element)
        if tag in HEADINGS and not _holds(element, _NOT_IN_PLAIN_LISTS | {"p"}):
            self._add_heading(element)
        elif tag in LISTS and not _holds(element, _NOT_IN_PLAIN_LISTS):
            self._add_list(element)
        elif tag in _PREFORMATTED and not _holds(element, _NOT_IN_PLAIN_LISTS):
            self._add_code(element)
        elif element in self.note_lists or _holds(element, BLOCKS):
            return False
        else:
            self._add_run((element,), is_paragraph=tag == "p")
        return True

    def _add_heading(self, heading: Element) -> None:
        text = text_of(heading)
        if len(text) > LONGEST_HEADING:
            self.blocks.append(Block(Role.PROSE, text, (heading,)))
        elif text:
            self.blocks.append(Block(Role.HEADING, text, (heading,), int(heading.tag[1])))

    def _add_table(self, table: Element) -> bool:
        cells = Cells(table, self.allowance)
        kind = kind_of(cells)
        if kind is Kind.DATA:
            text = "\n".join(filter(str.strip, map("\t".join, cells.texts)))
            self.blocks.append(Block(Role.TABLE, text, (), cells=cells))
        elif kind is Kind.ITEMS:
            for row, texts in zip(cells.rows, cells.texts, strict=True):
                if text := " ".join(filter(None, texts)):
                    self.blocks.append(Block(Role.PROSE, text, row))
        return kind is not Kind.LAYOUT

    def _add_list(self, element: Element) -> None:
        space_blocks(element, BLOCKS, _ITEM_END)
        items = list(filter(None, map(squeeze, element.text.split(_ITEM_END))))
        nodes: Sequence[Node] = (element,)
        is_prose = element not in self.note_lists and _is_own_text(" ".join(items), nodes)
        for text in _group(items):
            self.blocks.append(
                Block(Role.PROSE, text, nodes, kind="list")
                if is_prose
                else Block(Role.OTHER, text, nodes)
            )
            nodes = ()

    def _add_code(self, element: Element) -> None:
        if text := lines_of(element):
            is_prose = _reads_as_prose(text, False) and _is_own_text(text, (element,))
            role = Role.PROSE if is_prose else Role.OTHER
            self.blocks.append(Block(role, text, (element,), kind="code"))

    def _add_run(self, nodes: Sequence[Node], is_paragraph: bool = False) -> None:
        whole = "".join([node.text for node in nodes])
        pieces = _PARAGRAPH_BREAK.split(whole) if BREAK in whole else (whole,)
        if not (texts := list(filter(None, map(squeeze, pieces)))):
            return
        if len(texts) == 1 and _is_bold_heading(texts[0], nodes):
            self.blocks.append(Block(Role.HEADING, texts[0], nodes, BOLD_HEADING_LEVEL))
            return
        is_own = (is_paragraph and len(whole) > 200) or _is_own_text(" ".join(texts), nodes)
        for text in texts:
            is_prose = is_own and _reads_as_prose(text, is_paragraph)
            self.blocks.append(Block(Role.PROSE if is_prose else Role.OTHER, text, nodes))
            nodes = ()


def _holds(element: Element, tags: frozenset[str]) -> bool:
    return next(element.iter_elements(tags), None) is not None


def _group(items: list[str]) -> Iterator[str]:
    first = length = 0
    for number, item in enumerate(items):
        if length and length + len(item) > _LONGEST_LIST:
            yield "\n".join(items[first:number])
            first, length = number, 0
        length += len(item)
    if items:
        yield "\n".join(items[first:])


def _is_own_text(text: str, nodes: Sequence[Node]) -> bool:
    """False for menus and the like, which are nearly all links."""
    linked = sum(
        len(link.text.strip())
        for node in nodes
        for link in node.iter_elements("a", include_self=True)
        if link.attr("href") is not None
    )
    return linked < 0.8 * len(text) and _LETTER.search(text) is not None


def _reads_as_prose(text: str, is_paragraph: bool) -> bool:
    return is_paragraph or len(text) >= 50 or (len(text) > 8 and bool(_SENTENCE_END.search(text)))


def _is_bold_heading(text: str, nodes: Sequence[Node]) -> bool:
    """Filings and pages from word processors have bold lines in place of headings."""
    is_short = len(text) <= 120 and not text.endswith((".", ":", "。", "!"))
    return is_short and all(map(is_bold, nodes)) and _is_own_text(text, nodes)
