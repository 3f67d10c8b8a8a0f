"""Lines and words, from the characters that PyMuPDF lists."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import Any

from glossator.readers.documents.pdf.layout import Box, Line, Sheet, Word, around

_MONOSPACED, _BOLD = 8, 16  # among a span's flags
_TURNS = {(1, 0): 0, (0, -1): 90, (-1, 0): 180, (0, 1): 270}
# Fonts declare all sorts of heights, so a line's is taken from its size. In ems:
_ASCENT, _DESCENT = 0.8, 0.2
_SMALLER = 0.85  # than its line's type, for what is raised
_LEAST_RISE = 0.15
_THIN_SPACE = 0.11
_FEWEST_LETTERS = 8  # different ones, to tell a font by
_SAME_WIDTH = 0.02  # ems
_INDENTS = ("\x07", "\x08")  # InDesign leaves these in the text, and they show nothing
# TeX's bitmap fonts have no names and no table of their characters. These are of its T1 encoding.
_BITMAP_FONT = re.compile(r"F\d+")
_LIGATURES = {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
_T1_CODES = _LIGATURES | {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—", "\x88": "•"}


def turn_of(line: Any) -> int | None:
    """The degrees clockwise that set the line upright. None if it is aslant, as a watermark is."""
    across, down = line["dir"]
    return _TURNS.get((round(across), round(down))) if min(abs(across), abs(down)) < 0.2 else None


def length_of(line: Any) -> int:
    return sum(len(span["chars"]) for span in line["spans"])


def monospaced_fonts(lines: list[Any]) -> set[str]:
    """Those whose letters are all of one width. Many such fonts don't set the flag for it."""
    widths: dict[str, dict[str, float]] = defaultdict(dict)
    for span in (span for line in lines if turn_of(line) == 0 for span in line["spans"]):
        seen = widths[span["font"]]
        for character in span["chars"]:
            if "a" <= (letter := character["c"]) <= "z" and letter not in seen and span["size"]:
                left, _, right, _ = character["bbox"]
                seen[letter] = (right - left) / span["size"]
    return {
        font
        for font, seen in widths.items()
        if len(seen) >= _FEWEST_LETTERS and max(seen.values()) - min(seen.values()) < _SAME_WIDTH
    }


def read_line(line: Any, sheet: Sheet, monospaced: set[str]) -> Line | None:
    """None if it is blank."""
    main = max(line["spans"], key=lambda span: span["size"] ** 3 * len(span["chars"]))
    size, baseline = main["size"], main["origin"][1]
    top, bottom = baseline - _ASCENT * size, baseline + _DESCENT * size
    words = []
    for is_space, run in groupby(_characters(line, size, baseline), lambda c: c[0].isspace()):
        if not is_space:
            letters, lefts, rights, raised = zip(*run, strict=True)
            text = "".join(letters)
            markup = _with_raised(letters, raised) if any(raised) else escape(text)
            words.append(Word(text, markup, Box(min(lefts), top, max(rights), bottom), sheet))
    if not words:
        return None
    is_monospaced = all(
        span["flags"] & _MONOSPACED or span["font"] in monospaced for span in line["spans"]
    )
    box = around(word.box for word in words)
    return Line(tuple(words), box, size, bool(main["flags"] & _BOLD), is_monospaced)


def read_turned(line: Any, sheet: Sheet) -> Line | None:
    """A line that is not upright. Its words all have its box."""
    box = Box(*line["bbox"])
    text = "".join(
        _sound(each["c"], span["font"]) for span in line["spans"] for each in span["chars"]
    )
    words = tuple(Word(word, escape(word), box, sheet) for word in text.split())
    return Line(words, box, line["spans"][0]["size"], False, False) if words else None


def _sound(letter: str, font: str) -> str:
    """A font with no table of its characters gives control codes and halves of surrogate pairs."""
    if letter in _T1_CODES and _BITMAP_FONT.fullmatch(font):
        return _T1_CODES[letter]
    if letter in _INDENTS:
        return " "
    is_sound = letter.isspace() or (letter >= " " and not "\ud800" <= letter <= "\udfff")
    return letter if is_sound else "\ufffd"


def _characters(
    line: Any, size: float, baseline: float
) -> Iterator[tuple[str, float, float, bool]]:
    previous, reach = " ", 0.0
    for span in line["spans"]:
        is_higher = span["origin"][1] < baseline - _LEAST_RISE * size
        is_raised = is_higher and span["size"] < _SMALLER * size
        for character in span["chars"]:
            letter, (left, _, right, _) = _sound(character["c"], span["font"]), character["bbox"]
            # The engine misses a thin space. Between two letters, such a gap is only tracking.
            if left - reach > _THIN_SPACE * size and letter.isalpha() and not previous.isalpha():
                yield " ", reach, left, False
            yield letter, left, right, is_raised
            previous, reach = letter, right


def _with_raised(letters: tuple[str, ...], raised: tuple[bool, ...]) -> str:
    parts = []
    for is_raised, run in groupby(zip(letters, raised, strict=True), lambda pair: pair[1]):
        text = escape("".join(letter for letter, _ in run))
        parts.append(f"<sup>{text}</sup>" if is_raised else text)
    return "".join(parts)
