"""How well any word follows any other: a bigram model of low rank, over classes of words.

A common word, a mark, or a number of so many digits is a class of its own. Every other word goes by
its ending, which tells much of its grammar. `scripts/fit_transitions.py` fits it.
"""

from __future__ import annotations

from collections.abc import Mapping
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.language.alphabet import HYPHEN, Alphabet, Spellings, extended
from glossator.explain.repair.language.counts import tally, value_of
from glossator.jit import kernel

LONGEST_ENDING = 4
UNIT = 1 / 16  # of the stored vectors
_ZERO, _NINE = b"09"


class Transitions(NamedTuple):
    """The log of P(right | left) / P(right) is the product of the two classes' vectors."""

    classes: Array  # a table by the key of "word" or "-ending"; class 0 says nothing
    as_left: Array
    as_right: Array

    @classmethod
    def of(cls, fitted: Mapping[str, Array], alphabet: Alphabet) -> Transitions:
        names = alphabet.spell(fitted["names"].tobytes().decode().split())
        as_left, as_right = fitted["vectors"].astype(np.float32) * np.float32(UNIT)
        return cls(tally(names.keys(), np.arange(1, names.size + 1)), as_left, as_right)

    def classes_of(self, words: Spellings) -> Ids:
        return _classes_of(self.classes, words)


def no_transitions() -> Transitions:
    nothing = np.zeros((1, 1), np.float32)
    return Transitions(tally(np.zeros(0, np.int64)), nothing, nothing)


def transitions_of(language: str, alphabet: Alphabet) -> Transitions:
    path = files(__package__) / f"transitions-{language}.npz"
    if not (language.isalpha() and path.is_file()):
        return no_transitions()
    with path.open("rb") as file, np.load(file) as fitted:
        return Transitions.of(fitted, alphabet)


@kernel(fastmath={"contract"}, _nrt=False)
def transition_lift(as_left: Array, as_right: Array, left: int, right: int) -> float:
    product = np.float32(0)
    for i in range(as_left.shape[1]):
        product += as_left[left, i] * as_right[right, i]
    return float(np.exp(product))


@kernel(_nrt=False)
def _key(key: int, symbols: Array, start: int, end: int) -> int:
    for place in range(start, end):
        key = extended(key, _ZERO if _ZERO <= symbols[place] <= _NINE else symbols[place])
    return key


@kernel()
def _classes_of(classes: Array, words: Spellings) -> Ids:
    found = np.zeros(len(words.bounds) - 1, np.int64)
    for word in range(len(found)):
        start, end = words.bounds[word], words.bounds[word + 1] - 1
        found[word] = value_of(classes, _key(0, words.symbols, start, end))
        first = max(start, end - LONGEST_ENDING)
        while not found[word] and first < end:
            found[word] = value_of(classes, _key(extended(0, HYPHEN), words.symbols, first, end))
            first += 1
    return found
