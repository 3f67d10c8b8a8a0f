"""What each part of a split table carries."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from glossator.document import CellSpan, Note, RowGroup, Table, Term
from glossator.explain.tables.gloss import RankedPassage, TableGloss
from glossator.render.chunks.tables import gloss_chunks

BIRDS = [
    "puffin",
    "tern",
    "gannet",
    "fulmar",
    "shag",
    "eider",
    "skua",
    "petrel",
    "razorbill",
    "guillemot",
    "dunlin",
    "knot",
]
ROWS = (("Bird", "Pairs"), *((bird, str(100 + n)) for n, bird in enumerate(BIRDS)))


def count_words(text):
    return len(text.split())


def texts(rows=ROWS, passages=(), budget=60, **fields):
    chosen = tuple(RankedPassage(text, 0, len(text), 1.0, True, terms=BIRDS) for text in passages)
    gloss = TableGloss(Table(0, tuple(rows), **{"header_rows": 1} | fields), chosen, chosen)
    chunks = gloss_chunks(gloss, budget=budget, count_tokens=count_words)
    assert all(chunk.tokens <= budget for chunk in chunks)
    return [chunk.text for chunk in chunks]


def holding(parts, text):
    return [number for number, part in enumerate(parts) if text in part]


def test_every_part_has_the_owner_the_headings_and_the_units():
    parts = texts(owner="Trust", title="r-31", headings=("Item 7", "Birds"), units="In hundreds")
    assert len(parts) > 1
    for part in parts:
        assert part.startswith("# Trust: r-31\n\n## Item 7 > Birds\n\nIn hundreds\n\n| Bird |")


def test_an_owner_or_units_that_the_label_has_already_are_not_said_again():
    fields = {"title": "The Trust", "owner": "trust", "units": "In hundreds"}
    (part,) = texts(caption="Pairs (in hundreds)", budget=200, **fields)
    assert part.startswith("# The Trust\n\nPairs (in hundreds)\n\n| Bird |")


def test_long_headings_give_way_before_the_innermost_and_the_units():
    parts = texts(headings=("Notes to the " * 9, "Birds"), units="In hundreds, but for terns")
    assert all("… > Birds\n\nIn hundreds, but for terns\n" in part for part in parts)


def test_a_note_goes_with_its_cells():
    notes = (Note("Guessed.", "a", ((12, 1),)), Note("Nests.", "b", ((0, 1),)), Note("By boat."))
    parts = texts(notes=notes)
    assert holding(parts, "- [a] Guessed.") == holding(parts, "| 111 [a] |") == [len(parts) - 1]
    for common in ("| Pairs [b] |", "- [b] Nests.", "- By boat."):
        assert len(holding(parts, common)) == len(parts) > 1


def test_a_note_too_long_to_repeat_is_given_once():
    everywhere = tuple((row, 1) for row in range(1, 13))
    parts = texts(notes=(Note("so " * 40, "a", everywhere),))
    assert holding(parts, "- [a] so so") == [len(parts) - 1]


def test_a_term_goes_where_it_is_used():
    rows = (("Bird", "AON"), *ROWS[1:], ("GBB", "7"), ("GBBX", "8"))
    glossary = (Term("AON", "occupied nests", "text"), Term("GBB", "great black-back", "abbr"))
    parts = texts(rows, glossary=glossary, budget=32)
    assert len(holding(parts, "- AON: occupied nests")) == len(parts)
    assert holding(parts, "- GBB: great black-back") == holding(parts, "| GBB |")


def test_a_term_that_a_note_spells_out_is_not_said_again():
    fields = {"notes": (Note("AON, nests."),), "glossary": (Term("AON", "nests", "note"),)}
    (part,) = texts((("Bird", "AON"), ROWS[1]), **fields)
    assert part.count("nests") == 1


def test_a_part_opens_with_its_row_groups_and_never_ends_with_one():
    rows = (ROWS[0], ("North", ""), ("Cliff", ""), *ROWS[1:7], ("Dune", ""), *ROWS[7:])
    groups = (RowGroup("North", 1, 16), RowGroup("Cliff", 2, 9), RowGroup("Dune", 9, 16))
    for budget in range(32, 70):
        for part in texts(rows, row_groups=groups, budget=budget):
            labels = re.findall(r"^\| (\w+)", part, re.MULTILINE)[1:]
            assert labels[:2] == ["North", "Cliff" if labels[2] in BIRDS[:6] else "Dune"]
            assert labels[-1] in BIRDS


def test_a_part_ends_a_little_early_to_keep_a_row_group_together():
    rows = (ROWS[0], ("Cliff", ""), *ROWS[1:7], ("Dune", ""), *ROWS[7:])
    parts = texts(rows, row_groups=(RowGroup("Cliff", 1, 8), RowGroup("Dune", 8, 15)))
    assert (holding(parts, "Cliff"), holding(parts, "Dune")) == ([0], [1])


def test_passages_go_once_to_the_rows_that_they_discuss():
    passages = [
        "The knots came late.",
        "We count in May.",
        "A puffin was ringed.",
        "We count in May.",
    ]
    parts = texts(passages=passages, budget=40)
    assert holding(parts, "> The knots") == holding(parts, "| knot |") != [0]
    assert holding(parts, "> A puffin") == holding(parts, "| puffin |")
    assert "".join(parts).count("> We count") == 1


def test_a_passage_too_long_for_a_part_is_spread_by_sentence():
    parts = texts(passages=[f"One puffin left. {'It was very wet. ' * 9}One knot came."], budget=40)
    assert holding(parts, "One puffin left.") == holding(parts, "| puffin |")
    assert holding(parts, "One knot came.") == holding(parts, "| knot |")


def test_a_span_shows_once_and_again_at_the_top_of_a_part():
    rows = (("Site", "May", "June"), ("Cliff", "shut", "shut"), *[("Cliff", "1", "1")] * 8)
    parts = texts(rows, spans=(CellSpan(1, 0, 9, 1), CellSpan(1, 1, 1, 2)))
    assert "| Cliff | shut | ← |\n| 〃 | 1 | 1 |" in parts[0]
    assert [part.count("Cliff") for part in parts] == [1, 1]


def test_a_header_cell_over_all_the_values_is_said_once():
    rows = (("", *["Year to June"] * 3), ("", "2029", "2030", "2031"), ("Terns", "1", "2", "3"))
    (part,) = texts(rows, header_rows=2, spans=(CellSpan(0, 1, 1, 3),))
    assert part.startswith("Year to June\n\n| | 2029 | 2030 | 2031 |\n")


def test_a_row_that_goes_cell_by_cell_keeps_its_group_notes_and_terms():
    names = ("Bird", *(f"Y{n}" for n in range(40)))
    rows = (names, ("North", *[""] * 40), ("tern", *map(str, range(40))))
    parts = texts(
        rows,
        row_groups=(RowGroup("North", 1, 3),),
        notes=(Note("Guessed.", "a", ((2, 40),)),),
        glossary=(Term("Y7", "seventh year", "text"),),
    )
    assert all(part.startswith("- North\n- Bird: tern\n") for part in parts)
    assert len(holding(parts, "- Y7: 7 (Y7: seventh year)")) == 1
    assert holding(parts, "- [a] Guessed.")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(32, 200), st.lists(st.sampled_from([1, 2, 9, 70]), min_size=17, max_size=17))
def test_whatever_the_sizes_nothing_is_lost_or_over_budget(budget, sizes):
    words = [" ".join(f"w{number}x{n}" for n in range(size)) for number, size in enumerate(sizes)]
    owner, meaning, passage, *kept = words
    units, banner, outer, inner, on_header, on_group, on_row, on_table, *cells = kept
    rows = [(banner, banner), cells[:2], (outer, ""), (inner, ""), cells[2:4], cells[4:]]
    parts = texts(
        map(tuple, rows),
        [passage],
        budget,
        header_rows=2,
        owner=owner,
        units=units,
        spans=(CellSpan(0, 0, 1, 2),),
        row_groups=(RowGroup(outer, 2, 6), RowGroup(inner, 3, 5)),
        glossary=(Term(cells[0].split()[0], meaning, "text"),),
        notes=(
            Note(on_header, "a", ((1, 1),)),
            Note(on_group, "b", ((3, 0),)),
            Note(on_row, "c", ((5, 1),)),
            Note(on_table),
        ),
    )
    found = re.findall(r"\w+", " ".join(parts))
    assert set(" ".join([meaning, *kept]).split()) <= set(found)
    assert found.count("w2x0") <= 1
