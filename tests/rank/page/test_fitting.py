import numpy as np

from glossator.rank.page.scorer import PageScorer
from scripts.fit_tables import fit
from scripts.table_examples import all_examples
from scripts.table_report import judged

SMALL_SETS = ("web_paragraphs", "openstax_masked", "openstax_inplace")


def test_a_small_fit_gives_models_like_the_packaged_ones(shared):
    examples = all_examples(shared / "data/tables/relevance", SMALL_SETS)
    fitted, packaged = fit(examples), PageScorer().weights
    assert fitted.keys() == packaged.keys()
    labelled = [example for example in examples if not example.made]
    new, old = (list(judged(labelled, models)) for models in (fitted, packaged))
    scores = [np.concatenate([table.scores for table in tables]) for tables in (new, old)]
    assert np.corrcoef(scores)[0, 1] > 0.8
    ranks = [t.ranking_quality()[0] for t in old if t.example.relevant[t.table]]
    assert np.mean(ranks) > 0.8
