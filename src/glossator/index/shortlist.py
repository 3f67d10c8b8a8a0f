"""Finds the names that resemble a garbled spelling, without scanning them all.

A name is filed under its letter pairs and triples and under its consonants, together with its
length. A query counts the keys that it shares with names of similar length, and the best of those
are ranked by edit distance.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Strings, decode, keep_best
from glossator.index.inversion import bucket_count, invert
from glossator.index.keys import Keys
from glossator.jit import kernel
from glossator.text.tokens import Codes

LONGEST = 64  # letters compared; they fit one machine word
_MOST_KEYS = 2 * LONGEST + 8
_LONGEST_WITH_PAIRS = 11  # longer names are told apart by their triples alone
_LIST_LIMIT = 3000  # of a longer list only the commonest names are read, so that time is bounded
_FOUND = 1 << 17
_COMPARED = 400  # by edit distance, or 30 for each name asked for if that is fewer
_WHOLE_NAME_VOTES = 3  # for the two keys that stand for a whole name
_EDIT = 4  # in steps of obscurity
_WILD = 0
_EDGE = 1

Bytes = NDArray[np.uint8]
Offsets = NDArray[np.int64]
Numbers = NDArray[np.int32]
Votes = NDArray[np.uint16]


def _consonant_classes() -> Codes:
    """Letters that sound alike share a class; vowels and h, w and y have none."""
    classes = np.arange(128, dtype=np.uint32)
    for number, letters in enumerate(("aeiouhwy", "bp", "fv", "ckqsxz", "gj", "dt", "mn")):
        classes[[ord(letter) for letter in letters]] = number
    return classes


_CLASSES = _consonant_classes()
_OBSCURITY = np.log2(np.arange(1, 8193)).astype(np.uint8)


@dataclass(frozen=True)
class Shortlist:
    """Inverted lists over folded names, which come commonest first."""

    names: Strings
    offsets: Offsets
    lists: Keys

    @classmethod
    def of(cls, names: Sequence[str]) -> Shortlist:
        """One in memory."""
        strings = Strings.of(names)
        lengths, slices = file_names(strings)
        offsets, lists = np.concatenate([[0], lengths.cumsum()]), np.concatenate(list(slices))
        offsets.setflags(write=False)
        lists.setflags(write=False)
        return cls(strings, offsets, lists)

    def nearest(self, spellings: Sequence[str], most: int) -> tuple[Numbers, Numbers]:
        """For each folded spelling, a row of names' numbers and a row of their edit distances.

        Rows are best first and padded with -1; a far commoner name may come before a nearer one.
        Distances ignore spaces and punctuation, and a wildcard matches any letter.
        """
        queries, names = Strings.of(spellings), self.names
        return _nearest(
            queries.data, queries.offsets, names.data, names.offsets, self.offsets, self.lists, most
        )


def file_names(names: Strings) -> tuple[Offsets, Iterator[Keys]]:
    """The lengths and the contents of a Shortlist's lists."""
    return invert(partial(_postings, names), bucket_count(len(names.data)))


def _postings(names: Strings) -> Iterator[tuple[Keys, Keys]]:
    for first in range(0, len(names), 500_000):
        yield _keys_of_names(names.data, names.offsets, first, min(first + 500_000, len(names)))


@kernel()
def _letters(data: Bytes, start: int, end: int, letters: Codes) -> int:
    """As `decode`, without spaces and punctuation, and with every wildcard as `_WILD`."""
    count = 0
    for i in range(decode(data, start, end, letters)):
        code = letters[i]
        is_wild = code == 35 or code == 63 or code == 95 or code == 42 or code == 0xFFFD  # #?_*
        if is_wild or code > 127 or 97 <= code <= 122 or 48 <= code <= 57:
            letters[count] = _WILD if is_wild else code
            count += 1
    return count


@kernel(inline="always")
def _mix(state: int, value: int) -> int:
    state = ((state ^ value) * 0x2C1B3C6D + 0x297A2D39) & 0xFFFFFFFF
    return state ^ state >> 15


@kernel(inline="always")
def _length_class(length: int) -> int:
    return length if length < 8 else 4 + length // 2 if length < 16 else 8 + length // 4


@kernel(inline="always")
def _obscurity(name: int) -> int:
    """Rises by one each time a name's rank doubles."""
    return int(_OBSCURITY[min(name >> 8, len(_OBSCURITY) - 1)])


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
                key, is_readable = _mix(key, letter), is_readable and letter != _WILD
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
        count = _letters(data, offsets[name], offsets[name + 1], letters)
        for key in keys[: _keys(letters, count, count <= _LONGEST_WITH_PAIRS, keys)]:
            filed[written], numbers[written] = _mix(key, _length_class(count)), name
            written += 1
    return filed[:written], numbers[:written]


