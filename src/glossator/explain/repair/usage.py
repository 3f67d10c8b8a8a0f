"""How well a word fits a place, going by the texts themselves and by pairs of adjacent words."""

from __future__ import annotations

import numpy as np

from glossator.arrays import Ids
from glossator.explain.repair.english import PAIR_CORPUS, listed_pair_counts
from glossator.explain.repair.lexicon import UNLISTED
from glossator.explain.repair.vocabulary import Knowledge, Vocabulary
from glossator.explain.repair.words import TextWords
from glossator.index.pairs import add_pairs, empty_sketch, pair_counts
from glossator.text.garbling.letter_model import Floats

# The first five add up to a log probability.
FITS = (
    "prior", "in this text", "in all texts", "pairs seen", "pairs missed",
    "unlisted", "in parts", "in the dictionary",
)  # fmt: skip
_OWN_SHARE = 0.1  # of a word's probability that comes from the texts themselves


class Tally:
    """How often each word occurs in each part of the words. `parts` has each word's."""

    def __init__(self, parts: Ids, ids: Ids) -> None:
        self.parts, self._sizes = parts, np.bincount(parts)
        self.cases, self._counts = np.unique(parts << 32 | ids, return_counts=True)

    def sizes(self, places: Ids) -> Ids:
        return self._sizes[self.parts[places]]

    def counts(self, parts: Ids, ids: Ids) -> Ids:
        wanted = parts << 32 | ids
        found = np.minimum(self.cases.searchsorted(wanted), len(self.cases) - 1)
        return np.where(self.cases[found] == wanted, self._counts[found], 0)


class Usage:
    """With an index, a text's scope is itself. With none, it is all the texts."""

    def __init__(self, words: TextWords, knowledge: Knowledge) -> None:
        self._words, self._knowledge = words, knowledge
        self.in_text = self.in_scope = Tally(words.owners, words.ids)
        if knowledge.index is None:
            self.in_scope = Tally(np.zeros_like(words.owners), words.ids)
            self._own_pairs = empty_sketch(len(words) + 1000)
            add_pairs(self._own_pairs, words.vocabulary.keys[words.ids, 0])

    def fits(self, known: Vocabulary, places: Ids, ids: Ids, *, is_own: bool) -> Floats:
        """The `FITS` of each word of `ids`, were it to stand at its place among the words."""
        priors, fits = known.priors[ids], np.zeros((len(FITS), len(ids)), np.float32)
        fits[0], rarity = priors, np.exp(-np.maximum(priors, -30))
        for row, tally in enumerate(dict.fromkeys([self.in_text, self.in_scope]), 1):
            counts = tally.counts(tally.parts[places], ids) - is_own
            fits[row:3] = np.log1p(_OWN_SHARE * counts / (tally.sizes(places) + 100) * rarity)
        words = self._words
        for side in (0, 1):
            beside = np.clip(places + 2 * side - 1, 0, len(words) - 1)
            exists = (beside != places) & (words.owners[beside] == words.owners[places])
            pair = (ids, words.ids[beside]) if side else (words.ids[beside], ids)
            seen, expected = self._in_sources(known, *pair)
            if self._knowledge.index is None:
                found = pair_counts(self._own_pairs, known.keys[pair[0], 1], known.keys[pair[1], 0])
                others = self.in_scope.counts(np.zeros_like(ids), words.ids[beside]) - 1
                seen += np.clip(found - is_own, 0, np.minimum(counts, others))
                expected += np.minimum(counts * others / len(words), 255)
            fits[3] += exists * np.log(np.maximum(1, (seen + 0.2) / (expected + 0.2)))
            fits[4] += exists * np.log(np.minimum(1, (seen + 1) / (expected + 1)))
        fits[5] = known.listed[ids] == UNLISTED
        fits[6] = known.has_parts[ids] & (fits[5] > 0)
        fits[7] = known.approval[ids]
        return fits

    def _in_sources(self, known: Vocabulary, lefts: Ids, rights: Ids) -> tuple[Floats, Floats]:
        """How often each pair occurs in the index and the word list, and would by chance."""
        seen, expected = np.zeros((2, len(lefts)), np.float32)
        keys, index = (known.keys[lefts, 1], known.keys[rights, 0]), self._knowledge.index
        if index is not None:
            seen += index.pair_counts(*keys)
            expected += known.counts[lefts, 1] * known.counts[rights, 0] / (index.total_words + 1)
            # The index stops counting at 255, which only the likeliest of pairs reach.
            expected = np.where(seen == 255, np.minimum(expected, 60), expected)
        if self._knowledge.lexicon.language == "en" and not self._knowledge.has_large_index:
            # The pairs hold no numbers or contractions, so those say nothing.
            shares = np.exp(known.priors) * ((known.approval > 0) & ~known.has_parts)
            seen += listed_pair_counts(*keys)
            expected += PAIR_CORPUS * shares[lefts] * shares[rights]
        return seen, expected
