"""A page's blocks, headings, owner, places and code."""

import pytest

from glossator.readers.html.page import parse_html

BOATS = "<table><tr><th>Boat<th>Seats<tr><td>Otter<td>4<tr><td>Wren<td>2</table>"


def line(text, style="font-weight:700"):
    return f'<div style="{style}"><span>{text}</span></div>'


def test_the_blocks_cover_the_text():
    page = parse_html(
        "<h2>Fleet</h2><p>We row.<ul><li>Oars<li>Sails</ul><pre>if a:\n  b()</pre>"
        f"<p>Table 1: Boats</p>{BOATS}<p>Source: log<div><a href=a>Home</a></div>",
        "page",
    )
    assert "\n\n".join(page.text[block.start : block.end] for block in page.blocks) == page.text
    assert [(block.kind, block.level, block.table) for block in page.blocks] == [
        ("heading", 2, None),
        ("paragraph", 0, None),
        ("list", 0, None),
        ("code", 0, None),
        ("caption", 0, 0),
        ("table", 0, 0),
        ("note", 0, 0),
        ("other", 0, None),
    ]


def test_a_filing_s_levels_show_in_its_type():
    item = "<table><tr><td><b>Item 8.</b><td><b>Statements</b></table>"
    parts = [
        line("PART II") + line("Item 7. Review") + line("Sales") + BOATS,
        line("North", "font-style:italic") + BOATS,
        line("Costs") + BOATS,
        item + line("NOTES", "text-align:center") + line("Note 1. Tax") + "<p>We pay.</p>",
        line("Rates") + BOATS,
        line("Note 2. Debt") + line("(Unaudited)") + BOATS,
    ]
    assert [table.headings[1:] for table in parse_html("".join(parts), "page").tables] == [
        ("Item 7. Review", "Sales"),
        ("Item 7. Review", "Sales", "North"),
        ("Item 7. Review", "Costs"),
        ("Item 8. Statements", "NOTES", "Note 1. Tax", "Rates"),
        ("Item 8. Statements", "NOTES", "Note 2. Debt"),
    ]


def test_italics_are_no_headings_on_a_page_that_has_real_ones():
    page = parse_html(f"<h1>Club</h1><h2>Fleet</h2><p><i>Photo by Ann</i></p>{BOATS}", "page")
    assert page.tables[0].headings == ("Club", "Fleet")


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("<title>Fleet</title><meta property=og:site_name content='Weir Inc.'>", "Fleet"),
        (
            "<title>w-2031</title><p hidden><a name=dei:EntityRegistrantName>Weir Inc.</a>"
            "<a name=dei:DocumentType>10-K</a></p>",
            "Form 10-K",
        ),
        ("<p>FORM 10-Q<p>Weir Inc.<p>____<p>(Exact name of Registrant)</p>", "Form 10-Q"),
    ],
)
def test_the_owner(opening, title):
    (table,) = parse_html(opening + BOATS, "page").tables
    assert (table.owner, table.title) == ("Weir Inc.", title)


def test_pages_and_boxes_come_from_the_nearest_element_that_has_them():
    boxed = BOATS.replace("<table>", '<table data-glossator-box="1 2 3.5 4">')
    markup = (
        f'<div data-glossator-page="3"><p>We row.</p>{boxed}<p data-glossator-page=4>Yes.</div>'
    )
    page = parse_html(f'{markup}<p data-glossator-page="x">No.', "page")
    assert [passage.page for passage in page.passages] == [3, 4, None]
    assert (page.tables[0].page, page.tables[0].box) == (3, (1, 2, 3.5, 4))


def test_code_is_verbatim():
    table = BOATS.replace("Otter", "<kbd>ctl</kbd>")
    page = parse_html(f"<p>Run <code>mkdr x</code>.<pre><code>a\n b</code></pre>{table}", "page")
    assert [page.text[start:end] for start, end in page.verbatim] == ["mkdr x", "a\n b", "ctl"]


@pytest.mark.parametrize(("markup", "direction"), [("<html dir=RTL>", "rtl"), ("<p>", None)])
def test_direction(markup, direction):
    assert parse_html(markup, "page").direction == direction


def test_header_columns():
    assert parse_html(BOATS, "page").tables[0].header_columns == 0
    assert parse_html(BOATS.replace("<tr><td>", "<tr><th>"), "page").tables[0].header_columns == 1


def test_a_canonical_address_loses_its_secrets():
    link = "<link rel=canonical href='https://ann:pw@example.org/p?token=x&id=7'><p>Boats"
    assert parse_html(link, "a.html").url == "https://example.org/p?id=7"
