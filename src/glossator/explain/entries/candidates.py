"""The entries that a span may mean, and the shortlist of them by context."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glossator.arrays import Array, Ids, keep_best
from glossator.explain.entries.queries import REACH_WEIGHTS
from glossator.index.keys import BLANK, Keys
from glossator.index.profiles import RARITY_UNIT
from glossator.index.store import Index
from glossator.jit import kernel

_CUE_LIST_LIMIT = 500  # of a longer list only the most linked entries are read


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
        return self.queries << 32 | self.senses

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
    entries = _cued_entries(terms, index.rarities, *index.cues, min(most, len(index)))
    senses = index.usual_senses(entries.ravel())
    return Candidates(queries.repeat(entries.shape[1]), senses)


@kernel(boundscheck=True)
def _cued_entries(
    terms: Keys, rarities: Array, offsets: Array, lists: Keys, links: Keys, most: int
) -> Ids:
    """The `most` entries with the best cues. The most linked fill any room that is left."""
    best = np.empty((len(terms), most), np.intp)
    scores = np.zeros(len(links), np.float32)
    touched = np.empty(terms.shape[1] * _CUE_LIST_LIMIT + most, np.intp)
    kept = np.empty(most, np.float32)
    for query in range(len(terms)):
        for count in range(most):
            touched[count], scores[count] = count, 1e-6
        count = most
        for place in range(terms.shape[1]):
            key = terms[query, place]
            if key == BLANK:
                continue
            bucket = key & len(offsets) - 2
            weight = REACH_WEIGHTS[place] ** 0.7 * rarities[key & len(rarities) - 1] / RARITY_UNIT
            for entry in lists[offsets[bucket] : offsets[bucket + 1]][:_CUE_LIST_LIMIT]:
                touched[count] = entry
                count += scores[entry] == 0
                scores[entry] += weight
        kept[:] = -1
        for entry in touched[:count]:
            keep_best(
                best[query],
                kept,
                entry,
                scores[entry] * np.sqrt(np.sqrt(np.float32(1 + links[entry]))),
            )
            scores[entry] = 0
    return best
