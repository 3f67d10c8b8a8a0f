import numpy as np
import pytest

from glossator.arrays import Strings, expand, keep_best
from glossator.linear import softmax, weigh


def test_ranges_expand_to_their_members():
    ranges, members = expand(np.array([5, 0, 9]), np.array([2, 0, 1]))
    assert (ranges.tolist(), members.tolist()) == ([0, 0, 2], [5, 6, 9])


def test_the_best_are_kept_as_a_stable_sort_would_keep_them():
    stream = np.random.default_rng(0).integers(0, 20, 200)
    items, scores = np.full(7, -1), np.full(7, -np.inf)
    for item, score in enumerate(stream):
        keep_best(items, scores, item, score)
    assert items.tolist() == np.argsort(-stream, kind="stable")[:7].tolist()


@pytest.mark.parametrize("pack", [Strings.of, Strings.of_code_points])
def test_packed_strings_come_back(pack):
    strings = ["Fähre", "", "表 1", "a"]
    assert pack(strings).take(np.arange(4)) == strings


def test_linear_models_agree_with_hand_worked_values():
    features = {"a": np.array([1.0, 2.0]), "b": np.array([True, False]), "unused": np.ones(2)}
    weights = {"a": 2, "b": -1}
    assert weigh(features, weights).tolist() == [1, 4]
    shares, _ = softmax(np.log([1, 3, 5]), np.array([0, 0, 1]), 2)
    assert shares == pytest.approx([0.25, 0.75, 1])
