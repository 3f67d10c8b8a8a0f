"""Names as runs of words, each run with one key, and how often they occur in texts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Array, Ids
from glossator.index.keys import Keys, keys_of
from glossator.index.numbering import tokenize_compiled
from glossator.jit import kernel
from glossator.text.tokens import tokenize_all

PhraseKeys = NDArray[np.uint64]
_AT_ONCE = 100_000


def words_of(names: Sequence[str]) -> tuple[Keys, Ids]:
    """The keys of the names' words end to end, and where each name starts, with the total last."""
    tokens, _, bounds = tokenize_all(names, tokenize_compiled)
    return keys_of(tokens.words).take(tokens.ids), bounds


def phrase_keys(names: Sequence[str]) -> tuple[PhraseKeys, PhraseKeys]:
    """A key for the words of each name, and one for every opening of every name."""
    phrases, openings = [np.zeros(0, np.uint64)], [np.zeros(0, np.uint64)]
    for first in range(0, len(names), _AT_ONCE):
        words, bounds = words_of(names[first : first + _AT_ONCE])
        openings.append(_running_keys(words, bounds))
        phrases.append(openings[-1][bounds[1:]] * (np.diff(bounds) > 0))
    return np.concatenate(phrases), np.concatenate(openings)


class PhraseCounter:
    """Counts every occurrence of some names, also inside a longer name."""

    def __init__(self, names: Sequence[str]) -> None:
        self._phrases, openings = phrase_keys(names)
        self._table = np.zeros(1 << len(openings).bit_length() + 1, np.uint64)
        self._counts = np.zeros(len(self._table), np.uint32)
        _enter(openings, self._table)

    def add(self, words: Keys, bounds: Ids) -> None:
        """Text i has the words `bounds[i]:bounds[i + 1]`."""
        _count(words, bounds, self._table, self._counts)

    def counts(self) -> Array:
        return self._counts[_enter(self._phrases, self._table)]


@kernel(inline="always")
def extend(phrase: np.uint64, word: np.uint32) -> np.uint64:
    return (phrase + np.uint64(word)) * np.uint64(0x9E3779B97F4A7C15)


@kernel()
def _running_keys(words: Keys, bounds: Ids) -> PhraseKeys:
    """Item i + 1 is the key of a name's words up to word i."""
    keys = np.zeros(len(words) + 1, np.uint64)
    for name in range(len(bounds) - 1):
        phrase = np.uint64(0)
        for i in range(bounds[name], bounds[name + 1]):
            phrase = keys[i + 1] = extend(phrase, words[i])
    return keys


@kernel(inline="always")
def _slot(phrase: np.uint64, table: PhraseKeys) -> int:
    """Where the phrase is in an open hash table, or else the empty slot where it belongs."""
    slot = int(np.int64(phrase >> np.uint64(32))) & len(table) - 1
    while table[slot] and table[slot] != phrase:
        slot = slot + 1 & len(table) - 1
    return slot


@kernel()
def _enter(phrases: PhraseKeys, table: PhraseKeys) -> Ids:
    slots = np.empty(len(phrases), np.intp)
    for i in range(len(phrases)):
        slots[i] = _slot(phrases[i], table)
        table[slots[i]] = phrases[i]
    return slots


@kernel()
def _count(words: Keys, bounds: Ids, table: PhraseKeys, counts: Keys) -> None:
    for text in range(len(bounds) - 1):
        for first in range(bounds[text], bounds[text + 1]):
            phrase = np.uint64(0)
            for last in range(first, bounds[text + 1]):
                phrase = extend(phrase, words[last])
                slot = _slot(phrase, table)
                if not table[slot]:
                    break
                counts[slot] += 1
