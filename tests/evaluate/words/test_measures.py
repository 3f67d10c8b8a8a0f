import json

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from glossator import Document, Index, InputError, Link
from glossator.cli.main import main
from glossator.evaluate.metrics import auc
from glossator.evaluate.words import garbled as words
from glossator.evaluate.words import links
from glossator.explain.word_gloss import Candidate, WordGloss

SENSES = {
    "Mercury (planet)": "The probe flew in orbit round mercury, close to the sun.",
    "Mercury (element)": "The toxic liquid metal mercury fills the thermometer.",
}


def linked(title):
    start = SENSES[title].index("mercury")
    return SENSES[title], Link(start, start + 7, title)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    pages = [Document("page", text, links=(link,)) for text, link in map(linked, [*SENSES] * 4)]
    pages.append(Document("page", "Venus is a planet.", links=(Link(0, 5, "Venus"),)))
    return Index.build(pages, tmp_path_factory.mktemp("words") / "index", jobs=1)


def saved(tmp_path, *records):
    path = tmp_path / "labels.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return str(path)


def evaluated(capsys, *arguments):
    assert main(["eval", *map(str, arguments), "--format", "jsonl"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_auc_agrees_with_scikit_learn_on_ties():
    right, wrong = np.random.default_rng(0).integers(5, size=(2, 40))
    assert auc(right + 1, wrong) == pytest.approx(
        roc_auc_score([1] * 40 + [0] * 40, [*right + 1, *wrong])
    )


def test_accuracy_counts_first_candidates_and_precision_counts_titles():
    truths = ["A", "B", "C", "D", None]
    answers = [("A", "A"), (None, "B"), ("X", "X"), (None, "X"), (None, "X")]
    targets = [{"start": i, "end": i + 1, "article": title} for i, title in enumerate(truths)]
    passage = words.labelled_passage("test", {"text": "abcde", "targets": targets})
    glosses = [
        WordGloss(i, i + 1, "", title, candidates=(Candidate(first, 0.5),))
        for i, (title, first) in enumerate(answers)
    ]
    assert words.measure_articles([passage], lambda _: [glosses]) == [5, 0.5, 0.5, 0.5, 1.0]


def test_detection_is_scored_by_overlap_with_false_alarms_and_changes():
    fields = {
        "text": "tbe cot sat ou it",
        "errors": [[0, 3, "the"], [4, 7, "cat"], [12, 14, "on"]],
        "clean_text": "the cat sat on it",
    }
    noisy = [WordGloss(0, 3, "tbe", reading="the"), WordGloss(8, 11, "sat", reading="set")]

    def explain(documents):
        return [noisy if documents[0].text == fields["text"] else noisy[1:]]

    figures = words.measure_detection([words.labelled_passage("test", fields)], explain)
    assert figures == pytest.approx([3, 1 / 2, 1 / 3, 0.4, 200, 1 / 3, 1 / 2])


def test_flagging_everything_or_nothing_earns_nothing():
    assert words.detection_scores([[(0, 500)]], [[(3, 6)]]) == (0, 0, 0)
    assert words.detection_scores([[]], [[(3, 6)]]) == (None, 0, 0)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"text": "abc"}, "neither"),
        ({"text": "abc", "errors": [[0, 9, "x"]]}, "outside its text"),
        ({"text": "abc", "errors": [[0, 2]]}, "has an error that"),
        ({"text": "abc", "targets": [{"start": 0, "end": 2}]}, "has a target without"),
        ({"text": "abc", "targets": [], "errors": 3}, "not a list"),
    ],
)
def test_bad_labels_are_named(tmp_path, record, cause):
    with pytest.raises(InputError, match=f"line 1 .*{cause}"):
        words.read_passages([saved(tmp_path, record)])


def test_eval_words_with_no_index(tmp_path, capsys):
    record = {"text": "We went to the hospltal.", "errors": [[15, 23, "hospital"]]}
    marked, detected = evaluated(capsys, "words", saved(tmp_path, record))
    assert (marked["Accuracy"], detected["F1"], detected["Put right"]) == (1, 1, 1)
    assert detected["Alarms per 1,000"] is None


def test_eval_words_with_an_index(tmp_path, capsys, index):
    targets = [{"start": 0, "end": 5, "article": title} for title in ("Venus", "Mars")]
    path = saved(tmp_path, *({"text": "Venns is bright.", "targets": [t]} for t in targets))
    (row,) = evaluated(capsys, "words", path, "--index", index.path)
    assert (row["Words"], row["Accuracy"]) == (2, 0.5)
    assert main(["eval", "words", path]) == 2


def test_moved_links_go_to_the_anchor_s_other_sense(index):
    text, link = linked("Mercury (planet)")
    page = links.labelled_links("test", {"text": text, "links": [list(link), [0, 3, "The"]]})
    moved = links.with_moved_links([page] * 40, index)
    assert {len(page.document.links) for page in moved} == {1}
    assert {link.title for page in moved for link in page.wrong} == {"Mercury (element)"}
    assert 10 < sum(bool(page.wrong) for page in moved) < 30


def test_eval_links_shows_what_context_adds_to_commonness(tmp_path, capsys, index):
    records = [{"text": text, "links": [link]} for text, link in map(linked, [*SENSES] * 10)]
    ours, baseline = evaluated(capsys, "links", saved(tmp_path, *records), "--index", index.path)
    assert (ours["AUC"], baseline["AUC"]) == (1, 0.5)


def test_eval_links_takes_links_labelled_wrong(tmp_path, capsys, index):
    text, link = linked("Mercury (planet)")
    record = {"text": text, "links": [link], "wrong": [link._replace(title="Mercury (element)")]}
    ours, _ = evaluated(capsys, "links", saved(tmp_path, record), "--index", index.path)
    assert (ours["Right"], ours["Wrong"], ours["AUC"]) == (1, 1, 1)
