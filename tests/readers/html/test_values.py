"""A cell or a sentence says what a reader takes it to say, and two things never fuse."""

import pytest

from glossator import InputError
from glossator.readers.html.page import parse_html

BOATS = "<table><tr><th>Boat<th>Seats<tr><td>Otter<td>4<tr><td>Wren<td>2</table>"
HALF = "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"
TEXTS = [
    ("10<sup>−3</sup>", "10^−3"),
    ("2<sup>n+1</sup>", "2^(n+1)"),
    ("10<sup>3</sup>5", "10^3 5"),
    ("kg m<sup>-2</sup>", "kg m⁻²"),
    ("m<sup>2</sup>/s", "m²/s"),
    ("21<sup>st</sup>", "21st"),
    ("$4<sup>99</sup>", "$4.99"),
    ("2<sup>1</sup>/<sub>2</sub>", "2 1/2"),
    ("101<sub>2</sub> log<sub>2</sub>8 H<sub>2</sub>O", "101₂ log₂8 H2O"),
    ("10<span style='vertical-align:super'>3</span>", "10^3"),
    ("10<span style='position:relative;top:-3pt'>3</span>", "10^3"),
    ("1<span class=sr-only>+</span><span>1</span>⁄2", "1 1⁄2"),
    ("12<sup class=reference><a href=#n>[1]</a></sup>34", "12 34"),
    (f"2{HALF}", "2 1/2"),
    (
        "<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac></math>",
        "(a+1)/2",
    ),
    ("<math><msqrt><mn>2</mn></msqrt></math>", "√2"),
    (f"<span class=mwe-math-element><span style='display:none'>{HALF}</span><img></span>", "1/2"),
    (f"<span class=MathJax><nobr>12</nobr>{HALF}</span><script type=math/tex>x</script>", "1/2"),
    ("<script type='math/tex'>x^2</script>", "x^2"),
    ("<s>24</s>19", "~~24~~ 19"),
    ("<del><s>24</s></del>19", "~~24~~ 19"),
    ("<span style='text-decoration:line-through'>24</span>19", "~~24~~ 19"),
    ("<span style='display:inline-flex'><span>1</span><span>2</span></span>", "1 2"),
    ("<span class=gone>9</span>12", "12"),
    ("<ruby>弘<rt>ひろ</rt></ruby>前", "弘前"),
]
SHEET = "<style>.gone { display: none } .below { display: block }</style>"


def cell(content):
    return parse_html(SHEET + BOATS.replace("Otter", content), "page").tables[0].rows[1][0]


@pytest.mark.parametrize(("content", "text"), TEXTS)
def test_in_a_cell_and_in_prose(content, text):
    assert cell(content) == text
    assert parse_html(f"{SHEET}<p>It is {content} now.", "page").text == f"It is {text} now."


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("12<span class=below>34</span>", "12 34"),
        ("<i class='fa fa-check fa-2x'></i>", "✓"),
        ("<i class=material-icons>close</i>", "✗"),
        ("<img src='/img/tick.png'>", "✓"),
        ("<i class='fa fa-check'></i><span class=sr-only>Yes</span>", "Yes"),
        ("<a href=/fr title=France><img alt='' src=f.png></a>", "France"),
        ("<img alt=France> Prost", "Prost"),
        ("<img alt=IMG_0012.jpg>", ""),
        ("1<input value=2>", "1 2"),
        ("<textarea>Oak</textarea>", "Oak"),
        ("<input type=PASSWORD value=a><input type=hidden value=b><input hidden value=c>", ""),
        ("<img alt=Yes style='visibility:hidden'>", ""),
        ("<span class=d-md-none>Boat: </span>Otter", "Otter"),
        ("<b>Boat</b> A", "Boat A"),
    ],
)
def test_pictures_fields_and_labels(content, text):
    assert cell(content) == text


@pytest.mark.parametrize(
    ("markup", "count"),
    [
        (f"<div class='tab-pane' style='display:none'>{BOATS}</div>", 1),
        (f"<button aria-controls=a>More</button><div id=a hidden>{BOATS}</div>", 1),
        (f"<details><summary>More</summary>{BOATS}</details>", 1),
        (f"<div hidden>{BOATS}</div>", 0),
        (f"<dialog>{BOATS}</dialog>", 0),
        (f"<div class='modal fade'>{BOATS}</div>", 0),
        (f"<div class='modal show'>{BOATS}</div>", 1),
        (
            "<table><tr><th><a href=a>« Previous</a><th><a href=b>Next »</a><tr><td>A<td>B</table>",
            0,
        ),
    ],
)
def test_what_a_click_opens_is_content_and_the_site_s_furniture_is_not(markup, count):
    assert len(parse_html(markup, "page").tables) == count


def test_a_tab_s_label_heads_only_its_own_table():
    tabs = (
        "<button role=tab>Old</button><button role=tab>New</button>"
        + f"<div role=tabpanel>{BOATS}</div>" * 2
    )
    found = parse_html(f"<h1>Fleet</h1><div>{tabs}</div>{BOATS}", "page").tables
    assert [table.headings for table in found] == [("Fleet", "Old"), ("Fleet", "New"), ("Fleet",)]


def test_a_body_with_a_hidden_copy_of_its_header_is_one_table():
    head = "<thead><tr><th>Boat<th>Seats</thead>"
    (table,) = parse_html(f"<table>{head}</table><table>{head}<tr><td>Otter<td>4", "page").tables
    assert (table.index, table.rows) == (1, (("Boat", "Seats"), ("Otter", "4")))


def test_numbered_code_is_code_without_its_numbers():
    listing = "<td class=linenos><pre>1\n2</pre><td class=code><pre>if a:\n    b()</pre>"
    page = parse_html(f"<table class=highlighttable><tr>{listing}</table>", "page")
    assert (page.tables, page.text, page.blocks[0].kind) == ((), "if a:\n    b()", "code")


def test_a_page_of_too_many_elements_is_refused_before_it_is_parsed():
    with pytest.raises(InputError, match=r"page\.html.*limit of 5,000,000 elements"):
        parse_html("<p>a" * 5_000_001, "page.html")
