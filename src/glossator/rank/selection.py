"""Which of the scored passages to keep. Scores lie along the last axis."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids
from glossator.errors import UsageError
from glossator.named import check_range
from glossator.rank.scorer import Scores

DEFAULT_SPREAD = -1.0


def ranking(scores: Scores) -> Ids:
    """The positions from best to worst. Ties keep the page's order."""
    return (-scores).argsort(axis=-1, kind="stable")


def check_selection(top: int | None, spread: float | None) -> None:
    if top is not None and spread is not None:
        raise UsageError("select passages by top or by spread, not by both")
    if top is not None:
        if not hasattr(top, "__index__"):
            raise UsageError(f"top must be a whole number, not {top!r}")
        check_range("top", top, 0)
    if spread is not None:
        check_range("spread", spread)


def select(
    scores: Scores, top: int | None = None, spread: float | None = None
) -> NDArray[np.bool_]:
    """True for the `top` best scores, or for those of at least mean - spread * deviation."""
    check_selection(top, spread)
    selected = np.zeros(scores.shape, bool)
    if not scores.size:
        return selected
    if top is not None:
        np.put_along_axis(selected, ranking(scores)[..., :top], True, axis=-1)
        return selected
    mean, deviation = scores.mean(axis=-1, keepdims=True), scores.std(axis=-1, keepdims=True)
    threshold = mean - (DEFAULT_SPREAD if spread is None else spread) * deviation
    rounding = 1e-12 * (np.abs(mean) + deviation)  # equal scores must not fall below their own mean
    return np.asarray(scores >= threshold - rounding)


def count_by_expected_f1(
    best: Scores, least: float | Scores, caution: float | Scores, most: float | Scores
) -> Ids:
    """Of probabilities that come best first, the number k that promises the highest F1.

    The k best promise 2 * (their probabilities) / (k + all the probabilities). Selecting none is
    right only if no passage is relevant, so it promises that chance, here times `caution`. No more
    than `most` are selected, and none under `least`.
    """
    sizes, gains = np.arange(1.0, best.shape[-1] + 1), best.cumsum(axis=-1)
    promises = gains / (sizes + gains[..., -1:]) * ((best >= least) & (sizes <= most))
    with_none = caution / 2 * (1 - best).prod(axis=-1, keepdims=True)
    return np.asarray(np.concatenate([with_none, promises], axis=-1).argmax(axis=-1))


def select_by_expected_f1(probabilities: Scores, *settings: float | Scores) -> NDArray[np.bool_]:
    """True for as many of the best as `count_by_expected_f1` gives with these settings."""
    counts = count_by_expected_f1(np.sort(probabilities)[..., ::-1], *settings)
    return np.asarray(ranking(probabilities).argsort(axis=-1) < counts[..., None])
