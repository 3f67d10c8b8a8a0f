"""WARC crawl archives: each successful HTML response is a document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from fastwarc.warc import WarcRecord

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.html.page import parse_html
from glossator.readers.io.addresses import without_secrets
from glossator.readers.io.codings import CodingError, codings_of, decoded
from glossator.readers.io.records import failed_record
from glossator.readers.io.sources import (
    MOST_BYTES,
    TOO_LARGE,
    Record,
    Source,
    decode,
    require_text,
)
from glossator.readers.warc.frames import Frame, frames

_FIELD = re.compile(r"^warc-([\w-]+):[ \t]*(.*?)[ \t]*\r?$", re.I | re.M)
_HTML_TYPE = re.compile(r"\s*(?:text/html|application/xhtml\+xml)", re.I)
_HTML_OPENING = re.compile(rb"\s*<(?:!doctype html|html)", re.I)


def records(source: Source) -> Iterator[Record]:
    is_empty = True
    for number, frame in enumerate(frames(source), 1):
        is_empty = False
        header = frame.header.decode(errors="replace")
        fields = {name.lower(): value for name, value in _FIELD.findall(header)}
        locator = fields.get("record-id", f"record {number}") if header else None
        url = without_secrets(fields.get("target-uri", "").strip("<>")) or None
        try:
            if page := _page(frame, fields):
                yield Record(
                    partial(page.parse, source.name, url), len(page.body), locator, url=url
                )
        except (OSError, ValueError) as error:
            yield failed_record(InputError(source.name, str(error)), locator, url)
    if is_empty:
        require_text(source.name, "")


@dataclass(frozen=True)
class _Page:
    """A response as it came over the wire."""

    body: bytes
    content_type: str | None
    codings: list[str]  # in the order in which they were applied

    def parse(self, source: str, url: str | None) -> Document | None:
        try:
            body = decoded(self.body, self.codings, MOST_BYTES)
        except CodingError as error:
            raise InputError(source, str(error)) from error
        if body is None:
            raise InputError(source, TOO_LARGE)
        markup = decode(body, self.content_type, is_markup=True)
        if not markup or markup.isspace():
            return None
        require_text(source, markup)
        return parse_html(markup, source, url=url)


def _page(frame: Frame, fields: dict[str, str]) -> _Page | None:
    """The page in a record, if it holds one. Raises `ValueError` for a damaged record."""
    if frame.fault not in (None, TOO_LARGE):
        raise ValueError(frame.fault)
    if fields.get("type", "").lower() != "response" or not frame.block.startswith(b"HTTP/"):
        return None
    record = WarcRecord.from_bytes(frame.header + frame.block)
    is_intact = frame.fault or "block-digest" not in fields or _matches_digest(record)
    record.is_http = True
    record.parse_http("none", max_header_len=2**18, quirks_mode=True)
    http, body = record.http_headers, record.reader.read()
    content_type = http.get("Content-Type")
    stated_type = content_type or fields.get("identified-payload-type")
    is_html = _HTML_TYPE.match(stated_type) if stated_type else _HTML_OPENING.match(body)
    if not is_html or http.status_code not in (200, 203):
        return None
    codings = codings_of(http.get("Content-Encoding"), http.get("Transfer-Encoding"))
    page = _Page(body, content_type, codings)
    if frame.fault or not is_intact:
        raise ValueError(frame.fault or "is corrupt: it does not match its digest")
    if reason := fields.get("truncated") or ("segment-number" in fields and "segmented"):
        raise ValueError(f"was truncated by the crawler ({reason}); crawl the page again")
    length = http.get("Content-Length") or ""
    if length.isdecimal() and "chunked" not in page.codings and len(body) < int(length):
        raise ValueError(
            f"is truncated: {len(body):,} of the page's {int(length):,} bytes are there"
        )
    return page


def _matches_digest(record: Any) -> bool:
    try:
        return bool(record.verify_block_digest())
    except (OSError, ValueError):  # an algorithm that FastWARC doesn't know
        return True
