import bz2
import json
from xml.etree import ElementTree

import mwparserfromhell
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wikitext_cases import AS_MEDIAWIKI_RENDERS, BEYOND_A_PLAIN_MEDIAWIKI

from glossator.readers.io.sources import Source
from glossator.readers.wiki import wikitext
from glossator.readers.wiki.site import Site

CASES = AS_MEDIAWIKI_RENDERS | BEYOND_A_PLAIN_MEDIAWIKI


def page(text, language=None, title="Page"):
    return wikitext.parse_page("test", Site(language), title, text)


def links(document):
    return [f"{document.text[start:end]}>{title}" for start, end, title in document.links]


@pytest.mark.parametrize("text", CASES)
def test_links(text):
    assert links(page(text)) == CASES[text]


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("{{Box}}\n:''See [[B]].''\n[[File:A.jpg|x]]\n'''A''' is\nold.", "A is old."),
        (
            "One.\n==Two==\nThree\n* four\n* five\n----\nsix",
            "One.\n\nTwo\n\nThree\n\nfour\n\nfive\n\nsix",
        ),
        ("One\n<!-- note -->\ntwo<br/>three __NOTOC__", "One two three"),
        ("Ely ({{IPA|x}}; born 1900) and Ash ({{IPA|y}}), too", "Ely (born 1900) and Ash, too"),
        ("{{convert|4|to|5|km|abbr=on}} of {{lang|fr|eau}}{{cn}}.", "4 to 5 km of eau."),
        (
            "[https://a.example the site][https://b.example] &lt;b&gt; &copy=1",
            "the site <b> &copy=1",
        ),
        ("1 < 2 > 0, <nowiki>''a'' &amp;</nowiki> ''''b''''", "1 < 2 > 0, ''a'' & 'b'"),
        ("''Hamlet'''s end", "Hamlet's end"),
        ("a[[Oak| b ]]c", "a b c"),
        (
            "See [[wikt:oak|oak]]s and [[:Category:Trees]].[[de:Baum]]",
            "See oaks and Category:Trees.",
        ),
        ("A\r\n\r\nB\r\nC", "A\n\nB C"),
    ],
)
def test_prose(text, prose):
    assert page(text).text == prose


@pytest.mark.parametrize(
    ("language", "text", "anchor"),
    [
        ("de", "[[Gr]]öße", "Größe"),
        ("en", "[[Кот]]ы", "Кот"),
        ("el", "[[Αθήνα]]ς", "Αθήνας"),
        ("hi", "[[नदी]]यों।", "नदीयों"),
        ("zh", "[[北京]]abc", "北京"),
        ("ja", "[[東京]]の", "東京"),
        ("ar", "في ال[[كتاب]]ات", "الكتابات"),
    ],
)
def test_the_letters_that_join_an_anchor_follow_the_language(language, text, anchor):
    assert links(page(text, language))[0].partition(">")[0] == anchor


@pytest.mark.parametrize("text", ["#REDIRECT [[old_oak#Bark]]", " #weiterleitung:[[Old oak|x]]\nA"])
def test_a_redirect_has_a_target_and_no_text(text):
    assert (page(text).redirect, page(text).text) == ("Old oak", "")


def test_a_numbered_list_is_no_redirect():
    assert page("#The [[Oak]]").redirect is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{Disambiguation|geo}}", True),
        ("{{ Begriffsklärung }}", True),
        ("{{неоднозначность}}", True),
        ("{{Template:Place_name_disambiguation}}", True),
        ("__DISAMBIG__", True),
        ("{{disambiguation needed}}", False),
        ("<!-- {{disambig}} --> {{about|x|y|Oak (disambiguation)}}", False),
    ],
)
def test_disambiguation_pages_are_known_by_their_templates(text, expected):
    document = page(f"Oak may be:\n{text}")
    assert (document.is_disambiguation, document.text) == (expected, "Oak may be:")


