"""Builds an index: shards on the workers, then the arrays, then one rename."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock, Timeout
from tqdm import tqdm

from glossator.document import Document
from glossator.errors import InputError, UsageError
from glossator.index.array_folder import ArrayFolder
from glossator.index.build.assembly import Assembly, write_profiles, write_shortlist
from glossator.index.build.database import Database
from glossator.index.build.sampling import write_contexts
from glossator.index.build.shards import Shard, make_shard
from glossator.index.build.staging import Input, Staging, corpus_language
from glossator.index.format import MANIFEST, check_replaceable, publish
from glossator.readers.io.sources import Location, Source, find_sources
from glossator.text.languages import language_named
from glossator.workers import Workers, available_cores

_LOCK = "glossator-build.lock"
_MOST_WORKERS = 8  # by default: each needs 400 MB, and one reader can't feed more
_SOURCES_NAMED = 100
_SECRETS = re.compile(r"^(\w+://)(?:[^/]*@)?([^?]*).*")


@dataclass(frozen=True)
class Build:
    """See `Index.build`."""

    path: Path
    language: str | None
    contexts: int
    seed: int
    jobs: int | None
    scheduler: str | None
    progress: bool
    on_error: Callable[[InputError], None] | None

    def run(self, locations: Iterable[Location | Document]) -> None:
        if self.contexts < 1 or self.seed < 0:
            raise UsageError("contexts must be 1 or more, and seed 0 or more")
        if self.language and not re.fullmatch(r"[A-Za-z]{2,3}([-_].*)?", self.language):
            raise UsageError(f"the language must be a code such as en or de, not {self.language!r}")
        try:
            check_replaceable(self.path)
            with self._workspace() as folder:
                inputs = list(self._inputs(locations))
                language = language_named(self.language or corpus_language(inputs)).code
                staging = Staging(folder, language, self.seed, self._report)
                shards = self._make_shards(inputs, staging)
                self._require_whole(staging, shards)
                arrays = ArrayFolder(folder / "unfinished-assembly/arrays")
                counts = self._assemble(shards, folder, arrays, self.jobs or available_cores())
                publish(arrays, self._describe(inputs, staging, shards) | counts, self.path)
        except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise InputError(
                str(self.path),
                f"could not be written ({error}). Any earlier index is intact; check the free "
                "space and the permissions, and run the same command to resume",
            ) from error

    @contextmanager
    def _workspace(self) -> Iterator[Path]:
        """A folder beside the index. After a fault it keeps the finished shards, if it has any."""
        target = self.path.resolve()
        folder = target.with_name(f".{target.name}.building")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / _LOCK, timeout=0).acquire()
        except Timeout as error:
            raise InputError(str(self.path), "is being built already; wait for that") from error
        is_worth_keeping = True
        try:
            with lock:
                _remove_unfinished(folder)
                try:
                    yield folder
                finally:
                    _remove_unfinished(folder)
            is_worth_keeping = False
        except NothingToIndexError:
            is_worth_keeping = False
            raise
        finally:
            if not is_worth_keeping or not any(folder.glob("*/shard.json")):
                shutil.rmtree(folder, ignore_errors=True)

    def _inputs(self, locations: Iterable[Location | Document]) -> Iterator[Input]:
        own = f"{self.path.resolve()}{os.sep}"  # an index may lie in the folder that it indexes
        for location in locations:
            if isinstance(location, Document):
                yield location
            else:
                sources = find_sources([location], self.jobs)
                yield from (s for s in sources if not (s.is_listed and s.address.startswith(own)))

    def _report(self, error: InputError) -> None:
        if self.on_error is None:
            raise error
        self.on_error(error)

    def _make_shards(self, inputs: list[Input], staging: Staging) -> list[Shard]:
        shards = []
        bar = tqdm(desc="Reading", unit="B", unit_scale=True, disable=not self.progress)
        jobs = min(available_cores(), _MOST_WORKERS) if self.jobs is None else self.jobs
        with bar, Workers(jobs, self.scheduler) as workers:
            for shard in workers.map(make_shard, staging.tasks(inputs)):
                shards.append(shard)
                bar.update(shard.size)
                for source, cause in shard.errors:
                    self._report(InputError(source, cause))
        return shards

    def _require_whole(self, staging: Staging, shards: Sequence[Shard]) -> None:
        """A partial index would pass for a whole one, and must not replace a whole one."""
        if staging.cut_short or (staging.unread and (self.path / MANIFEST).exists()):
            name = _name_of([*staging.cut_short, *staging.unread][0])
            raise InputError(
                str(self.path),
                f"was not written, because {name} could not be read whole. Mend it or leave it "
                "out, and run again: the finished inputs are kept",
            )
        if not any(shard.documents for shard in shards):
            raise NothingToIndexError(str(self.path), "was not written: no document could be read")

    def _assemble(
        self, shards: Sequence[Shard], folder: Path, arrays: ArrayFolder, threads: int
    ) -> dict[str, int]:
        bar = tqdm(desc="Indexing", total=8, unit="step", disable=not self.progress)
        with bar:
            folders = [folder / shard.name for shard in shards]
            with Database(folders, arrays.path.parent, threads) as tables:
                tables.find_entries()
                if not (links := tables.count("SELECT sum(links) FROM entries")):
                    raise NothingToIndexError(
                        str(self.path),
                        "was not written: the input has no links to articles and no labels. "
                        "Give linked pages, a glossary, or JSON Lines with `links` or `label`",
                    )
                bar.update()
                assembly = Assembly(tables, arrays, shards, folder, self.contexts, self.seed)
                for step in (
                    assembly.write_entries,
                    assembly.write_names,
                    assembly.write_counts,
                    assembly.write_pairs_and_find_mentions,
                ):
                    step()
                    bar.update()
                counts = {
                    "contexts": write_contexts(tables, arrays, folders, self.contexts),
                    "links": links,
                    "tokens": tables.count("SELECT sum(count) FROM words"),
                    "term_tokens": tables.count("SELECT sum(count) FROM terms"),
                }
            bar.update()
            for write in (write_shortlist, write_profiles):
                write(arrays)
                bar.update()
        return counts

    def _describe(
        self, inputs: Sequence[Input], staging: Staging, shards: Sequence[Shard]
    ) -> dict[str, Any]:
        names = list(dict.fromkeys(_name_of(item) for item in inputs if item not in staging.unread))
        return {
            "language": staging.language,
            "stemmer": language_named(staging.language).stemmer,
            "sources": names[:_SOURCES_NAMED],
            "source_count": len(names),
            "contexts_per_entry": self.contexts,
            "seed": self.seed,
            "documents": sum(shard.documents for shard in shards),
            "passages": sum(shard.passages for shard in shards),
        }


class NothingToIndexError(InputError):
    """The inputs were read, and hold nothing that makes an entry."""


def _name_of(item: Input) -> str:
    """A URL loses its password and query, since an index gets passed around."""
    name = item.name if isinstance(item, Source) else item.source
    return _SECRETS.sub(r"\1\2", name)


def _remove_unfinished(folder: Path) -> None:
    for unfinished in folder.glob("unfinished-*"):
        shutil.rmtree(unfinished, ignore_errors=True)
