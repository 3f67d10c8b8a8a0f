"""Scorers that ask how likely a passage's language model makes the table.

Both smoothings have the form p(t|X) = share(X) * p_C(t) + rate(X) * f(t,X), where p_C is the
background. So log(p(t|X) / p_C(t)) is log share(X) for every term that X lacks, and one sparse
product gives the rest.
"""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from glossator.errors import choose
from glossator.named import check_range
from glossator.rank.scorer import Comparison, Scores
from glossator.rank.term_weights import CollectionScorer, per_value, products, weighted, with_values

if TYPE_CHECKING:
    from glossator.text.matrices import Counts

BACKGROUNDS = ("page", "collection")
_LEAST_SMOOTHING = 1e-9  # with none, one missing term would make a passage impossible


@dataclass(frozen=True, kw_only=True)
class _QueryLikelihood(CollectionScorer):
    background: str = "page"

    def __post_init__(self) -> None:
        choose("background", self.background, dict.fromkeys(BACKGROUNDS))

    @property
    def needs_collection(self) -> bool:
        return self.background == "collection"

    @abstractmethod
    def _background_share(self, lengths: Scores) -> Scores:
        """The weight of the background in the model of a text of each length."""

    def score(self, comparison: Comparison) -> Scores:
        chance = self._chance(comparison)
        ratios = self._log_ratios(comparison.queries, comparison.candidates, chance)
        by_chance = comparison.queries @ np.log(np.where(chance > 0, chance, 1))
        return np.asarray(ratios + by_chance[:, None])

    def _chance(self, comparison: Comparison) -> Scores:
        """p_C: each term's share of the page, tables included, or of the collection."""
        if self.needs_collection:
            statistics = self.statistics(comparison.terms)
            counts, total = statistics.counts, statistics.total_terms
        else:
            counts = comparison.queries.sum(axis=0) + comparison.candidates.sum(axis=0)
            total = counts.sum()
        return np.asarray(counts / max(total, 1), np.float64)

    def _log_ratios(self, texts: Counts, models: Counts, chance: Scores) -> Scores:
        """L(X,Y), the sum of f(t,X) * log(p(t|Y) / p_C(t)) over the terms of the background."""
        texts = weighted(texts, np.sign(chance))
        lengths = models.sum(axis=1)
        share = self._background_share(lengths)
        odds = per_value(models, (1 - share) / share / np.maximum(lengths, 1))
        rarity = 1 / np.where(chance > 0, chance, np.inf)
        lifts = with_values(models, np.log1p(odds * weighted(models, rarity).data))
        scores: Scores = products(texts, lifts) + np.outer(texts.sum(axis=1), np.log(share))
        return scores


@dataclass(frozen=True, kw_only=True)
class Dirichlet(_QueryLikelihood):
    """Query likelihood (Zhai and Lafferty 2001): p(t|P) = (f(t,P) + mu p_C(t)) / (|P| + mu)."""

    mu: float = 2000.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("mu", self.mu, _LEAST_SMOOTHING)

    def _background_share(self, lengths: Scores) -> Scores:
        return self.mu / (lengths + self.mu)


@dataclass(frozen=True, kw_only=True)
class JelinekMercer(_QueryLikelihood):
    """Query likelihood with p(t|P) = (1 - λ) f(t,P) / |P| + λ p_C(t), where λ is `smoothing`."""

    smoothing: float = 0.7

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("smoothing", self.smoothing, _LEAST_SMOOTHING, 1)

    def _background_share(self, lengths: Scores) -> Scores:
        return np.full(len(lengths), self.smoothing)


@dataclass(frozen=True, kw_only=True)
class _Symmetric(_QueryLikelihood):
    per_term: bool = False  # divide each direction by the length of the text it explains

    def score(self, comparison: Comparison) -> Scores:
        chance = self._chance(comparison)
        tables, passages = comparison.queries, comparison.candidates
        return self._one_way(tables, passages, chance) + self._one_way(passages, tables, chance).T

    def _one_way(self, texts: Counts, models: Counts, chance: Scores) -> Scores:
        ratios = self._log_ratios(texts, models, chance)
        return ratios / np.maximum(texts.sum(axis=1), 1)[:, None] if self.per_term else ratios


@dataclass(frozen=True, kw_only=True)
class SymmetricDirichlet(_Symmetric, Dirichlet):
    """L(T,P) + L(P,T) under Dirichlet smoothing, after Whissell and Clarke 2013."""


@dataclass(frozen=True, kw_only=True)
class SymmetricJelinekMercer(_Symmetric, JelinekMercer):
    """L(T,P) + L(P,T) under Jelinek-Mercer smoothing."""
