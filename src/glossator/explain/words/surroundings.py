"""A detected word may be only a part of a name: "Boltow" in "Michael Boltow"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from glossator.document import Span
from glossator.explain.entries.answers import Answer
from glossator.explain.word_gloss import Candidate
from glossator.index.store import Index
from glossator.text.spellings import fold

_MOST_WORDS = 3  # beside the word itself
_GAP = r"(?:[ \xa0]|\r?\n)"
_BEFORE = re.compile(rf"(?<![\w'’-])\w[\w'’-]*{_GAP}\Z")
_AFTER = re.compile(rf"{_GAP}\w(?:[\w'’-]*\w)?")


@dataclass(frozen=True, slots=True)
class Phrase:
    """A span with `before` words ahead of the detected word and `after` words behind it."""

    span: Span
    before: int
    after: int

    def narrowed(self, candidate: Candidate, word: str, text: str) -> Candidate:
        """The candidate with only the word's part of its reading, if that can be told."""
        read, written = (candidate.reading or "").split(), text[slice(*self.span)].split()
        own = read[self.before : len(read) - self.after]
        beside = [*range(self.before), *range(-self.after, 0)]
        is_aligned = len(own) == len(word.split()) or (
            bool(own) and all(fold(read[i]) == fold(written[i]) for i in beside)
        )
        return replace(candidate, reading=" ".join(own) if is_aligned else None)


def answers_in_names(
    index: Index,
    texts: Sequence[str],
    words: Sequence[Sequence[Span]],
    answer_all: Callable[[Sequence[str], Sequence[Sequence[Span]]], list[list[Answer]]],
) -> dict[tuple[int, Span], Answer]:
    """By text and word: the answer for the longest name of which the word is surely a part."""
    close = _close_to_names(index, texts, words)
    named = {}
    for number, found in enumerate(answer_all(texts, [[p.span for _, p in own] for own in close])):
        text = texts[number]
        for (word, phrase), answer in zip(close[number], found, strict=True):
            narrowed = tuple(
                phrase.narrowed(c, text[slice(*word)], text) for c in answer.candidates
            )
            if answer.is_sure and narrowed[0].reading:
                named[number, word] = replace(answer, candidates=narrowed)
    return named


def _close_to_names(
    index: Index, texts: Sequence[str], words: Sequence[Sequence[Span]]
) -> list[list[tuple[Span, Phrase]]]:
    """Each text's words with the phrases around them that resemble a name, shortest first."""
    tried = [
        (number, word, phrase)
        for number, text in enumerate(texts)
        for word in words[number]
        for phrase in _phrases_around(text, word, index.language.stop_words)
    ]
    tried.sort(key=lambda item: item[2].before + item[2].after)
    written = [fold(texts[number][slice(*phrase.span)]) for number, _, phrase in tried]
    distances = index.shortlist.nearest(written, 1)[1][:, 0].tolist()
    close: list[list[tuple[Span, Phrase]]] = [[] for _ in texts]
    for (number, word, phrase), spelling, distance in zip(tried, written, distances, strict=True):
        if 0 <= distance <= min(len(spelling) // 5, (word.end - word.start + 3) // 2):
            close[number].append((word, phrase))
    return close


def _phrases_around(text: str, word: Span, stop_words: frozenset[str]) -> Iterator[Phrase]:
    """The runs of words that hold the word, cross no punctuation and end in no stop word."""
    starts, ends = [word.start], [word.end]
    while len(starts) <= _MOST_WORDS and (
        m := _BEFORE.search(text, max(0, starts[-1] - 40), starts[-1])
    ):
        starts.append(m.start())
    while len(ends) <= _MOST_WORDS and (m := _AFTER.match(text, ends[-1])):
        ends.append(m.end())
    for before, start in enumerate(starts):
        for after, end in enumerate(ends[: _MOST_WORDS + 1 - before]):
            words = text[start:end].split()
            edges = words[:1] * (before > 0) + words[-1:] * (after > 0)
            is_short_or_proper = before + after == 1 or all(edge[0].isupper() for edge in edges)
            if edges and is_short_or_proper and stop_words.isdisjoint(map(str.lower, edges)):
                yield Phrase(Span(start, end), before, after)
