"""An open index."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from glossator.arrays import Array, Ids, Strings, expand, find_keys
from glossator.document import Document
from glossator.errors import InputError
from glossator.index.format import damaged, open_arrays
from glossator.index.keys import Keys, keys_of
from glossator.rank.term_weights import TermStatistics
from glossator.text.languages import language_named

if TYPE_CHECKING:
    from glossator.index.shortlist import Shortlist
    from glossator.readers.io.sources import Location


class Contexts(NamedTuple):
    """For kernels. Entry e has the contexts `bounds[e]:bounds[e + 1]`; see `rows.py` for one."""

    bounds: Array
    offsets: Array  # context c is `keys[offsets[c]:offsets[c + 1]]`
    keys: Keys
    profile_lengths: Array  # of each entry


class Cues(NamedTuple):
    """For kernels. The terms in bucket b lead to `entries[offsets[b]:offsets[b + 1]]`."""

    offsets: Array
    entries: Keys
    links: Array  # to each entry


def opened(index: Index | str | os.PathLike[str]) -> Index:
    """The index itself, or the one at a path."""
    return index if isinstance(index, Index) else Index.open(index)


class Index:
    """Entries (articles or labels) with their names and contexts, and a corpus's word counts.

    Everything is memory-mapped: opening reads next to nothing, and processes share the pages.
    Entries are numbered from the most linked to the least.
    """

    def __init__(self, path: str | os.PathLike[str], *, verify: bool = False) -> None:
        self.path = Path(path).absolute()
        self._manifest, self._arrays = open_arrays(Path(path), verify=verify)
        try:
            self.language = language_named(self._manifest["language"])
            self.total_words: int = self._manifest["tokens"]
            self.total_links: int = self._manifest["links"]
            self.titles = self._strings("entries.title")
            self.urls = self._strings("entries.url")
            self.summaries = self._strings("entries.summary")
            self.names = self._strings("names.name")
            self.spellings = self._strings("senses.spelling")
            self._targets = self._strings("targets.title")
        except (KeyError, AttributeError) as error:
            raise damaged(Path(path), error) from error

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, verify: bool = False) -> Index:
        """The index at `path`. Sizes and samples are always checked; `verify` reads every byte."""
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

        `language` defaults to that of the first documents. Each entry keeps a sample of at most
        `contexts` contexts, drawn with `seed`. An input that can't be read raises `InputError`, or
        goes to `on_error` while the rest is indexed.
        """
        from glossator.index.build.stages import Build

        is_one = isinstance(sources, str | bytes) or not isinstance(sources, Iterable)
        build = Build(Path(path), language, contexts, seed, jobs, scheduler, progress, on_error)
        build.run([sources] if is_one else sources)  # type: ignore[list-item, arg-type]
        return cls(path)

    def __reduce__(self) -> tuple[type[Index], tuple[Path]]:
        return Index, (self.path,)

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
        facts = {k: v for k, v in self._manifest.items() if k not in ("arrays", "folder")}
        return facts | {
            "entries": len(self),
            "names": len(self.names),
            "contexts": len(self._arrays["contexts.row.offsets"]) - 1,
            "words": len(self._arrays["words.key"]),
            "terms": len(self._arrays["terms.key"]),
            "bytes": sum(array.nbytes for array in self._arrays.values()),
        }

    def fingerprint(self) -> str:
        """The same for two indexes only if they hold the same."""
        return "-".join(f"{facts['crc32']:x}" for facts in self._manifest["arrays"].values())

    def find_entry(self, title: str) -> int | None:
        """The number of the entry with this title, or that this title redirects to."""
        place = bisect_left(self._targets, title)
        is_found = place < len(self._targets) and self._targets[place] == title
        return int(self._arrays["targets.entry"][place]) if is_found else None

    @cached_property
    def shortlist(self) -> Shortlist:
        from glossator.index.shortlist import Shortlist

        return Shortlist(
            self.names, self._arrays["names.lists.offsets"], self._arrays["names.lists"]
        )

    @property
    def contexts(self) -> Contexts:
        names = (
            "entries.contexts.offsets",
            "contexts.row.offsets",
            "contexts.row",
            "entries.length",
        )
        return Contexts(*(self._arrays[name] for name in names))

    @property
    def cues(self) -> Cues:
        return Cues(
            *(self._arrays[n] for n in ("cues.lists.offsets", "cues.lists", "entries.links"))
        )

    @property
    def rarities(self) -> Array:
        """By the low bits of a term's key; see `profiles.py`."""
        return self._arrays["terms.rarity"]

    def links_to(self, entries: Ids) -> Array:
        return self._arrays["entries.links"][entries]

    def have_articles(self, entries: Ids) -> Array:
        return self.summaries.offsets[entries + 1] > self.summaries.offsets[entries]

    def usual_senses(self, entries: Ids) -> Ids:
        """A sense is an entry under one of its names. This one is the most linked."""
        return self._arrays["entries.usual_sense"][entries].astype(np.intp)

    def senses_named(self, names: Array, most: int) -> tuple[Ids, Ids]:
        """The `most` commonest senses of each name: the place of each one's name, and itself."""
        offsets = self._arrays["names.senses.offsets"]
        return expand(offsets[names], np.minimum(offsets[names + 1] - offsets[names], most))

    def names_of(self, senses: Ids) -> Ids:
        return self._arrays["names.senses.offsets"].searchsorted(senses, "right") - 1

    def entries_of(self, senses: Ids) -> Ids:
        return self._arrays["senses.entry"][senses].astype(np.intp)

    def links_of(self, senses: Ids) -> Array:
        return self._arrays["senses.links"][senses]

    def capitalised_links_of(self, senses: Ids) -> Array:
        return self._arrays["senses.capitalised"][senses]

    def are_titles(self, senses: Ids) -> Array:
        """Whether each one's name is its entry's title, or that of a redirect to it."""
        return self._arrays["senses.is_title"][senses]

    def term_statistics(self, terms: Sequence[str]) -> TermStatistics:
        places = find_keys(self._arrays["terms.key"], keys_of(terms))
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
        return self._counts("words.count", find_keys(self._arrays["words.key"], keys))

    def pair_counts(self, lefts: Keys, rights: Keys) -> Array:
        """How often each word follows its left word, up to 255. Words are given by `keys_of`."""
        from glossator.index.pairs import pair_counts

        return pair_counts(self._arrays["words.pairs"], lefts, rights)

    def _counts(self, name: str, places: Array) -> Array:
        counts = np.zeros(places.shape, np.int64)
        counts[places >= 0] = self._arrays[name][places[places >= 0]]
        return counts

    def _strings(self, name: str) -> Strings:
        return Strings(self._arrays[name], self._arrays[f"{name}.offsets"])
