"""Scorers that multiply weighted term vectors: TF-IDF, the cosine and the BM25 family.

f(t,X) counts term t in X, T is the table, P the passage, and w(t) the chosen weight.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from glossator.errors import choose
from glossator.named import check_range
from glossator.rank.scorer import Comparison, Scores
from glossator.rank.term_weights import (
    CollectionScorer,
    inverse_frequencies,
    log_ratio,
    per_value,
    products,
    weighted,
    with_values,
)

if TYPE_CHECKING:
    from glossator.text.matrices import Counts

WEIGHTS = ("tf", "ipf", "idf-doc", "idf-passage")


@dataclass(frozen=True, kw_only=True)
class _Weighted(CollectionScorer):
    weight: str = "ipf"

    def __post_init__(self) -> None:
        choose("weight", self.weight, dict.fromkeys(WEIGHTS))

    @property
    def needs_collection(self) -> bool:
        return self.weight.startswith("idf")

    def _weights(self, comparison: Comparison) -> Scores:
        """1 for "tf", or else log(texts / texts with the term), in the page or the collection."""
        if self.weight == "tf":
            return np.ones(comparison.queries.shape[1])
        if self.weight == "ipf":
            return inverse_frequencies(comparison.candidates)
        statistics = self.statistics(comparison.terms)
        if self.weight == "idf-doc":
            return log_ratio(statistics.total_documents, statistics.document_frequencies)
        return log_ratio(statistics.total_passages, statistics.passage_frequencies)


@dataclass(frozen=True, kw_only=True)
class TfIdf(_Weighted):
    """The sum of f(t,P) * w(t) over the table's distinct terms."""

    def score(self, comparison: Comparison) -> Scores:
        queries = weighted(comparison.queries.sign(), self._weights(comparison))
        return products(queries, comparison.candidates)


@dataclass(frozen=True, kw_only=True)
class Cosine(_Weighted):
    """The cosine of the vectors f(t,T) * w(t) and f(t,P) * w(t)."""

    def score(self, comparison: Comparison) -> Scores:
        from glossator.text.matrices import unit_rows

        weights = self._weights(comparison)
        sides = (comparison.queries, comparison.candidates)
        return products(*(unit_rows(weighted(side, weights)) for side in sides))


@dataclass(frozen=True, kw_only=True)
class _Okapi(_Weighted):
    k1: float = 1.2
    b: float = 0.75

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("k1", self.k1, 0)
        check_range("b", self.b, 0, 1)

    def _saturated(self, texts: Counts, passages: Counts) -> Counts:
        """s(t,X) = (k1 + 1) f / (f + k1 (1 - b + b |X| / avgdl)), with avgdl over the passages."""
        average = passages.data.sum() / max(passages.shape[0], 1) or 1.0
        damping = self.k1 * (1 - self.b + self.b * texts.sum(axis=1) / average)
        return with_values(
            texts, (self.k1 + 1) * texts.data / (texts.data + per_value(texts, damping))
        )

    def _match(self, queries: Counts, comparison: Comparison) -> Scores:
        passages = comparison.candidates
        queries = weighted(queries, self._weights(comparison))
        return products(queries, self._saturated(passages, passages))


@dataclass(frozen=True, kw_only=True)
class BM25(_Okapi):
    """Okapi BM25 for short queries: the sum of w(t) * s(t,P) over the table's distinct terms."""

    def score(self, comparison: Comparison) -> Scores:
        return self._match(comparison.queries.sign(), comparison)


@dataclass(frozen=True, kw_only=True)
class LongBM25(_Okapi):
    """Okapi BM25 for long queries: each term also counts (k3 + 1) f(t,T) / (k3 + f(t,T)) times."""

    k3: float = 1.2

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("k3", self.k3, 0)

    def score(self, comparison: Comparison) -> Scores:
        counts = np.asarray(comparison.queries.data, np.float64)
        repeats = (self.k3 + 1) * counts / (self.k3 + counts)
        return self._match(with_values(comparison.queries, repeats), comparison)


@dataclass(frozen=True, kw_only=True)
class SymmetricBM25(_Okapi):
    """The sum of w(t) * s(t,T) * s(t,P), after Whissell and Clarke 2013."""

    def score(self, comparison: Comparison) -> Scores:
        queries = self._saturated(comparison.queries, comparison.candidates)
        return self._match(queries, comparison)
