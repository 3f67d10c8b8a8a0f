import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from pyarrow import parquet

import glossator
from glossator import Document, UsageError
from glossator.cli.main import main
from glossator.document import Block, RecognisedWord
from glossator.render.chunks.budget import estimate_tokens

TABLE = "<table><tr><th>Boat<th>Seats<tr><td>Otter<td>4<tr><td>Wren<td>2</table>"
PAGE = f"""<h1>Club</h1><p>We began by the river.</p><h2>Fleet</h2><h3>Boats</h3>
<p>Table 1. Our boats</p>{TABLE}<div data-glossator-page=2><h2>Fees</h2><p>Pay by May.</p></div>"""
BREAD = "The baker kneads the dough and the oven bakes the bread from flour and yeast. "
STARS = "A telescope shows each planet and star in orbit across the night sky. "


def count_words(text):
    return len(text.split())


def chunks_of(source, budget=512, count=count_words):
    document = glossator.read(source.encode()) if isinstance(source, str) else source
    return glossator.chunks(document, budget=budget, count_tokens=count)


def test_prose_stands_under_its_headings_and_a_table_in_its_place():
    opening, table, fees = chunks_of(PAGE)
    assert (opening.text, opening.table) == ("# Club\n\nWe began by the river.", None)
    assert table.text.startswith("# Club\n\n## Fleet > Boats\n\nTable 1. Our boats\n\n| Boat |")
    assert (table.table.index, table.headings) == (0, ("Club", "Fleet", "Boats"))
    assert fees.text == "# Club\n\n## Fees\n\nPay by May."
    assert (fees.headings, fees.page) == (("Club", "Fees"), 2)
    assert glossator.read(PAGE.encode()).text[fees.start : fees.end] == "Pay by May."


def test_a_line_that_only_introduces_a_table_is_no_chunk_of_its_own():
    (chunk,) = chunks_of(f"<p>The table below shows the seats of each boat:</p>{TABLE}")
    assert "> The table below" in chunk.text
    assert chunk.start == 0


def test_a_heading_over_nothing_is_kept_as_text():
    first, second = chunks_of("<h2>One</h2><p>Row.</p><h2>Empty</h2><h2>Two</h2><p>Sail.</p>")
    assert (first.text, second.text) == ("## One\n\nRow.\n\nEmpty", "## Two\n\nSail.")


def test_a_heading_too_long_for_a_label_is_also_given_whole():
    heading, under = chunks_of(f"<title>Club</title><h2>{BREAD * 2}</h2><p>Row.</p>", 40)
    assert heading.text == f"# Club\n\n{BREAD * 2}".strip()
    assert under.text.endswith(" …\n\nRow.")


def test_a_paragraph_that_fits_is_never_cut():
    paragraphs = [(BREAD * 2).strip(), (BREAD * 3).strip(), (STARS * 3).strip()]
    assert [chunk.text for chunk in chunks_of("\n\n".join(paragraphs), 60)] == paragraphs


@pytest.mark.parametrize("gap", ["", "\n\n"])
def test_the_cut_falls_where_the_topic_changes(gap):
    chunks = chunks_of((BREAD + gap) * 7 + (STARS + gap) * 12, 200)
    assert [("baker" in c.text, "planet" in c.text) for c in chunks] == [
        (True, False),
        (False, True),
    ]


def test_a_line_that_ends_in_a_colon_stays_with_what_follows():
    _, second = chunks_of(f"{BREAD * 3}\n\nThe baker says this:\n\n{BREAD * 3}", 60)
    assert second.text.startswith("The baker says this:")


def test_lists_and_code_are_cut_between_lines_and_keep_their_form():
    items = "\n".join(f"item {n} of ours" for n in range(20))
    code = "\n".join(f"    x{n} = a * b  # ```" for n in range(20))
    blocks = Block(0, len(items), "list"), Block(len(items) + 2, len(items + code) + 2, "code")
    chunks = chunks_of(Document("a", f"{items}\n\n{code}", blocks=blocks), 40)
    tokens = [token for chunk in chunks for token in MarkdownIt().parse(chunk.text)]
    assert "".join(t.content for t in tokens if t.type == "fence") == code + "\n"
    assert [t.content for t in tokens if t.type == "inline"] == items.split("\n")


