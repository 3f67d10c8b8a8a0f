"""Readings that no word list has, found by the letter model alone."""

from __future__ import annotations

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.language.alphabet import LOWER, SYMBOLS, Spellings
from glossator.explain.repair.language.letters import next_letter
from glossator.jit import kernel

_DEAREST = 7.0  # substitution that is tried
_MARGIN = 1.0  # how much dearer than the written letter it may come out, and still be offered


@kernel()
def respell(
    letters: Array, costs: Array, likely: Array, words: Spellings
) -> tuple[Ids, Array, Array]:
    """Readings that no list has: each word after the substitutions that its letters call for.

    `likely` has, by written symbol, the few letters that it most often stands for.
    """
    owners, edit_costs = (
        np.empty(len(words.bounds), np.int64),
        np.empty(len(words.bounds), np.float32),
    )
    out, used, count = np.empty(len(words.symbols), np.uint8), 0, 0
    for word in range(len(words.bounds) - 1):
        start, size = words.bounds[word], words.bounds[word + 1] - words.bounds[word]
        for i in range(size):
            out[used + i] = LOWER[words.symbols[start + i]]
        edited = 0.0
        for i in range(size - 1):
            row, kept = np.int64(words.symbols[start + i]) * SYMBOLS, out[used + i]
            best, least = kept, -1.0
            for letter in likely[words.symbols[start + i]]:
                if costs[row + letter] < _DEAREST:
                    if least < 0:
                        least = _cost_around(letters, out, used, i, size) + _MARGIN
                    out[used + i] = letter
                    cost = _cost_around(letters, out, used, i, size) + costs[row + letter]
                    best, least = (letter, cost) if cost < least else (best, least)
            out[used + i] = best
            edited += costs[row + best] if best != kept else 0
        if edited:
            owners[count], edit_costs[count] = word, edited
            count, used = count + 1, used + size
    return owners[:count], edit_costs[:count], out[:used].copy()


@kernel(_nrt=False)
def _cost_around(letters: Array, symbols: Array, start: int, i: int, size: int) -> float:
    """The cost of the letters that letter `i` of a word has a say in."""
    history, probability = 0, 1.0
    for place in range(max(0, i - 4), min(size, i + 5)):
        if place >= i:
            probability *= next_letter(letters, history, symbols[start + place])
        history = (history << 8 | symbols[start + place]) & 0xFFFFFFFF
    return float(-np.log(probability))
