import subprocess
import sys
from math import log, sqrt

import bm25s
import numpy as np
import pytest
from scipy import sparse
from scipy.stats import dirichlet
from sklearn.metrics.pairwise import cosine_similarity

import glossator
from glossator import UsageError
from glossator.rank.scorer import Comparison
from glossator.rank.scorers import SCORERS, make_scorer
from glossator.rank.term_weights import TermStatistics

BY_TERMS = [name for name in SCORERS if name not in ("auto", "lda", "embedding")]


def compare(queries, candidates):
    queries, candidates = (sparse.csr_array(np.array(m, float)) for m in (queries, candidates))
    return Comparison(queries, candidates, terms=[f"t{n}" for n in range(queries.shape[1])])


# The table is "a a b"; the passages are "a c", "a b b b" and "c c c". The page has 12 terms, each
# four times, and the average passage has 3.
PAGE = compare([[2, 1, 0]], [[1, 0, 1], [1, 3, 0], [0, 0, 3]])
IPF_A, IPF_B = log(3 / 2), log(3)


class Library:
    """100 documents with 1,000 passages and 10,000 terms. It lacks the term "b"."""

    def term_statistics(self, terms):
        known = {"t0": (500, 10, 250), "t2": (100, 50, 100)}
        columns = np.array([known.get(term, (0, 0, 0)) for term in terms]).reshape(-1, 3).T
        return TermStatistics(*columns, 10_000, 100, 1000)


HAND_WORKED = {
    "tfidf:weight=tf": [1, 4, 0],
    "tfidf": [IPF_A, IPF_A + 3 * IPF_B, 0],
    "tfidf:weight=idf-doc": [log(10), log(10) + 3 * log(100), 0],
    "tfidf:weight=idf-passage": [log(4), log(4) + 3 * log(1000), 0],
    "cosine:weight=tf": [2 / sqrt(10), 5 / sqrt(50), 0],
    "dirichlet:mu=3": [
        2 * log(2 / 5) + log(1 / 5),
        2 * log(2 / 7) + log(4 / 7),
        3 * log(1 / 6),
    ],
    "dirichlet:mu=20,background=collection": [2 * log(2 / 22), 2 * log(2 / 24), 2 * log(1 / 23)],
    "jelinek-mercer:smoothing=0.5": [
        2 * log(5 / 12) + log(1 / 6),
        2 * log(7 / 24) + log(13 / 24),
        3 * log(1 / 6),
    ],
    # With k1 = b = 1, s = 2 f / (f + length / 3).
    "bm25:k1=1,b=1,weight=tf": [6 / 5, 6 / 7 + 18 / 13, 0],
    "bm25:k1=1,b=1": [6 / 5 * IPF_A, 6 / 7 * IPF_A + 18 / 13 * IPF_B, 0],
    "bm25-long:k1=1,b=1,k3=2,weight=tf": [1.5 * 6 / 5, 1.5 * 6 / 7 + 18 / 13, 0],
    "symmetric-bm25:k1=1,b=1,weight=tf": [4 / 3 * 6 / 5, 4 / 3 * 6 / 7 + 18 / 13, 0],
    # The table's model is (3/6, 2/6, 1/6), and chance is 1/3.
    "symmetric-dirichlet:mu=3": [
        2 * log(6 / 5) + log(3 / 5) + log(3 / 2) + log(1 / 2),
        2 * log(6 / 7) + log(12 / 7) + log(3 / 2),
        3 * log(1 / 2) + 3 * log(1 / 2),
    ],
    # Here it is (1/2, 1/3, 1/6) too.
    "symmetric-jelinek-mercer:smoothing=0.5,per_term=true": [
        (2 * log(5 / 4) + log(1 / 2)) / 3 + (log(3 / 2) + log(1 / 2)) / 2,
        (2 * log(7 / 8) + log(13 / 8)) / 3 + log(3 / 2) / 4,
        2 * log(1 / 2),
    ],
}


@pytest.fixture
def random_page():
    dice = np.random.default_rng(0)
    return compare(dice.poisson(0.5, (4, 40)), dice.poisson(0.6, (15, 40)))


