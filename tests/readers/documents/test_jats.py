import pytest

import glossator

TABLE = """
<table-wrap id="t1"><label>Table 1</label><caption><title>Moths per night</title></caption>
<alternatives><graphic/><table><thead><tr><th>Lamp</th><th>Moths</th></tr></thead>
<tbody><tr><td>Blue</td><td>41<xref ref-type="table-fn" rid="n1">1</xref></td></tr>
<tr><td>Red</td><td>6</td></tr></tbody></table></alternatives>
<table-wrap-foot><fn id="n1"><label>1</label><p>It rained.</p></fn><p>UV, ultraviolet.</p>
</table-wrap-foot></table-wrap>"""
ROWS = (("Lamp", "Moths"), ("Blue", "41"), ("Red", "6"))


def article(body, after="", number=7):
    return f"""<article xml:lang="en"><front><article-meta><article-id>{number}</article-id>
    <title-group><article-title>Moths at <italic>lamps</italic></article-title></title-group>
    <abstract><p>Blue draws them.</p></abstract></article-meta></front>
    <body>{body}</body>{after}</article>"""


def read(markup):
    return glossator.read(f'<!DOCTYPE article PUBLIC "-//NLM" "jats.dtd">{markup}'.encode())


def test_an_article_gives_its_title_sections_caption_and_notes():
    document = read(article(f"<sec><label>1.</label><title>Counts</title>{TABLE}</sec>"))
    (table,) = document.tables
    assert (document.title, document.language) == ("Moths at lamps", "en")
    assert document.passages[0].headings == ("Moths at lamps", "Abstract")
    assert (table.caption, table.rows) == ("Table 1 Moths per night", ROWS)
    assert table.headings[-1] == "1. Counts"
    assert table.notes == (("It rained.", "1", ((1, 1),)), ("UV, ultraviolet.", None, ()))


def test_a_table_within_a_sentence_leaves_it_whole():
    document = read(article(f"<p>We counted {TABLE} them all.</p>"))
    assert document.passages[-1].text == "We counted them all."
    assert document.tables[0].rows == ROWS


def test_a_cross_reference_is_a_mention_and_brings_the_table_from_the_end():
    body = """<sec><title>Counts</title><p>Lamps differ.</p>
    <p>See <xref ref-type="table" rid="t0 t1">the tallies</xref> for each night.</p></sec>
    <sec><title>Costs</title><p>Blue and red lamps draw moths per night.</p></sec>"""
    document = read(article(body, f"<floats-group>{TABLE}</floats-group>"))
    (gloss,) = glossator.explain_tables(document)
    assert gloss.table.headings[-1] == "Counts"
    assert gloss.passages[0].text == "See the tallies for each night."


def test_a_head_may_span_from_the_header_into_the_body():
    table = """<table-wrap><table><thead><tr><th rowspan="2">Lamp</th><th colspan="2">Moths</th>
    </tr></thead><tbody><tr><td>May</td><td>June</td></tr>
    <tr><td>Blue</td><td>4</td><td>9</td></tr></tbody></table></table-wrap>"""
    assert read(article(table)).tables[0].column_names == ("Lamp", "Moths / May", "Moths / June")


def test_the_dtds_entities_are_read_and_text_is_never_markup():
    document = read(article("<p>It is &alpha; &lt;table&gt; at 5&nbsp;m.</p>"))
    assert document.passages[-1].text == "It is α <table> at 5 m."


def test_references_are_in_the_text_but_are_no_passages():
    back = "<back><ref-list><ref><mixed-citation>Ford. Moths of the world.</mixed-citation></ref>"
    document = read(article("<p>Prose.</p>", back + "</ref-list></back>"))
    assert "Moths of the world" in document.text
    assert document.passages[-1].text == "Prose."


def test_a_set_gives_each_article():
    markup = f"<pmc-articleset>{article(TABLE, number=1)}{article('', number=2)}</pmc-articleset>"
    found = [(each.id, len(each.tables)) for each in glossator.read_all(markup.encode())]
    assert found == [("1", 1), ("2", 0)]


def test_a_cut_article_is_refused():
    with pytest.raises(glossator.InputError, match="cut short"):
        read(article(TABLE)[:-30])
