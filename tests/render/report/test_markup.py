"""What the report holds before any script runs, and the notebook's cards."""

from dataclasses import replace

import pytest
from browser import chromium_page
from linked import linked
from lxml import html
from reports import filing, report, scans, wiki, word

import glossator
from glossator import Document
from glossator.batch import Tables, run
from glossator.document import CellSpan, Note, RowGroup, Span, Table, Term
from glossator.explain.repair.corrector import Corrector
from glossator.explain.repair.detection import Detector
from glossator.explain.tables.gloss import TableGloss
from glossator.explain.word_gloss import Candidate, WordGloss
from glossator.explain.words.indexed import IndexedWords
from glossator.rank.page.features import EVIDENCE
from glossator.render.findings import Findings
from glossator.render.report import html_report
from glossator.render.report.writing import Writing


def texts(tree, path):
    return [" ".join(found.text_content().split()) for found in tree.xpath(path)]


def drawn(table):
    return html.fromstring(html_report(Document("a", ""), tables=[TableGloss(table)]))


def test_a_span_shows_once_and_equal_neighbours_twice():
    rows = (("Port", "Tons", "Tons"), ("Port", "In", "Out"), ("Ayr", "5", "5"), ("Ayr", "6", "7"))
    spans = (CellSpan(0, 0, 2, 1), CellSpan(0, 1, 1, 2), CellSpan(2, 0, 2, 1))
    tree = drawn(Table(0, rows, 2, spans=spans))
    assert texts(tree, "//th | //td") == ["Port", "Tons", "In", "Out", "Ayr", "5", "5", "6", "7"]
    assert texts(tree, "//*[@rowspan=2]") == ["Port", "Ayr"]
    assert texts(tree, "//*[@colspan=2]") == ["Tons"]


def test_a_span_from_the_head_into_the_body_leaves_the_columns_in_line():
    tree = drawn(Table(0, (("Port", "Tons"), ("Port", "5")), 1, spans=(CellSpan(0, 0, 2, 1),)))
    assert [len(row) for row in tree.xpath("//tr")] == [2, 2]


@pytest.mark.parametrize(
    ("cells", "is_numeric"),
    [
        (("—", "—", "$—", "(1,204)"), True),
        (("1 204,5 €", "n/a", "", "−3%"), True),
        (("12 (a)", "0.5 ± 0.1", "see below"), True),
        (("1.68 ± 0.07#", "1.60 ± 0.03ab", "US$5"), True),
        (("5 days", "Day 6", "7"), False),
        (("—", "Otter", "Wren", "4"), False),
    ],
)
def test_amounts_are_told_from_words(cells, is_numeric):
    tree = drawn(Table(0, tuple((f"Row {n}", cell) for n, cell in enumerate(cells))))
    assert ("number" in tree.xpath("//td")[0].classes) == is_numeric


def test_a_table_comes_with_what_it_takes_to_read_it():
    table = Table(
        3,
        (("", "Net EPS"), ("Boats", ""), ("Otter", "4"), ("Wren", "2 (b)")),
        1,
        page=7,
        notes=(Note("Restated.", "a", ((2, 1),)), Note("A guess.", "b", ((3, 1),))),
        units="In millions",
        scale=10**6,
        glossary=(Term("EPS", "earnings per share", "text"),),
        row_groups=(RowGroup("Boats", 1, 4),),
        owner="Ayr Ferries",
    )
    tree = drawn(table)
    assert texts(tree, "//tbody//td[sup]") == ["4a"]
    assert texts(tree, "//figure//li") == ["a Restated.", "b A guess.", "EPS earnings per share"]
    assert tree.xpath("//th/abbr/@title") == ["earnings per share"]
    assert texts(tree, "//tr[@class='group'] | //th[@style='--depth:1']") == [
        "Boats",
        "Otter",
        "Wren",
    ]
    assert texts(tree, "//p[@class='units']") == ["In millions"]
    facts = "Ayr Ferries · page 7 · 3 rows, 2 columns · in millions · index 3 in JSON"
    assert texts(tree, "//p[@class='path']") == [facts]


def test_every_kind_of_evidence_that_a_card_shows_is_explained_there():
    card = html.fromstring(report([filing()])).find_class("glossator-card")[0]
    lines = texts(card, ".//*[@class='evidence']")
    shown = {part.split()[0] for line in lines for part in line.partition(":")[2].split(",")}
    legend = dict(zip(texts(card, ".//dt"), texts(card, ".//dd"), strict=True))
    assert "prior" in shown
    assert legend == {kind: EVIDENCE[kind].meaning for kind in shown}


def test_a_garbled_word_is_marked_in_its_own_cell():
    source = b"<table><tr><th>Port<th>Berth<tr><td>Ayr<td>barbour<tr><td>Oban<td>barbour</table>"
    document = glossator.read(source)
    start = document.text.rindex("barbour")
    tree = html.fromstring(html_report(document, words=[word(start, start + 7, "barbour", 0)]))
    assert texts(tree, "//tr[td/a]/th") == ["Oban"]


def ayr(**fields):
    """Its only candidate has no URL, and is spelt as its title."""
    only = (Candidate("Ayr", 0.9, "Ayr"),)
    return WordGloss(0, 3, "Avr", "Ayr", "Ayr", candidates=only, title_probability=0.9, **fields)


