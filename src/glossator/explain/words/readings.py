"""How a word should be spelled: as the detector reads it, or as the name that a span is."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache
from math import log

from rapidfuzz.distance import OSA

from glossator.explain.entries.answers import Answer
from glossator.explain.repair.changes import in_case_of
from glossator.explain.repair.detection import Suspect
from glossator.explain.word_gloss import WordGloss
from glossator.linear import logistic, shipped_weights, weigh
from glossator.text.spellings import fold

_EDGES = re.compile(r"""^([("“‘\[]*).*?([.,;:!)"”’\]]*)$""", re.DOTALL)


def read_as(suspect: Suspect, gloss: WordGloss) -> WordGloss:
    """With the detector's reading if it has a sure one, and else with its best guess."""
    if suspect.reading is None:
        guess = next((one for one in suspect.readings if one[0] != gloss.text), None)
        return replace(gloss, guess=guess)
    chance = dict(suspect.readings)[suspect.reading]
    return replace(gloss, reading=suspect.reading, reading_probability=chance)


def read_as_name(answer: Answer, gloss: WordGloss) -> WordGloss:
    """A marked span with the spelling of its first candidate, if that is sure enough."""
    if not answer.candidates or not (name := answer.candidates[0].reading):
        return gloss
    fitted = shipped_weights(__file__)
    chance = float(logistic(weigh(name_evidence(gloss.text, answer), fitted["weights"])))
    if chance < fitted["threshold"]:
        return gloss
    reading = in_case_of(gloss.text, _in_place(name, gloss.text))
    return replace(gloss, reading=reading, reading_probability=round(chance, 4))


def name_evidence(written: str, answer: Answer) -> dict[str, float]:
    """That a marked span is the first candidate's spelling, whichever entry is meant."""
    name = fold(answer.candidates[0].reading or "")
    agreeing = sum(c.probability for c in answer.candidates if fold(c.reading or "") == name)
    seen, spelling = letters_of(written), letters_of(name)
    return {
        "always": 1.0,
        "odds of the spelling": log_odds(agreeing),
        "share of the spelling": agreeing / (answer.presence + 1e-6),
        "letters": log(len(seen) + 1),
        "letters changed": OSA.normalized_distance(seen, spelling),
        "no letter left": not seen,
        "unchanged": seen == spelling,
    }


def log_odds(chance: float) -> float:
    """Drawn in from 0 and 1, where it would have no bound."""
    return log((chance + 0.01) / (1.01 - chance))


@lru_cache(maxsize=1024)
def letters_of(spelling: str) -> str:
    return "".join(filter(str.isalnum, fold(spelling)))


def _in_place(name: str, written: str) -> str:
    """The name with the span's punctuation and first letter."""
    if written[:1].lower() == name[0].lower():
        name = written[0] + name[1:]
    opening, closing = _EDGES.findall(written)[0]
    if len(written) - len(opening + closing) < len(name):  # those marks may be misread letters
        return name
    return str(opening * name[0].isalnum() + name + closing * name[-1].isalnum())
