import math

import numpy as np
import pytest

from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.context import context_features
from glossator.rank.page.features import PAIR_FEATURES, SUBJECT_FEATURES, PageFeatures
from glossator.rank.page.matches import views
from glossator.readers.html.page import parse_html

FARES = "<table><tr><th>Boat<th>Cost<tr><td>Grey Otter<td>450<tr><td>Wren<td>320</table>"


def compared(markup):
    page = parse_html(markup, "page.html")
    return PageComparison.of(page.tables, page.passages, "en")


def features(markup, table=0):
    pairs = PageFeatures.of(compared(markup)).pairs
    return {name: values[table].tolist() for name, values in zip(PAIR_FEATURES, pairs, strict=True)}


def strengths(found, match):
    return np.expm1(found[f"{match}, level"])


def rarity(passages, with_term):
    return math.log((passages + 1) / (with_term + 0.5))


def test_matches_by_hand():
    found = features(f"<p>Grey Otter took 450.<p>An otter swam.<p>Rain fell.</p>{FARES}")
    assert strengths(found, "figures") == pytest.approx([1, 0, 0])
    assert strengths(found, "phrases") == pytest.approx([rarity(3, 1), 0, 0])
    # Each word is half of its cell. The passages have 4, 2 and 2 terms.
    first, second = (1 / (1.5 + 0.7 * length / (8 / 3 + 1)) for length in (4, 2))
    cells = [first * (rarity(3, 1) + rarity(3, 2)) / 2, second * rarity(3, 2) / 2, 0]
    assert strengths(found, "cells") == pytest.approx(cells, rel=1e-5)
    assert found["just before"] == pytest.approx([1 / 3, 1 / 2, 1])


def test_the_subject_s_features_by_hand():
    page = compared(f"<p>Grey Otter took 450.<p>An otter swam.<p>Rain fell.</p>{FARES}")
    subject = dict(zip(SUBJECT_FEATURES, PageFeatures.of(page).subject[:, 0], strict=True))
    # Of boat, cost, grey, otter and wren, the prose has grey once and otter twice.
    assert subject["words found"] == pytest.approx(math.log(3))
    assert subject["words sought"] == pytest.approx(math.log(15))
    assert subject["common words"] == pytest.approx(math.log(2 * 3) / 7)
    assert subject["any phrase"] == 1


def test_a_row_is_restated_only_with_its_own_value():
    found = features(f"<p>Hiring Wren is 320.<p>Hiring Wren is 450.<p>Rain fell.</p>{FARES}")
    name, value = rarity(3, 2), rarity(3, 1)
    assert strengths(found, "row with its values") == pytest.approx([(name * value) ** 0.5, 0, 0])
    assert strengths(found, "best row") == pytest.approx([name + value, value, 0])
    assert strengths(found, "rows restated") == pytest.approx([(name + value) / 2] * 2 + [0])


def test_comparing_counts_only_with_a_row():
    found = features(f"<p>Wren is lower than the rest.<p>The tide is lower.</p>{FARES}")
    assert found["compares"] == pytest.approx([math.log(2), 0])


def test_an_abbreviation_matches_what_it_stands_for():
    table = FARES.replace("Cost", "GRT")
    found = features(
        "<p>We give the gross register tonnage (GRT).<p>Their tonnage has grown.<p>Rain fell.</p>"
        + table
    )
    assert [strength > 0 for strength in strengths(found, "spelt out")] == [True, True, False]
    assert found["defines its terms"] == pytest.approx([math.log(2), 0, 0])


def test_a_term_that_two_tables_have_counts_half():
    prose = "<p>It was 450.<p>Rain fell.</p>"
    assert strengths(features(prose + FARES * 2), "figures") == pytest.approx([0.5, 0])


