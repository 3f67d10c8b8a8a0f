"""Nothing is lost or leaked on the way out, whatever the output is."""

import json
import multiprocessing
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from crawls import page, wait_until
from servers import site as site

import glossator
from glossator import GlossatorError, UsageError
from glossator.batch import Limits, Read, Tables, isolation, locks, run
from glossator.batch.destinations import Folder
from glossator.readers.io.sources import find_sources

PROGRAM = Path(sys.executable).with_name("glossator")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project/site").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    Path("site/a.html").write_text(page())


def shell(command):
    line = command.replace("glossator", shlex.quote(str(PROGRAM)))
    return subprocess.run(line, shell=True, capture_output=True, text=True)


@pytest.mark.parametrize("redirect", ["/dev/stdout >>", "/dev/fd/3 3>>"])
def test_an_open_descriptor_is_appended_to(redirect):
    Path("all.jsonl").write_text("precious\n")
    shell(f"glossator tables site --format jsonl -o {redirect} all.jsonl")
    first, second = Path("all.jsonl").read_text().splitlines()
    assert (first, json.loads(second)["caption"]) == ("precious", "Fleet")


@pytest.mark.parametrize(
    "command",
    [
        "glossator tables - -o site/a.html < site/a.html",
        "cat site/a.html | glossator tables - -o site/a.html",
        "bash -c 'glossator tables <(cat site/a.html) -o site/a.html'",
        "glossator tables site/a.html >> site/a.html",
    ],
)
def test_an_input_is_not_written_to_by_way_of_a_standard_stream(command):
    assert shell(command).returncode == 2
    assert Path("site/a.html").read_text() == page()


def test_output_redirected_into_the_input_folder_is_not_read():
    assert shell("glossator read site --format jsonl > site/z.jsonl").returncode == 0
    assert len(Path("site/z.jsonl").read_text().splitlines()) == 1


@pytest.mark.parametrize(
    ("ending", "magic"), [("gz", b"\x1f\x8b"), ("bz2", b"BZ"), ("xz", b"\xfd7"), ("zst", b"(\xb5")]
)
def test_a_compressed_ending_is_honoured(ending, magic):
    run(Read(), "site", name := f"pages.jsonl.{ending}")
    assert Path(name).read_bytes().startswith(magic)
    assert glossator.read(name).title == "Rowing club"


def test_no_advice_is_to_delete_the_inputs():
    with pytest.raises(UsageError) as refusal:
        run(Tables(), "site", "site/")
    assert "delete" not in str(refusal.value).replace(str(Path.cwd()), "")
    assert os.listdir("site") == ["a.html"]  # noqa: PTH208


@pytest.mark.parametrize("name", ["out/", "memory://locked/out/"])
def test_a_folder_takes_one_run_at_a_time(name, monkeypatch):
    monkeypatch.setattr(locks, "_BEAT_SECONDS", 0.02)
    monkeypatch.setattr(locks, "_MISSED_BEATS", 3000)  # the first beat that is seen ends the wait
    with locks.locked(Folder.at(name)), pytest.raises(GlossatorError, match="another run"):
        run(Tables(), "site", name)
    with locks.locked(Folder.at(name)):
        assert Folder.at(name).names() == {locks.LOCK}


def test_the_lease_of_a_dead_run_is_taken_over(monkeypatch):
    monkeypatch.setattr(locks, "_BEAT_SECONDS", 0.01)
    (folder := Folder.at("memory://stale/out")).write(locks.LOCK, b"dead")
    with locks.locked(folder):
        assert folder.read(locks.LOCK) != b"dead"


def test_a_folder_holds_no_full_path_and_resumes_after_a_move(tmp_path, monkeypatch):
    run(Tables(), "site", "out/")
    files = [path.read_bytes() for path in Path("out").rglob("*") if path.is_file()]
    assert files and not any(tmp_path.name.encode() in content for content in files)
    shutil.move("out", "elsewhere")
    assert run(Tables(), "site", "elsewhere/").resumed == 1
    monkeypatch.chdir(shutil.move(tmp_path / "project", tmp_path / "moved"))
    assert run(Tables(), "site", "elsewhere/").resumed == 1


def test_a_namesake_from_another_folder_does_not_replace_the_rows(monkeypatch):
    out = Path("out").absolute()
    run(Tables(), "site", f"{out}/")
    shutil.copytree("site", "other/site")
    monkeypatch.chdir("other")
    with pytest.raises(UsageError, match="not among these inputs"):
        run(Tables(), "site", f"{out}/")


@pytest.mark.parametrize("name", ["markdown", "html", "jsonl", "wdc", "text"])
def test_no_format_carries_a_terminal_escape(name):
    Path("site/a.html").write_text(page("Wren\x1b[2J\x9b2J"), "utf-8")
    run(Tables(), "site", "out", name)
    output = Path("out").read_text("utf-8")
    assert "Wren" in output and not {"\x1b", "\x9b"}.intersection(output)


def test_a_fault_of_the_work_is_not_blamed_on_the_output(monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device", "/cache")

    monkeypatch.setattr("glossator.batch.running.write_stream", fail)
    with pytest.raises(OSError, match="/cache"):
        run(Tables(), "site", "out.jsonl")


def test_a_full_output_is_named():
    assert "standard output: could not" in shell("glossator read site > /dev/full").stderr
    assert "/dev/full: could not" in shell("glossator read site -o /dev/full").stderr


def test_sigterm_leaves_no_draft():
    Path("long.jsonl").write_text('{"text": "The club keeps two boats."}\n' * 400_000)
    with subprocess.Popen([PROGRAM, "segment", "long.jsonl", "-o", "out.jsonl", "-j1"]) as process:
        wait_until(lambda: any(draft.stat().st_size for draft in Path().glob(".*.unfinished")))
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 143
    assert sorted(path.name for path in Path().iterdir()) == ["long.jsonl", "site"]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_run_works_inside_a_pool(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply(run, (Tables(), "site", "out/")).documents == 1


def test_a_small_file_that_unpacks_large_gets_a_capped_process(monkeypatch):
    import gzip

    monkeypatch.setattr(isolation, "Workers", lambda *_, isolate=False: isolate)
    Path("small.html").write_bytes(gzip.compress(b"<p>a" * 1000))
    Path("large.html").write_bytes(gzip.compress(b"<p>a" * 5_000_000))
    isolated = [
        isolation.workers_for(list(find_sources([name])), 1, None, Limits())
        for name in ("small.html", "large.html")
    ]
    assert isolated == [False, True]


def test_secrets_stay_out_of_a_folder_and_a_signature_may_be_renewed(site):
    for token, boat in (("one", "Wren"), ("two", "Swift"), ("new", "Wren"), ("newer", "Swift")):
        site.pages[f"/a.html?token={token}"] = page(boat).encode(), {"ETag": boat}

    def rerun(*tokens):
        return run(Tables(), [f"{site.url}/a.html?token={token}" for token in tokens], "out/")

    assert rerun("one", "two").documents == 2
    assert rerun("new", "newer").resumed == 2
    assert not any(b"token" in p.read_bytes() for p in Path("out").rglob("*") if p.is_file())


def test_what_is_passed_over_is_counted_in_a_resumed_run_too():
    Path("site/plan.sketch").write_text("x")
    Path("site/.hidden").write_text("x")
    for _ in range(2):
        summary = run(Tables(), "site", "out/")
        assert summary.passed_over == {"file of another kind": 1, "hidden file or folder": 1}
    assert "passed over: file of another kind (1)" in str(summary)
