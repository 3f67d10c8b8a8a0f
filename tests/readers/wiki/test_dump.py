import bz2
import json
import pickle
import tarfile

import pytest
from wikis import dump_xml, page_xml

from glossator import InputError
from glossator.readers.io.sources import Source
from glossator.readers.ocr import alto, hocr
from glossator.readers.ocr import page_xml as page_reader
from glossator.readers.wiki import dump, enterprise


def read(content, reader=dump):
    source = Source("input", content if isinstance(content, bytes) else content.encode())
    records = [pickle.loads(pickle.dumps(record)) for record in reader.records(source)]
    return [document for record in records if (document := record.parse())]


def titles(document):
    return [link.title for link in document.links]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_articles_and_redirects_are_read_and_other_pages_passed_over(encoding):
    xml = dump_xml(
        page_xml("AC/DC & Zoë?", "old", "An <b>[[oak]]</b>."),
        page_xml("Diskussion:Eiche", "[[Elm]]", namespace=1),
        page_xml("Eichen", "#UNKNOWNWORD [[Eiche]]", redirect="Eiche"),
        language="de",
    )
    article, redirect = read(xml.encode(encoding))
    assert (article.text, article.language, titles(article)) == ("An oak.", "de", ["Oak"])
    assert article.url == "https://wiki.example/wiki/AC/DC_%26_Zo%C3%AB%3F"
    assert (redirect.title, redirect.redirect, redirect.text) == ("Eichen", "Eiche", "")


def test_namespaces_and_capitals_come_from_the_dump():
    text = "[[Fails:a|[[b]]]][[Kategoreja:c]][[Category:d]][[Lītuotuojs:e|e]] [[Portal:f]] [[g]]"
    namespaces = {2: "Lītuotuojs", 6: "Fails", 14: "Kategoreja"}
    (page,) = read(dump_xml(page_xml("a", text), namespaces=namespaces, case="case-sensitive"))
    assert (page.text, titles(page)) == ("e Portal:f g", ["Portal:f", "g"])


def test_an_old_dump_has_neither_namespace_numbers_nor_redirect_targets():
    pages = [page_xml("Talk:A", "x"), page_xml("B", "#REDIRECT [[c]]")]
    (page,) = read(dump_xml(*pages).replace("<ns>0</ns>", "<redirect/>"))
    assert (page.title, page.redirect) == ("B", "C")


def test_a_truncated_dump_is_an_error_wherever_it_is_cut():
    xml = dump_xml(page_xml("A", "[[B]]"))
    for length in range(0, len(xml), 7):
        with pytest.raises(InputError, match="input: is cut short"):
            read(xml[:length])


def test_a_multistream_dump_that_lacks_its_last_stream_is_an_error(tmp_path):
    start, end = dump_xml(page_xml("A", "[[B]]"), "@").encode().split(b"@")
    path = tmp_path / "dump.xml.bz2"
    path.write_bytes(bz2.compress(start) + bz2.compress(end))
    assert len(list(dump.records(Source(str(path))))) == 1
    path.write_bytes(bz2.compress(start))
    with pytest.raises(InputError, match="cut short"):
        list(dump.records(Source(str(path))))


def test_other_xml_is_named_as_such():
    with pytest.raises(InputError, match="not a MediaWiki dump"):
        read("<rss><page/></rss>")


def test_an_enormous_page_is_refused_by_the_limit():
    with pytest.raises(InputError, match="limit"):
        read(dump_xml(page_xml("A", "word " * 2_100_000)))


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    "declarations", [LAUGHS, '<!ENTITY e9 "small">', '<!ENTITY e9 SYSTEM "{secret}">']
)
@pytest.mark.parametrize(
    ("reader", "body"),
    [
        (dump.records, "<mediawiki><page><title>&e9;</title></page></mediawiki>"),
        (alto.parse, "<alto><TextLine><String CONTENT='&e9;'/></TextLine></alto>"),
        (page_reader.parse, "<PcGts><Page>&e9;</Page></PcGts>"),
        (hocr.parse, "<html><span class='ocrx_word'>&e9;</span></html>"),
    ],
)
def test_entities_are_refused_in_every_xml_format(tmp_path, declarations, reader, body):
    secret = tmp_path / "secret.txt"
    secret.write_text("private")
    xml = f"<!DOCTYPE x [{declarations.replace('{secret}', secret.as_uri())}]>{body}"
    with pytest.raises(InputError, match="declares XML entities"):
        list(reader(Source("input", xml.encode())))


def enterprise_line(**fields):
    article = {
        "name": "Kūks",
        "url": "https://wiki.example/wiki/K",
        "namespace": {"identifier": 0},
        "in_language": {"identifier": "ltg"},
        "categories": [{"name": "Kategoreja:Auguoji"}],
        "redirects": [{"name": "Kūki"}],
        "article_body": {"wikitext": "Kūks ir [[auguojs]]. [[Kategoreja:Auguoji]]"},
    }
    return json.dumps(article | fields) + "\n"


def test_enterprise_articles_keep_their_redirects_as_aliases():
    lines = enterprise_line() + "\n" + enterprise_line(namespace={"identifier": 14})
    (page,) = read(lines + enterprise_line(event={"type": "delete"}), enterprise)
    assert (page.text, titles(page), page.aliases) == ("Kūks ir auguojs.", ["Auguojs"], ("Kūki",))
    assert (page.language, page.url) == ("ltg", "https://wiki.example/wiki/K")


def test_an_enterprise_snapshot_is_read_from_its_archive(tmp_path):
    (tmp_path / "part.ndjson").write_text(enterprise_line() * 2)
    with tarfile.open(path := tmp_path / "ltgwiki_namespace_0.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "part.ndjson", "ltgwiki_namespace_0_0.ndjson")
        archive.add(tmp_path / "part.ndjson", "ltgwiki_namespace_0_1.ndjson")
    assert [record.parse().title for record in enterprise.records(Source(str(path)))] == [
        "Kūks"
    ] * 4


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[]",
        enterprise_line(name="\ud800"),
        enterprise_line(url=1),
        enterprise_line(article_body={"html": "x"}),
    ],
)
def test_a_bad_enterprise_line_says_what_it_lacks(line):
    with pytest.raises(InputError, match=r"not valid JSON|article_body\.wikitext"):
        read(line, enterprise)
