"""The build's second stage: the shards become the index's arrays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from glossator.arrays import Array, Strings
from glossator.index import pairs, profiles
from glossator.index.build.columns import number_column, numbers, row_column, runs, write_table
from glossator.index.build.database import Database
from glossator.index.build.mentions import Mentions, ShardTokens
from glossator.index.build.shards import Shard
from glossator.index.format import ArrayFolder
from glossator.index.inversion import bucket_count, invert
from glossator.index.keys import Keys
from glossator.index.shortlist import file_names

_MENTIONS_PER_LINK = 4
_PIECE = 1 << 22  # values of an array that are read back at a time


@dataclass(frozen=True)
class Assembly:
    """Each step appends some arrays. The docs of the format say what they hold."""

    database: Database
    arrays: ArrayFolder
    shards: Sequence[Shard]
    staging: Path  # where the shards are
    cap: int  # contexts an entry
    seed: int

    def write_entries(self) -> None:
        self._write(
            "entries",
            """SELECT title, links, coalesce(url, '') AS url, coalesce(summary, '') AS summary
               FROM entries LEFT JOIN articles USING (title) ORDER BY entry""",
        )
        self._write("targets", "SELECT target AS title, entry FROM targets ORDER BY target")

    def write_names(self) -> None:
        self.database.find_senses()
        for batch in self.database.stream("SELECT name, senses FROM names ORDER BY number"):
            self._append("names.name", batch[0])
            self.arrays.append_lengths("names.senses", numbers(batch[1], np.uint32))
        self._write(
            "senses",
            """SELECT entry, senses.links, capitalised, is_title, spelling
               FROM senses JOIN names USING (name) ORDER BY number, senses.links DESC, entry""",
        )
        entries, links = self.arrays.read("senses.entry"), self.arrays.read("senses.links")
        best = np.zeros(entries.max() + 1, np.int64)
        for first in range(0, len(entries), _PIECE):
            senses = np.arange(first, min(first + _PIECE, len(entries)))
            np.maximum.at(best, entries[senses], links[senses].astype(np.int64) << 32 | senses)
        self.arrays.append("entries.usual_sense", best.astype(np.uint32))

    def write_counts(self) -> None:
        self._write(
            "words",
            """SELECT key, least(sum(count), 4294967295)::UINTEGER AS count
               FROM words GROUP BY key ORDER BY key""",
        )
        self._write(
            "terms",
            """SELECT key, least(sum(count), 4294967295)::UINTEGER AS count,
                      sum(documents)::UINTEGER AS documents, sum(passages)::UINTEGER AS passages
               FROM terms GROUP BY key ORDER BY key""",
        )
        keys, passages = self.arrays.read("terms.key"), sum(s.passages for s in self.shards)
        rarities = profiles.blank_rarities(len(keys), passages)
        found = profiles.rarity(self.arrays.read("terms.passages"), passages)
        np.minimum.at(rarities, keys & len(rarities) - 1, found)
        self.arrays.append("terms.rarity", rarities)

    def write_pairs_and_find_mentions(self) -> None:
        mentions = self._mentions()
        sketch, room = pairs.empty_sketch(sum(s.tokens for s in self.shards)), pairs.MOST_PAIRS
        for tokens in self._tokens():
            mentions.count(tokens)
            pairs.add_pairs(sketch, tokens.words[: max(room, 0)])
            room -= len(tokens.words)
        self.arrays.append("words.pairs", sketch)
        files: list[Path] = []
        for entries, draws, rows in mentions.draw(self._tokens(), self.seed):
            files.append(self.arrays.path.with_name(f"mentions-{len(files)}.parquet"))
            contexts = row_column(rows, np.full(len(rows), rows.shape[1]))
            write_table(
                files[-1], entry=number_column(entries), draw=number_column(draws), context=contexts
            )
        self.database.add_files("mentions", files)

    def write_contexts(self) -> None:
        """Keep each entry's lowest draws. Those that are far too high aren't even sorted."""
        counts = np.zeros(self.database.count("SELECT count(*) FROM entries"), np.int64)
        for batch in self.database.stream(
            f"""SELECT entry, context FROM (
                    SELECT entry, draw, context FROM contexts JOIN targets USING (target)
                    WHERE draw * links < {2 * self.cap + 50}
                    UNION ALL SELECT entry, draw, context FROM mentions
                ) ORDER BY entry, draw"""
        ):
            entries = numbers(batch[0], np.uint32)
            places = counts[entries] + np.arange(len(entries)) - entries.searchsorted(entries)
            is_kept = places < self.cap
            np.add.at(counts, entries[is_kept], 1)
            values, lengths = runs(batch[1], np.uint32)
            self.arrays.append("contexts.row", values[is_kept.repeat(lengths)])
            self.arrays.append_lengths("contexts.row", lengths[is_kept])
        self.arrays.append_lengths("entries.contexts", counts)

    def _mentions(self) -> Mentions:
        """Names that mostly mean one entry, and that are a usual way to refer to it."""
        batches = list(
            self.database.stream(
                f"""SELECT spelling, entry, senses.links,
                        (least(greatest({self.cap} - entries.links::BIGINT, 0),
                               {_MENTIONS_PER_LINK} * entries.links::BIGINT)
                         * senses.links / entries.links)::UINTEGER
                    FROM senses JOIN entries USING (entry) JOIN names USING (name)
                    WHERE senses.links >= greatest(3, entries.links / 5, names.links * 0.6)
                    ORDER BY senses.links DESC, name"""
            )
        )
        columns = (np.concatenate([numbers(b[i], np.uint32) for b in batches]) for i in (1, 2, 3))
        return Mentions([name for batch in batches for name in batch[0].to_pylist()], *columns)

    def _tokens(self) -> Iterator[ShardTokens]:
        return (ShardTokens.load(self.staging / shard.name) for shard in self.shards)

    def _write(self, table: str, query: str) -> None:
        for batch in self.database.stream(query):
            for name, column in zip(batch.schema.names, batch.columns, strict=True):
                self._append(f"{table}.{name}", column)

    def _append(self, name: str, column: pa.Array) -> None:
        if pa.types.is_integer(column.type):
            self.arrays.append(name, numbers(column, str(column.type)))
        else:
            values, lengths = runs(column, np.uint8)
            self.arrays.append(name, values)
            self.arrays.append_lengths(name, lengths)


def write_shortlist(arrays: ArrayFolder) -> None:
    names = Strings(arrays.read("names.name"), arrays.read("names.name.offsets"))
    _write_lists(arrays, "names.lists", *file_names(names))


def write_profiles(arrays: ArrayFolder) -> None:
    """Each entry's profile length, and the lists that lead from a cue to its entries."""
    bounds, rarities = arrays.read("entries.contexts.offsets"), arrays.read("terms.rarity")
    pieces, first = [0], 0
    while first < len(bounds) - 1:
        last = max(first + 1, int(bounds.searchsorted(bounds[first] + _PIECE // 50, "right")) - 1)
        offsets = arrays.read("contexts.row.offsets", bounds[first], bounds[last] + 1)
        lengths, cues, counts = profiles.summarise(
            arrays.read("contexts.row", offsets[0], offsets[-1]),
            offsets - offsets[0],
            bounds[first : last + 1] - bounds[first],
            rarities,
        )
        arrays.append("entries.length", lengths)
        arrays.append("cue keys", cues)
        arrays.append("cue entries", np.arange(first, last, dtype=np.uint32).repeat(counts))
        pieces.append(pieces[-1] + len(cues))
        first = last

    def postings() -> Iterator[tuple[Keys, Keys]]:
        for start, end in pairwise(pieces):
            yield arrays.read("cue keys", start, end), arrays.read("cue entries", start, end)

    _write_lists(arrays, "cues.lists", *invert(postings, bucket_count(2 * pieces[-1])))
    arrays.discard("cue keys")
    arrays.discard("cue entries")


def _write_lists(arrays: ArrayFolder, name: str, lengths: Array, slices: Iterator[Keys]) -> None:
    arrays.append_lengths(name, lengths)
    for lists in slices:
        arrays.append(name, lists)
