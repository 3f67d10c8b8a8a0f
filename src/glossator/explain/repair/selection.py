"""From a collection's overlapping proposals to the changes that are made."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.changes import Change
from glossator.explain.repair.collection import Collection, Proposals
from glossator.explain.repair.decoding.tokens import SPACED, TOUCHING
from glossator.jit import kernel

_WILDCARD = re.compile("[#?_*]")


def likeliest(collection: Collection, least: float) -> Proposals:
    """In the text's order: each proposal this likely, unless a likelier one overlaps it."""
    proposals = collection.proposals
    order = np.argsort(-proposals.probabilities, kind="stable")
    order = order[proposals.probabilities[order].round(4) >= least]
    is_chosen = _disjoint(proposals.firsts[order], proposals.lasts[order], len(collection.tokens))
    chosen = np.sort(order[is_chosen])
    return Proposals(*(column[chosen] for column in proposals))


def changes_of(collection: Collection, sure: float) -> Iterator[Change]:
    """With offsets into the joined text. A speck goes with a word beside it, which stays."""
    tokens, text, done = collection.tokens, collection.tokens.text, 0
    chosen = likeliest(collection, sure)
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


@kernel()
def _disjoint(firsts: Ids, lasts: Ids, size: int) -> Array:
    is_taken, is_chosen = np.zeros(size, np.bool_), np.ones(len(firsts), np.bool_)
    for i in range(len(firsts)):
        for token in range(firsts[i], lasts[i]):
            is_chosen[i] &= not is_taken[token]
        for token in range(firsts[i], lasts[i]):
            is_taken[token] |= is_chosen[i]
    return is_chosen
