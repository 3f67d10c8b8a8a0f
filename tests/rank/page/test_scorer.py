import math

import pytest

from glossator import explain_tables
from glossator.rank.page.features import SUBJECT_FEATURES, features_of
from glossator.rank.page.scorer import FEATURES, FIRST_PASS, GATHERED, IN_PLACE, KINDS, PageScorer
from glossator.readers.html.page import parse_html

FARES = "<table><tr><th>Boat<th>Fare<tr><td>Otter<td>450<tr><td>Wren<td>320</table>"
FILLER = "".join(f"<h2>Part {n}</h2><p>Nothing of note happened then.</p>" for n in range(15))


def passages(markup):
    return explain_tables(parse_html(markup, "page.html"))[0].passages


def test_every_weight_is_for_a_feature_of_one_kind():
    weights = PageScorer().weights
    assert sorted(name for kind in KINDS for name in features_of(kind)) == sorted(FEATURES)
    assert all(weights[model].keys() <= set(FEATURES) for model in (IN_PLACE, FIRST_PASS, GATHERED))
    assert tuple(weights["subject"]) == SUBJECT_FEATURES


@pytest.mark.parametrize("ending", ["", "<p>That is all."])
def test_a_restated_row_comes_first_and_its_evidence_says_so(ending):
    best, *_ = every = passages(f"<p>The Wren is hired out at 320.</p>{FILLER}{FARES}{ending}")
    assert "Wren" in best.text
    assert best.selected
    assert min(best.evidence[kind] for kind in ("wording", "numbers", "rows")) > 0
    for passage in every:
        odds = math.exp(sum(passage.evidence.values()))
        assert passage.score == pytest.approx(odds / (1 + odds), abs=0.01)


@pytest.mark.parametrize(
    "boilerplate", ["<p>Is this fare information useful?", "<p>Home<br>Boats<br>Fares"]
)
def test_boilerplate_beside_a_table_is_not_selected(boilerplate):
    prose = "The fare is 450 on the Otter, and it is 320 on the Wren."
    found = passages(f"<p>{prose}</p>{FARES}<h2>More</h2>{boilerplate}</p>{FILLER}")
    assert [passage.text for passage in found if passage.selected] == [prose]
    assert min(passage.evidence["prose"] for passage in found) < -0.5


@pytest.mark.parametrize(
    "markup",
    [
        "<p>It is so.</p><table><tr><th>A<th>The<tr><td>of<td>it<tr><td>so<td>to</table>",
        "<p>It is so.</p><table><tr><th>–<th>+<tr><td>*<td>?</table>",
        f"<p>It is 1, 2 or 3.</p>{FARES}",
    ],
)
def test_a_page_with_no_terms_to_share_gets_low_scores(markup):
    (passage,) = passages(markup)
    assert 0 <= passage.score < 0.125
    assert not passage.selected
