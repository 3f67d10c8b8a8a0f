"""Verdicts on words, put into spans and readings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from glossator.arrays import Ids, expand
from glossator.explain.repair.changes import in_case_of
from glossator.explain.repair.verdicts import Verdicts
from glossator.explain.repair.words import TextWords, without_gaps
from glossator.text.garbling.letter_model import Floats

_SURE = 0.7  # a reading less likely than this is offered, but not asserted
_FLAGGED = 0.5
_EVERYDAY = -9.0  # a word this common needs no explaining, even if it was misheard
_MOST_READINGS, _LEAST_LIKELY = 5, 0.005
_NEEDLESS_MARK = 0.003  # the odds that a marked span is clean, against those of its words

Readings = tuple[tuple[str, float], ...]


@dataclass(frozen=True, slots=True)
class Suspect:
    """A span that may be garbled."""

    start: int
    end: int
    probability: float
    readings: Readings = ()  # in the text's letter case, with their probabilities, best first

    @property
    def reading(self) -> str | None:
        return self.readings[0][0] if self.readings and self.readings[0][1] >= _SURE else None

    def moved(self, shift: int) -> Suspect:
        return Suspect(self.start + shift, self.end + shift, self.probability, self.readings)


def flagged_words(words: TextWords, verdicts: Verdicts, floors: Floats) -> Iterator[Suspect]:
    """The garbled and the broken ones, given verdicts on all the words and their least chances."""
    is_telling = words.vocabulary.priors[words.ids] < _EVERYDAY
    chances = np.maximum(verdicts.garbled, floors * is_telling)
    chances[words.is_broken & ~words.is_code] = 1
    flagged = np.flatnonzero(chances >= _FLAGGED)
    offers = _readings(words, flagged, verdicts, flagged, verdicts.garbled[flagged])
    for i, (start, end, readings) in zip(flagged.tolist(), offers, strict=True):
        changes = tuple(item for item in readings if item[0] != words.text[start:end])
        yield Suspect(start, end, float(chances[i]), changes)


def members_of_spans(words: TextWords, starts: Ids, ends: Ids) -> tuple[Ids, Ids]:
    """Each word that a span touches, span by span, and that span's number."""
    firsts, lasts = words.ends.searchsorted(starts, "right"), words.starts.searchsorted(ends)
    spans, members = expand(firsts, np.maximum(0, lasts - firsts))
    return members, spans


def marked_spans(words: TextWords, verdicts: Verdicts, starts: Ids, ends: Ids) -> Iterator[Suspect]:
    """The spans that hold a word, given verdicts on their members."""
    members, spans = members_of_spans(words, starts, ends)
    places = verdicts.chosen.searchsorted(members)
    # The mark says that some word of the span is garbled or broken, however clean all look.
    chances = verdicts.garbled[places].astype(np.float64)
    damaged = np.minimum(np.maximum(chances, words.is_broken[members]), 1 - 1e-9)
    some = -np.expm1(np.bincount(spans, np.log1p(-damaged)))
    either = some + _NEEDLESS_MARK * (1 - some)
    offers = _readings(words, members, verdicts, places, chances / either[spans])
    for span, size in zip(*np.unique(spans, return_counts=True), strict=True):
        start, end = int(starts[span]), int(ends[span])
        readings = _composed(words.text, start, end, [next(offers) for _ in range(size)])
        yield Suspect(start, end, float(some[span] / either[span]), readings)


def _readings(
    words: TextWords, numbers: Ids, verdicts: Verdicts, places: Ids, chances: Floats
) -> Iterator[tuple[int, int, Readings]]:
    """The span and readings of words that are at `places` of the verdicts, with these `chances`."""
    rivals, spellings = verdicts.rivals, verdicts.rivals.vocabulary.words
    bounds = rivals.places.searchsorted([places, places + 1])
    columns = (words.starts[numbers], words.ends[numbers], *bounds, np.minimum(chances, 1))
    for start, end, first, last, chance in zip(*(c.tolist() for c in columns), strict=True):
        written = words.text[start:end]
        apostrophe = "’" if "’" in written else "'"
        ids, shares = rivals.ids[first:last].tolist(), verdicts.shares[first:last].tolist()
        offered = [
            (in_case_of(written, spellings[i]).replace("'", apostrophe), chance * share)
            for i, share in zip(ids, shares, strict=True)
            if chance * share >= _LEAST_LIKELY
        ]
        if 1 - chance >= _LEAST_LIKELY:
            offered.append((without_gaps(written), 1 - chance))
        yield start, end, _likeliest(offered)


def _composed(text: str, start: int, end: int, parts: list[tuple[int, int, Readings]]) -> Readings:
    """The likeliest readings of a span, from those of its words."""
    offered: Readings = (("", 1.0),)
    for word_start, word_end, readings in parts:
        if word_start < start or word_end > end:  # the span cuts the word
            return ()
        gap, start = text[start:word_start], word_end
        offered = _likeliest([(a + gap + b, p * q) for a, p in offered for b, q in readings])
    return tuple((reading + text[start:end], p) for reading, p in offered)


def _likeliest(readings: list[tuple[str, float]]) -> Readings:
    return tuple(sorted(readings, key=lambda item: -item[1])[:_MOST_READINGS])
