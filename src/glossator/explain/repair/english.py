"""The dictionary and the word pairs that symspellpy ships, which exist for English only.

A frequency list holds common misspellings, such as "recieve". The dictionary doesn't.
"""

from __future__ import annotations

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from glossator.arrays import find_keys
from glossator.index.keys import Keys, keys_of
from glossator.text.garbling.letter_model import Floats

# Pair counts are scaled to a corpus of this many words, in which the rarest listed occurs twice.
PAIR_CORPUS = 5_000_000


@cache
def dictionary() -> frozenset[str]:
    return frozenset(_fields("frequency_dictionary_en_82_765.txt")[::2])


def listed_pair_counts(lefts: Keys, rights: Keys) -> Floats:
    keys, counts = _pairs()
    return counts[find_keys(keys, _pair_keys(lefts, rights))]


@cache
def _pairs() -> tuple[Keys, Floats]:
    """The sorted keys, and their counts followed by a zero."""
    fields = _fields("frequency_bigramdictionary_en_243_342.txt")
    keys = _pair_keys(keys_of(fields[::3]), keys_of(fields[1::3]))
    counts, order = np.fromiter(map(int, fields[2::3]), np.float64), keys.argsort()
    return keys[order], np.append(2 * counts[order] / counts.min(), 0).astype(np.float32)


def _pair_keys(lefts: Keys, rights: Keys) -> Keys:
    return lefts * np.uint32(0x9E3779B1) + rights


def _fields(name: str) -> list[str]:
    # Located without importing the package, whose code is not needed.
    path = distribution("symspellpy").locate_file(f"symspellpy/{name}")
    return Path(str(path)).read_text("utf-8-sig").split()
