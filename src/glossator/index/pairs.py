"""How often one word follows another, in a count-min sketch (Cormode & Muthukrishnan 2005)."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids
from glossator.index.checked import Arrays
from glossator.index.keys import Keys
from glossator.jit import kernel

Sketch = NDArray[np.uint8]
MOST_PAIRS = 1 << 27  # a sketch counts no more of the corpus than this, so that it stays sparse
MOST_COUNT = 255
HALF_BYTE = 15


def empty_sketch(pairs: int) -> Sketch:
    return np.zeros(1 << max(16, (2 * min(pairs, MOST_PAIRS) - 1).bit_length()), np.uint8)


@kernel(inline="always")
def _cells(size: int, left: np.uint32, right: np.uint32) -> tuple[int, int, int]:
    """Three cells in one 64-byte line, which costs one cache miss."""
    mixed = (np.uint64(left) << np.uint64(32) | np.uint64(right)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    bits = int(np.int64(mixed >> np.uint64(20)))
    first = bits >> 12 & size - 1
    return first, first ^ (bits & 62 | 1) & size - 1, first ^ (bits >> 6 & 60 | 2) & size - 1


@kernel()
def add_pairs(sketch: Sketch, words: Keys) -> None:
    """Count each word with the next. Only the smallest cells rise, and they stop at 255."""
    for i in range(len(words) - 1):
        cells = _cells(len(sketch), words[i], words[i + 1])
        count = min(MOST_COUNT, min(sketch[cells[0]], sketch[cells[1]], sketch[cells[2]]) + 1)
        for cell in cells:
            sketch[cell] = max(sketch[cell], count)


@kernel(inline="always")
def pair_count(sketch: Sketch, left: np.uint32, right: np.uint32) -> int:
    """Never too low, below 255, and seldom too high."""
    cells = _cells(len(sketch), left, right)
    return int(min(sketch[cells[0]], sketch[cells[1]], sketch[cells[2]]))


@kernel()
def pair_counts(sketch: Sketch, lefts: Keys, rights: Keys) -> NDArray[np.int64]:
    counts = np.empty(len(lefts), np.int64)
    for i in range(len(lefts)):
        counts[i] = pair_count(sketch, lefts[i], rights[i])
    return counts


def stored_pair_counts(arrays: Arrays, lefts: Keys, rights: Keys) -> NDArray[np.int64]:
    """`pair_counts` from a sketch as `write_pairs` stores it."""
    halves = arrays("pairs.cells")
    cells = _all_cells(2 * len(halves), lefts, rights)
    found = halves[cells >> 1] >> 4 * (cells & 1) & HALF_BYTE
    counts = np.minimum(np.minimum(found[0], found[1]), found[2]).astype(np.int64)
    large = np.flatnonzero(counts == HALF_BYTE)
    places = arrays("pairs.large_cells").search(cells[:, large])
    counts[large] = arrays("pairs.large_counts")[places].min(axis=0)
    return np.asarray(counts)


@kernel()
def _all_cells(size: int, lefts: Keys, rights: Keys) -> Ids:
    cells = np.empty((3, len(lefts)), np.intp)
    for i in range(len(lefts)):
        cells[0, i], cells[1, i], cells[2, i] = _cells(size, lefts[i], rights[i])
    return cells
