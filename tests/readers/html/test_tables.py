import pickle

import pytest

from glossator import InputError
from glossator.readers.html.page import parse_html

BOATS = "<table><tr><th>Boat<th>Seats<tr><td>Otter<td>4<tr><td>Wren<td>2</table>"
GRID = (("Boat", "Seats"), ("Otter", "4"), ("Wren", "2"))


def tables(markup):
    return parse_html(markup, "page.html").tables


def only(markup):
    (table,) = tables(markup)
    return table


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("m<sup>2</sup>", "m²"),
        ('<a href="/x#y">10<sup>3</sup></a>', "10^3"),
        ('5<sup><a href="#n">1</a></sup>', "5"),
        ('5<a href="#n"><sup>1</sup></a>', "5"),
        ('5<a role="doc-noteref" href="#n">1</a>', "5"),
        ('5<sup class="noprint">[<a href="/wiki/X">citation needed</a>]</sup>', "5"),
        ('<span class="sortkey">0005</span>5', "5"),
        ("ferry&shy;boat&#8203;s", "ferryboats"),
        ("1&nbsp;200", "1 200"),
        ("007", "007"),
        ("<select><option>a<option selected>b</select>", "b"),
        ("<svg><title>icon</title></svg>yes", "yes"),
        ("<ruby>漢<rp>(</rp><rp>)</rp></ruby>", "漢"),
        ('<span style="border:none">5</span>', "5"),
        ('5<a href="#n">[1]</a><a href="#m">*</a>', "5"),
        ('10<sup><a href="/wiki/Cube#Algebra">3</a></sup>', "10^3"),
        ('5<sup><a href="https://example.org/page#cite_note-1">1</a></sup>', "5"),
        ("1<p style='display:inline'>2</p>3", "123"),
        ("<span class=toc>TOC</span>", "TOC"),
        ("a\0b&#0;", "ab\ufffd"),
    ],
)
def test_a_cell_has_the_text_that_shows(content, text):
    assert only(BOATS.replace("Otter", content)).rows[1] == (text, "4")


@pytest.mark.parametrize(
    ("markup", "rows"),
    [
        ("<tr><th>Total<td>4", [["Total", "4"]]),
        ("<thead><tr><th>Boat<th>Seats", [["Boat", "Seats"]]),
        ("<tr><th>Boat<tr><td>Otter", [["Boat"], ["Otter"]]),
        ("<tr><td>-<td>4<tr><td>-<td>5", [["-", "4"], ["-", "5"]]),
        ("<tr><td><h3>Boat</h3><td><h3>Seats</h3><tr><td>Otter<td>4<tr><td>Wren<td>2", GRID),
    ],
)
def test_tiny_and_odd_tables_are_data(markup, rows):
    assert only(f"<table>{markup}</table>").rows == tuple(map(tuple, rows))


def test_a_data_table_in_the_footer_is_read():
    assert only(f"<footer>{BOATS}</footer>").rows == GRID


def test_a_page_in_three_rows_of_two_is_layout():
    middle = f"<tr><td>Menu<td><p>The club has two boats.</p>{BOATS}"
    page = parse_html(f"<table><tr><td>Logo<td>Club{middle}<tr><td>2001<td>Contact</table>", "p")
    assert [table.rows for table in page.tables] == [GRID]
    assert [passage.text for passage in page.passages] == ["The club has two boats."]


def test_a_title_row_is_a_header_and_may_be_the_caption():
    table = only(BOATS.replace("<table>", "<table><tr><td colspan=2>Table 3. Fleet"))
    assert (table.caption, table.header_rows, table.rows[1:]) == ("Table 3. Fleet", 2, GRID)


@pytest.mark.parametrize(
    "note", ["Note. Both float.", "资料来源：船会", "※ 速報値", "（注）速報値"]
)
def test_remarks_under_a_table_are_its_notes(note):
    assert only(f"{BOATS}<p>{note}").footnotes == (note,)


def test_a_linked_note_is_not_also_a_passage():
    marked = BOATS.replace("Otter", "Otter<a href=#n>*</a>")
    page = parse_html(f"{marked}<p>Both float.<p id=n>Built of oak.", "page")
    assert page.tables[0].footnotes == ("Built of oak.",)
    assert [passage.text for passage in page.passages] == ["Both float."]


def test_right_to_left_tables_keep_their_reading_order():
    assert only(BOATS.replace("<table>", "<table dir=rtl>")).rows == GRID


def test_a_collapsed_column_is_left_out():
    columns = '<table><col><col style="visibility:collapse"><col>'
    table = only(f"{columns}<tr><th>a<th>b<th>c<tr><td>1<td>2<td>3</table>")
    assert table.rows == (("a", "c"), ("1", "3"))


def test_an_overshooting_colspan_adds_no_columns():
    table = only(BOATS.replace("</table>", "<tr><td colspan=99>Both float</table>"))
    assert table.rows == (*GRID, ("Both float", "Both float"))


