"""Spellings that are right although no word list has them: period forms, elisions, inflections."""

from __future__ import annotations

import re
from collections.abc import Iterator

# By language: a pattern in the unlisted spelling, and what the listed one has in its place.
_RULES = {
    "en": (
        "in$>ing", "'d$>ed", "'(d|ll|ve|re|t)$>", "our>or", "is(?=e|ing|ation)>iz", "ick$>ic",
        "xion>ction", "[ao]e>e", "[æœ]>e", "\nshew>\nshow", "\nin>\nen", "\nen>\nin",
        "ll(?=ed|ing|er|$)>l", "eth$>s", "s$>", "(ed|ing|ly|ness|er)$>", "(ed|ing|er)$>e",
        "\n(un|non|re|pre)(?=.....)>\n",
    ),
    "de": (
        "th>t", "ir(?=t|en|ung)>ier", "c(?=[aoulrt])>k", "c(?=[eiä])>z", "ey>ei", "niss$>nis",
        "\nae>\nä", "\noe>\nö", "\nue>\nü", "\nj(?=[^aeiouäöü])>\ni", "dt>t", "aa>a", "oo>o",
        "mmt>mt", "gieb>gib", "ieng>ing", "(?<=....)(e[mnrs]?|[ns])$>", "(?<=....)e[mrs]$>en",
    ),
    "fr": (
        "oi(?=(s|t|ent)$)>ai", "oî>aî", "(?<=[ae]n)s$>ts", "ë>è", "ége>ège", "œ>oe", "oe>œ", "s$>",
        "(?<=...)(aient|èrent|ées?|ait|ant|erait|era)$>er",
    ),
}  # fmt: skip


def listed_forms(words: list[str], language: str) -> Iterator[list[str]]:
    """What these lower-case words might be listed as: by each rule, and by all but the endings."""
    lines = modern = "\n".join(["", *words])
    for rule in _RULES.get(language, ()):
        pattern, _, listed = rule.rpartition(">")
        yield re.sub(pattern, listed, lines, flags=re.MULTILINE).split("\n")[1:]
        if "$" not in pattern and language != "en":
            modern = re.sub(pattern, listed, modern)
    yield modern.split("\n")[1:]
