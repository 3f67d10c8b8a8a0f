"""A WARC file cut into its records, each either whole or reported as damaged.

WARC libraries hand over a short record when a file is truncated or a length is wrong. Here that
costs only its own record.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from glossator.readers.io.sources import MOST_BYTES, TOO_LARGE

_BLOCK_BYTES = 2**16
_MOST_HEADER_BYTES = 2**18
_LENGTH = re.compile(rb"^content-length:[ \t]*(\d{1,18})[ \t]*\r?$", re.I | re.M)
_ARC_HEADER = re.compile(
    rb"(?!filedesc:)(?P<url>\w+:.*?) \S+ \d{12,17} .* (?P<length>\d{1,18})\r?\n"
)


class Frame(NamedTuple):
    header: bytes = b""
    block: bytes = b""  # only its opening, if it is too large
    fault: str | None = None


def cut(file: io.BufferedReader) -> Iterator[Frame]:
    return _cut_arc(file) if file.peek(1).startswith(b"filedesc:") else _cut_warc(file)


def _cut_warc(file: IO[bytes]) -> Iterator[Frame]:
    is_lost = False  # between a reported fault and the next record
    while line := file.readline(_MOST_HEADER_BYTES):
        if line.startswith(b"WARC/"):
            frame = _read_frame(line, file)
            is_lost = frame.fault is not None
            yield frame
        elif line.strip() and not is_lost:
            is_lost = True
            yield Frame(fault="holds data that is no WARC record; fetch the file again")


def _read_frame(header: bytes, file: IO[bytes]) -> Frame:
    line = header
    while line.strip() and len(header) < _MOST_HEADER_BYTES:
        header += (line := file.readline(_MOST_HEADER_BYTES))
    if not line or not (stated := _LENGTH.search(header)):
        return Frame(header, fault="its header is truncated or corrupt; fetch the file again")
    frame = _read_block(header, int(stated[1]), file)
    if frame.fault in (None, TOO_LARGE) and (file.readline(3).strip() or not _is_at_boundary(file)):
        return frame._replace(fault="is corrupt: it does not end where its Content-Length says")
    return frame


def _read_block(header: bytes, length: int, file: IO[bytes]) -> Frame:
    block = file.read(length if length <= MOST_BYTES else _BLOCK_BYTES)
    found = len(block)
    while found < length and (rest := file.read(min(length - found, 2**20))):
        found += len(rest)
    if found < length:
        cause = f"is truncated: {found:,} of its {length:,} bytes are there; fetch the file again"
        return Frame(header, block, cause)
    return Frame(header, block, TOO_LARGE if length > MOST_BYTES else None)


def _is_at_boundary(file: Any) -> bool:
    """Whether blank lines and then a record, or the end of the file, come next."""
    while file.peek(1)[:1] in (b"\r", b"\n"):
        file.read(1)
    return b"WARC/".startswith(file.peek(5)[:5])


def _cut_arc(file: IO[bytes]) -> Iterator[Frame]:
    """ARC, the older format, has one line for a header. Each is given as a WARC response's."""
    is_lost = True  # the file's description of itself comes first
    while line := file.readline(_MOST_HEADER_BYTES):
        if entry := _ARC_HEADER.fullmatch(line):
            header = b"WARC-Type: response\nWARC-Target-URI: %s\n" % entry["url"]
            frame = _read_block(header, int(entry["length"]), file)
            is_lost = frame.fault not in (None, TOO_LARGE)
            yield frame
        elif line.strip() and not is_lost:
            is_lost = True
            yield Frame(fault="holds data that is no ARC record; fetch the file again")
