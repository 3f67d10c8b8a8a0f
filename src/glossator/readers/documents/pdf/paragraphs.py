"""Paragraphs and words that pages, columns and lines have broken, put together again."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from glossator.readers.documents.pdf.continuation import WholeTable
from glossator.readers.documents.pdf.layout import Kind, Line, Region, Word

_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]*(?:<sup>[^<]*</sup>)?\Z")
_FIGURE = re.compile(r"(?i:fig(?:ure|\.)?|scheme|chart)[ -]?\d+\s*[.:|A-Z]")
_LETTERS = re.compile(r"[^\W\d_]+(?:[-‐][^\W\d_]+)*")
_UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")  # Chinese and Japanese
_HYPHENS = ("-", "‐", "\u00ad")
_SAME_SIZE = 0.3  # points
_SHORTEST_PART = 3  # letters, in a compound


def join_paragraphs(flow: list[Region | WholeTable]) -> list[Region | WholeTable]:
    """A paragraph goes on over tables, figures and footnotes, which then follow it."""
    joined: list[Region | WholeTable] = []
    unfinished: Region | None = None
    for item in flow:
        if not isinstance(item, Region) or _is_aside(item, unfinished):
            joined.append(item)
        elif unfinished and _continues(unfinished, item):
            unfinished.lines = [*unfinished.lines, *item.lines]
        else:
            joined.append(item)
            unfinished = item if item.kind in (Kind.TEXT, Kind.ITEM) else None
    return joined


def _is_aside(region: Region, unfinished: Region | None) -> bool:
    if region.kind in (Kind.CAPTION, Kind.FOOTNOTE, Kind.PICTURE) or _FIGURE.match(region.text):
        return True
    if unfinished is None or region.kind is Kind.HEADING or len(unfinished.lines) < 2:
        return False
    return region.size < unfinished.size - _SAME_SIZE and not _ends_sentence(unfinished.lines[-1])


def _ends_sentence(line: Line) -> bool:
    return _SENTENCE_END.search(line.words[-1].markup) is not None


def _continues(paragraph: Region, region: Region) -> bool:
    last, first = paragraph.lines[-1], region.lines[0]
    if (
        region.kind in (Kind.HEADING, Kind.CODE)
        or abs(last.size - first.size) > _SAME_SIZE
        or _ends_sentence(last)
    ):
        return False
    pages = region.sheet.number - last.words[0].sheet.number
    if first.text[0].islower() and region.kind is Kind.TEXT:
        return True
    is_after_break = pages > 0 or first.box.top < last.box.top - last.size
    is_full = (
        len(paragraph.lines) > 1 and last.box.right > paragraph.lines[-2].box.right - 3 * last.size
    )
    return is_after_break and is_full and region.kind is Kind.TEXT


class Speller:
    """Joins lines. The document's other words tell which hyphens only break a word."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._known: set[str] = set()
        is_broken = False
        for line in lines:
            ends_broken = line.words[-1].text.endswith(_HYPHENS)
            whole = line.words[is_broken : len(line.words) - ends_broken]
            self._known.update(_LETTERS.findall(" ".join(word.text for word in whole).lower()))
            is_broken = ends_broken

    def words(self, lines: list[Line]) -> Iterator[tuple[Word, str]]:
        """Each word, and the space after it if there is one."""
        for line, following in pairwise(lines):
            yield from ((word, " ") for word in line.words[:-1])
            yield self._line_end(line.words[-1], following.words[0])
        yield from ((word, " ") for line in lines[-1:] for word in line.words)

    def _line_end(self, last: Word, first: Word) -> tuple[Word, str]:
        if _UNSPACED.match(last.text[-1]) and _UNSPACED.match(first.text):
            return last, ""
        if len(last.text) < 2 or not last.markup.endswith((*_HYPHENS, "–", "/")):
            return last, " "
        if last.text.endswith(_HYPHENS) and self._is_one_word(last.text[:-1], first.text):
            return last._replace(text=last.text[:-1], markup=last.markup[:-1]), ""
        return last, " " if first.text in ("and", "or") else ""

    def _is_one_word(self, before: str, after: str) -> bool:
        ending = _LETTERS.match(after)
        if not before[-1].isalpha() or not ending or (after[0].isupper() and not before.isupper()):
            return False
        head = re.split(r"[\W\d_]", before.lower())[-1]
        tail = re.split("[-‐]", ending[0].lower())[0]
        if head + tail in self._known:
            return True
        if f"{head}-{tail}" in self._known or before[-1].isupper() != after[0].isupper():
            return False
        return not all(len(part) >= _SHORTEST_PART and part in self._known for part in (head, tail))
