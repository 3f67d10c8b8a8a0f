"""Workers on a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from multiprocessing.util import Finalize
from typing import Any, TypeVar

from glossator.errors import GlossatorError, UsageError, WorkerLostError, require
from glossator.workers.processes import Children

Result = TypeVar("Result")

_CHILDREN = Children(idle_seconds=60)  # of the Dask worker that imports this module
# A worker that shuts down waits for its children before `atexit` runs, so stop them earlier.
Finalize(None, _CHILDREN.close, exitpriority=100)


class Cluster:
    def __init__(self, address: str) -> None:
        self._dask = require("distributed", "dask")
        self._address = address
        try:
            self._dask.comm.get_address_host_port(address)
        except ValueError as error:
            raise UsageError(
                f"{address!r} is no scheduler's address; write tcp://HOST:PORT"
            ) from error
        try:
            self._client = self._dask.Client(address, set_as_default=False)
        except OSError as error:
            raise GlossatorError(
                f"no Dask scheduler answers at {address}: {error}. Start one with `dask scheduler`"
            ) from error

    def size(self) -> int:
        return max(1, sum(self._ask(self._client.nthreads).values()))

    def submit(self, call: Callable[[], Result]) -> Callable[[], Result]:
        future = self._ask(partial(self._client.submit, _run_in_child, call, pure=False))
        return partial(self._ask, future.result)

    def close(self) -> None:
        self._client.close()

    def _ask(self, request: Callable[[], Any]) -> Any:
        try:
            return request()
        except self._dask.KilledWorker as error:
            raise WorkerLostError("several Dask workers died on the same task") from error
        except Exception as error:
            if self._client.status == "running":
                raise
            raise GlossatorError(
                f"lost the Dask scheduler at {self._address}; run the same command again"
            ) from error


def _run_in_child(call: Callable[[], Result]) -> Result:
    """A bad input then can't take the Dask worker down, and its threads don't share a GIL."""
    return _CHILDREN.run(call)
