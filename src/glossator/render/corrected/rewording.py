"""Which of an engine's words the changes split or join, and what share of their room each gets."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

from glossator.document import RecognisedWord
from glossator.readers.recognised import Box
from glossator.render.corrected.edits import Letters


class Glyph(NamedTuple):
    text: str
    box: Box | None
    markup: str


class Rewording(NamedTuple):
    """The words with these numbers, which read `old` together, are to read `new`."""

    numbers: range
    old: str
    new: str

    @property
    def parts(self) -> list[str]:
        """The new words. What held a whole line goes on doing so."""
        is_line = len(self.old.split()) > len(self.numbers)
        return [self.new] if is_line else self.new.split() or [""]

    @property
    def is_one_for_one(self) -> bool:
        return len(self.numbers) == len(self.parts) == 1

    def shares(self) -> list[tuple[float, float]]:
        """Where each new word starts and ends, from 0 to 1, if all letters are equally wide."""
        if len(self.parts) == 1:
            return [(0, 1)]
        spans = (word.span() for word in re.finditer(r"\S+", self.new))
        return [(start / len(self.new), end / len(self.new)) for start, end in spans]

    def glyphs(self, old: Sequence[Glyph]) -> list[list[Glyph]]:
        """Each new word's glyphs. It has none, unless only spaces were changed."""
        rest, shared = list(old), []
        for part in self.parts:
            spelt = list(accumulate(glyph.text for glyph in rest))
            if part not in spelt:
                return [[] for _ in self.parts]
            shared.append(rest[: spelt.index(part) + 1])
            del rest[: len(shared[-1])]
        return shared

    def boxes(
        self, old: Sequence[Box | None], glyphs: Sequence[Glyph] = ()
    ) -> Sequence[Box | None]:
        """The box around the old words, shared out among the new. Glyphs tell exactly where."""
        by_glyph = [[glyph.box for glyph in own if glyph.box] for own in self.glyphs(glyphs)]
        if all(by_glyph):
            return [reduce(_union, boxes) for boxes in by_glyph]
        if not (known := [box for box in old if box]):
            return [None] * len(self.parts)
        left, top, right, bottom = reduce(_union, known)
        shares = self.shares()
        if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in self.new):
            shares = [(1 - end, 1 - start) for start, end in shares]
        width = right - left
        edges = [(left + start * width, left + end * width) for start, end in shares]
        if all(value == int(value) for box in known for value in box):  # some schemas demand it
            edges = [(round(start), round(end)) for start, end in edges]
        return [(start, top, end, bottom) for start, end in edges]


def rewordings(words: Sequence[RecognisedWord], letters: Letters) -> Iterator[Rewording]:
    """Words go together if the space between them is changed."""
    first = 0
    for last, word in enumerate(words):
        if last + 1 < len(words):
            gap = letters.within(word.end, words[last + 1].start)
            if any(letters.text[word.end + edit.start].isspace() for edit in gap):
                continue
        start = words[first].start
        if letters.within(start, word.end):
            old, new = letters.text[start : word.end], letters.corrected(start, word.end)
            yield Rewording(range(first, last + 1), old, new)
        first = last + 1


def figure(value: float) -> str:
    """A coordinate, with no decimals that it doesn't need."""
    return f"{value:.4f}".rstrip("0").rstrip(".")


def _union(first: Box, second: Box) -> Box:
    left, top = min(first[0], second[0]), min(first[1], second[1])
    return left, top, max(first[2], second[2]), max(first[3], second[3])
