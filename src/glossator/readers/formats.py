"""Which reader reads a source.

A format is a module, and a line of `_FORMATS`. One that holds a single document has
`parse(source) -> Document`; one that holds many has `records(source) -> Iterator[Record]`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import PurePath
from types import ModuleType

from glossator.document import Document
from glossator.errors import InputError, UsageError
from glossator.readers.io.records import parse_record, passed_over_record
from glossator.readers.io.remote import is_remote
from glossator.readers.io.sources import (
    UNKNOWN_SIZE,
    Location,
    Record,
    Source,
    find_sources,
    require_text,
)
from glossator.readers.io.web import is_web

# Each format's module, and the endings that settle it.
_FORMATS = {
    "alto": ("ocr.alto", ""),
    "docling": ("documents.docling", ""),
    "dump": ("wiki.dump", ""),
    "enterprise": ("wiki.enterprise", ""),
    "epub": ("documents.office.epub", ".epub"),
    "glossary": ("documents.glossary", ".csv .tsv"),
    "hocr": ("ocr.hocr", ".hocr"),
    "html": ("html.page", ".html .htm .xhtml .shtml"),
    "jats": ("documents.jats", ".nxml .jats"),
    "jats_set": ("documents.jats_set", ""),
    "jsonl": ("documents.jsonl", ".jsonl .ndjson"),
    "latex": ("documents.latex.article", ".tex .latex"),
    "markdown": ("documents.markdown", ".md .markdown .mdx"),
    "notebook": ("documents.notebook", ".ipynb"),
    "page_xml": ("ocr.page_xml", ""),
    "pdf": ("documents.pdf.document", ".pdf"),
    "plain": ("documents.plain", ".txt .text"),
    "slides": ("documents.office.slides", ".pptx .pptm .ppsx .ppt"),
    "subtitles": ("speech.subtitles", ".srt .vtt"),
    "warc": ("warc.pages", ".warc .wacz .arc"),
    "whisper": ("speech.whisper", ""),
    "wikitext": ("wiki.wikitext", ".wikitext .wiki .mediawiki"),
    "word": ("documents.office.word", ".docx .docm .doc"),
    "workbook": ("documents.office.workbook", ".xlsx .xlsm .xls .ods"),
}
_BY_SUFFIX = {end: name for name, (_, endings) in _FORMATS.items() for end in endings.split()}
_BINARY = ("epub", "pdf", "slides", "word", "workbook")
_CONVERTED = (*_BINARY, "latex")
# Those with one document in each file.
_PAGES = (
    *_CONVERTED,
    "hocr",
    "html",
    "jats",
    "markdown",
    "notebook",
    "plain",
    "subtitles",
    "wikitext",
)
_ARCHIVES = (".arc", ".jsonl", ".ndjson", ".tar", ".wacz", ".warc", ".xml")
_BY_ROOT = {"mediawiki": "dump", "alto": "alto", "pcgts": "page_xml", "pmc": "jats_set"}
_ZIP = "PK\x03\x04"
_BY_ZIP_MEMBER = {
    "mimetypeapplication/epub+zip": "epub",
    "mimetypeapplication/vnd.oasis.opendocument.spreadsheet": "workbook",
    "word/": "word",
    "ppt/": "slides",
    "xl/": "workbook",
}
# A member's name follows the length of its extra field, whose high byte is below 4.
_ZIP_MEMBER = re.compile(f"[\0-\3]({'|'.join(map(re.escape, _BY_ZIP_MEMBER))})")
_JATS = re.compile(r"<(?:\w+:)?(?:front|article-meta)[\s>]")
_DOCLING = re.compile(r'(?<!\\)"schema_name"\s*:\s*"DoclingDocument"')
_NOTEBOOK = re.compile(r'(?<!\\)"cells"\s*:\s*\[\s*\{[^\[]*?"cell_type"')
_LATEX = re.compile(r"(?:\s|%.*)*+\\document(?:class|style)\b")
_ROOT = re.compile(r"(?>\s+|<\?.*?\?>|<!--.*?-->|<![^>\[]*(?:\[.*?\])?\s*>)*+<(?:\w+:)?(\w+)", re.S)
_TAG = re.compile(r"<(?:!doctype html|html|head|body|table|div|p|h[1-6])[\s>]", re.I)
_HOCR = re.compile(r"""<[^<>]{0,200}(?:class|name)=["']?ocr(?:_page|-system)\b""")
_ENTERPRISE = re.compile(r'[^\n]*?(?<!\\)"(?:article_body|is_part_of|in_language)"\s*:\s*\{')
_WHISPER = re.compile(r'(?<!\\)"(?:segments|transcription)"\s*:\s*\[')
_JSON_OBJECT = re.compile(r'\{\s*"')
_JSON_ARRAY = re.compile(r'\[\s*\{\s*"')
_OUR_FIELDS = re.compile(r'(?<!\\)"(?:spans|links|label)"\s*:')
_MORE_MARKUP = re.compile(r"</\w+>|<(?:t[rdh]|li|br)[\s/>]", re.I)
_SUBTITLES = re.compile(r"WEBVTT\b|\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->")


def read(location: Location) -> Document:
    """The one document at a path or URL, or in bytes."""
    documents = list(islice(read_all(location), 2))
    if len(documents) > 1:
        raise UsageError(f"{documents[0].source} is one of several documents; use read_all")
    if not documents:
        raise InputError(next(find_sources([location])).name, "holds no document")
    return documents[0]


def read_all(*locations: Location) -> Iterator[Document]:
    """Every document of the given files, folders, globs, URLs or bytes, streamed."""
    for source in find_sources(locations):
        for record in read_records(source):
            if isinstance(document := parse_record(record), InputError):
                raise document
            if document is not None:
                yield document


