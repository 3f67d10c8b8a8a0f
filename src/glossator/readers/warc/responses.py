"""The HTTP response in a record, and whether the crawler got all of it."""

from __future__ import annotations

import re
from typing import NamedTuple

from fastwarc.warc import WarcRecord

from glossator.readers.io.codings import CodingError, codings_of, decoded
from glossator.readers.io.sources import MOST_BYTES

_INTERIM = re.compile(rb"(?:HTTP/[\d.]+ 1\d\d\b.*\n(?:[^\r\n].*\n)*\r?\n)*(?=HTTP/)")
_BARE_HEADER = b"WARC/1.1\r\nWARC-Type: response\r\nContent-Length: %d\r\n\r\n"
_MOST_HEADER_BYTES = 2**18
_CLOSING = re.compile(rb"</(?:html|body)\s*>(?>(?:\s|<!--(?>(?:(?!-->).)*)-->)*)\Z", re.I | re.S)
_CLOSING_BYTES = 2**12


class Response(NamedTuple):
    """As it came over the wire."""

    body: bytes
    content_type: str | None
    status: int | None = 200
    codings: tuple[str, ...] = ()  # in the order in which they were applied
    is_short: bool = False  # of its own Content-Length

    def shows_its_end(self) -> bool:
        """Whether its coding or its markup is closed, so that it is whole whatever is claimed."""
        try:
            body = decoded(self.body, self.codings, MOST_BYTES)
        except CodingError:
            return False
        return body != self.body or _CLOSING.search(self.body[-_CLOSING_BYTES:]) is not None


def read_response(block: bytes) -> Response | None:
    """The final response, after any such as 103 Early Hints. None if the block isn't HTTP."""
    if not (interim := _INTERIM.match(block)):
        return None
    block = block[interim.end() :]
    record = WarcRecord.from_bytes(_BARE_HEADER % len(block) + block)
    record.is_http = True
    record.parse_http("none", max_header_len=_MOST_HEADER_BYTES, quirks_mode=True)
    http, body = record.http_headers, record.reader.read()
    codings = tuple(codings_of(http.get("Content-Encoding"), http.get("Transfer-Encoding")))
    length = http.get("Content-Length") or ""
    is_short = length.isdecimal() and "chunked" not in codings and len(body) < int(length)
    return Response(body, http.get("Content-Type"), http.status_code, codings, is_short)
