import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from glossator import UsageError
from glossator.rank import classifiers
from glossator.rank.classifiers import CLASSIFIERS

every_method = pytest.mark.parametrize("name", CLASSIFIERS)


def counts(rows):
    return sparse.csr_array(np.array(rows, float))


def topics(number):
    """Six contexts and a query for each group, most of whose terms are the group's own."""
    random = np.random.default_rng(0)
    groups = np.tile(np.arange(number), 7)
    rows = counts(random.poisson(0.05 + 6 * np.eye(number).repeat(12, axis=1)[groups]))
    return rows[number:], groups[number:], rows[:number]


@every_method
@pytest.mark.parametrize("number", [1, 2, 5])
def test_each_query_goes_to_its_own_group(name, number):
    contexts, groups, queries = topics(number)
    scores = CLASSIFIERS[name]().fit(contexts, groups)(queries)
    assert scores.argmax(axis=1).tolist() == list(range(number))


@every_method
def test_a_group_with_no_context_never_wins(name):
    contexts, groups, queries = topics(3)
    scores = CLASSIFIERS[name]().fit(contexts, groups * 2)(queries)
    assert np.isneginf(scores).all(axis=0).tolist() == [False, True, False, True, False]
    assert scores.argmax(axis=1).tolist() == [0, 2, 4]


@every_method
def test_nothing_to_compare_is_no_error(name):
    contexts, groups, queries = topics(3)
    method = CLASSIFIERS[name]()
    assert method.fit(contexts[:0], groups[:0])(queries).shape == (3, 0)
    assert method.fit(contexts, groups)(queries[:0]).shape == (0, 3)
    assert np.isfinite(method.fit(contexts, groups)(queries * 0)).all()
    assert not method.fit(contexts[:, :0], groups)(queries[:, :0]).any()


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("paper", {"penalty": 1, "relative": False, "tol": 1e-10}, [5.6, 4]),
        ("lasso", {"penalty": 0.2, "tol": 1e-10}, [3, 4]),
        ("lasso-sum", {"penalty": 0.2, "tol": 1e-10}, [5, 4]),
        ("least-squares", {}, [4, 5]),
        ("centroid", {}, [7 / np.sqrt(2), 5]),
    ],
)
def test_scores_agree_with_hand_worked_values(name, settings, expected):
    classify = CLASSIFIERS[name](unit=False, **settings).fit(counts(np.eye(3)), np.array([0, 1, 0]))
    scores = classify(counts([[3, 5, 4]]))
    np.testing.assert_allclose(scores, [expected], atol=1e-4)


def test_scoring_in_batches_changes_nothing(monkeypatch):
    contexts, groups, _ = topics(8)
    whole = CLASSIFIERS["paper"]().fit(contexts, groups)(contexts)
    monkeypatch.setattr(classifiers, "_MOST_WEIGHTS", 1)
    np.testing.assert_array_equal(CLASSIFIERS["paper"]().fit(contexts, groups)(contexts), whole)


@pytest.mark.parametrize(("name", "setting"), [("paper", "penalty"), ("svm", "cost")])
def test_a_setting_out_of_range_is_refused(name, setting):
    with pytest.raises(UsageError, match=setting):
        CLASSIFIERS[name](**{setting: 0})


def test_an_svm_too_large_for_memory_is_refused():
    with pytest.raises(UsageError, match="limit"):
        CLASSIFIERS["svm"]().fit(sparse.eye_array(30_000, format="csr"), np.arange(30_000))


def test_the_names_come_without_the_heavy_libraries():
    script = "import sys, glossator.rank.classifiers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "scipy", "sklearn"} & set(loaded)
