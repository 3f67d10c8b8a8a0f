"""Each note is tied to its cells, and to no other table."""

import pytest

from glossator.readers.html.page import parse_html


def boats(otter="4", wren="2", more=""):
    return (
        f"<table><tr><th>Boat<th>Seats<tr><td>Otter<td>{otter}<tr><td>Wren<td>{wren}{more}</table>"
    )


def only(markup):
    (table,) = parse_html(markup, "page").tables
    return table


@pytest.mark.parametrize(
    ("cell", "below", "value", "mark"),
    [
        ("4<sup>1</sup>", "<p><sup>1</sup>On loan.", "4", "1"),
        ("4¹", "<p>1 On loan.", "4", "1"),
        ("4<sup>e</sup>", "<p><sup>e</sup> On loan.", "4", "e"),
        ("4 (a)", "<p>(a) On loan.", "4 (a)", "a"),
        ("4**", "<p>**On loan.", "4**", "**"),
        ("4 [note 2]", "<p>Note 2: On loan.", "4 [note 2]", "2"),
        ("4<sup>3</sup>", "<ol start=3><li>On loan.</ol>", "4", "3"),
        ("4<sup>b</sup>", "<ol type=a start=2><li>On loan.</ol>", "4", "b"),
        ("4<sup>1</sup>", "<table><tr><td>1<td>On loan.</table>", "4", "1"),
        ("4*", f"<p>{'Both boats float. ' * 9}<p>* On loan.", "4*", "*"),
        ("4 (1)", "<div>17</div><div>Table of Contents</div><p>(1) On loan.", "4 (1)", "1"),
        ("4<sup><a href=#n>[7]</a></sup>", "<h2>Notes</h2><p id=n>On loan.", "4", "7"),
    ],
)
def test_a_note_has_its_mark_and_its_cell(cell, below, value, mark):
    page = parse_html(boats(cell) + below, "page")
    (table,) = page.tables
    assert table.notes == (("On loan.", mark, ((1, 1),)),)
    assert table.rows[1][1] == value
    assert not any("loan" in passage.text for passage in page.passages)


def test_notes_that_run_on_are_cut_at_their_marks():
    table = only(
        boats("4<sup>a,b</sup>", "2<sup>b</sup>") + "<p><sup>a</sup>Oak.<br><sup>b</sup>Ash."
    )
    assert table.notes == (("Oak.", "a", ((1, 1),)), ("Ash.", "b", ((1, 1), (2, 1))))
    assert table.marked().rows[1:] == (("Otter", "4 [a] [b]"), ("Wren", "2 [b]"))


def test_a_power_and_a_negative_amount_are_no_marks():
    table = only(boats("4 m<sup>2</sup>", "(2)", "<tr><td>Swift (2)<td>7") + "<p>(2) On loan.")
    assert table.notes[0].cells == ((3, 0),)
    assert table.rows[1][1] == "4 m²"


def test_notes_in_the_last_rows_stay_in_the_grid_and_leave_the_compact_table():
    table = only(boats("4*", more="<tr><td colspan=2>* On loan.<tr><td colspan=2>Source: log"))
    assert (len(table.rows), table.note_rows, len(table.compact().rows)) == (5, 2, 3)
    assert table.notes == (("On loan.", "*", ((1, 1),)), ("Source: log", None, ()))


def test_stacked_tables_take_their_own_of_the_notes_below_them():
    notes = "<p>(1) Oak.<p>(2) Ash.<p>(3) Elm."
    found = parse_html(boats("4 (1)", "2 (2)") + boats("4 (1)", "2 (3)") + notes, "page").tables
    assert [[note.text for note in t.notes] for t in found] == [["Oak.", "Ash."], ["Oak.", "Elm."]]


def test_a_list_under_a_table_without_marks_is_prose():
    page = parse_html(f"{boats()}<ol><li>Choose a boat.<li>Pay at the hut.</ol>", "page")
    assert (page.tables[0].notes, len(page.passages)) == ((), 1)


def test_a_mark_covers_its_cell_s_span():
    rows = "<tr><td rowspan=2>Otter<sup><a href=#n>1</a></sup><td>4<tr><td>5"
    table = only(f"<table><tr><th>Boat<th>Seats{rows}</table><p id=n>On loan.")
    assert table.notes[0].cells == ((1, 0), (2, 0))


def test_a_converter_may_declare_a_note():
    assert only(f"{boats()}<p data-glossator-note>Both float.").footnotes == ("Both float.",)


@pytest.mark.parametrize(
    ("above", "cell", "below"),
    [
        ("Dues* are low.", "4", "<p>* Set in May."),
        ("Dues are low.<sup>3</sup>", "4", "<p><sup>3</sup> Set in May."),
        ("Dues² are low.", "4", "<p data-glossator-note>2 Set in May."),
        ("Dues<sup><a href=#n>1</a></sup> are low.", "4 (1)", "<ol><li id=n>Set in May.</ol>"),
        ("Dues<sup><a href=#n>1</a></sup> are low.", "4", "<p>Notes:<p id=n>Set in May."),
    ],
)
def test_a_footnote_to_the_prose_is_not_the_note_of_the_table_above_it(above, cell, below):
    page = parse_html(f"<p>{above}</p>{boats(cell)}{below}", "page")
    assert page.tables[0].footnotes == ()
    assert page.passages[-1].text.endswith("Set in May.")


def test_the_page_s_footnote_may_follow_the_table_s_own():
    notes = "<p><sup>1</sup> On loan.<p><sup>2</sup> Set in May."
    table = only(f"<p>Dues<sup>2</sup> are low.</p>{boats('4<sup>1</sup>')}{notes}")
    assert [note.text for note in table.notes] == ["On loan."]


@pytest.mark.parametrize(
    ("above", "cell", "mark"),
    [
        ("<p>Dues* are low.</p>", "4*", "*"),
        ("<h2>Our boats*</h2>", "4", "*"),
        ("<p>We have these boats*:</p>", "4", "*"),
        ("<p>Dues are 2*3 or 2 * 4 pounds.</p>", "4", "*"),
        ("<p>The shed has 40 m².</p>", "4", "²"),
    ],
)
def test_a_note_stays_the_table_s_unless_only_the_prose_has_its_mark(above, cell, mark):
    assert only(f"{above}{boats(cell)}<p>{mark} On loan.").notes[0].text == "On loan."
