"""The entries that a span may mean, and the shortlist of them by context."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glossator.arrays import Array, Ids, keep_best
from glossator.explain.entries.queries import REACH_WEIGHTS
from glossator.index.keys import BLANK, Keys
from glossator.index.packing import CUE_LIST_LIMIT
from glossator.index.profiles import RARITY_UNIT
from glossator.index.store import Index
from glossator.jit import kernel


@dataclass(frozen=True)
class Candidates:
    """Pairs of a query and a sense, which is an entry under one of its names."""

    queries: Ids
    senses: Ids

    def __len__(self) -> int:
        return len(self.queries)

    def __add__(self, other: Candidates) -> Candidates:
        return Candidates(
            np.append(self.queries, other.queries), np.append(self.senses, other.senses)
        )

    @property
    def pairs(self) -> Ids:
        """A number for each pair, which sorts by query."""
        return self.queries.astype(np.int64) << 32 | self.senses

    def where(self, chosen: Array) -> Candidates:
        return Candidates(self.queries[chosen], self.senses[chosen])

    def entries(self, index: Index) -> Ids:
        return index.entries_of(self.senses)

    def names(self, index: Index) -> Ids:
        return index.names_of(self.senses)


def senses_of(index: Index, queries: Ids, names: Array, most: int) -> Candidates:
    """For each query and name, the `most` commonest senses of the name."""
    pairs, senses = index.senses_named(names, most)
    return Candidates(queries[pairs], senses)


def by_context(index: Index, queries: Ids, terms: Keys, most: int) -> Candidates:
    """For each query and its row of terms, the entries with most cues, under their usual names."""
    distinct, lists = np.unique(terms, return_inverse=True)
    cued, offsets = index.cued_by(distinct)
    lists = np.where(terms == BLANK, -1, lists.reshape(terms.shape))
    weights = REACH_WEIGHTS.astype(float) ** 0.7 * index.rarities_of(terms) / RARITY_UNIT
    fillers = index.links_to(np.arange(min(most, len(index))))
    entries = _cued_entries(
        lists, weights, offsets, cued, index.links_to(cued), fillers, len(index)
    )
    senses = index.usual_senses(entries.ravel())
    return Candidates(queries.repeat(entries.shape[1]), senses)


@kernel()
def _cued_entries(
    lists: Ids, weights: Array, offsets: Ids, cued: Ids, links: Ids, fillers: Ids, entries: int
) -> Ids:
    """For each row of lists, the entries with the best cues. `links` goes with `cued`.

    The most linked entries fill any room that is left; `fillers` has their links.
    """
    most = len(fillers)
    best, kept = np.empty((len(lists), most), np.intp), np.empty(most, np.float32)
    scores = np.zeros(entries, np.float32)
    touched = np.empty(lists.shape[1] * CUE_LIST_LIMIT + most + 1, np.intp)
    their_links = np.empty(len(touched), np.float32)
    for query in range(len(lists)):
        for count in range(most):
            touched[count], their_links[count], scores[count] = count, fillers[count], 1e-6
        count = most
        for place in range(lists.shape[1]):
            own, weight = lists[query, place], weights[query, place]
            if own < 0:
                continue
            for at in range(offsets[own], offsets[own + 1]):
                entry = cued[at]
                touched[count], their_links[count] = entry, links[at]
                count += scores[entry] == 0
                scores[entry] += weight
        kept[:] = -1
        for i in range(count):
            score = scores[touched[i]] * np.sqrt(np.sqrt(np.float32(1) + their_links[i]))
            keep_best(best[query], kept, touched[i], score)
            scores[touched[i]] = 0
    return best
