"""Stored arrays whose blocks are checked against their CRC-32 when they are first read.

A look-up pays for the blocks that it touches, however large the index is.
"""

from __future__ import annotations

import mmap
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from glossator.arrays import Array, Ids, Strings, expand

BLOCK_BYTES = 4096  # a page, so that checking reads nothing more from the disk
_FEW_BLOCKS = 512  # an array this small is checked whole, which spares later reads the test


def block_checksums(values: Array) -> Array:
    data = values.view(np.uint8).data
    starts = range(0, len(data), BLOCK_BYTES)
    return np.fromiter((zlib.crc32(data[at : at + BLOCK_BYTES]) for at in starts), "<u4")


@dataclass(frozen=True)
class Seal:
    """What an array's blocks must add up to, and the error to raise if one doesn't."""

    checksums: Array
    broken: Callable[[], Exception]
    mapping: mmap.mmap | bytes = b""  # where the values lie


class CheckedArray:
    """A read-only array. One with no seal was made by this process, and is trusted."""

    def __init__(self, values: Array, seal: Seal | None = None) -> None:
        self.unchecked = values.view()  # for kernels, whose callers check what those read
        self.unchecked.setflags(write=False)
        self.block_bits = (BLOCK_BYTES // values.itemsize).bit_length() - 1
        self.block_count = -(-values.nbytes // BLOCK_BYTES)
        self._seal = seal if len(values) else None  # None once every block has passed
        self._has_passed = np.zeros(self.block_count, bool)

    def __len__(self) -> int:
        return len(self.unchecked)

    def __getitem__(self, places: Array) -> Array:
        if self._seal:
            self.check_blocks(places >> self.block_bits)
        return self.unchecked[places]

    def numbers(self, places: Array) -> Ids:
        """In the platform's integers, whichever narrow type they are stored in."""
        return self[places].astype(np.intp)

    def between(self, start: int, end: int) -> memoryview:
        """A few neighbouring values, with none of NumPy's cost for a call."""
        if self._seal:
            for block in range(start >> self.block_bits, (end - 1 >> self.block_bits) + 1):
                if not self._has_passed[block]:
                    self._verify([block])
        return self.unchecked.data[start:end]

    def whole(self) -> Array:
        self._verify(range(self.block_count))
        self._seal = None
        return self.unchecked

    def search(self, values: Array, side: Any = "left") -> Ids:
        """`searchsorted`. A place is right if its two neighbours are, so only they are checked."""
        places: Ids = self.unchecked.searchsorted(values.astype(self.unchecked.dtype), side)
        self.check_runs(np.maximum(places.ravel() - 1, 0), places.ravel() + 1)
        return places

    def find(self, keys: Array) -> Ids:
        """Where each key is in this sorted array, or -1."""
        if not len(self):
            return np.full(keys.shape, -1)
        places = np.minimum(self.search(keys), len(self) - 1)
        return np.where(self.unchecked[places] == keys, places, -1)

    def check_runs(self, starts: Ids, ends: Ids) -> None:
        if self._seal:
            firsts = np.minimum(starts, len(self) - 1) >> self.block_bits
            further = (np.minimum(ends, len(self)) - 1 >> self.block_bits) - firsts
            longer = np.flatnonzero(further > 0)
            self.check_blocks(firsts)
            self.check_blocks(expand(firsts[longer] + 1, further[longer])[1])

    def check_blocks(self, blocks: Array) -> None:
        if self._seal and self.block_count <= _FEW_BLOCKS:
            self.whole()
        elif self._seal:
            new = np.unique(blocks[~self._has_passed[blocks]] % self.block_count).tolist()
            _request(self._seal.mapping, new)
            self._verify(new)

    def check_ends(self) -> None:
        self._verify({0, self.block_count - 1})

    def _verify(self, blocks: Iterable[int]) -> None:
        if seal := self._seal:
            data, checksums = self.unchecked.view(np.uint8).data, seal.checksums.data
            for block in blocks:
                start = block * BLOCK_BYTES
                if zlib.crc32(data[start : start + BLOCK_BYTES]) != checksums[block]:
                    raise seal.broken()
                self._has_passed[block] = True


def _request(mapping: mmap.mmap | bytes, blocks: list[int]) -> None:
    """Ask the disk for scattered blocks all at once. A fault would read far around each."""
    if isinstance(mapping, mmap.mmap) and hasattr(mmap, "MADV_WILLNEED"):
        for block in blocks:
            page = block * BLOCK_BYTES // mmap.PAGESIZE * mmap.PAGESIZE
            mapping.madvise(mmap.MADV_WILLNEED, page, BLOCK_BYTES)


Arrays = Callable[[str], CheckedArray]  # by name


@dataclass(frozen=True)
class Runs:
    """Run i is `values[offsets[i]:offsets[i + 1]]`."""

    values: CheckedArray
    offsets: CheckedArray

    @classmethod
    def named(cls, arrays: Arrays, name: str) -> Runs:
        return cls(arrays(name), arrays(f"{name}.offsets"))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def lengths(self, numbers: Array) -> Ids:
        return self.offsets.numbers(numbers + 1) - self.offsets.numbers(numbers)

    def locate(self, numbers: Array) -> tuple[Array, Ids, Ids]:
        """All the values, and where each run starts and ends. Only those runs may be read."""
        starts, ends = self.offsets.numbers(numbers), self.offsets.numbers(numbers + 1)
        self.values.check_runs(starts, ends)
        return self.values.unchecked, starts, ends


class StoredStrings(Strings):
    """Runs of UTF-8. `data` and `offsets` check them all, so give a kernel a `subset`."""

    runs: Runs

    def __init__(self, runs: Runs) -> None:
        vars(self)["runs"] = runs

    @property
    def data(self) -> Array:
        return self.runs.values.whole()

    @property
    def offsets(self) -> Array:
        return self.runs.offsets.whole()

    def __len__(self) -> int:
        return len(self.runs)

    def __getitem__(self, number: int) -> str:
        if not 0 <= number < len(self.runs):
            raise IndexError(number)
        start, end = self.runs.offsets.between(number, number + 2)
        return str(self.runs.values.between(start, end), "utf-8", "replace")

    def take(self, numbers: Ids) -> list[str]:
        values, starts, ends = self.runs.locate(numbers)
        data, edges = values.data, zip(starts.tolist(), ends.tolist(), strict=True)
        return [str(data[start:end], "utf-8", "replace") for start, end in edges]

    def subset(self, numbers: Ids) -> Strings:
        """These strings, in memory."""
        values, starts, ends = self.runs.locate(numbers)
        data, offsets = values[expand(starts, ends - starts)[1]], np.r_[0, (ends - starts).cumsum()]
        data.setflags(write=False)  # as in `Strings.of`, so that one compiled kernel serves both
        offsets.setflags(write=False)
        return Strings(data, offsets)


class TitlesOrOthers(StoredStrings):
    """Strings that are mostly the title of their entry, which is stored as an empty one."""

    _entries: CheckedArray
    _titles: StoredStrings

    def __init__(self, others: Runs, entries: CheckedArray, titles: StoredStrings) -> None:
        vars(self).update(runs=others, _entries=entries, _titles=titles)

    @property
    def data(self) -> Array:
        return self.subset(np.arange(len(self))).data

    @property
    def offsets(self) -> Array:
        return self.subset(np.arange(len(self))).offsets

    def __getitem__(self, number: int) -> str:
        other = super().__getitem__(number)
        return other or self._titles[self._entries.between(number, number + 1)[0]]

    def take(self, numbers: Ids) -> list[str]:
        is_title = self.runs.lengths(numbers) == 0
        strings = np.empty(len(numbers), object)
        strings[is_title] = self._titles.take(self._entries.numbers(numbers[is_title]))
        strings[~is_title] = super().take(numbers[~is_title])
        return list(strings)

    def subset(self, numbers: Ids) -> Strings:
        return Strings.of(self.take(numbers))
