"""An open index."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from glossator.arrays import Array, Ids, expand
from glossator.document import Document
from glossator.errors import InputError
from glossator.index.checked import CheckedArray, Runs, StoredStrings, TitlesOrOthers
from glossator.index.format import local_folder, reading
from glossator.index.keys import Keys, keys_of
from glossator.index.opening import open_index
from glossator.rank.term_weights import TermStatistics
from glossator.text.languages import language_named

if TYPE_CHECKING:
    from glossator.index.contexts import StoredContexts
    from glossator.index.shortlist import Shortlist
    from glossator.readers.io.sources import Location

_INNER_FACTS = ("arrays", "folder", "digest", "crc32", "stemmer")


def opened(index: Index | str | os.PathLike[str]) -> Index:
    """The index itself, or the one at a path."""
    return index if isinstance(index, Index) else Index.open(index)


class Index:
    """Entries (articles or labels) with their names and contexts, and a corpus's word counts.

    Everything is memory-mapped: opening reads next to nothing, and processes share the pages.
    What a look-up reads is checked first. Entries are numbered from the most linked to the least.
    """

    def __init__(self, path: str | os.PathLike[str], *, verify: bool = False) -> None:
        path = local_folder(path)
        self.path = path.absolute()
        self._manifest, self._arrays = open_index(path, verify)
        with reading(path):
            self.language = language_named(self._manifest["language"], self._manifest["stemmer"])
            self.total_words: int = max(self._manifest["tokens"], 1)  # others divide by it
            self.total_links: int = self._manifest["links"]
            self.total_contexts: int = self._manifest["contexts"]
            self.titles = StoredStrings(self._runs("entries.title"))
            self.urls = StoredStrings(self._runs("entries.url"))
            self.summaries = StoredStrings(self._runs("entries.summary"))
            self.names = StoredStrings(self._runs("names.name"))
            self.spellings = self._titles_or("senses.spelling", "senses.entry")
            self._targets = self._titles_or("targets.title", "targets.entry")

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, verify: bool = False) -> Index:
        """The index at `path`. `verify` checks every byte now, and not when it is first read."""
        return cls(path, verify=verify)

    @classmethod
    def build(
        cls,
        sources: Location | Iterable[Location | Document],
        path: str | os.PathLike[str],
        *,
        language: str | None = None,
        contexts: int = 100,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: bool = False,
        on_error: Callable[[InputError], None] | None = None,
    ) -> Index:
        """Index linked or labelled text, and open the result.

        `language` defaults to that of most documents. Each entry keeps a sample of at most
        `contexts` contexts, drawn with `seed`. An input that can't be read raises `InputError`, or
        goes to `on_error` while the rest is indexed.
        """
        from glossator.index.build.stages import Build

        is_one = isinstance(sources, str | bytes) or not isinstance(sources, Iterable)
        path = local_folder(path)
        build = Build(path, language, contexts, seed, jobs, scheduler, progress, on_error)
        build.run([sources] if is_one else sources)  # type: ignore[list-item, arg-type]
        return cls(path)

    def __reduce__(self) -> tuple[object, tuple[Path, str]]:
        return _arrive, (self.path, self.fingerprint())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Index) and self.fingerprint() == other.fingerprint()

    def __hash__(self) -> int:
        return hash(self.fingerprint())

    def __len__(self) -> int:
        return len(self.titles)

    def __repr__(self) -> str:
        return f"<Index {str(self.path)!r}: {len(self):,} entries, {self.language.code}>"

    def info(self) -> dict[str, Any]:
        """The format version, sources, language, counts and size in bytes."""
        facts = {k: v for k, v in self._manifest.items() if k not in _INNER_FACTS}
        return facts | {
            "entries": len(self),
            "names": len(self.names),
            "words": len(self._arrays["words.key"]),
            "terms": len(self._arrays["terms.key"]),
            "bytes": sum(array.unchecked.nbytes for array in self._arrays.values()),
        }

    def fingerprint(self) -> str:
        """The same for two indexes only if they hold the same."""
        return f"{self._manifest['digest']}-{self.language.code}"

    def find_entry(self, title: str) -> int | None:
        """The number of the entry with this title, or that this title redirects to."""
        place = bisect_left(self._targets, title)
        is_found = place < len(self._targets) and self._targets[place] == title
        return self._arrays["targets.entry"].between(place, place + 1)[0] if is_found else None

    def find_targets(self, document: Document) -> list[int | None]:
        """The entry that each of the document's links leads to, wherever its site now lies."""
        from glossator.index.sites import find_targets

        return find_targets(document, self.find_entry)

    @cached_property
    def shortlist(self) -> Shortlist:
        from glossator.index.shortlist import Shortlist

        return Shortlist(self.names.runs, self._runs("names.lists"))

    @cached_property
    def contexts(self) -> StoredContexts:
        from glossator.index.contexts import StoredContexts

        return StoredContexts(self._arrays.__getitem__)

    def cued_by(self, terms: Keys) -> tuple[Ids, Ids]:
        """The entries for which each term is a cue, end to end, and where each term's start."""
        from glossator.index.varints import decode

        lists = self._runs("cues.lists")
        return decode(*lists.locate(terms.astype(np.int64) & len(lists) - 1), True)

    @property
    def rarities(self) -> CheckedArray:
        """By the low bits of a term's key; see `profiles.py`."""
        return self._arrays["terms.rarity"]

    def rarities_of(self, terms: Keys) -> Array:
        return self.rarities[terms & len(self.rarities) - 1]

    def profile_lengths(self, entries: Ids) -> Array:
        return self._arrays["entries.length"][entries]

    def links_to(self, entries: Ids) -> Array:
        return self._arrays["entries.links"].numbers(entries)

    def have_articles(self, entries: Ids) -> Array:
        return self.summaries.runs.lengths(entries) > 0

    def usual_senses(self, entries: Ids) -> Ids:
        """A sense is an entry under one of its names. This one is the most linked."""
        return self._arrays["entries.usual_sense"].numbers(entries)

    def senses_named(self, names: Array, most: int) -> tuple[Ids, Ids]:
        """The `most` commonest senses of each name: the place of each one's name, and itself."""
        firsts, lasts = (self._arrays["names.senses.offsets"].numbers(names + i) for i in (0, 1))
        return expand(firsts, np.minimum(lasts - firsts, most))

    def name_counts(self, names: Array) -> Array:
        """How often each name's words occur in the corpus, linked or not, and in any case.

        It is never less than the name's links. An index of format 1 has an estimate, which is
        often too high for a name of three words or more.
        """
        return self._arrays["names.count"].numbers(names)

    def names_of(self, senses: Ids) -> Ids:
        return self._arrays["names.senses.offsets"].search(senses, "right") - 1

    def entries_of(self, senses: Ids) -> Ids:
        return self._arrays["senses.entry"].numbers(senses)

    def links_of(self, senses: Ids) -> Array:
        return self._arrays["senses.links"].numbers(senses)

    def capitalised_links_of(self, senses: Ids) -> Array:
        return self._arrays["senses.capitalised"].numbers(senses)

    def are_titles(self, senses: Ids) -> Array:
        """Whether each one's name is its entry's title, or that of a redirect to it."""
        return self._arrays["senses.is_title"][senses]

    def term_statistics(self, terms: Sequence[str]) -> TermStatistics:
        places = self._arrays["terms.key"].find(keys_of(terms))
        return TermStatistics(
            self._counts("terms.count", places),
            self._counts("terms.documents", places),
            self._counts("terms.passages", places),
            self._manifest["term_tokens"],
            self._manifest["documents"],
            self._manifest["passages"],
        )

    def word_counts(self, words: Sequence[str] | Keys) -> Array:
        """How often each lower-case word, or the word with each key, occurs in the corpus."""
        keys = words if isinstance(words, np.ndarray) else keys_of(words)
        return self._counts("words.count", self._arrays["words.key"].find(keys))

    def pair_counts(self, lefts: Keys, rights: Keys) -> Array:
        """How often each word follows its left word, up to 255. Words are given by `keys_of`."""
        from glossator.index.pairs import stored_pair_counts

        return stored_pair_counts(self._arrays.__getitem__, lefts, rights)

    def _counts(self, name: str, places: Array) -> Array:
        counts = np.zeros(places.shape, np.int64)
        counts[places >= 0] = self._arrays[name][places[places >= 0]]
        return counts

    def _runs(self, name: str) -> Runs:
        return Runs.named(self._arrays.__getitem__, name)

    def _titles_or(self, name: str, entries: str) -> TitlesOrOthers:
        return TitlesOrOthers(self._runs(name), self._arrays[entries], self.titles)


def _arrive(path: Path, fingerprint: str) -> Index:
    """The index in a worker. An error raised while unpickling would pass for a crash."""
    try:
        return _reopen(path, fingerprint)
    except InputError as error:
        return _Unavailable(error)


@lru_cache(maxsize=1)  # a worker keeps its arrays through a rebuild, and its checked blocks
def _reopen(path: Path, fingerprint: str) -> Index:
    index = Index(path)
    if index.fingerprint() != fingerprint:
        raise InputError(str(path), "was rebuilt during this run. Run again, to use the new index")
    return index


class _Unavailable(Index):
    """Stands for an index that a worker could not open, and says why when it is used."""

    def __init__(self, error: InputError) -> None:
        self._error = error

    def __getattr__(self, name: str) -> NoReturn:
        raise self._error

    def __reduce__(self) -> Any:
        return _Unavailable, (self._error,)
