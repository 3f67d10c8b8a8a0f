"""How a clean spelling becomes a garbled one: an edit distance with learned costs.

This is the noisy channel of Brill & Moore (2000), with units of up to two letters.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Array, Ids, Strings, decode
from glossator.jit import kernel
from glossator.text.garbling import edits
from glossator.text.tokens import Codes

Costs = NDArray[np.float32]

NOISES = ("ocr", "typing")
LONGEST = 256  # characters compared; the rest of a longer spelling is ignored

# A table is indexed [observed unit, clean unit], and unit 0 is nothing. Its last 128 rows give
# the unit of each pair of characters, so that kernels pass one array around.
_UNITS = 256
_SPACE, _HYPHEN = ord(" "), ord("-")
_NEVER = np.float32(1e4)
_FOREIGN, _STRAY, _ANY_RUN = ord(edits.FOREIGN), ord(edits.STRAY), ord(edits.ANY_RUN)
_DOUBLED, _UNDOUBLED, _SWAPPED, _FIRST, _EDGE, _CUT, _SKIPPED, _BREAK = (
    ord(edit[0])
    for edit in (
        edits.DOUBLED, edits.UNDOUBLED, edits.SWAPPED, edits.FIRST, edits.EDGE, edits.CUT,
        edits.SKIPPED, edits.BREAK,
    )
)  # fmt: skip


@cache
def cost_table(noise: str) -> Costs:
    """The fitted costs for one of `NOISES`."""
    weights = json.loads(files(__package__).joinpath("confusions.json").read_text("utf-8"))
    return build_table(noise, weights[noise])


def build_table(noise: str, weights: Mapping[str, float]) -> Costs:
    """The table for a cost per class of edits, and per single edit named "observed<clean"."""
    table = np.full((_UNITS + 128, _UNITS), _NEVER, np.float32)
    table[_UNITS:] = 0
    units = {"": 0} | {chr(code): code for code in range(1, 128)}
    classes = edits.edit_classes(noise)
    for name, weight in weights.items():
        members = classes.get(name) or [name.partition("<")[::2]]
        for pair in sorted({unit for edit in members for unit in edit} - units.keys()):
            table[_UNITS + ord(pair[0]), ord(pair[1])] = units[pair] = len(units)
        table[[units[edit[0]] for edit in members], [units[edit[1]] for edit in members]] = weight
    return table


def new_scratch() -> Costs:
    """Working space for `garbling_cost`; one for each thread."""
    return np.empty((6, LONGEST + 2), np.float32)


@kernel(inline="always")
def _unit(code: int) -> int:
    if 32 <= code < 127:
        return np.int64(code)  # type: ignore[return-value]
    if code == 0xFFFD:
        return 35  # "#"
    if code == 0x2018 or code == 0x2019:
        return 39  # "'"
    return _STRAY if code < 0xC0 or 0x2000 <= code < 0x2C00 else _FOREIGN


@kernel(inline="always")
def _is_mark(unit: int) -> bool:
    return not (97 <= unit <= 122 or 48 <= unit <= 57 or unit == _FOREIGN)


@kernel(inline="always")
def _cost_of_adding(observed: Codes, at: int, table: Costs) -> float:
    """What it costs if the character `at` stands for nothing, given its neighbours."""
    last, code = len(observed) - 1, observed[at]
    cost: float = table[_unit(code), 0]
    if at > 0 and code == observed[at - 1]:
        cost = min(cost, table[_DOUBLED, 0])
    if at == 0 or at == last:
        return min(cost, table[_EDGE, 0]) if _is_mark(_unit(code)) else cost
    if code == _SPACE:
        follows_one = at == 1 or observed[at - 2] == _SPACE
        precedes_one = at == last - 1 or observed[at + 2] == _SPACE
        is_break = observed[at - 1] == _HYPHEN or (follows_one and precedes_one)
    else:
        is_break = code == _HYPHEN and observed[at + 1] == _SPACE
    return table[_BREAK, 0] if is_break else cost


@kernel(fastmath=True)
def garbling_cost(observed: Codes, clean: Codes, table: Costs, scratch: Costs) -> float:
    """−log P(observed | clean) along the likeliest alignment, taking an exact copy as 0.

    Both spellings are folded. In `observed`, # ? _ and U+FFFD stand for a letter, * for any run.
    """
    n, m = min(len(observed), LONGEST), min(len(clean), LONGEST)
    # Rows 0 to 2 of the scratch take turns as the rows of the alignment. The rest describe `clean`.
    units, pairs, losses = 3, 4, 5
    scratch[0, 0] = 0
    before = 0
    for j in range(1, m + 1):
        unit = _unit(clean[j - 1])
        loss = table[0, unit]
        if j > 1 and clean[j - 1] == clean[j - 2]:
            loss = min(loss, table[_UNDOUBLED, 0])
        scratch[units, j], scratch[pairs, j] = unit, table[_UNITS + before, unit]
        scratch[losses, j], scratch[0, j] = loss, scratch[0, j - 1] + loss
        before = unit

    row, above, twice_above = 0, 1, 2
    before = 0
    for i in range(1, n + 1):
        row, above, twice_above = twice_above, row, above
        code = observed[i - 1]
        unit = _unit(code)
        pair = int(table[_UNITS + before, unit])
        before = unit
        if unit == _ANY_RUN:
            scratch[row, 0] = scratch[above, 0]
            for j in range(1, m + 1):
                scratch[row, j] = min(scratch[above, j], scratch[row, j - 1] + table[_SKIPPED, 0])
            continue
        gain = _cost_of_adding(observed, i - 1, table)
        best = scratch[row, 0] = scratch[above, 0] + gain
        for j in range(1, m + 1):
            clean_unit, clean_pair = int(scratch[units, j]), int(scratch[pairs, j])
            change = np.float32(0) if code == clean[j - 1] else table[unit, clean_unit]
            cost = min(scratch[above, j - 1] + change, scratch[above, j] + gain)
            if pair:
                cost = min(cost, scratch[twice_above, j - 1] + table[pair, clean_unit])
            if clean_pair:
                cost = min(cost, scratch[above, j - 2] + table[unit, clean_pair])
                cost = min(cost, scratch[row, j - 2] + table[0, clean_pair])
                if pair:
                    cost = min(cost, scratch[twice_above, j - 2] + table[pair, clean_pair])
            if i > 1 and j > 1 and code == clean[j - 2] and observed[i - 2] == clean[j - 1]:
                cost = min(cost, scratch[twice_above, j - 2] + table[_SWAPPED, 0])
            best = scratch[row, j] = min(cost, best + scratch[losses, j])

    total = scratch[row, m]
    for j in range(3, m - 1):
        total = min(total, scratch[row, j] + table[_CUT, 0] + np.float32(m - j))
    if n and m and observed[0] != clean[0] and not _is_mark(_unit(observed[0])):
        total += table[_FIRST, 0]
    return float(total)


def garbling_costs(observed: Strings, queries: Ids, known: Strings, names: Ids) -> Costs:
    """For each `observed[queries[i]]` and `known[names[i]]`, the cost under each of `NOISES`."""
    tables = np.stack([cost_table(noise) for noise in NOISES])
    return _costs(
        observed.data, observed.offsets, queries, known.data, known.offsets, names, tables,
        new_scratch(),
    )  # fmt: skip


@kernel()
def _costs(
    observed: Array,
    observed_offsets: Array,
    queries: Ids,
    known: Array,
    known_offsets: Array,
    names: Ids,
    tables: Costs,
    scratch: Costs,
) -> Costs:
    costs = np.empty((len(queries), len(tables)), np.float32)
    seen, clean = np.empty(LONGEST, np.uint32), np.empty(LONGEST, np.uint32)
    for i in range(len(queries)):
        query, name = queries[i], min(names[i], len(known_offsets) - 2)
        if i and query == queries[i - 1] and name == names[i - 1]:
            for noise in range(len(tables)):
                costs[i, noise] = costs[i - 1, noise]
            continue
        n = decode(observed, observed_offsets[query], observed_offsets[query + 1], seen)
        m = decode(known, known_offsets[name], known_offsets[name + 1], clean)
        for noise in range(len(tables)):
            costs[i, noise] = garbling_cost(seen[:n], clean[:m], tables[noise], scratch)
    return costs
