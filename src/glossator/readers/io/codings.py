"""HTTP's content and transfer codings, undone so that a body which is cut short is noticed."""

from __future__ import annotations

import io
import re
import zlib
from collections.abc import Sequence

from glossator.readers.io.streams import read_up_to

GZIP = ("gzip", "x-gzip")
GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_CHUNK_SIZE = re.compile(rb"[0-9a-fA-F]+[ \t]*(?:;[^\r\n]*)?\r?\n")
# Compressed data soon has a control character, and a page with a notice above its markup has none.
_PLAIN = re.compile(rb"(?:\xef\xbb\xbf)?\s*<|[^\x00-\x08\x0e-\x1f]{256}|[\t\n\r -~]{16}")


class CodingError(ValueError):
    """A body is cut short or corrupt."""


def codings_of(*headers: str | None) -> list[str]:
    """The codings that the headers name, in the order in which they were applied."""
    return re.findall(r"[\w-]+", ",".join(filter(None, headers)).lower())


def decoded(body: bytes, codings: Sequence[str], most: int) -> bytes | None:
    """The body with its codings undone, or None if that is more than `most` bytes.

    Some crawlers store the decoded body under the original headers, so one that shows no sign of
    a coding is taken as it is.
    """
    for coding in reversed(codings):
        try:
            undone = _undo(coding, body, most)
        except (OSError, EOFError, zlib.error) as error:
            raise CodingError(f"its {coding} body can't be decoded: {error}") from error
        if undone is None:
            return None
        body = undone
    return body


def _undo(coding: str, body: bytes, most: int) -> bytes | None:
    if coding in GZIP and body and GZIP_MAGIC.startswith(body[:2]):
        return _inflated(body, 16 + zlib.MAX_WBITS, most)
    if coding == "chunked" and _CHUNK_SIZE.match(body):
        return _read_through("ChunkedReader", body, most)
    if coding == "zstd" and body.startswith(_ZSTD_MAGIC):
        return _read_through("ZstdReader", body, most)
    if not body or _PLAIN.match(body):  # the other codings have no mark of their own
        return body
    if coding == "br":
        return _read_through("BrotliReader", body, most)
    if coding == "deflate":  # servers send it both with zlib's header and without
        has_header = body[0] & 15 == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
        return _inflated(body, zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS, most)
    return body


def _read_through(reader: str, body: bytes, most: int) -> bytes | None:
    from fastwarc import stream_io

    return read_up_to(most, getattr(stream_io, reader)(io.BytesIO(body)))


def _inflated(body: bytes, window_bits: int, most: int) -> bytes | None:
    """Every gzip member. As in a browser, other bytes after the last are ignored."""
    content = bytearray()
    while True:
        inflater = zlib.decompressobj(window_bits)
        content += inflater.decompress(body, most + 1 - len(content))
        if len(content) > most:
            return None
        if not inflater.eof:
            raise EOFError("it is truncated")
        if not (body := inflater.unused_data).startswith(GZIP_MAGIC):
            return bytes(content)
