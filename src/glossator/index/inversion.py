"""Inverted lists by a counting sort that holds only a slice of its output at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from glossator.index.keys import Keys
from glossator.jit import kernel

Postings = Iterable[tuple[Keys, Keys]]  # pieces of (keys, values)
_SLICE = 1 << 27  # values held at once


def bucket_count(postings: int) -> int:
    """How many lists to hash keys into: a power of two, so that a key's list is its low bits."""
    return 1 << min(max(14, (postings // 8).bit_length()), 23)


def invert(
    postings: Callable[[], Postings], buckets: int
) -> tuple[NDArray[np.int64], Iterator[Keys]]:
    """The length of each key's list, and the lists end to end, each in its original order."""
    lengths = np.zeros(buckets, np.int64)
    for keys, _ in postings():
        _count(keys, lengths)

    def slices() -> Iterator[Keys]:
        starts = np.concatenate([[0], lengths.cumsum()])
        first = 0
        while first < buckets:
            last = max(first + 1, int(starts.searchsorted(starts[first] + _SLICE, "right")) - 1)
            cursors = starts[first:last] - starts[first]
            lists = np.empty(starts[last] - starts[first], np.uint32)
            for keys, values in postings():
                _place(keys, values, buckets, first, cursors, lists)
            yield lists
            first = last

    return lengths, slices()


@kernel()
def _count(keys: Keys, lengths: NDArray[np.int64]) -> None:
    for key in keys:
        lengths[key & len(lengths) - 1] += 1


@kernel()
def _place(
    keys: Keys, values: Keys, buckets: int, first: int, cursors: NDArray[np.int64], lists: Keys
) -> None:
    for i in range(len(keys)):
        bucket = (keys[i] & buckets - 1) - first
        if 0 <= bucket < len(cursors):
            lists[cursors[bucket]] = values[i]
            cursors[bucket] += 1
