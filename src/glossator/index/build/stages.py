"""Builds an index: shards on the workers, then the arrays, then one rename."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import duckdb
from tqdm import tqdm

from glossator.document import Document
from glossator.errors import InputError, UsageError
from glossator.index.array_folder import ArrayFolder, WriteError, writing
from glossator.index.build.assembly import Assembly, write_profiles, write_shortlist
from glossator.index.build.database import Database
from glossator.index.build.languages import commonest_language
from glossator.index.build.progress import ReadingBar
from glossator.index.build.sampling import write_contexts
from glossator.index.build.shards import Shard, make_shard
from glossator.index.build.staging import Input, Staging, likely_language
from glossator.index.build.titles import FILE, common_folder
from glossator.index.build.workspace import UNFINISHED, NothingToIndexError, discard, workspace
from glossator.index.format import MANIFEST, check_replaceable, publish, read_manifest
from glossator.readers.formats import format_of, is_archive
from glossator.readers.io.addresses import without_secrets
from glossator.readers.io.sources import Location, Source, find_sources
from glossator.text.languages import language_named
from glossator.workers import Workers, available_cores

_MOST_WORKERS = 8  # by default: each needs 400 MB, and one reader can't feed more
_SOURCES_NAMED = 100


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
    _reported: set[str] = field(default_factory=set)

    def run(self, locations: Iterable[Location | Document]) -> None:
        if self.contexts < 1 or self.seed < 0:
            raise UsageError("contexts must be 1 or more, and seed 0 or more")
        if self.language and not re.fullmatch(r"[A-Za-z]{2,3}([-_].*)?", self.language):
            raise UsageError(f"the language must be a code such as en or de, not {self.language!r}")
        try:
            self._build(locations)
        except (WriteError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise InputError(
                str(self.path),
                f"could not be written ({error}). Any earlier index is intact; check the free "
                "space and the permissions, and run the same command to resume",
            ) from error
        except OSError as error:
            raise InputError(
                error.filename or "temporary files",
                f"{error.strerror or error}. Any earlier index is intact; make room for temporary "
                "files or set TMPDIR, and run the same command to resume",
            ) from error

    def _build(self, locations: Iterable[Location | Document]) -> None:
        with writing():
            check_replaceable(self.path)
        with workspace(self.path) as folder:
            inputs = list(self._inputs(locations))
            language = language_named(self.language or likely_language(inputs)).code
            staging, shards = self._read(inputs, folder, language)
            counts = sum((Counter(shard.languages) for shard in shards), Counter[str]())
            if not self.language and (commonest := commonest_language(counts)) != language:
                staging, shards = self._read(inputs, folder, commonest)
            self._require_whole(staging, shards)
            arrays = ArrayFolder(folder / f"{UNFINISHED}assembly/arrays")
            totals = self._assemble(shards, folder, arrays, self.jobs or available_cores())
            publish(arrays, self._describe(inputs, staging, shards) | totals, self.path)

    def _inputs(self, locations: Iterable[Location | Document]) -> Iterator[Input]:
        own = f"{self.path.resolve()}{os.sep}"  # an index may lie in the folder that it indexes
        for location in locations:
            if isinstance(location, Document):
                yield location
            else:
                found = find_sources([location], self.jobs, with_passed_over=True)
                sources = (replace(s, passed_over=None) if _is_lost(s) else s for s in found)
                yield from (s for s in sources if not (s.is_listed and s.address.startswith(own)))

    def _report(self, error: InputError) -> None:
        if self.on_error is None:
            raise error
        if str(error) not in self._reported:  # the inputs may be read twice
            self._reported.add(str(error))
            self.on_error(error)

    def _read(
        self, inputs: list[Input], folder: Path, language: str
    ) -> tuple[Staging, list[Shard]]:
        shards, bar = [], ReadingBar(inputs, self.progress)
        staging = Staging(folder, language, self.seed, self._report, bar)
        jobs = min(available_cores(), _MOST_WORKERS) if self.jobs is None else self.jobs
        with bar, Workers(jobs, self.scheduler) as workers:
            for shard in workers.map(make_shard, staging.tasks(inputs)):
                shards.append(shard)
                bar.finish_shard(shard.name)
                for source, cause in shard.errors:
                    self._report(InputError(source, cause))
        return staging, shards

    def _require_whole(self, staging: Staging, shards: Sequence[Shard]) -> None:
        """A partial index would pass for a whole one, and must not replace a whole one."""
        faulty = [_name_of(item) for item in staging.cut_short]
        if (self.path / MANIFEST).exists():
            faulty += map(_name_of, staging.unread)
            faulty += [source for shard in shards for source in shard.unread]
            if sum(shard.documents for shard in shards) < _documents_in(self.path):
                faulty += [source for shard in shards for source, _ in shard.errors]
        if faulty:
            for shard in shards:
                if shard.errors:  # its input may be mended without a change of size or date
                    discard(staging.folder / shard.name)
            raise InputError(
                str(self.path),
                f"was not written, because {faulty[0]} could not be read whole. Mend it or leave "
                "it out, and run again: the finished inputs are kept",
            )
        if not any(shard.documents for shard in shards):
            raise NothingToIndexError(str(self.path), "was not written: no document could be read")

    def _assemble(
        self, shards: Sequence[Shard], folder: Path, arrays: ArrayFolder, threads: int
    ) -> dict[str, int]:
        bar = tqdm(desc="Indexing", total=8, unit="step", disable=not self.progress)
        with bar:
            folders = [folder / shard.name for shard in shards]
            site = common_folder(shard.site for shard in shards if shard.site)
            with Database(folders, site, arrays.path.parent, threads) as tables:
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
        read = list({_name_of(item): item for item in inputs if _was_read(item, staging)}.values())
        return {
            "language": staging.language,
            "stemmer": language_named(staging.language).stemmer,
            "sources": list(map(_public_name, read[:_SOURCES_NAMED])),
            "source_count": len(read),
            "contexts_per_entry": self.contexts,
            "seed": self.seed,
            "documents": sum(shard.documents for shard in shards),
            "passages": sum(shard.passages for shard in shards),
            "passed_over": dict(sum((Counter(s.passed_over) for s in shards), Counter[str]())),
        }


def _is_lost(source: Source) -> bool:
    """A broken link whose name is that of an input or a folder. Reading it names the fault."""
    if not (source.passed_over or "").startswith("broken link") or Path(source.address).exists():
        return False
    return not source.suffix or is_archive(source) or bool(format_of(replace(source, content=b" ")))


def _name_of(item: Input) -> str:
    return item.name if isinstance(item, Source) else without_secrets(item.source)


def _was_read(item: Input, staging: Staging) -> bool:
    return item not in staging.unread and not (isinstance(item, Source) and item.passed_over)


def _public_name(item: Input) -> str:
    """An index gets passed around, so it doesn't say where on a disk its sources lay."""
    name = _name_of(item)
    if not (name.startswith(FILE) or Path(name).is_absolute()):
        return name
    return (isinstance(item, Source) and item.inner_path) or Path(name).name


def _documents_in(index: Path) -> int:
    """An index that can't be read has none to lose."""
    try:
        return int(read_manifest(index).get("documents", 0))
    except InputError:
        return 0
