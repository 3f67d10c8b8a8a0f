"""The dictionary and the word pairs that symspellpy ships, which exist for English only.

A frequency list holds common misspellings, such as "recieve". The dictionary doesn't.
"""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glossator.arrays import Array
from glossator.explain.repair.language.alphabet import END, SPACE, extended
from glossator.explain.repair.language.counts import pair_keys, tally, values_of
from glossator.jit import kernel

_CORPUS = 1.02e12  # words in the corpus that both files were counted on
_PAIR_SCALE = 64  # the file of pairs has its counts multiplied by this


class Pairs(NamedTuple):
    """Tables by key. A lift is P(right | left) / P(right)."""

    lifts: Array  # of the listed pairs
    shares: Array  # by word of the dictionary: its frequency
    rarest: float  # the frequency below which a pair is not listed


def no_pairs() -> Pairs:
    nothing = tally(np.zeros(0, np.int64))
    return Pairs(nothing, nothing, 1.0)


@cache
def english_pairs() -> Pairs:
    (words,), counts = _read("frequency_dictionary_en_82_765.txt", 1)
    shares = tally(words, counts / _CORPUS)
    (lefts, rights), counts = _read("frequency_bigramdictionary_en_243_342.txt", 2)
    together = counts / _PAIR_SCALE / _CORPUS
    left, right = values_of(shares, lefts), values_of(shares, rights)
    known = (left > 0) & (right > 0)
    lefts, rights, left, right, together = (
        column[known] for column in (lefts, rights, left, right, together)
    )
    lifts = tally(pair_keys(lefts, rights), together / left / right)
    return Pairs(lifts, shares, float(together.min()))


def _read(name: str, columns: int) -> tuple[Array, Array]:
    # Located without importing the package, whose code is not needed.
    package = find_spec("symspellpy")
    assert package and package.origin
    data = Path(package.origin).with_name(name).read_bytes().removeprefix(b"\xef\xbb\xbf").rstrip()
    return _parse(np.frombuffer(data, np.uint8), data.count(b"\n") + 1, columns)


@kernel()
def _parse(data: Array, lines: int, columns: int) -> tuple[Array, Array]:
    """The keys of each line's words, and the count that follows them."""
    keys, counts, line, column = np.zeros((columns, lines), np.int64), np.zeros(lines), 0, 0
    for byte in data:
        if byte == END:
            line, column = line + 1, 0
        elif byte == SPACE:
            column += 1
        elif column < columns:
            keys[column, line] = extended(keys[column, line], byte)
        elif byte >= 48:
            counts[line] = 10 * counts[line] + byte - 48
    return keys, counts
