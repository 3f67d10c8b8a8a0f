import json
import math
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import glossator
from glossator import UsageError, explain_tables
from glossator.explain.tables.explainer import explain_all
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.scorer import PageScorer
from glossator.rank.scorer import Comparison
from glossator.rank.vectors import Cosine
from glossator.readers.html.page import parse_html
from glossator.text.matrices import count_terms

ROOT = Path(__file__).resolve().parents[3]
REPORT = ROOT / "examples/report.html"
BOATS = "<table><tr><th>Boat<th>Seats<tr><td>Otter<td>4<tr><td>Wren<td>2</table>"
FILLER = "".join(f"<h2>Part {n}</h2><p>Nothing of note happened then.</p>" for n in range(15))


def explain(markup, **options):
    return explain_tables(parse_html(markup, "page.html"), **options)


def openings(passages):
    return [passage.text.split()[0] for passage in passages]


def test_the_example_s_tables_get_their_near_and_distant_passages():
    birds, ferry = explain_tables(glossator.read(REPORT))
    assert openings(birds.selected) == ["Table", "Puffins"]
    assert openings(ferry.selected) == ["The", "Gales"]
    assert {"puffins", "412"} <= set(birds.selected[1].terms)


def test_the_evidence_adds_up_to_the_probability():
    for passage in explain_tables(glossator.read(REPORT))[0].passages:
        odds = math.exp(sum(passage.evidence.values()))
        assert passage.score == pytest.approx(odds / (1 + odds), abs=0.01)


def test_the_record_has_the_selected_passages_or_all():
    page = glossator.read(REPORT)
    gloss = explain_tables(page)[0]
    some, every = gloss.to_dict(), json.loads(json.dumps(gloss.to_dict(everything=True)))
    assert some["passages"] == every["passages"][:2]
    assert len(every["passages"]) == len(page.passages)
    assert all(page.text[p["start"] : p["end"]] == p["text"] for p in every["passages"])
    assert pickle.loads(pickle.dumps(gloss)) == gloss


def test_nothing_is_selected_when_nothing_fits():
    (gloss,) = explain(f"{FILLER}<h2>Appendix</h2>{BOATS}")
    assert gloss.selected == ()
    assert not gloss.passages[0].selected


def test_standing_next_to_a_table_is_not_enough():
    assert explain(f"<p>Volcanoes erupt when magma rises.</p>{BOATS}")[0].selected == ()
    (gloss,) = explain(f"<p>The Otter has four seats.</p>{BOATS}<p>Cake is sold aboard.")
    assert openings(gloss.selected) == ["The"]


@pytest.mark.parametrize("lead", ["These are for hire:", "What we hire is listed here."])
def test_a_sentence_that_leads_into_a_table_needs_no_shared_word(lead):
    assert [passage.text for passage in explain(f"<p>{lead}</p>{BOATS}")[0].selected] == [lead]


def test_a_table_on_another_subject_has_its_best_passage_marked_down():
    names = "Helium Argon Sodium Lithium Iron Boron Carbon Oxygen Sulfur Cobalt Copper Island"
    table = "<table><tr><th>Element<th>Group" + f" {names}".replace(" ", "<tr><td>1<td>")
    *own, foreign = explain(REPORT.read_text("utf-8").replace("</body>", table))
    assert foreign.passages[0].terms == ("island",)
    assert foreign.passages[0].evidence["subject"] < -0.25
    assert all(gloss.passages[1].evidence["subject"] > -0.1 for gloss in own)


def test_the_result_is_a_list_that_a_notebook_can_show():
    glosses = explain(BOATS * 60)
    assert glosses == list(glosses) == pickle.loads(pickle.dumps(glosses))
    assert glosses._repr_html_().count("<table>") == 50
    assert "The first 50 of 60" in glosses._repr_html_()
    assert "Nothing was found" in explain("<p>Hello.")._repr_html_()


def test_a_page_without_prose_still_has_its_tables():
    (gloss,) = explain(BOATS)
    assert (gloss.table.rows[1], list(gloss.passages)) == (("Otter", "4"), [])


@pytest.mark.parametrize(
    "citing", ["See Table 2.", "See Tab. II.", "See Tables 1-3.", 'See <a href="#t">this</a> too.']
)
def test_a_distant_mention_comes_first(citing):
    table = BOATS.replace("<table>", "<table id=t><caption>Table 2. Fleet</caption>")
    (gloss,) = explain(f"<p>Hello there.<p>{citing}</p>{FILLER}{table}{FILLER}")
    assert openings(gloss.selected)[0] == "See"
    assert gloss.passages[0].evidence["mention"] > 0


def test_below_and_above_point_at_the_next_table_that_way():
    first, second = explain(
        f"{BOATS}<p>Above: the table above.<p>Below: the table below.</p>{BOATS}"
    )
    assert openings(first.selected) == ["Above:"]
    assert openings(second.selected) == ["Below:"]


def test_a_repeated_label_means_the_nearest_table():
    chapter = "<h1>{0}</h1><p>{0} has Table 1.<p>So it goes.<p>Table 1: Fleet</p>" + BOATS + FILLER
    glosses = explain(chapter.format("North") + chapter.format("South"))
    assert [openings(gloss.passages[:1]) for gloss in glosses] == [["North"], ["South"]]


