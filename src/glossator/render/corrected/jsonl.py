"""A line of JSON Lines: its `text` is corrected, and its `links` and `spans` move with that."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from glossator.errors import InputError
from glossator.explain.repair.changes import Change
from glossator.readers.documents.jsonl import parse_line
from glossator.readers.io.sources import MOST_BYTES, TOO_LARGE, Source
from glossator.render.corrected.edits import Edit, Letters, UnplacedError, edited, mover
from glossator.render.corrected.json_text import Value, string_syntax
from glossator.render.corrected.writer import Corrected, sound_part

_BY_MARK = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class StoredLine(NamedTuple):
    text: str  # with its byte-order mark and line end, if it has them
    encoding: str

    def encoded(self) -> bytes:
        return self.text.encode(self.encoding, _errors(self.encoding))


def stored_lines(source: Source) -> Iterator[StoredLine]:
    """The lines as `Source.lines` numbers them, but with nothing lost."""
    with source.open() as file:
        encoding = _BY_MARK.get(file.peek(2)[:2], "utf-8")
        text = io.TextIOWrapper(file, encoding, _errors(encoding), newline="")
        try:
            while line := text.readline(MOST_BYTES + 1):
                if len(line) > MOST_BYTES:
                    raise InputError(source.name, f"a line {TOO_LARGE}")
                yield StoredLine(line, encoding)
        except UnicodeDecodeError as error:
            raise InputError(source.name, "its UTF-16 is cut short; save it again") from error


def _errors(encoding: str) -> str:
    return "surrogateescape" if encoding == "utf-8" else "surrogatepass"


class LineWriter:
    def __init__(self, source: str, line: StoredLine) -> None:
        self._line, self.encoding = line, line.encoding
        self.document = parse_line(source, line.text)

    def is_change(self, change: Change) -> bool:
        return change.reading != change.text

    def corrected(self, changes: Sequence[Change]) -> Corrected:
        sound, text = sound_part(list(filter(self.is_change, changes)), self._written)
        return Corrected(self._line._replace(text=text or self._line.text).encoded(), sound)

    def _written(self, changes: Sequence[Change]) -> str:
        raw = self._line.text
        fields, syntax = Value(raw).members, string_syntax(raw)
        view = fields["text"].view(syntax)
        edits = [
            Edit(view.place(start)[0], view.place(end - 1)[1], syntax.escaped(reading))
            for start, end, _, reading, _ in changes
        ]
        if self.document.links or self.document.spans:
            edits += self._moved_offsets(fields, changes)
        return edited(raw, edits)

    def _moved_offsets(self, fields: dict[str, Value], changes: Sequence[Change]) -> Iterator[Edit]:
        move = mover(Letters(self.document.text, changes).edits)
        for name in ("links", "spans"):
            for span in fields[name].members.values() if getattr(self.document, name) else ():
                start, end = span.members[0], span.members[1]
                if move(start.value) >= move(end.value):  # nothing would be left of it
                    raise UnplacedError
                for offset in (start, end):
                    if (moved := move(offset.value)) != offset.value:
                        yield offset.replaced(str(moved))
