"""A text with its garbled words replaced by their readings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from glossator.errors import UsageError
from glossator.explain.word_gloss import WordGloss


class Change(NamedTuple):
    """`text`, which stands at `start:end`, is to become `reading`."""

    start: int
    end: int
    text: str
    reading: str
    probability: float

    def moved(self, shift: int) -> Change:
        return self._replace(start=self.start + shift, end=self.end + shift)


def correct(text: str, glosses: Iterable[WordGloss]) -> str:
    """`text` with each gloss's reading in place of its span, and nothing else changed.

    A gloss with no reading changes nothing, nor does one that overlaps an earlier one.
    """
    pieces, done = [], 0
    for gloss in sorted(glosses, key=lambda gloss: (gloss.start, -gloss.end)):
        if text[gloss.start : gloss.end] != gloss.text:
            raise UsageError(
                f"the text has no {gloss.text!r} at {gloss.start}. "
                "Pass the text that the glosses were made from, such as document.text"
            )
        if gloss.reading is not None and gloss.start >= done:
            is_cased = gloss.reading_probability is not None  # by the decoder: "Ihe" may be "the"
            reading = gloss.reading if is_cased else in_case_of(gloss.text, gloss.reading)
            pieces += [text[done : gloss.start], reading]
            done = gloss.end
    return "".join([*pieces, text[done:]])


def in_case_of(written: str, reading: str) -> str:
    """The reading in the letter case of what was written, keeping any capitals of its own."""
    capitals, smalls = sum(map(str.isupper, written)), sum(map(str.islower, written))
    if capitals >= 2 and capitals > 2 * smalls:
        return reading.upper()
    if written[:1].isupper():
        return reading[:1].upper() + reading[1:]
    return reading