@kernel()
def _gather(
    letters: Codes,
    count: int,
    offsets: Offsets,
    lists: Keys,
    votes: Votes,
    zero: int,
    found: Offsets,
) -> int:
    """Write the names that share a good part of the query's keys, and give their number.

    Each is written with its dissimilarity in the high bits. Votes count from `zero`, which rises
    with each query, so that they needn't be cleared.
    """
    keys = np.empty(_MOST_KEYS, np.int64)
    written, last_class = 0, -1
    for length in range(max(1, count - 1 - count // 4), count + 3 + count // 4):
        if _length_class(length) == last_class:
            continue
        last_class = _length_class(length)
        with_pairs = length <= _LONGEST_WITH_PAIRS
        key_count = _keys(letters, count, with_pairs, keys)
        enough, first = zero + max(1, (key_count - 2) // 6), written
        for i in range(key_count):
            bucket = _mix(keys[i], last_class) & len(offsets) - 2
            weight = _WHOLE_NAME_VOTES if i < 2 else 1
            for number in lists[offsets[bucket] : offsets[bucket + 1]][:_LIST_LIMIT]:
                name = np.uint64(min(number, len(votes) - 1))  # a damaged list must do no harm
                before = max(votes[name], zero)
                votes[name], found[np.uint64(written)] = before + weight, name
                written += (before < enough) & (before + weight >= enough) & (written < _FOUND - 1)
        scale = 200 / ((count + length) * (2 if with_pairs else 1) + 4 * _WHOLE_NAME_VOTES)
        for i in range(first, written):
            unshared = max(0, 100 - int(scale * max(0, votes[found[i]] - zero)))
            found[i] |= unshared + 3 * _obscurity(found[i]) << 32
    return written


@kernel()
def _keep_similar(found: Offsets, most: int) -> int:
    """Move the `most` least dissimilar names to the front, by a histogram, and count them."""
    histogram = np.zeros(200, np.int64)
    for item in found:
        histogram[item >> 32] += 1
    cut, below = 0, 0
    while cut < 199 and below + histogram[cut] < most:
        below, cut = below + histogram[cut], cut + 1
    kept, ties = 0, most - below
    for item in found:
        if item >> 32 < cut or (item >> 32 == cut and ties > 0):
            ties -= item >> 32 == cut
            found[kept] = item & 0xFFFFFFFF
            kept += 1
    return kept


@kernel()
def _distance(places: Offsets, count: int, letters: Codes) -> int:
    """Edit distance with transpositions, a column to a machine word (Hyyrö 2003).

    `places[letter % 256]` has a bit for each place of the query that matches the letter.
    """
    up, down, diagonal, previous, distance = -1, 0, 0, 0, count
    for letter in letters:
        matches = places[letter & 255]
        swaps = (~diagonal & matches) << 1 & previous
        diagonal = ((matches & up) + up ^ up) | matches | down | swaps
        right, left = down | ~(diagonal | up), diagonal & up
        distance += (right >> count - 1 & 1) - (left >> count - 1 & 1)
        right = right << 1 | 1
        up, down, previous = left << 1 | ~(diagonal | right), right & diagonal, matches
    return distance


@kernel()
def _nearest(
    queries: Bytes,
    query_offsets: Offsets,
    names: Bytes,
    name_offsets: Offsets,
    offsets: Offsets,
    lists: Keys,
    most: int,
) -> tuple[Numbers, Numbers]:
    nearest = np.full((len(query_offsets) - 1, most), -1, np.int32)
    distances = np.full(nearest.shape, -1, np.int32)
    votes, found = np.zeros(len(name_offsets) - 1, np.uint16), np.empty(_FOUND, np.int64)
    letters, places = np.empty(LONGEST, np.uint32), np.empty(256, np.int64)
    for query in range(len(nearest) if len(votes) else 0):
        count = _letters(queries, query_offsets[query], query_offsets[query + 1], letters)
        places[:] = 0
        for i in range(count):
            for letter in range(256) if letters[i] == _WILD else range(letters[i], letters[i] + 1):
                places[letter & 255] |= 1 << i
        zero = query % 255 * 256
        if query and not zero:
            votes[:] = 0
        gathered = _gather(letters, count, offsets, lists, votes, zero, found) if count else 0
        best, merits = nearest[query], np.full(most, -np.inf)
        for name in found[: _keep_similar(found[:gathered], max(min(_COMPARED, 30 * most), most))]:
            length = _letters(names, name_offsets[name], name_offsets[name + 1], letters)
            cost = _EDIT * _distance(places, count, letters[:length]) + _obscurity(name)
            merit = -cost - name / len(votes)  # of two equals, the commoner
            if merit > merits[-1] and name not in best:  # two lengths' keys can share a list
                keep_best(best, merits, name, merit)
        for i in range(most):
            if best[i] >= 0:
                distances[query, i] = (int(-merits[i]) - _obscurity(best[i])) // _EDIT
    return nearest, distances
