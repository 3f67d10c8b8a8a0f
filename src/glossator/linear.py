"""Linear models over named features. `scripts/fitting.py` fits their weights."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from glossator.arrays import Array, Ids, maxima

Features = dict[str, Array]  # arrays of one shape, or that broadcast to one
Weights = Mapping[str, float]  # by feature


@cache
def shipped_weights(module_file: str) -> Any:
    """The `weights.json` that lies beside a module."""
    return json.loads(Path(module_file).with_name("weights.json").read_bytes())


def weigh(features: Mapping[str, Array | float], weights: Weights) -> Array:
    """The weighted sum. A feature that has no weight doesn't count."""
    terms = (np.float64(weights[name]) * features[name] for name in features if name in weights)
    return np.asarray(sum(terms))


def logistic(log_odds: Array | float) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def softmax(scores: Array, queries: Ids, count: int) -> tuple[Array, Array]:
    """Each candidate's share within its query, and the logarithm of each query's sum."""
    highest = maxima(queries, scores, count)
    odds = np.exp(scores - highest[queries])
    totals = np.bincount(queries, odds, count)
    return odds / totals[queries], np.where(totals > 0, np.log(totals + 1e-9) + highest, 0)
