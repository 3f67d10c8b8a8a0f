"""From a ranking of entry numbers to what a user reads."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glossator.explain.entries.context_evidence import context_evidence
from glossator.explain.entries.model import Ranking
from glossator.explain.entries.queries import Queries
from glossator.explain.word_gloss import Candidate
from glossator.index.store import Index

_SHOWN = 5
_CLEAR_SHARE = 0.74


@dataclass(frozen=True, slots=True)
class Answer:
    candidates: tuple[Candidate, ...]  # best first
    evidence: tuple[str, ...]  # the context words that speak for the first
    presence: float  # the probability that one of the entries considered is meant

    @property
    def is_sure(self) -> bool:
        """Some entry is more likely meant than not, and the first is well ahead of the others."""
        best = self.candidates[0].probability if self.candidates else 0
        return self.presence >= 0.5 and best >= _CLEAR_SHARE * self.presence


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
    return [
        Answer(
            tuple(_candidate(index, ranking, at) for at in range(first, min(end, first + _SHOWN))),
            evidence.get(query, ()),
            float(ranking.presence[query]),
        )
        for query, (first, end) in enumerate(zip(ranking.bounds, ranking.bounds[1:], strict=False))
    ]


def _candidate(index: Index, ranking: Ranking, at: int) -> Candidate:
    entry, sense = ranking.entries.item(at), ranking.senses.item(at)
    return Candidate(
        index.titles[entry],
        min(round(ranking.probabilities.item(at), 6), 1.0),
        index.spellings[sense] if sense >= 0 else None,
        index.urls[entry] or None,
        index.summaries[entry] or None,
    )
