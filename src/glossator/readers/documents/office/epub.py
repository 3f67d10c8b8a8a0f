"""EPUB books. Their chapters are XHTML already, and are read in the order of the spine."""

from __future__ import annotations

import posixpath
import re
from urllib.parse import quote, unquote
from zipfile import ZipFile

import turbohtml

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.documents.converted import converting, read_converted
from glossator.readers.documents.office.package import open_zip
from glossator.readers.io.decoding import decode
from glossator.readers.io.safe_xml import Element, elements
from glossator.readers.io.sources import MOST_BYTES, TOO_LARGE, Source

_KIND = "EPUB"
_ENCRYPTION = "META-INF/encryption.xml"
# In XHTML any element may close itself. Read as HTML, <title/> would swallow the chapter.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z][\w:-]*+)((?:\s[^<>]*?)?)/>")


def parse(source: Source) -> Document:
    with open_zip(source, source.read_bytes(), _KIND) as book, converting(source, _KIND):
        container = _part(source, book, "META-INF/container.xml", "container")
        path = container.find(".//{*}rootfile").get("full-path")
        package = _part(source, book, path, "package")
        chapters = _chapters(package, path)
        if not _locked(source, book).isdisjoint(chapters):
            raise InputError(source.name, "is encrypted (DRM); get a copy that is not")
        if sum(book.getinfo(name).file_size for name in chapters) > MOST_BYTES:
            raise InputError(source.name, TOO_LARGE)
        markup = "".join(_chapter_markup(book.read(name), name) for name in chapters)
    title, language = (package.findtext(f".//{{*}}{name}") for name in ("title", "language"))
    return read_converted(markup, source.name, title, language)


def _part(source: Source, book: ZipFile, path: str, root: str) -> Element:
    return next(elements(Source(source.name, book.read(path)), root))


def _chapters(package: Element, path: str) -> list[str]:
    files = {
        item.get("id"): _resolve(path, item.get("href"))
        for item in package.iter("{*}item")
        if "html" in item.get("media-type", "")
    }
    spine = (reference.get("idref") for reference in package.iter("{*}itemref"))
    return list(dict.fromkeys(files[name] for name in spine if name in files))


def _resolve(path: str, reference: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(reference)))


def _locked(source: Source, book: ZipFile) -> set[str]:
    """The encrypted parts. In a book without DRM, they are at most its fonts."""
    if _ENCRYPTION not in book.namelist():
        return set()
    listing = _part(source, book, _ENCRYPTION, "encryption")
    return {unquote(part.get("URI", "")) for part in listing.iter("{*}CipherReference")}


def _chapter_markup(content: bytes, path: str) -> str:
    """The body, with ids that are unique in the book, so that links between chapters hold."""
    xhtml = decode(content, None, is_markup=True)
    body = turbohtml.parse(_SELF_CLOSED.sub(r"<\1\2></\1>", xhtml)).select_one("body")
    if body is None:
        return ""
    for element in body.select("[id]"):
        element.attrs["id"] = f"{path}:{element.attr('id')}"
    for link in body.select("a[href]"):
        address = link.attr("href") or ""
        target, _, name = address.partition("#")
        if ":" not in target:
            chapter = _resolve(path, target) if target else path
            link.attrs["href"] = f"#{quote(chapter)}:{name}"
        if "noteref" in (link.attr("epub:type") or ""):
            link.attrs["role"] = "doc-noteref"
    return f"<section>{body.inner_html}</section>"
