"""Many sources, each given back in its own format, from Python and from the command line."""

from __future__ import annotations

import json
import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, cast

from glossator.batch.correcting import targets
from glossator.batch.correcting.parts import Part, parts_of
from glossator.batch.correcting.resuming import FinishedGroups
from glossator.batch.correcting.task import Correct, Correcting, Piece
from glossator.batch.correcting.text import Names, listed_names
from glossator.batch.destinations import Folder, refuse_to_replace
from glossator.batch.isolation import workers_for
from glossator.batch.plan import settings_of
from glossator.batch.running import sources_to_read
from glossator.batch.summary import Failure, Progress, Summary
from glossator.batch.task import Limits
from glossator.batch.writing import (
    NotWholeError,
    Write,
    checked_target,
    for_text,
    is_folder,
    to_file,
    to_standard_output,
    without_standard_output,
)
from glossator.errors import UsageError
from glossator.readers.io.records import batches
from glossator.readers.io.sources import Location, Record, Source, find_sources
from glossator.render.corrected import change_list
from glossator.render.outputs import Output
from glossator.workers import Workers

if TYPE_CHECKING:
    from glossator.index.store import Index

Result = tuple[Part, Piece | None]  # None if the part's source can't be given back whole


def correct_files(
    sources: Location | Iterable[Location],
    to: str | os.PathLike[str] | None = None,
    *,
    index: Index | None = None,
    names: Names = (),
    noise: str = "auto",
    sure: float | None = None,
    apart: bool = False,
    changes: str | os.PathLike[str] | None = None,
    apply: Location | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    on_failure: Callable[[Failure], None] | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Summary:
    """Write each source back with its words corrected, to standard output or to `to`.

    `to` is a folder, which mirrors the inputs, if it ends in a slash or is one already. `changes`
    names a CSV file for the list of changes. `apply` takes such a list, and makes its changes
    alone. A bad document does not raise: it is among the summary's failures.
    """
    job = Correct(index, listed_names(names), noise, sure, apart)
    if apply is not None and (job != Correct() or changes is not None):
        raise UsageError("--apply makes the listed changes alone; leave out the other options")
    target = checked_target(to)
    listing = None if changes is None else checked_target(changes) or "-"
    summary = Summary(found=Counter(change=0))
    found = sources_to_read(sources, jobs, limits, summary)
    found = list({source.path or id(source): source for source in found}.values())  # each once
    found = found if target else without_standard_output(found)
    lists = list(
        find_sources(name for name in (names, apply) if isinstance(name, str | os.PathLike))
    )
    paths = _checked_outputs(target, listing, found, lists)
    listed = _rows_to_apply(apply, found, summary)
    if apply is None:
        job.check()
    task = Correcting(
        job, Output(), limits, is_listing=bool(listing), is_applying=apply is not None
    )
    progress = Progress(summary, len(found), on_failure, on_progress)
    with ExitStack() as stack:
        folder = stack.enter_context(targets.held(target)) if target and paths is not None else None
        if folder and apply is None:
            task = replace(task, finished=FinishedGroups(folder, json.dumps(settings_of(task))))
        workers = stack.enter_context(workers_for(found, jobs, scheduler, limits))
        results = _results(task, found, listed, workers, progress)
        stack.enter_context(suppress(NotWholeError))
        if listing is not None:
            write_rows = for_text(stack.enter_context(to_file(listing, "--changes")))
            results = _listing(results, write_rows, listing)
        if folder:
            _write_folder(results, folder, paths or ())
        else:
            write = stack.enter_context(to_file(target)) if target else None
            _write_stream(results, write or to_standard_output(), len(found))
            # A pipe may carry the target itself. With no change, that does it no harm.
            if target and summary.found["change"]:
                refuse_to_replace(target, [source for source in found if source.is_piped])
        if summary.failures and not summary.documents:
            raise NotWholeError
    return summary


def _checked_outputs(
    target: str | None, listing: str | None, sources: list[Source], lists: list[Source]
) -> list[str] | None:
    """The sources' paths within the target, if that is a folder."""
    paths = targets.mirrored(target, sources) if target and is_folder(target) else None
    files = (
        [f"{target}/{path}" for path in paths] if paths is not None else [target] if target else []
    )
    if target and paths is None:
        targets.check_file(target, sources)
    for file in files if lists else ():
        refuse_to_replace(file, lists)
    if listing is not None:
        if Source(listing).suffix not in (".csv", ".tsv", ".txt", "") or listing == "-":
            raise UsageError(f"--changes {listing}: the list is a table; name a .csv or .tsv file")
        try:
            refuse_to_replace(listing, sources + lists)
        except UsageError as error:
            raise UsageError(f"--changes {listing} is also an input; name another file") from error
        if Path(listing).resolve() in (Path(file).resolve() for file in files):
            raise UsageError(f"--changes {listing} is also an output; name another file")
    return paths


def _rows_to_apply(
    location: Location | None, sources: Sequence[Source], summary: Summary
) -> dict[str, list[change_list.Listed]]:
    rows = [] if location is None else change_list.read_changes(location)
    listed = change_list.rows_by_source(rows, [source.name for source in sources])
    if rows and not listed:
        raise UsageError(f"the list is for other files, such as {rows[0].source}; name those")
    if unused := len(rows) - sum(map(len, listed.values())):
        summary.passed_over["row for another file"] += unused
    return listed


def _results(
    task: Correcting,
    sources: Sequence[Source],
    listed: dict[str, list[change_list.Listed]],
    workers: Workers,
    progress: Progress,
) -> Iterator[Result]:
    """Every part, in order. A line that could not be corrected comes back as it was."""
    under_way: deque[list[Record]] = deque()

    def parts() -> Iterator[Part]:
        for number, source in enumerate(sources):
            yield from parts_of(source, number, listed.get(source.name, ()))

    def groups() -> Iterator[list[Record]]:
        for group in batches(parts(), task.job.batch_bytes):
            under_way.append(group)
            yield group

    for outcome in task.map(groups(), workers):
        pieces = {piece.place: piece for piece in outcome.pieces}
        group = cast(list[Part], under_way.popleft())
        progress.sources_done = group[-1].place[0] + (group[-1].line is None)
        if not (task.job.apart or task.is_applying):
            outcome.summary.failures += _if_parted(group, outcome.pieces)
        progress.add(outcome.summary)
        for part in group:
            piece = pieces.get(part.place)
            if piece is None and part.line:
                piece = Piece(part.place, part.line.encoded(), part.line.encoding)
            yield part, piece


def _if_parted(group: list[Part], pieces: list[Piece]) -> list[Failure]:
    """A group that passes a limit is redone one by one, which gives other readings."""
    if all(piece.group_size in (None, len(group)) for piece in pieces):
        return []
    cause = (
        f"its group, up to {' '.join(filter(None, (group[-1].source, group[-1].locator)))}, "
        "passed a limit or met a fault, so each document was corrected alone; "
        "raise --timeout or --memory, or give --apart"
    )
    return [Failure(group[0].source, cause, "resources", group[0].locator)]


def _listing(
    results: Iterable[Result], write: Callable[[str], None], name: str
) -> Iterator[Result]:
    delimiter = "\t" if Source(name).suffix == ".tsv" else ","
    # Without the byte-order mark, Excel reads the file in the system's own encoding.
    write("\ufeff" + change_list.csv_lines([change_list.COLUMNS], delimiter))
    for part, piece in results:
        if piece and piece.rows:
            write(change_list.csv_lines(piece.rows, delimiter))
        yield part, piece


def _write_stream(results: Iterable[Result], write: Write, sources: int) -> None:
    lost = set()

    def pieces() -> Iterator[Piece]:
        for part, piece in results:
            if piece:
                yield piece
            else:
                lost.add(part.place[0])

    for piece in targets.joined(pieces()) if sources > 1 else pieces():
        write(piece.content, piece.encoding)
    if len(lost) == sources:
        raise NotWholeError


def _write_folder(results: Iterable[Result], folder: Folder, paths: Sequence[str]) -> None:
    for number, own in groupby(results, lambda result: result[0].place[0]):
        name, write = f"{folder.address}/{paths[number]}", None
        with suppress(NotWholeError), ExitStack() as stack:
            for _, piece in own:
                if piece is None:
                    raise NotWholeError
                write = write or stack.enter_context(to_file(name))
                write(piece.content, piece.encoding)
