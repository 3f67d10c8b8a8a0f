"""Finds the names that resemble a garbled spelling, without scanning them all.

A query counts the keys that it shares with names of similar length, and the best of those are
ranked by edit distance.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids, Strings, keep_best
from glossator.index.checked import CheckedArray, Runs
from glossator.index.name_keys import (
    LONGEST,
    WHOLE_NAME_KEYS,
    WILD,
    Bytes,
    Offsets,
    file_names,
    probe,
    read_letters,
)
from glossator.index.varints import Units, encode_gaps, read
from glossator.jit import kernel
from glossator.text.tokens import Codes

LIST_LIMIT = 3000  # of a longer list only the commonest names are kept, so that time is bounded
_AT_ONCE = 255  # queries; each has its own range of 256 among the values that votes can take
_FOUND = 1 << 17
_MOST_DISSIMILARITY = 199
_NAME_BITS = 32  # a name that was found has its dissimilarity above these
_COMPARED = 400  # by edit distance, or 30 for each name asked for if that is fewer
_WHOLE_NAME_VOTES = 3  # for the two keys that stand for a whole name
_EDIT = 4  # in steps of obscurity

Numbers = NDArray[np.int32]
Votes = NDArray[np.uint16]


_OBSCURITY = np.log2(np.arange(1, 8193)).astype(np.uint8)


@dataclass(frozen=True)
class Shortlist:
    """Inverted lists over folded names, which come commonest first."""

    names: Runs
    lists: Runs  # of the steps from one name's number to the next

    @classmethod
    def of(cls, names: Sequence[str]) -> Shortlist:
        """One in memory."""
        strings = Strings.of(names)
        lengths, slices = file_names(strings)
        units, sizes = encode_gaps(np.concatenate(list(slices)), lengths, LIST_LIMIT)
        return cls(
            Runs(CheckedArray(strings.data), CheckedArray(strings.offsets)),
            Runs(CheckedArray(units), CheckedArray(np.r_[0, sizes.cumsum()])),
        )

    def nearest(self, spellings: Sequence[str], most: int) -> tuple[Numbers, Numbers]:
        """For each folded spelling, a row of names' numbers and a row of their edit distances.

        Rows are best first and padded with -1; a far commoner name may come before a nearer one.
        Distances ignore spaces and punctuation, and a wildcard matches any letter.
        """
        nearest, distances = np.full((2, len(spellings), most), -1, np.int32)
        compared = max(min(_COMPARED, 30 * most), most)
        for first in range(0, len(spellings) if len(self.names) else 0, _AT_ONCE):
            part = slice(first, first + _AT_ONCE)
            queries = Strings.of(spellings[part])
            lists, searches = probe(queries.data, queries.offsets, len(self.lists))
            similar, bounds = _similar(
                searches, *self.lists.locate(lists), len(queries), len(self.names), compared
            )
            _rank(
                queries.data, queries.offsets, similar, bounds, *self.names.locate(similar),
                len(self.names), nearest[part], distances[part],
            )  # fmt: skip
        return nearest, distances


@kernel(inline="always")
def _obscurity(name: int) -> int:
    """Rises by one each time a name's rank doubles."""
    return int(_OBSCURITY[min(name >> 8, len(_OBSCURITY) - 1)])


@kernel()
def _similar(
    searches: Ids, units: Units, starts: Ids, ends: Ids, queries: int, names: int, most: int
) -> tuple[Ids, Ids]:
    """For each query, the `most` names that share most keys with it; and where each's begin."""
    similar, bounds = np.empty(queries * most, np.intp), np.zeros(queries + 1, np.intp)
    votes, found = np.zeros(names, np.uint16), np.empty(_FOUND, np.int64)
    search, listed = 0, 0
    for query in range(queries):
        zero, count = query * 256, 0  # votes count from here, so that they needn't be cleared
        while search < len(searches) and searches[search, 0] == query:
            first, last = listed, listed + searches[search, 1]
            new = _vote(units, starts[first:last], ends[first:last], votes, zero, found[count:])
            _mark_dissimilarity(found[count : count + new], votes, zero, searches[search, 2])
            search, listed, count = search + 1, last, count + new
        bounds[query + 1] = bounds[query] + _keep_similar(
            found[:count], most, similar[bounds[query] :]
        )
    return similar[: bounds[-1]], bounds


