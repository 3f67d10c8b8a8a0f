"""Where a garbled word is on its scanned page or in its recording."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from glossator.document import RecognisedWord
from glossator.explain.word_gloss import WordGloss


def located(gloss: WordGloss, recognised: Sequence[RecognisedWord]) -> WordGloss:
    """With the engine's confidence, box and time for the words that the span touches."""
    first = bisect_right(recognised, gloss.start, key=attrgetter("end"))
    words = recognised[first : bisect_left(recognised, gloss.end, key=attrgetter("start"))]
    if not words:
        return gloss
    box = None
    if boxes := [word.box for word in words if word.box and word.page == words[0].page]:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        box = (min(lefts), min(tops), max(rights), max(bottoms))
    times = [word.time for word in words if word.time]
    return replace(
        gloss,
        confidence=min((w.confidence for w in words if w.confidence is not None), default=None),
        box=box,
        page=words[0].page,
        time=(times[0][0], times[-1][1]) if times else None,
    )
