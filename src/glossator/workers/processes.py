"""Local worker processes.

Each scheduling thread has a process of its own, so a crash is traced to one call and disturbs no
other. loky starts them without forking and without importing the user's script again.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import TypeVar

from loky import ProcessPoolExecutor

from glossator.errors import WorkerLostError
from glossator.workers.limits import collect_garbage_seldom, mark_as_worker, thread_settings

Result = TypeVar("Result")

# The queues of the executors that were stopped last. Otherwise one of loky's daemon threads frees
# their semaphores, and if the process exits just then, the user is warned of a leak.
_stopped: list[object] = []


class Children:
    """Runs each call in the child process of the calling thread, and replaces one that dies."""

    def __init__(self, idle_seconds: float | None = None) -> None:
        self._idle_seconds = idle_seconds
        self._executors: dict[int, ProcessPoolExecutor] = {}
        self._owners: dict[int, str] = {}  # of the call that each thread is running
        self._stopped_owners: set[str] = set()
        self._lock = threading.Lock()
        self._is_closed = False

    def run(self, call: Callable[[], Result], owner: str = "") -> Result:
        thread = threading.get_ident()
        try:
            with self._lock:
                if self._is_closed or owner in self._stopped_owners:
                    raise WorkerLostError("the workers were stopped")
                self._owners[thread] = owner
                if thread not in self._executors:
                    self._executors[thread] = self._start()
                _shield_from_interrupt()
                with _as_parent():
                    future = self._executors[thread].submit(call)
            result: Result = future.result()
        except BrokenProcessPool as error:
            with self._lock:
                self._executors.pop(thread, None)
            raise WorkerLostError(
                "a worker process died, most likely for want of memory; try fewer jobs"
            ) from error
        finally:
            with self._lock:
                self._owners.pop(thread, None)
        return result

    def stop(self, owner: str) -> None:
        """Kill the children that run this owner's calls, and refuse its later ones."""
        with self._lock:
            self._stopped_owners.add(owner)
            own = [thread for thread in self._executors if self._owners.get(thread) == owner]
            executors = [self._executors.pop(thread) for thread in own]
        _kill(executors)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            executors = list(self._executors.values())
        _kill(executors)

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(
            1, timeout=self._idle_seconds, initializer=_prepare, env=thread_settings(1)
        )


class Processes:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._threads = ThreadPoolExecutor(jobs)
        self._children = Children()

    def size(self) -> int:
        return self._jobs

    def submit(self, call: Callable[[], Result]) -> Callable[[], Result]:
        return self._threads.submit(self._children.run, call).result

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._children.close()
        self._threads.shutdown()


def _kill(executors: list[ProcessPoolExecutor]) -> None:
    _stopped[:] = [vars(executor).copy() for executor in executors]
    for executor in executors:
        executor.shutdown(kill_workers=True)


@contextmanager
def _as_parent() -> Iterator[None]:
    """Workers of Dask and of a `Pool` are daemons, which may have no children lest those outlive
    them. Ours exit with their parent."""
    process = multiprocessing.current_process()
    was_daemon, process.daemon = process.daemon, False
    try:
        yield
    finally:
        process.daemon = was_daemon


def _shield_from_interrupt() -> None:
    """Ctrl-C is the parent's to handle. A child inherits this thread's mask from its first line."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # starting it later would clear the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _prepare() -> None:
    mark_as_worker()
    collect_garbage_seldom()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """An orphan would go on writing beside the run that resumes its work."""
    parent = multiprocessing.parent_process()
    if sys.platform == "win32" and parent:  # where the parent's number stays after its death
        parent.join()
    else:
        while parent is None or os.getppid() == parent.pid:
            time.sleep(0.2)
    os._exit(1)
