"""Which reader reads a source.

A format is a module, and a line of `_FORMATS`. One that holds a single document has
`parse(source) -> Document`; one that holds many has `records(source) -> Iterator[Record]`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from itertools import islice
from pathlib import PurePath
from types import ModuleType

from glossator.document import Document
from glossator.errors import InputError, UsageError
from glossator.readers import openings
from glossator.readers.io.addresses import is_remote, is_web
from glossator.readers.io.records import BATCH_BYTES, parse_record, passed_over_record
from glossator.readers.io.sources import (
    UNKNOWN_SIZE,
    Location,
    Record,
    Source,
    find_sources,
    require_text,
)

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
_TEXTS = ("hocr", "html", "jats", "markdown", "notebook", "plain", "subtitles", "wikitext")
_PAGES = (*_TEXTS, *_CONVERTED)  # one document each
_HTML_HEAD_BYTES = 2**14  # enough to tell that a file named as a page is something else
_ARCHIVES = (".arc", ".jsonl", ".ndjson", ".tar", ".wacz", ".warc", ".xml")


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
        if source.suffix == ".pdf":  # so slow for its size that each makes a batch of its own
            size = max(size or 0, BATCH_BYTES)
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
        return openings.recognise(source.head().lstrip(), source.suffix) in _CONVERTED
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
    head = (source.head(_HTML_HEAD_BYTES) if name == "html" else source.head()).lstrip()
    if binary := openings.binary_format(head):
        return binary
    if name == "html":
        return "hocr" if openings.is_hocr(head) else name
    if name or not source.is_listed:
        openings.refuse_unread_format(source.name, head)
    if name in _BINARY:  # many a program exports HTML as ".xls" or ".doc"
        is_html = name in ("word", "workbook") and openings.recognise(head, source.suffix) == "html"
        return "html" if is_html else name
    if source.suffix == ".tar" and ".ndjson" in head and '"identifier"' in head:
        return "enterprise"
    if name is None and source.is_listed:
        return openings.recognise(head, source.suffix)
    require_text(source.name, head)
    if openings.JSON_ARRAY.match(head):
        cause = "is a JSON array; write one object a line, as `jq -c '.[]'` does"
        raise InputError(source.name, cause)
    if name == "jsonl":
        return "enterprise" if openings.ENTERPRISE.match(head) else name
    return openings.recognise(head, source.suffix) or openings.guess(head, source)


def _lock_file(source: Source) -> str | None:
    """Office keeps one beside each file that is open, with that file's ending."""
    return "lock file" if source.is_listed and PurePath(source.name).name[:2] == "~$" else None


def is_archive(source: Source) -> bool:
    """Whether the name suggests many documents, which are best streamed."""
    return source.suffix.startswith(_ARCHIVES)


def _parse_page(source: Source) -> Document:
    source = source.loaded()
    document: Document = _reader(format_of(source) or "plain").parse(source)
    return document


@cache
def _reader(name: str) -> ModuleType:
    return import_module(f"glossator.readers.{_FORMATS[name][0]}")
