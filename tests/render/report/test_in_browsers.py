"""The report as a person uses it, in Chromium with light colours and in Firefox with dark ones."""

import json
import re
from dataclasses import replace
from html import escape
from pathlib import Path

import pytest
from reports import LEDGER, STATEMENT, filing, prose, report, scans, wiki, word

import glossator
from glossator import Document
from glossator.batch import Words, run
from glossator.explain.repair.changes import Change
from glossator.explain.word_gloss import Candidate, LinkGloss, WordGloss
from glossator.render.corrected.change_list import COLUMNS, csv_lines, rows_of
from glossator.render.findings import Findings
from glossator.render.report import html_report
from glossator.text.segment.methods import make_segmenter

EXAMPLE = Path(__file__).parents[3] / "examples/report.html"
DESKTOP, PHONE = (1440, 900), (390, 844)
CHOSEN = "main [aria-current]"
HIGHLIGHTED = '[...CSS.highlights.get("shared")].map(String)'
FOCUSED_DOCUMENT = 'document.activeElement.closest("article").querySelector("h1").textContent'


def go_to_table(page, number):
    page.evaluate(f'location.hash = $("article").id + "-table-{number}"')
    page.until(f'$("{CHOSEN}").id.endsWith("-table-{number}")')


def test_a_table_gets_its_room_and_keeps_its_head_and_labels_in_view(show):
    page = show(report([filing()]))
    go_to_table(page, STATEMENT)
    assert page.each(f"{CHOSEN} :is(th, td)", "shows(e)") == [True] * (2 + 3 + 27 * 4)
    assert set(page.each(f"{CHOSEN} td", "getComputedStyle(e).textAlign")) == {"right"}

    for size in (DESKTOP, PHONE):
        page = show(report([filing()]), size)
        go_to_table(page, LEDGER)
        page.each(f"{CHOSEN} .grid", "e.scrollTo(e.scrollWidth, e.scrollHeight)")
        last = "tbody tr:last-child"
        corners = [f"{last} th", f"{last} td:last-child", "thead tr:last-child th:last-child"]
        texts = [page.texts(f"{CHOSEN} {corner}")[0] for corner in corners]
        assert texts == ["Depot 40-399 of the northern line", "66,923,439", "2001"]
        assert [page.shows(f"{CHOSEN} {corner}") for corner in corners] == [True] * 3
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_table_is_found_by_its_cells_and_its_address_survives_a_reload(show):
    page = show(report([filing()]))
    assert page.evaluate('window.find("Depot 47-3")')  # the browser's own search
    assert page.texts("#list .name")[:2] == ["1 Note 1", "2 Note 1"]
    page.press("/", *"DEPOT 31-4", "Enter")
    assert page.texts("#list .name") == ["31 Note 7"]
    page.until('location.hash.endsWith("-table-31")')
    page.reload()
    assert page.texts("#card .heading") == ["31 Note 7"]
    assert page.shows(f"{CHOSEN} figcaption a")
    page.press("Escape", "End")
    assert page.shows("#list [aria-selected=true]")
    assert page.texts(f"{CHOSEN} .ordinal") == ["50"]


def test_choosing_a_table_lights_its_passages_and_shared_words(show):
    document = glossator.read(EXAMPLE)
    glosses = glossator.explain_tables(document, top=2)
    birds, ferry = ([p.text for p in sorted(g.selected, key=lambda p: p.start)] for g in glosses)
    page = show(html_report(document, tables=glosses), (1100, 500))
    assert page.texts(".lit") == birds
    assert {"Puffins", "Puffin", "412"} <= set(page.evaluate(HIGHLIGHTED))
    page.click("#next")
    assert page.texts(".lit") == ferry
    assert "412" not in page.evaluate(HIGHLIGHTED)
    page.each("#card button.score", "e.closest('.chosen') && e.focus()")
    page.press("Enter")
    assert page.texts(".visited") == [glosses[1].selected[1].text]
    assert page.shows(".visited")

    glosses = glossator.explain_tables(document, unit="section", scorer="bm25", top=1)
    page = show(html_report(document, tables=glosses))
    assert page.texts(".lit") == glosses[0].selected[0].text.split("\n\n")


