"""More contexts for entries with few links: the places where their usual names stand unlinked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Array, Ids
from glossator.index.keys import Keys
from glossator.index.phrases import PhraseKeys, extend, phrase_keys
from glossator.index.rows import MENTION, headers, padded_places, placed_rows
from glossator.jit import kernel
from glossator.text.contexts import TokenSpans

_MOST_WORDS = 4
_OPENING, _WHOLE = 1, 2
_PREFIX_BITS = 18
_MOST_MENTIONS_PER_LINK = 200  # a name that is linked more seldom than this is an everyday word


@dataclass(frozen=True)
class ShardTokens:
    """The tokens of a shard, and which of them are in links."""

    words: Keys
    terms: Keys
    bounds: Ids
    is_linked: NDArray[np.bool_]

    @classmethod
    def load(cls, folder: Path) -> ShardTokens:
        with np.load(folder / "tokens.npz") as saved:
            ids = saved["ids"]
            words, terms = saved["word_keys"].take(ids), saved["term_keys"].take(ids)
            return cls(words, terms, saved["bounds"], saved["is_linked"])


class Mentions:
    """Finds names in shards: first to count them, and then to draw `wanted` of each."""

    def __init__(self, names: Sequence[str], entries: Array, links: Array, wanted: Array) -> None:
        phrases, openings = phrase_keys(names)
        self._phrases, firsts = np.unique(phrases, return_index=True)
        self._entries, self._links, self._wanted = entries[firsts], links[firsts], wanted[firsts]
        self._counts = np.zeros(len(firsts), np.int64)
        # By a key's low bits: whether these words may be the opening of a name, or a whole one.
        self._sieve = np.zeros(1 << (16 * len(openings)).bit_length(), np.uint8)
        self._sieve[openings % np.uint64(len(self._sieve))] = _OPENING
        self._sieve[phrases % np.uint64(len(self._sieve))] = _WHOLE
        # By a key's high bits: where among the sorted keys to start looking.
        prefixes = np.arange(1 << _PREFIX_BITS, dtype=np.uint64) << np.uint64(64 - _PREFIX_BITS)
        self._starts = self._phrases.searchsorted(prefixes).astype(np.int32)

    def count(self, tokens: ShardTokens) -> None:
        np.add.at(self._counts, self._find(tokens)[:, 0], 1)

    def draw(self, shards: Iterable[ShardTokens], seed: int) -> Iterator[tuple[Array, Array, Keys]]:
        """For each shard, the entries, the draws and the placed rows of the mentions chosen."""
        chances = self._wanted / np.maximum(self._counts, 1)
        chances[self._counts > _MOST_MENTIONS_PER_LINK * self._links] = 0
        random = np.random.default_rng(seed)
        for tokens in shards:
            found = self._find(tokens)
            names, firsts, lasts = found[random.random(len(found)) < chances[found[:, 0]]].T
            owners = tokens.bounds.searchsorted(firsts, "right") - 1
            spans = TokenSpans(tokens.bounds, owners, firsts, lasts)
            places = padded_places(tokens.terms, spans)
            rows = placed_rows(headers(MENTION, spans, tokens.words), *places)
            # Every link's draw is below 1, so mentions only fill the room that links leave.
            yield self._entries[names], 1 + random.random(len(names)), rows

    def _find(self, tokens: ShardTokens) -> Ids:
        return _find(
            tokens.words, tokens.is_linked, tokens.bounds, self._phrases, self._sieve, self._starts
        )


@kernel()
def _find(
    words: Keys,
    is_linked: NDArray[np.bool_],
    bounds: Ids,
    phrases: PhraseKeys,
    sieve: Array,
    starts: Array,
) -> Ids:
    """A row (name, first token, end token) for each longest unlinked match, left to right."""
    found, count = np.empty((len(words), 3), np.intp), 0
    for text in range(len(bounds) - 1):
        first = bounds[text]
        while first < bounds[text + 1]:
            phrase, end = np.uint64(0), first
            for last in range(first, min(first + _MOST_WORDS, bounds[text + 1])):
                phrase = extend(phrase, words[last])
                hint = sieve[phrase & np.uint64(len(sieve) - 1)]
                if is_linked[last] or not hint:
                    break
                name = (
                    starts[phrase >> np.uint64(64 - _PREFIX_BITS)]
                    if hint == _WHOLE
                    else len(phrases)
                )
                while name < len(phrases) and phrases[name] < phrase:
                    name += 1
                if name < len(phrases) and phrases[name] == phrase:
                    found[count, 0], end = name, last + 1
            if end > first:
                found[count, 1], found[count, 2] = first, end
                count += 1
            first = max(end, first + 1)
    return found[:count]
