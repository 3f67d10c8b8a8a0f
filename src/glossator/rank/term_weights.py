"""What the term-matching scorers share: collection statistics, and steps on count matrices."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from glossator.errors import UsageError
from glossator.rank.scorer import Comparison, Scores

if TYPE_CHECKING:
    from glossator.text.matrices import Counts


class TermStatistics(NamedTuple):
    """A collection's figures for some terms, in their order; 0 for a term that it lacks."""

    counts: NDArray[Any]
    document_frequencies: NDArray[Any]
    passage_frequencies: NDArray[Any]
    total_terms: int
    total_documents: int
    total_passages: int


class Collection(Protocol):
    """An `Index` is one."""

    def term_statistics(self, terms: Sequence[str]) -> TermStatistics: ...


@dataclass(frozen=True, kw_only=True)
class CollectionScorer(ABC):
    """A scorer that some settings make read a collection."""

    collection: Collection | None = None

    @property
    @abstractmethod
    def needs_collection(self) -> bool: ...

    @abstractmethod
    def score(self, comparison: Comparison) -> Scores: ...

    def statistics(self, terms: Sequence[str]) -> TermStatistics:
        if self.collection is None:
            raise UsageError("the scorer's settings need a collection: give an index (--index DIR)")
        return self.collection.term_statistics(terms)


def inverse_frequencies(texts: Counts) -> Scores:
    """log(rows / rows with the term), for each column."""
    return log_ratio(texts.shape[0], np.bincount(texts.indices, minlength=texts.shape[1]))


def with_values(counts: Counts, values: Scores) -> Counts:
    """A matrix with the same non-zero places as `counts`."""
    return type(counts)((values, counts.indices, counts.indptr), counts.shape)


def weighted(counts: Counts, weights: Scores) -> Counts:
    return with_values(counts, counts.data * weights.take(counts.indices))


def per_value(counts: Counts, row_values: Scores) -> Scores:
    """Each row's value, repeated for each of its non-zero counts."""
    return row_values.repeat(np.diff(counts.indptr))


def products(queries: Counts, candidates: Counts) -> Scores:
    return np.asarray((queries @ candidates.T).toarray(), np.float64)


def log_ratio(total: int, frequencies: NDArray[Any]) -> Scores:
    """log(total / frequency), where an unseen term counts as seen once."""
    return np.asarray(np.log(max(total, 1) / np.maximum(frequencies, 1)), np.float64)