@pytest.mark.parametrize("spec", HAND_WORKED)
def test_hand_worked_scores(spec):
    assert make_scorer(spec, Library()).score(PAGE)[0] == pytest.approx(HAND_WORKED[spec])


@pytest.mark.parametrize(("spec", "repeats"), [("bm25", False), ("bm25-long:k3=1e12", True)])
def test_bm25_agrees_with_bm25s(random_page, spec, repeats):
    def words(counts):
        return [np.repeat(random_page.terms, row.astype(int)).tolist() for row in counts.toarray()]

    peer = bm25s.BM25(k1=1.2, b=0.75, method="atire", dtype="float64")
    peer.index(words(random_page.candidates), show_progress=False)
    queries = words(random_page.queries if repeats else random_page.queries.sign())
    expected = [peer.get_scores(query) for query in queries]
    assert make_scorer(spec).score(random_page) == pytest.approx(np.array(expected), rel=1e-5)


def test_cosine_agrees_with_scikit_learn(random_page):
    tables, passages = random_page.queries.toarray(), random_page.candidates.toarray()
    weights = np.log(len(passages) / np.count_nonzero(passages, axis=0))
    expected = cosine_similarity(tables * weights, passages * weights)
    assert make_scorer("cosine").score(random_page) == pytest.approx(expected)


def test_dirichlet_smoothing_is_scipys_posterior_mean(random_page):
    tables, passages = random_page.queries.toarray(), random_page.candidates.toarray()
    totals = tables.sum(axis=0) + passages.sum(axis=0)
    models = [dirichlet.mean(counts + 50 * totals / totals.sum()) for counts in passages]
    expected = tables @ np.log(models).T
    assert make_scorer("dirichlet:mu=50").score(random_page) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["symmetric-dirichlet", "symmetric-jelinek-mercer"])
def test_language_models_are_symmetric(random_page, name):
    swapped = Comparison(random_page.candidates, random_page.queries)
    assert make_scorer(name).score(random_page) == pytest.approx(make_scorer(name).score(swapped).T)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", BY_TERMS)
@pytest.mark.parametrize("shape", [(1, 1, 0), (2, 3, 4), (0, 2, 3), (2, 0, 3)])
def test_empty_texts_get_finite_scores(name, shape):
    tables, passages, terms = shape
    scores = make_scorer(name).score(
        compare(np.zeros((tables, terms)), np.zeros((passages, terms)))
    )
    assert scores.shape == (tables, passages)
    assert np.isfinite(scores).all()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("okapi", "choose from auto, tfidf"),
        ("bm25:b=2", "b must be a finite number from 0 to 1"),
        ("dirichlet:mu=nan", "mu must be"),
        ("cosine:weight=idf", "choose from tf, ipf, idf-doc, idf-passage"),
        ("cosine:weight=idf-doc", "--index"),
        ("dirichlet:background=collection", "--index"),
        ("lda", "glossator topics"),
    ],
)
def test_wrong_settings_are_refused_before_any_page(spec, message):
    with pytest.raises(UsageError, match=message):
        make_scorer(spec)


def test_an_index_supplies_the_collection(tmp_path):
    corpus = tmp_path / "corpus.jsonl"
    texts = ["An otter swims.", "The otter dives.", "One otter sleeps.", "A wren sings."]
    corpus.write_text("".join(f'{{"text": "{text}", "label": "{text}"}}\n' for text in texts))
    index = glossator.Index.build([corpus], tmp_path / "index", jobs=1)
    page = glossator.read(
        b"<p>We saw the otter by the bridge today.</p><p>We saw the wren by the bridge today.</p>"
        b"<table><tr><th>Animal<th>Seen<tr><td>Otter<td>4<tr><td>Wren<td>2</table>"
    )
    (gloss,) = glossator.explain_tables(page, scorer="tfidf:weight=idf-doc", index=index)
    assert "wren" in gloss.passages[0].text
    assert [passage.score for passage in gloss.passages] == pytest.approx([log(4), log(4 / 3)])


def test_the_names_load_no_heavy_library():
    code = (
        "import sys, glossator.rank.scorers, glossator.text.segment.methods as s;"
        "s.make_segmenter().segment('One thing. And another.');"
        "print(sorted({'scipy', 'numba', 'sklearn', 'onnxruntime'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
