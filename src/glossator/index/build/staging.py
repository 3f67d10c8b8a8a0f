"""Cuts the inputs into shards for the workers, and finds those that an earlier run finished."""

from __future__ import annotations

import hashlib
import json
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

from glossator.document import Document
from glossator.errors import InputError
from glossator.index.array_folder import writing
from glossator.index.build.languages import commonest_language, count_languages, spread
from glossator.index.build.progress import ReadingBar
from glossator.index.build.shards import ShardTask
from glossator.index.format import FORMAT_VERSION
from glossator.readers.formats import read_records
from glossator.readers.io.records import batches, parse_record
from glossator.readers.io.sources import Record, Source

Input: TypeAlias = Source | Document
_SHARD_BYTES = 4 * 2**20
_SAMPLED_INPUTS = 5
_SAMPLED_BYTES = 50_000  # of each


def records_of(item: Input) -> Iterator[Record]:
    if isinstance(item, Source):
        yield from read_records(item)
    else:
        yield Record(_Given(item), len(item.text))


@dataclass(frozen=True)
class _Given:
    document: Document

    def __call__(self) -> Document:
        return self.document


def likely_language(inputs: Sequence[Input]) -> str:
    """From the openings of a few inputs. The shards then count all the documents."""
    documents: list[Document] = []
    readable = [item for item in inputs if isinstance(item, Document) or not item.passed_over]
    for item in spread(readable, _SAMPLED_INPUTS):
        with suppress(InputError):  # the build itself reports it
            size = 0
            for record in records_of(item):
                if isinstance(document := parse_record(record), Document):
                    documents.append(document)
                if (size := size + record.size) > _SAMPLED_BYTES:
                    break
    return commonest_language(count_languages(documents))


@dataclass
class Staging:
    """A shard is named after its inputs and the settings, so a rerun finds it by that name.

    Small inputs share a shard. A large one has shards of its own, and a list of them, so that a
    rerun doesn't even read it.
    """

    folder: Path
    language: str
    seed: int
    on_error: Callable[[InputError], None]
    bar: ReadingBar
    unread: list[Input] = field(default_factory=list)  # inputs that gave nothing
    cut_short: list[Input] = field(default_factory=list)  # inputs that broke off midway

    def tasks(self, inputs: Iterable[Input]) -> Iterator[ShardTask]:
        shared: list[Record] = []
        versions: list[str] = []
        size = 0
        for item in self._counted(inputs):
            version = (isinstance(item, Source) and item.fingerprint()) or uuid.uuid4().hex
            if finished := self._finished(version):
                yield from finished
                continue
            cuts = self._cuts(item)
            opening = list(islice(cuts, 2))
            if len(opening) > 1:
                yield from self._own_tasks(item, version, chain(opening, cuts))
            elif opening and item not in self.cut_short:
                shared += opening[0]
                versions.append(version)
                size += sum(record.size for record in opening[0])
                if size >= _SHARD_BYTES:
                    yield self._task(versions, shared)
                    shared, versions, size = [], [], 0
        if shared:
            yield self._task(versions, shared)

    def _counted(self, inputs: Iterable[Input]) -> Iterator[Input]:
        for item in inputs:
            yield item
            self.bar.finish_input()

    def _cuts(self, item: Input) -> Iterator[list[Record]]:
        """The batch in which an input breaks off is dropped, or a rerun would take it as whole."""
        faults = self.unread
        try:
            records = records_of(item)
            first = list(islice(records, 1))
            faults = self.cut_short
            for batch in batches(chain(first, records), _SHARD_BYTES):
                self.bar.read(sum(record.size for record in batch))
                yield batch
        except InputError as error:
            faults.append(item)
            self.on_error(error)

    def _own_tasks(
        self, item: Input, version: str, cuts: Iterable[list[Record]]
    ) -> Iterator[ShardTask]:
        count = 0
        for count, records in enumerate(cuts, 1):
            yield self._task([version, count], records)
        if item not in self.cut_short:
            written = self._path([version, "list being written"])
            with writing():
                written.write_text(str(count))
                written.replace(self._path([version, "list"]))

    def _finished(self, version: str) -> list[ShardTask]:
        listing = self._path([version, "list"])
        count = int(listing.read_text() or 0) if listing.exists() else 0
        tasks = [self._task([version, number + 1], []) for number in range(count)]
        return tasks if all(task.folder.exists() for task in tasks) else []

    def _task(self, identity: Sequence[object], records: Sequence[Record]) -> ShardTask:
        folder = self._path(identity)
        self.bar.start_shard(folder.name)
        return ShardTask(folder, records, self.language, self.seed)

    def _path(self, identity: Sequence[object]) -> Path:
        described = json.dumps([FORMAT_VERSION, self.language, self.seed, *identity])
        return self.folder / hashlib.sha256(described.encode()).hexdigest()[:24]
