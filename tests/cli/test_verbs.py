import json
from pathlib import Path

import duckdb
import pandas
import pytest
from crawls import page, write_crawl

from glossator import Index
from glossator.cli.main import main
from glossator.workers import Workers

CONTEXTS = {
    "Volcano": "The volcano erupted, and lava and ash buried the island.",
    "Harbour": "The harbour shelters ships and ferries from the tide.",
}
GARBLED = {"id": "g", "text": "Lava and ash poured from the v#lcano.", "spans": [[29, 36]]}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in ("running", "isolation"):
        monkeypatch.setattr(f"glossator.batch.{module}.Workers", lambda *_, **__: Workers(1))
    Path("a.html").write_text(page() + "<h1>Parking</h1><p>Leave cars behind the church.")
    Path("g.jsonl").write_text(json.dumps(GARBLED))
    link = {"text": CONTEXTS["Volcano"], "links": [[4, 11, "Volcano"], [49, 55, "Harbour"]]}
    Path("l.jsonl").write_text(json.dumps(link))


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    lines = [json.dumps({"text": text, "links": [[4, 11, t]]}) for t, text in CONTEXTS.items()]
    return Index.build(["\n".join(lines * 6).encode()], tmp_path_factory.mktemp("i") / "i").path


@pytest.fixture
def call(capsys):
    def run(command, code=0):
        assert main(command.split()) == code
        return capsys.readouterr()

    return run


def records(captured):
    return [json.loads(line) for line in captured.out.splitlines()]


def test_tables_gives_selected_passages_unless_all_are_asked_for(call):
    (best,) = records(call("tables a.html --format jsonl --top 1"))
    (every,) = records(call("tables a.html --format jsonl --top 1 --all"))
    assert (best["source"], best["index"], best["caption"]) == ("a.html", 0, "Fleet")
    assert best["passages"] == every["passages"][:1]
    assert [passage["selected"] for passage in every["passages"]] == [True, False]


@pytest.mark.parametrize("name", ["text", "markdown", "html", "wdc"])
def test_each_table_format_shows_the_grid_and_its_passage(call, name):
    output = call(f"tables a.html --format {name}").out
    assert "Seats" in output and "four seats and two" in output


def test_a_bad_input_is_named_and_the_others_are_done(call):
    Path("empty.html").touch()
    captured = call("tables missing.html a.html --format jsonl empty.html", 1)
    assert len(records(captured)) == 1
    assert captured.err.splitlines() == [
        "glossator: missing.html: no such file; check the name",
        "glossator: empty.html: is empty; check the step that wrote it",
        "1 document, 1 table, 2 failures",
    ]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tables a.html --scorer best", "dirichlet"),
        ("tables a.html --unit page", "section"),
        ("segment a.html --method texttiling:size=1", "block"),
        ("words a.html --method best", "paper"),
        ("tables a.html --format parquet", "-o"),
        ("tables a.html --format parquet -o g.jsonl", "is a file"),
        ("tables a.html --format html -o out/", "is a folder"),
        ("tables a.html --timeout 0", "positive"),
        ("tables a.html -o ./a.html", "also an input"),
        ("read . -o g.jsonl", "also an input"),
        ("topics a.html g.jsonl -o a.html", "also an input"),
        ("tables a.html -o t.csv", "doesn't write .csv"),
        ("tables a.html -o t.JSON.gz", "doesn't write .json"),
        ("read a.html -o t.html", "doesn't write .html"),
    ],
)
def test_a_wrong_call_exits_with_2_and_touches_nothing(call, command, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in call(command, 2).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_link_to_an_input_is_not_written_through(call):
    Path("link.html").symlink_to("a.html")
    assert "also an input" in call("tables a.html -o link.html", 2).err


def test_earlier_output_outlives_a_run_that_reads_nothing(call):
    call("tables a.html -o out.jsonl")
    call("tables missing.html -o out.jsonl", 1)
    assert json.loads(Path("out.jsonl").read_text())["caption"] == "Fleet"
    assert not list(Path().glob(".*"))


def test_an_output_that_cannot_be_written_is_named(call):
    assert "a.html/out.txt: could not be written" in call("read g.jsonl -o a.html/out.txt", 1).err


def test_what_read_writes_can_be_read_again(call):
    call("read l.jsonl g.jsonl -o both.jsonl")
    first, second = records(call("read both.jsonl --format jsonl"))
    assert first["links"][0] == [4, 11, "Volcano"] and second.items() > GARBLED.items()


def test_words_are_explained_and_corrected(call, index):
    (word,) = records(call(f"words g.jsonl --index {index} --format jsonl"))
    assert (word["id"], word["start"], word["text"]) == ("g", 29, "v#lcano")
    assert word["candidates"][0]["title"] == "Volcano"
    corrected = call(f"words g.jsonl --index {index} --format corrected").out
    assert corrected == "Lava and ash poured from the volcano."


def test_with_no_index_one_file_explains_another(call):
    Path("clean.txt").write_text("The mitochondria make the energy of the cell.")
    Path("scan.txt").write_text("Energy comes from the rnitochondria in each cell.")
    (word,) = records(call("words scan.txt clean.txt --format jsonl"))
    assert (word["source"], word["reading"]) == ("scan.txt", "mitochondria")


def test_explain_gives_both_kinds(call, index):
    found = records(call(f"explain a.html g.jsonl --index {index} --format jsonl"))
    assert [record["kind"] for record in found] == ["table", "word"]


def test_a_damaged_index_is_named(call):
    Path("bad.index").mkdir()
    assert "bad.index" in call("links l.jsonl --index bad.index", 1).err


@pytest.mark.parametrize(
    "command",
    ["tables c.warc.gz", "words g.jsonl --index {}", "links l.jsonl --index {}", "segment a.html"],
)
def test_parquet_holds_what_json_lines_does_for_pandas_and_duckdb(call, index, command):
    write_crawl(Path("c.warc.gz"), "AB")
    expected = records(call(command.format(index) + " --format jsonl"))
    call(command.format(index) + " --format parquet -o out")
    frame = pandas.read_parquet("out")
    found = duckdb.sql("SELECT * FROM 'out/*.parquet'").fetchall()
    assert len(frame) == len(found) == len(expected) > 0
    for record, values in zip(expected, found, strict=True):
        row = json.loads(json.dumps(dict(zip(frame.columns, values, strict=True))))
        assert row == dict.fromkeys(row) | {k: v for k, v in record.items() if k != "kind"}


@pytest.mark.parametrize("verb", ["words", "explain"])
def test_the_word_verbs_take_the_corrector_s_options(call, verb):
    Path("talk.txt").write_text("We moved the service to cooper netties last spring.")
    Path("names.txt").write_text("Kubernetes\n")
    command = f"{verb} talk.txt --names names.txt --noise speech --format jsonl"
    assert '"Kubernetes"' in call(command).out
    assert '"Kubernetes"' not in call(f"{command} --sure 1").out
    assert "is also an input" in call(f"{command} -o names.txt", code=2).err


def test_a_folder_tells_other_names_apart_without_holding_them(call):
    Path("names.txt").write_text("Skerravoe\n")
    call("words g.jsonl --names names.txt --format jsonl -o out/")
    assert "Skerravoe" not in Path("out/_glossator/plan.json").read_text()
    Path("names.txt").write_text("Quennell\n")
    assert "other settings" in call("words g.jsonl --names names.txt --format jsonl -o out/", 2).err
