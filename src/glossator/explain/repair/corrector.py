"""From documents to the changes that correct them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from glossator.document import Document
from glossator.errors import UsageError, choose
from glossator.explain.repair.changes import Change

if TYPE_CHECKING:
    from glossator.index.store import Index

NOISES = ("auto", "ocr", "typing", "speech")


class Corrector:
    """The documents of one call learn from each other, as far as they are in one language.

    `names` are never changed, and are offered as readings. A change is made if its probability is
    at least `sure`. In speech, which "auto" means for a transcript, names are also matched by sound.
    """

    def __init__(
        self,
        index: Index | None = None,
        *,
        names: Iterable[str] = (),
        noise: str = "auto",
        sure: float | None = None,
    ) -> None:
        choose("noise", noise, dict.fromkeys(NOISES))
        if sure is not None and not 0 <= sure <= 1:
            raise UsageError(f"sure is a probability, from 0 to 1, and can't be {sure}")
        if isinstance(names, str):
            raise UsageError("names is a list of names, not one string")
        self._index, self._noise, self._sure = index, noise, sure
        self._names = sorted({" ".join(name.split()) for name in names} - {""})

    def changes(self, documents: Sequence[Document]) -> list[list[Change]]:
        """Each document's changes, in order. None overlaps another."""
        spoken = [document for document in documents if self._is_spoken(document)]
        written = [document for document in documents if not self._is_spoken(document)]
        heard, read = iter(self._misheard(spoken)), iter(self._misspelt(written, self._noise))
        return [next(heard if self._is_spoken(document) else read) for document in documents]

    def _is_spoken(self, document: Document) -> bool:
        is_transcript = bool(document.words) and document.words[0].time is not None
        return self._noise == "speech" or (self._noise == "auto" and is_transcript)

    def _misheard(self, documents: Sequence[Document]) -> list[list[Change]]:
        found = self._misspelt(documents, "speech")
        if not self._names:
            return found
        from glossator.explain.repair.groups import language_of_document
        from glossator.explain.repair.lexicon import lexicon_of
        from glossator.explain.repair.speech import Names, misheard

        names_in = cache(lambda language: Names(self._names, lexicon_of(language)))
        for number, document in enumerate(documents):
            names = names_in(language_of_document(document, self._index))
            heard = misheard(document, names, self._least("misheard"))
            found[number] = _disjoint([*heard, *found[number]], len(document.text))
        return found

    def _misspelt(self, documents: Sequence[Document], noise: str) -> list[list[Change]]:
        from glossator.explain.repair.collection import Collection
        from glossator.explain.repair.groups import groups_of
        from glossator.explain.repair.selection import changes_of, likeliest

        found: list[list[Change]] = [[] for _ in documents]
        for pieces, vocabulary in groups_of(documents, self._index, self._names):
            collection = Collection(pieces, vocabulary, noise)
            changes = list(changes_of(collection, likeliest(collection, self._least("sure"))))
            places = collection.located([change.start for change in changes])
            for change, (number, shift) in zip(changes, places, strict=True):
                found[number].append(Change(change.start + shift, change.end + shift, *change[2:]))
        return found

    def _least(self, name: str) -> float:
        from glossator.explain.repair.network import threshold

        return threshold(name) if self._sure is None else self._sure


def _disjoint(changes: list[Change], size: int) -> list[Change]:
    """In the text's order: each change, unless it overlaps one that is listed before it."""
    is_taken, kept = bytearray(size), []
    for change in changes:
        if not any(is_taken[change.start : change.end]):
            is_taken[change.start : change.end] = b"\1" * (change.end - change.start)
            kept.append(change)
    return sorted(kept)
