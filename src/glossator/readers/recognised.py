"""What the OCR and speech readers share: putting a text together word by word."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Generic, TypeVar

from glossator.document import Document, RecognisedWord

Box = tuple[float, float, float, float]
Origin = TypeVar("Origin")

# Engines name a language by two letters, by three, or in English.
_LANGUAGES = """
    ar ara arabic, bg bul bulgarian, ca cat catalan, cs ces cze czech, da dan danish,
    de deu ger frk german, el ell gre greek, en eng english, es spa spanish, et est estonian,
    fi fin finnish, fr fra fre french, he heb hebrew, hi hin hindi, hu hun hungarian,
    it ita italian, ja jpn japanese, ko kor korean, la lat latin, lt lit lithuanian,
    lv lav latvian, nl nld dut dutch, no nor norwegian, pl pol polish, pt por portuguese,
    ro ron rum romanian, ru rus russian, sk slk slovak, sl slv slovenian, sv swe swedish,
    tr tur turkish, uk ukr ukrainian, zh zho chi chinese
"""
_CODES = {name: names[0] for names in map(str.split, _LANGUAGES.split(",")) for name in names}


class Transcript(Generic[Origin]):
    """Words are parted by a space, lines by a line break and paragraphs by a blank line."""

    def __init__(self) -> None:
        self.origins: list[Origin] = []  # where each word is in its file, for writing it back
        self.language: str | None = None  # as the file names it
        self._pieces: list[str] = []
        self._words: list[RecognisedWord] = []
        self._length = 0
        self._gap = ""

    def continue_word(self) -> None:
        self._gap = ""

    def end_line(self) -> None:
        self._gap = self._gap.strip(" ") or "\n"

    def end_paragraph(self) -> None:
        self._gap = "\n\n"

    def add(
        self,
        text: str,
        origin: Origin,
        *,
        confidence: float | None = None,
        box: Box | None = None,
        page: int | None = None,
        time: tuple[float, float] | None = None,
    ) -> None:
        """Append a word, or a whole line if the engine says nothing about its words."""
        text = text.strip()
        if not text:
            return
        if text.endswith("\u00ad"):  # a soft hyphen that ends a word was printed
            text = text[:-1] + "-"
        gap = self._gap if self._pieces else ""
        start = self._length + len(gap)
        self._length = start + len(text)
        self._pieces += gap, text
        self._words.append(RecognisedWord(start, self._length, confidence, box, page, time))
        self.origins.append(origin)
        self._gap = " "

    def document(self, source: str) -> Document:
        text, language = "".join(self._pieces), language_code(self.language)
        return Document(source, text, language=language, words=tuple(self._words))


def language_code(name: str | None) -> str | None:
    name = (name or "").lower().replace("_", "-").replace("+", "-").partition("-")[0].strip()
    return _CODES.get(name, name if len(name) == 2 else None)


def number(value: object) -> float | None:
    """The value as a finite number, or None if it is missing or is no such thing."""
    if value is None:  # common, and far quicker than the error
        return None
    try:
        parsed = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return parsed if math.isfinite(parsed) else None


def share(value: object, whole: float = 1) -> float | None:
    """A confidence from 0 to 1. Engines mark an unknown one with a value out of range."""
    parsed = number(value)
    return parsed / whole if parsed is not None and 0 <= parsed <= whole else None


def bounding_box(coordinates: Sequence[object]) -> Box | None:
    """The box around points given as x, y, x, y..."""
    values = [value for value in map(number, coordinates) if value is not None]
    if len(values) != len(coordinates) or len(values) < 4:
        return None
    return min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2])
