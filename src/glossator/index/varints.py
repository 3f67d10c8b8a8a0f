"""Whole numbers in 16-bit units: one unit below 61,440, two below 251 million, and so on.

A unit from `_LOW` on is a 12-bit digit of the quotient by `_LOW`, and any other is the remainder,
which ends the number. Unlike in a code of bytes, the common case is a branch that never misses.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Array, Ids
from glossator.jit import kernel

Units = NDArray[np.uint16]
_LOW = 0xF000
_DIGIT_BITS = 12
_MOST_UNITS = 4  # hold 4 × 10^15


@kernel(inline="always")
def read(units: Units, at: int) -> tuple[int, int]:
    """The number that starts at `at`, and where the next one does."""
    quotient, unit = 0, int(np.int64(units[np.uint64(at)]))
    while unit >= _LOW:
        quotient, at = quotient << _DIGIT_BITS | unit - _LOW, at + 1
        unit = int(np.int64(units[np.uint64(at)]))
    return quotient * _LOW + unit, at + 1


@kernel(inline="always")
def _write(number: int, units: Units, at: int) -> int:
    quotient, digits = number // _LOW, 0
    while quotient >> digits * _DIGIT_BITS:
        digits += 1
    for digit in range(digits):
        units[at + digit] = _LOW + (quotient >> (digits - 1 - digit) * _DIGIT_BITS & 0xFFF)
    units[at + digits] = number - quotient * _LOW
    return at + digits + 1


@kernel()
def encode(numbers: Ids) -> tuple[Units, Ids]:
    """The units, and where each number starts among them, with the total last."""
    units = np.empty(_MOST_UNITS * len(numbers), np.uint16)
    places = np.zeros(len(numbers) + 1, np.intp)
    for i in range(len(numbers)):
        places[i + 1] = _write(numbers[i], units, places[i])
    return units[: places[-1]], places


@kernel()
def encode_gaps(lists: Array, lengths: Ids, most: int) -> tuple[Units, Ids]:
    """The steps between the first `most` numbers of each rising list, and each list's units."""
    units, sizes = np.empty(_MOST_UNITS * len(lists), np.uint16), np.empty(len(lengths), np.intp)
    first, written = 0, 0
    for i in range(len(lengths)):
        start, previous = written, 0
        for at in range(first, first + min(lengths[i], most)):
            number = int(np.int64(lists[at]))
            written, previous = _write(number - previous, units, written), number
        first, sizes[i] = first + lengths[i], written - start
    return units[:written], sizes


@kernel()
def decode(units: Units, starts: Ids, ends: Ids, are_gaps: bool) -> tuple[Ids, Ids]:
    """The numbers of the runs end to end, and where each run starts, with the total last."""
    offsets, room = np.zeros(len(starts) + 1, np.intp), 0
    for run in range(len(starts)):
        room += ends[run] - starts[run]
    numbers, count = np.empty(room, np.intp), 0
    for run in range(len(starts)):
        at, previous = starts[run], 0
        while at < ends[run]:
            number, at = read(units, at)
            previous = numbers[count] = number + previous * are_gaps
            count += 1
        offsets[run + 1] = count
    return numbers[:count], offsets
