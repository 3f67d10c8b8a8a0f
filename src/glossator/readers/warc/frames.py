"""A WARC file cut into its records, each either whole or reported as damaged.

WARC libraries hand over a short record when a file is truncated or a length is wrong, and stop at
the first corrupt gzip member. Here both cost only their own record.
"""

from __future__ import annotations

import io
import re
import zlib
from collections import deque
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from glossator.readers.io.sources import MOST_BYTES, TOO_LARGE, Source

_GZIP = b"\x1f\x8b\x08"
_BLOCK_BYTES = 2**16
_MOST_HEADER_BYTES = 2**18
_MOST_HELD_BYTES = 2**24  # of a gzip member that waits for its checksum
_LENGTH = re.compile(rb"^content-length:[ \t]*(\d{1,18})[ \t]*\r?$", re.I | re.M)


class Frame(NamedTuple):
    header: bytes = b""
    block: bytes = b""  # only its opening, if it is too large
    fault: str | None = None


def frames(source: Source) -> Iterator[Frame]:
    with source.open(unpack=False) as stored:
        if stored.peek(3).startswith(_GZIP):
            members = _Members(stored)
            for frame in _cut(io.BufferedReader(members, _BLOCK_BYTES)):
                yield frame
                yield from members.take_faults()
            yield from members.take_faults()
            return
    with source.open() as file:
        yield from _cut(file)


def _cut(file: IO[bytes]) -> Iterator[Frame]:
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
    length = int(stated[1])
    block = file.read(length if length <= MOST_BYTES else _BLOCK_BYTES)
    found = len(block)
    while found < length and (rest := file.read(min(length - found, 2**20))):
        found += len(rest)
    if found < length:
        cause = f"is truncated: {found:,} of its {length:,} bytes are there; fetch the file again"
        return Frame(header, block, cause)
    if file.readline(3).strip() or not _is_at_boundary(file):
        return Frame(header, block, "is corrupt: it does not end where its Content-Length says")
    return Frame(header, block, TOO_LARGE if length > MOST_BYTES else None)


def _is_at_boundary(file: Any) -> bool:
    """Whether blank lines and then a record, or the end of the file, come next."""
    while file.peek(1)[:1] in (b"\r", b"\n"):
        file.read(1)
    return b"WARC/".startswith(file.peek(5)[:5])


class _Members(io.RawIOBase):
    """The content of a file's gzip members, without those that are corrupt."""

    def __init__(self, stored: IO[bytes]) -> None:
        self._stored = stored
        self._unread = b""
        self._faults: deque[str] = deque()
        self._blocks = self._unpack()
        self._block = memoryview(b"")

    def take_faults(self) -> Iterator[Frame]:
        while self._faults:
            yield Frame(fault=self._faults.popleft())

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._block = self._block or memoryview(next(filter(None, self._blocks), b""))
        size = min(len(buffer), len(self._block))
        buffer[:size], self._block = self._block[:size], self._block[size:]
        return size

    def _unpack(self) -> Iterator[bytes]:
        is_lost = False
        while self._fill():
            offset = self._stored.tell() - len(self._unread)
            try:
                yield from self._member()
                is_lost = False
            except (zlib.error, EOFError) as error:
                if not is_lost:
                    state = "truncated" if isinstance(error, EOFError) else "corrupt"
                    self._faults.append(
                        f"its gzip data from byte {offset:,} is {state}; fetch the file again"
                    )
                is_lost = True
                self._seek_next_member()

    def _member(self) -> Iterator[bytes]:
        """A member's content, held back until its checksum is seen unless it is very long."""
        inflater = zlib.decompressobj(wbits=31)
        held, taken, size = [], [], 0
        try:
            while not inflater.eof:
                if not self._fill():
                    raise EOFError
                if not inflater.unconsumed_tail:
                    taken.append(self._unread)
                held.append(inflater.decompress(self._unread, 2**20))
                self._unread = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
                if (size := size + len(held[-1])) > _MOST_HELD_BYTES:
                    yield from held
                    held, taken = [], []
        except (zlib.error, EOFError) as error:
            # Corrupt data can run on over the members that follow, so those are searched again.
            self._unread = b"".join(taken)[1:]
            if isinstance(error, EOFError) and _GZIP not in self._unread:
                yield from held
            raise
        yield from held

    def _seek_next_member(self) -> None:
        while (start := self._unread.find(_GZIP)) < 0:
            block = self._stored.read(_BLOCK_BYTES)
            self._unread = block and self._unread[-2:] + block
            if not block:
                return
        self._unread = self._unread[start:]

    def _fill(self) -> bool:
        self._unread = self._unread or self._stored.read(_BLOCK_BYTES)
        return bool(self._unread)
