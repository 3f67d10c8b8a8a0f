"""An entry's profile: the weighted terms of all its contexts, as one vector.

A term's value is √(its weight summed over the contexts) × its rarity. Profiles are not stored: the
index keeps each one's length, and files its strongest terms as cues by which to find the entry.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Array
from glossator.index.keys import BLANK, Keys
from glossator.index.rows import HEADER, KIND, LINK, MENTION, SIDE
from glossator.jit import kernel

Floats = NDArray[np.float32]
Rarities = NDArray[np.uint8]  # by the low bits of a term's key: 16 × its inverse frequency
RARITY_UNIT = 16
MENTION_WEIGHT = 0.3  # an unlinked name may mean something else


def nearness(reach: int) -> Floats:
    """The weights of `reach` terms before a span and `reach` after it: distance^-0.8."""
    distances = np.abs(np.arange(2 * reach) - reach + 0.5) + 0.5
    return np.asarray(distances**-0.8, np.float32)


PLACE_WEIGHTS = nearness(SIDE)
_CONTEXT_WEIGHT = float(PLACE_WEIGHTS.sum())
_MOST_CUES = 200
_PRIOR_PASSAGES = 1000  # a term of a tiny corpus is seldom as common in the language


def blank_rarities(terms: int, passages: int) -> Rarities:
    """A table in which every term is as rare as one that was seen once."""
    return np.full(1 << min((8 * terms).bit_length(), 27), rarity(np.ones(1), passages)[0])


def rarity(frequencies: Array, passages: int) -> Rarities:
    inverse = np.log((passages + _PRIOR_PASSAGES) / np.maximum(frequencies, 1))
    return np.asarray(np.clip(inverse * RARITY_UNIT, 1, 255), np.uint8)


@kernel(inline="always")
def term_weight(row: Keys, column: int) -> float:
    """How much the term in a context's column counts. A whole text weighs as much as two links."""
    if row[KIND] > MENTION or len(row) != HEADER + 2 * SIDE:
        return min(1.0, 2 * _CONTEXT_WEIGHT / (len(row) - HEADER))
    return float(PLACE_WEIGHTS[column - HEADER]) * (1.0 if row[KIND] == LINK else MENTION_WEIGHT)


@kernel(fastmath=True)
def summarise(
    contexts: Keys, offsets: Array, bounds: Array, rarities: Rarities
) -> tuple[Floats, Keys, Keys]:
    """Lengths, cues and cue counts of the entries with contexts `bounds[i]:bounds[i + 1]`."""
    lengths, counts = np.zeros(len(bounds) - 1, np.float32), np.zeros(len(bounds) - 1, np.uint32)
    cues, written = np.empty(len(contexts), np.uint32), 0
    longest = 1
    for entry in range(len(lengths)):
        longest = max(longest, offsets[bounds[entry + 1]] - offsets[bounds[entry]])
    slots, keys = np.empty(8 * longest, np.int32), np.empty(longest, np.uint32)
    values = np.empty(longest, np.float32)
    for entry in range(len(lengths)):
        rows = offsets[bounds[entry] : bounds[entry + 1] + 1]
        distinct = _sum_weights(contexts, rows, slots, keys, values)
        total = 0.0
        for i in range(distinct):
            values[i] *= (rarities[keys[i] & len(rarities) - 1] / RARITY_UNIT) ** 2
            total += values[i]
        lengths[entry] = np.sqrt(total)
        most = min(_MOST_CUES, 4 * len(rows))
        counts[entry] = _strongest(keys[:distinct], values[:distinct], most, cues[written:])
        written += counts[entry]
    return lengths, cues[:written], counts


@kernel(inline="always")
def _sum_weights(contexts: Keys, rows: Array, slots: Array, keys: Keys, sums: Floats) -> int:
    """Write the rows' distinct terms and their summed weights, and give their number."""
    size = 2
    while size < 4 * (rows[-1] - rows[0]):
        size *= 2
    slots[:size] = -1
    distinct = 0
    for number in range(len(rows) - 1):
        row = contexts[rows[number] : rows[number + 1]]
        for column in range(HEADER, len(row)):
            if row[column] == BLANK:
                continue
            slot = row[column] & size - 1
            while slots[slot] >= 0 and keys[slots[slot]] != row[column]:
                slot = slot + 1 & size - 1
            if slots[slot] < 0:
                slots[slot], keys[distinct], sums[distinct] = distinct, row[column], 0
                distinct += 1
            sums[slots[slot]] += term_weight(row, column)
    return distinct


@kernel(inline="always")
def _strongest(keys: Keys, values: Floats, most: int, chosen: Keys) -> int:
    """Write about the `most` keys with the largest values; bisection is quicker than a sort."""
    low, high = np.float32(0), np.float32(4096)
    for _ in range(9):
        middle = np.sqrt(max(low, np.float32(0.01)) * high)
        above = 0
        for i in range(len(values)):
            above += values[i] > middle
        low, high = (middle, high) if above >= most else (low, middle)
    count = 0
    for i in range(len(keys)):
        if values[i] > low and count < 2 * most:
            chosen[count] = keys[i]
            count += 1
    return count
