"""Decodes a collection: a first pass with fitted costs, then passes that learn from the last."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glossator.arrays import Array, Ids, expand
from glossator.explain.repair.decoding.adaptation import (
    USUAL_TYPING,
    Pass,
    adapted_costs,
    at_new_costs,
    typing_share,
)
from glossator.explain.repair.decoding.candidates import Candidates, Finder
from glossator.explain.repair.decoding.channel import NOISES, Channels
from glossator.explain.repair.decoding.lattice import (
    Edges,
    Posteriors,
    Usage,
    collection_costs,
    no_usage,
    posteriors,
    usage_of,
)
from glossator.explain.repair.decoding.runs import Runs, runs_of
from glossator.explain.repair.decoding.tokens import Tokens
from glossator.explain.repair.language.alphabet import LOWER, Spellings
from glossator.explain.repair.language.counts import values_of
from glossator.explain.repair.language.vocabulary import Readings, Vocabulary

# How much dearer than the best known a reading may be, before its neighbours have their say.
_HOPEFUL_AT_FIRST, _HOPEFUL_IF_SOUND, _HOPEFUL = 3.0, 6.0, 8.0
_NEGLIGIBLE = 5e-4  # an edge with a lower posterior is dropped
_DUBIOUS, _DUBIOUS_SHORT, _DUBIOUS_MARK = 13.5, 8.0, 8.5  # costs above which runs are tried
_DOUBTED, _MENDED = 0.8, 0.9  # posteriors of the first pass
_LONG, _COMMONEST = 5, 5.5  # the length, and the cost, of a word that is seldom a piece of another
_DAMAGED = 0.025  # the share of tokens that the first pass changes in a document that has specks
_ONE_EDIT = 9.0
_ODD_CAPITAL = 4.0  # the cost of a capital after a small letter
_UNSEEN_MARK = 13.0


@dataclass(frozen=True)
class Decoding:
    tokens: Tokens
    vocabulary: Vocabulary
    channels: Channels
    is_variant: Array  # by type
    odd_capitals: Ids  # by type
    candidates: Candidates
    readings: Readings  # the types, and then the candidates'
    edges: Edges
    posteriors: Posteriors
    usage: Usage
    typing: float  # the share of the edits that are slips of typing
    unadapted: Array  # by token, the first pass's probability that it is right


class Decoder:
    """For one collection. `is_free` says which tokens may change; `doubts` cost keeping each."""

    def __init__(
        self, tokens: Tokens, vocabulary: Vocabulary, channels: Channels, is_free: Array,
        doubts: Array,
    ) -> None:  # fmt: skip
        self._tokens, self._vocabulary, self._channels = tokens, vocabulary, channels
        self._lexicon, self._is_free, self._doubts = vocabulary.lexicon, is_free, doubts
        self._types, self._is_variant = vocabulary.of_types(tokens.words, tokens.spellings)
        self._finder = Finder(tokens, self._types, vocabulary, channels)
        self._odd_capitals = _odd_capitals(tokens.spellings)
        self._keeping = (_ODD_CAPITAL * self._odd_capitals[tokens.types]).astype(np.float32)
        places, settings, names = tokens.settings_of_marks()
        costs = np.array([channels.marks.get(name, _UNSEEN_MARK) for name in names])
        self._keeping[places] = costs[settings]

    def decode(self, noise: str) -> Decoding:
        channels, typing = self._channels, {"ocr": 0.0, "typing": 1.0}.get(noise, USUAL_TYPING)
        costs = channels.mixed(typing)
        first = self._word_by_word(costs)
        unadapted = first.posteriors.probabilities[first.edges.candidates < 0]
        prior = costs
        if noise not in NOISES:
            typing = typing_share(channels, first)
            prior = channels.mixed(typing)
        costs = adapted_costs(channels, prior, costs, first)
        found = self._run_by_run(costs, first, unadapted)

        costs = adapted_costs(channels, prior, costs, found)
        is_kept = (found.posteriors.probabilities > _NEGLIGIBLE) | (found.edges.candidates < 0)
        edges = at_new_costs(channels, costs, found, found.edges.take(np.flatnonzero(is_kept)))
        usage = self._usage(found, unadapted)
        found = self._pass(found.candidates, found.readings, edges, usage)
        return Decoding(
            self._tokens, self._vocabulary, channels, self._is_variant, self._odd_capitals, *found,
            usage, typing, unadapted,
        )  # fmt: skip

    def _word_by_word(self, costs: Array) -> Pass:
        """A quick pass, which knows nothing of the collection."""
        tokens, usage = self._tokens, no_usage(len(self._tokens))
        alone = np.flatnonzero(self._is_free & ~tokens.is_mark[tokens.types])
        runs = Runs(alone, alone + 1, tokens.types[alone], tokens.spellings)
        limits = self._token_costs(usage)[alone] + _HOPEFUL_AT_FIRST
        candidates = self._finder.candidates(runs, limits, costs, usage, is_thorough=False)
        return self._pass(candidates, *self._lattice(runs, candidates), usage)

    def _run_by_run(self, costs: Array, first: Pass, unadapted: Array) -> Pass:
        tokens, usage, edges = self._tokens, self._usage(first, unadapted), first.edges
        best = self._token_costs(usage)
        bars = np.where(tokens.spellings.lengths <= 3, _DUBIOUS_SHORT, _DUBIOUS)
        bars[tokens.is_mark] = _DUBIOUS_MARK
        is_dubious = (best > bars[tokens.types]) | (unadapted < _DOUBTED)
        is_whole = self._is_whole(is_dubious, first)
        runs = runs_of(tokens, self._is_free, is_dubious, is_whole, self._lexicon.costs.listed)
        # The cheapest known way to read each token bounds the search for the runs that hold it.
        is_change, totals = edges.candidates >= 0, first.posteriors.word_costs + edges.costs
        np.minimum.at(best, edges.firsts[is_change], totals[is_change])
        before = np.append(0, best.cumsum(dtype=np.float64))
        limits = before[runs.lasts] - before[runs.firsts] + self._finder.effort
        is_sound = (runs.lasts - runs.firsts == 1) & ~is_dubious[runs.firsts]
        limits += np.where(is_sound, _HOPEFUL_IF_SOUND, _HOPEFUL)
        candidates = self._finder.candidates(runs, limits, costs, usage, is_thorough=True)
        readings, edges = self._lattice(runs, candidates)
        is_speck = readings.spellings.lengths[edges.readings] == 0
        is_allowed = ~is_speck | self._may_be_speck(unadapted)[edges.firsts]
        allowed = np.flatnonzero(is_allowed | (edges.candidates < 0))
        return self._pass(candidates, readings, edges.take(allowed), usage)

    def _may_be_speck(self, unadapted: Array) -> Array:
        """Only in a plainly damaged document, and never where a unit or an initial stands."""
        tokens = self._tokens
        wrong = np.bincount(tokens.owners, 1 - unadapted) - 2
        is_damaged = wrong > _DAMAGED * np.bincount(tokens.owners)
        is_damaged &= 1 - unadapted.mean() > _DAMAGED / 2
        is_number = (tokens.spellings.count_of(self._lexicon.alphabet.is_digit) > 0)[tokens.types]
        is_title = tokens.is_title[tokens.types]
        is_letter = np.array([len(w) == 1 and w != "I" for w in tokens.words], bool)[tokens.types]
        is_initial = is_title & is_letter & (np.roll(is_title, 1) | np.roll(is_title, -1))
        is_meant = is_number | np.roll(is_number, 1) | is_initial
        return np.asarray(is_damaged[tokens.owners] & ~is_meant)

    def _pass(self, candidates: Candidates, readings: Readings, edges: Edges, usage: Usage) -> Pass:
        pairs, transitions = self._lexicon.pairs, self._lexicon.transitions
        found = posteriors(self._tokens, edges, readings, usage, pairs, transitions, self._doubts)
        return Pass(candidates, readings, edges, found)

    def _usage(self, found: Pass, unadapted: Array) -> Usage:
        # A word in code or in an address is no evidence of how prose is spelt.
        is_known = (self._types.words.is_listed | self._tokens.is_mark)[self._tokens.types]
        weights = found.posteriors.probabilities * (self._is_free | is_known)[found.edges.firsts]
        # Nor may a slip that is made twice become ever surer of itself, pass after pass.
        is_kept = found.edges.candidates < 0
        is_common = self._types.words.costs[self._tokens.types] < _DUBIOUS
        weights[is_kept] = np.minimum(weights[is_kept], np.maximum(unadapted, is_common))
        return usage_of(self._tokens, found.edges, found.readings, weights)

    def _token_costs(self, usage: Usage) -> Array:
        """Of leaving each token as it is, whatever its neighbours."""
        words, types = self._types.words, self._tokens.types
        others = values_of(usage.words, words.keys)[types] - usage.given[:, 0] - 0.5
        costs = collection_costs(usage, words.costs[types], others)
        return np.asarray(costs * ~self._tokens.is_mark[types] + self._keeping + self._doubts)

    def _is_whole(self, is_dubious: Array, first: Pass) -> Array:
        """Whether each token is a long word, or one slip away from one, or a very common one."""
        words, types, edges = self._types.words, self._tokens.types, first.edges
        is_plain = (words.lengths >= _LONG) | (words.lengths == 3) & (words.costs < _COMMONEST)
        is_whole = ~is_dubious & is_plain[types]
        is_mended = (edges.candidates >= 0) & (first.posteriors.probabilities > _MENDED)
        is_long = first.readings.spellings.lengths[edges.readings] > _LONG + 2
        is_whole[edges.firsts[is_mended & is_long & (edges.costs < _ONE_EDIT)]] = True
        return np.asarray(is_whole & (self._finder.effort < 1 and not self._lexicon.compounds))

    def _lattice(self, runs: Runs, candidates: Candidates) -> tuple[Readings, Edges]:
        tokens = self._tokens
        bounds = candidates.kinds.searchsorted(np.arange(runs.written.size + 1))
        owners, numbers = expand(bounds[runs.kinds], np.diff(bounds)[runs.kinds])
        each = np.arange(len(tokens))
        edges = Edges(
            np.append(each, runs.firsts[owners]),
            np.append(each + 1, runs.lasts[owners]),
            np.append(tokens.types, numbers + len(tokens.words)),
            np.append(self._keeping, candidates.costs[numbers]),
            np.append(np.full(len(tokens), -1), numbers),
        )
        readings = self._types.followed_by(candidates.readings)
        return readings, edges.take(edges.firsts.argsort(kind="stable"))


def _odd_capitals(words: Spellings) -> Ids:
    """How often each word turns from a small letter to a capital, or back after two capitals."""
    symbols = words.symbols
    is_capital, is_small = LOWER[symbols] != symbols, (symbols >= ord("a")) & (symbols <= ord("z"))
    turns = np.zeros(len(symbols) + 1, np.int64)
    turns[2:] = is_small[:-1] & is_capital[1:]
    turns[3:] += is_capital[:-2] & is_capital[1:-1] & is_small[2:] & (symbols[2:] != ord("s"))
    return np.minimum(np.diff(turns.cumsum()[words.bounds]), 2)
