"""`format-1.tar.xz` holds an index of five notes, as the last release wrote it."""

import json
import os
import resource
import subprocess
import sys
import tarfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from linked import linked

import glossator
from glossator import Index, InputError
from glossator.arrays import Strings
from glossator.index.format import MANIFEST

OPEN = "import glossator, sys; print(len(glossator.Index.open(sys.argv[1], verify=True)))"


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        archive.extractall(tmp_path)
    return tmp_path / "notes.index"


def manifest_of(path):
    return json.loads((path / MANIFEST).read_text())


def old(path, name):
    return np.fromfile(path / "arrays-1" / name, manifest_of(path)["arrays"][name]["type"])


def rewrite(path, name, values):
    manifest = manifest_of(path)
    manifest["arrays"][name] |= {"bytes": values.nbytes, "crc32": zlib.crc32(values)}
    values.tofile(path / "arrays-1" / name)
    (path / MANIFEST).write_text(json.dumps(manifest))


def contents(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}


def test_it_opens_whole_and_answers_and_its_own_files_stay_as_they_were(path):
    before, index = contents(path), Index.open(path)
    assert glossator.explain_words("He laced up his left bo#t.", index)[0].title == "Boot"
    facts = {"format": 1, "documents": 5, "links": 20, "entries": 5, "contexts": 35}
    assert index.info().items() >= facts.items()
    _, offsets, keys = index.contexts.of(np.arange(5))
    assert list(keys) == list(old(path, "contexts.row"))
    assert list(offsets) == list(old(path, "contexts.row.offsets"))
    spellings = Strings(old(path, "senses.spelling"), old(path, "senses.spelling.offsets"))
    assert list(index.spellings) == list(spellings)
    assert list(index.word_counts(old(path, "words.key"))) == list(old(path, "words.count"))
    assert list(index.name_counts(np.arange(5))) == list(index.word_counts(list(index.names)[:5]))
    assert contents(path).items() >= before.items()


def test_it_is_converted_once_and_a_rebuild_removes_the_copy(path):
    Index.open(path)
    (copy,) = path.glob(f"*/*/{MANIFEST}")
    written = copy.stat().st_mtime_ns
    Index.open(path, verify=True)
    assert copy.stat().st_mtime_ns == written
    assert Index.build([linked("A [boat].")], path, jobs=1).info()["format"] == 2
    assert sorted(item.name for item in path.iterdir()) == ["arrays-2", MANIFEST]


@pytest.mark.parametrize("step", ["zlib.crc32", "os.fsync", "os.rename"])
def test_a_kill_at_any_step_costs_nothing(path, step):
    kill = f"import os, zlib, glossator.index.store; {step} = lambda *_: os._exit(9); {OPEN}"
    assert subprocess.run([sys.executable, "-c", kill, path]).returncode == 9
    assert len(Index.open(path, verify=True)) == 5
    assert not list(path.rglob("*.unfinished"))


def test_processes_that_open_it_at_once_share_one_copy(path):
    command = [sys.executable, "-c", OPEN, path]
    openers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    assert [opener.communicate()[0].strip() for opener in openers] == [b"5"] * 3
    assert len(list(path.parent.rglob(MANIFEST))) == 2


@pytest.mark.parametrize("has_cache", [True, False])
def test_a_read_only_index_is_converted_elsewhere(path, tmp_path, monkeypatch, has_cache):
    open_file = os.open

    def refuse_writes(file, flags, *rest, **named):  # permissions don't stop root
        if Path(file).is_relative_to(path) and flags & (os.O_WRONLY | os.O_RDWR):
            raise PermissionError(13, "Permission denied")
        return open_file(file, flags, *rest, **named)

    monkeypatch.setattr(os, "open", refuse_writes)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    if not has_cache:
        (tmp_path / "cache").write_text("not a folder")
    before = contents(path)
    assert len(Index.open(path)) == len(Index.open(path)) == 5
    assert contents(path) == before
    assert len(list(tmp_path.glob(f"{'cache/' * has_cache}glossator*/*/{MANIFEST}"))) == 1


def test_with_no_room_anywhere_the_error_says_so_and_no_draft_is_left(path, tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", OPEN, path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        # Python would keep a cut-off file of bytecode.
        env=os.environ | {"TMPDIR": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert "converted copy could not be written" in done.stderr
    assert not list(tmp_path.rglob("*.unfinished"))


def test_damage_is_not_carried_over(path):
    with (path / "arrays-1/words.pairs").open("r+b") as file:
        file.seek(30_000)
        file.write(b"harm")
    with pytest.raises(InputError, match=r"damaged \(words\.pairs"):
        Index.open(path)


@pytest.mark.parametrize(("code", "word"), [("nb", "båtene"), ("simple", "boats")])
def test_one_that_was_built_with_no_stemmer_is_asked_with_none(path, code, word):
    (path / MANIFEST).write_text(json.dumps(manifest_of(path) | {"language": code}))
    assert Index.open(path).language.stems([word, "og", "the"]) == [word, "og", "the"]


def test_absolute_titles_still_meet_their_links(path, tmp_path, monkeypatch):
    boot = Index.open(path).find_entry("Boot")
    targets = Strings.of([(tmp_path / "site/boot").as_posix()])
    rewrite(path, "targets.title", targets.data)
    rewrite(path, "targets.title.offsets", targets.offsets)
    rewrite(path, "targets.entry", np.array([boot], np.uint32))
    (tmp_path / "site").mkdir()
    (tmp_path / "site/a.md").write_text("He laced up his [shoe](boot.md).")
    monkeypatch.chdir(tmp_path)
    for name in ("site/a.md", tmp_path / "site/a.md"):
        assert [link.title for link in glossator.check_links(glossator.read(name), path)] == [
            "Boot"
        ]


def test_its_sources_and_urls_are_given_without_their_secrets(path):
    signed = "https://ann:pw@wiki.example/a?id=7&token=abc"
    urls = Strings.of([signed, "", "https://wiki.example/@é", "", ""])
    rewrite(path, "entries.url", urls.data)
    rewrite(path, "entries.url.offsets", urls.offsets)
    (path / MANIFEST).write_text(json.dumps(manifest_of(path) | {"sources": [signed]}))
    index, bare = Index.open(path), "https://wiki.example/a?id=7"
    assert list(index.urls) == [bare, "", "https://wiki.example/@é", "", ""]
    assert index.info()["sources"] == [bare]