@pytest.mark.parametrize(
    ("gloss", "verdicts"),
    [
        (word(0, 7, "barbour", 0), ["harbour Sure 97%", "Harbour Sure 93%"]),
        (WordGloss(0, 5, "Ihird", reading="third"), ["third Sure"]),
        (word(0, 7, "Barbour", 2), ["Harbour Unsure", "Harbour Unsure 20%"]),
        (word(0, 7, "barbour", 2), ["harbour Unsure", "Harbour Unsure 20%"]),
        (WordGloss(0, 3, "tbe", candidates=(Candidate("the", 0.4, "the"),)), ["the Unsure 40%"]),
        (WordGloss(0, 3, "tbe", candidates=(Candidate("the", 0.02, "the"),)), ["None likely"]),
        (WordGloss(0, 3, "tbe", reading="the"), ["the Sure"]),
        (ayr(reading_probability=0.98), ["Ayr Sure 98%", "Ayr Sure 90%"]),
        (ayr(reading_probability=0.9), ["Ayr Sure 90%"]),  # with no index
    ],
)
def test_a_reading_and_an_article_each_have_their_own_certainty(gloss, verdicts):
    assert texts(html.fromstring(gloss._repr_html_()), "//dd") == verdicts


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (Document("", "Olá", language="pt_BR"), Writing("pt-BR", "ltr")),
        (Document("", "Der Hund ist nicht in dem Haus, und die Katze auch nicht."), Writing("de")),
        (Document("", "Python היא שפת תכנות", language="he"), Writing("he", "rtl")),
        (Document("", "12", language='"><'), Writing("", "ltr")),
    ],
)
def test_language_and_direction_are_guessed_unless_declared(document, expected):
    assert Writing.of(document) == expected


def test_a_failed_input_is_named_with_its_cause(tmp_path):
    (source := tmp_path / "a.jsonl").write_text('{"text": "One."}\n{"text\n{"text": "One."}\n')
    summary = run(Tables(), [source, tmp_path / "<gone>.html"], tmp_path / "r.html", "html", jobs=1)
    tree = html.parse(tmp_path / "r.html")
    assert texts(tree, "//h1") == [f"{source} · line 1", f"{source} · line 3"]
    assert texts(tree, "//*[@id='failures']//li") == list(map(str, summary.failures))
    assert len(summary.failures) == 2


def test_every_address_is_unique_and_every_link_leads_to_one():
    tree = html.fromstring(report([filing(), *scans(), *wiki()]))
    ids = tree.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {href[1:] for href in tree.xpath("//@href[starts-with(., '#')]")} <= set(ids)


def test_with_no_script_links_lead_to_every_table_and_card():
    with chromium_page(java_script_enabled=False) as page:
        page.set_content(report([filing(), next(scans())]))
        assert page.locator(".glossator-card:visible").count() == 56
        assert not page.locator("#panel").is_visible()
        page.get_by_text("List of tables").click()
        page.locator(".contents a").nth(30).click()
        assert page.locator(":target .ordinal").inner_text() == "31"
        page.locator(".word").nth(1).click()
        assert page.locator(":target").bounding_box()["y"] < page.viewport_size["height"]
        assert "Unsure 31%" in page.locator(":target").inner_text()


def test_notebook_cards_need_no_script_and_style_nothing_else():
    glosses = (filing().tables[39], word(0, 7, "barbour", 0), next(wiki()).links[0])
    own = "<p class='heading badge'>Mine</p><table><tr><th>Mine</table>"
    with chromium_page(java_script_enabled=False) as page:
        page.set_content(own + "".join(gloss._repr_html_() for gloss in glosses))
        headings = page.locator(".heading")
        assert headings.all_inner_texts() == [
            "Mine",
            "Note 8",
            "barbour → harbour",
            "bank → Bank 0",
        ]
        weight = "element => getComputedStyle(element).fontWeight"
        parts = (headings.first, headings.last, page.locator("th").first)
        assert [part.evaluate(weight) for part in parts] == ["400", "600", "700"]
        assert page.locator(".grid tr").count() == 200
        assert page.get_by_text("The first 200 rows").is_visible()


def test_a_document_in_which_nothing_was_found_keeps_its_text_folded():
    findings = replace(next(scans()), words=[])
    tree = html.fromstring(report([findings, Findings(Document("empty.txt", ""), words=[])]))
    assert texts(tree, "//header//b") == ["Nothing found"] * 2
    assert texts(tree, "//details/div")[0].endswith("The barbour shut.")


def test_words_that_were_read_with_no_index_show_no_article():
    document = Document("scan.txt", "The ferry left tbe harbour, and tlie crew went to tbe inn.")
    tree = html.fromstring(html_report(document, words=glossator.explain_words(document)))
    assert set(texts(tree, "//dt")) == {"Reading"}


def test_an_unsure_word_that_names_no_article_shows_its_guess_with_an_index_too(tmp_path):
    index = glossator.Index.build([linked("A red [boat] floats.")], tmp_path / "index", jobs=1)
    document = Document("scan.txt", "It was a very c#ld day.", spans=(Span(14, 18),))
    detector = Detector(Corrector(index, sure=1.0))
    (words,) = IndexedWords(index, "auto", detector).explain([document])
    tree = html.fromstring(html_report(document, words=words))
    assert (words[0].reading, texts(tree, "//rt")) == (None, ["cold?"])
    assert "guess" not in words[0].to_dict()
