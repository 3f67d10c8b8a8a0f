"""Small steps on arrays that every layer needs: runs, the top k, and packed strings."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glossator.jit import for_kernels

Array = NDArray[Any]
Ids = NDArray[np.intp]


def expand(starts: Ids, counts: Ids) -> tuple[Ids, Ids]:
    """The members of the ranges that begin at `starts`: each one's range, and itself."""
    ranges = np.arange(len(counts)).repeat(counts)
    return ranges, np.arange(len(ranges)) + (starts - counts.cumsum() + counts)[ranges]


def maxima(groups: Ids, values: Array, count: int) -> Array:
    """The largest value of each of `count` groups; −∞ for an empty one."""
    maxima = np.full(count, -np.inf)
    np.maximum.at(maxima, groups, values.astype(float))
    return maxima


def find_keys(known: Array, keys: Array) -> Ids:
    """Where each key is among the sorted known ones, or -1."""
    if not len(known):
        return np.full(keys.shape, -1)
    places = np.minimum(known.searchsorted(keys), len(known) - 1)
    return np.where(known[places] == keys, places, -1)


@for_kernels
def keep_best(items: Array, scores: Array, item: int, score: float) -> None:
    """Put the item in its place among `items`, best first, if it beats the last of `scores`."""
    place = len(items) - 1
    if score > scores[place]:
        while place and score > scores[place - 1]:
            items[place], scores[place] = items[place - 1], scores[place - 1]
            place -= 1
        items[place], scores[place] = item, score


@dataclass(frozen=True)
class Strings:
    """String i is `data[offsets[i]:offsets[i + 1]]`, in UTF-8 or as code points."""

    data: Array
    offsets: NDArray[np.int64]

    @classmethod
    def of(cls, strings: Iterable[str]) -> Strings:
        """A lone surrogate, which JSON can hold and UTF-8 can't, becomes "?"."""
        strings = list(strings)
        data = np.frombuffer("".join(strings).encode("utf-8", "replace"), np.uint8)
        offsets = np.fromiter(map(len, ["", *strings]), np.int64).cumsum()
        if offsets[-1] != len(data):  # from characters to bytes
            continuing = np.flatnonzero(data & 0xC0 == 0x80)
            offsets += (continuing - np.arange(len(continuing))).searchsorted(offsets, "right")
        offsets.setflags(write=False)  # as on disk, so that one compiled kernel serves both
        return cls(data, offsets)

    @classmethod
    def of_code_points(cls, strings: Sequence[str]) -> Strings:
        """With an item for each character, for kernels that compare letters many times over."""
        data = np.frombuffer("".join(strings).encode("utf-32-le", "surrogatepass"), np.uint32)
        return cls(data, np.fromiter(map(len, ["", *strings]), np.int64).cumsum())

    @property
    def lengths(self) -> Ids:
        return np.diff(self.offsets)

    @property
    def _encoding(self) -> str:
        return "utf-8" if self.data.itemsize == 1 else "utf-32-le"

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, number: int) -> str:
        start, end = self.offsets.data[number], self.offsets.data[number + 1]
        return str(self.data.data[start:end], self._encoding, "replace")

    def take(self, numbers: Ids) -> list[str]:
        data, starts, ends = self.data.data, self.offsets[numbers], self.offsets[numbers + 1]
        edges = zip(starts.tolist(), ends.tolist(), strict=True)
        return [str(data[start:end], self._encoding, "replace") for start, end in edges]


@for_kernels
def decode(data: Array, start: int, end: int, codes: Array) -> int:
    """Write the code points of UTF-8 `data[start:end]`, as many as fit, and give their number."""
    count = 0
    for byte in data[start:end]:
        if byte & 0xC0 == 0x80 and count:
            codes[count - 1] = codes[count - 1] << 6 | byte & 0x3F
        elif count == len(codes):
            break
        else:
            codes[count] = byte & (0x7F if byte < 0xC0 else 0x1F if byte < 0xE0 else 0x0F)
            count += 1
    return count