@kernel()
def _vote(units: Units, starts: Ids, ends: Ids, votes: Votes, zero: int, found: Offsets) -> int:
    """Write the names that are in a good part of the lists, and give their number."""
    enough, written = zero + max(1, (len(starts) - WHOLE_NAME_KEYS) // 6), 0
    room = len(found) - 1
    for i in range(len(starts)):
        weight = _WHOLE_NAME_VOTES if i < WHOLE_NAME_KEYS else 1
        at, end, name = starts[i], ends[i], 0
        while at < end:
            step, at = read(units, at)
            name += step
            before = max(votes[np.uint64(name)], zero)
            votes[np.uint64(name)], found[np.uint64(written)] = before + weight, name
            written += (before < enough) & (before + weight >= enough) & (written < room)
    return written


@kernel()
def _mark_dissimilarity(found: Offsets, votes: Votes, zero: int, keys: int) -> None:
    """The percentage of the two names' `keys` that they don't share, and more for a rare name."""
    scale = 200 / (keys + 2 * WHOLE_NAME_KEYS * _WHOLE_NAME_VOTES)
    for i in range(len(found)):
        unshared = max(0, 100 - int(scale * max(0, votes[found[i]] - zero)))
        found[i] |= unshared + 3 * _obscurity(found[i]) << _NAME_BITS


@kernel()
def _keep_similar(found: Offsets, most: int, similar: Ids) -> int:
    """Write the `most` least dissimilar names, by a histogram, and count them."""
    histogram = np.zeros(_MOST_DISSIMILARITY + 1, np.int64)
    for item in found:
        histogram[item >> _NAME_BITS] += 1
    cut, below = 0, 0
    while cut < _MOST_DISSIMILARITY and below + histogram[cut] < most:
        below, cut = below + histogram[cut], cut + 1
    kept, ties = 0, most - below
    for item in found:
        if item >> _NAME_BITS < cut or (item >> _NAME_BITS == cut and ties > 0):
            ties -= item >> _NAME_BITS == cut
            similar[kept] = item & (1 << _NAME_BITS) - 1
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
def _rank(
    queries: Bytes,
    query_offsets: Offsets,
    similar: Ids,
    bounds: Ids,
    names: Bytes,
    starts: Ids,
    ends: Ids,
    name_count: int,
    nearest: Numbers,
    distances: Numbers,
) -> None:
    """Fill each query's rows with the best of its similar names."""
    letters, places = np.empty(LONGEST, np.uint32), np.empty(256, np.int64)
    for query in range(len(nearest)):
        count = read_letters(queries, query_offsets[query], query_offsets[query + 1], letters)
        places[:] = 0
        for i in range(count):
            for letter in range(256) if letters[i] == WILD else range(letters[i], letters[i] + 1):
                places[letter & 255] |= 1 << i
        best, merits = nearest[query], np.full(nearest.shape[1], -np.inf)
        for at in range(bounds[query], bounds[query + 1]):
            name, length = similar[at], read_letters(names, starts[at], ends[at], letters)
            cost = _EDIT * _distance(places, count, letters[:length]) + _obscurity(name)
            merit = -cost - name / name_count  # of two equals, the commoner
            if merit > merits[-1] and name not in best:  # two lengths' keys can share a list
                keep_best(best, merits, name, merit)
        for i in range(len(best)):
            if best[i] >= 0:
                distances[query, i] = (int(-merits[i]) - _obscurity(best[i])) // _EDIT
