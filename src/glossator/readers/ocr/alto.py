"""ALTO, any version. Boxes are in the file's own MeasurementUnit."""

from __future__ import annotations

from glossator.document import Document
from glossator.readers.io.safe_xml import Element, discard, elements, name_of
from glossator.readers.io.sources import Source
from glossator.readers.recognised import Box, Transcript, number, share


def parse(source: Source) -> Document:
    transcript, page, language = Transcript(), 1, None
    for element in elements(source, "TextLine", "TextBlock", "Page", "alto"):
        language = language or element.get("LANG") or element.get("language")
        name = name_of(element)
        if name == "TextLine":
            for word in element.iterfind("{*}String"):
                transcript.add(
                    _printed(word), confidence=_confidence(word), box=_box(word), page=page
                )
            transcript.end_line()
        else:
            transcript.end_paragraph()
            page += name == "Page"
        discard(element)
    return transcript.document(source.name, language)


def _printed(word: Element) -> str:
    """The word, with the hyphen that ALTO keeps apart from it."""
    text: str = word.get("CONTENT", "")
    following = word.getnext()
    is_broken = word.get("SUBS_TYPE") == "HypPart1" or (
        following is not None and name_of(following) == "HYP"
    )
    return text.rstrip("-\u00ad¬⸗") + "-" if is_broken else text


def _confidence(word: Element) -> float | None:
    if (whole_word := share(word.get("WC"))) is not None:
        return whole_word
    doubts = [int(digit) for digit in word.get("CC", "") if digit in "0123456789"]  # 0 is sure
    return 1 - sum(doubts) / len(doubts) / 9 if doubts else None


def _box(word: Element) -> Box | None:
    left, top, width, height = (number(word.get(n)) for n in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
    if left is None or top is None or width is None or height is None:
        return None
    return left, top, left + width, top + height
