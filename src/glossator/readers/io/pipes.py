"""Standard input and other pipes, which can be read only once."""

from __future__ import annotations

import atexit
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from glossator.errors import InputError
from glossator.readers.io.streams import reaching

_MOST_HELD_BYTES = 2**24


class Spooled(NamedTuple):
    content: bytes | None
    path: str | None
    origin: os.stat_result | None  # the file that the shell redirected, if it did


def spool(name: str, pipe: IO[bytes]) -> Spooled:
    """The pipe's bytes, in memory or, if they are many, in a temporary file."""

    def read() -> bytes:
        with reaching(name):
            return pipe.read(_MOST_HELD_BYTES)

    block = read()
    if len(block) < _MOST_HELD_BYTES:
        return Spooled(block, None, _origin(pipe))
    from tempfile import NamedTemporaryFile

    # Closed before it is opened again by name, which Windows would otherwise refuse.
    with in_temporary_folder(name), NamedTemporaryFile(prefix="glossator-", delete=False) as copy:
        atexit.register(Path(copy.name).unlink, missing_ok=True)
        while block:
            copy.write(block)
            block = read()
    return Spooled(None, copy.name, _origin(pipe))


@contextmanager
def in_temporary_folder(name: str) -> Iterator[None]:
    """Blame a fault in copying an input on the folder that was to hold the copy."""
    try:
        yield
    except OSError as error:
        raise InputError(
            name,
            f"could not be kept in the temporary folder ({error.strerror}); "
            "free some space there, or set TMPDIR to another folder",
        ) from error


def _origin(pipe: IO[bytes]) -> os.stat_result | None:
    with suppress(OSError):
        if stat.S_ISREG((status := os.fstat(pipe.fileno())).st_mode):
            return status
    return None
