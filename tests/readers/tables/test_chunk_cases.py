"""What a table's chunks must say. Beside each page is a .json with pairs of patterns: the chunks
that match the first must match the second."""

import json
import re
from pathlib import Path

import pytest

import glossator

CASES = sorted(Path(__file__).with_name("cases").glob("*.html"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_chunk_keeps_what_its_rows_need(path):
    wanted = json.loads(path.with_suffix(".json").read_text("utf-8"))
    budget = int(wanted["run"][-1]) if "--budget" in wanted["run"] else 512
    chunks = [chunk.text for chunk in glossator.table_chunks(glossator.read(path), budget=budget)]
    for pattern in wanted["never"]:
        assert not re.search(pattern, "\n".join(chunks)), wanted["why"]
    for where, pattern in wanted["rules"]:
        chosen = [chunk for chunk in chunks if re.search(where, chunk)]
        assert chosen
        assert all(re.search(pattern, chunk) for chunk in chosen), wanted["why"]
