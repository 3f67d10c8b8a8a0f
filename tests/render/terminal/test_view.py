import re

from glossator import Document, Table
from glossator.explain.tables.gloss import RankedPassage, TableGloss
from glossator.explain.word_gloss import Candidate, LinkGloss, WordGloss
from glossator.render.findings import Findings
from glossator.render.terminal.screen import Screen, columns_of
from glossator.render.terminal.view import terminal_view

DOCUMENT = Document("a.txt", "He laced up his left bo#t.")


def test_a_grid_aligns_numbers_and_wide_characters():
    rows = [("Boat", "Seats"), ("かわうそ", "12"), ("Wren", "2")]
    assert Screen().grid(rows[0], rows[1:], 0) == [
        "Boat      Seats",
        "--------  -----",
        "かわうそ     12",
        "Wren          2",
    ]


def test_a_note_s_mark_or_a_dash_leaves_a_column_of_amounts_aligned():
    rows = [("64 [1]",), ("—",), ("412",)]
    assert Screen().grid(("This year",), rows, 0)[2:] == ["   64 [1]", "        —", "      412"]


def test_a_large_table_fits_the_screen_and_says_what_is_left_out():
    table = Table(0, tuple(tuple(f"cell {r} of column {c}" for c in range(9)) for r in range(30)))
    passage = RankedPassage("漕ぐ" * 500, 0, 1000, 0.9, True)
    findings = Findings(DOCUMENT, tables=[TableGloss(table, [passage], (passage,))])
    view = terminal_view(findings, Screen(50))
    assert max(map(columns_of, view.splitlines())) <= 50
    assert "4 more columns" in view and "20 more rows" in view


def test_a_word_shows_its_context_and_candidates():
    candidates = (Candidate("Boot", 0.9), Candidate("Boat", 0.08))
    word = WordGloss(21, 25, "bo#t", "Boot", "boot", candidates=candidates, evidence=("laced",))
    assert terminal_view(Findings(DOCUMENT, words=[word]), Screen()).splitlines() == [
        "== a.txt",
        "",
        "bo#t -> boot  21-25",
        "  He laced up his left [bo#t].",
        "  0.90  Boot",
        "  0.08  Boat",
        "  context: laced",
    ]


def test_links_come_least_supported_first():
    links = [LinkGloss(3, 8, "laced", "Lace", 0.9), LinkGloss(21, 25, "bo#t", "Boat", 0.1)]
    view = terminal_view(Findings(DOCUMENT, links=links), Screen())
    assert re.findall(r"-> (\w+)", view) == ["Boat", "Lace"]


def test_no_field_can_control_the_terminal():
    bad = "a\x1b[2J\x9b\x07\x08\r\u202eb"
    document = Document(bad, bad, bad, bad, links=[(0, 9, bad)], redirect=bad)
    candidate = Candidate(bad, 0.5)
    passage = RankedPassage(bad, 0, 9, 0.5, True, terms=(bad,))
    table = Table(0, ((bad,),), caption=bad, headings=(bad,), footnotes=(bad,))
    findings = Findings(
        document,
        [TableGloss(table, [passage], (passage,))],
        [WordGloss(0, 9, bad, bad, bad, bad, bad, (candidate,), (bad,))],
        [LinkGloss(0, 9, bad, bad, 0.5, better=candidate, evidence=(bad,))],
    )
    view = terminal_view(findings, Screen()) + terminal_view(Findings(document), Screen())
    assert view.replace("\n", "").isprintable() and r"a\x1b[2J" in view
