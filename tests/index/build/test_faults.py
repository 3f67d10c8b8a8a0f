"""Odd inputs and places, and builds that must not replace an index."""

import errno
import fcntl
import gzip
import json
import os
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from crawls import response
from linked import linked

import glossator
from glossator import Index, InputError

PAGES = [linked("A red [boat] floats.")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()


def lines(count):
    line = {"text": "The boat is here.", "links": [[4, 8, "Boat"]]}
    return f"{json.dumps(line)}\n".encode() * count


def crawl(count):
    pages = (f'<title>P{n}</title><p>See <a href="/p0">page {n}</a>.' for n in range(count))
    return b"".join(gzip.compress(response(f"p{n}", p.encode())) for n, p in enumerate(pages))


def build(errors):
    return Index.build("in", "index", jobs=1, on_error=errors.append)


@pytest.mark.parametrize(
    ("name", "whole", "kept"),
    [
        ("a.jsonl", lines(20), 500),
        ("a.jsonl", lines(20), 0),
        ("a.jsonl.gz", gzip.compress(lines(20)), 50),
        ("a.warc.gz", crawl(20), 2000),
        ("a.warc.gz", crawl(20), 0),
        ("a.md", b"# Note\n\nA [[boat]].", 0),
        ("a.html", b"<title>A</title><p>A boat.", 0),
    ],
    ids=lambda value: None if isinstance(value, str | int) else "",
)
def test_a_cut_or_emptied_input_spares_the_earlier_index(name, whole, kept):
    Path("in/other.md").write_text("# Other\n\nAn [[oar]].")
    Path("in", name).write_bytes(whole)
    earlier = build([])
    Path("in", name).write_bytes(whole[:kept])
    with pytest.raises(InputError, match=f"{name} could not be read whole"):
        build([])
    assert Index.open("index") == earlier


def test_a_bad_record_that_costs_nothing_lets_the_index_grow():
    for count in (2, 3):
        Path("in/a.jsonl").write_bytes(b"broken\n" + lines(count))
        assert build(errors := []).info()["documents"] == count
        assert len(errors) == 1


def test_empty_definitions_give_numbers_and_their_terms_are_right_words():
    Path("in/terms.csv").write_text("term,definition,synonyms\nSkerravoe,,\nDunningham,,Dunnholm\n")
    index = build([])
    with warnings.catch_warnings(action="error"):
        words = glossator.explain_words("Mr. Dunningham of Dunnholm went to Skerr#voe.", index)
    assert [(word.text, word.candidates[0].title) for word in words] == [("Skerr#voe", "Skerravoe")]
    assert 0 < words[0].candidates[0].probability <= 1


@pytest.mark.parametrize("name", ["lang=en", "key=1", "file=a/title=b", "it's [a] *?"])
def test_any_folder_name_will_do(name):
    assert list(Index.build(PAGES, f"{name}/index", jobs=1).titles) == ["Boat"]


def test_a_full_temporary_disk_is_not_blamed_on_the_index(monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("glossator.workers.Workers.map", full)
    with pytest.raises(InputError, match=r"^temporary files: No space.*TMPDIR"):
        Index.build(PAGES, "index")


def test_only_files_open_for_writing_are_flushed_as_windows_requires(monkeypatch):
    modes = []
    monkeypatch.setattr(os, "fsync", lambda file: modes.append(fcntl.fcntl(file, fcntl.F_GETFL)))
    Index.build(PAGES, "index", jobs=1)
    assert modes
    assert all(mode & os.O_ACCMODE != os.O_RDONLY for mode in modes)


# The signal comes while a query runs, once the arrays are written, or between the two renames.
@pytest.mark.parametrize(
    "hook",
    [
        "import glossator.index.build.database as d; d._ENTRIES = 'SELECT sum(range) FROM "
        "range(10000000000000)'; find = d.Database.find_entries; "
        "d.Database.find_entries = lambda s: (Timer(0.3, end).start(), find(s))",
        "os.fsync = lambda _: end()",
        "move = os.replace; os.replace = lambda a, b: ('json' in str(b) and end(), move(a, b))",
    ],
)
def test_sigterm_leaves_the_earlier_index_and_only_finished_shards(hook):
    Path("in/a.jsonl").write_bytes(lines(2))
    earlier = Index.build(PAGES, "index", jobs=1)
    program = (
        "import os, sys; from threading import Timer; from glossator.cli.main import main\n"
        f"end = lambda: os.kill(os.getpid(), 15)\n{hook}\n"
        "sys.exit(main('index build in -o index -j1'.split()))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (143, "")
    assert Index.open("index") == earlier
    assert len(list(Path("index").iterdir())) == 2
    assert all((p / "shard.json").exists() for p in Path(".index.building").iterdir() if p.is_dir())


def test_the_bar_for_reading_has_a_total_and_reaches_it(capsys, monkeypatch):
    monkeypatch.setattr("glossator.index.build.staging._SHARD_BYTES", 2000)
    Path("in/a.jsonl.gz").write_bytes(gzip.compress(lines(50)))
    Path("in/b.jsonl").write_bytes(lines(10))
    size = sum(path.stat().st_size for path in Path("in").iterdir())
    Index.build("in", "index", jobs=1, progress=True)
    assert f"{size}/{size}" in capsys.readouterr().err
