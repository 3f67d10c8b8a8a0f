"""Contexts as they are stored. Those of neighbouring links overlap, so they share their terms.

`contexts.terms` holds each stretch of text that some context reaches, once, with every term as its
rank by frequency. A context is a record of seven numbers that points into it.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from glossator.arrays import Array, Ids
from glossator.index import varints
from glossator.index.array_folder import ArrayFolder
from glossator.index.checked import Arrays, Runs
from glossator.index.keys import BLANK, Keys
from glossator.index.rows import (
    FIRST,
    HEADER,
    KIND,
    LAST,
    MARKS,
    MENTION,
    PUNCTUATION,
    SHAPES,
    SIDE,
    WORDS,
)
from glossator.index.varints import Units, read
from glossator.jit import kernel

# A record: its style, the ranks of its four words, and the unit at which its terms start. The last
# number is the units that the anchor takes between the two sides, or a whole text's count of terms.
_STYLE, _WORDS, _START, _EXTENT, _RECORD = 0, slice(1, 5), 5, 6, 7
# A style numbers the header's other columns together, by the values that each can take.
_MARKS, _SHAPES = np.unique([0, *map(ord, f" {PUNCTUATION}")]), np.array([0, *b"0Aa"])
_STYLE_COLUMNS = {KIND: np.arange(4), MARKS: _MARKS, MARKS + 1: _MARKS}
_STYLE_COLUMNS |= {SHAPES: _SHAPES, SHAPES + 1: _SHAPES}
_STYLE_SIZES = [len(values) for values in _STYLE_COLUMNS.values()]
_MOST_UNITS_A_RANK = 2
_PORTION_UNITS = 1 << 17  # of records, which give about 3 MB of rows


class Contexts(NamedTuple):
    """For kernels. The i-th entry asked for has the contexts `bounds[i]:bounds[i + 1]`."""

    bounds: Ids
    offsets: Ids  # context c is `keys[offsets[c]:offsets[c + 1]]`; see `rows.py`
    keys: Keys


class StoredContexts:
    """Gives entries' contexts as rows."""

    def __init__(self, arrays: Arrays) -> None:
        self._records = Runs.named(arrays, "entries.contexts")
        self._terms = arrays("contexts.terms")
        self._term_keys = arrays("contexts.term_keys")
        self._word_keys = arrays("contexts.word_keys")

    def portions(self, entries: Ids) -> list[slice]:
        """Cuts the entries so that the rows of each portion stay in the processor's cache."""
        portions = self._records.lengths(entries).cumsum() // _PORTION_UNITS
        cuts = [0, *(np.flatnonzero(np.diff(portions)) + 1).tolist(), len(entries)]
        return [slice(first, last) for first, last in pairwise(cuts)]

    def of(self, entries: Ids, most: int | None = None) -> Contexts:
        """Each entry's contexts, or its first `most`."""
        numbers, bounds = varints.decode(*self._records.locate(entries), False)
        records, bounds = numbers.reshape(-1, _RECORD), bounds // _RECORD
        if most is not None:
            counts = np.diff(bounds)
            records = records[np.arange(len(records)) - bounds[:-1].repeat(counts) < most]
            bounds = np.r_[0, np.minimum(counts, most).cumsum()]
        headers = _HEADERS.take(records[:, _STYLE], axis=0)
        headers[:, WORDS:MARKS] = self._word_keys[records[:, _WORDS]]
        starts, extents = records[:, _START].copy(), records[:, _EXTENT].copy()
        is_link = headers[:, KIND] <= MENTION
        sizes = np.where(is_link, 2 * SIDE, extents)
        self._terms.check_runs(starts, starts + _MOST_UNITS_A_RANK * sizes + extents * is_link)
        offsets, ranked = np.r_[0, (sizes + HEADER).cumsum()], self._term_keys
        is_read = np.zeros(ranked.block_count, bool)
        keys = _rows(
            headers, starts, extents, offsets, self._terms.unchecked, ranked.unchecked,
            ranked.block_bits, is_read,
        )  # fmt: skip
        ranked.check_blocks(np.flatnonzero(is_read))
        return Contexts(bounds, offsets, keys)

    def in_portions(self, entries: Ids) -> Iterator[tuple[slice, Contexts]]:
        return ((portion, self.of(entries[portion])) for portion in self.portions(entries))


