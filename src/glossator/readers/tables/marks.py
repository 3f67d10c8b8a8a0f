"""Note marks as text has them, such as "(1)", "*", "²" and "^a", in cells and before notes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from glossator.document import Note
from glossator.document.grid import Place, Row

_SMALL = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏ"
_PLAIN = str.maketrans(_SMALL + "∗⁎", "0123456789abcdefghijk**")
_SYMBOL = r"[*∗⁎†‡§¶‖♦◊]{1,4}|※\d?"
_RAISED = (
    r"\^(?:\(\w{1,2}\)?(?:, ?[\w*†‡]{1,2}\)?)*\)|\d{1,2}(?![.,]?\d)|[a-zA-Z]{1,2}\b)"
    rf"|(?<!⁻)[{_SMALL}]+(?:, ?[{_SMALL}]+)*"
)
_BRACKETED = r"[(\[（](?:[Nn]ote |注)?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})(?:, ?\w{1,2}){0,4}[)\]）]"
_BARE = r"(?:[Nn]ote |注)\d{1,2}[:.：]|(?:\d{1,2}|[a-z])(?:[.)/]\s|\s(?=[A-Z“\"]))|\d(?=[A-Z][a-z])"
_MARK = re.compile(rf"(?P<raised>{_RAISED})|(?P<symbol>{_SYMBOL})|{_BRACKETED}")
_MARK_START = re.compile(rf"[*∗⁎†‡§¶‖♦◊※^{_SMALL}(\[（]")  # found in a fifteenth of the time
_OPENING = re.compile(rf"(?:{_MARK.pattern}|{_BARE})\s*(?:[-–—:=]\s+)?")
_LATER_OPENING = re.compile(rf"(?<=[.;,。] )(?:{_MARK.pattern})|(?<= )(?:{_RAISED})")
_LABEL = re.compile(r"[*†‡§¶‖♦◊]+|※\d?|\d+|(?<![a-zA-Z])(?![Nn]ote)[a-zA-Z]+")
_BASE_OF_POWER = re.compile(r"(?:(?<![\d.,])10|(?<![^\W\d])(?:[kcdmµμn]?m|ft|in|mi|[RrIχxs]))\Z")
_NUMBER = re.compile(r"[-−–($€£]*\d[\d.,]*\)?%?")


class _Use(NamedTuple):
    place: Place | None  # None in the caption
    raised: str  # the mark as it stands in the cell, if it is raised


class Marks:
    """The marks that a table's cells may have. One counts when a note opens with it."""

    def __init__(self, rows: Sequence[Row], caption: str | None) -> None:
        self._rows, self._caption = rows, caption or ""

    @cached_property
    def _uses(self) -> dict[str, list[_Use]]:
        uses: dict[str, list[_Use]] = defaultdict(list)
        texts: list[tuple[Place | None, str]] = [(None, self._caption)]
        for number, row in enumerate(self._rows):
            if _MARK_START.search("".join(row)):
                texts += [((number, at), c) for at, c in enumerate(row) if _MARK_START.search(c)]
        for place, text in texts:
            for mark in _MARK.finditer(text):
                if not self._is_value(mark, place):
                    for label in _labels(mark[0]):
                        uses[label].append(_Use(place, mark["raised"] or ""))
        # Beside a raised 1, "21 (1)" is a count and its percentage.
        return {label: [u for u in found if u.raised] or found for label, found in uses.items()}

    def _is_value(self, mark: re.Match[str], place: Place | None) -> bool:
        """True for the power in "m²", and for "(1)" among amounts, where it is minus one."""
        if mark["raised"]:
            return _is_power(mark)
        is_amount = _NUMBER.fullmatch(mark[0]) and _NUMBER.fullmatch(mark.string)
        return bool(is_amount) and place is not None and place[1] in self._amount_columns

    @cached_property
    def _amount_columns(self) -> set[int]:
        return {
            column
            for row in self._rows
            for column, cell in enumerate(row)
            if _NUMBER.fullmatch(cell) and not _MARK.fullmatch(cell)
        }

    def opens(self, line: str) -> bool:
        """Whether the line opens with one of the marks, or with what can only be a mark."""
        opening = _OPENING.match(line)
        if opening is None or opening.end() == len(line):
            return False
        is_word = line[opening.end() :][1:2].islower()  # and no isotope, as in "¹⁴C"
        is_sure = opening["symbol"] or (opening["raised"] and is_word)
        return bool(is_sure) or self.has(line)

    def has(self, line: str) -> bool:
        """Whether the line opens with a mark that the table has."""
        opening = _OPENING.match(line)
        return opening is not None and any(label in self._uses for label in _labels(opening[0]))

    def notes_in(self, line: str) -> Iterator[Note]:
        """The line's notes, each with its cells. Several may run on in one paragraph."""
        later = [
            mark.start()
            for mark in _LATER_OPENING.finditer(line)
            if mark.end() < len(line) - 2 and any(map(self._uses.get, _labels(mark[0])))
        ]
        for start, end in pairwise([0, *later, len(line)]):
            text = line[start:end].strip()
            opening = _OPENING.match(text)
            labels = _labels(opening[0]) if opening else []
            if opening and len(labels) == 1 and opening.end() < len(text):
                places = (use.place for use in self._uses.get(labels[0], ()) if use.place)
                yield Note(text[opening.end() :], labels[0], tuple(dict.fromkeys(places)))
            else:
                yield Note(text)

    def rows_without(self, labels: set[str | None]) -> tuple[Row, ...]:
        """The rows without the raised marks of these notes, which are no part of a value."""
        rows = list(self._rows)
        for label in filter(None, labels):
            for place, raised in self._uses.get(label, ()):
                if place and raised and labels.issuperset(_labels(raised)):
                    row, column = rows[place[0]], place[1]
                    cell = _without(row[column], raised)
                    rows[place[0]] = (*row[:column], cell, *row[column + 1 :])
        return tuple(rows)


