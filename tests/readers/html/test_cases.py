"""Small pages of the kinds that go wrong. Beside each is a .json with its tables and the reason."""

import json
from pathlib import Path

import pytest

import glossator

CASES = sorted(
    path for path in Path(__file__).with_name("cases").iterdir() if path.suffix != ".json"
)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_the_tables_are_those_that_a_reader_sees(path):
    wanted = json.loads(path.with_suffix(".json").read_text("utf-8"))
    usual = {other: cell for cell, others in wanted.get("accept", {}).items() for other in others}
    tables = glossator.read(path).tables
    found = [
        {"caption": table.caption, "rows": [[usual.get(c, c) for c in row] for row in table.rows]}
        for table in tables
    ]
    assert found == wanted["tables"], wanted["why"]
    if "header_rows" in wanted:
        assert [table.header_rows for table in tables] == wanted["header_rows"]
