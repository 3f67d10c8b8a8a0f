"""From documents to the changes that correct them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, TypeVar

from glossator.document import Document, Span
from glossator.errors import UsageError, choose
from glossator.explain.repair.changes import Change

if TYPE_CHECKING:
    from glossator.explain.repair.collection import Collection
    from glossator.explain.repair.suspects import Suspect
    from glossator.index.store import Index

Spanning = TypeVar("Spanning", Change, "Suspect")

NOISES = ("auto", "ocr", "typing", "speech")


class Corrector:
    """The documents of one call learn from each other, as far as they are in one language.

    `names` are never changed, and are offered as readings. A change is made if its probability is
    at least `sure`; with none given, a word that is surely garbled also gets its best guess.
    In speech, which "auto" means for a transcript, names are matched by sound.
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
        from glossator.explain.repair.selection import changes_of

        found = self.misheard(documents)
        odds = self._threshold("guess odds") if self._sure is None else None
        for collection in self.collections(documents):
            for number, change in collection.located(changes_of(collection, self.sure, odds)):
                found[number].append(change)
        return list(map(without_overlaps, found))

    @property
    def sure(self) -> float:
        """The least probability of a change of spelling."""
        return self._threshold("sure")

    def collections(
        self, documents: Sequence[Document], marked: Sequence[Sequence[Span]] | None = None
    ) -> Iterator[Collection]:
        """The documents decoded, in the groups that learn from each other."""
        from glossator.explain.repair.collection import Collection
        from glossator.explain.repair.groups import groups_of

        for noise in dict.fromkeys(map(self._noise_of, documents)):
            own = {n: one for n, one in enumerate(documents) if self._noise_of(one) == noise}
            for pieces, vocabulary in groups_of(own, self._index, self._names, marked):
                yield Collection(pieces, vocabulary, noise)

    def misheard(self, documents: Sequence[Document]) -> list[list[Change]]:
        """The changes that mend names in speech, likeliest first. They may overlap."""
        if not self._names:
            return [[] for _ in documents]
        from glossator.explain.repair.groups import language_of_document
        from glossator.explain.repair.language.lexicon import lexicon_of
        from glossator.explain.repair.speech.mishearings import misheard
        from glossator.explain.repair.speech.names import Names

        names_in = cache(lambda language: Names(self._names, lexicon_of(language)))
        sure = self._threshold("misheard")
        return [
            list(misheard(document, names_in(language_of_document(document, self._index)), sure))
            if self._noise_of(document) == "speech"
            else []
            for document in documents
        ]

    def _noise_of(self, document: Document) -> str:
        is_transcript = bool(document.words) and document.words[0].time is not None
        return "speech" if self._noise == "auto" and is_transcript else self._noise

    def _threshold(self, name: str) -> float:
        from glossator.explain.repair.network import threshold

        return threshold(name) if self._sure is None else self._sure


def without_overlaps(found: list[Spanning]) -> list[Spanning]:
    """In the text's order: each one, unless it overlaps one that is listed before it."""
    is_taken, kept = bytearray(max((one.end for one in found), default=0)), []
    for one in found:
        if is_taken.find(1, one.start, one.end) < 0:
            is_taken[one.start : one.end] = b"\1" * (one.end - one.start)
            kept.append(one)
    return sorted(kept, key=attrgetter("start"))
