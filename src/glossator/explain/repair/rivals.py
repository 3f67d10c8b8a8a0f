"""The clean words that each word may be a garbling of, and what speaks for each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from glossator.arrays import Ids, Strings, expand
from glossator.explain.repair.lexicon import UNLISTED, Lexicon
from glossator.explain.repair.usage import Tally, Usage
from glossator.explain.repair.vocabulary import Knowledge, Vocabulary
from glossator.explain.repair.words import TextWords
from glossator.index.shortlist import Shortlist
from glossator.text.garbling.confusions import (
    garbling_costs,
)
from glossator.text.garbling.letter_model import Floats
from glossator.text.tokens import number_distinct

WILDCARD_STRICTNESS = 2  # where the lost letters are marked, the others are seldom wrong
_RARE = -13.0  # only words rarer than this get the costlier searches
_LONGEST = 40
_HIGHEST_COST = 26.0


@dataclass(frozen=True)
class Rivals:
    """Rival j, `vocabulary.words[ids[j]]`, is a reading of chosen word `places[j]`, in order."""

    vocabulary: Vocabulary
    places: Ids
    ids: Ids
    costs: Floats  # a row for each noise
    fits: Floats  # a row for each of `usage.FITS`
    own_fits: Floats  # of the chosen words as they stand
    repeats: Ids  # how often else each chosen word occurs


def find_rivals(words: TextWords, chosen: Ids, knowledge: Knowledge) -> Rivals:
    """Rivals are found once for each case, which is a word in a scope, as scope << 32 | id."""
    usage = Usage(words, knowledge)
    scopes = usage.in_scope.parts
    cases, case_of = np.unique(scopes[chosen] << 32 | words.ids[chosen], return_inverse=True)
    distinct, word_of = np.unique(cases & 0xFFFFFFFF, return_inverse=True)
    known = words.vocabulary

    askers, offers = _from_lexicon(known, distinct, knowledge.lexicon)
    numbers, spellings = number_distinct(known.words + offers)
    vocabulary = known + knowledge.look_up(spellings[len(known) :])
    offered_to, picks = _matches(word_of, askers)
    listed = offered_to << 32 | numbers[len(known) :][picks]
    pairs = np.sort(np.concatenate([listed, *_from_texts(known, cases, usage.in_scope)]))
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    letters, observed = Strings.of(vocabulary.folded), cases[pairs >> 32] & 0xFFFFFFFF
    costs = garbling_costs(letters, observed, letters, pairs & 0xFFFFFFFF).T
    costs[:, known.has_wildcard[observed]] *= WILDCARD_STRICTNESS
    kept = np.flatnonzero((costs.min(axis=0) > 0) & (costs.min(axis=0) < _HIGHEST_COST))
    places, picks = _matches(case_of, pairs[kept] >> 32)
    ids = pairs[kept[picks]] & 0xFFFFFFFF
    return Rivals(
        vocabulary,
        places,
        ids,
        costs[:, kept[picks]],
        usage.fits(vocabulary, chosen[places], ids, is_own=False),
        usage.fits(vocabulary, chosen, words.ids[chosen], is_own=True),
        usage.in_text.counts(words.owners[chosen], words.ids[chosen]) - 1,
    )


def _matches(wanted: Ids, owners: Ids) -> tuple[Ids, Ids]:
    """Every (i, j) with `wanted[i] == owners[j]`, as two arrays. `owners` is sorted."""
    firsts = owners.searchsorted(np.arange(wanted.max(initial=0) + 2))
    return expand(firsts[wanted], np.diff(firsts)[wanted])


def _from_lexicon(known: Vocabulary, ids: Ids, lexicon: Lexicon) -> tuple[Ids, list[str]]:
    """Readings from the word list, each with the place in `ids` of the word that it is for."""
    folded = [known.folded[i] for i in ids.tolist()]
    spellings = Strings.of_code_points(folded)
    # A wildcard's word is no word at all, however common its pieces are.
    priors = np.where(
        known.has_parts[ids] & (known.listed[ids] == UNLISTED), -30, known.priors[ids]
    )
    near, best = lexicon.neighbours.likeliest(spellings, priors)
    askers, numbers = np.nonzero(near >= 0)[0], near[near >= 0]
    is_rare = (priors < _RARE) & (spellings.lengths <= _LONGEST)
    is_lacking = is_rare & (priors < lexicon.floor) & (best < -21) & (spellings.lengths > 5)
    lacking = np.flatnonzero(is_lacking | known.has_wildcard[ids])
    if len(lacking):
        far, _ = lexicon.shortlist.nearest([folded[i] for i in lacking.tolist()], 8)
        askers = np.append(askers, lacking[np.nonzero(far >= 0)[0]])
        numbers = np.append(numbers, far[far >= 0])
    rare = np.flatnonzero(is_rare & (known.approval[ids] < 1))
    splitters, splits = _splits([known.words[i] for i in ids[rare].tolist()], lexicon)
    askers = np.append(askers, rare[splitters])
    offers = [lexicon.words[number] for number in numbers.tolist()] + splits
    order = askers.argsort(kind="stable")
    return askers[order], [offers[i] for i in order.tolist()]


def _splits(words: list[str], lexicon: Lexicon) -> tuple[Ids, list[str]]:
    """The ways to read words as two that ran together, each with its word's number."""
    lefts = [word[:cut] for word in words for cut in range(1, len(word))]
    rights = [word[cut:] for word in words for cut in range(1, len(word))]
    owners = np.repeat(np.arange(len(words)), [max(0, len(word) - 1) for word in words])
    levels = np.array([lexicon.log_frequencies(halves) for halves in (lefts, rights)])
    lengths = np.array([list(map(len, halves)) for halves in (lefts, rights)])
    # Nearly every short string is listed, so a short half must be a very common word.
    least = np.select([lengths <= 1, lengths == 2, lengths == 3], [-5.5, -7.5, -10.5], -14)
    kept = np.flatnonzero((levels > least).all(axis=0))
    return owners[kept], [f"{lefts[i]} {rights[i]}" for i in kept.tolist()]


