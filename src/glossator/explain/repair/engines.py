"""What an OCR or speech engine's confidence adds to the evidence."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from glossator.arrays import Array, Ids
from glossator.document import RecognisedWord

WEIGHT = 0.5  # chosen by `python -m benchmarks confidence --sweep`
_USUAL = 0.92  # steadies the middle of a few words
_UNHEARD = 0.25


def engine_evidence(recognised: Sequence[RecognisedWord], starts: Ids) -> tuple[Array, Array]:
    """For the words at `starts`: log odds that they are garbled, and a floor for that chance.

    Engines use the scale differently, so a confidence counts against the document's others. A
    speech engine spells even its mistakes well, so its own doubt is the floor where it is grave.
    """
    rated = [
        (*word[:3], word.time is not None) for word in recognised if word.confidence is not None
    ]
    if not rated:
        return np.zeros(len(starts), np.float32), np.zeros(len(starts), np.float32)
    firsts, ends, confidences, is_spoken = np.array(rated).T
    clipped = np.clip(np.append(confidences, [_USUAL] * 5), 0.02, 0.98)
    ratios = ((1 - clipped) / clipped) ** WEIGHT
    # The median alone flags too much, and the mean alone too little.
    odds = np.log(ratios / np.sqrt(ratios.mean() * np.median(ratios)))
    found = firsts.searchsorted(starts, "right") - 1
    is_rated = (found >= 0) & (starts < ends[found])
    is_one_word = np.bincount(found[is_rated], minlength=len(rated)) == 1
    floors = (1 - confidences) * (confidences < _UNHEARD) * is_spoken * is_one_word
    return odds[found] * is_rated, floors[found] * is_rated
