"""TextTiling (Hearst 1997), as Braunschweig et al. 2016 describe it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from glossator.arrays import Ids
from glossator.errors import choose
from glossator.named import check_range
from glossator.text.segment.segmentation import Curve, Prose, Segmentation

if TYPE_CHECKING:
    from glossator.text.matrices import Counts

UNITS = ("sentence", "pseudo")
SIMILARITIES = ("cosine-idf", "cosine", "jaccard")
SNAPS = ("paragraph", "sentence")
_WIDEST = 100  # units; time and memory grow with the block


@dataclass(frozen=True, kw_only=True)
class TextTiling:
    """Cuts where the similarity of the blocks on either side dips deepest."""

    unit: str = "sentence"
    length: int = 20  # tokens in a pseudo-sentence
    block: int = 4  # units on each side of a gap
    similarity: str = "cosine-idf"
    width: int = 3  # of the moving average
    rounds: int = 1  # times that the moving average is applied
    spread: float = 1.0  # t: a dip is cut if its depth is at least mean - t * deviation
    snap: str = "paragraph"  # to a paragraph break within a block's reach, or else a sentence break

    def __post_init__(self) -> None:
        choose("unit", self.unit, dict.fromkeys(UNITS))
        choose("similarity", self.similarity, dict.fromkeys(SIMILARITIES))
        choose("snap", self.snap, dict.fromkeys(SNAPS))
        check_range("length", self.length, 1)
        check_range("block", self.block, 1, _WIDEST)
        check_range("width", self.width, 1, _WIDEST)
        check_range("rounds", self.rounds, 0, _WIDEST)
        check_range("spread", self.spread)

    def segment(self, text: str, language: str | None = None) -> Segmentation:
        from glossator.text.matrices import count_ids

        prose = Prose.from_text(text, language)
        by_sentence = self.unit == "sentence"
        starts = prose.sentence_starts if by_sentence else prose.token_starts[:: self.length]
        if len(starts) < 2:
            return prose.cut(starts[:0], starts[:0], np.zeros(0))
        units = count_ids(prose.term_ids, prose.token_bounds(starts), prose.vocabulary)
        coherence = block_similarity(units, self.block, self.similarity)
        for _ in range(self.rounds):
            coherence = moving_average(coherence, self.width)
        gaps, depths = dips(coherence)
        if len(gaps):
            gaps = gaps[depths >= depths.mean() - self.spread * depths.std() - 1e-12]
        return prose.cut(self._snapped(gaps + 1, starts, prose), starts[1:], coherence)

    def _snapped(self, first_units: Ids, starts: Ids, prose: Prose) -> Ids:
        wanted = starts[first_units]
        cuts = nearest(prose.sentence_starts, wanted)
        if self.snap == "paragraph" and len(prose.paragraph_starts) > 1:
            breaks = nearest(prose.paragraph_starts[1:], wanted)
            is_near = np.abs(starts.searchsorted(breaks) - first_units) <= self.block
            cuts = np.where(is_near, breaks, cuts)
        return np.unique(cuts)


def block_similarity(units: Counts, block: int, similarity: str) -> Curve:
    """At each gap, the similarity of the `block` units before it and the `block` units after it."""
    from scipy import sparse

    count = units.shape[0]
    if similarity == "cosine-idf":
        frequencies = np.bincount(units.indices, minlength=units.shape[1])
        units = units.multiply(np.log(count / np.maximum(frequencies, 1))).tocsr()
    before, after = (
        sum(sparse.eye_array(count - 1, count, k=k, format="csr") for k in offsets) @ units
        for offsets in (range(0, -min(block, count - 1), -1), range(1, min(block + 1, count)))
    )
    if similarity == "jaccard":
        before, after = before.sign(), after.sign()
    shared, left, right = (
        a.multiply(b).sum(axis=1) for a, b in ((before, after), (before, before), (after, after))
    )
    scale = left + right - shared if similarity == "jaccard" else np.sqrt(left * right)
    return np.asarray(np.minimum(shared / np.where(scale > 0, scale, 1), 1))


def moving_average(curve: Curve, width: int) -> Curve:
    """The mean of the `width` values around each one; the window shrinks at the ends."""
    middle = slice((width - 1) // 2, (width - 1) // 2 + len(curve))
    window = np.ones(width)
    return np.convolve(curve, window)[middle] / np.convolve(np.ones(len(curve)), window)[middle]


def dips(curve: Curve) -> tuple[Ids, Curve]:
    """The local minima, and their depths: left peak + right peak - 2 * minimum.

    A flat minimum counts once, at its middle.
    """
    firsts = np.flatnonzero(np.abs(np.diff(curve, prepend=np.inf)) > 1e-12)
    levels = curve[firsts]
    rises = np.diff(levels) > 0
    turns = np.flatnonzero(rises[:-1] != rises[1:]) + 1
    extremes = np.concatenate([[0], turns, [len(levels) - 1]])  # minima and maxima by turns
    places = np.flatnonzero(rises[turns]) + 1
    minima = extremes[places]
    depths = levels[extremes[places - 1]] + levels[extremes[places + 1]] - 2 * levels[minima]
    return (firsts[minima] + firsts[minima + 1] - 1) // 2, depths


def nearest(breaks: Ids, offsets: Ids) -> Ids:
    """The break that lies closest to each offset."""
    return breaks[((breaks[:-1] + breaks[1:]) / 2).searchsorted(offsets)]
