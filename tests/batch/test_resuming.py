import gzip
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from crawls import Moody, boats, page, parquet_rows, response, stamps, wait_until, write_crawl
from servers import site as site

from glossator import UsageError
from glossator.batch import Tables, plan, resumable, run
from glossator.batch.destinations import Folder
from glossator.batch.parts import Parts
from glossator.workers import Workers


@pytest.fixture(autouse=True)
def small(monkeypatch, tmp_path):
    """Small files count as archives, and the work stays in this process to save start-ups."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plan, "_SMALL_BYTES", 0)
    monkeypatch.setattr(resumable, "BATCHES_A_PART", 2)
    monkeypatch.setattr("glossator.batch.running.Workers", lambda *_, **__: Workers(1))


OUT = Path("out")


def crawl(name, *names):
    return write_crawl(Path(name), names)


def test_a_rerun_writes_nothing_and_gives_the_same_totals():
    source = crawl("a.warc.gz", *"ABCDE")
    first, written = run(Moody(), source, OUT, "parquet"), stamps(OUT)
    second = run(Moody(), source, OUT, "parquet")
    assert len(written) == 3 and stamps(OUT) == written
    assert (first.documents, first.found, first.resumed) == (5, {"table": 5}, 0)
    assert (second.documents, second.found, second.resumed) == (5, {"table": 5}, 5)


@pytest.mark.parametrize("number", [0, 1, 2])
def test_only_the_missing_part_is_done(number):
    source = crawl("a.warc.gz", *"ABCDE")
    run(Moody(), source, OUT, "parquet")
    sorted(OUT.glob("part-*"))[number].unlink()
    kept = stamps(OUT)
    assert run(Moody(), source, OUT, "parquet").documents == 5
    assert boats(OUT) == list("ABCDE") and stamps(OUT).items() > kept.items()


@pytest.mark.parametrize("files_written", [0, 1, 2])
def test_a_late_worker_that_is_stopped_midway_takes_no_rows_away(monkeypatch, files_written):
    """A worker that was given up for dead writes its part after another has finished it."""
    source, calls = crawl("a.warc.gz", "A"), []
    write_part, write_file = Parts.write, Folder.write
    with monkeypatch.context() as patch:
        patch.setattr(Parts, "write", lambda *call: calls.append(call) or write_part(*call))
        run(Moody(), source, OUT, "parquet")
    allowed = iter(range(files_written))
    with monkeypatch.context() as patch, suppress(StopIteration):
        patch.setattr(Folder, "write", lambda *call: (next(allowed), write_file(*call)))
        write_part(*calls[0])
    assert boats(OUT) == ["A"]
    assert run(Moody(), source, OUT, "parquet").documents == 1
    assert boats(OUT) == ["A"]


def test_namesakes_do_not_collide_and_a_repeat_counts_once():
    sources = [crawl("x/a.warc.gz", "A"), crawl("y/a.warc.gz", "B"), "y/../x/a.warc.gz"]
    run(Tables(), [*sources, page("C").encode(), page("D").encode()], OUT, "parquet")
    assert boats(OUT) == ["A", "B", "C", "D"]


def test_a_changed_input_replaces_its_rows_and_a_new_one_adds_its_own():
    crawl("in/a.warc.gz", "A"), crawl("in/b.warc.gz", *"BCD")
    run(Moody(), "in", OUT, "parquet")
    crawl("in/b.warc.gz", "E"), crawl("in/c.warc.gz", "F")
    assert run(Moody(), "in", OUT, "parquet").resumed == 1
    assert boats(OUT) == ["A", "E", "F"]


def test_other_settings_or_fewer_inputs_are_refused_and_change_nothing():
    sources = [crawl("a.warc.gz", "A"), crawl("b.warc.gz", "B")]
    run(Tables(), sources, OUT, "parquet")
    written = stamps(OUT)
    with pytest.raises(UsageError, match="top was None, and is now 1"):
        run(Tables(top=1), sources, OUT, "parquet")
    with pytest.raises(UsageError, match="format was parquet"):
        run(Tables(), sources, OUT, "jsonl")
    with pytest.raises(UsageError, match=r"b\.warc\.gz"):
        run(Tables(), sources[:1], OUT, "parquet")
    assert stamps(OUT) == written


def test_a_folder_with_other_files_is_left_alone():
    OUT.mkdir()
    (OUT / "thesis.parquet").write_text("mine")
    with pytest.raises(UsageError, match="not empty"):
        run(Tables(), crawl("a.warc.gz", "A"), OUT, "parquet")
    assert list(OUT.iterdir()) == [OUT / "thesis.parquet"]


def test_output_inside_the_input_folder_is_not_read_back():
    Path("a.html").write_text(page())
    run(Tables(), ".", "out/", "jsonl")
    summary = run(Tables(), ".", "out/", "jsonl")
    assert (summary.documents, summary.failures) == (1, [])
    assert json.loads(next(OUT.glob("*.jsonl")).read_text())["caption"] == "Fleet"


def test_failures_are_listed_and_outlive_a_rerun():
    Path("a.warc").write_bytes(response("Wren") + response("Cut")[:-40])
    first, second = (run(Tables(), "a.warc", OUT, "parquet") for _ in range(2))
    listed = json.loads((OUT / "_errors.ndjson").read_text())
    assert first.failures == second.failures and boats(OUT) == ["Wren"]
    assert (listed["record"], listed["url"]) == ("<urn:test:Cut>", "https://club.example/Cut")
    assert "truncated" in listed["cause"]


def test_a_page_out_of_reach_is_tried_again_alone(site):
    urls = [f"{site.url}/{name}.html" for name in "ABC"]
    site.pages |= {f"/{name}.html": (page(name).encode(), {"ETag": "1"}) for name in "AC"}
    for _ in range(2):
        assert [f.kind for f in run(Tables(), urls, OUT, "parquet").failures] == ["access"]
    site.pages["/B.html"] = page("B").encode(), {}
    summary = run(Tables(), urls, OUT, "parquet")
    assert (summary.documents, summary.failures, boats(OUT)) == (3, [], ["A", "B", "C"])
    assert site.requests.count("/A.html") == 1


def test_a_download_that_breaks_off_loses_and_repeats_no_row(site):
    names = [f"Boat{number:03}" for number in range(200)]
    body = b"".join(
        gzip.compress(response(name, page(name).encode() + b" " * 999), 0) for name in names
    )
    headers = {"Content-Length": len(body), "ETag": "1"}
    for length in (len(body) * 2 // 3, len(body) // 3, len(body)):
        site.pages["/a.warc.gz"] = body[:length], headers
        summary = run(Moody(), site.url + "/a.warc.gz", OUT, "parquet")
        assert len(summary.failures) == (length < len(body))
    assert boats(OUT) == names and summary.resumed > 0


def test_a_killed_run_resumes_to_the_rows_of_an_undisturbed_one(tmp_path):
    for number in range(4):
        crawl(f"in/{number}.warc.gz", f"A{number}", "Stall" if number == 2 else f"B{number}")
    script = (
        "from crawls import Moody\nfrom glossator.batch import plan, run\nplan._SMALL_BYTES = 0\n"
        f"run(Moody(signals={str(tmp_path)!r}), 'in', 'out', 'parquet', jobs=1)"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        wait_until(lambda: list(tmp_path.glob("*.pid")))
        os.killpg(process.pid, signal.SIGKILL)
    kept = stamps(OUT)
    Path("go").touch()
    for folder in (OUT, "whole"):
        run(Moody(signals=str(tmp_path)), "in", folder, "parquet")
    assert len(kept) == 2 and stamps(OUT).items() > kept.items()
    assert parquet_rows(OUT) == parquet_rows("whole")
