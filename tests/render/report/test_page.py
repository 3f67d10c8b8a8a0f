"""The report and the notebook's cards, in a real browser."""

import re
from dataclasses import replace
from html import escape
from pathlib import Path

import pytest
from browser import chromium_page
from playwright.sync_api import expect

import glossator
from glossator import Document
from glossator.explain.word_gloss import Candidate, LinkGloss, WordGloss
from glossator.render.report.page import html_report, report_article, report_closing, report_opening
from glossator.text.segment.methods import make_segmenter

EXAMPLE = Path(__file__).parents[3] / "examples/report.html"
# The emoji is one code point here, and two units in JavaScript.
NOTE = Document("note.txt", "😀 He laced his bo#t by the bank of the river.")
BOOT = Candidate("Boot", 0.9, "boot", "https://wiki.example/Boot", "A boot is a shoe.")
WORD = WordGloss(
    15,
    19,
    "bo#t",
    "Boot",
    "boot",
    BOOT.url,
    BOOT.summary,
    (BOOT, Candidate("Boat", 0.08)),
    ("laced",),
)
LINKS = [
    LinkGloss(39, 44, "river", "River", 0.97),
    LinkGloss(27, 31, "bank", "Bank", 0.04, better=Candidate("Shore", 0.8)),
]


@pytest.fixture(scope="module")
def browser():
    with chromium_page() as page:
        yield page.context.browser


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. The test fails if the page meets an error or loads anything."""
    path, faults, pages = tmp_path / "report.html", [], []

    def open_report(html, **options):
        path.write_text(html, "utf-8")
        pages.append(page := browser.new_page(reduced_motion="reduce", **options))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        page.goto(path.as_uri())
        return page

    yield open_report
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="module")
def example():
    page = glossator.read(EXAMPLE)
    return page, glossator.explain_tables(page, top=2)


def in_page_order(gloss):
    return [passage.text for passage in sorted(gloss.selected, key=lambda passage: passage.start)]


def test_choosing_a_table_lights_its_passages_and_shared_words(show, example):
    document, (birds, ferry) = example
    page = show(html_report(document, tables=[birds, ferry]))
    expect(page.locator(".lit")).to_have_text(in_page_order(birds))
    assert {"Puffins", "412"} <= set(page.locator(".lit mark").all_inner_texts())
    assert {"Puffin", "412"} <= set(page.locator(".grid mark").all_inner_texts())

    page.locator(".text button.table").nth(1).click()
    expect(page.locator(".lit")).to_have_text(in_page_order(ferry))
    expect(page.locator(".lit").first).to_have_attribute("data-score", re.compile(r"\d+%"))
    expect(page.get_by_role("table")).to_contain_text("Sailings")
    assert "412" not in page.locator("mark").all_inner_texts()


def test_the_keyboard_chooses_a_table_and_goes_to_a_passage(show, example):
    document, glosses = example
    page = show(html_report(document, tables=glosses), viewport={"width": 1100, "height": 400})
    expect(page.locator(".open")).to_be_visible()
    for key in ("Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("nav [aria-pressed=true]")).to_be_focused()
    expect(page.locator(".lit")).to_have_text(in_page_order(glosses[1]))
    for key in ("Tab", "Tab", "Tab", "Enter"):  # past the cells and the best passage
        page.keyboard.press(key)
    expect(page.locator(".visited")).to_have_text(glosses[1].selected[1].text)
    expect(page.locator(".visited")).to_be_in_viewport()


def test_a_phone_shows_passage_and_table_without_scrolling_sideways(show, example):
    document, glosses = example
    wide = replace(glosses[1].table, rows=(("Month" * 5,) * 30,) * 3, caption="x" * 300)
    html = html_report(document, tables=[glosses[0], replace(glosses[1], table=wide)])
    page = show(html, viewport={"width": 360, "height": 740})
    page.locator("nav button").nth(1).click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    best = page.locator(".lit", has_text=glosses[1].selected[0].text[:30]).bounding_box()
    assert 0 <= best["y"] < page.locator("aside").bounding_box()["y"] - best["height"]


@pytest.mark.parametrize(("scheme", "is_dark"), [("light", False), ("dark", True)])
def test_colours_follow_the_system(show, scheme, is_dark):
    page = show(html_report(NOTE, words=[WORD]), color_scheme=scheme)
    paper, ink = (
        int(re.search(r"\d+", page.evaluate(f"getComputedStyle(document.body).{name}"))[0])
        for name in ("backgroundColor", "color")
    )
    assert (ink - paper if is_dark else paper - ink) > 180


def test_a_word_shows_its_reading_candidates_and_evidence(show):
    page = show(html_report(NOTE, words=[replace(WORD, time=(1.5, 2.0))], links=LINKS))
    expect(page.locator(".text")).to_have_text(NOTE.text.replace("bo#t", "bo#tboot"))
    expect(page.locator("nav .link")).to_have_text(["bank 4%", "river 97%"])
    page.locator(".text .weak").click()
    expect(page.locator(".open .candidates")).to_have_text("Shore80%")
    page.locator(".text .word").press("Enter")
    card = page.locator(".open")
    expect(card.locator(".candidates li")).to_have_text(["Boot90%", "Boat8%"])
    expect(card.locator(".term")).to_have_text("laced")
    expect(card).to_contain_text("1.5 s to 2.0 s")
    expect(card.locator(".answer a")).to_have_attribute("href", BOOT.url)


def test_segmented_text_shows_its_curve_and_cuts(show):
    parts = [
        "Young puffins leave steep sea cliffs. " * 8,
        "Large banks lend small firms savings. " * 8,
    ]
    document = Document("talk.txt", "".join(parts))
    found = make_segmenter().segment(document.text)
    page = show(html_report(document, segmentations=[found]))
    assert len(page.locator("polyline").get_attribute("points").split()) == 15
    expect(page.locator("svg path")).to_have_attribute("d", "M501 0V100")
    page.get_by_label("Go to segment 2").click()
    expect(page.locator(".visited")).to_have_text(parts[1])


@pytest.mark.parametrize("unit", ["section", "tile"])
def test_a_passage_of_several_paragraphs_is_lit_whole(show, example, unit):
    glosses = glossator.explain_tables(example[0], unit=unit, scorer="bm25", top=1)
    page = show(html_report(example[0], tables=glosses))
    expect(page.locator(".lit")).to_have_text(glosses[0].selected[0].text.split("\n\n"))


def test_each_of_many_documents_keeps_its_own_choice(show, example):
    document, glosses = example
    articles = report_article(document, tables=glosses) * 2 + report_article(NOTE)
    page = show(report_opening() + articles + report_closing())
    first, second = page.locator("article").nth(0), page.locator("article").nth(1)
    second.locator("nav button").nth(1).click()
    expect(second.locator(".lit")).to_have_text(in_page_order(glosses[1]))
    expect(first.locator(".lit")).to_have_text(in_page_order(glosses[0]))
    page.get_by_role("combobox").select_option("note.txt (Nothing found)")
    expect(page.get_by_role("heading", name="note.txt")).to_be_in_viewport()


def test_without_script_every_card_is_shown(show, example):
    page = show(html_report(example[0], tables=example[1]), java_script_enabled=False)
    assert page.get_by_role("table").count() == 2


def test_text_from_the_input_stays_text_and_links_carry_no_script(show):
    text = "</script></style>\"'><b id=made>(["
    quoted = escape(text)
    source = (
        f"<title>{quoted}</title><h2>{quoted}</h2><p>The Otter has four seats, {quoted} we say."
        f"<table><caption>{quoted}</caption><tr><th>Boat<th>{quoted}<tr><td>Otter<td>4"
        "<tr><td>Wren<td>2</table>"
    )
    document = glossator.read(source.encode())
    document = replace(document, url="javascript:void 0", language=text, id=text)
    entry = Candidate(text, 0.5, text, " JavaScript:void 0", text + "\ud800")
    word = WordGloss(0, 3, text, text, text, "data:text/html,x", text, (entry,), (text,))
    link = LinkGloss(1, 5, text, text, 0.1, False, entry, (text,))
    tables = glossator.explain_tables(document, top=1)
    page = show(html_report(document, tables=tables, words=[word], links=[link]))
    expect(page).to_have_title(text)
    expect(page.locator(".lit")).to_contain_text(text)
    assert page.locator("#made, a").count() == 0
    assert page.locator("script").count() == 1


def test_notebook_cards_need_no_script_and_style_nothing_else(show, example):
    cards = "".join(gloss._repr_html_() for gloss in (example[1][0], WORD, LINKS[1]))
    page = show(f"<meta charset=utf-8><h3>Mine</h3>{cards}", java_script_enabled=False)
    assert page.locator("h3").all_inner_texts() == [
        "Mine",
        "Table 1. Breeding pairs",
        "bo#t → boot",
        "bank → Bank",
    ]
    weight = "element => getComputedStyle(element).fontWeight"
    assert [page.locator("h3").nth(n).evaluate(weight) for n in (0, 1)] == ["700", "600"]
