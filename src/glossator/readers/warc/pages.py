"""Crawl archives (WARC, WACZ and ARC): each HTML page that was fetched whole is a document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.html.page import parse_html
from glossator.readers.io.addresses import without_secrets
from glossator.readers.io.codings import CodingError, decoded
from glossator.readers.io.decoding import decode
from glossator.readers.io.records import failed_record, passed_over_record
from glossator.readers.io.sources import (
    MOST_BYTES,
    TOO_LARGE,
    Record,
    Source,
    is_binary,
    require_text,
)
from glossator.readers.warc.containers import frames
from glossator.readers.warc.digests import matches_digest
from glossator.readers.warc.frames import Frame
from glossator.readers.warc.responses import Response, read_response

_FIELD = re.compile(r"^(?:warc-|(?=content-type))([\w-]+):[ \t]*(.*?)[ \t]*\r?$", re.I | re.M)
_HTML_TYPE = re.compile(r"\s*(?:text/html|application/xhtml\+xml)", re.I)
_HTML_OPENING = re.compile(rb"\s*<(?:!doctype html|html)", re.I)
_OPENING_BYTES = 2**12


def records(source: Source) -> Iterator[Record]:
    if source.is_listed and source.suffix == ".arc" and "filedesc://" not in source.head()[:16]:
        yield passed_over_record("file of another kind", source.name)  # others use this ending
        return
    is_empty = True
    for number, frame in enumerate(frames(source), 1):
        is_empty = False
        header = frame.header.decode(errors="replace")
        fields = {name.lower(): value for name, value in _FIELD.findall(header)}
        locator = fields.get("record-id", f"record {number}") if header else None
        url = without_secrets(fields.get("target-uri", "").strip("<>")) or None
        try:
            page = _page(frame, fields)
        except (OSError, ValueError) as error:
            yield failed_record(InputError(source.name, str(error)), locator, url)
            continue
        if isinstance(page, str):
            yield passed_over_record(page, source.name, locator, url)
        elif page:
            yield Record(partial(_parse, page, source.name, url), len(page.body), locator, url=url)
    if is_empty:
        require_text(source.name, "")


def _page(frame: Frame, fields: dict[str, str]) -> Response | str | None:
    """The record's page, if it holds one, or what it is passed over as.

    Raises `ValueError` if the archive is damaged. What the crawler met on the web is no damage.
    """
    if frame.fault not in (None, TOO_LARGE):
        raise ValueError(frame.fault)
    kind = fields.get("type", "").lower()
    if kind not in ("response", "resource"):
        return None
    is_intact = None if frame.fault else matches_digest(frame.block, fields.get("block-digest", ""))
    if is_intact is False:
        raise ValueError("is corrupt: it does not match its digest")
    if kind == "resource":
        page: Response | None = Response(frame.block, fields.get("content-type"))
    else:
        page = read_response(frame.block)
    if page is None or page.status not in (200, 203):
        return None
    stated_type = page.content_type or fields.get("identified-payload-type")
    if not (_HTML_TYPE.match(stated_type) if stated_type else _HTML_OPENING.match(page.body)):
        return None
    if frame.fault:
        raise ValueError(frame.fault)
    # Older Common Crawl marked every page that came with no Content-Length as truncated.
    may_be_cut = page.is_short or "truncated" in fields or "segment-number" in fields
    if may_be_cut and not page.shows_its_end():
        return "page cut by the crawler"
    if is_intact and _is_mislabelled(page):
        return "binary file served as a page"
    return page


def _is_mislabelled(page: Response) -> bool:
    opening = page.body[:_OPENING_BYTES]
    if page.codings or _HTML_OPENING.match(opening):
        return False
    return opening.startswith(b"%PDF-") or is_binary(decode(opening, page.content_type, True))


def _parse(page: Response, source: str, url: str | None) -> Document | None:
    try:
        body = decoded(page.body, page.codings, MOST_BYTES)
    except CodingError as error:
        raise InputError(source, str(error)) from error
    if body is None:
        raise InputError(source, TOO_LARGE)
    markup = decode(body, page.content_type, is_markup=True)
    if not markup or markup.isspace():
        return None
    require_text(source, markup)
    return parse_html(markup, source, url=url)
