"""How a clean spelling becomes what was written: the noisy channel of Brill & Moore (2000).

An edit is named "written<clean", with up to three characters a side, spaces included. Its cost is
−log of its probability wherever the clean side occurs. All costs are in one vector: first a square
of the edits of single symbols, `[written, clean]`, and then the longer edits, the rules.
"""

from __future__ import annotations

import json
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.language.alphabet import (
    END,
    LOST,
    LOWER,
    NOTHING,
    SPACE,
    SYMBOLS,
    Alphabet,
    Spellings,
)
from glossator.explain.repair.language.trie import NEVER

NOISES = ("ocr", "typing")
SINGLES = SYMBOLS * SYMBOLS
LONGEST = 40  # symbols in a run of tokens, or in its reading
LONGEST_SHORT = 5  # symbols in a misreading that is fitted whole
WILDCARDS = "#?_*" + LOST
LIGATURES = ("fi", "fl", "ff", "ffi", "ffl")

# The costs of edits that the fitting never saw.
_UNSEEN, _UNSEEN_MARK, _UNSEEN_ACCENT, _UNSEEN_GAP, _OTHER_SCRIPT = 11.5, 12.5, 7.0, 10.0, 8.5
_WILDCARD = 6.0
# Damage that, where it strikes at all, strikes throughout. A family's edits share their evidence.
FAMILIES = {
    "ligatures lost": [f"<{letters}" for letters in LIGATURES],
    "ligatures blank": [f" <{letters}" for letters in LIGATURES],
    "ligatures unmapped": [f"{LOST}<{letters}" for letters in LIGATURES],
    "ligatures spaced": [f"{y}<{x}" for x in LIGATURES for y in (f" {x} ", f" {x}", f"{x} ")],
    "accents unmapped": [f"{LOST}<{letter}" for letter in "àáâäçèéêëíîïñóôöùúûü"],
    "accents lost": [f"{unicodedata.normalize('NFD', c)[0]}<{c}" for c in "àáâäçèéêëíîïñóôöùúûü"],
    "accents spaced": [f" {letter}<{letter}" for letter in "àáâäèéêíóöúü"],
    "apostrophes lost": ["<'"],
    "long s": ["f<s"],
    "I for l": ["I<l"],
    "l for I": ["l<i"],
    "bar for I": ["|<i"],
}  # fmt: skip
_KNOWN = 6.5  # the most that an edit of a family costs
_WIDEST = 5  # symbols on one side of a rule

_PRIOR_EDITS = 2.0  # how many of the collection's edits the fitted rate counts for
_PRIOR_CHANCES = 5.0  # added to those of a family
_THROUGHOUT = 0.02  # the rate from which a family counts as present
_CHEAPEST = 0.6


class Rules(NamedTuple):
    """Sorted by their first written symbol; sides are padded with `NOTHING`."""

    written: Array
    clean: Array
    sizes: Array  # of the two sides
    firsts: Ids  # by symbol, where the rules that begin with it begin


