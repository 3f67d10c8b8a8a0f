"""A language's ordinary words, from the lists that wordfreq ships."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice, repeat
from math import log

import numpy as np
import wordfreq
from wordfreq.preprocess import preprocess_text

from glossator.arrays import Strings
from glossator.explain.repair.english import dictionary
from glossator.explain.repair.neighbours import Neighbours
from glossator.index.shortlist import Shortlist
from glossator.text.garbling.letter_model import Floats, LetterModel
from glossator.text.spellings import fold

UNLISTED = -99.0  # the log frequency of a word that the list lacks
_OFFERED = 100_000  # rarer words are recognised, but never offered as readings
_LISTS = {"no": "nb", "nn": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}
_UNSPACED = ("ja", "zh")  # their tokens are pairs of characters, not words
_PLAIN = str.maketrans("‘’", "''", "\u00ad")


class Lexicon:
    """Get one from `lexicon_of`. It is empty if the language has no list."""

    def __init__(self, language: str) -> None:
        self.language = language
        has_list = language in wordfreq.available_languages() and language not in _UNSPACED
        # Bin i of a list holds the words of frequency 10 ** (-i / 100).
        bins = wordfreq.get_frequency_list(language) if has_list else []
        levels = [-log(10) * i / 100 for i in range(len(bins))]
        self._frequencies: dict[str, float] = {}
        for words, level in zip(bins, levels, strict=True):
            self._frequencies.update(zip(words, repeat(level)))
        self.floor = min(levels, default=0.0)
        self.words = [w for w in islice(chain(*bins), _OFFERED) if w.isalpha() or _is_word(w)]
        self._folded = [word if word.isascii() else fold(word) for word in self.words]
        self._spellings = Strings.of_code_points(self._folded)
        self.letter_model = LetterModel(self._folded)
        letter_counts = np.bincount(self._spellings.data)
        letter_counts[: ord("A")] = 0
        self.alphabet = np.flatnonzero(letter_counts > len(self.words) / 500)

    def listed_form(self, word: str) -> str:
        """A lower-case word as the list would spell it."""
        if word.isascii():
            return word
        composed = unicodedata.normalize("NFKC", word).translate(_PLAIN)
        return preprocess_text(composed, self.language)  # type: ignore[arg-type]  # it takes codes

    def log_frequencies(self, words: Sequence[str]) -> Floats:
        """Of words in their listed form."""
        found = map(self._frequencies.get, words, repeat(UNLISTED))
        return np.fromiter(found, np.float32, len(words))

    def approval(self, words: Sequence[str], frequencies: Floats) -> Floats:
        """1 for a word of the dictionary. Where there is none, frequency has to stand in."""
        if self.language == "en":
            return np.fromiter(map(dictionary().__contains__, words), np.float32, len(words))
        return np.interp(frequencies, [-25, -18, -13.5], [0, 0.4, 1]).astype(np.float32)

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self._spellings, self.log_frequencies(self.words))

    @cached_property
    def shortlist(self) -> Shortlist:
        return Shortlist.of(self._folded)


def lexicon_of(language: str) -> Lexicon:
    return _lexicon(_LISTS.get(language, language))


_lexicon = lru_cache(maxsize=4)(Lexicon)


def _is_word(word: str) -> bool:
    """Whether it holds only letters, their marks and apostrophes."""
    return all(c == "'" or unicodedata.category(c)[0] in "LM" for c in word)