def test_words_are_counted_and_filtered_by_how_sure_they_are(show):
    page = show(report(scans()))
    counts = ["All 180", "Sure 120", "Unsure 60", "With article 60", "To review 180"]
    assert page.texts("#filters label") == counts
    page.click("#next")
    assert page.texts("#card .verdicts dd") == ["harbour Sure 97%", "Harbour Unsure 31%"]
    looks = page.each(".word", "getComputedStyle(e).textDecorationStyle")
    assert looks[:3] == ["solid", "solid", "wavy"]
    page.click("#filters [value=unsure]")
    assert set(page.texts("#list .badge")) == {"Unsure"}
    assert page.texts("#position") == ["1 of 60"]
    page.click(".word.unsure")
    page.press("Tab")  # past the sure ones
    assert page.texts("#position") == ["2 of 60"]


def test_the_focus_is_never_behind_the_sheet_and_arrows_cross_documents(show):
    page = show(report(scans()), PHONE)
    page.click(".word")
    page.evaluate("""void addEventListener("keyup", () => (window.seen ??= []).push(
        [document.activeElement.id, shows(document.activeElement)]))""")
    page.press(*["Tab"] * 20, *["ArrowDown"] * 20, *["ArrowLeft"] * 10)
    ids = page.each(".word", "e.id")
    assert page.evaluate("seen") == [[id, True] for id in ids[1:41] + ids[39:29:-1]]
    page.until(f'location.hash === "#{ids[30]}"')
    page.reload()
    assert page.evaluate("[document.activeElement.id, shows(document.activeElement)]") == [
        ids[30],
        True,
    ]


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_paragraph_full_of_readings_stays_in_order_as_they_are_chosen(show, size):
    text = prose(0, 500)
    found = re.finditer(r"\b\w{5,}", text)
    words = [word(*match.span(), match[0], match.end() % 3) for match in found]
    page = show(html_report(Document("scan.txt", text), words=words), size)
    page.evaluate('location.hash = $$(".word")[150].id')
    page.until('document.activeElement.matches(".word")')
    page.press("ArrowDown", "r")
    lines = page.each(".word", "Math.round(e.getBoundingClientRect().bottom / 4)")
    assert lines == sorted(lines)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_menu_moves_the_focus_and_follows_the_page(show):
    page = show(report(scans()))
    page.evaluate('$("#menu").focus()')
    page.press(*["ArrowDown"] * 24, "Tab")
    assert page.evaluate(FOCUSED_DOCUMENT) == "scans.jsonl · line 25"
    assert page.evaluate("shows(document.activeElement)")
    page.evaluate('$$("article")[9].scrollIntoView()')
    page.until('$("#menu").value.startsWith("10. scans.jsonl · line 10 ")')
    # As the pointer picks one, from a pop-up that is outside the page.
    page.each("#menu", 'e.dispatchEvent(new Event("pointerdown"))')
    page.each("#menu", '(e.selectedIndex = 29, e.dispatchEvent(new Event("change")))')
    assert page.evaluate(FOCUSED_DOCUMENT) == "scans.jsonl · line 30"


def test_an_input_that_is_given_twice_has_two_addresses(show):
    page = show(report([next(scans())] * 2))
    page.press("/", "Enter", "End")
    assert page.each(".word", "e.ariaCurrent") == [None] * 11 + ["true"]


def test_links_are_ranked_across_pages_and_failures_come_first(show):
    page = show(report(wiki(), ["gone.xml: no such file"]))
    assert page.texts("#list .name")[:3] == ["bank → Bank 2", "bank → Bank 1", "bank → Bank 0"]
    badges = ["Better target", "Weak 2%", "Weak 40%", *["Supported 90%"] * 2, "Not in the index"]
    assert page.texts("#list .badge") == badges
    assert page.texts(".link.better rt") == ["Shore"]
    assert page.texts("main > :first-child") == ["1 input failed gone.xml: no such file"]


