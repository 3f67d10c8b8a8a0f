"""A run whose results go, in the order of the inputs, to one file or stream."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from glossator.batch.summary import Progress
from glossator.batch.task import Task, records_of
from glossator.readers.io.records import batches
from glossator.readers.io.sources import Record, Source
from glossator.workers import Workers


def write_stream(
    task: Task,
    sources: Sequence[Source],
    write: Callable[[str], None],
    workers: Workers,
    progress: Progress,
) -> None:
    def records() -> Iterator[Record]:
        for source in sources:
            yield from records_of(source)
            progress.sources_done += 1

    output, previous = task.output, None
    write(output.opening())
    for outcome in task.map(batches(records(), task.job.batch_bytes), workers):
        texts = []
        for text in outcome.pieces:
            texts += [text] if previous is None else [output.separator(previous), text]
            previous = text
        write("".join(texts))
        progress.add(outcome.summary)
    write(output.closing(map(str, progress.summary.failures)))
