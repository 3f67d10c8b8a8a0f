"""How likely a run of letters is as a word: 5-grams, interpolated as by Witten and Bell (1991)."""

from __future__ import annotations

import numpy as np

from glossator.arrays import Array
from glossator.explain.repair.language.alphabet import END, Spellings
from glossator.explain.repair.language.counts import scrambled
from glossator.jit import kernel

ORDER = 5
_CELLS = 1 << 21
_SMOOTHING = 3.0  # how much each kind of letter seen after a context leaves to the shorter context


def count_letters(words: Spellings) -> Array:
    """A row for each hashed n-gram: its count, and how many kinds of letter have followed it."""
    return _count(words.symbols)


@kernel(inline="always")
def _cells(history: int, order: int, symbol: int) -> tuple[int, int]:
    """The cell of the last `order` letters as a context, and of them with `symbol`."""
    context = scrambled((history & (1 << 8 * order) - 1) * 8 + order + 1) >> 40
    # The letters that follow one context lie close together, which spares the processor's cache.
    return context & _CELLS - 1, context + 1 + (symbol - 97 & 255) & _CELLS - 1


@kernel()
def _count(symbols: Array) -> Array:
    counts, history = np.zeros((_CELLS, 2), np.float32), 0
    for symbol in symbols:
        for order in range(ORDER):
            context, gram = _cells(history, order, symbol)
            counts[context, 0] += 1
            counts[context, 1] += counts[gram, 0] == 0
            counts[gram, 0] += 1
        history = 0 if symbol == END else (history << 8 | symbol) & 0xFFFFFFFF
    return counts


@kernel(_nrt=False)
def next_letter(counts: Array, history: int, symbol: int) -> float:
    """The probability of a symbol after those packed in `history`, a byte each."""
    probability = 1 / 40
    for order in range(ORDER):
        context, gram = _cells(history, order, symbol)
        total, left = counts[context, 0], _SMOOTHING * counts[context, 1]
        if left == 0:
            break
        probability = (min(counts[gram, 0], total) + left * probability) / (total + left)
    return probability


@kernel(_nrt=False)
def letters_cost(counts: Array, symbols: Array, start: int, end: int) -> float:
    """−log P of the lower-case word `symbols[start:end]`."""
    cost, history = 0.0, 0
    for place in range(start, end):
        cost -= np.log(next_letter(counts, history, symbols[place]))
        history = (history << 8 | symbols[place]) & 0xFFFFFFFF
    return float(cost - np.log(next_letter(counts, history, END)))


@kernel()
def letters_costs(counts: Array, words: Spellings) -> Array:
    costs = np.empty(len(words.bounds) - 1, np.float32)
    for i in range(len(costs)):
        costs[i] = letters_cost(counts, words.symbols, words.bounds[i], words.bounds[i + 1] - 1)
    return costs
