"""The readings of runs of tokens: listed words, the collection's own, and some that no list has."""

from __future__ import annotations

import re
from math import log2
from typing import NamedTuple

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.decoding.alignment import align
from glossator.explain.repair.decoding.channel import LONGEST_SHORT, SINGLES, Channels
from glossator.explain.repair.decoding.lattice import Usage, collection_costs
from glossator.explain.repair.decoding.respelling import respell
from glossator.explain.repair.decoding.runs import Runs
from glossator.explain.repair.decoding.search import Beam, search
from glossator.explain.repair.decoding.tokens import Tokens
from glossator.explain.repair.language.alphabet import (
    APOSTROPHE,
    END,
    LOST,
    LOWER,
    SYMBOLS,
    Spellings,
)
from glossator.explain.repair.language.counts import values_of
from glossator.explain.repair.language.trie import LONGEST_AHEAD, NEVER, build_trie, joined
from glossator.explain.repair.language.vocabulary import Readings, Vocabulary

_FIRST_BEAM = Beam(width=4, depth=6.0, readings=3, margin=4.0)
_BEAM = Beam(width=32, depth=9.0, readings=8, margin=7.0)
_RUN_BEAM = Beam(width=10, depth=7.0, readings=4, margin=5.0)
_WILD_BEAM = Beam(width=32, depth=9.0, readings=8, margin=6.0)  # any letter fits a wildcard
# A collection with fewer types has less to learn from, and is quickly done: its beams are wider.
_MANY_TYPES, _MOST_EFFORT = 50_000, 2.0
_SPECK, _SPECK_LETTER = 6.5, 3.2  # the cost of a stray word, and of each of its two letters at most
_RARE_PAIR = 9.0  # the cost from which a word of two letters may be a speck
_LEAST_OWN, _LEAST_LISTED = 1.5, 0.7  # occurrences that make a word of the collection a reading
_FAVOURED = 1.5  # how much cheaper than in the list such a word must be
_EVERYDAY = 9.0  # the highest cost of a word whose misreadings are taken whole
_TWINS = str.maketrans("IlioOSZG", "11100526")
_NEARLY_A_NUMBER = re.compile(r"([\dIlioOSZG]+?)(st|nd|rd|th|s|d|e|er)?")
_ORDINAL = re.compile(r"\d*(1\dth|(?<!1)(1st|2nd|3rd)|[04-9]th)")

Found = tuple[Ids, Array, Array]  # kinds of run, the costs of edits, and the readings' symbols


class Candidates(NamedTuple):
    """Candidate i reads the runs of one kind as reading `i + the number of types`."""

    kinds: Ids
    costs: Array
    is_fitted_whole: Array  # so that its cost is no sum of edits
    written: Spellings
    readings: Readings


