from dataclasses import replace

import pytest

from glossator import Document, Link, Span, read_all
from glossator.readers.formats import read_records
from glossator.readers.io.records import parse_record
from glossator.readers.io.sources import Source
from glossator.render.findings import Findings
from glossator.render.outputs import json_lines

LINE = '{"id": 7, "text": "🚣 b\u2028t", "links": [[2, 5, "Boat"]], "spans": [[2.0, 5]], "x": 1}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n \n"])
def test_every_way_of_saving_gives_the_same_documents(encoding, end):
    expected = Document(
        "a.jsonl", "🚣 b\u2028t", 7, links=(Link(2, 5, "Boat"),), spans=(Span(2, 5),)
    )
    content = (LINE + end + LINE).encode(encoding)
    assert list(read_all(Source("a.jsonl", content))) == [expected, expected]


def test_no_spans_differs_from_an_empty_list():
    source = Source("a.jsonl", b'{"text": "a", "spans": []}\n{"text": "a", "spans": null}')
    assert [document.spans for document in read_all(source)] == [(), None]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "boat"', "not JSON"),
        (b'["boat"]', 'no "text"'),
        (b'{"text": 5}', 'no "text"'),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        (b'{"text": "boat", "spans": [[2, 5]]}', "[2, 5] is outside its text of 4"),
        (b'{"text": "boat", "spans": [[-1, 2]]}', "outside"),
        (b'{"text": "boat", "spans": [[3, 1]]}', "must come after"),
        (b'{"text": "boat", "spans": [0, 4]}', "start and end"),
        (b'{"text": "boat", "spans": [[false, true]]}', "start and end"),
        (b'{"text": "boat", "links": [[0, 4]]}', "[start, end, title]"),
        (b'{"text": "boat", "links": [[0, 9, "Boat"]]}', "link [0, 9] is outside"),
        (b'{"text": "boat", "title": ["a"]}', '"title"'),
        (b"[" * 100_000, "limit"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_line_is_named_and_costs_only_itself(line, cause):
    source = Source("a.jsonl", b'{"text": "one"}\n\n%s\n{"text": "two"}' % line)
    first, error, last = map(parse_record, read_records(source))
    assert (first.text, last.text) == ("one", "two")
    assert str(error).startswith("a.jsonl: line 3: ") and cause in str(error)


def test_what_read_writes_is_read_back_whole(tmp_path):
    written = [
        Document("", "", title="NYC", redirect="New York"),
        Document("", "May be:", title="Mercury", aliases=("Hg",), is_disambiguation=True),
    ]
    path = tmp_path / "pages.jsonl"
    path.write_text(json_lines(row for page in written for row in Findings(page).rows()))
    assert [replace(page, source="") for page in read_all(path)] == written
