import json

import pytest

import glossator

FRAME = ["<div>\n<style scoped>\n\n th {color: red}\n</style>\n<table><thead>\n\n"]
FRAME += ["    <tr><th>Route</th><th>Fare</th></tr></thead>\n\n    <tr><td>North</td><td>4.50</td>"]
FRAME += ["</tr></table></div>"]


def test_markdown_cells_and_html_outputs_give_tables_and_code_stays_code():
    cells = [
        {"cell_type": "markdown", "source": ["# Ferries\n", "| A | B |\n|-|-|\n| 1 | 2 |"]},
        {"cell_type": "markdown", "source": "Fares rose by a café’s worth."},
        {
            "cell_type": "code",
            "source": ["# no heading\n", "\n", "print('<table>')"],
            "outputs": [{"data": {"text/html": FRAME, "text/plain": "Route Fare"}}, {"text": "x"}],
        },
    ]
    document = glossator.read(json.dumps({"cells": cells, "nbformat": 4}).encode())
    assert document.title == "Ferries"
    assert [table.rows for table in document.tables] == [
        (("A", "B"), ("1", "2")),
        (("Route", "Fare"), ("North", "4.50")),
    ]
    assert document.tables[1].headings == ("Ferries",)
    assert "café’s worth" in document.text
    assert "print('<table>')" in document.text


def test_json_of_another_shape_is_refused(tmp_path):
    (path := tmp_path / "old.ipynb").write_text('{"worksheets": []}')
    with pytest.raises(glossator.InputError, match="notebook of format 4"):
        glossator.read(path)
