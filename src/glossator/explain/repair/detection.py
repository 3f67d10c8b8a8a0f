"""Finds garbled words, and reads them as ordinary words."""

from __future__ import annotations

from collections.abc import Sequence

from glossator.document import Document, Span
from glossator.explain.repair.corrector import Corrector, without_overlaps
from glossator.explain.repair.suspects import Suspect, flagged, read_marked

__all__ = ["Detector", "Suspect"]

_LONGEST_SPAN = 500  # a longer one gets no reading


class Detector:
    """Shows what a `Corrector` sees: also the words that it is unsure of."""

    def __init__(self, corrector: Corrector | None = None) -> None:
        self._corrector = corrector or Corrector()

    def detect(self, documents: Sequence[Document]) -> list[list[Suspect]]:
        """Each document's garbled words, in order."""
        found = [
            [Suspect(start, end, p, ((name, p),), name) for start, end, _, name, p in changes]
            for changes in self._corrector.misheard(documents)
        ]
        for collection in self._corrector.collections(documents):
            for number, suspect in collection.located(flagged(collection, self._corrector.sure)):
                found[number].append(suspect)
        return list(map(without_overlaps, found))

    def read(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]]
    ) -> list[list[Suspect]]:
        """A Suspect for each span of each document. One that is plainly clean reads as itself."""
        marked = [[span for span in own if span[1] - span[0] <= _LONGEST_SPAN] for own in spans]
        found = {}
        for collection in self._corrector.collections(documents, marked) if any(marked) else ():
            inside = collection.in_joined_text([piece.marked for piece in collection.pieces])
            read = read_marked(collection, inside, self._corrector.sure)
            for number, suspect in collection.located(read):
                found[number, suspect.start, suspect.end] = suspect
        return [
            [found.get((number, start, end)) or Suspect(start, end, 1.0) for start, end in own]
            for number, own in enumerate(spans)
        ]
