"""What is known about each distinct spelling, wherever it stands."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from glossator.explain.repair.lexicon import UNLISTED, Lexicon
from glossator.index.keys import Keys, keys_of
from glossator.text.garbling.edits import ANY_RUN, WILDCARDS
from glossator.text.garbling.letter_model import Floats
from glossator.text.spellings import fold

if TYPE_CHECKING:
    from glossator.index.store import Index

_UNLISTED_SHARE = -3.0  # log of how much running text a list misses, roughly
_TRUSTED_CORPUS = 5e6  # words; a corpus of this size counts as much as the list
_LARGE_INDEX = 2e6  # words; a smaller index knows too few pairs to go by
_WILDCARDS = frozenset(WILDCARDS + ANY_RUN)
_JOINT = re.compile(r"[\s!-/:-@\[-`{-~\u2018-\u201f\ufffd]+")


@dataclass(frozen=True)
class Vocabulary:
    """Lower-case spellings. One such as "of the" or "u.s" has several parts."""

    words: list[str]
    folded: list[str]
    listed: Floats  # log frequency in the lexicon
    approval: Floats  # 1 if a dictionary has it
    letters: Floats  # log probability under the letter model
    priors: Floats  # log probability, all sources together
    counts: Floats  # in the index: a column for the first part and one for the last
    keys: Keys  # likewise
    has_parts: NDArray[np.bool_]
    has_wildcard: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.words)

    def __add__(self, other: Vocabulary) -> Vocabulary:
        pairs = ((getattr(self, field.name), getattr(other, field.name)) for field in fields(self))
        joined: list[Any] = [
            a + b if isinstance(a, list) else np.concatenate([a, b]) for a, b in pairs
        ]
        return Vocabulary(*joined)


@dataclass(frozen=True)
class Knowledge:
    """A language's word list, and the counts of an index if there is one."""

    lexicon: Lexicon
    index: Index | None

    @property
    def has_large_index(self) -> bool:
        return self.index is not None and self.index.total_words >= _LARGE_INDEX

    def look_up(self, words: list[str]) -> Vocabulary:
        known = self._look_up_whole(words)
        numbers = [i for i, word in enumerate(words) if not word.isalnum() and _JOINT.search(word)]
        if numbers:
            parts = [_JOINT.sub(" ", words[i]).split() or [""] for i in numbers]
            pieces = self._look_up_whole([part for word in parts for part in word])
            bounds = np.cumsum([0, *map(len, parts)])
            together = np.add.reduceat(pieces.priors, bounds[:-1])
            known.priors[numbers] = np.maximum(known.priors[numbers], together)
            ends = np.column_stack([bounds[:-1], bounds[1:] - 1])
            known.counts[numbers], known.keys[numbers] = (
                pieces.counts[ends, 0],
                pieces.keys[ends, 0],
            )
            known.has_parts[numbers] = True
            known.has_wildcard[numbers] = [not _WILDCARDS.isdisjoint(words[i]) for i in numbers]
        return known

    def _look_up_whole(self, words: list[str]) -> Vocabulary:
        lexicon = self.lexicon
        folded = [word if word.isascii() and word.isalnum() else fold(word) for word in words]
        listed = lexicon.log_frequencies(folded)
        plain = list(words)
        if accented := [i for i, word in enumerate(words) if not word.isascii()]:
            exact = lexicon.log_frequencies([lexicon.listed_form(words[i]) for i in accented])
            listed[accented] = np.maximum(listed[accented], exact)
            for i in accented:  # ligatures and the long s are print, not spelling
                plain[i] = unicodedata.normalize("NFKC", words[i])
        letters = lexicon.letter_model.log_probabilities(folded)
        guessed = np.minimum(letters + _UNLISTED_SHARE, lexicon.floor - 1)
        priors = np.where(listed > UNLISTED, listed, guessed)
        keys, counts = keys_of(plain), np.zeros(len(words), np.float32)
        if self.index is not None:
            counts[:], total = self.index.word_counts(keys), self.index.total_words + 1
            trust = min(0.7, total / (total + _TRUSTED_CORPUS))
            shares = np.log(trust * counts / total, where=counts > 0, out=priors - 99)
            priors = np.logaddexp(priors + np.float32(np.log1p(-trust)), shares)
        counts, keys = np.column_stack([counts, counts]), np.column_stack([keys, keys])
        flags, approval = np.zeros((2, len(words)), bool), lexicon.approval(folded, listed)
        return Vocabulary(words, folded, listed, approval, letters, priors, counts, keys, *flags)
