"""Plain text, whose offsets are the file's."""

from __future__ import annotations

from collections.abc import Sequence

from glossator.document import Document
from glossator.explain.repair.changes import Change
from glossator.readers.documents import plain
from glossator.readers.io.sources import Source
from glossator.render.corrected.edits import Edit, edits_of
from glossator.render.corrected.writer import Writer


class PlainWriter(Writer):
    def parse(self, source: Source) -> Document:
        return plain.parse(source)

    def fitted(self, changes: Sequence[Change]) -> list[Change]:
        return list(changes)

    def is_change(self, change: Change) -> bool:
        return change.reading != change.text

    def edits(self, changes: Sequence[Change]) -> list[Edit]:
        return edits_of(changes)