def read_records(source: Source) -> Iterator[Record]:
    """The source's records, streamed. A fault in the source as a whole raises `InputError`."""
    if passed_over := source.passed_over or _lock_file(source):
        yield passed_over_record(passed_over, source.name)
        return
    if _BY_SUFFIX.get(source.suffix) in _PAGES:  # left unopened, for a worker to read
        size = None if is_web(source.name) else source.status().size
        yield Record(partial(_parse_page, source), size or UNKNOWN_SIZE, source=source.name)
        return
    if is_web(source.name) and not is_archive(source):
        source = source.loaded()
    if (name := format_of(source)) is None:
        yield passed_over_record("file of another kind", source.name)
        return
    reader = _reader(name)
    if hasattr(reader, "records"):
        yield from (replace(record, source=source.name) for record in reader.records(source))
    else:
        size = None if is_remote(source.name) else source.status().size
        yield Record(partial(reader.parse, source), size or UNKNOWN_SIZE, source=source.name)


def needs_converter(source: Source) -> bool:
    """Whether it may go to another project's converter, which could hang or crash.

    The name settles it, or else the opening. Nothing is fetched to find out.
    """
    if name := _BY_SUFFIX.get(source.suffix):
        return name in _CONVERTED
    if source.passed_over or is_archive(source):
        return False
    if source.content is None and is_remote(source.address):
        return True
    try:
        return _recognise(source.head().lstrip(), source.suffix) in _CONVERTED
    except InputError:
        return False


def format_of(source: Source) -> str | None:
    """The reader's name, by the suffix and, where that leaves doubt, by the opening.

    None means a file in a folder that is in none of our formats.
    """
    name = _BY_SUFFIX.get(source.suffix)
    if "html" in (source.content_type or "").lower():
        name = "html"
    if name not in (None, "html", "jsonl", *_BINARY):
        return name
    head = source.head().lstrip()
    if binary := _binary_format(head):
        return binary
    if name == "html":
        return "hocr" if _is_hocr(head) else name
    if name in _BINARY:  # many a program exports HTML as ".xls" or ".doc"
        is_html = name in ("word", "workbook") and _recognise(head, source.suffix) == "html"
        return "html" if is_html else name
    if source.suffix == ".tar" and ".ndjson" in head and '"identifier"' in head:
        return "enterprise"
    if name is None and source.is_listed:
        return _recognise(head, source.suffix)
    require_text(source.name, head)
    if _JSON_ARRAY.match(head):
        cause = "is a JSON array; write one object a line, as `jq -c '.[]'` does"
        raise InputError(source.name, cause)
    if name == "jsonl":
        return "enterprise" if _ENTERPRISE.match(head) else name
    return _recognise(head, source.suffix) or _guess(head, source)


def _recognise(head: str, suffix: str) -> str | None:
    """The format that the opening shows beyond doubt."""
    if head.startswith(("WARC/", "filedesc://")):
        return "warc"
    if binary := _binary_format(head):
        return binary
    if _LATEX.match(head):
        return "latex"
    if _SUBTITLES.match(head):
        return "subtitles"
    if _JSON_OBJECT.match(head):
        if _ENTERPRISE.match(head):
            return "enterprise"
        if _DOCLING.search(head):
            return "docling"
        if _NOTEBOOK.search(head):
            return "notebook"
        # Whisper puts the whole transcript first, so its segments may lie past the opening.
        is_cut_short = suffix == ".json" and len(head) > 2**14 and head.count("\n") < 3
        if _WHISPER.search(head) or (is_cut_short and re.match(r'\{\s*"text"[^}]*$', head)):
            return "whisper"
        return "jsonl" if re.match(r'[^\n]*"text"\s*:', head) else None
    if root := _ROOT.match(head):
        if name := _BY_ROOT.get(root[1].lower()):
            return name
        if root[1] == "article" and _JATS.search(head):
            return "jats"
        if _is_hocr(head):
            return "hocr"
        if root[1].lower() == "html" or (suffix not in (".xml", ".svg") and _TAG.search(head)):
            return "html"
    return None


def _binary_format(head: str) -> str | None:
    if head.startswith("%PDF-"):
        return "pdf"
    member = _ZIP_MEMBER.search(head) if head.startswith(_ZIP) else None
    return _BY_ZIP_MEMBER[member[1]] if member else None


def _lock_file(source: Source) -> str | None:
    """Office keeps one beside each file that is open, with that file's ending."""
    return "lock file" if source.is_listed and PurePath(source.name).name[:2] == "~$" else None


def _is_hocr(head: str) -> bool:
    return ("ocr_page" in head or "ocr-system" in head) and _HOCR.search(head) is not None


def _guess(head: str, source: Source) -> str:
    if source.suffix == ".xml":
        cause = "is XML, but not JATS, a MediaWiki dump, ALTO, PAGE or XHTML; convert it to one"
        raise InputError(source.name, cause)
    if source.suffix == ".json" and not _OUR_FIELDS.search(head):
        return "whisper"
    if _JSON_OBJECT.match(head):
        return "jsonl"
    # Prose may name a tag, and a transcript may open with "<unk>".
    is_markup = (_TAG.search(head) or _ROOT.match(head)) and _MORE_MARKUP.search(head)
    return "html" if is_markup else "plain"


def is_archive(source: Source) -> bool:
    """Whether the name suggests many documents, which are best streamed."""
    return source.suffix.startswith(_ARCHIVES)


def _parse_page(source: Source) -> Document:
    source = source.loaded()
    document: Document = _reader(format_of(source) or "plain").parse(source)
    return document


def _reader(name: str) -> ModuleType:
    return import_module(f"glossator.readers.{_FORMATS[name][0]}")
