"""The keys under which a name is filed, and those under which a spelling looks for names.

They are its letter pairs and triples, its consonants and the whole of it, each with its length.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids, Strings, decode
from glossator.index.inversion import bucket_count, invert
from glossator.index.keys import Keys
from glossator.jit import kernel
from glossator.text.tokens import Codes

LONGEST = 64  # letters compared; they fit one machine word
WILD = 0
WHOLE_NAME_KEYS = 2  # which come first
_MOST_KEYS = 2 * LONGEST + 8
_MOST_LENGTH_CLASSES = 12  # that one spelling looks in
_LONGEST_WITH_PAIRS = 11  # longer names are told apart by their triples alone
_EDGE = 1

Bytes = NDArray[np.uint8]
Offsets = NDArray[np.int64]


def _consonant_classes() -> Codes:
    """Letters that sound alike share a class; vowels and h, w and y have none."""
    classes = np.arange(128, dtype=np.uint32)
    for number, letters in enumerate(("aeiouhwy", "bp", "fv", "ckqsxz", "gj", "dt", "mn")):
        classes[[ord(letter) for letter in letters]] = number
    return classes


_CLASSES = _consonant_classes()


def file_names(names: Strings) -> tuple[Offsets, Iterator[Keys]]:
    """The lengths and the contents of a Shortlist's lists."""
    return invert(partial(_postings, names), bucket_count(len(names.data)))


def _postings(names: Strings) -> Iterator[tuple[Keys, Keys]]:
    for first in range(0, len(names), 500_000):
        yield _keys_of_names(names.data, names.offsets, first, min(first + 500_000, len(names)))


@kernel()
def read_letters(data: Bytes, start: int, end: int, letters: Codes) -> int:
    """As `decode`, without spaces and punctuation, and with every wildcard as `WILD`."""
    count = 0
    for i in range(decode(data, start, end, letters)):
        code = letters[i]
        is_wild = code == 35 or code == 63 or code == 95 or code == 42 or code == 0xFFFD  # #?_*
        if is_wild or code > 127 or 97 <= code <= 122 or 48 <= code <= 57:
            letters[count] = WILD if is_wild else code
            count += 1
    return count


@kernel(inline="always")
def _mix(state: int, value: int) -> int:
    state = ((state ^ value) * 0x2C1B3C6D + 0x297A2D39) & 0xFFFFFFFF
    return state ^ state >> 15


@kernel(inline="always")
def _length_class(length: int) -> int:
    return length if length < 8 else 4 + length // 2 if length < 16 else 8 + length // 4


@kernel()
def _keys(letters: Codes, count: int, with_pairs: bool, keys: Offsets) -> int:
    """Write the keys of the whole name, its consonants, its triples and then its pairs."""
    whole, consonants, last_class = 2, 3, 0
    for letter in letters[:count]:
        whole = _mix(whole, letter)
        letter_class = _CLASSES[letter] if letter < 128 else letter
        if letter_class != 0 and letter_class != last_class:
            consonants = _mix(consonants, letter_class)
        last_class = letter_class
    keys[0], keys[1] = whole, consonants
    written = 2
    for width in range(3, 1 if with_pairs else 2, -1):
        for start in range(-1, count + 2 - width):
            key, is_readable = width + 2, True
            for i in range(start, start + width):
                letter = letters[i] if 0 <= i < count else _EDGE
                key, is_readable = _mix(key, letter), is_readable and letter != WILD
            keys[written] = key
            written += is_readable
    return written


@kernel()
def _keys_of_names(data: Bytes, offsets: Offsets, first: int, last: int) -> tuple[Keys, Keys]:
    room = 2 * (offsets[last] - offsets[first]) + 4 * (last - first)
    filed, numbers = np.empty(room, np.uint32), np.empty(room, np.uint32)
    letters, keys = np.empty(LONGEST, np.uint32), np.empty(_MOST_KEYS, np.int64)
    written = 0
    for name in range(first, last):
        count = read_letters(data, offsets[name], offsets[name + 1], letters)
        for key in keys[: _keys(letters, count, count <= _LONGEST_WITH_PAIRS, keys)]:
            filed[written], numbers[written] = _mix(key, _length_class(count)), name
            written += 1
    return filed[:written], numbers[:written]


@kernel()
def probe(data: Bytes, offsets: Offsets, list_count: int) -> tuple[Ids, Ids]:
    """The lists that spellings look in, end to end, and a row for each search among one length.

    A row has the spelling, its number of lists, and about how many keys the two names have in all.
    """
    searches = np.empty(((len(offsets) - 1) * _MOST_LENGTH_CLASSES, 3), np.intp)
    lists = np.empty(len(searches) * _MOST_KEYS, np.intp)
    letters, keys = np.empty(LONGEST, np.uint32), np.empty(_MOST_KEYS, np.int64)
    searched, listed = 0, 0
    for query in range(len(offsets) - 1):
        count, last_class = read_letters(data, offsets[query], offsets[query + 1], letters), -1
        for length in range(max(1, count - 1 - count // 4), count + 3 + count // 4 if count else 0):
            if _length_class(length) == last_class:
                continue
            last_class, with_pairs = _length_class(length), length <= _LONGEST_WITH_PAIRS
            key_count = _keys(letters, count, with_pairs, keys)
            for i in range(key_count):
                lists[listed + i] = _mix(keys[i], last_class) & list_count - 1
            searches[searched, 0], searches[searched, 1] = query, key_count
            searches[searched, 2] = (count + length) * (2 if with_pairs else 1)
            searched, listed = searched + 1, listed + key_count
    return lists[:listed], searches[:searched]
