"""An ordered, streaming map. A thread pool or Dask schedules; a child process runs each call."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from typing import Any, Protocol, Self, TypeVar

from glossator.errors import UsageError, WorkerLostError

Item = TypeVar("Item")
Result = TypeVar("Result")

_FEWEST_ITEMS = 3  # that repay starting processes
_AHEAD = 3  # items under way for each worker


class Backend(Protocol):
    def size(self) -> int:
        """How many calls can run at once."""
        ...

    def submit(self, call: Callable[[], Result]) -> Callable[[], Result]:
        """Start a call, and give the function that waits for its result."""
        ...

    def close(self) -> None: ...


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """`jobs` local processes (all cores by default), or the Dask cluster at `scheduler`.

    Nothing starts until it is needed: one job, or a map of one or two items, runs in this process,
    unless `isolate` asks for a separate process whatever the amount of work.
    """

    def __init__(
        self, jobs: int | None = None, scheduler: str | None = None, *, isolate: bool = False
    ) -> None:
        if jobs is not None and jobs < 1:
            raise UsageError(f"jobs must be 1 or more, not {jobs}")
        self.jobs = jobs or available_cores()
        self._scheduler = scheduler
        self._isolate = isolate or scheduler is not None
        self._backend: Backend | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()
        self._backend = None

    def size(self) -> int:
        """How many calls can run at once."""
        return self._start().size() if self._scheduler else self.jobs

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        on_lost: Callable[[Item], Result] | None = None,
    ) -> Iterator[Result]:
        """`function(item)` for each item, in order. Only a few items are drawn ahead.

        If a process dies, `on_lost(item)` gives the result. By default the item is tried once more,
        and a second death raises `WorkerLostError`.
        """
        items = iter(items)
        if not self._isolate and self._backend is None:
            opening = list(islice(items, _FEWEST_ITEMS)) if self.jobs > 1 else []
            items = chain(opening, items)
            if len(opening) < _FEWEST_ITEMS:
                yield from map(function, items)
                return
            del opening
        pending: deque[tuple[Item, Callable[[], Result]]] = deque()

        def submit(item: Item) -> Callable[[], Result]:
            return self._start().submit(partial(function, item))

        def finish_first() -> Result:
            item, wait = pending.popleft()
            try:
                return wait()
            except WorkerLostError:
                return on_lost(item) if on_lost else submit(item)()

        for item in items:
            pending.append((item, submit(item)))
            while len(pending) >= _AHEAD * self.size():
                yield finish_first()
        while pending:
            yield finish_first()

    def _start(self) -> Backend:
        if self._backend is None:
            backend: Any
            if self._scheduler:
                from glossator.workers.cluster import Cluster

                backend = Cluster(self._scheduler)
            else:
                from glossator.workers.processes import Processes

                backend = Processes(self.jobs)
            self._cleanup.callback(backend.close)
            self._backend = backend
        return self._backend
