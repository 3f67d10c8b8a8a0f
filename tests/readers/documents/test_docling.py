import json

import pytest
from docling_core.types import doc

import glossator


def on_page(number):
    box = doc.BoundingBox(l=10, t=700, r=300, b=600, coord_origin="BOTTOMLEFT")
    return doc.ProvenanceItem(page_no=number, bbox=box, charspan=(0, 0))


def cell(text, row, column, height=1, width=1):
    return doc.TableCell(
        text=text,
        start_row_offset_idx=row,
        end_row_offset_idx=row + height,
        start_col_offset_idx=column,
        end_col_offset_idx=column + width,
        column_header=row < 2,
    )


@pytest.fixture
def report():
    report = doc.DoclingDocument(name="report")
    for number in (1, 2):
        report.add_page(number, doc.Size(width=600, height=800))
    report.add_title("Ferries", prov=on_page(1))
    report.add_text("page_header", "Annual report", prov=on_page(1))
    report.add_heading("Fares", prov=on_page(1))
    report.add_text("text", "Table 1 gives the <new> fares.", prov=on_page(1))
    report.add_text("text", "A tick label", parent=report.add_picture(prov=on_page(1)))
    cells = [cell("Route", 0, 0, height=2), cell("Fare", 0, 1, width=2)]
    cells += [cell("Day", 1, 1), cell("Night", 1, 2), cell("North", 2, 0), cell("6.00", 2, 2)]
    caption = report.add_text("caption", "Table 1. Fares", prov=on_page(2))
    data = doc.TableData(num_rows=3, num_cols=3, table_cells=cells)
    table = report.add_table(data, caption=caption, prov=on_page(2))
    table.footnotes.append(report.add_text("footnote", "Bicycles are free.").get_ref())
    return report


def test_a_table_has_its_spans_caption_notes_headings_page_and_box(report):
    document = glossator.read(report)
    (table,) = document.tables
    assert table.column_names == ("Route", "Fare / Day", "Fare / Night")
    assert table.rows[2] == ("North", "", "6.00")
    assert (table.caption, table.footnotes) == ("Table 1. Fares", ("Bicycles are free.",))
    assert (table.title, table.headings) == ("Ferries", ("Ferries", "Fares"))
    assert (table.page, table.box) == (2, (10, 100, 300, 200))
    assert [(p.text, p.page) for p in document.passages] == [("Table 1 gives the <new> fares.", 1)]


def test_the_json_gives_what_the_object_does(report, tmp_path):
    report.save_as_json(tmp_path / "report.json")
    (found,) = glossator.read_all(tmp_path)
    assert (found.text, found.tables) == (
        glossator.read(report).text,
        glossator.read(report).tables,
    )


def test_cells_that_overlap_keep_their_text_and_their_column(report):
    report.tables[0].data.table_cells[4].end_col_offset_idx = 3
    assert glossator.read(report).tables[0].rows[2] == ("North", "North", "6.00")


def test_a_circle_of_references_ends(report):
    fields = report.export_to_dict()
    fields["texts"][0]["children"] = [{"$ref": "#/texts/0"}]
    assert glossator.read(json.dumps(fields).encode()).text.count("Ferries") == 1


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda fields: fields["texts"].clear(), "whole DoclingDocument"),
        (lambda fields: fields["tables"][0]["data"].update(num_rows=10**9), "limit"),
    ],
)
def test_bad_json_is_refused(report, spoil, message):
    spoil(fields := report.export_to_dict())
    with pytest.raises(glossator.InputError, match=message):
        glossator.read(json.dumps(fields).encode())


def test_headings_on_one_level_nest_by_their_numbers():
    report = doc.DoclingDocument(name="report")
    report.add_title("Ferries")
    for heading in ("2 Fares", "2.1 Day", "Example", "2.2 Night", "References"):
        report.add_heading(heading)
        report.add_text("text", "The boats sail.")
    assert [chunk.headings[1:] for chunk in glossator.chunks(glossator.read(report))] == [
        ("2 Fares",),
        ("2 Fares", "2.1 Day"),
        ("2 Fares", "2.1 Day", "Example"),
        ("2 Fares", "2.2 Night"),
        ("References",),
    ]


def test_a_numbered_item_keeps_its_marker():
    steps = doc.DoclingDocument(name="steps")
    steps.add_list_item("Cast off", enumerated=True, marker="(a)", parent=steps.add_list_group())
    assert glossator.read(steps).text == "(a) Cast off"
