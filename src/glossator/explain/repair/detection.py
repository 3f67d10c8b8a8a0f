"""Finds garbled words, and reads them as ordinary words."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np

from glossator.document import Document, Span
from glossator.explain.repair.engines import engine_evidence
from glossator.explain.repair.lexicon import lexicon_of
from glossator.explain.repair.suspects import (
    Suspect,
    flagged_words,
    marked_spans,
    members_of_spans,
)
from glossator.explain.repair.verdicts import judge
from glossator.explain.repair.vocabulary import Knowledge
from glossator.explain.repair.words import TextWords, find_words
from glossator.text.contexts import MarkedTexts
from glossator.text.garbling.letter_model import Floats
from glossator.text.languages import language_named, language_of
from glossator.text.tokens import tokenize

if TYPE_CHECKING:
    from glossator.index.store import Index

__all__ = ["Detector", "Suspect"]

_MOST_AT_ONCE = 2_500_000  # characters; bounds memory
_OPENING = 3000  # characters that tell the language
_LONGEST_SPAN = 500  # a longer one gets no reading
_WHOLLY_LOST = re.compile(r"[?\ufffd](?<![^\s(\"“'‘\[].)(?:(?<=\ufffd)\ufffd*+|\?{2,}+)(?!\w)")


@dataclass(frozen=True)
class _Piece:
    """A document, or a part of a very long one."""

    number: int
    document: Document
    start: int
    text: str
    spans: list[Span]  # from the piece's start


class _Group:
    """Pieces in one language, joined into one text."""

    def __init__(self, pieces: list[_Piece], knowledge: Knowledge) -> None:
        self._pieces, self._knowledge = pieces, knowledge
        texts = [piece.text for piece in pieces]
        self._text = "\n".join(texts)
        self._marked = MarkedTexts.of(texts, [piece.spans for piece in pieces])
        self._offsets: list[int] = self._marked.offsets.tolist()

    def detect(self) -> list[Suspect]:
        found = [Suspect(*match.span(), 1.0) for match in _WHOLLY_LOST.finditer(self._text)]
        if len(self._marked.tokens):
            words = find_words(self._text, self._marked, self._knowledge)
            doubts, floors = self._engine_evidence(words)
            verdicts = judge(words, np.arange(len(words)), self._knowledge, doubts)
            found += flagged_words(words, verdicts, floors)
        found.sort(key=attrgetter("start"))
        # A lost letter between two words may have gone to both.
        return found[:1] + [after for before, after in pairwise(found) if before.end <= after.start]

    def read(self) -> list[Suspect]:
        marked = self._marked
        if not (marked.lasts > marked.firsts).any():
            return []
        words = find_words(self._text, marked, self._knowledge)
        chosen = np.unique(members_of_spans(words, marked.starts, marked.ends)[0])
        verdicts = judge(words, chosen, self._knowledge, self._engine_evidence(words)[0, chosen])
        return list(marked_spans(words, verdicts, marked.starts, marked.ends))

    def locate(self, suspect: Suspect) -> tuple[int, Suspect]:
        """The number of its document, and itself with offsets into that."""
        i = bisect_right(self._offsets, suspect.start) - 1
        return self._pieces[i].number, suspect.moved(self._pieces[i].start - self._offsets[i])

    def _engine_evidence(self, words: TextWords) -> Floats:
        evidence = np.zeros((2, len(words)), np.float32)
        bounds = words.owners.searchsorted(np.arange(len(self._offsets)))
        for i, piece in enumerate(self._pieces):
            if piece.document.words:
                own = slice(bounds[i], bounds[i + 1])
                starts = words.starts[own] - self._offsets[i] + piece.start
                evidence[:, own] = engine_evidence(piece.document.words, starts)
        return evidence


class Detector:
    """With no index, the documents of one call lend each other their words."""

    def __init__(self, index: Index | None = None) -> None:
        self._index = index

    def detect(self, documents: Sequence[Document]) -> list[list[Suspect]]:
        """Each document's garbled words, in order."""
        found: list[list[Suspect]] = [[] for _ in documents]
        for group in self._groups(documents, [()] * len(documents)):
            for number, suspect in map(group.locate, group.detect()):
                found[number].append(suspect)
        return found

    def read(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]]
    ) -> list[list[Suspect]]:
        """A Suspect for each span of each document. One that is plainly clean reads as itself."""
        found = {
            (number, suspect.start, suspect.end): suspect
            for group in (self._groups(documents, spans) if any(spans) else ())
            for number, suspect in map(group.locate, group.read())
        }
        return [
            [found.get((number, start, end)) or Suspect(start, end, 1.0) for start, end in marked]
            for number, marked in enumerate(spans)
        ]

    def _groups(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]]
    ) -> Iterator[_Group]:
        by_language: dict[str, list[_Piece]] = defaultdict(list)
        for number, (document, marked) in enumerate(zip(documents, spans, strict=True)):
            by_language[self._language_of(document)] += _pieces(number, document, marked)
        for language, pieces in by_language.items():
            index = self._index
            is_usable = index is not None and index.language.code == language
            knowledge = Knowledge(lexicon_of(language), index if is_usable else None)
            first = size = 0
            for last, piece in enumerate(pieces):
                size += len(piece.text)
                if size > _MOST_AT_ONCE:
                    yield _Group(pieces[first:last], knowledge)
                    first, size = last, len(piece.text)
            yield _Group(pieces[first:], knowledge)

    def _language_of(self, document: Document) -> str:
        if document.language and document.language.strip():
            return language_named(document.language).code
        if self._index is not None:
            return self._index.language.code
        return language_of(tokenize(document.text[:_OPENING])).code


def _pieces(number: int, document: Document, spans: Sequence[Span]) -> Iterator[_Piece]:
    text, start = document.text, 0
    while start < len(text):
        end = start + _MOST_AT_ONCE
        if end < len(text):
            cuts = (text.rfind(gap, end - 10_000, end) for gap in ("\n\n", ". ", " "))
            end = next((cut + 1 for cut in cuts if cut > start), end)
        inside = [
            Span(a - start, b - start)
            for a, b in spans
            if start <= a < b <= min(end, a + _LONGEST_SPAN)
        ]
        yield _Piece(number, document, start, text[start:end], inside)
        start = end
