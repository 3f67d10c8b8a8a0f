"""Documents in one language, decoded together, with a probability for each change and token."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple, Protocol, Self, TypeVar

import numpy as np

from glossator.arrays import Array, Ids, expand
from glossator.document import Span
from glossator.explain.repair.calibration.features import Evidence, log_odds
from glossator.explain.repair.decoding.channel import Channels, channels_of
from glossator.explain.repair.decoding.decoder import Decoder
from glossator.explain.repair.decoding.tokens import find_tokens
from glossator.explain.repair.engines import engine_evidence
from glossator.explain.repair.groups import Piece
from glossator.explain.repair.language.counts import values_of
from glossator.explain.repair.language.vocabulary import Vocabulary
from glossator.explain.repair.network import shipped_network
from glossator.explain.repair.protected import is_legible, is_protected
from glossator.explain.repair.rendering import Habit, as_written
from glossator.linear import Features, logistic

_LEAST_POSTERIOR = 0.004  # of a change that is worth calibrating
_MARKED = 5.0  # the cost of keeping a word that the user has marked as garbled
_PRESUMED, _PRESUMED_IF_RARE = 3.5, 1.0  # log odds
_EVERYDAY = 11.0  # the highest cost of a word that a dictionary is sure to have
_COMMON = 8.5  # the cost of a word that is seldom a name


class _Movable(Protocol):
    @property
    def start(self) -> int: ...

    def moved(self, shift: int) -> Self: ...


Found = TypeVar("Found", bound=_Movable)


class Proposals(NamedTuple):
    """Changes to the tokens `firsts[i]:lasts[i]`, which may overlap."""

    firsts: Ids
    lasts: Ids
    readings: Ids
    probabilities: Array


class Collection:
    def __init__(
        self, pieces: Sequence[Piece], vocabulary: Vocabulary, noise: str = "auto",
        channels: Channels | None = None,
    ) -> None:  # fmt: skip
        self.pieces, self.vocabulary, lexicon = pieces, vocabulary, vocabulary.lexicon
        self.tokens = tokens = find_tokens(
            [p.document.text[p.start : p.end] for p in pieces], lexicon
        )
        self.is_marked = tokens.within(self.in_joined_text([piece.marked for piece in pieces]))
        verbatim = self.in_joined_text([piece.document.verbatim for piece in pieces])
        self.is_prose = ~is_protected(tokens, lexicon) & ~tokens.within(verbatim)
        is_name = vocabulary.is_name(tokens.spellings.keys())[tokens.types]
        self.is_free = is_legible(tokens, lexicon) & (self.is_prose & ~is_name | self.is_marked)
        if noise == "speech":  # an engine spells well: what a list has is no slip of spelling
            is_listed = values_of(lexicon.costs.listed, tokens.spellings.keys()) > 0
            self.is_free &= ~(is_listed | tokens.is_mark)[tokens.types] | self.is_marked
        doubts = np.float32(_MARKED) * (self.is_marked & ~tokens.is_mark[tokens.types])
        channels = channels or channels_of(lexicon.alphabet)
        self.decoding = Decoder(tokens, vocabulary, channels, self.is_free, doubts).decode(noise)
        self.evidence = Evidence(self.decoding)

    @cached_property
    def proposed_edges(self) -> Ids:
        edges, found = self.decoding.edges, self.decoding.posteriors
        return np.flatnonzero((edges.candidates >= 0) & (found.probabilities > _LEAST_POSTERIOR))

    @cached_property
    def doubtful_tokens(self) -> Ids:
        words, types = self.decoding.readings.words, self.tokens.types
        is_odd = ~words.is_listed[types] & ~self.tokens.is_mark[types]
        is_doubtful = self.evidence.rightness < 1 - _LEAST_POSTERIOR
        return np.flatnonzero(self.is_free & (is_odd | is_doubtful))

    def token_features(self, places: Ids, change_log_odds: Array) -> Features:
        """Given what the first network says of the proposed edges."""
        edges = self.decoding.edges.take(self.proposed_edges)
        numbers, members = expand(edges.firsts, edges.lasts - edges.firsts)
        covered = np.bincount(members, logistic(change_log_odds)[numbers], len(self.tokens))
        features = self.evidence.of_tokens(places) | self.evidence.surroundings(places, places + 1)
        return features | {"changed": log_odds(covered[places])}

    @cached_property
    def proposals(self) -> Proposals:
        edges = self.decoding.edges.take(self.proposed_edges)
        probabilities = logistic(self._change_log_odds + self.engine_evidence[0][edges.firsts])
        # Changes to one token exclude each other.
        numbers, members = expand(edges.firsts, edges.lasts - edges.firsts)
        totals = np.ones(len(probabilities))
        np.maximum.at(totals, numbers, np.bincount(members, probabilities[numbers])[members])
        return Proposals(edges.firsts, edges.lasts, edges.readings, probabilities / totals)

    @cached_property
    def garbled(self) -> Array:
        """For each token, the probability that it is not what was meant."""
        return self.garbled_among(self.doubtful_tokens)

    def garbled_among(self, places: Ids) -> Array:
        """The same for only some of the doubtful tokens, and 0 for every other."""
        garbled, features = (
            np.zeros(len(self.tokens)),
            self.token_features(places, self._change_log_odds),
        )
        odds = shipped_network("tokens").log_odds(features)
        garbled[places] = logistic(odds + self.engine_evidence[0][places])
        return garbled

    @cached_property
    def engine_evidence(self) -> Array:
        tokens = self.tokens
        evidence = np.zeros((2, len(tokens)), np.float32)
        bounds = tokens.starts.searchsorted(tokens.offsets)
        for i, piece in enumerate(self.pieces):
            if piece.document.words:
                own = slice(bounds[i], bounds[i + 1])
                starts = tokens.starts[own] - tokens.offsets[i] + piece.start
                evidence[:, own] = engine_evidence(piece.document.words, starts)
        return evidence

    def spelt(self, firsts: Ids, lasts: Ids, readings: Ids) -> list[str]:
        """What is to stand in place of each run of tokens."""
        tokens, known, lexicon = self.tokens, self.decoding.readings, self.vocabulary.lexicon
        heads = known.bounds[readings]
        shares, seen = self.evidence.capital_shares(known.words.keys[heads])
        # 0 for small letters and 1 for a capital, where the collection is nearly of one mind.
        cases = np.where((seen < 0.5) | (abs(shares - 0.5) < 0.3), 2, shares > 0.5)
        columns = (
            tokens.starts[firsts],
            tokens.ends[lasts - 1],
            tokens.opens_sentence[firsts],
            cases,
            known.words.costs[heads] < _COMMON,
        )
        names = self.vocabulary.name_cases | ({"i": "I"} if lexicon.language == "en" else {})

        @cache
        def spell(written: str, reading: str, opens: bool, case: int, is_common: bool) -> str:
            if not reading:
                return ""
            spelling = as_written(
                written, reading, Habit(opens, (False, True, None)[case], is_common)
            )
            return " ".join(
                w if w.isupper() else names.get(w.lower(), w) for w in spelling.split(" ")
            )

        words = lexicon.alphabet.words(known.spellings.take(readings))
        return [
            spell(tokens.text[start:end], word, *habit)
            for word, start, end, *habit in zip(words, *(c.tolist() for c in columns), strict=True)
        ]

    def in_joined_text(self, spans: Sequence[Sequence[Span]]) -> list[tuple[int, int]]:
        """Spans of each piece's document, as far as they lie in the piece."""
        return [
            (max(start, piece.start) + shift, min(end, piece.end) + shift)
            for piece, own, offset in zip(
                self.pieces, spans, self.tokens.offsets.tolist(), strict=False
            )
            for shift in [offset - piece.start]
            for start, end in own
            if start < piece.end and end > piece.start and start < end
        ]

    def located(self, found: Iterable[Found]) -> Iterator[tuple[int, Found]]:
        """Spans of the joined text, each with its document's number and its offsets there."""
        spans, offsets = list(found), self.tokens.offsets.tolist()
        owners = self.tokens.offsets.searchsorted([span.start for span in spans], "right") - 1
        for span, i in zip(spans, owners.tolist(), strict=True):
            yield self.pieces[i].number, span.moved(self.pieces[i].start - offsets[i])

    @cached_property
    def _change_log_odds(self) -> Array:
        features = self.evidence.of_changes(self.proposed_edges)
        odds = shipped_network("changes").log_odds(features)
        return np.asarray(odds - _presumptions(features, odds))


def _presumptions(features: Features, odds: Array) -> Array:
    """One slip doesn't make a scan: until there are more, a word that exists is presumed right.

    A frequency list has misspellings too, so its rarer words are trusted less than a dictionary's.
    """
    is_respelt = (features["tokens"] == 1) & (features["reading's words"] == 1)
    is_listed = is_respelt & features["listed"]
    is_everyday = ~features["has pairs"] & (features["listed cost"] < _EVERYDAY)
    is_sound = is_listed & (features["approved"] | is_everyday)
    # A hyphen at a line's end is the printer's, and no sign of misreading.
    is_break = features["written hyphen"] & (features["edits"] == 1)
    slips = logistic(odds[~is_sound & ~is_break]).sum()
    is_rare = is_listed & ~is_sound & ~features["same consonants"]
    weights = _PRESUMED * is_sound + _PRESUMED_IF_RARE * is_rare
    return np.asarray(weights * np.clip(2.5 - slips + logistic(odds) * is_rare, 0, 1))
