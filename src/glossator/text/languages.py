"""From words to terms: a language's stop words and stemmer."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any

import Stemmer

from glossator.arrays import Ids
from glossator.text.tokens import Tokens, number_distinct

STOP = -1  # the term id of a stop word

# Function words only: the common lists also drop "year", "state" and "area", which tables need.
_ENGLISH_STOP_WORDS = """
    a about above after again against all also although am among an and another any are as at be
    because been before being below between both but by can cannot could d did do does doing down
    during each either few for from further had has have having he her here hers herself him himself
    his how however i if in into is it its itself just ll m may me might more most much must my
    myself neither no nor not now of off on once only onto or other our ours ourselves out over own
    re s same shall she should since so some such t than that the their theirs them themselves then
    there these they this those though through thus to too under until up upon ve very was we were
    what when where whether which while who whom whose why will with within without would yet you
    your yours yourself
"""
# Codes that wikis and wordfreq use for a language that Snowball and the stop lists call otherwise.
_STEMMED_AS = {"nb": "no", "nn": "no", "nob": "no", "nno": "no", "sh": "hr", "fil": "tl"}
_OTHER_NAMES = {"simple": "en", "eng": "en", "iw": "he", "in": "id"}
_OPENING = 2000  # tokens that tell the language
_PLAINLY_ENGLISH = 0.3  # the share of stop words that spares comparing the languages
_UNWRITTEN = dict.fromkeys(map(ord, "\u00ad\u200c\u200d"))
_MOST_REMEMBERED = 300_000  # words; keeps memory flat over a crawl


@dataclass(frozen=True)
class Terms:
    """The term of each token: token i is `terms[ids[i]]`, or a stop word if that id is `STOP`."""

    ids: Ids
    terms: list[str]


class Language:
    """Get one from `language_named`. A language with no stemmer or stop list keeps its words."""

    def __init__(self, code: str, stemmer: str) -> None:
        self.code = code
        self.stemmer = stemmer  # the code under which its stemmer and stop words are found
        self.stop_words = _stop_words(stemmer)
        try:
            self._stemmer = Stemmer.Stemmer("porter" if stemmer == "en" else stemmer, 0)
        except KeyError:
            self._stemmer = None
        self._known: dict[str, str] = {}
        self._lock = Lock()  # a Snowball stemmer holds state

    def __reduce__(self) -> tuple[object, tuple[str, str]]:
        return language_named, (self.code, self.stemmer)

    def stems(self, words: Sequence[str]) -> list[str]:
        """The term of each lower-case word, and "" for a stop word."""
        with self._lock:
            if len(self._known) > _MOST_REMEMBERED:
                self._known.clear()
            found: list[Any] = list(map(self._known.get, words))
            if None in found:
                places = [place for place, stem in enumerate(found) if stem is None]
                new = [words[place] for place in places]
                plain = [word if word.isascii() else _normalise(word) for word in new]
                kept = ["" if word in self.stop_words else word.replace(",", ".") for word in plain]
                stems = self._stemmer.stemWords(kept) if self._stemmer else kept
                self._known.update(zip(new, stems, strict=True))
                for place, stem in zip(places, stems, strict=True):
                    found[place] = stem
            return found

    def terms(self, tokens: Tokens) -> Terms:
        numbers, stems = number_distinct(["", *self.stems(tokens.words)])
        return Terms((numbers[1:] - 1).take(tokens.ids), stems[1:])


def language_named(code: str, stemmer: str | None = None) -> Language:
    """The language with an ISO 639 code; a region, as in "pt-BR", is ignored.

    An index gives the `stemmer` that it was built with, since queries must be cut alike.
    """
    code = code.strip().lower().replace("_", "-").partition("-")[0]
    code = _OTHER_NAMES.get(code, code) if code.isascii() and code.isalpha() else "und"
    return _language(code, stemmer or _STEMMED_AS.get(code, code))


def language_of(tokens: Tokens, declared: str | None = None) -> Language:
    """The declared language, or else the one whose common words fit best; English when in doubt."""
    if declared and declared.strip():
        return language_named(declared)
    return evident_language(tokens) or language_named("en")


def evident_language(tokens: Tokens) -> Language | None:
    """The language whose common words fit best, or None when in doubt."""
    opening = [
        word for i in tokens.ids[:_OPENING].tolist() if (word := tokens.words[i])[0].isalpha()
    ]
    if not opening:
        return None
    if sum(map(_stop_words("en").__contains__, opening)) >= _PLAINLY_ENGLISH * len(opening):
        return language_named("en")
    from glossator.text.common_words import likeliest_language

    code = likeliest_language(opening)
    return language_named(code) if code else None


@cache
def _language(code: str, stemmer: str) -> Language:
    return Language(code, stemmer)


@cache
def _stop_words(code: str) -> frozenset[str]:
    if code == "en":
        return frozenset(_ENGLISH_STOP_WORDS.split())
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(code))


def _normalise(word: str) -> str:
    """One spelling for ligatures, the long s, full-width forms and composed accents."""
    return unicodedata.normalize("NFKC", word).translate(_UNWRITTEN).lower()
