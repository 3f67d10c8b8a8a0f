"""Passages and links of HTML and Markdown."""

import pytest

import glossator
from glossator.readers.html.page import parse_html


def texts(markup):
    return [passage.text for passage in parse_html(markup, "page.html").passages]


def links(page):
    return [(page.text[link.start : link.end], link.title) for link in page.links]


@pytest.mark.parametrize(
    ("markup", "wanted"),
    [
        ("<p>One <b>two</b>\n three.<p>Four.", ["One two three.", "Four."]),
        ("Bare text first.<div>Then a block.</div>And a tail.", 3),
        ("<div>One line,<br>same passage.<br> <br>Another one.</div>", 2),
        ("<ul><li>Oars<li>Sails<ul><li>Jib</ul></ul>", ["Oars\nSails\nJib"]),
        ("<font><p>Inside a font.</p><p>Still inside.</p></font>", 2),
        ("<table><tr><td><h1>Club</h1><p>Prose in a layout table.</table>", 1),
        ("<table><tr><td>•<td>A bullet in a table</table>", ["• A bullet in a table"]),
        ("<ul><li><a href=a>Home</a><li><a href=b>News</a></ul><div>12</div>", []),
        ("<nav><p>Menu text.</p></nav><p hidden>No.</p><footer>All rights.</footer>", []),
        ("<ol class=references><li>A book, 1901.</ol>", []),
        ("<p>船は二そうある。</p>", 1),
        ("<frameset></frameset>", []),
    ],
)
def test_passages(markup, wanted):
    assert (len(texts(markup)) if isinstance(wanted, int) else texts(markup)) == wanted


def test_a_long_list_is_cut_between_items():
    pieces = texts("<ul>" + "<li>An item of some length" * 200)
    assert len(pieces) > 1
    assert "\n".join(pieces).split("\n") == ["An item of some length"] * 200


def test_bold_lines_serve_as_headings():
    bold = '<div><span style="font-weight:700">{}</span></div>'.format
    page = parse_html(f"{bold('Debt')}{bold('Bonds')}<p>We owe.</p>{bold('Tax')}<p>We pay.", "page")
    assert [passage.headings for passage in page.passages] == [("Debt", "Bonds"), ("Tax",)]


def test_offsets_hold_on_real_pages(shared):
    import tarfile

    with tarfile.open(shared / "data/tables/pages/web.tar.xz") as archive:
        pages = [archive.extractfile(m).read() for m in archive if m.name.endswith(".html")]
    for page in map(glossator.read, pages):
        assert all(page.text[p.start : p.end] == p.text for p in page.passages)
        assert all(len(set(map(len, table.rows))) == 1 for table in page.tables)
        assert all(text and text == text.strip() for text, _ in links(page))


def test_each_link_gets_its_own_offsets():
    page = parse_html(
        """<p>An oar, 🚣 an <a href="/wiki/oar#Use"> o<b>ar</b></a><br><br>and a
        <a rel="mw:WikiLink" href="./Rowing_(sport)">row&shy;ing
        race</a>.<table><tr><th>Boat<th>Kind
        <tr><td>Wren<td><a href="/wiki/Caf%C3%A9">x</a></table>""",
        "page.html",
    )
    assert links(page) == [("oar", "Oar"), ("rowing race", "Rowing (sport)"), ("x", "Café")]
    assert page.links[0].start == len("An oar, 🚣 an ")


@pytest.mark.parametrize(
    "href",
    [
        "#top",
        "mailto:a@b.example",
        "javascript:go()",
        "https://elsewhere.example/a",
        "/wiki/File:Oar.jpg",
        "/wiki/Help:Contents",
        "/w/index.php?title=X&action=edit",
        "map.png",
        "http://[",
    ],
)
def test_links_that_name_no_entry(href):
    page = parse_html(f'<p>Go <a href="{href}">there</a>.', "https://club.example/a")
    assert links(page) == []


@pytest.mark.parametrize(
    "href", ["../boats/", "/boats/index.html#a", "http://www.club.example/boats"]
)
def test_a_link_meets_the_page_at_its_url(href):
    target = parse_html("<title>Boats</title>", "https://club.example/boats/")
    page = parse_html(f'<p>Our <a href="{href}">boats</a>.', "https://club.example/news/may.html")
    assert page.links[0].title in target.aliases


@pytest.mark.parametrize("href", ["../our%20boats.html", "/our boats.html", "/our%20boats"])
def test_a_link_meets_the_page_in_its_file(tmp_path, href):
    (tmp_path / "news").mkdir()
    (tmp_path / "our boats.html").write_text("<title>Boats</title><p>Two.")
    (tmp_path / "news/may.html").write_text(f'<p>Our <a href="{href}">boats</a>.')
    (link,) = glossator.read(tmp_path / "news/may.html").links
    assert link.title in glossator.read(tmp_path / "our boats.html").aliases


def test_the_site_s_name_is_no_part_of_the_title():
    assert parse_html("<title>Oar - Wikipedia</title><h1>Oar</h1>", "page").title == "Oar"


NOTE = """---
title: "Our boats"
aliases:
  - fleet
---
## Hire

Book at [the hut](hut.md), or ask [[harbour_master#Hours|the master]]. Not `[[code]]`.

Table 1: Seats

| Boat | Seats |
| --- | ---: |
| Otter[^1] | 4 |
| a \\| b | **2** |

[^1]: On loan.
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_markdown(tmp_path, ending, encoding):
    (tmp_path / "boats.md").write_bytes(NOTE.replace("\n", ending).encode(encoding))
    page = glossator.read(tmp_path / "boats.md")
    (table,) = page.tables
    assert table.rows == (("Boat", "Seats"), ("Otter", "4"), ("a | b", "2"))
    assert (table.title, table.headings) == ("Our boats", ("Hire",))
    assert (table.caption, table.footnotes) == ("Table 1: Seats", ("On loan.",))
    assert [passage.text for passage in page.passages] == [
        "Book at the hut, or ask the master. Not [[code]]."
    ]
    assert "Fleet" in page.aliases


def test_markdown_links_meet_their_notes(tmp_path):
    for name, text in {"boats": NOTE, "hut": "# The hut", "Harbour Master": "Gruff."}.items():
        (tmp_path / f"{name}.md").write_text(text)
    hut, master = glossator.read(tmp_path / "boats.md").links
    assert hut.title in glossator.read(tmp_path / "hut.md").aliases
    assert master.title in glossator.read(tmp_path / "Harbour Master.md").aliases


PIPES = "| Tag | Uses |\n|-|-|\n| <title> | 1 |\n| <b>p</b> | 2 |\n"


def read_markdown(folder, text):
    (folder / "note.md").write_text(text, "utf-8")
    return glossator.read(folder / "note.md")


def test_a_tag_named_in_markdown_swallows_nothing(tmp_path):
    page = read_markdown(tmp_path, f'+++\ntitle = "Tags"\n+++\n{PIPES}\n: In use\n\nThe end.')
    (table,) = page.tables
    assert table.rows[1:] == (("<title>", "1"), ("p", "2"))
    assert (table.title, table.caption) == ("Tags", "In use")
    assert [passage.text for passage in page.passages] == ["The end."]


@pytest.mark.parametrize("above", ["## Tags, in use", '<a name="tags-in-use"></a>'])
def test_a_link_to_what_stands_just_above_a_table_leads_to_it(tmp_path, above):
    page = read_markdown(tmp_path, f"Hello.\n\nSee [this](#tags-in-use) too.\n\n{above}\n\n{PIPES}")
    assert page.tables[0].linked_from == (page.passages[1].start,)