def test_a_review_by_keyboard_is_saved_and_applied(show, tmp_path):
    """From the files to the report, and from the browser's download to the corrected files."""
    (folder := tmp_path / "in").mkdir()
    said = "😀 The nurses of the hospltal thanked the govemment for the new buildlng."
    spans = [match.span() for match in re.finditer("hospltal|govemment|buildlng", said)]
    records = [{"text": said, "spans": spans}, {"text": said, "spans": spans[:1], "id": "=x"}]
    (folder / "a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    cue = "1\r\n00:00:01,000 --> 00:00:03,500\r\n<i>The nurses of the {} were thanked.</i>\r\n"
    (folder / "b.srt").write_text(cue.format("hospltal"), newline="")
    run(Words(), folder, tmp_path / "report.html", "html", jobs=1)

    page = show((tmp_path / "report.html").read_text("utf-8"))
    page.press("a", "a", "u", "r", "e", *'=1+"two"; <b>', "Enter", "r")
    page.until('location.hash === "#" + $$(".word")[4].id')
    page.reload()
    assert page.texts("#list .badge")[:4] == ["✓ Accepted", "✗ Rejected", "✓ Retyped", "✗ Rejected"]
    page.press("e", "x", "Escape", "a")
    (changes := tmp_path / "changes.csv").write_bytes(page.browser.download("s"))
    assert '''"'=1+""two""; <b>"''' in changes.read_text("utf-8")

    summary = glossator.correct_files(folder, f"{tmp_path}/out/", apply=changes, jobs=1)
    assert (summary.found["change"], summary.failures) == (3, [])
    lines = (tmp_path / "out/a.jsonl").read_text("utf-8").splitlines()
    mended = '😀 The nurses of the hospital thanked the govemment for the new =1+"two"; <b>.'
    assert [json.loads(line)["text"] for line in lines] == [mended, said]
    assert (tmp_path / "out/b.srt").read_bytes() == cue.format("hospital").encode()


def test_the_saved_list_is_the_one_that_correct_writes_and_has_no_overlaps(show):
    document = Document("@home.txt", "'Tis -hos-\r\npltal \x1b\x85 Tlie end", id="+7")
    changes = [
        Change(5, 17, "-hos-\r\npltal", "-hos-\r\npital", 0.9),
        Change(21, 25, "Tlie", "The", 0.8),
    ]
    words = [
        WordGloss(start, end, text, reading=reading, reading_probability=probability)
        for start, end, text, reading, probability in changes
    ]
    inner = WordGloss(12, 17, "pltal", reading="petal")
    page = show(report([Findings(document, words=[*words, inner])]))
    page.click("#accept-rest")
    expected = csv_lines([COLUMNS, *rows_of(document, None, changes)])
    assert page.browser.download("s") == expected.encode("utf-8-sig")
    page.click("#next")
    page.press("a")
    assert page.texts("#list .badge") == ["✗ Rejected", "✓ Accepted", "✓ Accepted"]


def test_right_to_left_text_that_opens_with_a_latin_word_reads_from_the_right(show):
    source = (
        '<html lang="he" dir="rtl"><p>Python היא שפת תכנות, והטבלה מראה את הגרסאות שלה.'
        "<table><tr><th>Version<th>שינוי<tr><td>Python 2<td>−5<tr><td>Python 3<td>12</table>"
    )
    document = glossator.read(source.encode())
    page = show(report([Findings(document, glossator.explain_tables(document, top=1))]))
    style = "[getComputedStyle(e).direction, e.closest('[lang]').lang]"
    assert page.each(".text > p, #card blockquote, table", style) == [["rtl", "he"]] * 3
    first, second = page.each("thead th", "middle(e)[0]")
    assert first > second
    assert page.each("td bdi", "[e.textContent, e.dir]")[0] == ["−5", "ltr"]
    assert page.evaluate('[document.documentElement.lang, $("#panel").closest("[lang]").lang]') == [
        "he",
        "en",
    ]


def test_segmented_text_shows_its_curve_and_cuts(show):
    parts = [
        "Young puffins leave steep sea cliffs. " * 8,
        "Large banks lend small firms savings. " * 8,
    ]
    document = Document("talk.txt", "".join(parts))
    page = show(html_report(document, segmentations=[make_segmenter().segment(document.text)]))
    assert page.each("polyline", "e.points.length") == [15]
    assert page.each("svg path", "e.getAttribute('d')") == ["M501 0V100"]
    page.click("[aria-label='Go to segment 2']")
    assert page.texts(".visited") == [parts[1].strip()]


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
    assert page.evaluate("document.title") == text
    assert text in page.texts(".lit")[0]
    for kind in ("word", "link", "table"):
        page.click(f"#kinds [value={kind}]")
        assert text in page.texts("#list .name")[0]
        assert page.texts("#made, a:not([href^='#'])") == []
    assert page.evaluate("document.scripts.length") == 1


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_accessibility_checker_finds_nothing(show, browser, size):
    document = glossator.read(EXAMPLE)
    tables = Findings(document, glossator.explain_tables(document))
    page = show(report([*list(scans())[:2], tables, *wiki()], ["gone.xml: no such file"]), size)
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (int(re.search(r"\d+", paper)[0]) < 128) == (browser.scheme == "dark")
    assert page.violations() == []
    page.evaluate('$(".word").focus()')
    page.press("a", "r", "Escape")
    assert page.violations() == []
    page.press("e")
    assert page.violations() == []
