"""Decodes a collection: a first pass with fitted costs, then passes that learn from the last."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glossator.arrays import Array, Ids, expand
from glossator.explain.repair.alphabet import APOSTROPHE, END, LOWER, SYMBOLS, Spellings
from glossator.explain.repair.candidates import Runs, as_numbers, runs_of
from glossator.explain.repair.channel import NOISES, SINGLES, Channels, align
from glossator.explain.repair.counts import values_of
from glossator.explain.repair.lattice import (
    Edges,
    Posteriors,
    Usage,
    collection_costs,
    no_usage,
    posteriors,
    usage_of,
)
from glossator.explain.repair.search import Beam, respell, search
from glossator.explain.repair.tokens import Tokens
from glossator.explain.repair.trie import NEVER, build_trie
from glossator.explain.repair.vocabulary import Readings, Vocabulary

_FIRST_BEAM = Beam(width=10, depth=9.0, readings=3, margin=4.0)
_BEAM = Beam(width=40, depth=12.5, readings=8, margin=7.0)
_RUN_BEAM = Beam(width=10, depth=10.0, readings=3, margin=4.0)
_HOPEFUL, _HOPEFUL_RUN = 6.0, 3.0  # how much dearer than the text a reading may be, before context
_NEGLIGIBLE = 5e-4  # an edge with a lower posterior is dropped
_DUBIOUS, _DUBIOUS_SHORT, _DUBIOUS_MARK = 13.5, 8.0, 8.5  # costs above which runs are tried
_ODD_CAPITAL = 4.0  # the cost of a capital after a small letter
_SPECK, _SPECK_LETTER = 6.5, 3.2  # the cost of a stray word, and of each of its two letters at most
_UNSEEN_MARK = 13.0
_LEAST_OWN = 1.5  # occurrences that make a word of the collection a reading


class Candidates(NamedTuple):
    """Candidate i reads the runs of one kind as reading `i + the number of types`."""

    kinds: Ids
    costs: Array
    written: Spellings
    readings: Readings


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
    costs: Array  # of the edits, as adapted
    typing: float  # the share of the edits that are slips of typing
    unadapted: Array  # by token, the first pass's probability that it is right


class Decoder:
    """For one collection. `is_free` says which tokens may change; `doubts` cost keeping each."""

    def __init__(
        self, tokens: Tokens, vocabulary: Vocabulary, channels: Channels, is_free: Array, doubts: Array
    ) -> None:
        self._tokens, self._vocabulary, self._channels = tokens, vocabulary, channels
        self._lexicon, self._is_free, self._doubts = vocabulary.lexicon, is_free, doubts
        self._types, self._is_variant = vocabulary.of_types(tokens.words, tokens.spellings)
        self._odd_capitals = _odd_capitals(tokens.spellings)
        self._keeping = (_ODD_CAPITAL * self._odd_capitals[tokens.types]).astype(np.float32)
        places, settings, names = tokens.settings_of_marks()
        self._keeping[places] = np.array([channels.marks.get(n, _UNSEEN_MARK) for n in names])[settings]

    def decode(self, noise: str) -> Decoding:
        tokens, channels = self._tokens, self._channels
        typing = {"ocr": 0.0, "typing": 1.0}.get(noise, 0.3)
        costs, usage = channels.mixed(typing), no_usage(len(tokens))
        alone = np.flatnonzero(self._is_free & ~tokens.is_mark[tokens.types])
        runs = Runs(alone, alone + 1, tokens.types[alone], tokens.spellings)
        kept = self._token_costs(usage)
        candidates = self._candidates(runs, kept + 3, costs, usage, is_thorough=False)
        readings, edges = self._types.followed_by(candidates.readings), self._edges(runs, candidates)
        found = self._posteriors(edges, readings, usage)
        unadapted = found.probabilities[edges.candidates < 0]
        if noise not in NOISES:
            typing = self._typing_share(candidates, edges, found)
        usage = usage_of(tokens, edges, readings, found.probabilities)
        costs = self._adapted(channels.mixed(typing), costs, candidates, readings, edges, found)

        # The cheapest known way to read each token bounds the search for the runs that hold it.
        kept = self._token_costs(usage)
        best = kept.copy()
        changes = edges.candidates >= 0
        np.minimum.at(best, edges.firsts[changes], (found.word_costs + edges.costs)[changes])
        runs = runs_of(tokens, self._is_free, self._is_dubious(kept, unadapted), self._lexicon.costs.listed)
        before = np.append(0, best.cumsum(dtype=np.float64))
        is_alone = runs.lasts - runs.firsts == 1
        limits = before[runs.lasts] - before[runs.firsts] + np.where(is_alone, _HOPEFUL, _HOPEFUL_RUN)
        candidates = self._candidates(runs, limits, costs, usage, is_thorough=True)
        readings, edges = self._types.followed_by(candidates.readings), self._edges(runs, candidates)
        found = self._posteriors(edges, readings, usage)

        usage = usage_of(tokens, edges, readings, found.probabilities)
        costs = self._adapted(channels.mixed(typing), costs, candidates, readings, edges, found)
        edges = edges.take((found.probabilities > _NEGLIGIBLE) | (edges.candidates < 0))
        self._recost(edges, candidates, costs)
        found = self._posteriors(edges, readings, usage)
        usage = usage_of(tokens, edges, readings, found.probabilities)
        found = self._posteriors(edges, readings, usage)
        return Decoding(
            tokens, self._vocabulary, channels, self._is_variant, self._odd_capitals, candidates,
            readings, edges, found, usage, costs, typing, unadapted,
        )  # fmt: skip

    def _posteriors(self, edges: Edges, readings: Readings, usage: Usage) -> Posteriors:
        return posteriors(self._tokens, edges, readings, usage, self._lexicon.pairs, self._doubts)

    def _token_costs(self, usage: Usage) -> Array:
        """Of leaving each token as it is, whatever its neighbours."""
        words, types = self._types.words, self._tokens.types
        others = values_of(usage.words, words.keys)[types] - usage.given[:, 0] - 0.5
        costs = collection_costs(usage, words.costs[types], others)
        return np.asarray(costs * ~self._tokens.is_mark[types] + self._keeping + self._doubts)

    def _is_dubious(self, costs: Array, unadapted: Array) -> Array:
        tokens = self._tokens
        bars = np.where(tokens.spellings.lengths <= 3, _DUBIOUS_SHORT, _DUBIOUS)
        bars[tokens.is_mark] = _DUBIOUS_MARK
        return np.asarray((costs > bars[tokens.types]) | (unadapted < 0.8))

    def _candidates(
        self, runs: Runs, limits: Array, costs: Array, usage: Usage, *, is_thorough: bool
    ) -> Candidates:
        lexicon, rules = self._lexicon, self._channels.rules
        highest = np.zeros(runs.written.size, np.float32)
        np.maximum.at(highest, runs.kinds, (limits if is_thorough else limits[runs.firsts]).astype(np.float32))
        own = self._own_trie(usage)
        trie, roots = np.concatenate([lexicon.trie, own]), np.array([0, len(lexicon.trie)])
        is_mark = ~lexicon.alphabet.is_letter & ~lexicon.alphabet.is_digit
        joint = lexicon.costs.joint if lexicon.compounds and is_thorough else NEVER
        asked = np.flatnonzero(highest)
        alone, longer = np.split(asked, [asked.searchsorted(len(self._tokens.words))])
        parts = []
        for kinds, beam in ((alone, _BEAM if is_thorough else _FIRST_BEAM), (longer, _RUN_BEAM)):
            written = runs.written.take(kinds)
            owners, paid, symbols = search(trie, roots, costs, rules, is_mark, joint, written, highest[kinds], beam)
            parts.append((kinds[owners], paid, symbols))
        if is_thorough:
            parts += self._unlisted_readings(runs, alone, longer, costs)
        kinds, paid, symbols = map(np.concatenate, zip(*parts, strict=True))
        spellings = Spellings.of(symbols)
        _, distinct = np.unique(spellings.keys() + kinds, return_index=True)
        if lexicon.elided:
            distinct = distinct[~_has_false_elision(spellings, runs.written, kinds)[distinct]]
        distinct = distinct[kinds[distinct].argsort(kind="stable")]
        kinds, readings = kinds[distinct], self._vocabulary.of_readings(spellings.take(distinct))
        return Candidates(kinds, paid[distinct], runs.written.take(kinds), readings)

    def _unlisted_readings(
        self, runs: Runs, alone: Ids, longer: Ids, costs: Array
    ) -> list[tuple[Ids, Array, Array]]:
        """Words respelt by their letters alone, numbers, pieces rejoined, and specks removed."""
        lexicon, words, rules = self._lexicon, self._types.words, self._channels.rules
        alphabet = lexicon.alphabet
        square = costs[:SINGLES].reshape(SYMBOLS, SYMBOLS)
        likely = np.where((square > 0) & alphabet.is_letter, square, NEVER).argsort(axis=1, kind="stable")
        has_digit = self._tokens.spellings.count_of(alphabet.is_digit) > 0
        unlisted = alone[~words.is_listed[alone] & (words.lengths[alone] > 4) & ~has_digit[alone]]
        owners, paid, symbols = respell(
            lexicon.costs.letters, costs, likely[:, :4].copy(), runs.written.take(unlisted)
        )
        parts = [(unlisted[owners], paid, symbols)]
        is_gap = ~alphabet.is_letter
        is_gap[END] = False
        is_break = np.isin(np.arange(SYMBOLS), alphabet.symbols(" -"))
        pieces = runs.written.take(longer)
        breaks = pieces.count_of(is_break)
        is_unlisted = np.append(0, (~words.is_listed & ~self._tokens.is_mark)[self._tokens.types].cumsum())
        has_unlisted = np.zeros(runs.written.size, bool)
        has_unlisted[runs.kinds] = is_unlisted[runs.lasts] > is_unlisted[runs.firsts]
        is_broken = (pieces.count_of(is_gap) == breaks) & (breaks <= 2) & (pieces.lengths > 5)
        broken = longer[is_broken & has_unlisted[longer]]
        symbols = runs.written.take(broken).symbols
        for kinds, clean in (
            as_numbers(self._tokens.words, alone[has_digit[alone] | (words.lengths[alone] <= 4)], alphabet),
            (broken, Spellings.of(LOWER[symbols[~is_break[symbols]]])),
        ):
            parts.append((kinds, align(costs, rules, runs.written.take(kinds), clean)[0], clean.symbols))
        is_rare = (words.lengths[alone] == 2) & (words.costs[alone] > _DUBIOUS_SHORT + 1)
        specks = alone[(is_rare | (words.lengths[alone] == 1)) & ~self._tokens.is_mark[alone]]
        nothing = np.full(len(specks), END, np.uint8)
        return [*parts, (specks, (_SPECK + _SPECK_LETTER * words.lengths[specks]).astype(np.float32), nothing)]

    def _own_trie(self, usage: Usage) -> Array:
        """Of the names, and the words that are far commoner in the collection than in the list."""
        words, vocabulary = self._types.words, self._vocabulary
        counts = values_of(usage.words, words.keys)
        costs = collection_costs(usage, words.costs, counts - 0.5)
        is_word = self._types.spellings.count_of(self._lexicon.alphabet.is_letter) == words.lengths
        is_trusted = counts >= np.where(words.is_listed, 0.7, _LEAST_OWN)
        own = np.flatnonzero(is_word & is_trusted & (costs < words.costs - 1.5) & (words.lengths < 30))
        spellings = self._types.spellings.take(own).followed_by(vocabulary.names)
        costs = np.append(costs[own], np.full(vocabulary.names.size, vocabulary.name_cost))
        return build_trie(spellings, costs, len(self._lexicon.trie))

    def _edges(self, runs: Runs, candidates: Candidates) -> Edges:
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
        return edges.take(edges.firsts.argsort(kind="stable"))

    def _made(self, candidates: Candidates, edges: Edges, found: Posteriors) -> tuple[Ids, Array]:
        """The candidates that a pass believed in, and how many times."""
        believed = (edges.candidates >= 0) & (found.probabilities > 0.2)
        counts = np.bincount(edges.candidates[believed], found.probabilities[believed], len(candidates.kinds))
        made = np.flatnonzero(counts * candidates.readings.spellings.lengths)
        return made, counts[made]

    def _aligned(self, costs: Array, candidates: Candidates, numbers: Ids) -> tuple[Array, Array]:
        clean = candidates.readings.spellings.take(numbers)
        return align(costs, self._channels.rules, candidates.written.take(numbers), clean)

    def _typing_share(self, candidates: Candidates, edges: Edges, found: Posteriors) -> float:
        made, counts = self._made(candidates, edges, found)
        made, counts = (column[:: 1 + len(made) // 2000] for column in (made, counts))
        ocr, typing = (self._aligned(self._channels.costs[n], candidates, made)[0] for n in NOISES)
        ratios, weights, share = np.exp(np.clip(ocr - typing, -8, 8)), np.minimum(counts, 1), 0.3
        for _ in range(20):
            typed = share * ratios / (share * ratios + 1 - share)
            share = float((typed @ weights + 0.6) / (weights.sum() + 2))
        return share

    def _adapted(
        self, prior: Array, costs: Array, candidates: Candidates, readings: Readings, edges: Edges,
        found: Posteriors,
    ) -> Array:  # fmt: skip
        """One step of expectation-maximisation. One word alone is no evidence for its edits."""
        made, counts = self._made(candidates, edges, found)
        pairs, edits = self._aligned(costs, candidates, made)[1].T
        weights = np.minimum(counts, counts**0.8)[pairs]
        likely = found.probabilities > 0.2
        times = np.bincount(edges.readings[likely], found.probabilities[likely], len(readings.bounds) - 1)
        used = np.flatnonzero(times)
        chances = self._channels.chances(readings.spellings.take(used), times[used])
        return self._channels.adapted(prior, edits, weights, chances)

    def _recost(self, edges: Edges, candidates: Candidates, costs: Array) -> None:
        changes = edges.candidates >= 0
        used = np.unique(edges.candidates[changes])
        used = used[candidates.readings.spellings.lengths[used] > 0]
        candidates.costs[used] = np.minimum(self._aligned(costs, candidates, used)[0], candidates.costs[used] + 3)
        edges.costs[changes] = candidates.costs[edges.candidates[changes]]


def _has_false_elision(readings: Spellings, written: Spellings, kinds: Ids) -> Array:
    """Whether each has an apostrophe before a consonant, or has gained one at its end."""
    is_consonant = np.isin(np.arange(SYMBOLS), list(b"bcdfgjklmnpqrstvwxz"))
    symbols, last = readings.symbols, written.symbols[written.bounds[kinds + 1] - 2]
    places = np.flatnonzero((symbols[:-1] == APOSTROPHE) & is_consonant[symbols[1:]])
    is_false = (symbols[readings.bounds[1:] - 2] == APOSTROPHE) & (last != APOSTROPHE)
    is_false[readings.bounds.searchsorted(places, "right") - 1] = True
    return np.asarray(is_false)


def _odd_capitals(words: Spellings) -> Ids:
    """How often each word turns from a small letter to a capital, or back after two capitals."""
    symbols = words.symbols
    is_capital, is_small = LOWER[symbols] != symbols, (symbols >= ord("a")) & (symbols <= ord("z"))
    turns = np.zeros(len(symbols) + 1, np.int64)
    turns[2:] = is_small[:-1] & is_capital[1:]
    turns[3:] += is_capital[:-2] & is_capital[1:-1] & is_small[2:] & (symbols[2:] != ord("s"))
    return np.minimum(np.diff(turns.cumsum()[words.bounds]), 2)