def _from_texts(known: Vocabulary, cases: Ids, tally: Tally) -> Iterator[Ids]:
    """For the cases of rare words, similar words of their scope, as case number << 32 | id."""
    lengths = np.fromiter(map(len, known.folded), np.intp, len(known))
    is_long = (lengths >= 4) & (lengths <= _LONGEST)
    is_rare = (known.priors < _RARE) & (known.approval < 1) | known.has_wildcard
    asking = np.flatnonzero((is_long & is_rare)[cases & 0xFFFFFFFF])
    is_offered = is_long & ~known.has_parts & (known.priors < -8)
    present = tally.cases[is_offered[tally.cases & 0xFFFFFFFF]]
    scopes, firsts = np.unique(cases[asking] >> 32, return_index=True)
    for scope, (first, last) in zip(scopes, pairwise([*firsts, len(asking)]), strict=True):
        start, end = present.searchsorted([scope << 32, scope + 1 << 32])
        ids, numbers = present[start:end] & 0xFFFFFFFF, asking[first:last]
        ids = ids[np.lexsort((known.keys[ids, 0], -known.priors[ids]))]
        asked = cases[numbers] & 0xFFFFFFFF
        shortlist = Shortlist.of([known.folded[i] for i in ids.tolist()])
        near, distances = shortlist.nearest([known.folded[i] for i in asked.tolist()], 6)
        rows, columns = np.nonzero((near >= 0) & (distances <= 1 + lengths[asked, None] // 4))
        found, asked = ids[near[rows, columns]], asked[rows]
        # Of two unlisted spellings, only the commoner or more wordlike may correct the other.
        merits = [
            5 * np.log(tally.counts(scope, some)) + known.letters[some] / (lengths[some] + 1)
            for some in (found, asked)
        ]
        is_fit = (known.listed[found] > UNLISTED) | (merits[0] > merits[1]) | known.has_parts[asked]
        yield numbers[rows[is_fit]] << 32 | found[is_fit]
