"""Finds garbled words, and reads them as ordinary words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from glossator.document import Document, Span
from glossator.explain.repair.collection import Collection
from glossator.explain.repair.groups import groups_of
from glossator.explain.repair.suspects import Suspect, flagged, read_marked

if TYPE_CHECKING:
    from glossator.index.store import Index

__all__ = ["Detector", "Suspect"]

_LONGEST_SPAN = 500  # a longer one gets no reading


class Detector:
    """The documents of one call learn from each other, as those of a `Corrector` do."""

    def __init__(self, index: Index | None = None) -> None:
        self._index = index

    def detect(self, documents: Sequence[Document]) -> list[list[Suspect]]:
        """Each document's garbled words, in order."""
        found: list[list[Suspect]] = [[] for _ in documents]
        for pieces, vocabulary in groups_of(documents, self._index):
            collection = Collection(pieces, vocabulary)
            for number, suspect in _located(collection, list(flagged(collection))):
                found[number].append(suspect)
        return found

    def read(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]]
    ) -> list[list[Suspect]]:
        """A Suspect for each span of each document. One that is plainly clean reads as itself."""
        marked = [[span for span in own if span[1] - span[0] <= _LONGEST_SPAN] for own in spans]
        found = {}
        for pieces, vocabulary in groups_of(documents, self._index, (), marked) if any(marked) else ():
            collection = Collection(pieces, vocabulary)
            inside = collection.in_joined_text([piece.marked for piece in pieces])
            for number, suspect in _located(collection, list(read_marked(collection, inside))):
                found[number, suspect.start, suspect.end] = suspect
        return [
            [found.get((number, start, end)) or Suspect(start, end, 1.0) for start, end in own]
            for number, own in enumerate(spans)
        ]


def _located(collection: Collection, suspects: list[Suspect]) -> Iterator[tuple[int, Suspect]]:
    places = collection.located([suspect.start for suspect in suspects])
    for suspect, (number, shift) in zip(suspects, places, strict=True):
        yield number, suspect.moved(shift)