@dataclass(frozen=True)
class Channels:
    """The fitted costs of each noise, in one alphabet."""

    alphabet: Alphabet
    names: list[str]  # of the rules
    rules: Rules
    costs: dict[str, Array]
    families: list[Ids]
    marks: Mapping[str, float]  # the cost of a right mark, by its setting
    short_words: Mapping[str, list[tuple[str, float]]]  # by what was written, readings and costs

    @classmethod
    def of(cls, alphabet: Alphabet, fitted: Mapping[str, Mapping[str, float]]) -> Channels:
        short_words: dict[str, list[tuple[str, float]]] = {}
        for name, cost in fitted.get("short words", {}).items():
            written, clean = sides_of(name)
            short_words.setdefault(written, []).append((clean, cost))
        marks, fitted = fitted.get("marks", {}), {n: fitted[n] for n in NOISES if n in fitted}
        known = {name: _KNOWN for family in FAMILIES.values() for name in family}
        names = {name for costs in (known, *fitted.values()) for name in costs}
        sides = {name: [alphabet.symbols(side) for side in sides_of(name)] for name in names}
        longer = [name for name in names if max(map(len, sides[name])) > 1]
        longer.sort(key=lambda name: (sides[name][0].tolist(), name))
        padded = np.zeros((2, len(longer), _WIDEST), np.uint8)
        places = {name: int(w.sum()) * SYMBOLS + int(c.sum()) for name, (w, c) in sides.items()}
        for number, name in enumerate(longer):
            places[name] = SINGLES + number
            for rows, side in zip(padded, sides[name], strict=True):
                rows[number, : len(side)] = side
        firsts = padded[0, :, 0].searchsorted(np.arange(SYMBOLS + 1))
        rules = Rules(padded[0], padded[1], (padded > 0).sum(axis=2).T.copy(), firsts)
        unseen = np.append(_unseen_costs(alphabet), np.full(len(longer), NEVER, np.float32))
        unseen[[places[name] for name in known]] = _KNOWN
        # A word of another language is not mended with its accents.
        foreign = [places[name] for name in names if not alphabet.is_native(sides_of(name)[1])]
        costs = {}
        for noise, own in fitted.items():
            costs[noise], seen = unseen.copy(), [places[name] for name in own]
            costs[noise][seen] = np.minimum(unseen[seen], list(own.values()))
            costs[noise][foreign] = np.maximum(costs[noise][foreign], _UNSEEN_ACCENT + 2)
        families = [np.array([places[name] for name in family]) for family in FAMILIES.values()]
        families = [family[~np.isin(family, foreign)] for family in families]
        families = [family for family in families if len(family)]
        return cls(alphabet, longer, rules, costs, families, marks, short_words)

    def name_of(self, edit: int) -> str:
        if edit >= SINGLES:
            return self.names[edit - SINGLES]
        return "<".join(self.alphabet.characters[s].strip("\0") for s in divmod(edit, SYMBOLS))

    def chances(self, clean: Spellings, weights: Array) -> Array:
        """For each edit, how often its clean side occurs in these words, each with a space."""
        symbols = np.where(clean.symbols == END, SPACE, clean.symbols).astype(np.int64)
        each = weights.repeat(np.diff(clean.bounds))
        singles = np.bincount(symbols, each, SYMBOLS)
        singles[NOTHING] = each.sum()
        pairs = np.bincount(symbols[:-1] * SYMBOLS + symbols[1:], each[:-1], SINGLES)
        sides, sizes = self.rules.clean.astype(np.int64), self.rules.sizes[:, 1]
        longer = np.where(
            sizes < 2, singles[sides[:, 0]], pairs[sides[:, 0] * SYMBOLS + sides[:, 1]]
        )
        third = pairs[sides[:, 1] * SYMBOLS + sides[:, 2]] / (singles[sides[:, 1]] + 1)
        return np.append(np.tile(singles, SYMBOLS), longer * np.where(sizes > 2, third, 1))

    def mixed(self, typing: float) -> Array:
        """The costs where this share of the edits are slips of typing, and the rest misreadings."""
        ocr, typed = (self.costs[noise] for noise in NOISES)
        rates = (1 - typing) * np.exp(-ocr) + typing * np.exp(-typed)
        costs = np.where(rates > 0, -np.log(rates + 1e-30), NEVER)
        return np.where(ocr == 0, 0, costs).astype(np.float32)

    def adapted(self, prior: Array, edits: Ids, times: Array, chances: Array) -> Array:
        """The costs after a collection has shown these edits, by the posterior mean of each rate.

        Each edit is listed once for each word that has it. The word that has it most is left out,
        since it would vouch for itself. The fitted rates are first scaled to the overall rate.
        """
        counts, most = np.bincount(edits, times, len(prior)), np.zeros(len(prior))
        np.maximum.at(most, edits, times)
        shares = [
            (counts[f].sum() - most[f].max()) / (chances[f].sum() + _PRIOR_CHANCES)
            for f in self.families
        ]
        is_edit = (prior > 0) & (prior < NEVER)
        rates = np.exp(-np.minimum(prior, 30).astype(np.float64)) * is_edit
        scale = np.clip((counts.sum() + 10) / ((rates * chances).sum() + 10), 0.5, 2)
        weights = _PRIOR_EDITS / np.maximum(rates * scale, 1e-9)
        weights = np.minimum(weights, np.maximum(3000, chances))
        rates = (counts - most + weights * rates * scale) / (chances + weights)
        for family, share in zip(self.families, shares, strict=True):
            if share > _THROUGHOUT:
                rates[family] = np.maximum(rates[family], share)
        costs = np.maximum(_CHEAPEST, -np.log(rates + 1e-30))
        return np.where(is_edit, costs, prior).astype(np.float32)


def sides_of(name: str) -> tuple[str, str]:
    written, _, clean = name.rpartition("<")
    return written, clean


@cache
def fitted_costs() -> dict[str, dict[str, float]]:
    return dict(json.loads(files(__package__).joinpath("channel.json").read_text("utf-8")))


@lru_cache(maxsize=4)
def channels_of(alphabet: Alphabet) -> Channels:
    return Channels.of(alphabet, fitted_costs())


def _unseen_costs(alphabet: Alphabet) -> Array:
    letters = alphabet.is_letter
    costs = np.where(letters[:, None], _UNSEEN, _UNSEEN_MARK).repeat(SYMBOLS, 1).astype(np.float32)
    bases = np.array([ord(unicodedata.normalize("NFD", c.lower())[0]) for c in alphabet.characters])
    is_other_script = letters & (bases > 0x24F)
    costs[np.ix_(is_other_script, is_other_script)] = _OTHER_SCRIPT
    costs[(bases[:, None] == bases) & letters] = _UNSEEN_ACCENT
    costs[alphabet.symbols(WILDCARDS)[:, None], letters] = _WILDCARD
    costs[NOTHING] = costs[:, NOTHING] = _UNSEEN_GAP
    costs[NOTHING, is_other_script] = _OTHER_SCRIPT - 1
    costs[~letters & ~alphabet.is_digit & (np.arange(SYMBOLS) != NOTHING), SPACE] = NEVER
    costs[np.arange(SYMBOLS), LOWER] = 0
    costs[NOTHING, NOTHING] = costs[SPACE, SPACE] = NEVER  # tokens that stay apart are read apart
    return costs.ravel()