def test_the_first_of_several_scripts_is_read():
    text = "-{H|zh-cn:甲;zh-tw:乙}--{zh-hans:软件;zh-hant:軟體}-是[[-{程序}-]]"
    assert (page(text, "zh").text, links(page(text, "zh"))) == ("软件是程序", ["程序>程序"])


def test_a_page_does_not_link_to_itself():
    assert links(page("[[oak]] [[Elm]]", title="Oak")) == ["Elm>Elm"]


@pytest.mark.parametrize("suffix", [".wikitext", ".MediaWiki"])
def test_a_file_is_named_after_its_page(tmp_path, suffix):
    path = tmp_path / f"old_oak{suffix}"
    path.write_text("An [[érable]].", "utf-16")
    document = wikitext.parse(Source(str(path)))
    assert (document.title, links(document)) == ("Old oak", ["érable>Érable"])


OPENERS = ["{{", "{{a|", "{{{", "[[", "[[a|", "[[File:a|", "[[a:", "[", "[//a ", "<ref>", "<ref "]
OPENERS += ["<!--", "<nowiki>", "\n{|", "<table>", "<b ", "'", "(", "=", "\n=", "&", "_", " ", "A_"]


@pytest.mark.parametrize("opener", OPENERS)
def test_a_flood_of_unclosed_markup_costs_only_its_paragraph(opener):
    # Were any pattern quadratic, this would take minutes.
    assert links(page(f"[[Oak]] {opener * 50_000}\n\n[[Elm]]")) == ["Oak>Oak", "Elm>Elm"]


PIECES = [
    *OPENERS,
    "}}",
    "]]",
    "]",
    "|",
    "\n|}",
    "-->",
    "</ref>",
    "\n",
    "\n*",
    "a",
    "é",
    "&#2;",
    "\x02",
]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from([*PIECES, "[[Oak|oak]]"]), max_size=25).map("".join))
def test_links_stay_in_step_with_the_text_whatever_comes_before(noise):
    document = page(f"{noise}\n\nThe [[Elm|last tree]].")
    assert links(document)[-1] == "last tree>Elm"
    assert not {"\x02", "\x7f"} & set(document.text)


def test_the_shared_cases(shared):
    for path in (shared / "cases/wikitext").glob("*.wikitext"):
        wanted = json.loads(path.with_suffix(".json").read_text("utf-8"))["links"]
        assert links(wikitext.parse(Source(str(path)))) == [">".join(link) for link in wanted]


APART = ("ref", "references", "table", "gallery", "imagemap")


def prose_targets(code):
    """The links that mwparserfromhell finds outside templates, references, tables and files."""
    for node in code.nodes:
        if isinstance(node, mwparserfromhell.nodes.Wikilink):
            title = " ".join(node.title.strip_code().partition("#")[0].replace("_", " ").split())
            if title and ":" not in title:
                yield title[0].upper() + title[1:]
        elif isinstance(node, mwparserfromhell.nodes.Tag) and node.tag.lower() not in APART:
            yield from prose_targets(node.contents)


def test_real_articles_agree_with_mwparserfromhell(shared):
    with bz2.open(shared / "data/words/samples/dumps/enwiki-shortened.xml.bz2") as file:
        texts = [text.text for text in ElementTree.parse(file).iterfind(".//{*}text")]
    ours, theirs = set(), set()
    for number, text in enumerate([text for text in texts if len(text) > 1000][:40]):
        ours |= {(number, link.title) for link in page(text).links if ":" not in link.title}
        code = mwparserfromhell.parse(text, skip_style_tags=True)
        theirs |= {(number, title) for title in prose_targets(code)}
    assert len(ours & theirs) / len(ours | theirs) > 0.995


def test_blocks_tell_the_headings():
    document = page("Lead.\n== [[Oar|Oars]] ==\n=== ''Ash'' ===\nOne.\n\nTwo.\n==End==")
    assert [(document.text[b.start : b.end], b.level) for b in document.blocks] == [
        ("Lead.", 0),
        ("Oars", 2),
        ("Ash", 3),
        ("One.\n\nTwo.", 0),
        ("End", 2),
    ]
