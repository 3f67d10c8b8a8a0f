"""The parts of a document that help to read a few marked spans. Decoding all of it takes long."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from glossator.document import Document, Span

_REACH = 12  # characters on each side of a span, and then to the end of the word
_LIKENESS = 0.65  # of a word that may be the span's, spelled right
_MOST_ALIKE = 3  # such words, and occurrences of each
_WORD = re.compile(r"\w+")
_UNSPACED = re.compile(r"\S+")


def excerpted(document: Document, spans: Sequence[Span]) -> Document:
    """With the spans, their neighbours and the words like theirs. The rest is blank, so that
    offsets hold.
    """
    text, places = document.text, defaultdict(list)
    for word in _WORD.finditer(text):
        places[word[0]].append(word.span())
    words = list(places)
    kept = [(start - _REACH, end + _REACH) for start, end in spans]
    for written in {word for start, end in spans for word in _WORD.findall(text[start:end])}:
        alike = process.extract(
            written,
            words,
            scorer=OSA.normalized_similarity,
            score_cutoff=_LIKENESS,
            limit=_MOST_ALIKE + 1,  # the first is itself
        )
        kept += [place for word, _, _ in alike for place in places[word][:_MOST_ALIKE]]
    is_kept = bytearray(len(text) + _REACH)
    for start, end in kept:
        is_kept[max(start, 0) : end] = b"\1" * (end - max(start, 0))

    def blanked(word: re.Match[str]) -> str:
        return word[0] if any(is_kept[slice(*word.span())]) else " " * len(word[0])

    return replace(document, text=_UNSPACED.sub(blanked, text))
