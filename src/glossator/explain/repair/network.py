"""A small feed-forward network over named features. `scripts/fit_repair.py` fits it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from glossator.arrays import Array
from glossator.jit import kernel
from glossator.linear import Features, shipped_weights

LIMIT = 6.0  # standard deviations; a feature is clipped there, since nothing was fitted beyond


@dataclass(frozen=True)
class Network:
    """Rectified linear layers. Each layer's last row is its bias."""

    names: list[str]
    centres: Array
    scales: Array
    layers: list[Array]

    @classmethod
    def of(cls, fitted: Mapping[str, Any]) -> Network:
        centres, scales = np.array(list(fitted["features"].values()), np.float32).T
        layers = [np.array(layer, np.float32) / 1000 for layer in fitted["thousandths"]]
        return cls(list(fitted["features"]), centres, scales, layers)

    def log_odds(self, features: Features) -> Array:
        columns = np.array([features[name] for name in self.names], np.float32)
        return _run(columns, self.centres.copy(), self.scales.copy(), *self.layers)


@cache
def shipped_network(name: str) -> Network:
    return Network.of(shipped_weights(__file__)[name])


def threshold(name: str) -> float:
    return float(shipped_weights(__file__)["thresholds"][name])


# Not a matrix product, whose rounding would depend on the number of threads.
@kernel(fastmath={"contract"})
def _run(
    columns: Array, centres: Array, scales: Array, first: Array, second: Array, last: Array
) -> Array:
    scores, inputs = np.empty(columns.shape[1], np.float32), np.empty(len(columns), np.float32)
    hidden, deeper = np.empty(first.shape[1], np.float32), np.empty(second.shape[1], np.float32)
    for row in range(len(scores)):
        for i in range(len(inputs)):
            inputs[i] = min(max((columns[i, row] - centres[i]) / scales[i], -LIMIT), LIMIT)
        _layer(inputs, first, hidden)
        _layer(hidden, second, deeper)
        scores[row] = last[-1, 0]
        for i in range(len(deeper)):
            scores[row] += deeper[i] * last[i, 0]
    return scores


@kernel(fastmath={"contract"}, _nrt=False)
def _layer(inputs: Array, weights: Array, outputs: Array) -> None:
    for j in range(len(outputs)):
        outputs[j] = weights[len(inputs), j]
    for i in range(len(inputs)):
        value = inputs[i]
        if value:
            for j in range(len(outputs)):
                outputs[j] += value * weights[i, j]
    for j in range(len(outputs)):
        outputs[j] = max(outputs[j], np.float32(0))
