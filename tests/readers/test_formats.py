import pytest

from glossator import InputError
from glossator.readers.formats import format_of, needs_converter
from glossator.readers.io.sources import Source

XML = '<?xml version="1.0"?>\n<!-- <html> -->\n'
HOCR = "<html><body><div class='ocr_page' title='bbox 0 0 9 9'>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("pages-articles1.xml-p1p41242.bz2", '<mediawiki xml:lang="en">', "dump"),
        ("a.xml", XML + "<a:alto>", "alto"),
        ("a.xml", XML + "<PcGts>", "page_xml"),
        ("a.xml", XML + '<!DOCTYPE html PUBLIC "x"><html>', "html"),
        ("a.HTML", HOCR, "hocr"),
        ("a.html", "<p>hOCR marks a page with class='ocr_page'.", "html"),
        ("a.ndjson.gz", '{"name": "A", "article_body": {"html": ""}}', "enterprise"),
        ("a.jsonl", '{"text": "it has \\"article_body\\": {"}', "jsonl"),
        ("a.json", '{"text": "Go.", "segments": []}', "whisper"),
        ("a.json", '{"text": "' + "Go. " * 20_000 + '", "segments": []}', "whisper"),
        ("a.json", '{"text": "One."}\n{"text": "Two."}', "jsonl"),
        ("a.xml", XML + "<article><front>", "jats"),
        ("-", "<article><p>A post.</p></article>", "html"),
        ("a.json", '{\n "schema_name": "DoclingDocument",\n "text": "a"', "docling"),
        ("-", '{"cells": [\n {"id": "a", "cell_type": "code"', "notebook"),
        ("-", "% A comment\n\\documentclass{article}", "latex"),
        ("download.html", "%PDF-1.7", "pdf"),
        ("a.txt", "<p>Not a page.", "plain"),
        ("-", HOCR, "hocr"),
        ("-", "Prices: <table><tr><td>1", "html"),
        ("-", '{"id": 1, "text": "One."}', "jsonl"),
        ("-", "WARC/1.1\r\n", "warc"),
        ("-", "WEBVTT\n", "subtitles"),
        ("-", "1\r\n00:00:01,000 --> 00:00:02,000\r\nGo.", "subtitles"),
        ("-", "If a < b, then b > a.", "plain"),
        ("-", "Put the figures in a <table> of their own.", "plain"),
        ("-", "<unk> said the captain <laughter>", "plain"),
        ("-", "<b>Bold</b> words", "html"),
        ("a.json", '{\n "text": "One."\n}', "whisper"),
        ("a.json", '{\n "text": "One.",\n "spans": [[0, 3]]\n}', "jsonl"),
    ],
    ids=lambda value: value[:20],
)
def test_the_opening_settles_what_the_name_leaves_open(name, content, expected, encoding):
    assert format_of(Source(name, content.encode(encoding))) == expected


def test_unknown_xml_is_refused_when_named_and_passed_over_in_a_folder():
    assert format_of(Source("feed.xml", b"<rss><p>", is_listed=True)) is None
    with pytest.raises(InputError, match="ALTO"):
        format_of(Source("feed.xml", b"<rss><p>"))


@pytest.mark.parametrize("name", ["-", "a.json", "a.jsonl"])
def test_a_json_array_is_refused_with_the_remedy(name):
    with pytest.raises(InputError, match="one object a line"):
        format_of(Source(name, b'[\n {"text": "One."}\n]'))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (Source("missing.PDF"), True),
        (Source("a.docx.gz"), True),
        (Source("-", b"%PDF-1.7"), True),
        (Source("http://127.0.0.1:9/paper/1"), True),
        (Source("http://127.0.0.1:9/a.html"), False),
        (Source("-", b"<html>"), False),
        (Source("missing"), False),
    ],
)
def test_a_converter_is_foreseen_without_fetching(source, expected):
    assert needs_converter(source) == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.rtf", rb"{\rtf1\ansi Hello}"),
        ("a.doc", rb"{\rtf1\ansi Hello}"),
        ("a.odt", b"PK\3\4\0\0mimetypeapplication/vnd.oasis.opendocument.text"),
    ],
)
def test_an_office_format_that_is_not_read_is_refused_with_the_remedy(name, content):
    with pytest.raises(InputError, match="save it as DOCX"):
        format_of(Source(name, content))
