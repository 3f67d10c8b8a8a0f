"""The default segmenter: the cuts under which a text's words are most probable.

This is Utiyama and Isahara's dynamic programme (2001), with each segment's words drawn from a
Dirichlet-multinomial as in Eisenstein and Barzilay 2008. Segments have a greatest length, so time
and memory are linear in the text.

A table of `fits` has at [j, d] the log-probability of the segment of sentences j - d to j.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glossator.arrays import Ids
from glossator.named import check_range
from glossator.text.segment.segmentation import Curve, Prose, Segmentation

_MOST_REPEATS = 32  # further occurrences of a term in one segment make it no likelier
_SHORT_PARAGRAPH = 12  # sentences; the writer meant these to stay together
_SPLIT_PARAGRAPH = 15.0  # nats, for a cut inside one
_CURVE_REACH = 4  # sentences on each side of a gap


@dataclass(frozen=True, kw_only=True)
class Cohesion:
    """A term seen c times among a segment's n terms so far has probability (c + α) / (n + V α)."""

    prior: float = 0.2  # α
    vocabulary: int = 1000  # V
    penalty: float = 5.0  # the cost of a cut, in nats
    regularity: float = 2.0  # how strongly lengths are drawn to those of a first pass
    longest: int = 60  # sentences in a segment

    def __post_init__(self) -> None:
        check_range("prior", self.prior, 1e-9)
        check_range("vocabulary", self.vocabulary, 1)
        check_range("penalty", self.penalty)
        check_range("regularity", self.regularity, 0)
        check_range("longest", self.longest, 1, 1000)

    def segment(self, text: str, language: str | None = None) -> Segmentation:
        prose = Prose.from_text(text, language)
        starts = prose.sentence_starts
        if len(starts) < 2:
            return prose.cut(starts[:0], starts[:0], np.zeros(0))
        fits = self.fits(prose.term_ids, prose.token_bounds(starts)) - self.penalty
        coherence = _coherence(fits)
        fits[:-1] -= _SPLIT_PARAGRAPH * _inside_short_paragraph(prose)[1:, None]
        firsts = best_partition(fits)
        if len(firsts) > 2:
            lengths = np.diff(firsts, append=len(starts))
            firsts = best_partition(fits + self.regularity * _length_fits(lengths, fits.shape[1]))
        return prose.cut(starts[firsts], starts[1:], coherence)

    def fits(self, term_ids: Ids, bounds: Ids) -> Curve:
        """The table of fits, each raised by log V for each term, which no cut can change."""
        count, reach = len(bounds) - 1, min(self.longest, len(bounds) - 1)
        kept = np.flatnonzero(term_ids >= 0)
        bounds = kept.searchsorted(bounds)
        fits = self._repeat_gains(term_ids[kept], bounds, reach).cumsum(axis=1)
        crowding = np.log1p(np.arange(len(kept)) / (self.vocabulary * self.prior))
        costs = np.concatenate([[0], crowding.cumsum()])
        for back in range(1, reach):
            fits[1:, back] += fits[:-1, back - 1]
        for back in range(reach):
            fits[:back, back] = -np.inf
            fits[back:, back] -= costs[bounds[back + 1 :] - bounds[: count - back]]
        return fits

    def _repeat_gains(self, terms: Ids, bounds: Ids, reach: int) -> Curve:
        """At [j, d], what sentence j gains from the occurrences of its terms in sentence j - d."""
        order = terms.argsort(kind="stable")
        terms, sentences = terms[order], np.arange(len(bounds) - 1).repeat(np.diff(bounds))[order]
        gains = np.zeros((len(bounds) - 1, reach))
        tokens = np.arange(len(terms))
        for repeats in range(1, _MOST_REPEATS + 1):
            tokens = tokens[tokens >= repeats]
            back = sentences[tokens] - sentences[tokens - repeats]
            is_repeat = (terms[tokens] == terms[tokens - repeats]) & (back < reach)
            if not len(tokens := tokens[is_repeat]):
                break
            gain = np.log1p(1 / (repeats - 1 + self.prior))
            np.add.at(gains, (sentences[tokens], back[is_repeat]), gain)
        return gains


def best_partition(fits: Curve) -> Ids:
    """The first sentence of each segment, in the partition with the highest sum of fits."""
    count, reach = fits.shape
    best = np.zeros(count + reach)  # of the text up to each sentence, after some padding
    backs = []
    for last, row in enumerate(fits):
        totals = row + best[last : last + reach][::-1]
        backs.append(int(totals.argmax()))
        best[last + reach] = totals[backs[-1]]
    firsts = [count]
    while firsts[-1]:
        firsts.append(firsts[-1] - 1 - backs[firsts[-1] - 1])
    return np.array(firsts[:0:-1], np.intp)


def _length_fits(lengths: Ids, reach: int) -> Curve:
    """How typical each length from 1 to `reach` is, under a log-normal law; about 0 on average."""
    logs = np.log(lengths)
    variance = (logs.var() * len(logs) + 1) / (len(logs) + 2)  # a few equal lengths prove little
    return np.asarray(0.5 - (np.log(np.arange(reach) + 1) - logs.mean()) ** 2 / (2 * variance))


def _inside_short_paragraph(prose: Prose) -> Curve:
    """1 for each sentence that continues a short paragraph, in a text of several paragraphs."""
    firsts = prose.sentence_starts.searchsorted(prose.paragraph_starts)
    sizes = np.diff(firsts, append=len(prose.sentence_starts))
    inside = ((sizes <= _SHORT_PARAGRAPH) & (len(sizes) > 1)).repeat(sizes).astype(np.float64)
    inside[firsts] = 0
    return inside


def _coherence(fits: Curve) -> Curve:
    """At each gap, how much better the sentences around it fit as one segment than as two."""
    count, reach = fits.shape
    side = min(_CURVE_REACH, reach // 2)
    gaps = np.arange(1, count)
    if not side:
        return np.zeros(len(gaps))
    first, last = np.maximum(gaps - side, 0), np.minimum(gaps + side, count) - 1
    odds = fits[last, last - first] - fits[gaps - 1, gaps - 1 - first] - fits[last, last - gaps]
    return np.asarray(0.5 + 0.5 * np.tanh(odds / (4 * _CURVE_REACH)))
