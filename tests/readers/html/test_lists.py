"""An ordered list has the numbers that a reader sees."""

import pytest
from markdown_it import MarkdownIt

import glossator
from glossator.readers.html.page import parse_html

ITEMS = "<li>Cast off<li>Row home"


def text_of(markup):
    return parse_html(markup, "page").text


@pytest.mark.parametrize(
    ("attributes", "first", "second"),
    [
        ("", "1.", "2."),
        ("start=9", "9.", "10."),
        ("start=-1", "-1.", "0."),
        ("start=soon", "1.", "2."),
        ("reversed", "2.", "1."),
        ("type=a start=26", "z.", "aa."),
        ("type=a start=0", "0.", "a."),
        ("type=I start=48", "XLVIII.", "XLIX."),
        ("type=a style='list-style-type: lower-roman'", "i.", "ii."),
        ("class=upperalpha", "A.", "B."),
    ],
)
def test_items_are_numbered_as_a_browser_numbers_them(attributes, first, second):
    assert text_of(f"<ol {attributes}>{ITEMS}</ol>") == f"{first} Cast off\n{second} Row home"


def test_a_value_restarts_the_count_and_a_hidden_item_takes_no_number():
    markup = "<ol><li>Cast off<li hidden>Wait<li>Row<li value=7>Turn<li><li>Moor</ol>"
    assert text_of(markup) == "1. Cast off\n2. Row\n7. Turn\n9. Moor"


def test_the_number_joins_an_item_s_first_line_and_inner_lists_count_for_themselves():
    markup = f"<ul><li>Plan<ol><li><p>Launch<p>Gently<ol type=a>{ITEMS}</ol><li>Rest</ol></ul>"
    assert text_of(markup) == "Plan\n1. Launch\nGently\na. Cast off\nb. Row home\n2. Rest"


def test_steps_with_a_table_in_them_are_numbered():
    table = "<table><tr><th>Boat<th>Seats<tr><td>Otter<td>4</table>"
    page = parse_html(f"<ol><li>Choose a boat:{table}<li>Sign the book.</ol>", "page")
    assert [passage.text for passage in page.passages] == ["1. Choose a boat:", "2. Sign the book."]
    assert page.tables[0].rows == (("Boat", "Seats"), ("Otter", "4"))


@pytest.mark.parametrize(
    "markup",
    [
        f"<ol style='list-style: none'>{ITEMS}</ol>",
        f"<ol class=list-unstyled>{ITEMS}</ol>",
        f"<div class=footnotes><ol>{ITEMS}</ol></div>",
        "<ol><li><a href=a>Cast off</a><li><a href=b>Row home</a></ol>",
    ],
)
def test_menus_notes_and_lists_that_show_no_numbers_get_none(markup):
    assert text_of(markup) == "Cast off\nRow home"


def test_a_number_that_is_typed_is_not_doubled():
    assert text_of("<ol><li>(1) Cast off<li>2.5 miles</ol>") == "(1) Cast off\n2. 2.5 miles"


def test_links_keep_their_places():
    page = parse_html("<ol><li><a href=/wiki/Oar>Oars</a> go in first<li>Row</ol>", "page")
    assert [page.text[start:end] for start, end, _ in page.links] == ["Oars"]


@pytest.mark.parametrize(
    ("attributes", "written", "shown"),
    [
        ("start=3", "3. Cast off\n4. Row home", '<ol start="3">'),
        ("reversed", "- 2\\. Cast off\n- 1\\. Row home", "<li>1. Row home</li>"),
    ],
)
def test_a_chunk_shows_the_same_numbers(attributes, written, shown):
    (chunk,) = glossator.chunks(parse_html(f"<ol {attributes}>{ITEMS}</ol>", "page"))
    assert chunk.text == written
    assert shown in MarkdownIt().render(chunk.text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "1. Cast off\n1. Row home\n"),
        ("a.tex", r"\begin{enumerate}\item Cast off \item Row home\end{enumerate}"),
        ("a.tex", r"\begin{enumerate}\item[1.] Cast off \item[2.] Row home\end{enumerate}"),
        (
            "a.nxml",
            "<article><body><list list-type='order'><list-item><p>Cast off</p></list-item>"
            "<list-item><p>Row home</p></list-item></list></body></article>",
        ),
    ],
)
def test_other_formats_keep_their_numbers(name, content, tmp_path):
    (path := tmp_path / name).write_text(content)
    assert glossator.read(path).text == "1. Cast off\n2. Row home"


def test_a_chunk_never_ends_between_a_number_and_its_item():
    item = "The club pays for " + "the boats and the oars and " * 6 + "the shed."
    page = parse_html(f"<p>One rule holds:<ol><li>{item}</ol>", "page")
    for budget in range(40, 60):
        chunks = glossator.chunks(page, budget=budget, count_tokens=len)
        assert any("1. The club" in chunk.text for chunk in chunks)
