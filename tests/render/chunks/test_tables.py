import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import glossator
from glossator import Table, UsageError
from glossator.explain.tables.gloss import RankedPassage, TableGloss
from glossator.render.chunks.budget import estimate_tokens
from glossator.render.chunks.tables import gloss_chunks

EXAMPLE = Path(__file__).parents[3] / "examples/report.html"
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
ROWS = (("Boat", "Seats"), ("Otter", "4"), ("Wren", "2"))


def gloss(rows=ROWS, passages=(), terms=(), **fields):
    chosen = tuple(RankedPassage(text, 0, len(text), 1.0, True, terms=terms) for text in passages)
    return TableGloss(Table(0, tuple(rows), **{"header_rows": 1} | fields), chosen, chosen)


def count_words(text):
    return len(text.split())


def test_a_chunk_holds_all_that_explains_its_table():
    fields = {"title": "Club", "headings": ("Club", "Fleet", "Boats"), "caption": "Our boats"}
    (chunk,) = gloss_chunks(gloss(passages=["We row."], footnotes=("On loan.",), **fields))
    assert chunk.text == (
        "# Club\n\n## Fleet > Boats\n\nOur boats\n\n"
        "| Boat | Seats |\n| --- | --- |\n| Otter | 4 |\n| Wren | 2 |\n\n- On loan.\n\n> We row."
    )


def test_a_long_table_is_split_between_rows_and_repeats_its_frame():
    rows = [ROWS[0], *((f"Boat{n}", str(n)) for n in range(100))]
    long = gloss(rows, ["We row."], caption="Our boats", footnotes=("On loan.",))
    chunks = gloss_chunks(long, budget=70, count_tokens=count_words)
    assert [(chunk.part, chunk.parts) for chunk in chunks] == [(n, 10) for n in range(1, 11)]
    for chunk in chunks:
        assert chunk.tokens == count_words(chunk.text) <= 70
        assert chunk.text.startswith("Our boats\n\n| Boat | Seats |\n")
        assert chunk.text.endswith("- On loan.\n\n> We row." if chunk.part == 1 else "- On loan.")
    assert [row for c in chunks for row in re.findall(r"\| (Boat\d+) \| (\d+) \|", c.text)] == rows[
        1:
    ]


def test_a_long_passage_gives_the_sentences_that_share_words():
    passage = (
        "The tide was very high all week long. " * 9 + "Otter has four seats. It rained a lot."
    )
    (chunk,) = gloss_chunks(
        gloss(passages=[passage], terms=("otter",)), budget=32, count_tokens=count_words
    )
    assert "> … Otter has four seats." in chunk.text
    assert chunk.tokens <= 32


def test_a_row_too_wide_for_a_chunk_goes_cell_by_cell_under_its_first():
    rows = [("Boat", *(f"Year{n}" for n in range(60))), ("Otter", *map(str, range(60)))]
    chunks = gloss_chunks(gloss(rows), budget=64)
    assert all(chunk.text.startswith("- Boat: Otter\n") for chunk in chunks)
    found = [pair for chunk in chunks for pair in re.findall(r"Year(\d+): (\d+)", chunk.text)]
    assert found == [(str(n), str(n)) for n in range(60)]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.integers(32, 300),
    st.sampled_from([estimate_tokens, count_words, lambda text: len(text) // 3]),
    st.integers(0, 2),
    st.lists(st.sampled_from([0, 1, 2, 5, 90]), min_size=16, max_size=16),
)
def test_no_chunk_passes_the_budget_and_no_word_is_lost(budget, count, header_rows, sizes):
    title, heading, passage, caption, first, second, *cells = (
        " ".join(f"w{number}x{n}" for n in range(size)) for number, size in enumerate(sizes)
    )
    rows = list(zip(cells[::2], cells[1::2], strict=True))
    fields = {
        "title": title,
        "headings": (heading,),
        "caption": caption,
        "header_rows": header_rows,
    }
    whole = gloss(rows, [passage], footnotes=(first, second), **fields)
    chunks = gloss_chunks(whole, budget=budget, count_tokens=count)
    assert all(count(chunk.text) <= budget for chunk in chunks)
    kept = {word for chunk in chunks for word in re.findall(r"\w+", chunk.text)}
    assert set(" ".join([caption, first, second, *cells]).split()) <= kept


MARKUP = [
    *"\\`*_[]()<>|~#!&-+=:. a1",
    "&amp;",
    "<b>",
    "<1@a.b>",
    "```",
    "1.",
    "\n",
    "---",
    "http://a.b",
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=7).map("".join).filter(str.strip))
def test_markup_stays_text_wherever_it_stands(text):
    flat = " ".join(text.split())
    rows = [(text, "x"), ("y", text)]
    (chunk,) = gloss_chunks(gloss(rows, [flat], title=text, caption=text, footnotes=(text,)))
    blocks = [token.children for token in PARSER.parse(chunk.text) if token.type == "inline"]
    assert {child.type for children in blocks for child in children} == {"text"}
    read = ["".join(child.content for child in children) for children in blocks]
    assert read == [flat, flat, flat, "x", "y", flat, flat, flat]


@pytest.mark.parametrize("text", ["[a]: /b", "[a\nb]: /c", "[a](/b) ![a](/b)", "[a\\]: /b"])
def test_brackets_make_no_link(text):
    (chunk,) = glossator.chunks(glossator.Document("a", text))
    assert PARSER.render(chunk.text) == f"<p>{text}</p>\n"


def test_harmless_signs_are_not_escaped():
    (chunk,) = gloss_chunks(gloss([ROWS[0], ("R&D snake_case", "<0.05")]))
    assert "| R&D snake_case | <0.05 |" in chunk.text


def test_chunks_of_a_page_take_the_options_of_explain_tables():
    page = glossator.read(EXAMPLE)
    chunks = glossator.table_chunks(page, top=1)
    assert [chunk.table for chunk in chunks] == list(page.tables)
    assert [chunk.text.count("\n> ") for chunk in chunks] == [1, 1]
    with pytest.raises(UsageError, match="budget"):
        glossator.table_chunks(page, budget=5)


@pytest.mark.parametrize(
    "cell",
    [
        "The ferry sailed on most days",
        "Der Fährverkehr wurde sturmbedingt eingestellt",
        "Prom kursował codziennie przez cieśninę",
        "Lautta liikennöi saarelle päivittäin",
        "המעבורת הפליגה בכל יום",
        "Паром ходив щодня",
        "여객선은 매일 섬으로 운항했다",
        "渡轮每天开往岛屿",
        "1,204.50 (−3.1%)",
    ],
)
def test_the_default_count_keeps_the_budget_of_a_real_tokeniser(cell):
    encode = pytest.importorskip("llama_index.core.utils").get_tokenizer()  # cl100k, packaged
    chunks = gloss_chunks(gloss([("Day", "Log"), *((str(n), cell) for n in range(99))]), budget=256)
    assert 100 < max(len(encode(chunk.text)) for chunk in chunks) <= 256


def test_a_tokeniser_is_not_a_counter():
    with pytest.raises(UsageError, match="must give a number"):
        gloss_chunks(gloss(), count_tokens=str.split)
