"""One run at a time in an output folder. A killed run leaves nothing that stops the next."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from glossator.batch.destinations import Folder, writing_to
from glossator.errors import GlossatorError
from glossator.readers.io.addresses import is_remote
from glossator.readers.io.remote import file_system

LOCK = "_glossator/lock"

_BEAT_SECONDS = 3.0
_MISSED_BEATS = 5  # after which the holder of a lease counts as dead


def locked(folder: Folder) -> AbstractContextManager[None]:
    return _leased(folder) if is_remote(folder.address) else _locked_on_disk(folder)


def _busy(folder: Folder) -> GlossatorError:
    return GlossatorError(
        f"{folder} is being written by another run; wait for it, or choose another folder"
    )


@contextmanager
def _locked_on_disk(folder: Folder) -> Iterator[None]:
    from filelock import FileLock, Timeout

    path = Path(folder.address, LOCK)
    with writing_to(folder.address):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(path, timeout=0).acquire()
        except Timeout as error:
            raise _busy(folder) from error
    with held:
        yield


@contextmanager
def _leased(folder: Folder) -> Iterator[None]:
    """Object storage has no locks, so the holder keeps rewriting a file. No clocks are compared."""
    if not _create_lease(folder):
        _outwait_lease(folder)
        if not _create_lease(folder):
            raise _busy(folder)
    stop = threading.Event()

    def keep_alive() -> None:
        while not stop.wait(_BEAT_SECONDS):
            with suppress(GlossatorError):  # the run's own writes report a failing store
                folder.write(LOCK, os.urandom(16))

    beat = threading.Thread(target=keep_alive, daemon=True)
    beat.start()
    try:
        yield
    finally:
        stop.set()
        beat.join()
        folder.remove(LOCK)


def _create_lease(folder: Folder) -> bool:
    with writing_to(folder.address), suppress(FileExistsError):
        system, root = file_system(folder.address)
        if not folder.has(LOCK):  # a store that lacks exclusive writes may ignore the mode
            system.makedirs(f"{root}/{LOCK}".rpartition("/")[0], exist_ok=True)
            system.pipe_file(f"{root}/{LOCK}", os.urandom(16), mode="create")
            return True
    return False


def _outwait_lease(folder: Folder) -> None:
    """Remove a dead run's lease, and refuse a living one's."""
    first = _lease(folder)
    for _ in range(_MISSED_BEATS):
        time.sleep(_BEAT_SECONDS)
        if (now := _lease(folder)) is None:
            return
        if now != first:
            raise _busy(folder)
    folder.remove(LOCK)


def _lease(folder: Folder) -> bytes | None:
    return folder.read(LOCK) if folder.has(LOCK) else None
