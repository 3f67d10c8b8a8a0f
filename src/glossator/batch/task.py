"""Reading, explaining and rendering a batch of records, so that a bad one costs only itself."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from glossator.batch.jobs import Job
from glossator.batch.summary import Failure, Kind, Summary
from glossator.document import Document
from glossator.errors import GlossatorError, InputError, UsageError
from glossator.readers.formats import read_records
from glossator.readers.io.records import failed_record
from glossator.readers.io.sources import Record, Source
from glossator.readers.io.streams import AccessError
from glossator.render.findings import Findings
from glossator.render.outputs import Output
from glossator.workers import Workers
from glossator.workers.limits import OverTime, limited

_loaded: set[str] = set()  # the jobs whose libraries this process has


@dataclass(frozen=True)
class Limits:
    """What one document may take. Memory is capped only in worker processes."""

    seconds: float = 600.0
    gigabytes: float = 4.0

    def __post_init__(self) -> None:
        if not 0 < self.seconds <= 1e8:
            raise UsageError("the time limit must be a positive number of seconds, at most 1e8")
        if not 0.2 <= self.gigabytes <= 1e6:  # the libraries' own buffers need that much
            raise UsageError("the memory limit must be between 0.2 and 1e6 gigabytes")


@dataclass
class Outcome:
    pieces: list[Any] = field(default_factory=list)  # each document's text, or Arrow tables
    summary: Summary = field(default_factory=Summary)

    def add(self, other: Outcome) -> None:
        self.pieces += other.pieces
        self.summary.add(other.summary)


@dataclass(frozen=True)
class Task:
    job: Job
    output: Output
    limits: Limits

    def map(self, batches: Iterable[list[Record]], workers: Workers) -> Iterator[Outcome]:
        """The outcome of each batch. One that kills its worker is redone a record at a time."""

        def one_by_one(records: list[Record]) -> Outcome:
            return _joined(workers.map(self.process, ([r] for r in records), self._blame))

        return workers.map(self.process, batches, one_by_one)

    def process(self, records: list[Record]) -> Outcome:
        self._load()
        kind: Kind = "resources"
        try:
            with limited(self.limits.seconds, int(self.limits.gigabytes * 2**30)):
                return self._process(records)
        except OverTime:
            cause = f"ran past the time limit of {self.limits.seconds:g} s; raise --timeout"
        except MemoryError:
            cause = f"ran out of memory (the limit is {self.limits.gigabytes:g} GB); raise --memory"
        except GlossatorError as error:
            if not isinstance(error, InputError) or error.source not in {r.source for r in records}:
                raise  # a wrong setting or a damaged index, which every document would meet
            kind, cause = "input", error.cause
        except Exception as error:
            kind, cause = "internal", _internal(error)
        if len(records) > 1:
            return _joined(self.process([record]) for record in records)
        return failed(records[0], cause, kind)

    def _load(self) -> None:
        """Import outside the limits, since an interrupted import can't be trusted afterwards."""
        if self.job.name not in _loaded:
            self.job.check()
            _loaded.add(self.job.name)
        self._render([])

    def _process(self, records: list[Record]) -> Outcome:
        outcome = Outcome()
        documents: list[Document] = []
        locators = []
        for record in records:
            if record.passed_over:
                outcome.summary.passed_over[record.passed_over] += 1
            try:
                document = record.parse()
            except InputError as error:
                kind: Kind = "access" if isinstance(error, AccessError) else "input"
                outcome.add(failed(record, error.cause, kind))
                continue
            if document is not None:
                documents.append(document)
                locators.append(record.locator)
        explained = self.job.explain(documents) if documents else []
        findings = [replace(f, record=at) for f, at in zip(explained, locators, strict=True)]
        outcome.pieces = self._render(findings)
        outcome.summary.documents = len(documents)
        for found in findings:
            if scanned := len(found.document.scanned_pages):
                outcome.summary.passed_over["scanned page that needs OCR"] += scanned
            outcome.summary.found.update(found.counts())
        return outcome

    def _render(self, findings: Sequence[Findings]) -> list[Any]:
        if self.output.format != "parquet":
            return list(filter(None, map(self.output.text, findings)))
        from glossator.render.parquet import arrow_table

        rows = [row for found in findings for row in found.rows(self.output.everything)]
        return [arrow_table(self.job.name, rows)]

    def _blame(self, records: list[Record]) -> Outcome:
        cause = (
            f"its worker crashed, or ran past the limit of {self.limits.seconds:g} s "
            f"or {self.limits.gigabytes:g} GB; raise --timeout or --memory"
        )
        return failed(records[0], cause, "resources")


def records_of(source: Source, raising: type[InputError] | tuple[()] = ()) -> Iterator[Record]:
    """The source's records. If it breaks off, the last says why, unless the error is `raising`."""
    try:
        yield from read_records(source)
    except raising:
        raise
    except InputError as error:
        yield failed_record(error)
    except GlossatorError:
        raise
    except Exception as error:
        yield failed_record(InputError(source.name, _internal(error)))


def _internal(error: Exception) -> str:
    return f"met a fault in glossator ({error!r:.200}); please report it"


def failed(record: Record, cause: str, kind: Kind) -> Outcome:
    failure = Failure(record.source, cause, kind, record.locator, record.url)
    return Outcome(summary=Summary(failures=[failure]))


def _joined(outcomes: Iterable[Outcome]) -> Outcome:
    whole = Outcome()
    for outcome in outcomes:
        whole.add(outcome)
    return whole
