"""ALTO, any version. Boxes are in the file's own MeasurementUnit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from glossator.document import Document
from glossator.readers.io.safe_xml import Element, discard, elements, name_of
from glossator.readers.io.sources import Source
from glossator.readers.recognised import Box, Transcript, number, share

HYPHENS = "-\u00ad¬⸗"
_NARROWEST_SPACE = 0.15  # of a word's height


class _Word(NamedTuple):
    text: str
    number: int  # among the file's String elements
    confidence: float | None
    box: Box | None
    touches_previous: bool  # with neither an SP nor a gap between


class _Line(NamedTuple):
    page: int
    place: int | None  # in the reading order
    block: int
    words: list[_Word]


def parse(source: Source) -> Document:
    return transcribe(source).document(source.name)


def transcribe(source: Source) -> Transcript[int]:
    """A word's origin is the number of its String in the file."""
    transcript: Transcript[int] = Transcript()
    lines: list[_Line] = []
    places: dict[str, int] = {}
    blocks: list[tuple[str | None, str | None]] = []  # each one's ID and IDNEXT
    page, numbers, marks_spaces = 1, count(), False
    for element in elements(source, "ReadingOrder", "TextLine", "TextBlock", "Page", "alto"):
        transcript.language = transcript.language or element.get("LANG") or element.get("language")
        name = name_of(element)
        if name == "ReadingOrder":
            for member in element.iter():
                for reference in member.get("REF", "").split():
                    places.setdefault(reference, len(places))
        elif name == "TextLine":
            marks_spaces = marks_spaces or element.find("{*}SP") is not None
            words = _words(element, numbers)
            lines.append(_Line(page, _place(element, places), len(blocks), words))
        else:
            blocks.append((element.get("ID"), element.get("IDNEXT")))
            page += name == "Page"
        discard(element)
    chained = {} if places else _chained(blocks)
    lines.sort(key=lambda at: (at.page, at.place is None, at.place, chained.get(at.block, 0)))
    for position, line in enumerate(lines):
        if position and line.block != lines[position - 1].block:
            transcript.end_paragraph()
        for word in line.words:
            if word.touches_previous and marks_spaces:  # some engines never write an SP
                transcript.continue_word()
            transcript.add(
                word.text, word.number, confidence=word.confidence, box=word.box, page=line.page
            )
        transcript.end_line()
    return transcript


def box_of(attribute: Callable[[str], str | None]) -> Box | None:
    left, top, width, height = map(number, map(attribute, ("HPOS", "VPOS", "WIDTH", "HEIGHT")))
    if left is None or top is None or width is None or height is None:
        return None
    return left, top, left + width, top + height


def _place(line: Element, places: dict[str, int]) -> int | None:
    """The reading order may name a line, one of its words, or a block around it."""
    named = (line, *line, *line.iterancestors()) if places else ()
    return next((places[id] for part in named if (id := part.get("ID")) in places), None)


def _chained(blocks: list[tuple[str | None, str | None]]) -> dict[int, int]:
    """Each block's place, when it follows the block whose IDNEXT names it."""
    numbers = {id: number for number, (id, _) in enumerate(blocks) if id}
    following = [numbers.get(id or "") for _, id in blocks]
    named = set(following)
    places: dict[int, int] = {}
    for first in sorted(range(len(blocks)), key=named.__contains__):
        block: int | None = first
        while block is not None and block not in places:
            places[block] = len(places)
            block = following[block]
    return places


def _words(line: Element, numbers: Iterator[int]) -> list[_Word]:
    words: list[_Word] = []
    is_adjacent = False
    for part in line:
        name = name_of(part)
        if name == "SP":
            is_adjacent = False
        elif name == "HYP" and words:
            words[-1] = words[-1]._replace(text=_hyphenated(words[-1].text))
        elif name == "String":
            text, position, box = part.get("CONTENT", ""), next(numbers), box_of(part.get)
            is_rival = words and box and box[0] < box[2] and box == words[-1].box
            if text.strip() and not is_rival:  # of several readings at one place, the first is best
                touches = is_adjacent and not text[0].isspace() and _touch(words[-1].box, box)
                printed = _hyphenated(text) if part.get("SUBS_TYPE") == "HypPart1" else text
                words.append(_Word(printed, position, _confidence(part), box, touches))
            is_adjacent = bool(text[-1:].strip())
    return words


def _hyphenated(text: str) -> str:
    return text.rstrip().rstrip(HYPHENS) + "-"


def _touch(first: Box | None, second: Box | None) -> bool:
    """Even engines that write SP leave some out, so boxes that stand apart overrule them."""
    if first is None or second is None:
        return True
    gap = max(second[0] - first[2], first[0] - second[2])
    return abs(gap) <= _NARROWEST_SPACE * min(first[3] - first[1], second[3] - second[1])


def _confidence(word: Element) -> float | None:
    if (whole_word := share(word.get("WC"))) is not None:
        return whole_word
    doubts = [int(digit) for digit in word.get("CC", "") if digit in "0123456789"]  # 0 is sure
    return 1 - sum(doubts) / len(doubts) / 9 if doubts else None
