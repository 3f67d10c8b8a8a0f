"""From the signs of damage to each word's chance of being garbled, and its readings'."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from glossator.arrays import Ids, Strings
from glossator.explain.repair.lexicon import UNLISTED, Lexicon
from glossator.explain.repair.rivals import WILDCARD_STRICTNESS, Rivals, find_rivals
from glossator.explain.repair.signs import Signs, fitted_weights
from glossator.explain.repair.vocabulary import Knowledge
from glossator.explain.repair.words import Mask, TextWords
from glossator.linear import weigh
from glossator.text.garbling.letter_model import Floats

# What a stretch of text may be like: its noise, its share of garbled words, and its prior.
_NOISES, _RATES, _PRIORS = np.array(
    [
        (0, 0.001, 0.1),
        (0, 0.01, 0.04),
        (0, 0.04, 0.05),
        (0, 0.1, 0.05),
        (0, 0.25, 0.04),
        (1, 0.002, 0.35),
        (1, 0.015, 0.3),
        (1, 0.05, 0.06),
        (1, 0.15, 0.01),
    ],
    np.float32,
).T
_OTHERWISE = 0.01  # of its chance, for what seems a code; enough to read one that is marked
_PLAIN_SLIP = 4.0  # log odds
_COUNTED = -12.5  # a word this common, with digits at an end, is being counted or numbered
_VOUCHED_FOR = 0.2
_STRETCH = 400  # words that share one noise and rate
_COMMON, _WINDOW = -9.0, 15  # prose has many words this common, among this many on each side
_SURELY_LOST = re.compile(r"\ufffd|[^\W\d][#?]+[^\W\d]")


@dataclass(frozen=True)
class Verdicts:
    """On chosen words."""

    chosen: Ids
    rivals: Rivals
    garbled: Floats  # each word's probability
    shares: Floats  # each rival's probability, if its word is garbled


def judge(words: TextWords, chosen: Ids, knowledge: Knowledge, doubts: Floats) -> Verdicts:
    """`doubts` are log odds from outside the text, such as an OCR engine's."""
    weights = fitted_weights(knowledge.has_large_index)
    rivals = find_rivals(words, chosen, knowledge)
    signs = Signs(words, chosen, rivals)
    odds, shares = np.empty((len(weights), len(chosen)), np.float32), []
    for noise, fitted in enumerate(weights):
        readings = signs.readings(noise, fitted)
        odds[noise] = weigh(signs.of_garbling(fitted, *readings), fitted.garbled)
        shares.append(readings[0])
    readable = np.bincount(rivals.places, np.maximum(*shares), len(chosen)).astype(np.float32)
    is_sure, is_wild, may_be = _kinds(words, chosen, knowledge.lexicon, readable)
    odds += _PLAIN_SLIP * signs.plain_slips()
    # That its pieces join up speaks for a broken word's letters.
    odds += doubts - (_foreignness(words) + 2 * words.is_broken)[chosen]
    by_noise = _weigh_by_stretch(np.clip(odds, -15, 15), may_be & ~is_wild, words, chosen)
    garbled = by_noise.sum(axis=0)
    from_ocr = (by_noise[0] / garbled)[rivals.places]
    mixed = from_ocr * shares[0] + (1 - from_ocr) * shares[1]
    garbled = np.where(is_wild, _fill_chances(words, chosen, rivals), garbled)
    garbled *= np.where(may_be, 1, _OTHERWISE * readable)
    garbled *= np.where(_are_vouched_for(words, chosen, rivals, garbled, mixed), _VOUCHED_FOR, 1)
    return Verdicts(chosen, rivals, np.where(is_sure, 1, garbled), mixed)


