import random

import pytest
from rapidfuzz.distance import OSA

from glossator.text.garbling.confusions import (
    LONGEST,
    NOISES,
    build_table,
    cost_table,
    garbling_cost,
    new_scratch,
)
from glossator.text.tokens import code_points


def cost(observed, clean, table="ocr"):
    table = cost_table(table) if isinstance(table, str) else table
    return garbling_cost(code_points(observed), code_points(clean), table, new_scratch())


def test_unit_costs_give_the_edit_distance_with_transpositions():
    names = ("letter for letter", "letter added", "letter lost", "swapped")
    table = build_table("typing", dict.fromkeys(names, 1.0) | {"first letter wrong": 0.0})
    draw = random.Random(0)
    for _ in range(500):
        a, b = ("".join(draw.choices("abcd", k=draw.randrange(9))) for _ in range(2))
        assert cost(a, b, table) == OSA.distance(a, b)


def test_edits_add_up_and_a_single_edit_overrides_its_class():
    weights = {"letter for letter": 7.0, "strokes regrouped": 4.0, "first letter wrong": 0.5}
    table = build_table("ocr", weights | {"c<e": 2.0})
    assert cost("rnodcl", "model", table) == 4 + 2 + 0.5
    assert cost("modez", "model", table) == 7
    assert cost("modem", "modern", table) == 4


@pytest.mark.parametrize("noise", NOISES)
def test_only_an_exact_copy_is_free(noise):
    assert cost("москва", "москва", noise) == 0
    assert cost_table(noise)[:256, :][[0, *range(32, 256)]].min() > 0


@pytest.mark.parametrize(
    ("noise", "clean", "likely", "unlikely"),
    [
        ("ocr", "modern", "modem", "modex"),
        ("ocr", "clear", "dear", "pear"),
        ("ocr", "hello", "he1lo", "he7lo"),
        ("ocr", "congress", "congrefs", "congreqs"),
        ("ocr", "москва", "масква", "мысквы"),
        ("typing", "letter", "leter", "lettr_x"),
        ("typing", "receive", "recieve", "recoove"),
        ("typing", "phone", "fone", "zone"),
        ("typing", "nation", "nashun", "nabrun"),
    ],
)
def test_typical_slips_cost_less(noise, clean, likely, unlikely):
    assert 0 < cost(likely, clean, noise) < cost(unlikely, clean, noise)


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("wildcard", "#?_\ufffd")
def test_a_wildcard_stands_for_any_one_letter(noise, wildcard):
    assert (
        cost(f"b{wildcard}{wildcard}t", "boat", noise)
        == cost(f"м{wildcard}{wildcard}т", "мост")
        == 1
    )
    assert cost(f"b{wildcard}t", "boat", noise) > 2


@pytest.mark.parametrize(
    ("observed", "breaks"), [("new*le", 4), ("new- castle", 2), ("n e w c a s t l e", 8)]
)
def test_runs_and_breaks_are_cheap(observed, breaks):
    assert cost(observed, "newcastle") == pytest.approx(0.7 * breaks)


def test_long_spellings_are_compared_by_their_openings():
    assert cost("a" * LONGEST + "bcd" * 500, "a" * 5000) == 0
