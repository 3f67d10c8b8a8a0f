"""What a worker does with a group of documents, which learn from each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from glossator.batch.correcting.parts import Part
from glossator.batch.correcting.resuming import FinishedGroups
from glossator.batch.jobs import Job
from glossator.batch.task import Outcome, Task, failed
from glossator.document import Document
from glossator.errors import InputError
from glossator.explain.repair.changes import Change
from glossator.readers.io.sources import Record
from glossator.readers.io.streams import AccessError
from glossator.render.corrected.change_list import checked_changes, rows_of
from glossator.render.corrected.formats import writer_of
from glossator.render.corrected.jsonl import LineWriter
from glossator.render.corrected.writer import Writer
from glossator.render.findings import Findings

if TYPE_CHECKING:
    from glossator.index.store import Index

_UNWRITABLE = "it lies in code or across markup, or the file's encoding lacks one of its letters"


@dataclass(frozen=True)
class Correct(Job):
    name = "correct"
    formats = ()
    kinds = ("change",)
    batch_bytes = 2**22

    index: Index | None = None
    names: tuple[str, ...] = ()
    noise: str = "auto"
    sure: float | None = None
    apart: bool = False

    def explain(self, documents: Sequence[Document]) -> list[Findings]:
        self.changes(documents)
        return list(map(Findings, documents))

    def changes(self, documents: Sequence[Document]) -> list[list[Change]]:
        from glossator.explain.repair.corrector import Corrector

        corrector = Corrector(self.index, names=self.names, noise=self.noise, sure=self.sure)
        groups = [[document] for document in documents] if self.apart else [documents]
        return [changes for group in groups if group for changes in corrector.changes(group)]


class Piece(NamedTuple):
    """A part, corrected."""

    place: tuple[int, int]
    content: bytes
    encoding: str
    rows: Sequence[list[str]] = ()  # for the list of changes
    group_size: int | None = None  # the parts that it was corrected with, itself included


@dataclass(frozen=True)
class Correcting(Task):
    job: Correct
    is_listing: bool
    is_applying: bool
    finished: FinishedGroups | None = None

    def _load(self) -> None:
        if not self.is_applying:
            super()._load()

    def _process(self, records: list[Record]) -> Outcome:
        outcome = Outcome()
        opened: list[tuple[Part, Writer | LineWriter]] = []
        found = []
        for part in cast(list[Part], records):
            try:
                if writer := self._open(part, outcome):
                    found.append(checked_changes(writer.document, part.listed))
                    opened.append((part, writer))
            except InputError as error:
                kind = "access" if isinstance(error, AccessError) else "input"
                outcome.add(failed(part, error.cause, kind))  # type: ignore[arg-type]
        if not self.is_applying:
            found = self._changes([writer for _, writer in opened])
        for (part, writer), changes in zip(opened, found, strict=True):
            self._write(part, writer, changes, len(records), outcome)
        return outcome

    def _changes(self, writers: list[Writer | LineWriter]) -> list[list[Change]]:
        find = partial(self.job.changes, [writer.document for writer in writers])
        if self.finished is None:
            return find()
        # The same bytes under another ending are another document.
        contents = (ascii(w.document.source).encode() + w.corrected([]).content for w in writers)
        return self.finished.changes(contents, find)

    def _open(self, part: Part, outcome: Outcome) -> Writer | LineWriter | None:
        if part.error:
            raise part.error
        if part.passed_over:
            outcome.summary.passed_over[part.passed_over] += 1
        if part.line and part.line.text.removeprefix("\ufeff").strip():
            return LineWriter(part.source, part.line)
        if part.file:
            source, kind = part.file[0].loaded(), part.file[1]
            if not source.is_listed or source.head().strip():
                return writer_of(source, kind)
            outcome.pieces.append(Piece(part.place, source.read_bytes(), "utf-8"))  # a blank page
        return None

    def _write(
        self,
        part: Part,
        writer: Writer | LineWriter,
        changes: list[Change],
        group_size: int,
        outcome: Outcome,
    ) -> None:
        content, written = writer.corrected(changes)
        rows = rows_of(writer.document, part.locator, written) if self.is_listing else []
        outcome.pieces.append(Piece(part.place, content, writer.encoding, rows, group_size))
        outcome.summary.documents += 1
        outcome.summary.found["change"] += len(written)
        done = {change.start for change in written}
        left = {c.start for c in changes if c.start not in done and writer.is_change(c)}
        if left and not self.is_applying:
            outcome.summary.passed_over["change that its file can't hold"] += len(left)
        for row in part.listed:
            if row.change.start in left:
                cause = f"row {row.row} of the list was not applied: {_UNWRITABLE}"
                outcome.add(failed(part, f"{cause}; make that change by hand", "input"))
