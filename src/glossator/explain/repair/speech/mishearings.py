"""The matches that are likely enough to be changes, a stretch of talk at a time."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from glossator.document import Document, Span
from glossator.explain.repair.changes import Change
from glossator.explain.repair.groups import stretches
from glossator.explain.repair.network import shipped_network
from glossator.explain.repair.speech.matches import Matches
from glossator.explain.repair.speech.names import Names
from glossator.linear import logistic

# Characters weighed together. Over a whole talk, a pet phrase recurs as a misheard name does.
_STRETCH = 2500


def misheard(document: Document, names: Names, sure: float) -> Iterator[Change]:
    """Likeliest first in each stretch. They may overlap."""
    for start, end in stretches(document.text, _STRETCH):
        verbatim = tuple(
            Span(max(first - start, 0), last - start)
            for first, last in document.verbatim
            if first < end and last > start
        )
        stretch = Document(document.source, document.text[start:end], verbatim=verbatim)
        for change in _misheard_in(stretch, names, sure):
            yield change.moved(start)


def _misheard_in(document: Document, names: Names, sure: float) -> Iterator[Change]:
    matches = Matches(document, names)
    if len(matches.firsts):
        odds = shipped_network("speech").log_odds(matches.features())
        probabilities = logistic(odds.astype(float)).round(4)
        readings = matches.readings()
        for i in np.argsort(-probabilities, kind="stable")[
            : (probabilities >= sure).sum()
        ].tolist():
            start, end = (
                int(matches.spans[matches.firsts[i], 0]),
                int(matches.spans[matches.lasts[i] - 1, 1]),
            )
            yield Change(start, end, document.text[start:end], readings[i], float(probabilities[i]))
