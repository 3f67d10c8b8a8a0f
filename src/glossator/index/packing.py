"""Writes plain strings, lists and pair counts in the shorter forms in which they are stored."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from glossator.arrays import Array, Ids, Strings
from glossator.index import varints
from glossator.index.array_folder import PIECE, ArrayFolder
from glossator.index.keys import Keys
from glossator.index.pairs import HALF_BYTE, Sketch
from glossator.jit import kernel

CUE_LIST_LIMIT = 500  # a cue leads only to the most linked of its entries


def write_lists(
    arrays: ArrayFolder, name: str, lengths: Array, slices: Iterable[Keys], most: int
) -> None:
    """The first `most` numbers of each rising list. Each slice holds some whole lists."""
    starts, first = np.r_[0, lengths.cumsum()], 0
    for lists in slices:
        last = int(starts.searchsorted(starts[first] + len(lists), "right")) - 1
        arrays.append_runs(name, *varints.encode_gaps(lists, lengths[first:last], most))
        first = last


def write_pairs(arrays: ArrayFolder, sketch: Sketch) -> None:
    """Half a byte for each cell, and a list of the few cells that need more."""
    for first in range(0, len(sketch), PIECE):
        cells = sketch[first : first + PIECE]
        halves, large = np.minimum(cells, HALF_BYTE), np.flatnonzero(cells >= HALF_BYTE)
        arrays.append("pairs.cells", halves[::2] | halves[1::2] << 4)
        arrays.append("pairs.large_cells", (first + large).astype(np.uint32))
        arrays.append("pairs.large_counts", cells[large])


def write_unless_titles(arrays: ArrayFolder, name: str, strings: Strings, entries: Array) -> None:
    """The strings, with an empty one for each that is the title of its entry."""
    titles = arrays.strings("entries.title")
    for first in range(0, len(strings) or 1, PIECE):
        offsets, own = strings.offsets[first : first + PIECE + 1], entries[first : first + PIECE]
        starts, ends = titles.offsets[own], titles.offsets[own + 1]
        is_kept = ~_are_equal(strings.data, offsets, titles.data, starts, ends)
        data, lengths = strings.data[offsets[0] : offsets[-1]], np.diff(offsets)
        arrays.append_runs(name, data[is_kept.repeat(lengths)], lengths * is_kept)


@kernel()
def _are_equal(data: Array, offsets: Ids, others: Array, starts: Ids, ends: Ids) -> Array:
    are_equal = np.empty(len(starts), np.bool_)
    for i in range(len(starts)):
        length, same = offsets[i + 1] - offsets[i], 0
        if length == ends[i] - starts[i]:
            while same < length and data[offsets[i] + same] == others[starts[i] + same]:
                same += 1
        are_equal[i] = same == length
    return are_equal
