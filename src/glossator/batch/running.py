"""The one entry to every job over many sources, from Python and from the command line."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from glossator.batch.destinations import Folder, refuse_to_replace
from glossator.batch.isolation import workers_for
from glossator.batch.jobs import Job
from glossator.batch.stream import write_stream
from glossator.batch.summary import Failure, Progress, Summary
from glossator.batch.task import Limits, Task
from glossator.batch.writing import (
    NotWholeError,
    checked_target,
    for_text,
    is_folder,
    to_file,
    to_standard_output,
    without_standard_output,
)
from glossator.errors import UsageError, choose
from glossator.readers.io.addresses import is_remote, without_secrets
from glossator.readers.io.sources import DoclingDocument, Location, Source, find_sources
from glossator.render.outputs import Output
from glossator.workers import Workers

_FOLDER_FORMATS = ("parquet", "jsonl", "wdc")


def run(
    job: Job,
    sources: Location | Iterable[Location],
    to: str | os.PathLike[str] | None = None,
    output: str | Output = "jsonl",
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    on_failure: Callable[[Failure], None] | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Summary:
    """Do the job on every document, and write the results to standard output or to `to`.

    `to` is a folder, in which a rerun resumes, if the format is Parquet, if it ends in a slash, or
    if it is one already. A bad document does not raise: it is among the summary's failures.
    """
    task = Task(job, Output(output) if isinstance(output, str) else output, limits)
    target = checked_target(to)
    folder = _folder(task, target)
    job.check()
    summary = Summary(found=Counter(dict.fromkeys(job.kinds, 0)))
    found = sources_to_read(sources, jobs, limits, summary)
    progress = Progress(summary, len(found), on_failure, on_progress)
    if folder:
        from glossator.batch.resumable import write_folder

        # A source that was found by listing may be this run's own earlier output.
        found = [s for s in found if not (s.is_listed and folder.holds_own(s))]
        write_folder(task, found, folder, Workers(jobs, scheduler, isolate=True), progress)
    else:
        found = found if target else without_standard_output(found)
        with workers_for(found, jobs, scheduler, limits) as workers:
            _write_file(task, found, target, workers, progress)
    return summary


def sources_to_read(
    locations: Location | Iterable[Location], jobs: int | None, limits: Limits, summary: Summary
) -> list[Source]:
    """What a listing passes over, such as hidden files, is counted in the summary instead."""
    if isinstance(locations, str | bytes | os.PathLike | Source | DoclingDocument):
        locations = [locations]
    found = list(find_sources(locations, jobs, seconds=limits.seconds, with_passed_over=True))
    summary.passed_over.update(source.passed_over for source in found if source.passed_over)
    return [source for source in found if not source.passed_over]


def _folder(task: Task, target: str | None) -> Folder | None:
    name = task.output.format
    choose(f"format for {task.job.name}", name, dict.fromkeys(task.job.formats))
    if target is None:
        if name == "parquet":
            raise UsageError("Parquet is written to a folder; name one with -o")
        return None
    if name != "parquet" and not is_folder(target):
        return None
    if name not in _FOLDER_FORMATS:
        raise UsageError(
            f"-o {without_secrets(target)} is a folder, but the {name} format is one file; "
            "name a file"
        )
    if not is_remote(target) and os.path.isfile(target):  # noqa: PTH113
        raise UsageError(f"-o {target} is a file, but these results go to a folder; name a folder")
    return Folder.at(target)


def _write_file(
    task: Task, sources: Sequence[Source], target: str | None, workers: Workers, progress: Progress
) -> None:
    if target is None:
        write = to_standard_output(task.output.format == "text")
        write_stream(task, sources, for_text(write), workers, progress)
        return
    refuse_to_replace(target, sources)
    with suppress(NotWholeError), to_file(target) as write:
        write_stream(task, sources, for_text(write), workers, progress)
        if progress.summary.failures and not progress.summary.documents:
            raise NotWholeError
