"""What is made of the engine's regions, which are set by hand here."""

from itertools import accumulate, count
from random import Random

import pytest

from glossator.readers.documents.pdf.document import document_of
from glossator.readers.documents.pdf.layout import (
    Box,
    Kind,
    Layout,
    Line,
    Region,
    Sheet,
    Word,
    around,
)

COLUMN, ROW = 100, 14
HEADER = ("Route", "Fare")
NORTH, SOUTH = ("North", "4.50"), ("South", "6.00")
BODY = "The ferries sail from the old harbour on every day of the year and call at the islands."


def line(text, left, top, page, size=10):
    words = text.split()
    starts = accumulate((len(word) + 0.6 for word in words), initial=0)
    sheet = Sheet(page, 600, 800)
    placed = tuple(
        Word(word, word, Box(left + 4 * at, top, left + 4 * (at + len(word)), top + size), sheet)
        for word, at in zip(words, starts, strict=False)
    )
    return Line(placed, around(word.box for word in placed), size, False, False)


def text(lines, top, left=50, page=1, kind=Kind.TEXT, size=10):
    found = [line(each, left, top + 12 * n, page, size) for n, each in enumerate(lines.split("\n"))]
    return Region(kind, Sheet(page, 600, 800), found)


def table(rows, top, left=50, page=1, step=ROW):
    lines = [
        line(cell, left + COLUMN * column, top + step * number, page)
        for number, row in enumerate(rows)
        for column, cell in enumerate(row)
        if cell
    ]
    row_edges = [top + step * number - 1 for number in range(1, len(rows))]
    column_edges = [left + COLUMN * column - 5 for column in range(1, max(map(len, rows)))]
    return Region(Kind.TABLE, Sheet(page, 600, 800), lines, row_edges, column_edges)


def read(*regions):
    numbers = sorted({region.sheet.number for region in regions})
    pages = [[region for region in regions if region.sheet.number == n] for n in numbers]
    return document_of(Layout(pages, "", None), "a.pdf")


def prose(document):
    return [passage.text for passage in document.passages]


@pytest.mark.parametrize(
    "regions",
    [
        lambda: [text("Table 1. Fares", 180), table([HEADER, NORTH], 200)],
        lambda: [text("Table 1. Fares", 235), table([HEADER, NORTH], 200)],
        lambda: [text("Table 1.\nFares", 200), table([HEADER, NORTH], 200, left=120)],
        lambda: [text("Table 1.", 170), text("Fares", 184), table([HEADER, NORTH], 200)],
        lambda: [table([["Table 1. Fares"], HEADER, NORTH], 200)],
        lambda: [text("Table 1. Fares", 700), table([HEADER, NORTH], 100, page=2)],
    ],
    ids=["above", "below", "beside", "in two", "in the table", "on the page before"],
)
def test_a_caption_is_tied_to_its_table(regions):
    (found,) = read(*regions()).tables
    assert (found.caption, found.rows) == ("Table 1. Fares", (HEADER, NORTH))


def test_small_type_under_a_table_is_its_note_and_prose_is_not():
    note = text("Bicycles are free.", 230, size=8)
    document = read(table([HEADER, NORTH], 200), note, text(BODY, 244))
    assert (document.tables[0].footnotes, prose(document)) == (("Bicycles are free.",), [BODY])


@pytest.mark.parametrize(
    "rest",
    [
        lambda: [table([HEADER, SOUTH], 100, page=2)],
        lambda: [table([SOUTH], 100, page=2)],
        lambda: [table([HEADER, SOUTH], 100, left=320)],
        lambda: [
            text(BODY, 100, page=2),
            text("Table 1. Cont.", 280, page=2),
            table([HEADER, SOUTH], 300, page=2),
        ],
    ],
    ids=["header again", "no header", "next column", "after prose"],
)
def test_a_broken_table_is_rejoined(rest):
    (found,) = read(text("Table 1. Fares", 640), table([HEADER, NORTH], 660), *rest()).tables
    assert (found.rows, found.page) == ((HEADER, NORTH, SOUTH), 1)


@pytest.mark.parametrize("between", ["Table 2. Later fares", "Fares rose later."])
def test_a_table_after_a_caption_or_prose_is_a_new_one(between):
    second = text(between, 100, page=2), table([HEADER, SOUTH], 120, page=2)
    assert len(read(table([HEADER, NORTH], 660), *second).tables) == 2


def test_a_group_head_spans_the_columns_that_its_rule_reaches():
    region = table([("Route", "Fare"), ("", "Day", "Night"), ("North", "4", "5")], 200)
    region.rules = [Box(150, 212, 275, 212), Box(50, 226, 275, 226)]
    assert read(region).tables[0].column_names == ("Route", "Fare / Day", "Fare / Night")


def test_a_wrapped_cell_stays_in_its_row_and_a_missed_column_is_found():
    region = table([HEADER, ("North by the", "4.50"), ("lighthouse",), SOUTH], 200, step=12)
    region.column_edges = []
    assert read(region).tables[0].rows == (HEADER, ("North by the lighthouse", "4.50"), SOUTH)


@pytest.mark.parametrize(
    "regions",
    [
        lambda: [table([("Received in May", "Accepted in June")], 200)],
        lambda: [table([("Routes ........", "3"), ("Fares ........", "8")], 200)],
        lambda: [
            text("Abbreviations", 180, kind=Kind.HEADING),
            table([("UV", "ultraviolet"), ("IR", "infrared")], 200),
        ],
    ],
    ids=["one row", "contents", "abbreviations"],
)
def test_a_false_table_is_text(regions):
    words = {word for r in regions() for word in r.text.replace("........", "…").split()}
    document = read(*regions())
    assert (document.tables, set(document.text.split())) == ((), words)


