"""`glossator index` on each kind of source, and through each kind of fault."""

import bz2
import hashlib
import json
import os
import random
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from wikis import dump_xml, page_xml, web_server

from glossator import Index
from glossator.cli.main import main

GLOSSATOR = Path(sys.executable).with_name("glossator")
DUMP = dump_xml(
    page_xml("Etna", "'''Etna''' is a [[volcano]] in Sicily. Its [[lava]] holds [[mercury]]."),
    page_xml("Iceland", "Iceland has many [[volcanoes]] and [[fire mountain]]s."),
    page_xml("Volcano", "{{Infobox}}\nA '''volcano''' is an opening in the crust. It erupts."),
    page_xml("Volcanoes", redirect="Volcano"),
    page_xml("Fire mountain", redirect="Volcanoes"),
    page_xml("Mercury", "Mercury may be a [[planet]] or a [[metal]]. {{disambig}}"),
).encode()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dump.xml.bz2").write_bytes(bz2.compress(DUMP))


def build(*arguments, output="out.index"):
    return main(["index", "build", *map(str, arguments), "-o", output, "--jobs", "1"])


def titles():
    return set(Index.open("out.index").titles)


def fingerprint(path="out.index"):
    return Index.open(path, verify=True).fingerprint()


def test_a_dump_gives_one_entry_a_subject_and_none_for_a_disambiguation_page():
    assert build("dump.xml.bz2") == 0
    assert titles() == {"Etna", "Iceland", "Volcano", "Lava"}
    index = Index.open("out.index")
    assert index.find_entry("Fire mountain") == index.find_entry("Volcano") == 0
    assert index.summaries[0] == "A volcano is an opening in the crust."
    assert index.urls[0] == "https://wiki.example/wiki/Volcano"


def test_info_shows_the_sources_language_counts_size_and_format(capsys):
    build("dump.xml.bz2", "--language", "it", "--contexts", 2, "--seed", 7)
    assert main(["index", "info", "out.index", "--verify"]) == 0
    shown = dict(line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines())
    expected = {"format": "2", "language": "it", "entries": "4", "sources": "dump.xml.bz2"}
    assert shown.items() >= expected.items()
    assert shown["contexts"].endswith("(at most 2 an entry, seed 7)")
    assert shown["size"].endswith(" kB")
    main(["index", "info", "out.index", "--format", "jsonl"])
    assert json.loads(capsys.readouterr().out)["links"] == 4


def test_a_site_is_indexed_under_its_pages_titles():
    Path("site/rocks").mkdir(parents=True)
    Path("site/index.html").write_text(
        '<title>Home</title><p>We study <a href="rocks/basalt.html#uses">dark rock</a> here.</p>'
    )
    Path("site/rocks/basalt.html").write_text(
        '<title>Basalt</title><p>Basalt is cooled lava. Go <a href="../">home</a> now.</p>'
    )
    Path("site/logo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    assert build("site") == 0
    assert titles() == {"Home", "Basalt"}
    assert Index.open("out.index").info()["links"] == 2


@pytest.mark.parametrize("link", ["Oar.md", "more.jsonl", "share"])
def test_what_is_passed_over_is_counted_and_a_broken_link_spares_the_index(link, capsys):
    Path("notes").mkdir()
    Path("notes/Boat.md").write_text("A boat has an [[oar]].")
    Path("notes/a.sketch").write_text("x")
    Path("notes/logo.png").symlink_to("gone")
    assert build("notes") == 0
    counts = "broken link or special file (1), file of another kind (1)"
    assert f"passed over: {counts}" in capsys.readouterr().err
    Path("notes", link).symlink_to("gone")
    assert build("notes") == 1
    assert f"{link} could not be read whole" in capsys.readouterr().err


def test_notes_and_a_glossary_make_one_index():
    Path("notes").mkdir()
    Path("notes/trip.md").write_text(
        "# Trip\n\nWe saw [[Caldera|a crater]] and [ice](old%20ice.md)."
    )
    Path("notes/old ice.md").write_text("# Glacier\n\nIce that flows.")
    Path("terms.csv").write_text("term,definition,synonyms\nCaldera,A collapsed crater.,cauldron")
    assert build("notes", "terms.csv") == 0
    assert titles() == {"Trip", "Glacier", "Caldera"}
    index = Index.open("out.index")
    assert index.summaries[index.find_entry("cauldron")] == "A collapsed crater."


def test_a_wiki_is_downloaded_and_built():
    content = bz2.compress(DUMP)
    files = {
        "": b'<a href="2026-10-01/">',
        "SHA256SUMS": f"{hashlib.sha256(content).hexdigest()}  test-p1p9.xml.bz2\n".encode(),
        "test-p1p9.xml.bz2": content,
    }
    with web_server(lambda request: (200, {}, files[request.path.rpartition("/")[2]])) as mirror:
        assert build("--wiki", "testwiki", "--mirror", mirror, "--contact", "a@example.org") == 0
    assert "Volcano" in titles()
    assert Path("testwiki-dump/test-p1p9.xml.bz2").read_bytes() == content


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to index"),
        (["dump.xml.bz2", "--language", "German"], "a code such as en or de"),
        (["--wiki", "simplewiki"], "--contact"),
        (["--articles", "list.txt"], "--api"),
        (["dump.xml.bz2", "--date", "2026-10-01"], "--date goes with --wiki"),
    ],
)
def test_a_wrong_call_is_explained(arguments, message, capsys):
    assert build(*arguments) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("output", ["papers", "papers/thesis.txt"])