def _kinds(words: TextWords, chosen: Ids, lexicon: Lexicon, readable: Floats) -> tuple[Mask, ...]:
    """Which words have surely lost letters, which perhaps, and which may be garbled at all."""
    known, ids = words.vocabulary, words.ids[chosen]
    is_sure = np.zeros(len(known), bool)
    for i in np.flatnonzero(known.has_wildcard).tolist():
        is_sure[i] = bool(_SURELY_LOST.search(known.words[i]))
    spellings = Strings.of_code_points(known.folded)
    is_digit = (spellings.data >= ord("0")) & (spellings.data <= ord("9"))
    digits, letters = (
        np.diff(np.append(0, mask.cumsum())[spellings.offsets])[ids]
        for mask in (is_digit, np.isin(spellings.data, lexicon.alphabet))
    )
    is_native = 2 * letters >= np.maximum(1, spellings.lengths[ids])
    # With digits it is a code, unless it reads as a word: "H2O", but "w0rd".
    is_code = (digits > 0) & ((readable < 0.6) | (letters < 2 * digits))
    for i in np.flatnonzero((digits > 0) & ~is_code).tolist():  # "15million", "note1"
        word = known.words[ids[i]].strip("0123456789")
        is_code[i] = len(word) > 3 and lexicon.log_frequencies([word])[0] > _COUNTED
    is_prose = ~words.is_code[chosen]
    return is_sure[ids] & is_prose, known.has_wildcard[ids], is_native & ~is_code & is_prose


def _are_vouched_for(
    words: TextWords, chosen: Ids, rivals: Rivals, garbled: Floats, shares: Floats
) -> Mask:
    """Which unlisted words are the likely reading of another word of their text."""
    is_likely = garbled[rivals.places] * shares > 0.5
    is_likely &= rivals.vocabulary.listed[rivals.ids] == UNLISTED
    meant = words.owners[chosen[rivals.places[is_likely]]] << 32 | rivals.ids[is_likely]
    return np.isin(words.owners[chosen] << 32 | words.ids[chosen], meant, kind="sort")


def _foreignness(words: TextWords) -> Floats:
    """A penalty where common words are scarce: the text is a list, or in another language."""
    common = np.append(0, np.cumsum(words.vocabulary.priors[words.ids] > _COMMON))
    places = np.arange(len(words))
    bounds = words.bounds
    firsts = np.maximum(places - _WINDOW, bounds[words.owners])
    lasts = np.minimum(places + _WINDOW + 1, bounds[words.owners + 1])
    shares = (common[lasts] - common[firsts] + 3) / (lasts - firsts + 6)
    return np.asarray(50 * np.maximum(0, 0.33 - shares), np.float32)


def _weigh_by_stretch(odds: Floats, counted: Mask, words: TextWords, chosen: Ids) -> Floats:
    """A row for each noise: the probability that it garbled each word.

    `odds` are log likelihood ratios. The words of a stretch together tell its noise and rate.
    """
    owners = words.owners[chosen]
    bounds = words.bounds
    sizes = np.diff(bounds)[owners]
    parts = (chosen - bounds[owners]) * np.maximum(1, sizes // _STRETCH) // sizes
    is_first = np.diff(owners << 32 | parts, prepend=-1) != 0
    if_garbled = _RATES[:, None] * np.exp(odds)[_NOISES.astype(int)]
    either = if_garbled + (1 - _RATES[:, None])
    fits = np.add.reduceat(np.log(either) * counted, np.flatnonzero(is_first), axis=1, dtype=float)
    beliefs = _PRIORS[:, None] * np.exp(fits - fits.max(axis=0))
    beliefs /= beliefs.sum(axis=0)
    chances = beliefs.astype(np.float32).take(is_first.cumsum() - 1, axis=1) * if_garbled / either
    return np.array([chances[noise == _NOISES].sum(axis=0) for noise in (0, 1)], np.float32)


def _fill_chances(words: TextWords, chosen: Ids, rivals: Rivals) -> Floats:
    """For "v_lcano", "file_name" or "C#": whether a word with letters filled in is likelier."""
    best = np.full(len(chosen), -60, np.float32)
    costs = rivals.costs.min(axis=0) / WILDCARD_STRICTNESS
    is_filled, scores = costs <= 4, rivals.fits[0] + rivals.fits[1] - costs
    np.maximum.at(best, rivals.places[is_filled], scores[is_filled])
    is_long = (words.ends - words.starts)[chosen] >= 4
    odds = np.clip(best - rivals.own_fits[0] - 2, -30, 30)
    return np.asarray(is_long / (1 + np.exp(-odds)), np.float32)
