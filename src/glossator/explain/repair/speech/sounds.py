"""Rough English pronunciations from spelling, by which a misheard name is matched."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from glossator.text.spellings import fold

# In order. A capital stands for a sound that has no letter: C as in "church", S as in "ship",
# T as in "thin", and the long vowels.
_RULES = (
    "[^a-z0-9\n]>", "^mc>mak", "^[kgp]n>n", "^ps>s", "^wr>r", "^x>z", "mb$>m", "tch>C", "sch>S",
    "ch(?=[rln])>k", "ch|cz>C", "[sz]h|[tsc]i(?=[ao][nlu])>S", "ph>f", "th>T", "wh>w", "igh>I",
    "(?<=[aeiou])gh>", "dg(?=[eiy])|g(?=[eiy])>j", "s?c(?=[eiy])>s", "que$>k", "qu>kw", "ck|[cq]>k",
    "x>ks", "(?<=[^aeiou\n])h|h(?![aeiouy])>", "(?<=[^aeiouy\n])le$>el",
    "a(?=[^aeiouy\n]es?$)|a[iy]>A", "[iy](?=[^aeiouy\n]es?$)>I", "e[aeiy]|ie|(?<=.)y$|i$>E",
    "oo|ew|u[ei]|ou>u", "o[aew]>o", "a[uw]>o",
    "(?<=[aeiouAEI][^aeiou\n])e(?=s?$)|(?<=[aeiouAEI][^aeiou\n]{2})e$>", "y(?![aeiouAEI])>i",
    "[eiu]r(?![aeiouAEI])>er",
)  # fmt: skip
_DOUBLED = re.compile(r"(.)\1+")
_BROAD = str.maketrans("bdgvzjCTmAEIiouy", "ptkfsSStneeaeooe")
_NO_VOWELS = str.maketrans("", "", "aeohw")


def sounds_of(words: Sequence[str]) -> list[str]:
    lines = "\n".join(word.lower() if word.isascii() else fold(word) for word in words)
    for pattern, sound in _rules():
        lines = pattern.sub(sound, lines)
    return lines.split("\n")[: len(words)]


def keys_of_sounds(sounds: Sequence[str]) -> tuple[list[str], list[str], list[str]]:
    """Each as it is; with voicing and like vowels merged; and its consonants alone."""
    exact = _DOUBLED.sub(r"\1", "\n".join(sounds))
    broad = _DOUBLED.sub(r"\1", exact.translate(_BROAD))
    lines = [
        keys.split("\n")[: len(sounds)] for keys in (exact, broad, broad.translate(_NO_VOWELS))
    ]
    return lines[0], lines[1], lines[2]


@cache
def _rules() -> list[tuple[re.Pattern[str], str]]:
    rules = (rule.rpartition(">") for rule in _RULES)
    return [(re.compile(pattern, re.MULTILINE), sound) for pattern, _, sound in rules]
