import pytest

from glossator.rank.page.scorer import PageScorer
from scripts.fit_tables import all_examples, fit


def test_the_fitting_script_gives_the_packaged_weights(shared):
    fitted = fit(all_examples(shared / "data/tables/relevance"))
    for model, weights in PageScorer().weights.items():
        assert fitted[model] == pytest.approx(weights, abs=0.1)
