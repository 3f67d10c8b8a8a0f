import gzip
import json

import pytest

from glossator.cli.main import main
from glossator.evaluate.tables.retrieval import citing_queries
from glossator.readers.html.page import parse_html

UNITS = [
    "The Otter and the Wren are the boats that have most seats.",
    "The Otter was painted green by the members in spring.",
    "Tea is served in the clubhouse on Sunday afternoons.",
    "Nobody may swim near the weir after heavy rain.",
]
BOATS = "<table><tr><th>Boat<th>Seats<tr><td>Otter<td>4<tr><td>Wren<td>2</table>"
PAGE = {
    "html": "".join(f"<p>{unit}</p>" for unit in UNITS) + BOATS,
    "units": UNITS,
    "tables": [{"index": 0, "relevant": [1, 3]}],
}


@pytest.fixture
def evaluate(tmp_path, capfd):
    def run(command, records, *options, status=0):
        path = tmp_path / "labelled.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        assert main(["eval", command, str(path), "--format", "jsonl", *options]) == status
        out, err = capfd.readouterr()
        return err if status else [json.loads(line) for line in out.splitlines()]

    return run


def test_hand_worked_table_figures(evaluate):
    ranking, *rules = evaluate("tables", [PAGE], "--scorer", "cosine")
    # The units rank in page order, so the relevant ones come second and fourth.
    assert (ranking["MRR"], ranking["MAP"], ranking["MRR small"]) == (0.5, 0.5, 0.5)
    assert ranking["MRR large"] is None
    by_rule = {row["Rule"]: (row["cosine Accuracy"], row["cosine F1"]) for row in rules}
    assert by_rule["keep everything"] == by_rule["k = 10"] == pytest.approx((0.5, 2 / 3))
    assert by_rule["k = 1"] == by_rule["t = -1"] == (0.25, 0)
    assert by_rule["k = 2"] == (0.5, 0.5)


def test_a_table_that_nothing_explains_counts_only_for_selection(evaluate):
    unexplained = PAGE | {"tables": [{"index": 0, "relevant": []}]}
    ranking, *rules = evaluate("tables", [PAGE, unexplained], "--scorer", "cosine")
    assert (ranking["MRR"], ranking["MAP"]) == (0.5, 0.5)
    assert {row["Rule"]: row["cosine F1"] for row in rules}["k = 2"] == 0.25


def test_selecting_nothing_is_right_for_a_table_that_nothing_explains(evaluate):
    prose = "Volcanoes erupt when magma rises."
    page = {
        "html": f"<p>{prose}{BOATS}",
        "units": [prose],
        "tables": [{"index": 0, "relevant": []}],
    }
    ranking, *rules = evaluate("tables", [page], "--scorer", "auto")
    assert ranking["MRR"] is None
    assert {row["Rule"]: row["auto F1"] for row in rules}["default"] == 1


def test_every_scorer_of_the_paper_is_measured_and_plotted(evaluate, tmp_path):
    right = PAGE | {"tables": [{"index": 0, "relevant": [0]}]}
    other = {
        "html": f"<p>Fees rose.</p>{BOATS}",
        "units": ["Fees rose."],
        "tables": right["tables"],
    }
    rows = evaluate("tables", [right, other], "-o", str(tmp_path / "figures"))
    mrr = {row["Scorer"]: row["MRR"] for row in rows if "Scorer" in row}
    assert len(mrr) == 25
    assert set(mrr.values()) == {1.0}
    for name in ("ranking", "selection"):
        assert (tmp_path / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("[1, 3]", "[1.0, 3.0]").encode(),
        lambda text: f"\n{text}\n \n".replace("\n", "\r\n").encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_labels_read_the_same_however_they_were_saved(evaluate, tmp_path, capfd, encode):
    clean = evaluate("tables", [PAGE], "--scorer", "auto")
    (path := tmp_path / "saved.jsonl").write_bytes(encode(json.dumps(PAGE)))
    assert main(["eval", "tables", str(path), "--scorer", "auto", "--format", "jsonl"]) == 0
    assert list(map(json.loads, capfd.readouterr().out.splitlines())) == clean


@pytest.mark.parametrize(
    ("command", "records", "cause"),
    [
        ("tables", [], "is empty"),
        ("tables", [PAGE, [1]], 'line 2 lacks "html"'),
        ("tables", [PAGE | {"tables": [{"index": 0, "relevant": [4]}]}], "outside 0 to 3"),
        ("tables", [PAGE | {"tables": [{"index": 5, "relevant": [0]}]}], "no labelled data table"),
        ("segments", [{"segments": ["a", "b"]}], 'line 1 has no "segments"'),
        ("retrieval", [PAGE], "no sentence cites a table"),
    ],
)
def test_wrong_labels_are_named_with_the_cause(evaluate, command, records, cause):
    message = evaluate(command, records, status=1)
    assert "labelled.jsonl" in message
    assert cause in message


def test_hand_worked_segment_figures(evaluate):
    segments = [
        ["Young puffins leave steep sea cliffs."] * 8,
        ["Large banks lend small firms cash."] * 8,
    ]
    errors = {row["Method"]: row["Pk"] for row in evaluate("segments", [{"segments": segments}])}
    assert errors == {"auto": 0, "texttiling": 0, "no cuts": pytest.approx(4 / 12)}


def cited_page(subject, thing):
    filler = "".join(f"<p>Nothing more happened on day {n} of the week.</p>" for n in range(11, 16))
    return {
        "html": f"<p>Table 1 lists what the {subject} ate.</p>"
        f"<p>The {subject} took 412 {thing} in all, and 350 {thing} before.</p>{filler}"
        f"<table><caption>Table 1. Food</caption><tr><th>Year<th>{thing}"
        "<tr><td>Last<td>350<tr><td>This<td>412</table>"
    }


def test_a_query_is_a_citing_sentence_without_the_mention():
    (query,) = citing_queries(parse_html(cited_page("puffins", "eels")["html"], "page"), 0)
    assert (query.text.strip(), query.tables) == ("lists what the puffins ate.", {0})


def test_only_the_explaining_passage_leads_the_search_to_the_table(evaluate):
    pages = [cited_page(*pair) for pair in [("puffins", "eels"), ("otters", "crabs")]]
    recall = {row["Chunks"]: row["Recall at 1"] for row in evaluate("retrieval", pages)}
    assert recall["table alone"] == recall["with headings and neighbouring text"] == 0
    assert recall["with headings and the top 4 passages"] == 1
