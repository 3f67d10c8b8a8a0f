"""The default table scorer: logistic models over a page's terms and layout."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Array, Ids
from glossator.errors import UsageError
from glossator.linear import Weights, logistic, shipped_weights
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.context import context_features
from glossator.rank.page.features import (
    CONTEXT_FEATURES,
    EVIDENCE,
    PAIR_FEATURES,
    SUBJECT_FEATURES,
    PageFeatures,
    features_of,
    stack,
)
from glossator.rank.page.layout import Layout
from glossator.rank.scorer import Comparison, Scores
from glossator.rank.selection import count_by_expected_f1, select_by_expected_f1

Models = Mapping[str, Weights]

KINDS = tuple(EVIDENCE)
FEATURES = (*PAIR_FEATURES, *CONTEXT_FEATURES)
IN_PLACE, GATHERED, FIRST_PASS = "in place", "gathered", "gathered, first pass"  # the models
SETTINGS = ("least", "caution", "most")  # of the selection
_SUBJECT = KINDS.index("subject")
_UNRELATED = -2.0  # the most log-odds that a passage has if it has nothing in common with a table


@dataclass(frozen=True)
class PageScorer:
    """The probability that a passage explains a table.

    One model serves the tables that stand in their place. Where a gathered table stands says
    nothing, so those get two passes: the first judges each pair alone, and the second also sees
    what the first made of the neighbouring passages and of the other tables. A last model gives the
    probability that the prose speaks of the table at all, which multiplies the pair's.
    """

    weights: Models = field(default_factory=lambda: shipped_weights(__file__))

    def score(self, comparison: Comparison) -> Scores:
        if not isinstance(comparison, PageComparison):
            raise UsageError("the default scorer reads a page's layout: give it a PageComparison")
        return self.score_with_evidence(comparison)[0]

    def score_with_evidence(self, page: PageComparison) -> tuple[Scores, Scores]:
        """The probabilities, and what each of `KINDS` adds to their log-odds."""
        return self.judge(page.layout, PageFeatures.of(page))

    def judge(self, layout: Layout, features: PageFeatures) -> tuple[Scores, Scores]:
        evidence = _by_kind(self._in_place, features.pairs)
        if not layout.in_place.all():
            gathered = _by_kind(self._second_pass, self.with_context(layout, features))
            evidence = np.where(layout.in_place[:, None], evidence, gathered)
        log_odds = evidence.sum(axis=0)
        evidence[_SUBJECT] = _doubt(log_odds, self._subject_odds(layout, features))
        return logistic(log_odds + evidence[_SUBJECT]), evidence

    def with_context(self, layout: Layout, features: PageFeatures) -> Array:
        """For each of `FEATURES`, a row for each table and a column for each passage."""
        models = self._in_place, self._first_pass
        log_odds = (_by_kind(model, features.pairs).sum(axis=0) for model in models)
        chances = logistic(np.where(layout.in_place[:, None], *log_odds))
        context = stack(context_features(layout, chances), CONTEXT_FEATURES, chances.shape)
        return np.concatenate([features.pairs, context])

    def _subject_odds(self, layout: Layout, features: PageFeatures) -> Scores:
        """A mention settles it for the table. A passage with nothing in common is ruled out."""
        odds = self._subject.dot(features.subject)
        odds = np.where(list(map(bool, layout.citing)), np.inf, odds)[:, None]
        return np.where(features.is_related, odds, np.minimum(odds, _UNRELATED))

    @cached_property
    def _in_place(self) -> Array:
        return _kind_matrix(self.weights[IN_PLACE], PAIR_FEATURES)

    @cached_property
    def _first_pass(self) -> Array:
        return _kind_matrix(self.weights[FIRST_PASS], PAIR_FEATURES)

    @cached_property
    def _second_pass(self) -> Array:
        return _kind_matrix(self.weights[GATHERED], FEATURES)

    @cached_property
    def _subject(self) -> Array:
        return np.array([self.weights["subject"][name] for name in SUBJECT_FEATURES])


def select_probable(
    probabilities: Scores, in_place: NDArray[np.bool_], models: Models | None = None
) -> NDArray[np.bool_]:
    """Nothing is selected for a table that no passage is likely to explain."""
    return select_by_expected_f1(probabilities, *_settings(in_place, models))


def count_probable(best: Scores, in_place: NDArray[np.bool_]) -> Ids:
    """How many `select_probable` selects for each table, of probabilities that come best first."""
    return count_by_expected_f1(best, *_settings(in_place, None))


def _settings(in_place: NDArray[np.bool_], models: Models | None) -> Array:
    """For each of `SETTINGS`, a column with a value for each table."""
    models = models or shipped_weights(__file__)
    settings = [
        [models[f"selection, {at}"][name] for name in SETTINGS] for at in (GATHERED, IN_PLACE)
    ]
    return np.array(settings).take(in_place, axis=0).T[..., None]


def _kind_matrix(weights: Weights, names: Sequence[str]) -> Array:
    """A row for each of `KINDS`, with the weights of its own features."""
    rows = [
        [weights.get(n, 0) if n in own else 0 for n in names] for own in map(features_of, KINDS)
    ]
    return np.array(rows, np.float32)


def _by_kind(matrix: Array, values: Array) -> Scores:
    sums = matrix.dot(values.reshape(len(values), -1)).astype(np.float64)
    return np.asarray(sums.reshape(-1, *values.shape[1:]))


def _doubt(log_odds: Scores, subject_odds: Scores) -> Scores:
    """What the log-odds gain when their probability is multiplied by that of `subject_odds`."""
    log_yes, log_no = -np.logaddexp(0, -subject_odds), -np.logaddexp(0, subject_odds)
    return np.asarray(log_yes - np.logaddexp(0, log_odds + log_no))
