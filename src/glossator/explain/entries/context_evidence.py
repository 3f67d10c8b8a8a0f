"""How well the words around a span agree with an entry's known contexts."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glossator.arrays import Array, Ids, keep_best
from glossator.explain.entries.queries import REACH_WEIGHTS, Queries
from glossator.index.keys import BLANK, Keys
from glossator.index.profiles import MENTION_WEIGHT, RARITY_UNIT, Floats, term_weight
from glossator.index.rows import HEADER, KIND, LINK, MARKS, MENTION, SHAPES, WORDS
from glossator.index.store import Index
from glossator.jit import kernel
from glossator.linear import Features

DECIDING_TERMS = 5
_PRIOR_WORDS = 1000  # keeps every word of a tiny corpus from seeming common
_SLOTS = 1 << 14  # of the table of a query's terms; the farther of two that collide is dropped
_OUTWARDS = np.argsort(-REACH_WEIGHTS, kind="stable")  # the places of its terms, nearest first
_COSINE, _LIKELIHOOD, _OVERLAP, _NEAREST, _ITSELF = range(5)
# Which of the header's columns must agree for each kind of neighbour.
_NEIGHBOURS = {
    "word before": (WORDS + 1,),
    "word after": (WORDS + 2,),
    "second word before": (WORDS,),
    "second word after": (WORDS + 3,),
    "two words before": (WORDS, WORDS + 1),
    "two words after": (WORDS + 2, WORDS + 3),
    "mark before": (MARKS,),
    "shape before": (MARKS, SHAPES),
    "shape after": (MARKS + 1, SHAPES + 1),
}
_PATTERNS = np.array([sum(1 << column for column in columns) for columns in _NEIGHBOURS.values()])


@dataclass(frozen=True)
class Agreement:
    evidence: Features
    deciding: Ids  # the places of the query's terms that speak most for the entry, or -1
    # The index holds this very link to the entry. A link can't vouch for itself, so it was
    # left out of the evidence.
    is_indexed: Array


def context_evidence(
    index: Index, queries: Queries, asked: Ids, entries: Ids, *, are_links: bool = False
) -> Agreement:
    """For each pair of a query and an entry."""
    terms = np.zeros((len(asked), _ITSELF + 1), np.float32)
    agreements = np.zeros((len(asked), len(_PATTERNS) + 2), np.float32)
    deciding = np.full((len(asked), DECIDING_TERMS), -1, np.intp)
    distinct, places = np.unique(entries, return_inverse=True)
    rarities, lengths = index.rarities_of(queries.terms), index.profile_lengths(entries)
    for portion, contexts in index.contexts.in_portions(distinct):
        pairs = np.flatnonzero((places >= portion.start) & (places < portion.stop))
        _compare(
            queries.terms, rarities, queries.rows, pairs, asked, places - portion.start, lengths,
            *contexts, are_links, terms, agreements, deciding,
        )  # fmt: skip
    evidence: Features = {
        "log cosine": np.log(terms[:, _COSINE] + 0.01),
        "term likelihood": terms[:, _LIKELIHOOD],
        "term overlap": np.log(terms[:, _OVERLAP] + 0.05),
        "nearest context": terms[:, _NEAREST],
    }
    chances = _chances(index, queries.rows)[asked]
    is_of_links = [columns[0] >= MARKS for columns in _NEIGHBOURS.values()]
    totals = np.where(is_of_links, agreements[:, -2:-1], agreements[:, -1:])
    lifts = np.log1p((agreements[:, :-2] + chances) / (totals + 2) / chances)
    evidence |= dict(zip(_NEIGHBOURS, lifts.T, strict=True))
    is_parted = (queries.rows[asked, MARKS : MARKS + 2] != ord(" ")).T
    evidence["word beyond a mark"] = lifts[:, 0] * is_parted[0] + lifts[:, 1] * is_parted[1]
    evidence["contexts"] = np.log1p(agreements[:, -1])
    return Agreement(evidence, deciding, terms[:, _ITSELF] > 0)


def _chances(index: Index, rows: Keys) -> Array:
    """Roughly how likely each kind of neighbour is to agree by chance."""
    chances = np.where(rows[:, :HEADER] == ord(" "), 0.6, 0.1)
    chances[:, SHAPES:HEADER] = np.where(rows[:, SHAPES:HEADER] == ord("a"), 0.7, 0.2)
    chances[:, WORDS:MARKS] = index.word_counts(rows[:, WORDS:MARKS]) / (
        index.total_words + _PRIOR_WORDS
    )
    columns = [chances[:, columns].prod(axis=1) + 1e-3 for columns in _NEIGHBOURS.values()]
    return np.stack(columns, axis=1)


@kernel(fastmath=True)
def _compare(
    terms: Keys,
    rarities: Array,
    headers: Keys,
    pairs: Ids,
    asked: Ids,
    entries: Ids,
    lengths: Floats,
    bounds: Ids,
    offsets: Ids,
    contexts: Keys,
    are_links: bool,
    measures: Floats,
    agreements: Floats,
    deciding: Ids,
) -> None:
    """Fill the last three's rows for the `pairs` whose entries' contexts are at hand."""
    slots = np.zeros(_SLOTS, np.uint8)
    weights, rarity = np.zeros(terms.shape[1], np.float32), np.zeros(terms.shape[1], np.float32)
    sums, holders = np.zeros(terms.shape[1], np.float32), np.zeros(terms.shape[1], np.float32)
    loaded = -1
    for i in pairs:
        keys, entry = terms[asked[i]], entries[i]
        if asked[i] != loaded:
            loaded = asked[i]
            _load_query(keys, rarities[loaded], slots, weights, rarity)
        sums[:], holders[:] = 0, 0
        total = 0.0
        for number in range(bounds[entry], bounds[entry + 1]):
            row = contexts[offsets[number] : offsets[number + 1]]
            if are_links and not measures[i, _ITSELF] and _is_same(row, headers[asked[i]]):
                measures[i, _ITSELF] = 1
                continue
            share = MENTION_WEIGHT if row[KIND] == MENTION else 1.0
            similarity = _add_terms(row, share, keys, slots, weights, rarity, sums, holders)
            measures[i, _NEAREST] = max(measures[i, _NEAREST], np.sqrt(similarity))
            total += share
            if row[KIND] <= MENTION:
                _add_agreements(row, headers[asked[i]], agreements[i])
        _measure(weights, rarity, sums, holders, total, lengths[i], measures[i], deciding[i])


@kernel(inline="always")
def _is_same(row: Keys, other: Keys) -> bool:
    column = 0
    while column < min(len(row), len(other)) and row[column] == other[column]:
        column += 1
    return column == len(row) == len(other)


@kernel()
def _load_query(keys: Keys, rarities: Array, slots: Array, weights: Floats, rarity: Floats) -> None:
    """Sum each term's weights at its nearest place, and scale the vector to length 1."""
    weights[:] = 0
    for place in _OUTWARDS[::-1]:
        slots[keys[place] & _SLOTS - 1] = place
        rarity[place] = rarities[place] / RARITY_UNIT
    for place in _OUTWARDS:
        nearest = slots[keys[place] & _SLOTS - 1]
        if keys[place] != BLANK and keys[nearest] == keys[place]:
            weights[nearest] += REACH_WEIGHTS[place]
    length = 1e-9
    for place in _OUTWARDS:
        length += (weights[place] * rarity[place]) ** 2
    for place in _OUTWARDS:
        weights[place] /= np.sqrt(length)


