"""The folder beside an index in which it is built."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from glossator.errors import InputError
from glossator.index.array_folder import writing

UNFINISHED = "unfinished-"  # begins the name of each folder that a rerun can't use
_LOCK = "glossator-build.lock"


class NothingToIndexError(InputError):
    """The inputs were read, and hold nothing that makes an entry."""


@contextmanager
def workspace(index: Path) -> Iterator[Path]:
    """After a fault it keeps the finished shards, if it has any, and nothing else."""
    target = index.resolve()
    folder = target.with_name(f".{target.name}.building")
    with writing():
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / _LOCK, timeout=0).acquire()
        except Timeout as error:
            raise InputError(str(index), "is being built already; wait for that") from error
    is_worth_keeping = True
    try:
        with lock:
            _remove_unfinished(folder)
            try:
                yield folder
            finally:
                _remove_unfinished(folder)
        is_worth_keeping = False
    except NothingToIndexError:
        is_worth_keeping = False
        raise
    finally:
        if not is_worth_keeping or not any(folder.glob("*/shard.json")):
            for shard in list(folder.glob("*/shard.json")):
                discard(shard.parent)
            shutil.rmtree(folder, ignore_errors=True)


def discard(folder: Path) -> None:
    """Renames it first, so that no half-removed folder can pass for a shard: neither after a kill,
    nor when a worker that outlived its build goes on to finish it."""
    with suppress(OSError):
        shutil.rmtree(folder.rename(folder.with_name(UNFINISHED + os.urandom(8).hex())))


def _remove_unfinished(folder: Path) -> None:
    for unfinished in list(folder.glob(f"{UNFINISHED}*")):
        discard(unfinished)
