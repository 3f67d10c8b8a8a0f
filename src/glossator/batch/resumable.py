"""A run whose results go to a folder, where a rerun does only what is missing."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial

from glossator.batch.destinations import Folder
from glossator.batch.locks import locked
from glossator.batch.parts import Parts
from glossator.batch.plan import Unit, plan_units, refuse_other_content
from glossator.batch.summary import Failure, Progress, Summary
from glossator.batch.task import Outcome, Task, records_of
from glossator.errors import GlossatorError
from glossator.readers.io.records import batches, failed_record
from glossator.readers.io.sources import Record, Source
from glossator.readers.io.streams import AccessError
from glossator.render.outputs import encoded, json_lines
from glossator.workers import Workers

ERRORS = "_errors.ndjson"  # not .jsonl, which would match a glob for the results
BATCHES_A_PART = 64
_MOST_FED = 8  # workers that one process can keep busy with batches


def write_folder(
    task: Task, sources: Sequence[Source], folder: Folder, workers: Workers, progress: Progress
) -> None:
    refuse_other_content(folder)
    with locked(folder):
        try:
            with workers:
                _write_units(task, sources, folder, workers, progress)
        finally:
            # Those of the workers that were just stopped, and of a run that was killed.
            with suppress(GlossatorError):
                folder.remove_drafts()


def _write_units(
    task: Task, sources: Sequence[Source], folder: Folder, workers: Workers, progress: Progress
) -> None:
    """A worker reads, does and writes a whole unit, so that no data passes through this process.

    The exceptions are cut into batches here: a unit that would leave other workers idle, and one
    that killed its worker.
    """

    def in_batches(unit: Unit) -> Summary:
        _UnitRun(task, folder, unit).finish(workers, progress.add)
        return Summary()

    units = plan_units(task, sources, folder)
    progress.sources = sum(len(unit.sources) for unit in units)
    whole, cut = _divide(units, workers.size())
    summaries = workers.map(partial(_finish_alone, task, folder), whole, in_batches)
    for unit, summary in zip(whole, summaries, strict=True):
        progress.sources_done += len(unit.sources)
        progress.add(summary)
    for unit in cut:
        in_batches(unit)
        progress.sources_done += len(unit.sources)
    folder.write(ERRORS, encoded(json_lines(map(asdict, progress.summary.failures))))


def _divide(units: list[Unit], workers: int) -> tuple[list[Unit], list[Unit]]:
    """The units that a worker does whole, and those that would leave the others idle."""
    share = sum(unit.size for unit in units) / workers / 2
    small = [unit for unit in units if unit.size <= share]
    full_rounds = len(small) - (len(small) % workers if workers <= _MOST_FED else 0)
    return small[:full_rounds], small[full_rounds:] + [u for u in units if u.size > share]


def _finish_alone(task: Task, folder: Folder, unit: Unit) -> Summary:
    summary = Summary()
    _UnitRun(task, folder, unit).finish(Workers(1), summary.add)
    return summary


class _UnitRun:
    def __init__(self, task: Task, folder: Folder, unit: Unit) -> None:
        self._task = task
        self._sources, self._places = unit.sources, unit.places
        self._parts = Parts(task, folder, unit.key)
        self._finished = self._parts.finished()
        self._reading = 0  # the part that the reader has come to
        self._interruption: AccessError | None = None

    def finish(self, workers: Workers, report: Callable[[Summary], None]) -> None:
        for _, receipt in sorted(self._finished.items()):
            report(receipt.summary)
        if any(r.is_last and n + 1 == len(self._finished) for n, r in self._finished.items()):
            return
        numbers: deque[int] = deque()
        current, part = None, Outcome()
        for outcome in self._task.map(self._missing_batches(numbers), workers):
            if (number := numbers.popleft()) != current and current is not None:
                self._write(current, part, is_last=False)
                part = Outcome()
            current = number
            part.add(outcome)
            report(outcome.summary)
        if self._interruption:
            failure = Failure(self._interruption.source, self._interruption.cause, "access")
            report(Summary(failures=[failure]))
        elif current is not None or not self._finished:
            self._write(current or 0, part, is_last=(current or 0) == self._reading)

    def _missing_batches(self, numbers: deque[int]) -> Iterator[list[Record]]:
        """The batches of the unfinished parts. Notes each one's part in `numbers`."""
        is_group = len(self._sources) > 1
        records = self._group_records() if is_group else records_of(self._sources[0], AccessError)
        try:
            for count, batch in enumerate(batches(records, self._task.job.batch_bytes)):
                self._reading = 0 if is_group else count // BATCHES_A_PART
                if self._reading not in self._finished:
                    numbers.append(self._reading)
                    yield batch
        except AccessError as error:
            self._interruption = error  # the part under way is left for the next run

    def _group_records(self) -> Iterator[Record]:
        """A source that can't be reached gives no rows at all, so that it can be tried again."""
        for source in self._sources:
            try:
                yield from list(records_of(source, raising=AccessError))
            except AccessError as error:
                yield failed_record(error)

    def _write(self, number: int, part: Outcome, is_last: bool) -> None:
        names = {f.source for f in part.summary.failures if f.kind == "access"}
        pairs = zip(self._sources, self._places, strict=True)
        unreached = [place for source, place in pairs if source.name in names]
        if len(unreached) < len(self._sources):
            self._parts.write(number, part, is_last, unreached)
