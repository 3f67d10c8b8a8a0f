"""Text as the decoder's kernels see it: a byte for each character, and a key for each word."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.language.counts import scrambled
from glossator.jit import kernel
from glossator.text.tokens import code_points, from_code_points

SYMBOLS = 256
NOTHING, FOREIGN, END = 0, 1, 10  # FOREIGN is any character that has no symbol of its own
SPACE, APOSTROPHE, HYPHEN = ord(" "), ord("'"), ord("-")
LOST = "\ufffd"
# Symbols below 128 are ASCII. These follow, and then the letters of the language at hand.
SHARED = LOST + "«»„“”‘—–•°§£■¡¿¬®©·€àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿœ"

# Print, not spelling: the word lists have none of these.
_PRINT = {
    "ſ": "s", "ß": "ss", "ẞ": "SS", "ς": "σ", "İ": "I", "’": "'", "ʼ": "'", "‐": "-", "\0": LOST,
    "\u00ad": "", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st",
    "\u0364": "\u0308",
}  # fmt: skip
_PRINT_TABLE = str.maketrans(_PRINT)
LINE_END_HYPHEN = re.compile(r"[¬\u00ad][ \t]?(?:\r?\n[ \t]*)?|[-‐—⸗=][ \t]*\r?\n[ \t]*")


def plain(written: str) -> str:
    """A word without what belongs to print: ligatures, the long s, a break at a line's end."""
    if written.isascii() and written.isalnum():
        return written
    if len(written) > 2:
        written = LINE_END_HYPHEN.sub("", written)
    return unicodedata.normalize("NFC", written.translate(_PRINT_TABLE))


class Spellings(NamedTuple):
    """Spelling i is `symbols[bounds[i]:bounds[i + 1] - 1]`, and `END` follows each."""

    symbols: Array
    bounds: Ids

    @classmethod
    def of(cls, symbols: Array) -> Spellings:
        return cls(symbols, np.append(0, np.flatnonzero(symbols == END) + 1))

    @property
    def size(self) -> int:
        return len(self.bounds) - 1

    @property
    def lengths(self) -> Ids:
        return np.diff(self.bounds) - 1

    def take(self, numbers: Ids) -> Spellings:
        return Spellings(*_take(self.symbols, self.bounds, numbers))

    def followed_by(self, other: Spellings) -> Spellings:
        bounds = np.append(self.bounds, other.bounds[1:] + self.bounds[-1])
        return Spellings(np.append(self.symbols, other.symbols), bounds)

    def lower(self) -> Spellings:
        return Spellings(LOWER[self.symbols], self.bounds)

    def count_of(self, is_counted: Array) -> Ids:
        """For each spelling, how many of its symbols are true in a table of all symbols."""
        return _count_of(is_counted, self.symbols, self.bounds)

    def keys(self) -> Array:
        """A 64-bit hash of each, whatever its letter case."""
        return _keys(self.symbols, self.size)


LOWER = np.arange(SYMBOLS, dtype=np.uint8)
LOWER[ord("A") : ord("Z") + 1] += 32


class Alphabet:
    """Only A to Z have symbols for capitals, since only their misreadings have been counted."""

    def __init__(self, letters: Sequence[str] = (), native: Iterable[str] = SHARED) -> None:
        self._native = frozenset(native)
        own = [letter for letter in letters if not letter.isascii() and letter not in SHARED]
        self.characters = [*map(chr, range(128)), *SHARED, *own][:SYMBOLS]
        self.characters += "\0" * (SYMBOLS - len(self.characters))
        self._codes = code_points("".join(self.characters))
        self._symbols = np.full(0x10000, FOREIGN, np.uint8)
        for symbol, character in enumerate(self.characters):
            if character >= " " or symbol == END:
                if symbol >= 128 and len(character.upper()) == 1 and character.upper() > "z":
                    self._symbols[ord(character.upper())] = symbol
                self._symbols[ord(character)] = symbol
        self.is_letter = np.array([unicodedata.category(c)[0] in "LM" for c in self.characters])
        self.is_digit = np.array([c.isdigit() for c in self.characters])

    def is_native(self, text: str) -> bool:
        return all(character.isascii() or character in self._native for character in text)

    def symbols(self, text: str) -> Array:
        return self._symbols.take(code_points(text), mode="clip")

    def among(self, characters: str) -> Array:
        """Whether each symbol is that of one of these characters."""
        return np.isin(np.arange(SYMBOLS), self.symbols(characters))

    def spell(self, words: Sequence[str]) -> Spellings:
        """Of plain words, which hold no line break."""
        return Spellings.of(self.symbols("\n".join([*words, ""])))

    def words(self, spellings: Spellings) -> list[str]:
        return from_code_points(self._codes[spellings.symbols]).split("\n")[:-1]


@kernel(inline="always")
def extended(key: int, symbol: int) -> int:
    """The key of a word with one more symbol. That of the empty word is 0."""
    return scrambled(key ^ symbol + 32 * (65 <= symbol <= 90))


@kernel(inline="always")
def key_of(symbols: Array, start: int, end: int) -> int:
    key = 0
    for place in range(start, end):
        key = extended(key, symbols[place])
    return key


@kernel()
def _keys(symbols: Array, count: int) -> Array:
    keys, word, key = np.empty(count, np.int64), 0, 0
    for symbol in symbols:
        if symbol == END:
            keys[word] = key
            word, key = word + 1, 0
        else:
            key = extended(key, symbol)
    return keys


@kernel()
def _count_of(is_counted: Array, symbols: Array, bounds: Ids) -> Ids:
    counts = np.zeros(len(bounds) - 1, np.int64)
    for i in range(len(counts)):
        for place in range(bounds[i], bounds[i + 1]):
            counts[i] += is_counted[symbols[place]]
    return counts


@kernel()
def _take(symbols: Array, bounds: Ids, numbers: Ids) -> tuple[Array, Ids]:
    ends = np.zeros(len(numbers) + 1, np.int64)
    for i, number in enumerate(numbers):
        ends[i + 1] = ends[i] + bounds[number + 1] - bounds[number]
    taken = np.empty(ends[-1], np.uint8)
    for i, number in enumerate(numbers):
        for step in range(ends[i + 1] - ends[i]):
            taken[ends[i] + step] = symbols[bounds[number] + step]
    return taken, ends
