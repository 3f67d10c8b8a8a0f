"""What the text says of a mention and a name: its spelling, form, case and neighbours.

The endings and small words are English. In another language those features are mostly 0.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from math import log

import numpy as np
from rapidfuzz.distance import OSA

from glossator.explain.words.readings import letters_of
from glossator.explain.words.titles.mentions import Mention, words_of
from glossator.linear import Features
from glossator.text.garbling.edits import WILDCARDS
from glossator.text.spellings import fold

_REACH = 40  # characters, within which a neighbour is sought
_SENTENCE_OPENING = re.compile(r"(?:\A|[.!?:\"“—]|\n\s*\n)[\s\"“‘'(-]*\Z")
_WORD_BEFORE = re.compile(r"(?<![\w'’])(\w[\w'’]*)(\.?\s+|-)\Z")
_WORD_AFTER = re.compile(r"(\s+|-)(\w+)")
_LONGEST_ABBREVIATION = 4  # "Mr.", "Capt." or an initial
_ABSTRACT_ENDING = re.compile(r"([st]ion|ment|ness|ity|[ae]nce)s?$")
_PERSON_ENDING = re.compile(r"([eo]r|ant|ate|ist|man)s?$")
_DETERMINERS = frozenset(("the", "a", "an", "his", "her", "their"))
_BEFORE_VERBS = frozenset(
    ("i", "he", "she", "we", "they", "to", "not", "be", "been", "is", "was", "were", "had")
)
_BEFORE_PLACES = frozenset(("at", "in", "of", "from", "near"))
_BEFORE_COMPLEMENTS = frozenset(("of", "that", "to"))

Values = dict[str, float]


def columns(rows: Iterable[Values]) -> Features:
    listed = list(rows)
    return {name: np.array([row[name] for row in listed], float) for name in listed[0]}


def reading(mention: Mention, name: str) -> Values:
    """Whether the word is really the name, garbled."""
    suspect, spelling = mention.suspect, letters_of(name)

    def with_word(word: str) -> str:
        return letters_of(mention.before + word + mention.after)

    mended, seen = letters_of(mention.phrase), with_word(mention.written)
    readings = [(with_word(word), chance) for word, chance in suspect.readings]
    if readings and suspect.readings[0][1] > 0.5 and not mention.has_wildcards:
        readings[0] = (mended, readings[0][1])
    readings.append((seen, 1 - suspect.probability))
    own = sum(chance for letters, chance in readings if is_form(letters, spelling))
    other = max(chance * (not is_form(letters, spelling)) for letters, chance in readings)
    is_long = mention.span != mention.word
    return {
        "read as the name": own,
        "log read as the name": log(own + 0.02),
        "read as another word": other,
        "garbled at all": log(suspect.probability + 1e-3) * (seen != spelling),
        "letters changed": OSA.normalized_distance(seen, spelling),
        "letters changed in the reading": OSA.normalized_distance(mended, spelling),
        "wildcards": mention.has_wildcards,
        "wildcards that fit": _fits(mention.written, mention.part_of(name) or ""),
        "wildcards, read as another word": mention.has_wildcards * other,
        "digits": any(map(str.isdigit, mention.written)),
        "phrase": is_long,
        "phrase, read otherwise": is_long * (1 - min(own, 1)),
    }


def _fits(written: str, word: str) -> bool:
    """Whether the word is what was written, with letters in place of its wildcards."""
    return (
        len(written) == len(word)
        and fold(written) != fold(word)
        and all(a in WILDCARDS or fold(a) == fold(b) for a, b in zip(written, word, strict=True))
    )


def is_form(letters: str, spelling: str) -> bool:
    """The same, or its plural or possessive."""
    return letters in (spelling, spelling + "s")


def word_form(mention: Mention, name: str) -> Values:
    """A short word or a verb seldom names an entry, and nor does a near miss of a longer name."""
    phrase, words = mention.phrase.lower(), len(words_of(mention.phrase)) or 1
    is_other = not is_form(letters_of(phrase), letters_of(name))
    return {
        "letters": log(len(phrase)),
        "words": log(words),
        "ends in -ed": phrase.endswith("ed"),
        "ends in -ing": phrase.endswith("ing"),
        "abstract ending": bool(_ABSTRACT_ENDING.search(phrase)),
        "ending of a person": bool(_PERSON_ENDING.search(phrase)),
        "another spelling": is_other and not mention.has_wildcards,
        "another spelling of several words": is_other and words > 1,
    }


def letter_case(mention: Mention, name: str) -> Values:
    """Ordinary words are no album's name, and a surname is no common noun."""
    start, phrase = mention.span.start, mention.phrase
    opens = bool(_SENTENCE_OPENING.search(mention.text, max(0, start - _REACH), start))
    is_headline = phrase.isupper() and not name.isupper()
    pairs = zip(words_of(phrase)[1:], words_of(name)[1:], strict=False)
    return {
        "lower case": not phrase[:1].isupper(),
        "capital in a sentence": phrase[:1].isupper() and not opens and not is_headline,
        "later capital lost": any(a[0].islower() and b[0].isupper() for a, b in pairs),
        "acronym": name.isupper(),
        "acronym lost": name.isupper() and not phrase.isupper(),
    }


def neighbours(mention: Mention, stop_words: frozenset[str]) -> Values:
    """ "South Wales" may be the end of "New South Wales", and "Oxford" begin "Oxford-street"."""
    text, (start, end) = mention.text, mention.span
    left = _WORD_BEFORE.search(text, max(0, start - _REACH), start)
    right = _WORD_AFTER.match(text, end)
    before, gap_before = left.groups() if left else ("", "")
    gap_after, after = right.groups() if right else ("", "")
    is_capital = mention.phrase[:1].isupper()

    def is_name(word: str) -> bool:
        return is_capital and word[:1].isupper() and word.lower() not in stop_words

    is_stopped = "." in gap_before
    return {
        "name before": is_name(before) and not is_stopped,
        "abbreviation before": is_capital
        and is_stopped
        and before[0].isupper()
        and len(before) <= _LONGEST_ABBREVIATION,
        "name after": is_name(after),
        "hyphen beside": "-" in (gap_before, gap_after),
        "hyphen after a name": is_capital and gap_after == "-",
        "stop word before": before.lower() in stop_words,
        "determiner before": before.lower() in _DETERMINERS,
        "placed as a verb": not is_capital and before.lower() in _BEFORE_VERBS,
        "placed as a place": is_capital and before.lower() in _BEFORE_PLACES,
        "complement after": not is_capital and after.lower() in _BEFORE_COMPLEMENTS,
        "mark after": not after,
        "other word after": bool(after) and after.lower() not in stop_words,
    }
