import numpy as np
import pytest

from glossator import UsageError
from glossator.rank.selection import select, select_by_expected_f1

SCORES = np.array([2.0, 9, 4, 4, 5, 4, 5, 7])  # mean 5, deviation 2


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        ({"top": 1}, [1]),
        ({"top": 3}, [1, 4, 7]),
        ({"top": 99}, range(8)),
        ({"spread": 0}, [1, 4, 6, 7]),
        ({"spread": 0.5}, range(1, 8)),
        ({"spread": -2.1}, []),
        ({}, [1, 7]),
    ],
)
def test_each_table_keeps_its_own_best(rule, kept):
    for row in select(np.array([SCORES, 10 * SCORES - 500]), **rule):
        assert np.flatnonzero(row).tolist() == list(kept)


def test_rounding_drops_none_of_equal_scores():
    assert select(np.full(3, 0.1), spread=0).all()


@pytest.mark.parametrize("rule", [{"top": 1, "spread": 0}, {"top": -1}, {"spread": float("nan")}])
def test_a_wrong_rule_is_refused(rule):
    with pytest.raises(UsageError):
        select(SCORES, **rule)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        # The best one promises 1.8 / 2.7, two 3 / 3.7, three 3.4 / 4.7, and none 0.032.
        ((0, 1, 9), [False, True, True]),
        ((0.7, 1, 9), [False, True, False]),
        ((0, 1, 1), [False, True, False]),
        ((0, 26, 9), [False, False, False]),
        ((0, 25, 9), [False, True, True]),
    ],
)
def test_the_selection_with_the_best_expected_f1(settings, expected):
    assert select_by_expected_f1(np.array([0.2, 0.9, 0.6]), *settings).tolist() == expected


def test_each_table_may_have_its_own_settings():
    most = np.array([[1], [2]])
    selected = select_by_expected_f1(np.full((2, 3), 0.9), 0, 1, most)
    assert selected.tolist() == [[True, False, False], [True, True, False]]
