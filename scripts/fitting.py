"""The one fitter of the linear models that `glossator.linear` runs."""

import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from glossator.linear import logistic, softmax

CONSTANTS = ("always", "bias", "constant")  # features that are 1 throughout, and go unpenalised


def stacked(parts):
    """Features given in parts, as one array for each name."""
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def fit_weights(features, loss, ridge, *, standardise=False, start=None, rising=(), steps=2000):
    """The weights that minimise `loss(scores)`, which also gives its slope in each score.

    The ridge draws the weights to `start`, or to 0. With `standardise`, it acts on features of
    unit spread. The weights of the features named in `rising` can't be negative.
    """
    matrix = np.column_stack(list(features.values())).astype("f4")
    is_constant = np.isin(list(features), CONSTANTS)
    spreads = matrix.std(axis=0, dtype=float)
    scales = np.where(spreads < 1e-9, 1, spreads)
    centres = matrix.mean(axis=0, dtype=float) * ~is_constant * is_constant.any()
    matrix -= centres
    matrix /= scales
    anchor = np.array([(start or {}).get(name, 0.0) for name in features]) * scales
    pull = ridge * ~is_constant / (1 if standardise else scales**2)

    def objective(weights):
        value, slopes = loss((matrix @ weights.astype("f4")).astype(float))
        away = weights - anchor
        return value + pull @ away**2, slopes.astype("f4") @ matrix + 2 * pull * away

    options = {"maxiter": steps, "maxcor": 40}
    bounds = [(0 if name in rising else None, None) for name in features]
    best = minimize(objective, anchor, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    weights = best.x / scales
    weights[is_constant] -= centres @ weights
    return dict(zip(features, weights.round(4).tolist(), strict=True))


def logistic_loss(is_true, importance=1.0, offset=0.0):
    is_true, importance = np.asarray(is_true), np.asarray(importance)

    def loss(scores):
        odds = scores + offset
        value = np.sum(importance * (np.logaddexp(0, odds) - is_true * odds))
        return value, importance * (logistic(odds) - is_true)

    return loss


def choice_loss(queries, is_right, importance):
    """A softmax over each query's candidates, of which several may be right."""

    def loss(scores):
        shares, _ = softmax(scores, queries, len(importance))
        right = np.bincount(queries, shares * is_right, len(importance)) + 1e-300
        slopes = importance[queries] * (shares - shares * is_right / right[queries])
        return -importance @ np.log(right), slopes

    return loss


def save_weights(module, weights):
    """Write the `weights.json` that lies beside a module."""
    path = Path(module.__file__).with_name("weights.json")
    path.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")
