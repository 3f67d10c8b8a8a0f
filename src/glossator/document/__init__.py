"""What every reader gives: frozen data with offsets into `Document.text`.

Offsets count code points, and ends are excluded.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from glossator.document.grid import CellSpan
from glossator.document.table import Note, RowGroup, Table, Term

__all__ = [
    "Block",
    "BlockKind",
    "CellSpan",
    "Document",
    "Link",
    "Note",
    "Passage",
    "RecognisedWord",
    "RowGroup",
    "Span",
    "Table",
    "Term",
]


class Span(NamedTuple):
    start: int
    end: int


class Link(NamedTuple):
    """An anchor in the text, and the title of the entry that it points to."""

    start: int
    end: int
    title: str


class RecognisedWord(NamedTuple):
    """What an OCR or speech engine says about one word, or about a line if it says no more."""

    start: int
    end: int
    confidence: float | None = None  # 0 to 1, with 1 sure
    box: tuple[float, float, float, float] | None = None  # left, top, right, bottom
    page: int | None = None  # from 1
    time: tuple[float, float] | None = None  # start and end in seconds


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of prose: a paragraph or a list as read, or a section or tile made of those."""

    start: int
    end: int
    text: str
    headings: tuple[str, ...] = ()  # outermost first
    section: int = 0  # how many headings come before it
    page: int | None = None  # from 1, in a format that has pages


BlockKind = Literal["heading", "paragraph", "list", "code", "table", "caption", "note", "other"]


class Block(NamedTuple):
    """One part of the text. A list has an item a line, and code keeps its lines and indents.

    A caption or a note (a line of units too) is one that a table's record repeats. Menus, reference
    lists and stray words are "other".
    """

    start: int
    end: int
    kind: BlockKind
    level: int = 0  # of a heading: 1 to 6, or more if only its type shows that it is one
    page: int | None = None
    table: int | None = None  # the index of the table that it is, or belongs to


@dataclass(frozen=True, slots=True)
class Document:
    """One page, article, transcript or line of JSON Lines."""

    source: str  # the path or URL that was read
    text: str
    id: str | int | None = None
    title: str | None = None
    url: str | None = None  # where the page lives, if the input says
    language: str | None = None  # as declared, such as "en" or "pt-BR"
    passages: tuple[Passage, ...] = ()  # empty when the format has no structure of its own
    tables: tuple[Table, ...] = ()
    links: Sequence[Link] = ()  # a page finds its links when they are first asked for
    spans: tuple[Span, ...] | None = None  # the words to explain; None means "find them"
    words: tuple[RecognisedWord, ...] = ()
    label: str | None = None  # the whole text is one context of this entry
    aliases: tuple[str, ...] = ()  # other titles by which links reach this document
    redirect: str | None = None  # the title that this one stands for
    is_disambiguation: bool = False
    verbatim: Sequence[Span] = ()  # code and the like, which is never corrected
    direction: str | None = None  # "rtl" or "ltr", if declared
    blocks: tuple[Block, ...] = ()  # all the text, in order; empty if the format has no structure
    scanned_pages: tuple[int, ...] = ()  # of a PDF: images with no text, which were not read