class Finder:
    """For one collection, whose `types` of token are the first kinds of run."""

    def __init__(
        self, tokens: Tokens, types: Readings, vocabulary: Vocabulary, channels: Channels
    ) -> None:
        self._tokens, self._types, self._vocabulary = tokens, types, vocabulary
        self._rules, self._short_words = channels.rules, channels.short_words
        self._lexicon, self._alphabet = vocabulary.lexicon, vocabulary.lexicon.alphabet
        self.effort = min(max(log2(_MANY_TYPES / len(tokens.words)), 0), _MOST_EFFORT)  # doublings

    def candidates(
        self, runs: Runs, limits: Array, costs: Array, usage: Usage, *, is_thorough: bool
    ) -> Candidates:
        """The readings whose edits and words cost less than the limit of one of their runs."""
        lexicon, alphabet = self._lexicon, self._alphabet
        highest = np.zeros(runs.written.size, np.float32)
        np.maximum.at(highest, runs.kinds, limits.astype(np.float32))
        trie, roots = joined(lexicon.trie, self._own_trie(usage)), np.array([0, len(lexicon.trie)])
        is_mark = ~alphabet.is_letter & ~alphabet.is_digit
        joint = lexicon.costs.joint if lexicon.compounds and is_thorough else NEVER
        # Whoever puts a wildcard for a letter has seen where the word ends.
        has = (runs.written.count_of(alphabet.among(some)) > 0 for some in (" ", "#?_"))
        asked = np.flatnonzero(highest * ~np.logical_and(*has))
        numbers = self._numbers(asked[asked < len(self._tokens.words)])
        ordinals = [
            kind
            for kind, number in zip(numbers[0].tolist(), alphabet.words(numbers[1]), strict=True)
            if _ORDINAL.fullmatch(number) and any(map(str.isdigit, self._tokens.words[kind]))
        ]
        asked = np.setdiff1d(asked, ordinals, assume_unique=True)  # 2Ist is no misread "list"
        alone, longer = np.split(asked, [asked.searchsorted(len(self._tokens.words))])

        def searched(kinds: Ids, beam: Beam) -> Found:
            owners, paid, symbols = search(
                trie, roots, costs, self._rules, is_mark, joint, runs.written.take(kinds),
                highest[kinds], beam.widened(self.effort),
            )  # fmt: skip
            return kinds[owners], paid, symbols

        whole = self._misread_whole(runs, asked if is_thorough else asked[:0], costs)
        parts = [whole, searched(alone, _BEAM if is_thorough else _FIRST_BEAM)]
        if is_thorough:
            is_wild = runs.written.take(longer).count_of(alphabet.among("#_*" + LOST)) > 0
            parts += [searched(longer[~is_wild], _RUN_BEAM), searched(longer[is_wild], _WILD_BEAM)]
            parts += [self._respelt(alone, costs), self._specks(alone)]
            for kinds, clean in (numbers, self._rejoined(runs, longer)):
                paid, _ = align(costs, self._rules, runs.written.take(kinds), clean)
                parts.append((kinds, paid, clean.symbols))
        kinds, paid, symbols = map(np.concatenate, zip(*parts, strict=True))
        spellings = Spellings.of(symbols)
        _, distinct = np.unique(spellings.keys() + kinds, return_index=True)
        if lexicon.elided:
            distinct = distinct[~_has_false_elision(spellings, runs.written, kinds)[distinct]]
        distinct = distinct[kinds[distinct].argsort(kind="stable")]
        kinds, readings = kinds[distinct], self._vocabulary.of_readings(spellings.take(distinct))
        is_fitted_whole = distinct < len(whole[0])
        return Candidates(
            kinds, paid[distinct], is_fitted_whole, runs.written.take(kinds), readings
        )

    def _own_trie(self, usage: Usage) -> Array:
        """Of the names, and the words that are far commoner in the collection than in the list."""
        words, vocabulary = self._types.words, self._vocabulary
        counts = values_of(usage.words, words.keys)
        costs = collection_costs(usage, words.costs, counts - 0.5)
        is_word = self._types.spellings.count_of(self._alphabet.is_letter) == words.lengths
        is_trusted = counts >= np.where(words.is_listed, _LEAST_LISTED, _LEAST_OWN)
        is_favoured = (costs < words.costs - _FAVOURED) & (words.lengths < LONGEST_AHEAD)
        own = np.flatnonzero(is_word & is_trusted & is_favoured)
        spellings = self._types.spellings.take(own).followed_by(vocabulary.names)
        costs = np.append(costs[own], np.full(vocabulary.names.size, vocabulary.name_cost))
        return build_trie(spellings, costs, len(self._lexicon.trie))

    def _misread_whole(self, runs: Runs, kinds: Ids, costs: Array) -> Found:
        """Short words have misreadings of their own: "I" is taken for 1, and an i seldom is."""
        kinds = kinds[runs.written.lengths[kinds] <= LONGEST_SHORT]
        written = self._alphabet.words(runs.written.take(kinds))
        found = [
            (kind, *reading)
            for kind, word in zip(kinds.tolist(), written, strict=True)
            for reading in self._short_words.get(word, ())
        ]
        kinds = np.array([kind for kind, _, _ in found], np.int64)
        clean = self._alphabet.spell([word for _, word, _ in found])
        by_edits, _ = align(costs, self._rules, runs.written.take(kinds), clean)
        paid = np.minimum(by_edits, np.array([cost for _, _, cost in found], np.float32))
        listed = values_of(self._lexicon.costs.listed, clean.keys())
        is_number = clean.count_of(self._alphabet.is_digit) > 0
        own = np.flatnonzero((listed > 0) & (listed < _EVERYDAY) | is_number)  # in this language
        return kinds[own], paid[own], clean.take(own).symbols

    def _respelt(self, types: Ids, costs: Array) -> Found:
        words, spellings = self._types.words, self._tokens.spellings
        square = costs[:SINGLES].reshape(SYMBOLS, SYMBOLS)
        square = np.where((square > 0) & self._alphabet.is_letter, square, NEVER)
        likely = square.argsort(axis=1, kind="stable")[:, :4].copy()
        is_open = ~words.is_listed & (words.lengths > 4)
        types = types[(is_open & (spellings.count_of(self._alphabet.is_digit) == 0))[types]]
        letters = self._lexicon.costs.letters
        owners, paid, symbols = respell(letters, costs, likely, spellings.take(types))
        return types[owners], paid, symbols

    def _specks(self, types: Ids) -> Found:
        """Stray letters, read as nothing."""
        words = self._types.words
        is_small = (words.lengths == 1) | (words.lengths == 2) & (words.costs > _RARE_PAIR)
        types = types[(is_small & ~self._tokens.is_mark)[types]]
        costs = (_SPECK + _SPECK_LETTER * words.lengths[types]).astype(np.float32)
        return types, costs, np.full(len(types), END, np.uint8)

    def _numbers(self, types: Ids) -> tuple[Ids, Spellings]:
        """The words that are numbers but for a letter shaped like a digit, and those numbers."""
        spellings, found = self._tokens.spellings, {}
        is_possible = (spellings.count_of(self._alphabet.is_digit) > 0) | (spellings.lengths <= 4)
        for number in types[is_possible[types]].tolist():
            match = _NEARLY_A_NUMBER.fullmatch(self._tokens.words[number])
            if match and not match[1].isdigit() and match[1][0] not in "oO" and len(match[0]) > 1:
                found[number] = match[1].translate(_TWINS) + (match[2] or "")
        return np.array(list(found), np.int64), self._alphabet.spell(list(found.values()))

    def _rejoined(self, runs: Runs, kinds: Ids) -> tuple[Ids, Spellings]:
        """The runs with a piece that is no word, each without its spaces, hyphens and specks."""
        tokens, pieces = self._tokens, runs.written.take(kinds)
        is_unlisted = (~self._types.words.is_listed & ~tokens.is_mark)[tokens.types]
        before = np.append(0, is_unlisted.cumsum())
        has_unlisted = np.zeros(runs.written.size, bool)
        has_unlisted[runs.kinds] = before[runs.lasts] > before[runs.firsts]
        hyphens, spaces = (pieces.count_of(self._alphabet.among(gap)) for gap in "- ")
        letters = pieces.count_of(self._alphabet.is_letter)
        specks = pieces.lengths - letters - hyphens - spaces
        is_broken = (specks <= (hyphens * spaces > 0)) & (hyphens + spaces - specks <= 2)
        kinds = kinds[is_broken & (pieces.lengths > 5) & has_unlisted[kinds]]
        symbols = runs.written.take(kinds).symbols
        is_kept = self._alphabet.is_letter[symbols] | (symbols == END)
        return kinds, Spellings.of(LOWER[symbols[is_kept]])


def _has_false_elision(readings: Spellings, written: Spellings, kinds: Ids) -> Array:
    """Whether each has an apostrophe before a consonant, or has gained one at its end."""
    is_consonant = np.isin(np.arange(SYMBOLS), list(b"bcdfgjklmnpqrstvwxz"))
    symbols, last = readings.symbols, written.symbols[written.bounds[kinds + 1] - 2]
    places = np.flatnonzero((symbols[:-1] == APOSTROPHE) & is_consonant[symbols[1:]])
    is_false = (symbols[readings.bounds[1:] - 2] == APOSTROPHE) & (last != APOSTROPHE)
    is_false[readings.bounds.searchsorted(places, "right") - 1] = True
    return np.asarray(is_false)
