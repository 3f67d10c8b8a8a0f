from datetime import date
from io import BytesIO

import openpyxl

import glossator


def book_of(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def read(book):
    book.save(file := BytesIO())
    return glossator.read(file.getvalue())


def test_values_are_as_shown_and_what_is_hidden_is_left_out():
    book = book_of(["Day", "Share", "Fare"], [date(2020, 1, 2), 0.125, 1234.5], ["x", 1, 2])
    sheet = book.active
    sheet["B2"].number_format, sheet["C2"].number_format = "0.0%", '"$"#,##0.00'
    sheet.row_dimensions[3].hidden = True
    hidden = book.create_sheet("Workings")
    hidden["A1"], hidden.sheet_state = "Unseen", "hidden"
    document = read(book)
    assert document.tables[0].rows == (
        ("Day", "Share", "Fare"),
        ("2020-01-02", "12.5%", "$1,234.50"),
    )
    assert "Unseen" not in document.text


def test_tables_one_under_another_have_their_own_titles_and_notes():
    fares, boats = [["Route", "Fare"], ["North", 4]], [["Boat", "Seats"], ["Tern", 80]]
    book = book_of(["Fares"], [], *fares, ["Source: the harbour."], [], ["Fleet"], *boats)
    found = [(t.caption, t.rows[1], t.footnotes) for t in read(book).tables]
    assert found == [
        ("Fares", ("North", "4"), ("Source: the harbour.",)),
        ("Fleet", ("Tern", "80"), ()),
    ]


def test_empty_rows_and_columns_within_a_statement_leave_it_one_table():
    rows = [["Item", None, 2023, None, 2024], [], ["Cash", None, 5, None, 6], [], ["Debts"]]
    (table,) = read(book_of(*rows, ["Loans", None, 7, None, 8])).tables
    assert table.rows == (
        ("Item", "2023", "2024"),
        ("Cash", "5", "6"),
        ("Debts", "", ""),
        ("Loans", "7", "8"),
    )


def test_tables_side_by_side_are_told_apart():
    book = book_of(["Route", "Fare", None, "Boat", "Seats"], ["North", 4, None, "Tern", 80])
    assert [table.column_names for table in read(book).tables] == [
        ("Route", "Fare"),
        ("Boat", "Seats"),
    ]


def test_merged_cells_make_a_header_of_two_rows():
    book = book_of(["Route", "Fare"], [None, "Day", "Night"], ["North", 4, 5])
    book.active.merge_cells("A1:A2")
    book.active.merge_cells("B1:C1")
    assert read(book).tables[0].column_names == ("Route", "Fare / Day", "Fare / Night")


def test_a_sheet_of_remarks_is_prose_under_its_name():
    book = book_of(["These fares were taken from the harbour's own books."])
    book.active.title = "About"
    book.create_sheet("Fares").append(["Route", "Fare"])
    assert read(book).passages[0].headings == ("About",)


def test_a_row_of_units_is_part_of_the_header():
    book = book_of(["Boat", "Length", "Speed"], [None, "(m)", "[knots]"], ["Tern", 30, 12])
    assert read(book).tables[0].header_rows == 2


def test_empty_rows_among_words_or_dates_begin_no_table():
    people = book_of(
        ["Name", "Town", "Role"], ["Ann", "Ayr", "Cook"], [], ["Cy", "Deal"], ["Di", "Rye", "Mate"]
    )
    days = book_of(["Day", "Pier"], [date(2020, 1, 1), "Open"], [], [], [date(2020, 1, 2), "Shut"])
    assert [len(table.rows) for book in (people, days) for table in read(book).tables] == [4, 3]


def test_a_title_takes_in_its_subtitle():
    book = book_of(["Acme"], ["Income"], ["(in millions)"], [None, 2023], ["Sales", 4], ["Tax", 1])
    (table,) = read(book).tables
    assert (table.caption, table.units) == ("Acme. Income", "in millions")
