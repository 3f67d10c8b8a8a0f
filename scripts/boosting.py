"""Fits the trees that `glossator.explain.words.titles.trees` runs."""

import numpy as np

from glossator.linear import logistic

TREES, DEPTH, BINS = 300, 4, 16
RATE = 0.05
RIDGE = 3.0  # on a leaf's value
FEATURES_TRIED = 0.25  # the share, drawn anew for each split


def fit_trees(features, is_true, offset):
    """Newton boosting of the logistic loss, from the log odds `offset` on."""
    draw, names = np.random.default_rng(0), list(features)
    bounds = np.array([_bounds(features[name]) for name in names])
    bins = np.array(
        [own.searchsorted(features[name]) for name, own in zip(names, bounds, strict=True)]
    )
    odds, trees = np.array(offset, float), []
    for _ in range(TREES):
        chances = logistic(odds)
        slopes, curvatures = is_true - chances, chances * (1 - chances)
        leaves, splits = np.zeros(len(odds), np.intp), []
        for depth in range(DEPTH):
            tried = draw.choice(len(names), round(FEATURES_TRIED * len(names)), replace=False)
            gains = _gains(bins[tried], leaves, 1 << depth, slopes, curvatures)
            place, cut = np.unravel_index(gains.argmax(), gains.shape)
            leaves = 2 * leaves + (bins[tried[place]] > cut)
            splits.append((names[tried[place]], float(bounds[tried[place], cut])))
        slope, curvature = (np.bincount(leaves, own, 1 << DEPTH) for own in (slopes, curvatures))
        values = (RATE * slope / (curvature + RIDGE)).round(3)
        odds += values[leaves]
        trees.append({"splits": splits, "leaves": values.tolist()})
    return trees


def _bounds(values):
    """Quantiles, and the middle of the range, which parts the values of a rare flag."""
    quantiles = np.quantile(values, np.arange(1, BINS - 1) / (BINS - 1))
    return np.sort(np.append(quantiles, (values.min() + values.max()) / 2)).round(3)


def _gains(bins, leaves, count, slopes, curvatures):
    """For each feature and bound, twice the fall in loss if every leaf were split there."""
    cells = ((np.arange(len(bins))[:, None] * count + leaves) * BINS + bins).ravel()
    slope, curvature = (
        np.bincount(cells, np.tile(own, len(bins)), len(bins) * count * BINS)
        .reshape(len(bins), count, BINS)
        .cumsum(axis=2)
        for own in (slopes, curvatures)
    )
    below = slope**2 / (curvature + RIDGE)
    above = (slope[..., -1:] - slope) ** 2 / (curvature[..., -1:] - curvature + RIDGE)
    return (below + above).sum(axis=1)[:, :-1]
