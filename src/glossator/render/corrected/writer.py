"""What every format's writer does: read a file, edit it, and check the result by reading that."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import ClassVar, NamedTuple, TypeVar

from glossator.document import Document
from glossator.errors import InputError
from glossator.explain.repair.changes import Change
from glossator.readers.io.decoding import encoding_of
from glossator.readers.io.sources import Source
from glossator.render.corrected.edits import Edit, UnplacedError, edited, edits_of, on_same_lines
from glossator.render.corrected.stored import StoredText

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_TRIALS = 200  # each of which reads the whole file
_XML_ENCODING = re.compile(rb"""<\?xml[^<>]*?encoding\s*=\s*["']([\w.-]+)""")


class Corrected(NamedTuple):
    content: bytes
    changes: list[Change]  # those that were written


class Writer(ABC):
    """One document, with the file or line that holds it."""

    is_markup: ClassVar[bool] = False
    is_spoken: ClassVar[bool] = False

    document: Document

    def __init__(self, source: Source) -> None:
        source = source.loaded()
        content = source.read_bytes()
        self.encoding = self._encoding(content, source.content_type)
        self.stored = StoredText(content, self.encoding)
        self.source = Source(source.name, content, source.content_type)
        self.read()

    def read(self) -> None:
        """Set `document`, and keep what is needed to find its words in the file."""
        self.document = self.parse(self.source)

    @abstractmethod
    def parse(self, source: Source) -> Document:
        """The format's reader."""

    @abstractmethod
    def edits(self, changes: Sequence[Change]) -> Iterable[Edit]:
        """What to replace in the file's text. May raise `UnplacedError`."""

    def fitted(self, changes: Sequence[Change]) -> list[Change]:
        """The changes as this format can hold them."""
        return [on_same_lines(change, self.is_spoken) for change in changes]

    def is_change(self, change: Change) -> bool:
        """Not if it only joins lines that have to stay apart."""
        return on_same_lines(change, self.is_spoken).reading != change.text

    def corrected(self, changes: Sequence[Change]) -> Corrected:
        """The file with every change after which it still reads as it should."""
        fitted = self.fitted(
            list(filter(self._is_encodable, _outside_code(self.document, changes)))
        )
        sound, content = sound_part([c for c in fitted if c.reading != c.text], self._written)
        return Corrected(self.stored.content if content is None else content, sound)

    def _encoding(self, content: bytes, content_type: str | None) -> str:
        return encoding_of(content, content_type, self.is_markup)

    def _is_encodable(self, change: Change) -> bool:
        kept = change.reading.encode(self.encoding, "ignore").decode(self.encoding)
        return self.is_markup or kept == change.reading

    def _written(self, changes: Sequence[Change]) -> bytes:
        errors = "xmlcharrefreplace" if self.is_markup else "strict"
        content = self.stored.edited(self.edits(changes), errors)
        try:
            text = self.parse(
                Source(self.source.name, content, f"text/plain; charset={self.encoding}")
            ).text
        except InputError as error:
            raise UnplacedError from error
        if text.split() != edited(self.document.text, edits_of(changes)).split():
            raise UnplacedError
        return content


class XmlWriter(Writer):
    is_markup = True

    def _encoding(self, content: bytes, content_type: str | None) -> str:
        """XML has rules of its own, by which Latin-1 is not Windows-1252."""
        declared = _XML_ENCODING.match(content)
        if declared:
            return declared[1].decode()
        return encoding_of(content, "text/xml; charset=utf-8", True)  # a byte-order mark wins


def sound_part(
    items: Sequence[Item], attempt: Callable[[Sequence[Item]], Result]
) -> tuple[list[Item], Result | None]:
    """The items that `attempt` takes together without an `UnplacedError`, and what it gives."""
    sound: list[Item] = []
    result, untried = None, [items] if items else []
    for _ in range(_MOST_TRIALS):
        if not untried:
            break
        some = untried.pop()
        try:
            result = attempt([*sound, *some])
            sound += some
        except UnplacedError:
            if half := len(some) // 2:
                untried += some[half:], some[:half]
    return sound, result


def _outside_code(document: Document, changes: Sequence[Change]) -> Sequence[Change]:
    spans = sorted(document.verbatim) if changes else []
    starts = [span.start for span in spans]
    furthest = [0, *accumulate((span.end for span in spans), max)]
    return [c for c in changes if furthest[bisect_left(starts, c.end)] <= c.start]
