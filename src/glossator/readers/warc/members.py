"""Gzip members, one after another. Libraries stop at the first that is corrupt; this goes on."""

from __future__ import annotations

import zlib
from collections import deque
from collections.abc import Iterator
from typing import IO

GZIP_MEMBER = b"\x1f\x8b\x08"
_BLOCK_BYTES = 2**16
_MOST_HELD_BYTES = 2**24  # of a member that waits for its checksum


class Members:
    """The content of a file's gzip members, without those that are corrupt."""

    def __init__(self, stored: IO[bytes]) -> None:
        self._stored = stored
        self._unread = b""
        self._faults: deque[str] = deque()

    def take_faults(self) -> Iterator[str]:
        while self._faults:
            yield self._faults.popleft()

    def blocks(self) -> Iterator[bytes]:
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
            if isinstance(error, EOFError) and GZIP_MEMBER not in self._unread:
                yield from held
            raise
        yield from held

    def _seek_next_member(self) -> None:
        while (start := self._unread.find(GZIP_MEMBER)) < 0:
            block = self._stored.read(_BLOCK_BYTES)
            self._unread = block and self._unread[-2:] + block
            if not block:
                return
        self._unread = self._unread[start:]

    def _fill(self) -> bool:
        self._unread = self._unread or self._stored.read(_BLOCK_BYTES)
        return bool(self._unread)
