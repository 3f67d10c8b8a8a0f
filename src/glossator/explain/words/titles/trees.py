"""Boosted oblivious trees over named features. `scripts/boosting.py` fits them.

All nodes at one depth of such a tree ask the same question, so the answers number a leaf.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from glossator.arrays import Array
from glossator.linear import Features


class Tree(TypedDict):
    splits: Sequence[tuple[str, float]]  # a feature, and the value that it may exceed
    leaves: Sequence[float]  # the first split is the highest bit of a leaf's number


def tree_scores(features: Features, trees: Sequence[Tree]) -> Array:
    """The sum of the leaves that each row reaches."""
    scores = np.zeros(len(next(iter(features.values()))))
    for tree in trees:
        leaves = np.zeros(len(scores), np.intp)
        for name, bound in tree["splits"]:
            leaves = 2 * leaves + (features[name] > bound)
        scores += np.take(tree["leaves"], leaves)
    return scores
