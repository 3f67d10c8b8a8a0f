"""Whether a run may stay in the caller's process, which is never capped or killed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from io import FileIO

from glossator.batch.task import Limits
from glossator.errors import InputError
from glossator.readers.formats import needs_converter
from glossator.readers.io.addresses import is_remote
from glossator.readers.io.sources import Source
from glossator.readers.io.streams import is_compressed
from glossator.workers import Workers

_MUCH_WORK = 2**27  # bytes, beside which a separate process costs nothing
_LITTLE_WORK = 2**22  # bytes, which take less time than starting workers does
_LARGE_INPUT = 2**24  # bytes, unpacked; a smaller document can't reach the default memory limit
_PACKED_INSIDE = (".warc", ".wacz", ".arc")


def workers_for(
    sources: Sequence[Source], jobs: int | None, scheduler: str | None, limits: Limits
) -> Workers:
    """A separate process for a long run, for the user's own limits, and for a risky input."""
    total = 0
    for source in sources:
        size = _unpacked_size(source)
        total += size
        if size >= _LARGE_INPUT or total > _MUCH_WORK or limits != Limits():
            return Workers(jobs, scheduler, isolate=True)
    return Workers(1 if jobs is None and total < _LITTLE_WORK else jobs, scheduler)


def _unpacked_size(source: Source) -> int:
    """Up to `_LARGE_INPUT`, which also stands for a size that can't be told cheaply."""
    if is_remote(source.name) or source.suffix in _PACKED_INSIDE or needs_converter(source):
        return _LARGE_INPUT
    with suppress(InputError, OSError, ValueError):  # the run itself reports it
        if not is_compressed(source.content or _opening(source.address)):
            return source.status().size or 0
        with source.open() as file:
            return len(file.read(_LARGE_INPUT))
    return 0


def _opening(path: str) -> bytes:
    with FileIO(path) as file:  # far quicker than opening the source
        return file.read(8)
