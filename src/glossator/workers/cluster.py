"""Workers on a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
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
        self._awaited = 0  # calls that have given no result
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
        self._awaited += 1
        client = self._client
        future = self._ask(partial(client.submit, _run_in_child, call, client.id, pure=False))

        def wait() -> Result:
            result: Result = self._ask(future.result)
            self._awaited -= 1
            return result

        return wait

    def close(self) -> None:
        """Dask lets a task that has begun run on, and ours would write beside the next run."""
        try:
            if self._awaited and self._client.status == "running":
                with suppress(OSError):  # the scheduler has just been lost
                    self._client.run(_stop_calls, self._client.id, on_error="ignore")
        finally:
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


def _run_in_child(call: Callable[[], Result], client: str) -> Result:
    """A bad input then can't take the Dask worker down, and its threads don't share a GIL."""
    return _CHILDREN.run(call, client)


def _stop_calls(client: str) -> None:
    _CHILDREN.stop(client)
