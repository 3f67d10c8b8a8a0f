"""A reading, put in the letter case and print of what was written."""

from __future__ import annotations

import re
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from glossator.explain.repair.language.alphabet import LINE_END_HYPHEN, plain

_UNIT = re.compile(
    rf"(?<=\w)(?:{LINE_END_HYPHEN.pattern}|[ \t]*\r?\n[ \t]*)(?=.)|\s+|.[\u0300-\u036f]*", re.DOTALL
)
_WORD = re.compile(r"[^ ']+'(?=[^ ]{3})|[^ ]+")
_PREFIXES = ("Mc", "Mac", "O'", "D'", "De", "Le", "Fitz")
_LIKE_CAPITAL_I = "l1|!"


class Habit(NamedTuple):
    """What decides the case of a first letter that was itself misread."""

    opens_sentence: bool = False
    is_capitalised: bool | None = None  # elsewhere in the collection; None if it isn't there
    is_common: bool = False


def as_written(written: str, reading: str, habit: Habit) -> str:
    """A lower-case reading with the capitals, ligatures and line breaks of what it replaces."""
    is_simple = written.isascii() and "\n" not in written
    units = [] if is_simple else _UNIT.findall(written)
    forms = [_form(unit) for unit in units]
    seen = written if is_simple else "".join(forms)
    small = seen.lower() if seen.isascii() else "".join(c.lower()[0] for c in seen)
    # For each letter of the reading, the written one in its place, and whether they are the same.
    sources, is_same = [-1] * len(reading), [False] * len(reading)
    for tag, start, end, first, last in Levenshtein.opcodes(small, reading).as_list():
        if tag in ("equal", "replace"):
            sources[first:last], is_same[first:last] = (
                range(start, end),
                [tag == "equal"] * (last - first),
            )
    letters = list(reading)
    if small != seen or habit.opens_sentence or not is_same[0] or reading == "i":
        for word in _WORD.finditer(reading):
            _set_case(letters, *word.span(), seen, sources, is_same, habit)
    if not is_simple:
        _restore_print(letters, units, forms, sources, is_same)
    return re.sub(r"σ\b", "ς", "".join(letters)) if "σ" in reading else "".join(letters)


def _form(unit: str) -> str:
    if unit.isspace():
        return " "
    return "" if LINE_END_HYPHEN.fullmatch(unit) else plain(unit)


def _set_case(
    letters: list[str], start: int, end: int, seen: str, sources: list[int], is_same: list[bool],
    habit: Habit,
) -> None:  # fmt: skip
    kept = [seen[sources[i]] for i in range(start, end) if is_same[i]]
    capitals, smalls = sum(map(str.isupper, kept)), sum(map(str.islower, kept))
    opening = seen[sources[start] if start else 0] if sources[start] >= 0 or not start else ""
    inner = capitals - (is_same[start] and seen[sources[start]].isupper())
    if (inner and capitals > smalls) or (len(seen) > 2 and seen.isupper() and not smalls):
        letters[start:end] = map(str.upper, letters[start:end])
        return
    if is_same[start] and (start or sources[0] == 0):
        is_capital = opening.isupper()
    elif start:
        is_capital = opening.isupper() and not habit.is_common
    else:
        is_capital = _opens_with_capital(opening, letters[0], habit) or (
            is_same[0] and seen[sources[0]].isupper()
        )
    if is_capital:
        letters[start] = letters[start].upper()
    for i in range(start + 2, end - 2):  # McCarthy, O'Brien
        if is_same[i] and seen[sources[i]].isupper() and "".join(letters[start:i]) in _PREFIXES:
            letters[i] = letters[i].upper()


def _opens_with_capital(written: str, letter: str, habit: Habit) -> bool:
    is_like_i = letter == "i" and written in _LIKE_CAPITAL_I
    if habit.opens_sentence and (is_like_i or not written.islower()):
        return True
    if habit.is_capitalised is not None:
        return habit.is_capitalised
    return (written.isupper() or is_like_i) and not habit.is_common


def _restore_print(
    letters: list[str], units: list[str], forms: list[str], sources: list[int], is_same: list[bool]
) -> None:
    places = {source: i for i, source in enumerate(sources) if is_same[i]}
    at, breaks = 0, []
    for unit, form in zip(units, forms, strict=True):
        own = [places.get(source, -9) for source in range(at, at + len(form))]
        if not form or "\n" in unit:
            breaks.append((at, unit))
        elif unit != form and own[0] >= 0 and own == list(range(own[0], own[0] + len(own))):
            is_alike = letters[own[0]].isupper() == form[0].isupper() or unit == "ß"
            if is_alike:
                letters[own[0] : own[-1] + 1] = [unit] + [""] * (len(own) - 1)
        at += len(form)
    for at, unit in breaks:  # the lines stay as they were
        after = next((i for i, source in enumerate(sources) if source >= at), len(letters))
        if 0 < after < len(letters) and " " in (letters[after - 1], letters[after]):
            letters[after - (letters[after] != " ")] = unit if "\n" in unit else " "
        elif 0 < after < len(letters):
            letters[after] = "-" * unit.isspace() + unit + letters[after]
        elif "\n" in unit:
            line_end = unit[unit.index("\r" if "\r" in unit else "\n") :]
            letters[-1 if after else 0] = letters[-1] + line_end if after else line_end + letters[0]
