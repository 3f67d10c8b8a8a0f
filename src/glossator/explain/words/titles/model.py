"""Whether a detected word gets a title.

Its probability is a product: that the word is the candidate's name, garbled, and that the name
means the candidate here.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from glossator.arrays import Array
from glossator.explain.entries.answers import Answer
from glossator.explain.words.titles.corpus import trust_in
from glossator.explain.words.titles.evidence import Linked, title_evidence
from glossator.explain.words.titles.trees import tree_scores
from glossator.index.store import Index
from glossator.linear import Features, logistic, shipped_weights, weigh


def titled(
    index: Index, words: Sequence[Sequence[Linked]], model: str
) -> Iterator[tuple[Answer, bool]]:
    """For each word's mentions: the answer of the longest sure one, or else of the likeliest; and
    whether it is sure.
    """
    fitted = shipped_weights(__file__)
    trust, bars = trust_in(index), fitted["thresholds"]
    least = trust * bars["large index"] + (1 - trust) * bars["small index"]
    named = [linked for own in words for linked in own if linked.is_named]
    chances = iter(_title_chances(index, named, fitted[model]))
    for own in words:
        found = [_with_chance(linked, next(chances)) for linked in own if linked.is_named]
        if own and own[0].mention.is_lost:  # its marks ask for an answer, as a span would
            yield own[0].answer, own[0].answer.is_sure
        elif sure := [answer for answer in found if answer.probability >= least]:
            yield sure[-1], True
        else:
            yield max(found, key=lambda answer: answer.probability, default=Answer()), False


def two_chances(spelling: Features, meaning: Features, fitted: Any) -> tuple[Array, Array]:
    """That each word is spelled as its name, and that the name means the entry."""
    odds = weigh(meaning, fitted["meaning"]) + tree_scores(meaning, fitted["trees"])
    return logistic(weigh(spelling, fitted["spelling"])), logistic(odds)


def _title_chances(index: Index, named: Sequence[Linked], fitted: Any) -> list[float]:
    if not named:
        return []
    is_name, is_meant = two_chances(*title_evidence(index, named), fitted)
    return list((is_name * is_meant).tolist())


def _with_chance(linked: Linked, chance: float) -> Answer:
    """The other candidates lose in proportion to the first, or make room for it."""
    mention, answer = linked
    was = answer.probability
    scale = chance / was if chance < was else (1 - chance) / max(1 - was, 1e-6)
    chances = [chance, *(other.probability * scale for other in answer.candidates[1:])]
    candidates = (
        replace(one, probability=round(p, 6), reading=one.reading and mention.part_of(one.reading))
        for one, p in zip(answer.candidates, chances, strict=True)
    )
    return replace(answer, candidates=tuple(candidates))
