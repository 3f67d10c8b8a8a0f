"""The word paper's methods on an index: its stored contexts are the dictionary."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from glossator.arrays import Array, Ids, expand, find_keys
from glossator.explain.entries.candidates import Candidates, by_context
from glossator.explain.entries.model import Ranking
from glossator.explain.entries.queries import Queries
from glossator.index.keys import BLANK, Keys
from glossator.index.rows import HEADER, KIND, LABELLED_TEXT, LINK
from glossator.index.store import Index
from glossator.rank.classifiers import Classifier
from glossator.text.matrices import Counts, count_ids

Scored = list[tuple[Ids, Array]]

_LEAST_COUNT = 5  # rarer terms are dropped
_MOST_CONTEXTS = 150_000  # in an index that serves whole as the dictionary
_SHORTLISTED = 200  # entries for each query, from a larger index
_CONTEXTS_OF_SHORTLISTED = 20
_RANKED = 10


class Dictionary:
    """A classifier, fitted to the linked and labelled contexts of some entries."""

    def __init__(
        self,
        index: Index,
        entries: Ids,
        most: int,
        classifier: Classifier,
        without: Keys | None = None,
    ) -> None:
        bounds, offsets, values = index.contexts.of(entries, most)
        groups, rows = expand(bounds[:-1], np.diff(bounds))
        is_used = np.isin(values[offsets[rows] + KIND], (LINK, LABELLED_TEXT))
        if without is not None:
            places = np.minimum(offsets[rows, None] + np.arange(len(without)), len(values) - 1)
            is_used &= (values[places] != without).any(axis=1)
        groups, rows = groups[is_used], rows[is_used]
        lengths = offsets[rows + 1] - offsets[rows] - HEADER
        terms = values[expand(offsets[rows] + HEADER, lengths)[1]]
        keys, counts = np.unique(terms, return_counts=True)
        self._keys = keys[(counts >= _LEAST_COUNT) & (keys != BLANK)]
        used, groups = np.unique(groups, return_inverse=True)
        self.entries: Ids = entries[used]
        self._classify = classifier.fit(self._counts(terms, lengths), groups)

    def scores(self, rows: Keys) -> Iterator[Array]:
        """For each context, a score for each entry."""
        for first in range(0, len(rows), 256):
            terms = rows[first : first + 256, HEADER:]
            yield from self._classify(
                self._counts(terms.ravel(), np.full(len(terms), terms.shape[1]))
            )

    def _counts(self, terms: Keys, lengths: Ids) -> Counts:
        bounds = np.concatenate([[0], lengths.cumsum()])
        return count_ids(find_keys(self._keys, terms), bounds, max(len(self._keys), 1))


def word_scores(index: Index, queries: Queries, classifier: Classifier) -> Scored:
    """For each query, some entries and their scores."""
    if index.total_contexts < _MOST_CONTEXTS:
        whole = _whole_dictionary(index, classifier)
        return [(whole.entries, scores) for scores in whole.scores(queries.rows)]
    return shortlisted_scores(index, queries, classifier)


def shortlisted_scores(
    index: Index, queries: Queries, classifier: Classifier, senses: Candidates | None = None
) -> Scored:
    """Each query gets its own dictionary. A link's has its `senses`, and not its own context."""
    cued = by_context(index, np.arange(len(queries)), queries.terms, _SHORTLISTED)
    scored = []
    for query, entries in enumerate(cued.entries(index).reshape(len(queries), -1)):
        row, without = queries.rows[query], None
        if senses is not None:
            entries = np.union1d(entries, senses.where(senses.queries == query).entries(index))
            without = row
        dictionary = Dictionary(index, entries, _CONTEXTS_OF_SHORTLISTED, classifier, without)
        scored.append((dictionary.entries, next(dictionary.scores(row[None]))))
    return scored


def rank_by_scores(scored: Scored) -> Ranking:
    """The best entries, each with its share of the leaders' positive scores as its probability."""
    entries, shares = [], []
    for own, scores in scored:
        best = np.argsort(-scores, kind="stable")[:_RANKED]
        lead = scores[best] - scores[best].min(initial=0)
        entries.append(own[best[lead > 0]])
        shares.append(lead[lead > 0] / lead.sum())
    bounds = np.cumsum([0, *map(len, entries)]).tolist()
    ranked, presence = np.concatenate(entries), np.diff(bounds) > 0
    return Ranking(bounds, ranked, np.concatenate(shares), np.full(len(ranked), -1), presence)


@lru_cache(maxsize=1)
def _whole_dictionary(index: Index, classifier: Classifier) -> Dictionary:
    return Dictionary(index, np.arange(len(index)), _MOST_CONTEXTS, classifier)