@kernel(fastmath=True)
def _add_terms(
    row: Keys,
    share: float,
    keys: Keys,
    slots: Array,
    weights: Floats,
    rarity: Floats,
    sums: Floats,
    holders: Floats,
) -> float:
    """Add one context to the sums for the query's terms, and give its own similarity."""
    similarity = 0.0
    for column in range(HEADER, len(row)):
        place = slots[row[column] & _SLOTS - 1]
        if keys[place] == row[column]:
            weight = term_weight(row, column)
            sums[place] += weight
            holders[place] += share
            similarity += weight * weights[place] * rarity[place] ** 2
    return similarity


@kernel(inline="always")
def _add_agreements(row: Keys, header: Keys, agreements: Floats) -> None:
    agreeing = 0
    for column in range(WORDS, HEADER):
        agreeing |= (row[column] == header[column] != BLANK) << column
    share = 1.0 if row[KIND] == LINK else 0.5
    for kind in range(len(_PATTERNS)):
        agreements[kind] += share * (agreeing & _PATTERNS[kind] == _PATTERNS[kind])
    agreements[-2] += row[KIND] == LINK
    agreements[-1] += share


@kernel(fastmath=True)
def _measure(
    weights: Floats,
    rarity: Floats,
    sums: Floats,
    holders: Floats,
    contexts: float,
    length: float,
    measures: Floats,
    deciding: Ids,
) -> None:
    kept = np.zeros(len(deciding), np.float32)
    for place in range(len(weights)):
        if sums[place] == 0 or weights[place] == 0:
            continue
        chance = np.exp(-rarity[place])
        product = weights[place] * rarity[place] ** 2 / length
        measures[_COSINE] += product * np.sqrt(sums[place])
        measures[_LIKELIHOOD] += weights[place] * np.log1p(sums[place] / (contexts + 2) / chance)
        measures[_OVERLAP] += holders[place] / (contexts + 5) / (1 + 300 * chance)
        keep_best(deciding, kept, place, product * np.sqrt(sums[place]))
    for rank in range(len(deciding)):
        if kept[rank] < 0.2 * kept[0]:
            deciding[rank] = -1