def _is_power(mark: re.Match[str]) -> bool:
    is_number = mark[0].translate(_PLAIN).lstrip("^").isdecimal()
    base = mark.string[max(mark.start() - 4, 0) : mark.start()]
    return is_number and _BASE_OF_POWER.search(base) is not None


def _without(cell: str, mark: str) -> str:
    """Its last use goes: in "10³ kg³" the first is a power."""
    before, _, after = cell.rpartition(mark)
    gap = " " * (before[-1:].isalnum() and after[:1].isalnum())
    return " ".join(f"{before}{gap}{after}".split())


def _labels(mark: str) -> list[str]:
    return _LABEL.findall(mark.translate(_PLAIN))


def has_opening(line: str) -> bool:
    return _OPENING.match(line) is not None


def is_signed(line: str) -> bool:
    """Whether it opens with a raised mark or a symbol."""
    opening = _OPENING.match(line)
    return opening is not None and bool(opening["raised"] or opening["symbol"])


def has_sign_for(note: str, prose: str) -> bool:
    """Whether a word of the prose ends in the mark that opens the note, raised or as a symbol."""
    opening = _OPENING.match(note)
    labels = set(_labels(opening[0]) if opening else ())
    return any(
        (mark["symbol"] or (mark["raised"] and not _is_power(mark)))
        and prose[max(mark.start() - 1, 0) : mark.start()].strip()
        and not prose[mark.end() : mark.end() + 1].isalnum()
        and not labels.isdisjoint(_labels(mark[0]))
        for mark in _MARK.finditer(prose)
    )


def follows_on(note: str, line: str) -> bool:
    """Whether the line opens with the next mark after the note's, as "(3)" after "(2)"."""
    last, opening = _OPENING.match(note), _OPENING.match(line)
    if not last or not opening or len(last[0].strip()) != len(opening[0].strip()):
        return False
    steps = [ord(new) - ord(old) for old, new in zip(last[0], opening[0], strict=False)]
    return sorted(filter(None, steps)) == [1]


def without_opening(text: str, label: str) -> str:
    """A note's text without its own mark."""
    opening = _OPENING.match(text)
    return text[opening.end() :] if opening and _labels(opening[0]) == [label] else text
