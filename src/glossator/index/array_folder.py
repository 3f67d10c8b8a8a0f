"""The arrays of an index while they are written."""

from __future__ import annotations

import hashlib
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from glossator.arrays import Array, Strings
from glossator.index.checked import CheckedArray, block_checksums

CHECKSUMS = "checksums"  # the file with those of every block, array after array
PIECE = 1 << 22  # values of an array that are worked on at a time


class WriteError(OSError):
    """A fault on the disk of the index, and not on that of a cache or of temporary files."""


@contextmanager
def writing() -> Iterator[None]:
    """Around writes to the index's disk. No kernel may run inside, since it writes its cache."""
    try:
        yield
    except OSError as error:
        raise WriteError(str(error)) from error


def map_file(path: Path) -> mmap.mmap | bytes:
    with path.open("rb") as file:
        is_empty = not os.fstat(file.fileno()).st_size
        return b"" if is_empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def map_array(path: Path, kind: str) -> Array:
    return np.frombuffer(map_file(path), kind)


class ArrayFolder:
    """Arrays written piece by piece, so that none has to fit in memory."""

    def __init__(self, path: Path) -> None:
        with writing():
            path.mkdir(parents=True)
        self.path = path
        self._types: dict[str, str] = {}
        self._largest: dict[str, int] = {}  # in each array of numbers

    def append(self, name: str, values: Array) -> None:
        data = np.ascontiguousarray(values, self._types.setdefault(name, values.dtype.str)).data
        with writing(), (self.path / name).open("ab") as file:
            file.write(data)

    def append_numbers(self, name: str, values: Array) -> None:
        """Counts or places, which end up in the narrowest type that holds them."""
        self._largest[name] = max(self._largest.get(name, 0), int(values.max(initial=0)))
        self.append(name, values.astype(np.int64))

    def append_lengths(self, name: str, lengths: Array) -> None:
        """Extend `NAME.offsets`, which says where each run of the array `name` begins."""
        offsets = f"{name}.offsets"
        if offsets not in self._types:
            self.append_numbers(offsets, np.zeros(1, np.int64))
        self.append_numbers(offsets, self._largest[offsets] + np.cumsum(lengths, dtype=np.int64))

    def append_runs(self, name: str, values: Array, lengths: Array) -> None:
        self.append(name, values)
        self.append_lengths(name, lengths)

    def read(self, name: str) -> Array:
        return map_array(self.path / name, self._types[name])

    def trusted(self, name: str) -> CheckedArray:
        return CheckedArray(self.read(name))

    def strings(self, name: str) -> Strings:
        return Strings(self.read(name), self.read(f"{name}.offsets"))

    def discard(self, *names: str) -> None:
        for name in names:
            (self.path / name).unlink()
            del self._types[name]
            self._largest.pop(name, None)

    def seal(self) -> dict[str, Any]:
        """Flush the arrays and their checksums to the disk, and describe them for the manifest."""
        described, digest = {}, hashlib.sha256()
        with writing():
            for name, largest in self._largest.items():
                self._narrow(name, np.min_scalar_type(largest).str)
            with (self.path / CHECKSUMS).open("wb") as file:
                for name, kind in sorted(self._types.items()):
                    checksums = block_checksums(values := self.read(name)).data
                    file.write(checksums)
                    digest.update(checksums)
                    described[name] = {"type": kind, "bytes": values.nbytes}
            for name in (*described, CHECKSUMS):
                with (self.path / name).open("r+b") as file:  # Windows flushes no read-only file
                    os.fsync(file.fileno())
        return {"arrays": described, "digest": digest.hexdigest()[:32]}

    def _narrow(self, name: str, kind: str) -> None:
        narrow = self.path / f"{name}.narrow"
        with (self.path / name).open("rb") as wide, narrow.open("wb") as file:
            while piece := wide.read(8 * PIECE):
                file.write(np.frombuffer(piece, np.int64).astype(kind).data)
        narrow.replace(self.path / name)
        self._types[name] = kind