@pytest.mark.parametrize(
    "rules",
    [
        "@media print { .x { display: none } }",
        ".x { display: none } td.x { display: table-cell }",
        ".x { display: none } @media (min-width: 40em) { .x { display: table-cell } }",
        "/* .x { display: none } */",
        ".x:hover { display: none } .. { display: none }",
    ],
)
def test_a_rule_that_may_not_apply_hides_nothing(rules):
    assert only(f"<style>{rules}</style>" + BOATS.replace("<td>4", "<td class=x>4")).rows == GRID


def test_indexes_count_hidden_and_layout_tables_too():
    page = f"<div hidden>{BOATS}</div><nav>{BOATS}</nav><table><tr><td>{BOATS}</table>"
    assert only(page).index == 3


def test_aria_tables_are_numbered_after_the_real_ones():
    grid = """<div role=table><div role=rowgroup>
        <div role=row><span role=columnheader aria-colspan=2>Tides</span></div>
        <div role=row><div><span role=cell>High</span></div><span role=cell>06:10</span></div>
        </div></div>"""
    found = tables(grid + BOATS)
    assert [(table.index, table.rows) for table in found] == [
        (1, (("Tides", "Tides"), ("High", "06:10"))),
        (0, GRID),
    ]


def test_a_data_table_in_a_data_cell_is_also_a_table():
    outer, inner = tables(f"<table><tr><th>Club<th>Fleet<tr><td>Weir<td>{BOATS}</table>")
    assert outer.rows[1] == ("Weir", "Boat Seats Otter 4 Wren 2")
    assert (inner.index, inner.rows) == (1, GRID)


@pytest.mark.parametrize(
    "markup",
    [
        BOATS.replace("<table>", "<table role=presentation>"),
        BOATS.replace("<table>", '<table class="ambox">'),
        BOATS.replace("<table>", '<table class="navbox">'),
        "<table><tr><td><a href=a>Home</a><td><a href=b>News</a>"
        "<tr><td><a href=c>Join</a><td><a href=d>Shop</a></table>",
        "<table><tr><td>Name<td><input><tr><td>Town<td><input></table>",
        "<table><tr><td>Just a box with a notice in it.</table>",
        "<table><tr><th><th><tr><td><td></table>",
        BOATS.replace("<table>", '<table><col span=2 style="visibility:collapse">'),
        "<table><tr><td>•<td>First of all<tr><td>•<td>And then</table>",
        "<table><tr><th colspan=7>May"
        + "".join("<tr>" * (day % 7 == 1) + f"<td>{day}" for day in range(1, 32)),
    ],
)
def test_other_tables_are_not_data(markup):
    assert tables(markup) == ()


@pytest.mark.parametrize(
    "markup",
    [
        BOATS.replace("<table>", '<table class="metadata itembox">'),
        f"<div class=navbar><nav><main>{BOATS}",
        "<table><tr><td>Otter<td>four<tr><td>Wren<td>two</table>",
        "<table><tr><th>Boat<tr><td>Otter<tr><td>Wren</table>",
        "<table><tr><th>Boat<td>Otter<tr><th>Seats<td>4</table>",
        "<table><tr><th>Boat<th>Seats<tr><td>Otter<td>4</table>",
        "<table><tr><td>1<td>Otter<tr><td>2<td>Wren</table>",
    ],
)
def test_plain_and_small_tables_are_data(markup):
    assert len(tables(markup)) == 1


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ("<thead><tr><td>a<td>b<tbody><tr><td>c<td>d", 1),
        ("<tr><td><th>a<tr><th>b<td>1", 1),
        ("<tr><th colspan=2>a<tr><th>b<th>c<tr><td>1<td>2", 2),
        ("<tr><th>a<th>b<tr><th colspan=2>Group<tr><td>1<td>2", 1),
        ("<tr><th>a<td>1<tr><th>b<td>2", 0),
        ("<tr><td><b>a</b><td><b>b</b><tr><td>c<td>d", 1),
        ("<tr><td><td>Year ended<tr><td><td>2019<tr><td>Sales<td>$1,200", 2),
        ("<tr><td>a<td>1<tr><td>b<td>2", 0),
    ],
)
def test_header_rows(rows, count):
    assert only(f"<table>{rows}</table>").header_rows == count


@pytest.mark.parametrize(
    ("markup", "captions"),
    [
        (f"<figure>{BOATS}<figcaption>Our <b>fleet</b></figcaption></figure>", ["Our fleet"]),
        (f"<p>Table 2. Fleet</p>{BOATS}", ["Table 2. Fleet"]),
        (f"{BOATS}<div>Tabelle 2: Flotte</div>", ["Tabelle 2: Flotte"]),
        (f"<h3>Table II</h3><p>Fleet</p>{BOATS}", ["Table II Fleet"]),
        (f"<p>表1 船の数</p>{BOATS}", ["表1 船の数"]),
        (f"<p>Table 2 shows the fleet.</p>{BOATS}", [None]),
        (f"{BOATS}<p>Table 1: A</p>{BOATS}<p>Table 2: B</p>", ["Table 1: A", "Table 2: B"]),
        (f"<p>Table 1: A</p>{BOATS}<p>Table 2: B</p>{BOATS}", ["Table 1: A", "Table 2: B"]),
        (f"{BOATS}<p>Table 2: B</p>{BOATS}", [None, "Table 2: B"]),
    ],
)
def test_captions(markup, captions):
    page = parse_html(markup, "page.html")
    assert [table.caption for table in page.tables] == captions
    assert not {passage.text for passage in page.passages} & set(captions)


