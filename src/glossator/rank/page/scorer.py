"""The default table scorer: three logistic models over a page's terms and layout."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from glossator.errors import UsageError
from glossator.linear import Features, Weights, logistic, shipped_weights, weigh, weigh_stacked
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.features import term_features
from glossator.rank.page.positions import context_features, mention_features, position_features
from glossator.rank.scorer import Comparison, Scores
from glossator.rank.selection import select

Models = Mapping[str, Weights]  # "first", "second" and "subject"

_FEATURES = {
    "wording": ("density", "caption", "header", "cells", "phrases", "any term"),
    "numbers": ("figures", "years"),
    "headings": ("its heading", "table's heading", "overview"),
    "position": ("competitors", "just before", "enclosing section", "lead", "opens section"),
    "neighbours": ("neighbours", "section of tables"),
    "contrast": ("best rival", "share"),
    "mention": ("cites it", "cites another"),
    "prior": ("length", "relative length", "page size", "in place", "constant"),
}
KINDS = (*_FEATURES, "subject")  # of evidence
_NAMES = tuple(name for names in _FEATURES.values() for name in names)
_RELATING = [_NAMES.index(name) for name in ("any term", "table's heading", "cites it")]
_UNRELATED = -2.0  # log-odds that keep a passage below `_POSSIBLE`

# A passage is selected if it is probable, or if it is possible and near the table's best.
_PROBABLE, _POSSIBLE, _NEAR_BEST = 0.45, 0.15, 0.5
_MOST_SELECTED = 8


@dataclass(frozen=True)
class PageScorer:
    """The probability that a passage explains a table.

    The first model judges each pair alone. The second also sees what the first made of the
    neighbouring passages and of the other tables, and the explicit mentions. The third gives
    the probability that the prose speaks of the table at all, which multiplies the second's.
    """

    weights: Models = field(default_factory=lambda: shipped_weights(__file__))

    def score(self, comparison: Comparison) -> Scores:
        if not isinstance(comparison, PageComparison):
            raise UsageError("the default scorer reads a page's layout: give it a PageComparison")
        return self.score_with_evidence(comparison)[0]

    def score_with_evidence(self, page: PageComparison) -> tuple[Scores, Scores]:
        """The probabilities, and what each of `KINDS` adds to their log-odds."""
        values, subject = self.features(page)
        second = self.weights["second"]
        by_kind = [{name: second[name] for name in names} for names in _FEATURES.values()]
        evidence = weigh_stacked(values, _NAMES, by_kind)
        log_odds = evidence.sum(axis=0)
        doubt = _doubt(log_odds, self._subject_odds(page, values, subject))
        return logistic(log_odds + doubt), np.concatenate([evidence, doubt[None]])

    def _subject_odds(self, page: PageComparison, values: Scores, subject: Features) -> Scores:
        """A mention settles it for the table. A passage with nothing in common is ruled out."""
        odds = weigh(subject, self.weights["subject"])
        odds = np.where(list(map(bool, page.layout.citing)), np.inf, odds)[:, None]
        return np.where(values[_RELATING].any(axis=0), odds, np.minimum(odds, _UNRELATED))

    def features(self, page: PageComparison) -> tuple[Scores, Features]:
        """For each name in `feature_names`, a row for each table and a column for each passage;
        and the third model's features, with a value for each table."""
        values = np.zeros((len(_NAMES), len(page.tables), len(page.passages)))
        terms, subject = term_features(page)
        is_related = terms["any term"] + terms["table's heading"] > 0
        _fill(values, terms | position_features(page.layout, is_related) | {"constant": np.ones(1)})
        chances = logistic(weigh_stacked(values, _NAMES, [self.weights["first"]])[0])
        _fill(values, context_features(page.layout, chances, terms["any term"]))
        _fill(values, mention_features(page.layout))
        in_place = page.layout.in_place.astype(np.float64)
        return values, subject | {"in place": in_place, "constant": np.ones(len(in_place))}


def feature_names(*kinds: str) -> tuple[str, ...]:
    """The features of some kinds, or of all."""
    return tuple(name for kind in kinds or _FEATURES for name in _FEATURES[kind])


def _fill(values: Scores, features: Features) -> None:
    for name, feature in features.items():
        values[_NAMES.index(name)] = feature


def _doubt(log_odds: Scores, subject_odds: Scores) -> Scores:
    """What the log-odds gain when their probability is multiplied by that of `subject_odds`."""
    log_yes, log_no = -np.logaddexp(0, -subject_odds), -np.logaddexp(0, subject_odds)
    return np.asarray(log_yes - np.logaddexp(0, log_odds + log_no))


def select_probable(probabilities: Scores) -> NDArray[np.bool_]:
    """Nothing is selected for a table that no passage is likely to explain."""
    near_best = _NEAR_BEST * probabilities.max(axis=-1, keepdims=True)
    is_likely = probabilities >= np.maximum(np.minimum(near_best, _PROBABLE), _POSSIBLE)
    return np.asarray(is_likely & select(probabilities, top=_MOST_SELECTED))
