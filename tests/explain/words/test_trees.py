import numpy as np

from glossator.explain.words.titles.trees import tree_scores
from scripts.boosting import fit_trees


def test_each_row_gets_the_sum_of_its_leaves():
    features = {"a": np.array([0.0, 0.0, 2.0, 2.0]), "b": np.array([1.0, 5.0, 1.0, 5.0])}
    trees = [
        {"splits": [("a", 1.0), ("b", 1.0)], "leaves": [1, 2, 3, 4]},
        {"splits": [("b", 3.0)], "leaves": [10, 20]},
    ]
    assert tree_scores(features, trees).tolist() == [11, 22, 13, 24]


def test_boosting_learns_what_no_linear_model_can():
    draw = np.random.default_rng(0)
    known, new = ({name: draw.integers(0, 2, 300) * 1.0 for name in "abcd"} for _ in range(2))
    trees = fit_trees(known, known["a"] != known["b"], np.zeros(300))
    assert ((tree_scores(new, trees) > 0) == (new["a"] != new["b"])).all()
