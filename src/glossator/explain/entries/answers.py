"""From a ranking of entry numbers to what a user reads."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from glossator.arrays import Ids, expand
from glossator.document import Span
from glossator.explain.entries.context_evidence import context_evidence
from glossator.explain.entries.model import Ranking, threshold
from glossator.explain.entries.queries import Queries
from glossator.explain.word_gloss import Candidate, WordGloss
from glossator.index.store import Index

_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Answer:
    candidates: tuple[Candidate, ...] = ()  # best first
    evidence: tuple[str, ...] = ()  # the context words that speak for the first
    presence: float = 0.0  # the probability that one of the entries considered is meant
    sense: int = -1  # the one whose spelling is the first candidate's reading, if it has one
    features: dict[str, float] = field(default_factory=dict)  # some of the first candidate's

    @property
    def probability(self) -> float:
        """That the first candidate is meant."""
        return self.candidates[0].probability if self.candidates else 0.0

    @property
    def is_sure(self) -> bool:
        """Some entry is likely meant, and the first is well ahead of the others."""
        is_clear = self.probability >= threshold("share") * self.presence
        return self.presence >= threshold("presence") and is_clear

    def gloss(self, text: str, span: Span, *, named: bool) -> WordGloss:
        """With the first candidate as its title, if that is to be `named`."""
        gloss = WordGloss(
            *span, text[slice(*span)], candidates=self.candidates, evidence=self.evidence
        )
        if not (named and self.candidates):
            return gloss
        best = self.candidates[0]
        return replace(gloss, title=best.title, url=best.url, summary=best.summary)


def answers(index: Index, queries: Queries, ranking: Ranking) -> list[Answer]:
    bounds = np.array(ranking.bounds)
    answered = np.flatnonzero(np.diff(bounds))
    winners = ranking.entries[bounds[answered]]
    deciding = context_evidence(index, queries, answered, winners).deciding
    tokens = np.where(deciding >= 0, queries.places[answered[:, None], deciding], -1)
    evidence = {
        query: tuple(queries.word_at(token) for token in row if token >= 0)
        for query, row in zip(answered.tolist(), tokens.tolist(), strict=True)
    }
    candidates = _candidates(
        index, ranking, expand(bounds[:-1], np.diff(bounds).clip(0, _SHOWN))[1]
    )
    features = {name: values.tolist() for name, values in ranking.features.items()}
    return [
        Answer(
            tuple(islice(candidates, min(end - first, _SHOWN))),
            evidence[query],
            float(ranking.presence[query]),
            ranking.senses.item(first),
            {name: values[query] for name, values in features.items()},
        )
        if first < end
        else Answer()
        for query, (first, end) in enumerate(zip(ranking.bounds, ranking.bounds[1:], strict=False))
    ]


def _candidates(index: Index, ranking: Ranking, places: Ids) -> Iterator[Candidate]:
    entries, senses = ranking.entries[places], ranking.senses[places]
    spellings = iter(index.spellings.take(senses[senses >= 0]))
    return map(
        Candidate,
        index.titles.take(entries),
        (min(round(chance, 6), 1.0) for chance in ranking.probabilities[places].tolist()),
        (next(spellings) if sense >= 0 else None for sense in senses.tolist()),
        (url or None for url in index.urls.take(entries)),
        (summary or None for summary in index.summaries.take(entries)),
    )
