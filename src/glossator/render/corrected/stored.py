"""A file's text together with its bytes, so that an edit leaves every other byte alone."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable

from w3lib.encoding import to_unicode

from glossator.render.corrected.edits import Edit, UnplacedError

_WIDEST_CHARACTER = 4  # bytes


class StoredText:
    def __init__(self, content: bytes, encoding: str) -> None:
        self.content, self.encoding = content, encoding
        mark = "\ufeff".encode(encoding, "ignore")
        self._start = len(mark) if content.startswith(mark) else 0
        self.text = to_unicode(content[self._start :], encoding)

    def edited(self, edits: Iterable[Edit], errors: str) -> bytes:
        """`errors` says how to write a character that the encoding lacks, as in `str.encode`."""
        pieces, done, done_bytes = [self.content[: self._start]], 0, self._start
        for start, end, text in sorted(edits):
            if start < done:
                raise UnplacedError
            start_bytes = self._after(self.text[done:start], done_bytes)
            try:
                pieces += self.content[done_bytes:start_bytes], text.encode(self.encoding, errors)
            except UnicodeEncodeError as error:
                raise UnplacedError from error
            done, done_bytes = end, self._after(self.text[start:end], start_bytes)
        return b"".join([*pieces, self.content[done_bytes:]])

    def _after(self, text: str, position: int) -> int:
        """Where the bytes end that begin at `position` and read as `text`."""
        encoded = text.encode(self.encoding, "replace")
        if "\ufffd" not in text and self.content.startswith(encoded, position):
            return position + len(encoded)

        def length(end: int) -> int:
            return len(to_unicode(self.content[position:end], self.encoding))

        # Stray bytes don't encode back to themselves. One byte too many begins another character.
        furthest = min(len(self.content), position + _WIDEST_CHARACTER * len(text))
        return bisect_right(range(furthest + 1), len(text), position, key=length) - 1