def test_a_paragraph_goes_on_over_a_column_a_page_and_a_table_without_the_running_head():
    heads = [text(f"Harbour report {n}", 30, page=n) for n in (1, 2, 3)]
    parts = [text("They sail from the har-", 600), text("bour on every day of", 100, left=320)]
    float_ = [text("Table 1. Fares", 100, page=2), table([HEADER, NORTH], 120, page=2)]
    rest = [text("the year.", 300, page=2), text("Fares rose.", 100, page=3)]
    document = read(*heads, *parts, *float_, *rest)
    assert prose(document) == [
        "They sail from the harbour on every day of the year.",
        "Fares rose.",
    ]
    pages = {document.text[word.start : word.end]: word.page for word in document.words}
    assert (pages["sail"], pages["year."], pages["rose."]) == (1, 2, 3)


def test_columns_are_read_in_turn_between_what_spans_them():
    columns = [
        text(f"{name}.", top, left)
        for name, top, left in [("C", 200, 320), ("A", 200, 50), ("D", 300, 320), ("B", 300, 50)]
    ]
    assert prose(read(text(BODY, 400), *columns)) == ["A.", "B.", "C.", "D.", BODY]


def test_a_hyphen_stays_where_the_document_writes_it_elsewhere():
    document = read(text("The sea-wall is long. The sea-\nwall is old.", 200))
    assert prose(document) == ["The sea-wall is long. The sea-wall is old."]


def random_region(draw, names):
    top, left, page = draw.randrange(100, 660, 20), draw.choice([50, 320]), draw.randint(1, 2)
    if draw.random() < 0.5:
        opening = draw.choice(["", "", "Table 1. ", "Table 2: ", "Note: ", "and "])
        kind = draw.choice([Kind.TEXT, Kind.TEXT, Kind.ITEM, Kind.HEADING, Kind.FOOTNOTE])
        return text(opening + next(names), top, left, page, kind, draw.choice([8, 10]))
    rows = [
        [draw.choice(["", "4", next(names), next(names)]) for _ in range(draw.randint(1, 3))]
        for _ in range(draw.randint(1, 5))
    ]
    region = table([*rows, [next(names)]], top, left, page, draw.choice([12, 14]))
    heights = draw.sample(region.row_edges, draw.randint(0, len(rows)))
    region.rules = [Box(left + draw.choice([0, COLUMN]), y, left + 300, y) for y in heights]
    return region


def test_no_layout_loses_a_word():
    for seed in range(200):
        draw = Random(seed)
        names = (f"W{draw.getrandbits(60):x}x" for _ in count())
        regions = [random_region(draw, names) for _ in range(draw.randint(1, 7))]
        words = {word for region in regions for word in region.text.split() if word[0] == "W"}
        document = read(*regions)
        kept = document.text + " ".join(found.caption or "" for found in document.tables)
        assert {word for word in words if word not in kept} == set(), seed


def test_the_number_of_a_heading_at_the_top_of_a_page_is_no_running_head():
    regions = []
    for page, name in enumerate(["Boats", "Fares", "Piers", "Tides"], 1):
        heading = text(f"1.{page}", 70, page=page, kind=Kind.HEADING)
        heading.lines.append(line(name, 90, 70, page))
        regions += [text(str(page), 30, page=page), heading, text(BODY, 200, page=page)]
    assert read(*regions).text.split("\n\n")[-2:] == ["1.4 Tides", BODY]


def test_a_warning_heads_nothing_after_it():
    document = read(
        text("Ferries of the islands", 100, kind=Kind.HEADING, size=20),
        text("Fares", 150, kind=Kind.HEADING, size=14),
        text("Warning", 180, kind=Kind.HEADING),
        text(BODY, 200),
        table([HEADER, NORTH, SOUTH], 300),
    )
    assert document.tables[0].headings[-1] == "Fares"


def test_a_title_of_one_word_beats_the_byline_and_the_first_section():
    document = read(
        text("Ferries", 100, kind=Kind.HEADING, size=17),
        text("By the harbour board", 130, size=12),
        text("1 Fares of the year", 170, kind=Kind.HEADING, size=14),
        text("\n".join([BODY] * 5), 200),
    )
    assert document.title == "Ferries"


def test_items_lose_their_bullets_and_long_leaders():
    items = ["• Boats", "– Piers", "– 4 degrees", "Fares " + "." * 40 + " 7"]
    regions = (text(item, 200 + 30 * n, kind=Kind.ITEM) for n, item in enumerate(items))
    assert read(text(BODY, 150), *regions).text.splitlines()[2:] == [
        "Boats",
        "Piers",
        "– 4 degrees",
        "Fares … 7",
    ]


@pytest.mark.parametrize(("above", "tables"), [("It prints this.", 0), ("Table 1. Fares", 1)])
def test_monospaced_columns_with_no_caption_are_a_listing(above, tables):
    output = table([HEADER, NORTH, SOUTH], 200)
    output.lines = [each._replace(is_monospaced=True) for each in output.lines]
    document = read(text(BODY, 120), text(above, 180), output)
    assert len(document.tables) == tables
    assert "6.00" in document.text
