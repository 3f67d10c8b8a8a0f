"""Units, glossaries and row groups."""

import pytest

from glossator.readers.html.page import parse_html
from glossator.readers.tables.definitions import defined_in, long_form

SALES = "<table><tr><th><th>2031<th>2030<tr><td>Bread<td>$12<td>$11<tr><td>Cakes<td>7<td>9</table>"


def tables(markup):
    return parse_html(markup, "page.html").tables


def grid(*rows):
    head, *body = rows
    lines = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row.split("|")) for row in body)
    return f"<table><tr><th>{head.replace('|', '<th>')}{lines}</table>"


@pytest.mark.parametrize(
    ("markup", "units", "scale"),
    [
        (
            f"<p>(In millions, except per share data)</p>{SALES}",
            "In millions, except per share data",
            10**6,
        ),
        (
            f"<p><b>Dollars in thousands</b></p><p>(Unaudited)</p>{SALES}",
            "Dollars in thousands",
            10**3,
        ),
        (f"<p>Sales were as follows (in billions):</p>{SALES}", "in billions", 10**9),
        (f"<p>Table 1: Sales (£ million)</p>{SALES}", "£ million", 10**6),
        (f"<p>(単位：百万円)</p>{SALES}", "単位：百万円", 10**6),
        (f"<p>in Mio. €</p>{SALES}", "in Mio. €", 10**6),
        (f"<p>(in percent)</p>{SALES}", "in percent", None),
        (
            f"{SALES}<p>Note: all figures are in thousands of euros.",
            "all figures are in thousands of euros",
            10**3,
        ),
        (SALES.replace("<th><th>", "<th>$'000<th>"), "$'000", 10**3),
        (grid("|2031 €m|2030 €m", "Bread|1|2"), "€m", 10**6),
        (grid("Town|People (in thousands)|Area|Founded", "Aln|1|2|1801"), None, None),
        (f"<p>We sold 3 million loaves (about 2 million more).</p>{SALES}", None, None),
        (f"<p>Millions of people eat our bread</p>{SALES}", None, None),
        (f"<p>Our bread is eaten in millions of homes.</p>{SALES}", None, None),
    ],
)
def test_units(markup, units, scale):
    (table,) = tables(markup)
    assert (table.units, table.scale) == (units, scale)


def test_a_filing_s_tags_give_the_scale_that_its_text_leaves_out():
    (table,) = tables(
        SALES.replace("12", "<ix:nonFraction unitRef=usd scale=6>12</ix:nonFraction>")
    )
    assert (table.units, table.scale) == ("In millions, by the filing's tags", 10**6)


def test_a_line_of_units_is_its_table_s_alone_and_no_passage():
    page = parse_html(f"<p>(In millions)</p>{SALES}<h2>Staff</h2>{SALES}", "page")
    assert [table.units for table in page.tables] == ["In millions", None]
    assert page.passages == ()
    assert (page.blocks[0].kind, page.blocks[0].table) == ("note", 0)


def test_standing_units_hold_for_the_money_that_follows():
    rule = "<p>(Dollars in millions, unless otherwise noted)</p><h2>A</h2><p>" + "Words. " * 30
    found = tables(f"{SALES}<h2>Notes</h2>{rule}</p>{SALES}<h2>B</h2>{SALES.replace('$', '')}")
    assert [table.scale for table in found] == [None, 10**6, None]


@pytest.mark.parametrize(
    ("short", "before", "meaning"),
    [
        ("HR", "We report the hazard ratio", "hazard ratio"),
        ("RSUs", "We grant restricted stock units", "restricted stock units"),
        ("LOD", "under the limit of detection", "limit of detection"),
        ("DOJ", "the Department of Justice", "Department of Justice"),
        ("PUFA", "rich in polyunsaturated fatty acids", "polyunsaturated fatty acids"),
        ("IMC", "o índice de massa corporal", "índice de massa corporal"),
        ("OI&E", "in other income (expense), net", "other income (expense), net"),
        ("UK", "It was made in Leeds", None),
        ("HR", "A hazard. Ratio", None),
    ],
)
def test_long_forms(short, before, meaning):
    assert long_form(short, before) == meaning


@pytest.mark.parametrize(
    ("note", "terms"),
    [
        (
            "BMI, body mass index; CI, confidence interval.",
            {"BMI": "body mass index", "CI": "confidence interval"},
        ),
        ("W = Wins, L = Losses", {"W": "Wins", "L": "Losses"}),
        ("R: resistant; S: susceptible.", {"R": "resistant", "S": "susceptible"}),
        ("WE West Europe, CE Central Europe.", {"WE": "West Europe", "CE": "Central Europe"}),
        ("In the UK, prices rose. So, we left; n = 15.", {}),
    ],
)
def test_terms_of_a_note(note, terms):
    assert {term.term: term.meaning for term in defined_in(note)} == terms


def test_a_glossary_has_the_terms_of_heads_and_labels_with_their_sources():
    page = parse_html(
        "<p>The hazard ratio (HR), the odds ratio (OR) and Small Clinics (SCs).</p>"
        "<dl><dt>ITT<dd>Intention to treat. It counts all.</dl>"
        + grid("Group|HR/yr|<abbr title='number of people'>N</abbr>|CI", "ITT|1|2|3", "SC|OR|2|3")
        + "<p>CI, confidence interval.",
        "page",
    )
    glossary = page.tables[0].glossary
    assert [term[:3] for term in glossary] == [
        ("HR", "hazard ratio", "text"),
        ("N", "number of people", "abbr"),
        ("CI", "confidence interval", "note"),
        ("ITT", "Intention to treat", "definition list"),
        ("SC", "Small Clinics", "text"),
    ]
    assert page.text[glossary[0].start :].startswith("hazard ratio")


def test_a_term_that_is_defined_again_means_what_it_last_did():
    table = grid("Group|HR", "All|1")
    found = tables(f"<p>The hazard ratio (HR).</p>{table}<p>Now the heart rate (HR).</p>{table}")
    assert [table.glossary[0].meaning for table in found] == ["hazard ratio", "heart rate"]


def test_a_name_with_its_country_defines_nothing():
    assert tables(grid("Name|Time", "Karl Geiger (GER)|1", "GER|2"))[0].glossary == ()


@pytest.mark.parametrize(
    ("rows", "groups"),
    [
        (["Home:||", "a|1|2", "Away:||", "b|1|2", "Total|2|4"], [("Home", 1, 3), ("Away", 3, 5)]),
        (["Costs:||", "a|1|2", "Total costs|1|2", "Profit|3|4"], [("Costs", 1, 4)]),
        (["Costs:||", "a|1|2", "||", "Profit|3|4"], [("Costs", 1, 3)]),
        (["Costs:||", "&nbsp;&nbsp;a|1|2", "Profit|3|4"], [("Costs", 1, 3)]),
        (
            ["ASSETS||", "Current:||", "a|1|2", "Fixed:||", "b|1|2", "DEBTS:||", "c|1|2"],
            [("ASSETS", 1, 6), ("Current", 2, 4), ("Fixed", 4, 6), ("DEBTS", 6, 8)],
        ),
        (["Otter|oak|red", "Wren||", "Swift|ash|blue"], []),
        (["(In millions)||", "a|1|2"], []),
    ],
)
def test_row_groups(rows, groups):
    assert list(tables(grid("Item|A|B", *rows))[0].row_groups) == groups
