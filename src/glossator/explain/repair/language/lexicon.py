"""What is known of a language's words before any text is read. A cost is −log probability."""

from __future__ import annotations

import gzip
import unicodedata
from collections import Counter
from functools import lru_cache
from importlib.util import find_spec
from itertools import chain
from math import log
from pathlib import Path
from typing import NamedTuple

import msgpack
import numpy as np

from glossator.arrays import Array
from glossator.explain.repair.language.alphabet import APOSTROPHE, END, Alphabet, Spellings, key_of
from glossator.explain.repair.language.counts import tally, value_of, values_of
from glossator.explain.repair.language.english import english_pairs, no_pairs
from glossator.explain.repair.language.letters import count_letters, letters_cost
from glossator.explain.repair.language.transitions import transitions_of
from glossator.explain.repair.language.trie import NEVER, build_trie
from glossator.jit import kernel

SHORTEST_PART = 4  # letters in a part of a compound
COMMONEST_PART = 8.0  # a word that costs less is no commoner as a part
_OFFERED = 150_000  # rarer words are recognised, but never offered; twice as many if they compound
_UNLISTED = 3.0  # the cost of being a word that the list lacks, on top of its letters'
_NOT_IN_DICTIONARY = 1.0
_COMPOUNDING = ("de", "nl", "sv", "da", "nb", "fi", "hu", "is")
_JOINT, _RARE_JOINT = 2.0, 7.0  # the cost of joining two words, in those languages and in others
_ELIDED = {
    "fr": ("c", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu"),
    "it": ("c", "d", "l", "un", "all", "dall", "dell", "nell", "sull", "quest", "quell"),
    "ca": ("d", "l", "m", "n", "s", "t"),
}
_BARE = 4.0  # the further cost of such a word without its apostrophe
_LEAST_NATIVE = 20  # of the commonest words hold a letter, if it belongs to the language
_POSSESSIVE = 5.5
_LISTS = {"no": "nb", "nn": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}
_UNSPACED = ("ja", "zh")


class WordCosts(NamedTuple):
    listed: Array  # a table by key
    letters: Array
    floor: float  # the cost of the rarest listed word
    joint: float


class Lexicon:
    """Get one from `lexicon_of`. It is empty if wordfreq has no list for the language."""

    def __init__(self, language: str) -> None:
        self.language, self.elided = language, _ELIDED.get(language, ())
        self.compounds = language in _COMPOUNDING
        self.pairs = english_pairs() if language == "en" else no_pairs()
        words, costs = _listed(language)
        self.is_empty = not words
        for word in self.elided:
            words.append(word + "'")
            place = words.index(word)
            costs = np.append(costs, costs[place])
            costs[place] += _BARE * (word != "un")
        common = Counter("".join(words[:20_000])).most_common()
        letters = [c for c, _ in common if unicodedata.category(c)[0] in "LM"]
        self.alphabet = Alphabet(letters, (c for c, count in common if count >= _LEAST_NATIVE))
        self.transitions = transitions_of(language, self.alphabet)
        if language == "en":
            words, costs = [*words, "'s"], np.append(costs, _POSSESSIVE)
        spellings = self.alphabet.spell(words)
        keys, floor = spellings.keys(), float(costs.max(initial=0))
        is_other = ~self.alphabet.is_letter
        is_other[[APOSTROPHE, END]] = False
        is_word = spellings.count_of(is_other) == 0
        is_offered = costs.argsort(kind="stable").argsort() < _OFFERED * (1 + self.compounds)
        if language == "en":
            is_approved = values_of(self.pairs.shares, keys) > 0
            is_approved |= spellings.count_of(np.arange(len(is_other)) == APOSTROPHE) > 0
            costs = costs + _NOT_IN_DICTIONARY * ~is_approved
            is_offered |= values_of(self.pairs.shares, keys) > 0
            is_offered[-1] = False
        offered = np.flatnonzero(is_word & is_offered)
        self.trie = build_trie(spellings.take(offered), costs[offered])
        self.costs = WordCosts(
            tally(keys[is_word], costs[is_word]),
            count_letters(spellings.take(offered[:_OFFERED])),
            floor,
            _JOINT if self.compounds else _RARE_JOINT,
        )


def lexicon_of(language: str) -> Lexicon:
    return _lexicon(_LISTS.get(language, language))


_lexicon = lru_cache(maxsize=4)(Lexicon)


def _listed(language: str) -> tuple[list[str], Array]:
    """wordfreq's words and their costs. Importing the package would take longer than this."""
    package = find_spec("wordfreq")
    assert package and package.origin
    folder = Path(package.origin).with_name("data")
    paths = [folder / f"{size}_{language}.msgpack.gz" for size in ("large", "small")]
    path = next(filter(Path.exists, paths), None) if language.isalpha() else None
    if path is None or language in _UNSPACED:
        return [], np.zeros(0)
    # After a header, bin i holds the words of frequency 10 ** (-i / 100).
    bins = msgpack.unpackb(gzip.decompress(path.read_bytes()))[1:]
    costs = np.repeat(np.arange(len(bins)) * log(10) / 100, list(map(len, bins)))
    return list(chain.from_iterable(bins)), costs


@kernel(_nrt=False)
def _compound_cost(costs: WordCosts, symbols: Array, start: int, end: int) -> float:
    """Of the word as two or three listed ones, each but the last perhaps with a linking s."""
    least = NEVER
    for cut in range(start + SHORTEST_PART - 1, end - SHORTEST_PART + 1):
        head = _part_cost(costs, symbols, start, cut)
        if head < NEVER:
            tail = value_of(costs.listed, key_of(symbols, cut, end))
            least = min(least, head + tail if tail else NEVER)
            for second in range(cut + SHORTEST_PART, end - SHORTEST_PART + 1):
                tail = value_of(costs.listed, key_of(symbols, second, end))
                if tail:
                    least = min(least, head + _part_cost(costs, symbols, cut, second) + tail)
    return least


@kernel(_nrt=False)
def _part_cost(costs: WordCosts, symbols: Array, start: int, end: int) -> float:
    cost = value_of(costs.listed, key_of(symbols, start, end)) + 0.0
    cost = cost if cost else NEVER
    if symbols[end - 1] == 115 and end - start > SHORTEST_PART:
        stem = value_of(costs.listed, key_of(symbols, start, end - 1))
        cost = min(cost, stem + 1.0 if stem else NEVER)
    return max(cost, COMMONEST_PART) + costs.joint


@kernel(_nrt=False)
def unlisted_cost(costs: WordCosts, symbols: Array, start: int, end: int) -> float:
    """Of a lower-case word that the list lacks: by its letters, or as a compound."""
    spelt = letters_cost(costs.letters, symbols, start, end) + _UNLISTED
    return max(min(spelt, _compound_cost(costs, symbols, start, end)), costs.floor)


@kernel()
def word_costs(costs: WordCosts, words: Spellings) -> tuple[Array, Array]:
    """The cost of each lower-case word, and whether it is listed."""
    found = np.empty(len(words.bounds) - 1, np.float32)
    is_listed = np.empty(len(found), np.bool_)
    for i in range(len(found)):
        start, end = words.bounds[i], words.bounds[i + 1] - 1
        found[i] = value_of(costs.listed, key_of(words.symbols, start, end))
        is_listed[i] = found[i] > 0
        if not is_listed[i]:
            found[i] = unlisted_cost(costs, words.symbols, start, end)
    return found, is_listed
