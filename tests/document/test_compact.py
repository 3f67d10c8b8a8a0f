import random

from glossator.document import CellSpan, Note, RowGroup, Table
from glossator.readers.html.page import parse_html


def test_debit_and_credit_under_one_head_stay_apart():
    rows = (("Money",) * 4, ("$", "5", "", ""), ("", "", "$", "7"))
    table = Table(0, rows, 1, spans=(CellSpan(0, 0, 1, 4),)).compact()
    assert table.rows == (("Money", "Money"), ("$5", ""), ("", "$7"))
    assert table.spans == ((0, 0, 1, 2),)


def test_notes_and_groups_follow_their_cells():
    rows = (("", "", ""), ("Home:", "", ""), ("", "", ""), ("Otter", "", "4"), ("Wren", "", "2"))
    notes = (Note("Oak", "a", ((3, 2),)), Note("Ash", "b", ((4, 1),)))
    table = Table(0, rows, notes=notes, row_groups=(RowGroup("Home", 1, 5),)).compact()
    assert table.marked().rows == (("Home:", ""), ("Otter", "4 [a]"), ("Wren [b]", "2"))
    assert table.row_groups == (("Home", 0, 3),)


def test_each_cell_of_a_random_table_shows_once():
    dice = random.Random(0)
    for _ in range(300):
        texts, markup = [], "<table><caption>A</caption>"
        for _ in range(dice.randint(2, 5)):
            markup += "<tr>"
            for _ in range(dice.randint(2, 5)):
                texts.append(dice.choice(["", "", "2", "2", "7"]))
                markup += f"<td colspan={dice.choice([1, 1, 2, 3])}>{texts[-1]}"
        for table in parse_html(markup, "page").tables:
            compact = table.compact()
            repeats = {(r, c + n) for r, c, _, width in compact.spans for n in range(1, width)}
            shown = [
                cell
                for r, row in enumerate(compact.rows)
                for c, cell in enumerate(row)
                if cell and (r, c) not in repeats
            ]
            assert shown == list(filter(None, texts)), markup