def test_what_is_not_an_index_is_never_replaced(output, capsys):
    Path("papers").mkdir()
    Path("papers/thesis.txt").write_text("mine")
    assert build("dump.xml.bz2", output=output) == 1
    assert "is not a glossator index" in capsys.readouterr().err
    assert [path.read_text() for path in Path("papers").iterdir()] == ["mine"]


def write_large_dump(name, megabytes):
    """Mostly comments, which make shards without making work."""
    draw, padding = random.Random(name), f"<!--{'x' * 100_000}-->"
    sentences = (f"Rock {draw.random()} lies on [[layer {n % 7}]]. " * 30 for n in range(999))
    pages = [page_xml(f"{name} {n}", next(sentences) + padding) for n in range(megabytes * 10)]
    Path(name).write_text(dump_xml(*pages))
    return name


@pytest.mark.parametrize("compress", [bytes, bz2.compress])
def test_a_truncated_dump_makes_no_index_and_harms_none(compress, capsys):
    pages = (
        page_xml(f"P{n}", f"[[Rock]] {random.Random(n).randbytes(999).hex()}") for n in range(999)
    )
    content = compress(dump_xml(*pages).encode())
    name = "cut.xml" if compress is bytes else "cut.xml.bz2"
    Path(name).write_bytes(content[: -len(content) // 20])
    assert build(name) == 1
    assert f"{name}: " in capsys.readouterr().err
    assert not Path("out.index").exists()
    build("dump.xml.bz2")
    earlier = fingerprint()
    assert build("dump.xml.bz2", name) == 1
    assert fingerprint() == earlier


def test_a_missing_input_is_named_and_the_others_are_indexed(capsys):
    assert build("absent.xml", "dump.xml.bz2") == 1
    assert "absent.xml" in capsys.readouterr().err
    assert "Volcano" in titles()


@pytest.mark.parametrize("room", [2_000, 60_000])
def test_a_full_disk_leaves_the_earlier_index(room):
    build("dump.xml.bz2")
    earlier = fingerprint()
    done = subprocess.run(
        [GLOSSATOR, "index", "build", write_large_dump("a.xml", 1), "-o", "out.index", "-j1"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # Python would keep a cut-off file
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "free space" in done.stderr
    assert "Traceback" not in done.stderr
    assert fingerprint() == earlier


KILLED_IN_THE_FIFTH_SHARD = """
import itertools, os
from glossator.cli.main import main
from glossator.index.build import shards
write, numbers = shards._write_contexts, itertools.count(1)
shards._write_contexts = lambda *a: write(*a) if next(numbers) < 5 else os.kill(os.getpid(), 9)
main()
"""


def test_a_killed_build_leaves_the_earlier_index_and_resumes_to_what_two_cores_build():
    dumps = [write_large_dump(name, 9) for name in ("a.xml", "b.xml")]
    command = [GLOSSATOR, "index", "build", *dumps]
    subprocess.run([*command, "-o", "two cores.index", "--jobs", "2"], check=True)
    build("dump.xml.bz2")
    earlier = fingerprint()

    killed = [sys.executable, "-c", KILLED_IN_THE_FIFTH_SHARD, *command[1:]]
    assert subprocess.run([*killed, "-o", "out.index", "--jobs", "1"]).returncode == -9
    assert fingerprint() == earlier

    # The first file was finished, so it isn't read again: spoiling it unnoticed changes nothing.
    status = Path("a.xml").stat()
    Path("a.xml").write_bytes(Path("a.xml").read_bytes().replace(b"layer 3", b"wrong 3"))
    os.utime("a.xml", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert build(*dumps) == 0
    assert fingerprint() == fingerprint("two cores.index")
    assert not Path(".out.index.building").exists()


@pytest.mark.parametrize(
    ("name", "language", "title"),
    [
        ("bgwiki-shortened.xml.bz2", "bg", "Григориански календар"),
        ("enterprise-articles.ndjson.gz", "en", "Rodent"),  # one article each in de and en
        ("enwiki-shortened.xml.bz2", "en", "Anarchism"),
        ("enwiki-table-markup.xml.bz2", "en", "Academy Award"),
        ("ltgwiki.xml.bz2", "ltg", "Latgola"),
    ],
)
def test_real_dumps_build(shared, name, language, title):
    assert build(shared / "data/words/samples/dumps" / name) == 0
    assert Index.open("out.index").language.code == language
    assert title in titles()


def test_a_wiki_without_links_gets_a_message_and_no_index(shared, capsys):
    assert (
        build(shared / "data/words/samples/dumps/aawiki-20260101-pages-meta-current.xml.bz2") == 1
    )
    assert "no links" in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["dump.xml.bz2"]


@pytest.mark.parametrize(
    "command",
    ["index build dump.xml.bz2 -o", "index info", "words dump.xml.bz2 --index"],
)
def test_a_url_is_refused_as_an_index_without_its_secrets(command, capsys):
    assert main([*command.split(), "https://ann:pw@wiki.example/x?token=abc"]) == 1
    said = capsys.readouterr().err
    assert said.startswith("glossator: https://wiki.example/x: is a URL, and an index must be")
    assert os.listdir() == ["dump.xml.bz2"]  # noqa: PTH208
