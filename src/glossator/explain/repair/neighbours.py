"""Finds the common words within two edits of a word, in microseconds.

Two words are close if deleting letters from both leaves the same (Garbe's symmetric deletion).
Unlike the index's shortlist, this is sure to find "in" for "tn", and is quick enough to run on
every word of a text.
"""

from __future__ import annotations

import numpy as np

from glossator.arrays import Ids, Strings, keep_best
from glossator.index.inversion import bucket_count, invert
from glossator.index.keys import Keys
from glossator.jit import kernel
from glossator.text.garbling.confusions import Costs, cost_table, garbling_cost, new_scratch
from glossator.text.garbling.letter_model import Floats
from glossator.text.tokens import Codes

_PREFIX = 10  # letters that the keys cover
_MOST_KEYS = 1 + _PREFIX * (_PREFIX + 1) // 2
_FILED_DEEPLY = 25_000  # rarer words are filed with one deletion only
_RARE = -12.0  # commoner words are looked up with one deletion only
_LEAST_COSTS = (2.0, 2.0, 5.0)  # by the number of deletions
# A posting is a word's number, then two bits for its deletions, then the key's highest bits.
_CHECK_BITS = 12
_KEPT = 8
_BELOW_OWN, _BELOW_BEST = 5.5, 6.5  # in nats; context seldom makes up for more


class Neighbours:
    """Folded words, commonest first, with their log probabilities."""

    def __init__(self, words: Strings, priors: Floats) -> None:
        self._words, self._priors = words, priors
        postings = _postings(words.data, words.offsets)
        lengths, slices = invert(lambda: [postings], bucket_count(len(postings[0])))
        self._offsets = np.concatenate([[0], lengths.cumsum()])
        self._lists = np.concatenate(list(slices))
        self._costs = np.minimum(cost_table("ocr"), cost_table("typing"))

    def likeliest(self, queries: Strings, priors: Floats) -> tuple[Ids, Floats]:
        """For each query, a row of the words that may have been garbled into it, padded with -1.

        Also gives the best one's log P(word) + log P(query | word). `priors` are the queries' own.
        """
        return _likeliest(
            (queries.data, queries.offsets, priors),
            (self._words.data, self._words.offsets, self._priors),
            self._offsets,
            self._lists,
            (self._costs, new_scratch()),
        )


@kernel(inline="always")
def _key_without(word: Codes, first: int, second: int) -> int:
    key = 1
    for i in range(len(word)):
        if i != first and i != second:
            key = (key + word[i]) * 0x2545F4914F6CDD1D
    return key >> 32 & 0xFFFFFFFF


@kernel()
def _deletion_keys(word: Codes, is_deep: bool, keys: Keys) -> int:
    """Write the hash of the word without none, one and, if `is_deep`, two of its letters."""
    prefix, written = word[:_PREFIX], 0
    for first in range(-1, len(prefix)):
        keys[written] = _key_without(prefix, first, -1)
        written += 1
    for first in range(len(prefix) if is_deep else 0):
        for second in range(first):
            keys[written] = _key_without(prefix, first, second)
            written += 1
    return written


@kernel(inline="always")
def _deletions(key_number: int, length: int) -> int:
    return (key_number > 0) + (key_number > min(length, _PREFIX))


@kernel()
def _postings(codes: Codes, bounds: Ids) -> tuple[Keys, Keys]:
    count = len(bounds) - 1
    room = min(count, _FILED_DEEPLY) * _MOST_KEYS + count * (_PREFIX + 1)
    keys, words, written = np.empty(room, np.uint32), np.empty(room, np.uint32), 0
    for word in range(count):
        letters = codes[bounds[word] : bounds[word + 1]]
        added = _deletion_keys(letters, word < _FILED_DEEPLY, keys[written:])
        for i in range(added):
            check = keys[written + i] >> 32 - _CHECK_BITS
            words[written + i] = (word << 2 | _deletions(i, len(letters))) << _CHECK_BITS | check
        written += added
    return keys[:written], words[:written]


@kernel()
def _likeliest(
    queries: tuple[Codes, Ids, Floats],
    words: tuple[Codes, Ids, Floats],
    offsets: Ids,
    lists: Keys,
    channel: tuple[Costs, Costs],
) -> tuple[Ids, Floats]:
    (query_codes, query_bounds, own_priors), (codes, bounds, priors) = queries, words
    table, scratch = channel
    found = np.full((len(own_priors), _KEPT), -1, np.intp)
    scores = np.full(found.shape, -np.inf, np.float32)
    keys, last_query = np.empty(_MOST_KEYS, np.uint32), np.full(len(priors), -1, np.int32)
    for query, own in enumerate(own_priors):
        observed = query_codes[query_bounds[query] : query_bounds[query + 1]]
        floor = own - _BELOW_OWN
        for i, key in enumerate(keys[: _deletion_keys(observed, own < _RARE, keys)]):
            bucket, deletions = key & len(offsets) - 2, _deletions(i, len(observed))
            for posting in lists[offsets[bucket] : offsets[bucket + 1]]:
                if posting & (1 << _CHECK_BITS) - 1 != key >> 32 - _CHECK_BITS:
                    continue
                word = posting >> _CHECK_BITS + 2
                if priors[word] - _LEAST_COSTS[deletions] < floor:
                    break
                least = _LEAST_COSTS[posting >> _CHECK_BITS & 3]
                if last_query[word] == query or priors[word] - least < floor:
                    continue
                last_query[word] = query
                clean = codes[bounds[word] : bounds[word + 1]]
                cost = garbling_cost(observed, clean, table, scratch)
                if cost > 0 and priors[word] - cost > floor:
                    keep_best(found[query], scores[query], word, priors[word] - cost)
                    floor = max(floor, scores[query, _KEPT - 1], scores[query, 0] - _BELOW_BEST)
        found[query][scores[query] < floor] = -1
    return found, scores[:, 0]
