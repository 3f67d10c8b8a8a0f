"""The cheapest edits that turn a clean spelling into a written one."""

from __future__ import annotations

import numpy as np

from glossator.arrays import Array
from glossator.explain.repair.decoding.channel import LONGEST, SINGLES, Rules
from glossator.explain.repair.language.alphabet import NOTHING, SYMBOLS, Spellings
from glossator.explain.repair.language.trie import NEVER
from glossator.jit import kernel

_F = ord("f")


@kernel(_nrt=False)
def is_at(symbols: Array, place: int, end: int, sides: Array, rule: int, size: int) -> bool:
    """Whether one side of a rule stands at a place."""
    if place + size > end:
        return False
    step = 0
    while step < size and symbols[place + step] == sides[rule, step]:
        step += 1
    return step == size


@kernel()
def align(costs: Array, rules: Rules, written: Spellings, clean: Spellings) -> tuple[Array, Array]:
    """The cost of the cheapest edits for each pair of spellings, and rows of (pair, edit)."""
    totals = np.zeros(len(written.bounds) - 1, np.float32)
    edits, used = np.empty((len(written.symbols) + len(clean.symbols), 2), np.int64), 0
    paid = np.empty((LONGEST + 1, LONGEST + 1), np.float32)
    last = np.empty((LONGEST + 1, LONGEST + 1), np.int64)
    for pair in range(len(totals)):
        a, a_end = written.bounds[pair], written.bounds[pair + 1] - 1
        b, b_end = clean.bounds[pair], clean.bounds[pair + 1] - 1
        if max(a_end - a, b_end - b) > LONGEST:
            totals[pair] = NEVER
            continue
        _fill(costs, rules, written.symbols, a, a_end, clean.symbols, b, b_end, paid, last)
        i, j = a_end - a, b_end - b
        totals[pair] = paid[i, j]
        while (i or j) and totals[pair] < NEVER:
            edit = last[i, j]
            if costs[edit] > 0:
                edits[used, 0], edits[used, 1] = pair, edit
                used += 1
            if edit >= SINGLES:
                i, j = i - rules.sizes[edit - SINGLES, 0], j - rules.sizes[edit - SINGLES, 1]
            else:
                i, j = i - (edit >= SYMBOLS), j - (edit % SYMBOLS > 0)
    return totals, edits[:used]


@kernel(_nrt=False)
def _fill(
    costs: Array, rules: Rules, written: Array, a: int, a_end: int, clean: Array, b: int,
    b_end: int, paid: Array, last: Array,
) -> None:  # fmt: skip
    """The dynamic programme: the least cost of each two prefixes, and its last edit."""
    n, m = a_end - a, b_end - b

    def step(i: int, j: int, to_i: int, to_j: int, edit: int) -> None:
        if paid[i, j] + costs[edit] < paid[to_i, to_j]:
            paid[to_i, to_j], last[to_i, to_j] = paid[i, j] + costs[edit], edit

    for i in range(n + 1):
        for j in range(m + 1):
            paid[i, j] = NEVER if i or j else 0
    for i in range(n + 1):
        # An alignment that strays further from the diagonal is never the cheapest.
        low, high = max(0, i - 2 - max(0, n - m)), min(m, i + 2 + max(0, m - n))
        for j in range(low, min(m, high + 1)):
            step(i, j, i, j + 1, clean[b + j] + 0)
            if clean[b + j] == _F:  # the rules with nothing written are for ligatures
                for rule in range(rules.firsts[NOTHING], rules.firsts[NOTHING + 1]):
                    if is_at(clean, b + j, b_end, rules.clean, rule, rules.sizes[rule, 1]):
                        step(i, j, i, j + rules.sizes[rule, 1], SINGLES + rule)
        if i == n:
            break
        symbol = written[a + i] + 0
        for j in range(low, high + 1):
            step(i, j, i + 1, j, symbol * SYMBOLS)
            if j < m:
                step(i, j, i + 1, j + 1, symbol * SYMBOLS + clean[b + j])
        for rule in range(rules.firsts[symbol], rules.firsts[symbol + 1]):
            size, clean_size = rules.sizes[rule, 0], rules.sizes[rule, 1]
            if is_at(written, a + i, a_end, rules.written, rule, size):
                for j in range(low, high + 1):
                    if is_at(clean, b + j, b_end, rules.clean, rule, clean_size):
                        step(i, j, i + size, j + clean_size, SINGLES + rule)
