"""The signs that a word is garbled, and the model that weighs them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from glossator.arrays import Ids, Strings
from glossator.explain.repair.lexicon import UNLISTED
from glossator.explain.repair.rivals import Rivals
from glossator.explain.repair.usage import FITS
from glossator.explain.repair.words import Mask, TextWords
from glossator.linear import Features, shipped_weights, weigh
from glossator.text.garbling.confusions import NOISES
from glossator.text.garbling.letter_model import Floats
from glossator.text.tokens import code_points

RIVAL_SIGNS = (
    *FITS,
    "cost",
    "cost beyond one edit",
    "inflected",
    "ends otherwise",
    "unlisted but more wordlike",
)
NO_RIVAL_SIGNS = ("bias", "letters", "length", "capitalised")
_ONE_EDIT = 6.5  # the cost of any but an odd one
_FAR_COMMONER = 3.5
_EVERYDAY = -12.5
_ENDINGS = ("", "s", "es", "ed", "d", "ing", "er", "r", "ers", "ly", "al", "ic", "n", "an", "ian")


@dataclass(frozen=True)
class NoiseModel:
    """One noise's weights, by sign."""

    rival: dict[str, float]
    no_rival: dict[str, float]
    garbled: dict[str, float]


@cache
def fitted_weights(has_large_index: bool) -> tuple[NoiseModel, ...]:
    """For each of `NOISES`."""
    fitted = shipped_weights(__file__)
    return tuple(
        NoiseModel(**fitted["index" if has_large_index else "no index"][noise]) for noise in NOISES
    )


class Signs:
    """The evidence on chosen words. Each method gives named arrays, for `weigh`."""

    def __init__(self, words: TextWords, chosen: Ids, rivals: Rivals) -> None:
        self.rivals, self._words = rivals, words
        self._ids = words.ids[chosen]
        self._lengths = np.minimum(words.ends - words.starts, 20)[chosen].astype(np.float32)
        self._shape = _shape(words, chosen)
        spellings = Strings.of_code_points(rivals.vocabulary.folded)
        self._last_letters = spellings.data[spellings.offsets[1:] - 1]
        letters = rivals.vocabulary.letters
        self._letters_gained = np.clip(
            letters[rivals.ids] - letters[self._ids[rivals.places]], -8, 8
        )
        self._is_inflected = _are_inflections(rivals, self._ids)

    def of_rivals(self, noise: int) -> Features:
        rivals, costs = self.rivals, self.rivals.costs[noise]
        ends = self._last_letters[np.array([self._ids[rivals.places], rivals.ids])]
        values = [
            *rivals.fits,
            costs,
            np.maximum(0, costs - _ONE_EDIT),
            self._is_inflected,
            ends[0] != ends[1],
            self._letters_gained * rivals.fits[FITS.index("unlisted")],
        ]
        return dict(zip(RIVAL_SIGNS, values, strict=True))

    def of_no_rival(self) -> Features:
        """For the chance that a garbled word's true reading is none of its rivals."""
        letters = np.maximum(self.rivals.vocabulary.letters[self._ids], -80)
        values = [np.ones_like(letters), letters, self._lengths, self._shape["capitalised"]]
        return dict(zip(NO_RIVAL_SIGNS, values, strict=True))

    def readings(self, noise: int, weights: NoiseModel) -> tuple[Floats, Floats]:
        """Each rival's probability if its word is garbled, and each word's total log score."""
        scores = weigh(self.of_rivals(noise), weights.rival)
        totals = np.exp(weigh(self.of_no_rival(), weights.no_rival))
        totals += np.bincount(self.rivals.places, np.exp(scores), len(totals))
        shares = np.exp(scores) / totals[self.rivals.places]
        return shares.astype(np.float32), np.log(totals).astype(np.float32)

    def _have_stems(self) -> Mask:
        """Which words are a rival with a regular ending."""
        return np.bincount(self.rivals.places, self._is_inflected, len(self._ids)) > 0

    def plain_slips(self) -> Mask:
        """Which words are long, in no dictionary, and one edit from a far likelier word.

        That word must be in the dictionary or, as a name must, in the texts. Clean prose has
        too few such slips for a fit to learn how telling they are.
        """
        rivals, known = self.rivals, self.rivals.vocabulary
        own = self._ids[rivals.places]
        is_name = self._shape["capitalised"] | self._shape["capitals only"]
        is_name &= ~self._shape["digits"]
        is_written = rivals.fits[FITS.index("in all texts")] > 0
        is_trusted = np.where(
            is_name[rivals.places],
            is_written & (known.listed[own] == UNLISTED),
            is_written | (known.approval[rivals.ids] == 1),
        )
        is_slip = is_trusted & (rivals.costs.min(axis=0) <= _ONE_EDIT) & ~self._is_inflected
        is_slip &= np.where(
            known.listed[rivals.ids] > UNLISTED,
            known.priors[rivals.ids] > known.priors[own] + _FAR_COMMONER,
            is_written & (self._letters_gained > 1) & (rivals.repeats[rivals.places] == 0),
        )
        # Repeated, it is more likely a term of art, unless the other is an everyday word.
        is_slip &= (rivals.repeats[rivals.places] == 0) | is_written | (rivals.fits[0] > _EVERYDAY)
        has_slip = np.bincount(rivals.places, is_slip, len(self._ids)) > 0
        is_odd = (
            (known.approval[self._ids] == 0) & ~known.has_parts[self._ids] & ~self._shape["accents"]
        )
        is_odd &= (self._lengths >= 6) & (rivals.repeats < 3)
        return np.asarray(has_slip & is_odd & ~self._have_stems())

    def of_garbling(self, weights: NoiseModel, shares: Floats, totals: Floats) -> Features:
        """`shares` and `totals` are what `readings` gave."""
        rivals, known, ids = self.rivals, self.rivals.vocabulary, self._ids
        own = dict(zip(FITS, rivals.own_fits, strict=True))
        own["prior"] = np.maximum(own["prior"], -35)
        odds = totals - weigh(dict(list(own.items())[:5]), weights.rival)
        capitalised = self._shape["capitalised"]

        def expected(values: ArrayLike) -> Floats:
            return np.bincount(rivals.places, np.multiply(shares, values), len(ids)).astype(
                np.float32
            )

        approval_gained = (1 - own["in the dictionary"]) * expected(
            rivals.fits[FITS.index("in the dictionary")]
        )
        return {
            "bias": np.ones(len(ids), np.float32),
            "odds below 0": np.clip(odds, -15, 0),
            "odds from 0 to 5": np.clip(odds, 0, 5),
            "odds above 5": np.clip(odds - 5, 0, 10),
            "odds if capitalised": np.clip(odds, -8, 8) * capitalised,
            "has a reading": expected(1),
            "reading is an inflection": expected(self._is_inflected),
            "reading's prior": expected(np.maximum(rivals.fits[0], -20) + 10),
            "reading's pairs": expected(rivals.fits[FITS.index("pairs seen")]),
            **own,
            "common misspelling": np.clip(own["prior"] + 19, 0, 6) * approval_gained * ~capitalised,
            "rare": np.clip(-13 - own["prior"], 0, 6),
            "in the index": known.counts[ids, 0] > 0,
            "repeated": rivals.repeats > 0,
            "odd letters": np.clip(-known.letters[ids] / (self._lengths + 1), 0, 6),
            "shortness": 1 / self._lengths,
            **self._shape,
        }


