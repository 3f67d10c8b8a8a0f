import json
import random
from dataclasses import replace

import numpy as np
import pytest

from glossator import Document, Link, UsageError
from glossator.cli.main import main
from glossator.evaluate.paper.data import collect_contexts, draw_datasets, term_counts
from glossator.evaluate.paper.folds import Fold, Trial
from glossator.evaluate.paper.recipe import EXPERIMENTS, FILTERS
from glossator.rank.classifiers import Centroid
from glossator.text.languages import STOP

ANY = FILTERS["any"]()


def linking(anchor, title, before="red green", after="blue"):
    start = len(before) + 1
    return Document(
        "", f"{before} {anchor} {after}", links=[Link(start, start + len(anchor), title)]
    )


def collect(documents, filters=ANY, **options):
    options = {"fewest": 1, "most": 99, "width": 2, "seed": 0} | options
    return collect_contexts(lambda: documents, filters, **options)


def test_a_context_is_the_stems_on_each_side_without_stop_words_or_the_anchor():
    document = linking("boot", "Boot", "old laces of the shoes", "and a shoe")
    [[[first, second, third, fourth]]] = collect([document])
    assert second == third != first != STOP == fourth


WIKI = [
    *[linking("boot", "Boot")] * 4,
    linking("Boot", "Booting"),
    *[linking("xqzzy", "Foot")] * 2,
    linking("left foot", "Feet"),
    Document("", "", title="Feet", redirect="Foot"),
    Document("", "a leather shoe", title="Boot"),
    replace(linking("sole", "Sole"), title="Foot"),
    Document("", "may mean", title="Sole", is_disambiguation=True),
]


@pytest.mark.parametrize(
    ("settings", "boot_booting_foot"),
    [
        ({}, [4, 1, 3]),
        ({"terms": 3}, [3]),
        ({"outgoing": 1}, [3]),
        ({"incoming": 3}, [4, 3]),
        ({"anchor": "[a-z]{3,20}"}, [4, 1, 2]),
        ({"uses": 5}, [4, 1]),
        ({"fewest_senses": 2}, [4, 1]),
        ({"most_senses": 1}, [3]),
        ({"frequency": 3e-8}, [4, 1, 1]),
    ],
)
def test_each_filter_drops_what_it_should(settings, boot_booting_foot):
    assert list(map(len, collect(WIKI, replace(ANY, **settings)))) == boot_booting_foot


def test_articles_need_enough_contexts_and_give_a_seeded_sample():
    documents = [linking("a", "A", before=f"word{n}") for n in range(30)] + [linking("b", "B")]
    [first], [again], [other] = (collect(documents, fewest=2, most=5, seed=s) for s in (0, 0, 1))
    assert len(np.unique(first, axis=0)) == 5
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def articles(number, depth):
    """Every context consists of one term, which tells its article and its place."""
    return [np.full((depth, 2), 100 * n) + np.arange(depth)[:, None] for n in range(number)]


@pytest.mark.parametrize(
    ("pool", "sets", "disjoint"), [(60, 5, True), (35, 3, True), (15, 5, False)]
)
def test_datasets_are_disjoint_where_the_corpus_allows(pool, sets, disjoint):
    drawn = draw_datasets(articles(pool, 6) + articles(9, 3), sets=5, size=10, depth=4, seed="")
    members = [set(dataset[:, 0, 0] // 100) for dataset in drawn.sets]
    assert [dataset.shape for dataset in drawn.sets] == [(10, 4, 2)] * sets
    assert list(map(len, members)) == [10] * sets
    assert drawn.are_disjoint == disjoint == (len(set().union(*members)) == 10 * sets)


def test_too_small_a_corpus_is_refused_with_the_remedy():
    with pytest.raises(UsageError, match=r"3 articles have 4 contexts.*--filters any"):
        draw_datasets(articles(3, 4), sets=5, size=10, depth=4, seed="")


def test_rare_terms_and_those_beyond_the_width_are_not_counted():
    dataset = np.array([[[8, 5, 5, 6], [STOP, 7, 5, 8]], [[6, 7, STOP, STOP], [8, 6, STOP, STOP]]])
    assert term_counts(dataset, 1, rarest=2).toarray().tolist() == [[2, 0], [1, 1], [0, 1], [0, 0]]


def test_the_tested_contexts_stay_the_same_and_unknown_as_more_are_added():
    dataset = np.stack(articles(3, 6))
    (few, tested), (many, tested_again) = (
        Fold(dataset, Trial(Centroid(), 2, depth, 1), number=1, rarest=1).split()
        for depth in (3, 5)
    )
    assert tested.indices.tolist() == tested_again.indices.tolist() == [1, 7]
    assert few.indices.tolist() == [0, 2, 6, 8]
    assert many.indices.tolist() == [0, 2, 3, 4, 6, 8, 9, 10]


@pytest.fixture
def command(tmp_path):
    """On eight articles, each of which has words of its own."""
    draw, lines = random.Random(0), []
    for article in list(range(8)) * 6:
        words = " ".join(f"word{article}x{draw.randrange(3)}" for _ in range(9))
        lines.append(json.dumps({"text": f"link {words}", "links": [[0, 4, f"A{article}"]]}))
    (tmp_path / "corpus.jsonl").write_text("\n".join(lines))
    options = "--filters any --articles 2 4 --contexts 3 4 6 --base-articles 4 --queries 4 --jobs 1"
    return ["eval", "paper", str(tmp_path / "corpus.jsonl"), "-o", str(tmp_path), *options.split()]


def test_one_command_prints_every_table_and_draws_every_figure(command, tmp_path, capsys):
    assert main([*command, "--penalties", "0.05", "2", "--costs", "1", "--widths", "5"]) == 0
    output = capsys.readouterr().out
    assert "4 articles; 2 disjoint sets of 4 among the 8 articles with 6 contexts" in output
    assert "| 6        |" + " 1.000 ± 0.000 |" * 5 in output
    assert {path.stem for path in tmp_path.glob("*.png")} == {
        f"word-paper-{e}" for e in EXPERIMENTS
    }


def test_a_rerun_computes_only_what_is_missing(command, monkeypatch):
    computed = []
    monkeypatch.setattr(Fold, "accuracy", lambda fold: computed.append(fold.trial) or 0.5)
    command += ["--experiments", "contexts", "--methods", "centroid"]
    main(command)
    computed.clear()
    main([*command, "centroid:unit=false"])
    assert {trial.classifier for trial in computed} == {Centroid(unit=False)}
    computed.clear()
    main([*command, "--seed", "1"])
    assert len(computed) == 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--methods forest", "choose from paper"),
        ("--contexts 1 4", "2 or more"),
        ("--sets 0", "sets must be above 0"),
        ("--filters paper:anchor=(", "no regular expression"),
        ("--filters paper", "0 articles have"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(command, options, message, capsys):
    assert main([*command, *options.split()]) == 2
    assert message in capsys.readouterr().err
