"""From a collection's overlapping proposals to the changes that are made."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from glossator.arrays import Array, Ids, expand
from glossator.explain.repair.changes import Change
from glossator.explain.repair.collection import Collection, Proposals
from glossator.explain.repair.decoding.tokens import SPACED, TOUCHING
from glossator.jit import kernel

_WILDCARD = re.compile("[#?_*]")
_HIDDEN_HYPHEN = re.compile("\u00ad(?= ?\r?\n)")
LEAST_GUESS = 0.2  # a less probable reading would hide the damage more often than it is worth
_EVIDENT_DAMAGE = 20  # sure changes, without which a collection gets no guesses


def likeliest(collection: Collection, least: float) -> Proposals:
    """In the text's order: each proposal this likely, unless a likelier one overlaps it."""
    proposals = collection.proposals
    order = np.argsort(-proposals.probabilities, kind="stable")
    order = order[proposals.probabilities[order].round(4) >= least]
    is_chosen = _disjoint(proposals.firsts[order], proposals.lasts[order], len(collection.tokens))
    chosen = np.sort(order[is_chosen])
    return Proposals(*(column[chosen] for column in proposals))


def with_guesses(collection: Collection, sure: float, odds: float) -> Proposals:
    """The sure proposals, and those `odds` times as probable as that their words are right.

    A wrong guess at a word that is garbled anyway breaks nothing.
    """
    chosen = likeliest(collection, min(sure, LEAST_GUESS))
    is_kept = chosen.probabilities.round(4) >= sure
    if is_kept.sum() >= _EVIDENT_DAMAGE and len(unsure := np.flatnonzero(~is_kept)):
        numbers, members = expand(chosen.firsts[unsure], (chosen.lasts - chosen.firsts)[unsure])
        by_token = collection.garbled_among(np.intersect1d(members, collection.doubtful_tokens))
        garbled = np.zeros(len(unsure))
        np.maximum.at(garbled, numbers, by_token[members])
        is_kept[unsure] = chosen.probabilities[unsure] >= odds * (1 - garbled)
    return Proposals(*(column[is_kept] for column in chosen))


def changes_of(collection: Collection, sure: float, odds: float | None = None) -> Iterator[Change]:
    """With offsets into the joined text. A speck goes with a word beside it, which stays.

    Given `odds`, there are guesses among them.
    """
    tokens, text, done = collection.tokens, collection.tokens.text, 0
    chosen = likeliest(collection, sure) if odds is None else with_guesses(collection, sure, odds)
    is_spare = collection.is_free & ~tokens.is_mark[tokens.types]
    is_spare &= ~tokens.covered(chosen.firsts, chosen.lasts)
    readings = collection.spelt(chosen.firsts, chosen.lasts, chosen.readings)
    columns = (
        chosen.firsts,
        tokens.starts[chosen.firsts],
        tokens.ends[chosen.lasts - 1],
        chosen.probabilities.round(4),
    )
    for reading, first, start, end, probability in zip(
        readings, *(c.tolist() for c in columns), strict=True
    ):
        if not reading:
            before, after = tokens.gaps[first : first + 2]
            if TOUCHING in (before, after):
                continue
            if before == SPACED and is_spare[first - 1] and tokens.starts[first - 1] >= done:
                start = int(tokens.starts[first - 1])
                reading = text[start : tokens.ends[first - 1]]
            elif after == SPACED and is_spare[first + 1]:
                end = int(tokens.ends[first + 1])
                reading = text[tokens.starts[first + 1] : end]
        # Many words fit a wildcard, and whoever wrote it would rather keep it than have a guess.
        is_guess = probability < (1 + sure) / 2 and sure > 0 and _WILDCARD.search(text, start, end)
        if reading and reading != text[start:end] and not is_guess:
            yield Change(start, end, text[start:end], reading, probability)
            done = end
    if (chosen.probabilities >= sure).sum() >= _EVIDENT_DAMAGE:
        yield from _hidden_hyphens(collection, is_spare)


def _hidden_hyphens(collection: Collection, is_spare: Array) -> Iterator[Change]:
    """Where an engine put a soft hyphen for the one printed at a line's end, the printed one.

    A soft one shows as nothing, so the halves pass for words. In hOCR and its kin it is the rule.
    """
    tokens = collection.tokens
    places = [match.start() for match in _HIDDEN_HYPHEN.finditer(tokens.text)]
    for token in np.unique(tokens.ends.searchsorted(places, "right")).tolist():
        if is_spare[token] and not collection.pieces[tokens.owners[token]].document.words:
            start, end = int(tokens.starts[token]), int(tokens.ends[token])
            written = tokens.text[start:end]
            yield Change(start, end, written, _HIDDEN_HYPHEN.sub("-", written), 1.0)


@kernel()
def _disjoint(firsts: Ids, lasts: Ids, size: int) -> Array:
    is_taken, is_chosen = np.zeros(size, np.bool_), np.ones(len(firsts), np.bool_)
    for i in range(len(firsts)):
        for token in range(firsts[i], lasts[i]):
            is_chosen[i] &= not is_taken[token]
        for token in range(firsts[i], lasts[i]):
            is_taken[token] |= is_chosen[i]
    return is_chosen
