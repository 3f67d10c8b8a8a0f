"""Shortlists entries for spans that have letters left, and prices each one's garbling."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glossator.arrays import Array, Ids, Strings, maxima
from glossator.explain.entries.candidates import Candidates, by_context, senses_of
from glossator.explain.entries.queries import REACH_WEIGHTS, Queries
from glossator.index.profiles import Floats
from glossator.index.store import Index
from glossator.text.garbling.confusions import (
    LONGEST,
    garbling_costs,
)
from glossator.text.spellings import fold

_NAMES = 64  # nearest in spelling to a span
_MORE_EDITS = 3  # than the nearest name needs
_NAMES_FOR_A_PART = 3
_SENSES = 16  # of one name
_CUED = 60
_LEAST_CUE_WEIGHT = 0.1
_FAR = 6.0  # a garbling cost from which on the context is asked for candidates too
_HOPELESS = 9.0  # one from which on parts of the span are looked up too
_MOST_WORDS_TO_PART = 6
_MARGIN = 7.5  # candidates further behind on letters and commonness don't have their context read
_KEPT = 48


@dataclass(frozen=True)
class Spelled:
    """Candidates in the order of their queries. Some match only a part of their span."""

    candidates: Candidates
    costs: Floats  # of garbling the name into the span or part, with a column for each noise
    words_left_out: Array
    share_left_out: Array
    observed: list[str]  # the span or part, folded


def spelled_like(index: Index, queries: Queries, asked: Ids, *, cued: bool) -> Spelled:
    folded = [fold(written) for written in queries.written]
    observed = Strings.of(folded)
    whole = _nearest(index, folded, asked, _NAMES)
    costs = _garbling_costs(index, observed, whole)
    least = -maxima(whole.queries, -costs.min(axis=1), len(queries))[asked]
    if cued:
        far = asked[least > _FAR]
        near = queries.terms[far] * (REACH_WEIGHTS > _LEAST_CUE_WEIGHT)
        more = by_context(index, far, near, _CUED)
        more = more.where(~np.isin(more.pairs, whole.pairs))
        whole, costs = whole + more, np.vstack([costs, _garbling_costs(index, observed, more)])
    whole, costs = _likeliest(index, whole, costs)

    # "Sir Arthur Conan Doyle" may be known only as "Arthur Conan Doyle".
    parted = [(q, part) for q in asked[least > _HOPELESS].tolist() for part in _parts(folded[q])]
    parts, owners = [part for _, part in parted], np.array([q for q, _ in parted], np.intp)
    partial = _nearest(index, parts, np.arange(len(parts)), _NAMES_FOR_A_PART)
    partial, part_costs = _likeliest(
        index, partial, _garbling_costs(index, Strings.of(parts), partial)
    )
    words = np.array([folded[q].count(" ") - part.count(" ") for q, part in parted], float)
    shares = np.array([1 - len(part) / len(folded[q]) for q, part in parted], float)

    both = whole + Candidates(owners[partial.queries], partial.senses)
    order, nothing = both.queries.argsort(kind="stable"), np.zeros(len(whole))
    texts = [folded[q] for q in whole.queries.tolist()] + [
        parts[p] for p in partial.queries.tolist()
    ]
    return Spelled(
        both.where(order),
        np.concatenate([costs, part_costs])[order],
        np.concatenate([nothing, words[partial.queries]])[order],
        np.concatenate([nothing, shares[partial.queries]])[order],
        [texts[number] for number in order.tolist()],
    )


def _parts(spelling: str) -> list[str]:
    """The spelling without its first words, or without its last."""
    words = spelling.split()
    cuts = range(1, len(words) if len(words) <= _MOST_WORDS_TO_PART else 3)
    parts = (" ".join(part) for cut in cuts for part in (words[cut:], words[:-cut]))
    return [part for part in parts if len(part) > 3]


def _nearest(index: Index, spellings: list[str], asked: Ids, most: int) -> Candidates:
    names, distances = index.shortlist.nearest(
        [spellings[number] for number in asked.tolist()], most
    )
    least = distances.min(axis=1, initial=LONGEST, where=names >= 0, keepdims=True)
    rows, columns = np.nonzero((names >= 0) & (distances <= least + _MORE_EDITS))
    return senses_of(index, asked[rows], names[rows, columns], _SENSES)


def _likeliest(index: Index, candidates: Candidates, costs: Floats) -> tuple[Candidates, Floats]:
    """Those that letters and commonness leave in the running, in the order of their queries."""
    rough = np.log(index.links_of(candidates.senses) + 0.5) - 0.5 * costs.min(axis=1)
    order = np.lexsort((-rough, candidates.queries))
    asked = candidates.queries[order]
    firsts = asked.searchsorted(asked)
    is_close = rough[order] > rough[order[firsts]] - _MARGIN
    kept = order[is_close & (np.arange(len(order)) - firsts < _KEPT)]
    return candidates.where(kept), costs[kept]


def _garbling_costs(index: Index, observed: Strings, candidates: Candidates) -> Floats:
    """−log P(observed | name) for each pair, with a column for each kind of noise."""
    names = index.names.subset(candidates.names(index))
    return garbling_costs(observed, candidates.queries, names, np.arange(len(names)))
