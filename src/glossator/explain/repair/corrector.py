"""From documents to the changes that correct them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from glossator.document import Document
from glossator.explain.repair.changes import Change
from glossator.explain.repair.detection import Detector

if TYPE_CHECKING:
    from glossator.index.store import Index


class Corrector:
    """The documents of one call learn from each other."""

    def __init__(
        self,
        index: Index | None = None,
        *,
        names: Iterable[str] = (),
        noise: str = "auto",
        sure: float | None = None,
    ) -> None:
        self._detector, self._sure = Detector(index), 0.7 if sure is None else sure

    def changes(self, documents: Sequence[Document]) -> list[list[Change]]:
        """Each document's changes, in order. None overlaps another."""
        return [
            [
                Change(s.start, s.end, document.text[s.start : s.end], *s.readings[0])
                for s in suspects
                if s.readings and s.readings[0][1] >= self._sure
            ]
            for document, suspects in zip(documents, self._detector.detect(documents), strict=True)
        ]
