"""The build's second stage: the shards become the index's arrays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from glossator.index import packing, pairs, profiles
from glossator.index.array_folder import PIECE, ArrayFolder
from glossator.index.build.columns import number_column, numbers, row_column, runs
from glossator.index.build.database import Database
from glossator.index.build.mentions import Mentions, ShardTokens
from glossator.index.build.shards import Shard
from glossator.index.contexts import StoredContexts
from glossator.index.inversion import bucket_count, invert
from glossator.index.keys import Keys
from glossator.index.name_keys import file_names
from glossator.index.phrases import PhraseCounter
from glossator.index.shortlist import LIST_LIMIT

_MENTIONS_PER_LINK = 4
_NAMES_COUNTED = 1 << 22  # in one pass over the corpus, which takes up to 1 GB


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
        self._write("targets", "SELECT target AS whole, entry FROM targets ORDER BY target")
        self._pack_titles("targets", "title")

    def write_names(self) -> None:
        self.database.find_senses()
        for batch in self.database.stream("SELECT name, senses FROM names ORDER BY number"):
            self._append("names.name", batch[0])
            self.arrays.append_lengths("names.senses", numbers(batch[1], np.uint32))
        self._write(
            "senses",
            """SELECT entry, senses.links, capitalised, is_title, spelling AS whole
               FROM senses JOIN names USING (name) ORDER BY number, senses.links DESC, entry""",
        )
        entries, links = self.arrays.read("senses.entry"), self.arrays.read("senses.links")
        best = np.zeros(entries.max() + 1, np.int64)
        for first in range(0, len(entries), PIECE):
            senses = np.arange(first, min(first + PIECE, len(entries)))
            np.maximum.at(best, entries[senses], links[senses].astype(np.int64) << 32 | senses)
        self.arrays.append_numbers("entries.usual_sense", best.astype(np.uint32))
        self._count_names()
        self._pack_titles("senses", "spelling")

    def write_counts(self) -> None:
        self._write(
            "words",
            """SELECT key, least(greatest(sum(count), 1), 4294967295)::UINTEGER AS count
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
        packing.write_pairs(self.arrays, sketch)
        pieces = (
            {"entry": number_column(of), "draw": number_column(draws), "context": row_column(rows)}
            for of, draws, rows in mentions.draw(self._tokens(), self.seed)
        )
        self.database.add_table("mentions", pieces)

    def _count_names(self) -> None:
        """A name is looked for in the spelling of its commonest sense."""
        senses, links = self.arrays.read("names.senses.offsets"), self.arrays.read("senses.links")
        for first in range(0, len(senses) - 1, _NAMES_COUNTED):
            own = senses[first : first + _NAMES_COUNTED + 1]
            counter = PhraseCounter(self.arrays.strings("senses.whole").take(own[:-1]))
            for tokens in self._tokens():
                counter.add(tokens.words, tokens.bounds)
            linked = np.add.reduceat(links[own[0] : own[-1]], own[:-1] - own[0])
            self.arrays.append_numbers("names.count", np.maximum(counter.counts(), linked))

    def _pack_titles(self, table: str, column: str) -> None:
        """Replace the column `whole` by one that leaves out the entries' own titles."""
        arrays, whole = self.arrays, f"{table}.whole"
        packing.write_unless_titles(
            arrays, f"{table}.{column}", arrays.strings(whole), arrays.read(f"{table}.entry")
        )
        arrays.discard(whole, f"{whole}.offsets")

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
        if name.endswith(".key"):
            self.arrays.append(name, numbers(column, np.uint32))
        elif pa.types.is_integer(column.type):
            self.arrays.append_numbers(name, numbers(column, str(column.type)))
        else:
            self.arrays.append_runs(name, *runs(column, np.uint8))


def write_shortlist(arrays: ArrayFolder) -> None:
    lists = file_names(arrays.strings("names.name"))
    packing.write_lists(arrays, "names.lists", *lists, LIST_LIMIT)


def write_profiles(arrays: ArrayFolder) -> None:
    """Each entry's profile length, and the lists that lead from a cue to its entries."""
    entries, rarities = np.arange(len(arrays.read("entries.links"))), arrays.read("terms.rarity")
    for portion, found in StoredContexts(arrays.trusted).in_portions(entries):
        lengths, cues, counts = profiles.summarise(
            found.keys, found.offsets, found.bounds, rarities
        )
        arrays.append("entries.length", lengths)
        arrays.append("cue keys", cues)
        arrays.append("cue entries", entries[portion].astype(np.uint32).repeat(counts))

    def postings() -> list[tuple[Keys, Keys]]:
        return [(arrays.read("cue keys"), arrays.read("cue entries"))]

    lists = invert(postings, bucket_count(2 * len(arrays.read("cue keys"))))
    packing.write_lists(arrays, "cues.lists", *lists, packing.CUE_LIST_LIMIT)
    arrays.discard("cue keys", "cue entries")