@pytest.mark.parametrize(
    ("cells", "about", "other"),
    [
        ("Häfen Hamburg Bremen", "Die Häfen in Hamburg und Bremen wachsen.", "Es regnet heute."),
        ("Города Москва Казань", "В Москве и Казани растёт население.", "Сегодня идёт дождь."),
        ("城市人口 北京 上海", "北京和上海的人口都在增长。", "今天下雨了，我们在家看书。"),
        ("都市の人口 東京 大阪", "東京と大阪では人口が増えている。", "今日は雨なので本を読む。"),
    ],
)
def test_other_languages(cells, about, other):
    head, first, second = cells.split()
    table = f"<table><tr><th>{head}<th>%<tr><td>{first}<td>1<tr><td>{second}<td>2</table>"
    language = "ru" if "Москва" in cells else ""
    (gloss,) = explain(
        f"<html lang={language}>{f'<p>{other}' * 8}<p>{about}{f'<p>{other}' * 8}{table}"
    )
    assert [passage.text for passage in gloss.selected] == [about]


def test_top_and_spread():
    page = glossator.read(REPORT)
    assert len(explain_tables(page, top=5)[0].selected) == 5
    gloss = explain_tables(page, scorer="dirichlet", spread=0)[0]
    mean = np.mean([passage.score for passage in gloss.passages])
    assert [p.selected for p in gloss.passages] == [p.score >= mean for p in gloss.passages]


@pytest.mark.parametrize(
    "options",
    [
        {"unit": "page"},
        {"scorer": "best"},
        {"scorer": len},
        {"index": "wiki.index"},
        {"top": 1, "spread": 0},
        {"top": -1},
        {"top": 1.5},
    ],
)
def test_wrong_options_fail_even_without_tables(options):
    with pytest.raises(UsageError):
        explain("<p>Hello.", **options)


def test_a_page_comparison_gives_the_plain_scorers_the_plain_counts():
    page = glossator.read(REPORT)
    counts, terms = count_terms([item.text for item in (*page.tables, *page.passages)], "en")
    plain = Comparison(counts[:2], counts[2:], terms=terms)
    laid_out = PageComparison.of(page.tables, page.passages, "en")
    assert Cosine().score(laid_out) == pytest.approx(Cosine().score(plain))
    with pytest.raises(UsageError):
        PageScorer().score(plain)


def test_sections_join_the_prose_between_headings_without_the_tables():
    (gloss,) = explain(f"<h2>A</h2><p>One.</p>{BOATS}<p>Two.<h2>B</h2><p>Three.", unit="section")
    assert {(p.text, p.headings) for p in gloss.passages} == {
        ("One.\n\nTwo.", ("A",)),
        ("Three.", ("B",)),
    }


@pytest.mark.parametrize("unit", ["auto", "tile"])
def test_a_long_run_is_cut_where_the_topic_changes(unit):
    boats = "The Otter and the Wren are boats with seats and oars. " * 50
    run = boats + "Bakers knead dough and sell warm bread at dawn. " * 50
    page = parse_html(f"<h1>Town</h1><div>{run}</div>{BOATS}", "page")
    (gloss,) = explain_tables(page, unit=unit)
    assert "Otter" in gloss.passages[0].text
    assert "bread" not in gloss.passages[0].text
    assert all(page.text[p.start : p.end] == p.text for p in gloss.passages)
    assert sorted((p.start, p.end) for p in gloss.passages) == list(gloss.segmentations[0].spans)
    assert len(explain_tables(page, unit="paragraph")[0].passages) == 1


@pytest.mark.parametrize("scorer", ["auto", "bm25"])
def test_a_huge_page_ranks_a_shortlist_that_has_the_distant_match(scorer):
    prose = "".join(f"<p>The skiff{n} was built by wright{n} in oak.</p>" for n in range(1200))
    table = "<table><tr><th>Name<th>Maker<tr><td>skiff{0}<td>wright{0}</table>".format
    glosses = explain(prose + "".join(map(table, range(1200))), scorer=scorer)
    assert all(f"skiff{n} " in gloss.passages[0].text for n, gloss in enumerate(glosses))
    assert max(len(gloss.passages) for gloss in glosses) < 500
    assert set(glosses[700].passages[0].terms) == {"skiff700", "wright700"}


def test_the_table_job_imports_nothing_heavy():
    code = f"""import sys, glossator
glossator.explain_tables(glossator.read({str(REPORT)!r}))
print(*sorted({{"numba", "scipy", "pandas", "pyarrow"}} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


@pytest.mark.parametrize("scorer", ["auto", "bm25"])
def test_pages_are_explained_together_as_they_are_alone(scorer):
    pages = [
        f"<p>The Otter is the boat with the most seats.</p>{BOATS}",
        f"<p>Die Boote haben Sitze, und das ist für die Fahrt auf dem Fluss sehr gut.</p>{BOATS}",
        "<p>No table is here.</p>",
        BOATS,
        f"<html lang=zh><p>船有四个座位。Otter</p>{BOATS}",
        REPORT.read_text(encoding="utf-8"),
        f"{FILLER * 5}<p>The Wren has two seats.</p>{BOATS}",
    ]
    documents = [parse_html(page, "page.html") for page in pages]
    together = explain_all(documents, scorer, "auto", None, None, None)
    assert together == [explain_tables(document, scorer=scorer) for document in documents]
    ranking = together[-1][0].passages
    assert list(ranking) == [ranking[rank] for rank in range(-76, 0)]
