"""Draws each entry's contexts, and stores them with the stretches of text that they reach."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from pathlib import Path

import numpy as np
import pyarrow as pa

from glossator.arrays import Array
from glossator.index.array_folder import ArrayFolder
from glossator.index.build.columns import binary_column, number_column, numbers, row_column, runs
from glossator.index.build.database import Database
from glossator.index.build.mentions import ShardTokens
from glossator.index.contexts import ContextWriter
from glossator.index.rows import PLACED_ROW, padded_terms

Piece = dict[str, pa.Array]


def write_contexts(
    database: Database, arrays: ArrayFolder, shards: Sequence[Path], cap: int
) -> int:
    """Give their number. They are sorted by entry to be drawn, by shard to be stored, and back."""
    entry_count = database.count("SELECT count(*) FROM entries")
    database.add_table("drawn", _drawn(database, entry_count, cap))
    database.add_table("records", _records(database, ContextWriter(arrays), shards))
    sizes = np.zeros(entry_count, np.int64)
    for batch in database.stream("SELECT entry, record FROM records ORDER BY entry, place"):
        units, lengths = runs(batch[1], np.uint16)
        np.add.at(sizes, numbers(batch[0], np.uint32), lengths)
        arrays.append("entries.contexts", units)
    arrays.append_lengths("entries.contexts", sizes)
    return database.count("SELECT count(*) FROM records")


def _drawn(database: Database, entry_count: int, cap: int) -> Iterator[Piece]:
    """Each entry's lowest draws. Those that are far too high aren't even sorted."""
    counts = np.zeros(entry_count, np.int64)
    for batch in database.stream(
        f"""SELECT entry, file, context FROM (
                SELECT entry, draw, file, context FROM contexts JOIN targets USING (target)
                WHERE draw * links < {2 * cap + 50}
                UNION ALL SELECT entry, draw, file, context FROM mentions
            ) ORDER BY entry, draw, file"""
    ):
        entries = numbers(batch[0], np.uint32)
        places = counts[entries] + np.arange(len(entries)) - entries.searchsorted(entries)
        is_kept = places < cap
        np.add.at(counts, entries[is_kept], 1)
        yield {
            "entry": number_column(entries[is_kept]),
            "place": number_column(places[is_kept].astype(np.uint32)),
            "shard": number_column(numbers(batch[1], np.uint32)[is_kept]),
            "context": row_column(_placed_rows(batch[2])[is_kept]),
        }


def _records(database: Database, writer: ContextWriter, shards: Sequence[Path]) -> Iterator[Piece]:
    for shard, parts in groupby(_parts_by_shard(database), itemgetter(0)):
        entries, places, rows = map(np.concatenate, zip(*(part for _, part in parts), strict=True))
        tokens = ShardTokens.load(shards[shard])
        units, lengths = writer.records(padded_terms(tokens.terms, tokens.bounds), rows)
        yield {
            "entry": number_column(entries),
            "place": number_column(places),
            "record": binary_column(units, lengths),
        }


def _parts_by_shard(database: Database) -> Iterator[tuple[int, list[Array]]]:
    for batch in database.stream("SELECT shard, entry, place, context FROM drawn ORDER BY shard"):
        shards, entries, places = (numbers(batch[column], np.uint32) for column in range(3))
        columns = (entries, places, _placed_rows(batch[3]))
        for first, last in pairwise([*np.unique(shards, return_index=True)[1], len(shards)]):
            yield int(shards[first]), [column[first:last] for column in columns]


def _placed_rows(column: pa.Array) -> Array:
    return runs(column, np.uint32)[0].reshape(-1, PLACED_ROW)
