"""From evidence to probabilities: a softmax over a query's candidates, times the chance that the
right entry is among them at all.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.entries.evidence import Case
from glossator.linear import Features, Weights, logistic, shipped_weights, softmax, weigh

_TELLING_PRESENCE = (
    "garbling cost",
    "root of the garbling cost",
    "garbling cost per letter",
    "words changed",
    "share left out",
    "known words changed",
    "familiarity of the words changed",
    "capital gained",
    "new name",
    "new name: words shared",
    "links by any name",
    "links by this name",
    "links with this name",
    "unseen senses",
    "name is a title",
    "letters in common",
    "context: term overlap",
    "context: log cosine",
)


@dataclass(frozen=True)
class EntryModel:
    choice: Weights  # of the evidence for each candidate
    presence: Weights  # of the evidence that one of them is right


@dataclass(frozen=True)
class Ranking:
    """Each query's entries, best first: query q has those at `bounds[q]:bounds[q + 1]`."""

    bounds: list[int]
    entries: Ids
    probabilities: Array  # summed over the entry's names
    senses: Ids  # the sense whose spelling is the span's reading, or -1
    presence: Array  # for each query, the probability that one of them is meant
    features: Features = field(default_factory=dict)  # for each query, of its first entry


def fitted_weights(model: str) -> EntryModel:
    """The weights that scripts/fit_words.py wrote."""
    return EntryModel(**shipped_weights(__file__)[model])


def threshold(name: str) -> float:
    """One of those that scripts/fit_words.py set."""
    return float(shipped_weights(__file__)["thresholds"][name])


def shares_and_presence(case: Case, weights: Weights) -> tuple[Array, Features]:
    """Each candidate's probability if one is right, and the evidence that one is.

    That evidence is the query's own, and the candidates' averaged by their probabilities.
    """
    queries, count = case.candidates.queries, len(case.presence["always"])
    shares, strength = softmax(weigh(case.evidence, weights), queries, count)
    averages = {
        name: np.bincount(queries, shares * case.evidence[name], count)
        for name in _TELLING_PRESENCE
        if name in weights
    }
    doubt = np.bincount(queries, -shares * np.log(shares + 1e-30), count)
    return shares, case.presence | averages | {"strength": strength, "doubt": doubt}


def rank(case: Case, weights: EntryModel, kept: Sequence[str] = ()) -> Ranking:
    """The ranking keeps the features named in `kept`, as far as they have a weight."""
    queries = case.candidates.queries
    shares, evidence = shares_and_presence(case, weights.choice)
    presence = logistic(weigh(evidence, weights.presence))
    presence *= np.bincount(queries, minlength=len(presence)) > 0
    by_share = np.argsort(-shares, kind="stable")
    pairs = (queries << 32 | case.entries)[by_share]
    _, firsts, groups = np.unique(pairs, return_index=True, return_inverse=True)
    likeliest, sums = by_share[firsts], np.bincount(groups, shares[by_share])
    order = np.lexsort((-sums, queries[likeliest]))
    likeliest = likeliest[order]
    bounds = queries[likeliest].searchsorted(np.arange(len(presence) + 1)).tolist()
    probabilities = sums[order] * presence[queries[likeliest]]
    is_partial = case.evidence.get("words left out", np.zeros(len(queries))) > 0
    senses = np.where(is_partial, -1, case.candidates.senses)[likeliest]
    winners = likeliest.take(bounds[:-1], mode="clip") if len(likeliest) else likeliest
    features = {name: case.evidence[name][winners] for name in kept if name in weights.choice}
    return Ranking(bounds, case.entries[likeliest], probabilities, senses, presence, features)
