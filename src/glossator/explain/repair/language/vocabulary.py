"""What is known of words before a collection is decoded: the list, the user's names, an index."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.language.alphabet import APOSTROPHE, END, SPACE, Spellings, plain
from glossator.explain.repair.language.counts import tally, values_of
from glossator.explain.repair.language.lexicon import Lexicon, word_costs
from glossator.explain.repair.language.variants import listed_forms

if TYPE_CHECKING:
    from glossator.index.store import Index

_NAME = 8.5  # the cost of a word of the user's names, if they are few
_VARIANT, _CHEAPEST_VARIANT = 3.0, 14.0  # the further cost of an unlisted form of a listed word
_EVERYDAY = 11.0
_GLOSSARY = 20_000  # names; those of an index no larger count as the user's own
_TRUSTED_CORPUS = 5e6  # words; an index of this size counts as much as the list
_LEAST_IN_INDEX = 3  # occurrences that make a word a listed one
_NUMBER = re.compile(r"\d+(st|nd|rd|th|d|s|l|e|er|re|me|ème|te[nrm]?|k?[mg]|[ap]m)?")


class Words(NamedTuple):
    """Facts about words, of which several may be the same."""

    keys: Array
    costs: Array
    is_listed: Array
    is_approved: Array  # by a dictionary, or by the user
    lengths: Ids
    classes: Ids  # as `Transitions` has them

    def followed_by(self, other: Words) -> Words:
        return Words(*map(np.concatenate, zip(self, other, strict=True)))


class Readings(NamedTuple):
    """Reading i has the words `bounds[i]:bounds[i + 1]`, and at least one."""

    spellings: Spellings  # in lower case
    words: Words
    bounds: Ids

    def followed_by(self, other: Readings) -> Readings:
        return Readings(
            self.spellings.followed_by(other.spellings),
            self.words.followed_by(other.words),
            np.append(self.bounds, other.bounds[1:] + self.bounds[-1]),
        )

    def summed(self, values: Array) -> Array:
        """For each reading, the sum over its words."""
        return np.diff(np.append(0, values.cumsum(dtype=np.float64))[self.bounds])


class Vocabulary:
    def __init__(self, lexicon: Lexicon, index: Index | None, names: Sequence[str]) -> None:
        self.lexicon, self._index = lexicon, index
        words = {word: None for name in names for word in re.findall(r"[^\W_]+", plain(name))}
        own = [word for word in words if len(word) > 1]
        costs = word_costs(lexicon.costs, lexicon.alphabet.spell(own).lower())[0].tolist()
        # "Bank of Skerravoe" says how to write Skerravoe, and nothing about banks.
        self.name_cases = {
            w.lower(): w for w, cost in zip(own, costs, strict=True) if cost > _EVERYDAY
        }
        if index is not None and len(index.names) <= _GLOSSARY:
            entries = " ".join(index.names.take(np.arange(len(index.names))))
            own += sorted(set(re.findall(r"[^\W\d_]{4,}", entries)))
        self.names = lexicon.alphabet.spell(own).lower()
        self.name_cost = _NAME + float(np.log1p(len(own) / 100))
        self._names = tally(self.names.keys())
        self._variants = tally(np.zeros(0, np.int64))

    def of_types(self, words: list[str], spellings: Spellings) -> tuple[Readings, Array]:
        """Each type of token as its own reading, and whether it is a variant of a listed word."""
        lexicon, spellings = self.lexicon, spellings.lower()
        facts = self._look_up(spellings)
        unlisted = np.flatnonzero(~facts.is_listed & (facts.lengths > 3))
        costs = np.full(len(unlisted), np.inf)
        for forms in listed_forms([words[i].lower() for i in unlisted.tolist()], lexicon.language):
            listed = values_of(lexicon.costs.listed, lexicon.alphabet.spell(forms).keys())
            costs = np.minimum(costs, np.where(listed > 0, listed + _VARIANT, np.inf))
        is_variant = np.zeros(len(words), bool)
        is_variant[unlisted] = costs < lexicon.costs.floor + 1
        facts.costs[unlisted] = np.minimum(
            facts.costs[unlisted], np.maximum(costs, _CHEAPEST_VARIANT)
        )
        keys, firsts = np.unique(facts.keys[is_variant], return_index=True)
        self._variants = tally(keys, facts.costs[is_variant][firsts])
        self._cost_numbers(spellings, facts)
        return Readings(spellings, facts, np.arange(len(words) + 1)), is_variant

    def of_readings(self, spellings: Spellings) -> Readings:
        """Of lower-case readings, whose words end at a space or with an elision."""
        symbols = spellings.symbols
        if self.lexicon.elided:
            inner = np.flatnonzero((symbols[:-1] == APOSTROPHE) & (symbols[1:] != END))
            symbols = np.insert(symbols, inner + 1, SPACE)
        enders = symbols[(symbols == SPACE) | (symbols == END)]
        words = Spellings.of(np.where(symbols == SPACE, np.uint8(END), symbols))
        _, firsts, numbers = np.unique(words.keys(), return_index=True, return_inverse=True)
        distinct = words.take(firsts)
        facts = self._look_up(distinct)
        self._cost_numbers(distinct, facts)
        bounds = np.append(0, np.flatnonzero(enders == END) + 1)
        return Readings(spellings, Words(*(column[numbers] for column in facts)), bounds)

    def is_name(self, keys: Array) -> Array:
        return values_of(self._names, keys) > 0

    def _look_up(self, words: Spellings) -> Words:
        lexicon, keys = self.lexicon, words.keys()
        costs, is_listed = word_costs(lexicon.costs, words)
        is_approved = values_of(lexicon.pairs.shares, keys) > 0
        variants = values_of(self._variants, keys)
        costs = np.where(variants > 0, variants, costs)
        if self._index is not None:
            counts = self._index.word_counts(lexicon.alphabet.words(words))
            total = self._index.total_words + 1
            trust = min(0.5, total / (total + _TRUSTED_CORPUS))
            mixed = np.logaddexp(np.log1p(-trust) - costs, np.log(trust * counts / total + 1e-300))
            costs, is_listed = -mixed.astype(np.float32), is_listed | (counts >= _LEAST_IN_INDEX)
            is_approved |= (
                (counts * 1e6 >= total)
                & (counts >= _LEAST_IN_INDEX)
                & (lexicon.language == "en")
                & (words.lengths > 4)
            )
        is_name = self.is_name(keys)
        costs[is_name] = np.minimum(costs[is_name], self.name_cost)
        is_approved |= is_name & (lexicon.language == "en")
        classes = lexicon.transitions.classes_of(words)
        return Words(keys, costs, is_listed | is_name, is_approved, words.lengths, classes)

    def _cost_numbers(self, words: Spellings, facts: Words) -> None:
        """Digits are equally likely, which no list or letter model says."""
        alphabet = self.lexicon.alphabet
        counts = words.count_of(alphabet.is_digit)
        places = np.flatnonzero(counts)
        for place, word in zip(places.tolist(), alphabet.words(words.take(places)), strict=True):
            if number := _NUMBER.fullmatch(word):
                facts.costs[place] = 4.0 + 2 * counts[place] + 3 * bool(number[1])
                facts.is_listed[place] = True
