"""What an index says of where its sources lay, and how a site's links find it again."""

import shutil
from pathlib import Path

import pytest
from linked import linked

import glossator
from glossator import Index
from glossator.readers.html.page import parse_html

SITE = {
    "index.html": '<title>Home</title><p>See our <a href="fleet/otter.html">boat</a> today.',
    "oars.md": "# Oars\n\nThey move [the boat](fleet/otter.html), unlike [a pole](../pole.md).",
    "fleet/index.html": '<title>Fleet</title><p>Go <a href="../">home</a> '
    'or <a href="oars.md">row</a>.',
    "fleet/otter.html": '<title>Otter</title><p>It has <a href="/oars.md">oars</a>, '
    'like <a href=".">all</a>.',
}


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("site/fleet").mkdir(parents=True)
    for name, text in SITE.items():
        Path("site", name).write_text(text)


def stored_bytes(index):
    return b"".join(file.read_bytes() for file in index.path.rglob("*") if file.is_file())


def targets(index, name):
    return [(link.title, link.known) for link in glossator.check_links(glossator.read(name), index)]


@pytest.mark.parametrize("given", [Path, Path.absolute])
def test_a_moved_site_meets_its_index_however_its_pages_are_named(given, tmp_path, monkeypatch):
    Path("terms.csv").write_text("term,definition\nKeel,The spine of a boat.")
    index = Index.build([given(Path("site")), given(Path("terms.csv"))], "index", jobs=1)
    assert tmp_path.name.encode() not in stored_bytes(index)
    assert index.info()["sources"][0].endswith("fleet/index.html")
    assert not any("/" in name for name in index.names)
    moved = Path(shutil.move("site", tmp_path / "far/away")).absolute()
    expected = {
        "index.html": ["Otter"],
        "oars.md": ["Otter", "../pole"],
        "fleet/index.html": ["Home", "./fleet/oars"],
        "fleet/otter.html": ["Oars", "Fleet"],
    }
    monkeypatch.chdir(moved / "fleet")
    for name, titles in expected.items():
        for path in (moved / name, f"../{name}"):
            assert targets(index, path) == [(title, True) for title in titles]


def test_a_page_that_is_new_or_outside_the_site_finds_it_too():
    index = Index.build("site", "index", jobs=1)
    Path("site/fleet/wren.md").write_text(
        "Like [it](otter.html), [this](new.md), [oars](../oars.md)"
    )
    Path("readme.md").write_text("Read of [oars](site/oars.md).")
    found = targets(index, "site/fleet/wren.md")
    assert found == [("Otter", True), ("./site/fleet/new", False), ("Oars", True)]
    assert targets(index, "readme.md") == [("Oars", True)]


def test_a_title_that_only_looks_like_a_path_is_kept():
    index = Index.build([linked("Write to [nothing|/dev/null].")], "index", jobs=1)
    assert list(index.titles) == ["/dev/null"]


def test_no_array_keeps_a_password_or_signature():
    address = "https://ann:swordfish@club.example/{}?X-Amz-Signature=SECRET"
    link = address.format("oars")
    markup = f'<link rel="canonical" href="{address.format("own")}"><title>Boats</title>'
    markup += f'<p>At <a href="{link}">{link}</a> are <a href="keel?id=2&token=SECRET">keels</a>.'
    page = parse_html(markup, address.format("boats"))
    other = linked(f"Some [oars|{link}].", title=address.format("t"), url=address.format("u"))
    index = Index.build([page, other], "index", jobs=1)
    assert b"swordfish" not in stored_bytes(index).lower()
    assert b"secret" not in stored_bytes(index).lower()
    assert {"club.example/oars", "club.example/keel?id=2"} <= set(index.titles)
    assert None not in index.find_targets(other)
