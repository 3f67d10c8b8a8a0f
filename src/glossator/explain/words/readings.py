"""How a span should be spelled, by its entries' names and by its readings as an ordinary word."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache
from math import log

from rapidfuzz.distance import OSA

from glossator.explain.entries.answers import Answer
from glossator.explain.entries.model import fitted_weights
from glossator.explain.repair.detection import Suspect
from glossator.explain.word_gloss import Candidate
from glossator.linear import logistic, weigh
from glossator.text.garbling.edits import ANY_RUN, WILDCARDS
from glossator.text.spellings import fold

_SURE = 0.7
_EDGES = re.compile(r"""^([("“‘\[]*).*?([.,;:!)"”’\]]*)$""", re.DOTALL)


def reading_of(written: str, answer: Answer) -> str | None:
    """The spelling that the candidates agree on, with the span's punctuation and first letter."""
    best = answer.candidates[0].reading if answer.candidates else None
    if not best:
        return None
    agreeing = (c.probability for c in answer.candidates if fold(c.reading or "") == fold(best))
    if not answer.is_sure and sum(agreeing) < _SURE:
        return None
    if written[:1].lower() == best[0].lower():
        best = written[0] + best[1:]
    opening, closing = _EDGES.findall(written)[0]
    if len(written) - len(opening + closing) < len(best):  # those marks may be misread letters
        return best
    return str(opening * best[0].isalnum() + best + closing * best[-1].isalnum())


def in_view_of(suspect: Suspect, written: str, answer: Answer, *, in_name: bool) -> Answer:
    """Most detected words are no names, so no entry may be likelier than its spelling is."""
    if suspect.reading is None and any(mark in written for mark in WILDCARDS + ANY_RUN):
        return answer  # its wildcards mark the word, as a span would
    weights = fitted_weights("detected").choice

    def capped(candidate: Candidate) -> Candidate:
        evidence = spelling_evidence(suspect, written, candidate, in_name=in_name)
        chance = round(float(logistic(weigh(evidence, weights))), 6)
        return replace(candidate, probability=min(candidate.probability, chance))

    candidates = sorted(map(capped, answer.candidates), key=lambda one: -one.probability)
    return replace(answer, candidates=tuple(candidates), presence=1.0)


def spelling_evidence(
    suspect: Suspect, written: str, candidate: Candidate, *, in_name: bool
) -> dict[str, float]:
    """Whether a detected word is really a garbling of the candidate's spelling."""
    seen, spelling = letters_of(written), letters_of(candidate.reading or "")
    readings = [(letters_of(word) == spelling, chance) for word, chance in suspect.readings]
    return {
        "always": 1.0,
        "part of a longer name": in_name,
        "odds of the entry": log((candidate.probability + 0.01) / (1.01 - candidate.probability)),
        "garbled at all": log(suspect.probability) * (seen != spelling),
        "as an ordinary word": sum(chance for is_own, chance in readings if is_own),
        "best other word": max((chance for is_own, chance in readings if not is_own), default=0),
        "letters": log(len(seen) + 1),
        "letters changed": OSA.normalized_distance(seen, spelling),
    }


@lru_cache(maxsize=1024)
def letters_of(spelling: str) -> str:
    return "".join(filter(str.isalnum, fold(spelling)))
