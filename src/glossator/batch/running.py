"""The one entry to every job over many sources, from Python and from the command line."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import filterfalse
from pathlib import Path
from stat import S_ISREG

from glossator.batch.compression import compressing
from glossator.batch.destinations import Folder, refuse_to_replace, whole_file, writing_to
from glossator.batch.isolation import workers_for
from glossator.batch.jobs import Job
from glossator.batch.stream import write_stream
from glossator.batch.summary import Failure, Progress, Summary
from glossator.batch.task import Limits, Task
from glossator.errors import GlossatorError, UsageError, choose
from glossator.readers.io.addresses import is_remote, without_secrets
from glossator.readers.io.sources import DoclingDocument, Location, Source, find_sources
from glossator.readers.io.web import is_web
from glossator.render.outputs import Output, encoded
from glossator.render.terminal.screen import harmless
from glossator.workers import Workers

_FOLDER_FORMATS = ("parquet", "jsonl", "wdc")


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
    if not target or is_web(target):
        raise UsageError(
            f"can't write to {without_secrets(target)!r}; give -o a path or an object storage URL"
        )
    is_folder = target.endswith(("/", os.sep)) or os.path.isdir(target)  # noqa: PTH112
    if name != "parquet" and not is_folder:
        return None
    if name not in _FOLDER_FORMATS:
        raise UsageError(
            f"-o {without_secrets(target)} is a folder, but the {name} format is one file; "
            "name a file"
        )
    if not is_remote(target) and os.path.isfile(target):  # noqa: PTH113
        raise UsageError(f"-o {target} is a file, but these results go to a folder; name a folder")
    return Folder.at(target)


def without_standard_output(sources: list[Source]) -> list[Source]:
    """A run that read what it writes, as after `read . > all.jsonl`, might never end."""
    try:
        output = os.fstat(sys.stdout.fileno())
    except (AttributeError, OSError, ValueError):  # a notebook's
        return sources

    def is_output(source: Source) -> bool:
        with suppress(OSError):
            if source.path and os.path.samestat(output, Path(source.path).stat()):
                if not source.is_listed:
                    raise UsageError(f"{source.name} is also the output; write to another file")
                return True
        return False

    return list(filterfalse(is_output, sources)) if S_ISREG(output.st_mode) else sources


def _write_file(
    task: Task, sources: Sequence[Source], target: str | None, workers: Workers, progress: Progress
) -> None:
    if target is None:
        write_stream(task, sources, _standard_output(task.output), workers, progress)
        return
    refuse_to_replace(target, sources)
    with suppress(_NothingDone), output_file(target) as write:
        write_stream(task, sources, write, workers, progress)
        if progress.summary.failures and not progress.summary.documents:
            raise _NothingDone


@contextmanager
def output_file(target: str) -> Iterator[Callable[[str], None]]:
    """Writes text to the target, whole or not at all, and compressed if its ending says so."""
    with ExitStack() as stack:
        with writing_to(target, OSError):
            file = stack.enter_context(whole_file(target))
            packed = stack.enter_context(compressing(file, target))

        def write(text: str) -> None:
            packed.write(encoded(harmless(text) if file.isatty() else text))
            file.flush()

        # The work in between has faults of its own, and an upload's draft names its own.
        try:
            yield write if is_remote(target) else writing_to(target, OSError)(write)
        except GlossatorError:
            with suppress(OSError):  # closing would fail again on what is still buffered
                stack.__exit__(*sys.exc_info())
            raise
        with writing_to(target, OSError):
            stack.close()


def _standard_output(output: Output) -> Callable[[str], None]:
    stream = sys.stdout
    if not hasattr(stream, "buffer"):  # a notebook's
        return lambda text: print(text, end="")
    stream.flush()
    is_view = output.format == "text"

    @writing_to("standard output", OSError, "check where it leads")
    def write(text: str) -> None:
        text = harmless(text) if stream.isatty() and not is_view else text
        stream.buffer.write(encoded(text, stream.encoding if is_view else "utf-8"))
        stream.buffer.flush()

    return write
