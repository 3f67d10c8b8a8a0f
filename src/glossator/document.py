"""What every reader gives: frozen data with offsets into `Document.text`.

Offsets count code points, and ends are excluded.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from glossator.errors import require

if TYPE_CHECKING:
    import pandas

# What financial reports set in a cell of its own, so that the digits line up.
_PREFIX = re.compile(r"\(?(?:[A-Z]{0,2}\$|[€£¥₹])\(?|\(")
_SUFFIX = re.compile(r"\)?%\)?|\)")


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


@dataclass(frozen=True, slots=True)
class Table:
    """A data table, as a browser shows it."""

    index: int  # among all the page's <table> elements
    rows: tuple[tuple[str, ...], ...]  # the full grid, with spans repeated
    header_rows: int = 0
    caption: str | None = None
    title: str | None = None  # of the page
    headings: tuple[str, ...] = ()
    section: int = 0
    footnotes: tuple[str, ...] = ()
    start: int = 0  # where it stands in the document's text
    end: int = 0
    linked_from: tuple[int, ...] = ()  # the starts of the passages with a link to it
    page: int | None = None  # from 1, in a format that has pages
    box: tuple[float, float, float, float] | None = None  # left, top, right, bottom

    @property
    def text(self) -> str:
        """The caption and the cells, a row a line, without the repeats that spans make."""
        return "\n".join([self.caption or "", *map("\t".join, map(dict.fromkeys, self.rows))])

    @property
    def column_names(self) -> tuple[str, ...]:
        """Each column's header cells, joined from top to bottom. Empty if there is no header."""
        columns = zip(*self.rows[: self.header_rows], strict=True)
        return tuple(" / ".join(filter(None, dict.fromkeys(column))) for column in columns)

    def compact(self) -> Table:
        """The table without the cells that only space it out. No value is lost.

        Empty rows and columns go, and a "$" or ")" in a cell of its own rejoins its number.
        """
        rows = [row for row in self.rows if any(row)]
        columns = [column for column in zip(*rows, strict=True) if any(column)]
        is_spaced = any(_PREFIX.fullmatch(c) or _SUFFIX.fullmatch(c) for c in set(chain(*rows)))
        if rows and (is_spaced or len(columns) < len(rows[0])):
            columns = _merge_columns(columns)
        header_rows = sum(map(any, self.rows[: self.header_rows]))
        return replace(self, rows=tuple(zip(*columns, strict=True)), header_rows=header_rows)

    def to_pandas(self) -> pandas.DataFrame:
        """The compact table, with values as typed. Several header rows make a MultiIndex."""
        library = require("pandas", "pandas")
        table = self.compact()
        header, body = table.rows[: table.header_rows], table.rows[table.header_rows :]
        names = library.MultiIndex.from_arrays(header) if len(header) > 1 else table.column_names
        return library.DataFrame(list(body), columns=names if header else None)


def _merge_columns(columns: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Neighbouring columns become one if they share a cell and never hold two values in a row."""
    merged = columns[:1]
    for column in columns[1:]:
        pairs = list(zip(merged[-1], column, strict=True))
        joined = [cell for pair in pairs if (cell := _join_cells(*pair)) is not None]
        if len(joined) == len(pairs) and any(map(all, pairs)):
            merged[-1] = tuple(joined)
        else:
            merged.append(column)
    return merged


def _join_cells(left: str, right: str) -> str | None:
    if left == right or not right:
        return left
    if not left or (_PREFIX.fullmatch(left) and not _PREFIX.fullmatch(right)):
        return left + right
    return left + right if _SUFFIX.fullmatch(right) and not left[-1].isalpha() else None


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