def _shape(words: TextWords, chosen: Ids) -> Features:
    """The signs in a word's letter case and surroundings."""
    codes, starts, ends = words.codes, words.starts, words.ends
    seen = np.flatnonzero(np.bincount(codes))
    kinds = np.zeros((3, seen[-1] + 1), bool)
    kinds[:, seen] = [
        [test(chr(c)) for c in seen] for test in (str.isupper, str.islower, str.isdigit)
    ]
    edges = np.column_stack([starts, ends]).ravel()
    capitals, smalls, digits = (
        np.add.reduceat(kind.take(codes), edges, dtype=np.int32)[::2] for kind in kinds
    )
    is_title = kinds[0, codes[starts]] & (smalls > 0)
    follows_stop = np.isin(codes[starts - 2], code_points(".!?")) | (codes[starts - 1] == 10)
    is_name = is_title & ~follows_stop
    is_unknown = (words.vocabulary.listed == UNLISTED)[words.ids] & (digits == 0)
    is_ascii = np.array([word.isascii() for word in words.vocabulary.words])
    same_text = words.owners[1:] == words.owners[:-1]

    def beside(mask: Mask) -> Floats:
        count = np.zeros(len(mask), np.float32)
        count[1:] += mask[:-1] & same_text
        count[:-1] += mask[1:] & same_text
        return count

    signs = {
        "capitalised": is_title,
        "capitalised within a sentence": is_name,
        "capitals only": (capitals > 0) & (smalls == 0),
        "capital inside": (capitals > is_title) & (smalls > 0),
        "digits": digits > 0,
        "accents": ~is_ascii[words.ids],
        "names beside a name": beside(is_name) * is_title,
        "unknown words beside": beside(is_unknown),
        "between spaces": (codes[starts - 1] == 32) & (codes[ends] == 32),
        "opens a bracket or quote": np.isin(codes[starts - 1], code_points('("“[')),
        "at a hyphen": (codes[starts - 1] == ord("-")) | (codes[ends] == ord("-")),
    }
    return {name: values[chosen] for name, values in signs.items()}


def _are_inflections(rivals: Rivals, own_ids: Ids) -> Mask:
    """Whether a word is its rival with a regular ending, as many rare but correct words are."""
    words = rivals.vocabulary.folded
    pairs, numbers = np.unique(own_ids[rivals.places] << 32 | rivals.ids, return_inverse=True)
    ids = zip((pairs >> 32).tolist(), (pairs & 0xFFFFFFFF).tolist(), strict=True)
    found = [
        words[a].startswith(words[b]) and words[a][len(words[b]) :] in _ENDINGS for a, b in ids
    ]
    return np.array(found, bool)[numbers]
