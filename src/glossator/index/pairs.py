"""How often one word follows another, in a count-min sketch (Cormode & Muthukrishnan 2005)."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from glossator.index.keys import Keys
from glossator.jit import kernel

Sketch = NDArray[np.uint8]
MOST_PAIRS = 1 << 27  # a sketch counts no more of the corpus than this, so that it stays sparse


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
        count = min(255, min(sketch[cells[0]], sketch[cells[1]], sketch[cells[2]]) + 1)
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
