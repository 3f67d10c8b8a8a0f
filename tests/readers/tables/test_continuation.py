"""A table that goes on from the one before it has that one's header."""

import pytest

import glossator
from glossator.readers.html.page import parse_html

HEADER = ("Boat", "2023", "2024")
FIRST = """<p>(In thousands)</p><table><tr><th>Boat<th>2023<th>2024
<tr><td>Otter<td>41<td>45<tr><td>Wren<td>12<td>9</table>"""
ROWS = "<tr><td>Swift<td>7<td>8<tr><td>Tern<td>30<td>31"


def last_of(markup):
    return parse_html(FIRST + markup, "page").tables[-1]


@pytest.mark.parametrize(
    "opening",
    [
        "<table>",
        "<p>14</p><hr><p><a href=#top>Table of Contents</a></p><table>",
        "<p>14</p><h2>Acme Ltd</h2><h3>Trips by boat (continued)</h3><table>",
        "<p>Continued on next page</p><table>",
        "<table><caption>Trips, cont.</caption>",
    ],
)
def test_the_header_and_units_are_inherited_and_the_grid_stays_as_drawn(opening):
    table = last_of(f"{opening}{ROWS}</table>")
    assert (table.continues, table.inherited_header, table.scale) == (0, (HEADER,), 1000)
    assert (table.rows[0], table.header_rows) == (("Swift", "7", "8"), 0)
    assert table.column_names == HEADER


@pytest.mark.parametrize(
    "markup",
    [
        f"<p>Visitors rowed these:</p><table>{ROWS}</table>",
        f"<h2>Canoes</h2><table>{ROWS}</table>",
        f"<table><caption>Canoes</caption>{ROWS}</table>",
        f"<table><caption>Table 9 (continued)</caption>{ROWS}</table>",
        f"<p>(continued)</p><table><tr><th>Boat<th>2025<th>2026{ROWS}</table>",
        "<p>(continued)</p><table><tr><td>Swift<td>7<tr><td>Tern<td>30</table>",
        "<table><tr><td>Swift<td>blue<td>8<tr><td>Tern<td>red<td>31</table>",
    ],
)
def test_another_table_inherits_nothing(markup):
    table = last_of(markup)
    assert (table.index, table.continues, table.inherited_header) == (1, None, ())


def test_a_third_piece_has_the_header_too():
    table = last_of(f"<table>{ROWS}</table>" * 2)
    assert (table.continues, table.inherited_header) == (1, (HEADER,))


def test_a_piece_may_be_padded_otherwise_and_its_notes_and_groups_follow_their_rows():
    table = last_of("""<p>(Continued)</p><table><tr><td>Hired:<td><td><td><td>
    <tr><td>Swift<td>$<td>7<td><td>8<sup>a</sup><tr><td>Tern<td><td>30<td><td>31</table>
    <p><sup>a</sup> Estimated.""").compact()
    assert table.marked().rows == (
        HEADER,
        ("Hired:", "", ""),
        ("Swift", "$7", "8 [a]"),
        ("Tern", "30", "31"),
    )
    assert (table.header_rows, table.row_groups) == (1, (("Hired", 1, 4),))
    assert table.compact() == table


def test_the_record_the_chunk_and_the_frame_have_the_header():
    page = parse_html(f"{FIRST}<table>{ROWS}</table>", "page")
    record = glossator.explain_tables(page)[1].to_dict()
    assert (record["continues"], record["inherited_header"]) == (0, [list(HEADER)])
    assert "| Boat | 2023 | 2024 |\n| --- | --- | --- |\n| Swift" in glossator.chunks(page)[-1].text
    assert page.tables[1].to_pandas()["2024"].tolist() == ["8", "31"]


def test_percentages_do_not_inherit_the_units():
    table = last_of("<table><tr><td>Otter<td>77%<td>83%<tr><td>Wren<td>23%<td>17%</table>")
    assert (table.inherited_header, table.units) == ((HEADER,), None)
