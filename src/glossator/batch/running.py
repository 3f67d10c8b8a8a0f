"""The one entry to every job over many sources, from Python and from the command line."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from glossator.batch.destinations import Folder, refuse_to_replace, whole_file, writing_to
from glossator.batch.jobs import Job
from glossator.batch.stream import write_stream, writer
from glossator.batch.summary import Failure, Progress, Summary
from glossator.batch.task import Limits, Task
from glossator.errors import GlossatorError, UsageError, choose
from glossator.readers.io.remote import is_remote
from glossator.readers.io.sources import UNKNOWN_SIZE, Location, Source, find_sources
from glossator.readers.io.web import is_web
from glossator.render.outputs import Output
from glossator.render.terminal.screen import harmless
from glossator.workers import Workers

_FOLDER_FORMATS = ("parquet", "jsonl", "wdc")
_MUCH_WORK = 2**27  # stored bytes, beside which a separate process costs nothing
_LITTLE_WORK = 2**22  # stored bytes, which take less time than starting workers does


class _NothingDone(GlossatorError):
    """Every input failed, so an earlier output is worth more than the new one."""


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
    target = None if to is None or to == "-" else os.fspath(to)
    folder = _folder(task, target)
    job.check()
    is_one = isinstance(sources, str | bytes | os.PathLike | Source)
    found = list(find_sources([sources] if is_one else sources, jobs))  # type: ignore[arg-type, list-item]
    summary = Summary(found=Counter(dict.fromkeys(job.kinds, 0)))
    progress = Progress(summary, len(found), on_failure, on_progress)
    if folder:
        from glossator.batch.resumable import write_folder

        # A source that was found by listing may be this run's own earlier output.
        found = [s for s in found if not (s.is_listed and folder.holds_own(s))]
        with Workers(jobs, scheduler, isolate=True) as workers:
            write_folder(task, found, folder, workers, progress)
    else:
        with _stream_workers(found, jobs, scheduler, limits) as workers:
            _write_file(task, found, target, workers, progress)
    return summary


def _folder(task: Task, target: str | None) -> Folder | None:
    name = task.output.format
    choose(f"format for {task.job.name}", name, dict.fromkeys(task.job.formats))
    if target is None:
        if name == "parquet":
            raise UsageError("Parquet is written to a folder; name one with -o")
        return None
    if not target or is_web(target):
        raise UsageError(f"can't write to {target!r}; give -o a path or an object storage URL")
    is_folder = target.endswith(("/", os.sep)) or os.path.isdir(target)  # noqa: PTH112
    if name != "parquet" and not is_folder:
        return None
    if name not in _FOLDER_FORMATS:
        raise UsageError(f"-o {target} is a folder, but the {name} format is one file; name a file")
    if not is_remote(target) and os.path.isfile(target):  # noqa: PTH113
        raise UsageError(f"-o {target} is a file, but these results go to a folder; name a folder")
    return Folder.at(target)


def _stream_workers(
    sources: Sequence[Source], jobs: int | None, scheduler: str | None, limits: Limits
) -> Workers:
    """A long run, or one with limits of the user's own, has its documents kept at arm's length."""
    size = 0
    for source in sources:
        size += UNKNOWN_SIZE if is_web(source.name) else source.status().size or 0
        if size > _MUCH_WORK or limits != Limits():
            return Workers(jobs, scheduler, isolate=True)
    is_little = size < _LITTLE_WORK and not any(is_web(source.name) for source in sources)
    return Workers(1 if jobs is None and is_little else jobs, scheduler)


def _write_file(
    task: Task, sources: Sequence[Source], target: str | None, workers: Workers, progress: Progress
) -> None:
    if target is None:
        write_stream(task, sources, _standard_output(task.output), workers, progress)
        return
    refuse_to_replace(target, sources)
    with suppress(_NothingDone), writing_to(target, OSError), whole_file(target) as file:
        write_stream(task, sources, writer(file), workers, progress)
        if progress.summary.failures and not progress.summary.documents:
            raise _NothingDone


def _standard_output(output: Output) -> Callable[[str], None]:
    stream = sys.stdout
    if not hasattr(stream, "buffer"):  # a notebook's
        return lambda text: print(text, end="")
    stream.flush()
    write = writer(stream.buffer, stream.encoding if output.format == "text" else "utf-8")
    if not stream.isatty() or output.format == "text":
        return write
    return lambda text: write(harmless(text))
