"""A hash table from 64-bit keys to numbers, which kernels can read."""

from __future__ import annotations

import numpy as np

from glossator.arrays import Array
from glossator.jit import kernel

# A key's low bits choose its cell, and its high 32 are kept there.
_CELL = np.dtype([("check", np.int32), ("value", np.float32)])


def tally(keys: Array, values: Array | float = 1.0) -> Array:
    """A table with the sum of each key's values."""
    table = np.zeros(1 << (len(keys) * 3 // 2 + 1).bit_length(), _CELL)
    _add(table, keys, np.full(len(keys), values, np.float32))
    return table


@kernel(inline="always")
def scrambled(key: int) -> int:
    # Unsigned, since the compiler assumes that a signed product never overflows.
    mixed = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(mixed ^ mixed >> np.uint64(29))  # type: ignore[return-value]


@kernel(inline="always")
def pair_key(left: int, right: int) -> int:
    return scrambled(scrambled(left) ^ right)


@kernel(_nrt=False)
def _cell(table: Array, key: int) -> int:
    cell, check = key & len(table) - 1, key >> 32 | 1
    while table[cell]["check"] != 0 and table[cell]["check"] != check:
        cell = cell + 1 & len(table) - 1
    return cell


@kernel(_nrt=False)
def value_of(table: Array, key: int) -> float:
    """0 for a key that the table lacks."""
    return table[_cell(table, key)]["value"]  # type: ignore[no-any-return]


@kernel()
def values_of(table: Array, keys: Array) -> Array:
    values = np.empty(len(keys), np.float32)
    for i, key in enumerate(keys):
        values[i] = value_of(table, key)
    return values


@kernel()
def pair_keys(lefts: Array, rights: Array) -> Array:
    keys = np.empty(len(lefts), np.int64)
    for i in range(len(lefts)):
        keys[i] = pair_key(lefts[i], rights[i])
    return keys


@kernel()
def _add(table: Array, keys: Array, values: Array) -> None:
    for i, key in enumerate(keys):
        cell = _cell(table, key)
        table[cell]["check"] = key >> 32 | 1
        table[cell]["value"] += values[i]