def test_a_transcript_is_cut_between_cues_and_has_their_times():
    cue = "{0}\n00:00:{0:02},000 --> 00:00:{0:02},500\nand so we went on to buoy {0}\n\n"
    chunks = chunks_of("".join(map(cue.format, range(1, 41))), 50)
    assert len(chunks) > 5
    for chunk in chunks:
        buoys = list(map(int, re.findall(r"^and so we went on to buoy (\d+)$", chunk.text, re.M)))
        assert len(buoys) == len(chunk.text.splitlines())
        assert chunk.time == (buoys[0], buoys[-1] + 0.5)


def test_a_scan_has_the_page_of_its_first_word():
    text = f"{BREAD * 2}\n\n{STARS * 2}"
    words = tuple(
        RecognisedWord(*word.span(), page=1 + (word.start() > 2 * len(BREAD)))
        for word in re.finditer(r"\S+", text)
    )
    assert [chunk.page for chunk in chunks_of(Document("a", text, words=words), 32)] == [1, 2]


PIECES = [
    BREAD,
    STARS,
    "\n",
    "\n\n",
    "\r\n",
    " ",
    "x" * 300,
    "渡轮每天开往岛屿。" * 9,
    "# 1. *a*",
    "so " * 80,
]


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=20).map("".join),
    st.integers(32, 200),
    st.sampled_from([estimate_tokens, count_words, len]),
)
def test_chunks_keep_the_budget_and_cover_the_text_once(text, budget, count):
    chunks = chunks_of(Document("a", text, title="A title"), budget, count)
    assert all(count(chunk.text) == chunk.tokens <= budget for chunk in chunks)
    spans = ["".join(text[chunk.start : chunk.end].split()) for chunk in chunks]
    assert "".join(spans) == "".join(text.split())
    for chunk, span in zip(chunks, spans, strict=True):
        assert "".join(chunk.text.replace("\\", "").split()).endswith(span)


def test_a_wrong_call_says_what_to_do():
    with pytest.raises(UsageError, match=r"glossator\.read"):
        glossator.chunks("page.html")
    with pytest.raises(UsageError, match="budget"):
        chunks_of("Text.", 5)


def test_the_command_gives_the_same_chunks_in_every_format(tmp_path, capfd):
    def run(*options):
        assert main(["chunks", str(path), "-j1", *options]) == 0
        return capfd.readouterr().out

    (path := tmp_path / "club.html").write_text(PAGE)
    texts = [chunk.text for chunk in chunks_of(PAGE, count=None)]
    records = list(map(json.loads, run("--format", "jsonl").splitlines()))
    assert [record["text"] for record in records] == texts
    assert [(r["table"], r["page"]) for r in records] == [(None, None), (0, None), (None, 2)]
    assert run("--format", "markdown") == "\n\n---\n\n".join(texts) + "\n"
    assert "Chunk 2  table #0" in run()
    run("--format", "parquet", "-o", f"{tmp_path}/out/")
    rows = parquet.read_table(next((tmp_path / "out").glob("*.parquet"))).to_pylist()
    for row, record in zip(rows, records, strict=True):
        assert all(row[name] == value for name, value in record.items() if name != "kind")


@pytest.mark.parametrize(("repeats", "is_kept"), [(20, False), (1, True)])
def test_page_numbers_go_and_a_count_stays(repeats, is_kept):
    pages = "".join(f"<p>{BREAD * repeats}</p><div>Bakery | {n}</div>" for n in range(3, 9))
    text = " ".join(chunk.text for chunk in glossator.chunks(glossator.read(pages.encode())))
    assert ("Bakery" in text, text.count("kneads")) == (is_kept, 6 * repeats)
