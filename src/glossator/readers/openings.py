"""A source's format, as its first 64 kB show it."""

from __future__ import annotations

import re

from glossator.errors import InputError
from glossator.readers.io.sources import Source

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
_OPEN_DOCUMENT = re.compile(r"mimetypeapplication/vnd\.oasis\.opendocument\.(?:text|presentation)")
_JATS = re.compile(r"<(?:\w+:)?(?:front|article-meta)[\s>]")
_DOCLING = re.compile(r'(?<!\\)"schema_name"\s*:\s*"DoclingDocument"')
_NOTEBOOK = re.compile(r'(?<!\\)"cells"\s*:\s*\[\s*\{[^\[]*?"cell_type"')
_LATEX = re.compile(r"(?>(?:\s|%.*)*)\\document(?:class|style)\b")
_ROOT = re.compile(
    r"(?>(?>\s+|<\?.*?\?>|<!--.*?-->|<![^>\[]*(?:\[.*?\])?\s*>)*)<(?:\w+:)?(\w+)", re.S
)
_TAG = re.compile(r"<(?:!doctype html|html|head|body|table|div|p|h[1-6])[\s>]", re.I)
_HOCR = re.compile(r"""<[^<>]{0,200}(?:class|name)=["']?ocr(?:_page|-system)\b""")
ENTERPRISE = re.compile(r'[^\n]*?(?<!\\)"(?:article_body|is_part_of|in_language)"\s*:\s*\{')
_WHISPER = re.compile(r'(?<!\\)"(?:segments|transcription)"\s*:\s*\[')
_JSON_OBJECT = re.compile(r'\{\s*"')
JSON_ARRAY = re.compile(r'\[\s*\{\s*"')
_OUR_FIELDS = re.compile(r'(?<!\\)"(?:spans|links|label)"\s*:')
_MORE_MARKUP = re.compile(r"</\w+>|<(?:t[rdh]|li|br)[\s/>]", re.I)
_SUBTITLES = re.compile(r"WEBVTT\b|\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->")


def recognise(head: str, suffix: str) -> str | None:
    """The format that the opening shows beyond doubt."""
    if head.startswith(("WARC/", "filedesc://")):
        return "warc"
    if binary := binary_format(head):
        return binary
    if _LATEX.match(head):
        return "latex"
    if _SUBTITLES.match(head):
        return "subtitles"
    if _JSON_OBJECT.match(head):
        if ENTERPRISE.match(head):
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
        if is_hocr(head):
            return "hocr"
        if root[1].lower() == "html" or (suffix not in (".xml", ".svg") and _TAG.search(head)):
            return "html"
    return None


def binary_format(head: str) -> str | None:
    if head.startswith("%PDF-"):
        return "pdf"
    member = _ZIP_MEMBER.search(head) if head.startswith(_ZIP) else None
    return _BY_ZIP_MEMBER[member[1]] if member else None


def refuse_unread_format(name: str, head: str) -> None:
    """Name what people take for a document that we read. RTF is often saved as ".doc"."""
    if head.startswith("{\\rtf"):
        raise InputError(name, "is RTF, which is not read; save it as DOCX")
    if head.startswith(_ZIP) and _OPEN_DOCUMENT.search(head):
        raise InputError(name, "is an OpenDocument text or presentation; save it as DOCX or PPTX")


def is_hocr(head: str) -> bool:
    return ("ocr_page" in head or "ocr-system" in head) and _HOCR.search(head) is not None


def guess(head: str, source: Source) -> str:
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