def test_the_views_of_a_match():
    level, standardised, of_table, of_passage = views(np.array([[[3.0, 1.0], [0.0, 4.0]]]))
    # The page's mean is 2, so the dampings are 0.2 and 0.6.
    assert level[0, 0] == pytest.approx([math.log(4), math.log(2)])
    assert standardised[0, 0] == pytest.approx([1 / 1.2, -1 / 1.2], abs=0.001)
    assert of_table[0, 0] == pytest.approx([3 / 3.2, 1 / 3.2], abs=0.001)
    assert of_passage[0, 0] == pytest.approx([3 / 3.6, 1 / 4.6], abs=0.001)


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Introduction", 1),
        ("1. Introduction", 1),
        ("IV. General discussion", 1),
        ("Summary and outlook", 1),
        ("Conclusões", 1),
        ("Introduced species", 0),
        ("Introduction of the euro", 0),
        ("Background radiation", 0),
        ("Presumed losses", 0),
        ("Results and discussion", 0),
    ],
)
def test_an_overview_is_known_by_its_whole_heading(heading, expected):
    assert features(f"<h1>Isles</h1><h2>{heading}</h2><p>So it is.</p>{FARES}")["overview"] == [
        expected
    ]


def test_what_stands_beside_a_table():
    found = features(
        f"<p>They sail daily.<p>The chart has the fares:</p>{FARES}<p>Key words follow.<p>Ask us:"
        f"</p><h2>Hire</h2><p>Key in a date.</p>{FARES}"
    )
    assert found["leads into it"] == [0, 1, 0, 0, 0]
    assert found["presents data"] == [0, 1, 1, 0, 0]
    assert found["note below"] == [0, 0, 1, 0, 0]
    assert found["after in its section"] == pytest.approx([0, 0, 1, 1 / 2, 0])
    assert found["another table's section"] == [0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("passages", "ending", "in_place"),
    [
        (13, FARES, [False]),
        (13, "<h2>Tables</h2>" + FARES * 2, [False] * 2),
        (13, f"<h2>Fares</h2>{FARES}<h2>Hire</h2>{FARES}", [True] * 2),
        (13, f"{FARES}<p>The end.", [True]),
        (3, FARES * 2, [True] * 2),
        (3, FARES * 3, [False] * 3),
    ],
)
def test_tables_that_are_gathered_at_the_end(passages, ending, in_place):
    page = compared("<p>Rain fell.</p>" * passages + ending)
    assert page.layout.in_place.tolist() == in_place


def test_context_by_hand():
    layout = compared(f"<p>One.<p>Two.<h2>Next</h2><p>Three.</p>{FARES * 2}").layout
    found = context_features(layout, np.array([[0.5, 0.1, 0.9], [0.2, 0.4, 0.0]], np.float32))
    assert found["passages before"][0] == pytest.approx([0, 0.3, 0])
    assert found["passages after"][0] == pytest.approx([0.06, 0, 0])
    assert found["rest of its section"][0] == pytest.approx([0.05, 0.25, 0], abs=1e-6)
    assert found["best rival"][0] == pytest.approx([0, 0.3, 0])
    # Centred, the rows are 0, -0.4, 0.4 and 0, 0.2, -0.2, so the runs are -0.2 / (0.4 + 0.1).
    assert found["best rival, by the page's runs"][0] == pytest.approx([0, -0.12, 0])
    assert found["standing with other tables"][0] == pytest.approx([0.4, 0.8, 0])


def test_a_part_of_a_page_has_the_terms_of_those_tables_and_passages():
    other = FARES.replace("Wren", "Swift")
    part = compared(f"<p>Rain fell.<p>Swift is 320.</p>{FARES}{other}").part(
        range(1, 2), np.array([1])
    )
    alone = compared(f"<p>Swift is 320.</p>{other}")
    pair = np.zeros((2, 1), int)
    assert part.shared_words(*pair) == alone.shared_words(*pair) == [("swift", "320")]
    matches = slice(PAIR_FEATURES.index("compares"))
    assert PageFeatures.of(part).pairs[matches] == pytest.approx(
        PageFeatures.of(alone).pairs[matches]
    )
