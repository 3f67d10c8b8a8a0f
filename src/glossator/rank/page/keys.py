"""Each token's term as a 64-bit key, found by array operations.

Making a string of every token and looking up its stem would take longer than all the scoring. So
tokens are hashed in place, and only a word that hasn't been met lately is stemmed.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import repeat
from threading import Lock

import numpy as np

from glossator.arrays import Array, Ids
from glossator.text.languages import Language
from glossator.text.tokens import code_points

# The kinds of term. A key's lowest bits give its kind; every stop word's key is `STOP_WORD`.
STOP_WORD, YEAR, FIGURE, SMALL_NUMBER, WORD, COMPARING, PRESENTING = range(7)
KIND_MASK = np.uint64(7)

_COMPARING = """higher highest lower lowest larger largest smaller smallest greater greatest least
    compared respectively whereas ranged significantly increased decreased"""
_PRESENTING = "table chart list following column row data tabelle tableau tabla tabela"
_YEARS = range(1900, 2100)
_SHORTEST_FIGURE = 3  # characters; shorter numbers are shared by chance

_MODULUS = 1 << 64
_BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse; 2^64 over the golden ratio
_INVERSE = pow(_BASE, -1, _MODULUS)
_BATCH = 1 << 12  # tokens at a time, so that memory stays flat
_USUAL_LENGTH = 1 << 16  # characters in a batch, for which the powers are kept
_SLOT_BITS = 17  # 2 MB for a language
_LANGUAGES_REMEMBERED = 8


def term_keys(language: Language, text: str, codes: Array, starts: Ids, ends: Ids) -> Array:
    """The key of each token of a lower-case text, whose code points are `codes`."""
    return _memory(language).keys(text, _hashes(codes, starts, ends), starts, ends)


class _Memory:
    """The keys of the words met lately. A word has one slot, which the latest comer takes."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._slots = np.zeros((1 << _SLOT_BITS, 2), np.uint64)  # a word's hash, and its key
        self._lock = Lock()
        self._kinds = dict.fromkeys(map(str, _YEARS), YEAR)
        for kind, words in ((COMPARING, _COMPARING), (PRESENTING, _PRESENTING)):
            self._kinds |= dict.fromkeys(language.stems(words.split()), kind)
        self._kinds[""] = STOP_WORD  # and the empty stem hashes to 0

    def keys(self, text: str, hashes: Array, starts: Ids, ends: Ids) -> Array:
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).astype(np.intp)
        with self._lock:
            known, keys = self._slots.take(slots, axis=0).T
            if len(missing := (known != hashes).nonzero()[0]):
                new, places, numbers = distinct_keys(hashes.take(missing))
                tokens = missing.take(places)
                spans = zip(starts.take(tokens).tolist(), ends.take(tokens).tolist(), strict=True)
                new_keys = self._keys_of([text[start:end] for start, end in spans])
                keys[missing] = new_keys.take(numbers)
                self._slots[slots.take(tokens)] = np.column_stack([new, new_keys])
        return np.asarray(keys)

    def _keys_of(self, words: list[str]) -> Array:
        stems = self._language.stems(words)
        lengths = np.fromiter(map(len, stems), np.intp, len(stems))
        codes, ends = code_points("".join([*stems, " "])), lengths.cumsum()
        kinds = np.fromiter(map(self._kinds.get, stems, repeat(WORD)), np.uint64, len(stems))
        is_number = (codes.take(ends - lengths) <= ord("9")) & (kinds == WORD)
        kinds[is_number] = np.where(lengths[is_number] < _SHORTEST_FIGURE, SMALL_NUMBER, FIGURE)
        return np.asarray(_hashes(codes, ends - lengths, ends) & ~KIND_MASK | kinds)


_memory = lru_cache(_LANGUAGES_REMEMBERED)(_Memory)


def _hashes(codes: Array, starts: Ids, ends: Ids) -> Array:
    """Each span's sum of code * base^(its place in the span, from 1), modulo 2^64."""
    hashes = np.empty(len(starts), np.uint64)
    for first in range(0, len(starts), _BATCH):
        batch = slice(first, first + _BATCH)
        low, high = starts.item(first), ends[batch].max().item()
        begins, length = starts[batch] - low, high - low
        powers, inverses = _USUAL_POWERS if length < _USUAL_LENGTH else _powers(length + 1)
        sums = np.zeros(length + 1, np.uint64)
        np.multiply(codes[low:high], powers[1 : length + 1], out=sums[1:])
        sums.cumsum(out=sums)
        hashes[batch] = (sums.take(ends[batch] - low) - sums.take(begins)) * inverses.take(begins)
    return hashes


def _powers(count: int) -> Array:
    """A row of the base's powers from the 0th, and a row of their inverses."""
    factors = np.array([[_BASE], [_INVERSE]], np.uint64).repeat(count, axis=1)
    factors[:, 0] = 1
    return factors.cumprod(axis=1, out=factors)


_USUAL_POWERS = tuple(_powers(_USUAL_LENGTH))


def distinct_keys(keys: Array) -> tuple[Array, Ids, Ids]:
    """The sorted keys, a place of each, and each place's number: `np.unique`, but quicker."""
    order = keys.argsort()
    ordered = keys.take(order)
    is_first = np.ones(len(keys), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    firsts, numbers = is_first.nonzero()[0], np.empty(len(keys), np.intp)
    numbers[order] = is_first.cumsum() - 1
    return ordered.take(firsts), order.take(firsts), numbers
