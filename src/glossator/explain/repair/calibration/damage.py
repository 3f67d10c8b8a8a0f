"""How damaged a text is around each token, by signs that need no truth."""

from __future__ import annotations

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.decoding.decoder import Decoding
from glossator.linear import Features

_WINDOWS = {"beside it": 4, "near it": 40}  # tokens on each side
_EVERYDAY = 10.0  # the cost of a word that is plainly what a non-word was meant to be
_STRAY = 10.0  # the cost of a mark that has no business where it is


class Damage:
    """Each sign is summed over the tokens before each place."""

    def __init__(self, decoding: Decoding, rightness: Array, times_written: Array) -> None:
        self._tokens = tokens = decoding.tokens
        is_word = ~tokens.is_mark[tokens.types]
        words, edges, found = decoding.readings.words, decoding.edges, decoding.posteriors
        is_unlisted = ~words.is_listed[tokens.types] & ~decoding.is_variant[tokens.types] & is_word
        is_plain = (
            (edges.candidates >= 0) & (found.probabilities > 0.8) & (found.word_costs < _EVERYDAY)
        )
        plain = np.bincount(edges.firsts[is_plain], minlength=len(tokens))
        is_speck = decoding.readings.spellings.lengths[edges.readings] == 0
        signs = {
            "words": is_word,
            "changed": 1 - rightness,
            "unlisted": is_unlisted & ~tokens.is_title[tokens.types],
            "plainly garbled": plain * is_unlisted / np.sqrt(times_written),
            "specks": np.bincount(edges.firsts, found.probabilities * is_speck, len(tokens)),
            "stray marks": ~is_word & (edges.costs[edges.candidates < 0] > _STRAY),
        }
        self._sums = {
            name: np.append(0, sign.cumsum(dtype=np.float64)) for name, sign in signs.items()
        }

    def rates(self, places: Ids) -> Features:
        """The log rate of each sign of damage in ever wider scopes, without the token itself."""
        owners = self._tokens.owners
        bounds = owners.searchsorted(np.arange(len(self._tokens.offsets)))
        first, last = bounds[owners[places]], bounds[owners[places] + 1]
        scopes = {
            name: (np.maximum(first, places - reach), np.minimum(last, places + reach + 1))
            for name, reach in _WINDOWS.items()
        }
        scopes |= {"in the document": (first, last), "in all": (first[:1] * 0, bounds[-1:])}
        own = {name: sums[places + 1] - sums[places] for name, sums in self._sums.items()}
        features = {}
        for scope, (start, end) in scopes.items():
            counts = {
                name: sums[end] - sums[start] - own[name] for name, sums in self._sums.items()
            }
            size = counts.pop("words").astype(np.float32) + 10
            for name, count in counts.items():
                features[f"{name} {scope}"] = np.log(
                    (np.maximum(count, 0).astype(np.float32) + 0.1) / size + 3e-4
                )
            if scope not in _WINDOWS:
                features[f"words {scope}"] = np.log(
                    np.minimum(size, 2000 if "document" in scope else 100_000)
                )
        return features