def test_linked_footnotes_are_resolved_once_each():
    marks = '<sup><a href="#a">1</a>,<a href="#b%20c">2</a></sup><sup><a href="#a">1</a></sup>'
    notes = """<p><a name="b c"></a>Built in oak.</p><ol><li id=unused>No.
        <li id=a><span class=mw-cite-backlink>^ a b</span> On loan. <a href="#up">↩</a></ol>"""
    assert only(BOATS.replace("Otter", f"Otter{marks}") + notes).footnotes == (
        "On loan.",
        "Built in oak.",
    )


@pytest.mark.parametrize(
    "notes",
    [
        "<a name=n></a>On <i>loan</i>.<br><a name=m></a>Other.",
        "<p><sup><a id=n href=#up>1</a></sup> On loan.</p>",
        "<dl><dt id=n>1</dt> <dd>On loan.<dt>2<dd>Other.</dl>",
    ],
)
def test_a_note_may_follow_its_anchor(notes):
    table = only(BOATS.replace("Otter", "Otter<sup><a href=#n>1</a></sup>") + notes)
    assert table.footnotes == ("On loan.",)


def test_a_broken_rule_costs_no_other():
    sheet = "<style>.. , 1a { display: none } td > .key { display: none }</style>"
    assert only(sheet + BOATS.replace("4", "<i class=key>004</i>4")).rows == GRID


def test_notes_under_a_table_are_its_footnotes():
    table = BOATS.replace("Otter", "Otter (1)").replace("Wren", "Wren<sup>a</sup>")
    notes = "<table><tr><td>(1)<td>On loan from the harbour school.</table>"
    notes += "<p><sup>a</sup> Leaks.<p>Source: the log.<p>(2) Quite another matter."
    page = parse_html(table + notes, "page.html")
    assert page.tables[0].footnotes == (
        "(1) On loan from the harbour school.",
        "^a Leaks.",
        "Source: the log.",
    )
    assert [passage.text for passage in page.passages] == ["(2) Quite another matter."]


def test_title_and_heading_path():
    table = only(f"<title>Club</title><h1>A</h1><h2>B</h2><h3>C</h3><h2>D</h2>{BOATS}")
    assert (table.title, table.headings, table.section) == ("Club", ("A", "D"), 4)


def test_a_filing_s_spacer_cells_stay_in_the_rows_and_leave_the_frame():
    table = only(
        """<table><tr><td><td><td><td><td><td><td>
        <tr><td><td colspan=3>2024<td><td colspan=2>Change
        <tr><td>Sales<td>$<td>1,200<td><td><td>4<td>%
        <tr><td>Costs<td colspan=2>(300<td>)<td><td>(2<td>)%</table>"""
    )
    assert table.rows[2] == ("Sales", "$", "1,200", "", "", "4", "%")
    frame = table.to_pandas()
    assert list(frame.columns) == ["", "2024", "Change"]
    assert frame.to_numpy().tolist() == [["Sales", "$1,200", "4%"], ["Costs", "(300)", "(2)%"]]


def test_compacting_keeps_columns_that_merely_alternate():
    table = only("<table><tr><th>In<th><th>Out<tr><td>5<td><td><tr><td><td><td>5</table>")
    assert table.compact().rows == (("In", "Out"), ("5", ""), ("", "5"))


def test_two_header_rows_make_a_multi_index():
    table = only("<table><tr><th colspan=2>Rain<tr><th>May<th>June<tr><td>07<td>8,5</table>")
    assert table.column_names == ("Rain / May", "Rain / June")
    assert table.to_pandas()["Rain", "May"].tolist() == ["07"]


@pytest.mark.parametrize("opening", ["<font size=2>" * 600, "<div>" * 5000, "<b><span>" * 400])
def test_piles_of_open_tags_are_read(opening):
    assert only(opening + BOATS).rows == GRID


def test_nesting_just_within_the_limit_is_read():
    assert only("<table><tr><td>" * 120 + BOATS).rows == GRID


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><td>" * 200,
        "<div hidden></div>" + "<div>" * 600,
        "<table>" + "<tr><th colspan=1000 rowspan=0>x<td>y" * 500,
        "<table><tr>" + "<th>x" * 10_000 + "<tr><td>y<td>z" * 10_000,
        "<table><tr><th rowspan=0>" + "x" * 100_000 + "<th>y" + "<tr><td>z" * 10_000,
    ],
    ids=["tables", "hidden", "spans", "ragged", "repeats"],
)
def test_pages_past_a_limit_are_refused(markup):
    with pytest.raises(InputError, match=r"page\.html.*limit"):
        tables(markup)


def test_a_document_survives_pickling():
    page = parse_html(f'<p>See <a href="/wiki/Oar">oars</a> too.</p>{BOATS}', "page.html")
    assert pickle.loads(pickle.dumps(page)) == page