class ContextWriter:
    """Needs the arrays `words.*` and `terms.*`. The caller sorts the records by entry."""

    def __init__(self, arrays: ArrayFolder) -> None:
        self._arrays, self._written = arrays, 0
        self._words, self._terms = _Ranks(arrays, "word"), _Ranks(arrays, "term")

    def records(self, terms: Keys, placed: Keys) -> tuple[Units, Ids]:
        """Store what the placed rows reach of the terms. Give their records, and each's units."""
        firsts, lasts = placed[:, FIRST].astype(np.intp), placed[:, LAST].astype(np.intp)
        is_link = placed[:, KIND] <= MENTION
        starts = firsts - SIDE * is_link
        opened = np.bincount(np.r_[starts, lasts], minlength=len(terms) + 1)
        ends = np.r_[np.where(is_link, firsts, lasts), lasts + SIDE * is_link]
        is_reached = (opened - np.bincount(ends, minlength=len(opened))).cumsum()[:-1] > 0
        units, places = varints.encode(self._terms.of(terms[is_reached]))
        places = places[np.r_[0, is_reached.cumsum()]]
        records = np.empty((len(placed), _RECORD), np.intp)
        styles = [values.searchsorted(placed[:, at]) for at, values in _STYLE_COLUMNS.items()]
        records[:, _STYLE] = np.ravel_multi_index(styles, _STYLE_SIZES)
        records[:, _WORDS] = self._words.of(placed[:, WORDS:MARKS].flatten()).reshape(-1, 4)
        records[:, _START] = self._written + places[starts]
        records[:, _EXTENT] = np.where(is_link, places[lasts] - places[firsts], lasts - firsts)
        self._arrays.append("contexts.terms", units)
        self._written += len(units)
        units, places = varints.encode(records.ravel())
        return units, np.diff(places[::_RECORD])


class _Ranks:
    """Numbers the words or the terms, commonest first, and stores the key of each number."""

    def __init__(self, arrays: ArrayFolder, kind: str) -> None:
        keys, counts = arrays.read(f"{kind}s.key"), arrays.read(f"{kind}s.count")
        self._keys = np.r_[np.uint32(BLANK), keys[np.argsort(-counts, kind="stable")]]
        self._slots = np.full(2 << len(self._keys).bit_length(), -1, np.int32)
        _ranks(self._keys, self._keys, self._slots, True)
        arrays.append(f"contexts.{kind}_keys", self._keys)

    def of(self, keys: Keys) -> Ids:
        return _ranks(keys, self._keys, self._slots, False)


@kernel()
def _ranks(keys: Keys, ranked: Keys, slots: Array, are_new: bool) -> Ids:
    """Look keys up in an open hash table of ranks, or enter them."""
    ranks = np.empty(len(keys), np.intp)
    for i in range(len(keys)):
        slot = keys[i] & len(slots) - 1
        while slots[slot] >= 0 and ranked[slots[slot]] != keys[i]:
            slot = slot + 1 & len(slots) - 1
        if are_new and slots[slot] < 0:
            slots[slot] = i
        ranks[i] = max(slots[slot], 0)
    return ranks


@kernel()
def _rows(
    headers: Keys,
    starts: Ids,
    extents: Ids,
    offsets: Ids,
    units: Units,
    ranked: Keys,
    block_bits: int,
    is_read: Array,
) -> Keys:
    """The rows end to end. `is_read` gets the blocks of `ranked` that they rest on."""
    keys = np.empty(offsets[-1], np.uint32)
    for row in range(len(headers)):
        first, at = offsets[row], starts[row]
        for column in range(HEADER):
            keys[first + column] = headers[row, column]
        anchor = first + HEADER + SIDE if headers[row, KIND] <= MENTION else -1
        for place in range(first + HEADER, offsets[row + 1]):
            if place == anchor:
                at += extents[row]
            rank, at = read(units, at)
            keys[np.uint64(place)] = ranked[np.uint64(rank)]
            is_read[np.uint64(rank >> block_bits)] = True
    return keys


def _style_headers() -> Keys:
    """For each style, a header without its words."""
    choices = np.indices(_STYLE_SIZES).reshape(len(_STYLE_SIZES), -1)
    headers = np.zeros((choices.shape[1], HEADER), np.uint32)
    for (column, values), chosen in zip(_STYLE_COLUMNS.items(), choices, strict=True):
        headers[:, column] = values[chosen]
    return headers


_HEADERS = _style_headers()
