"""The user's names, and the forms in which they are compared with what was heard."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glossator.arrays import Array
from glossator.explain.repair.language.alphabet import plain
from glossator.explain.repair.language.lexicon import Lexicon, word_costs
from glossator.explain.repair.speech.sounds import keys_of_sounds, sounds_of

WORD = re.compile(r"[^\W_]+(?:['’](?![sS]\b)[^\W_]+)*")
_LONGEST_PART = 3  # words of a name
_RARE = 11.0  # the cost from which one word of a longer name is sought alone
_EVERYDAY, _SHORTEST = 12.0, 4  # a cheaper or shorter name needs a part heard right
_FUNCTION_WORD, _WELL_KNOWN = 6.0, 13.0  # the highest costs of such words


class Phrases(NamedTuple):
    """Runs of lower-case words, and the forms in which they are compared."""

    words: list[tuple[str, ...]]
    forms: dict[str, list[str]]
    costs: Array

    @classmethod
    def of(cls, words: list[tuple[str, ...]], lexicon: Lexicon) -> Phrases:
        distinct = list({word: None for phrase in words for word in phrase})
        sounds = dict(zip(distinct, sounds_of(distinct), strict=True))
        found = np.minimum(word_costs(lexicon.costs, lexicon.alphabet.spell(distinct))[0], 22)
        costs = dict(zip(distinct, found.tolist(), strict=True))
        keys = keys_of_sounds(["".join(map(sounds.__getitem__, phrase)) for phrase in words])
        forms = dict(zip(("sounds", "broad sounds", "consonants"), keys, strict=True))
        forms["letters"] = list(map("".join, words))
        return cls(
            words, forms, np.array([sum(map(costs.__getitem__, phrase)) for phrase in words])
        )


class Names:
    """A list of names, and their parts that may be spoken alone, such as a surname."""

    def __init__(self, names: Sequence[str], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        parts: dict[tuple[str, ...], tuple[str, bool]] = {}
        for name in names:
            found = list(WORD.finditer(name))
            words = [lower(word[0]) for word in found]
            for first in range(len(words)):
                for last in range(first + 1, min(first + _LONGEST_PART, len(words)) + 1):
                    part, is_whole = tuple(words[first:last]), last - first == len(words)
                    if is_whole or part not in parts:
                        parts[part] = name[found[first].start() : found[last - 1].end()], is_whole
        costs = Phrases.of(list(parts), lexicon).costs.tolist()
        self.parts = {
            part: facts
            for (part, facts), cost in zip(parts.items(), costs, strict=True)
            if facts[1] or cost > _RARE + 5 * (len(part) - 1)
        }
        self.phrases = Phrases.of(list(self.parts), lexicon)
        distinct = sorted({word for part in self.parts for word in part})
        costs = Phrases.of([(word,) for word in distinct], lexicon).costs.tolist()
        self._everyday = {w for w, cost in zip(distinct, costs, strict=True) if cost < _EVERYDAY}

    def may_be(self, heard: tuple[str, ...], part: int) -> bool:
        """Engines know everyday words, and "initiative" is not "Initiatives" misheard."""
        name = self.phrases.words[part]
        head, tail = shared_ends(heard, name)
        heard, changed = heard[head : len(heard) - tail], name[head : len(name) - tail]
        one, other = sorted(("".join(heard), "".join(changed)), key=len)
        is_plural = other in (one + "s", one + "es") and len(heard) == len(changed)
        if is_plural and len(one) > _SHORTEST + 2:
            return False
        if head + tail:
            return True
        is_short = len("".join(name)) < _SHORTEST or is_plural
        return not (is_short or self._everyday.issuperset(name) or self._is_phrase(heard))

    def _is_phrase(self, heard: tuple[str, ...]) -> bool:
        """Whether it is a function word and a long, well-known one, as "in Portugal" is."""
        if len(heard) != 2 or max(map(len, heard)) <= _SHORTEST + 1:
            return False
        costs = word_costs(self.lexicon.costs, self.lexicon.alphabet.spell(heard))[0]
        return bool(costs.min() < _FUNCTION_WORD and costs.max() < _WELL_KNOWN)


def lower(word: str) -> str:
    return plain(word).lower()


def shared_ends(heard: tuple[str, ...], name: tuple[str, ...]) -> tuple[int, int]:
    """How many words the two have in common at the beginning, and then at the end."""
    head = tail = 0
    most = min(len(heard), len(name))
    while head < most and heard[head] == name[head]:
        head += 1
    while head + tail < most and heard[-1 - tail] == name[-1 - tail]:
        tail += 1
    return head, tail
