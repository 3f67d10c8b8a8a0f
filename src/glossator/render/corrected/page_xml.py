"""PAGE XML: a glyph, word, line and region each get a new first TextEquiv, and keep the old."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import escape

from glossator.document import Document
from glossator.explain.repair.changes import Change
from glossator.readers.io.safe_xml import Element, name_of
from glossator.readers.io.sources import Source
from glossator.readers.ocr import page_xml
from glossator.readers.recognised import Box
from glossator.render.corrected.edits import Edit, Letters, UnplacedError, edited, mover
from glossator.render.corrected.rewording import Glyph, Rewording, figure, rewordings
from glossator.render.corrected.tags import Identifiers, Tag, find_tags
from glossator.render.corrected.view import PLAIN, View
from glossator.render.corrected.writer import XmlWriter

_YEAR = re.compile(r"pagecontent/(\d{4})")
_FIRST_WITH_COMMENTS, _FIRST_WITH_ALTERNATIVES = 2013, 2016  # schemas, by their year
_STRETCH = re.compile(r"(offset:\s*)(\d+)(;\s*length:\s*)(\d+)")  # of a tag of Transkribus's
_OF_THE_OLD_WORD = ("AlternativeImage", "Coords", "Glyph", "TextEquiv")


class PageXmlWriter(XmlWriter):
    def parse(self, source: Source) -> Document:
        return page_xml.parse(source)

    def read(self) -> None:
        transcript = page_xml.transcribe(self.source)
        self.document, self._origins = transcript.document(self.source.name), transcript.origins

    @cached_property
    def _tags(self) -> dict[Element, Tag]:
        elements = self._origins[0].getroottree().iter("*")
        return dict(zip(elements, find_tags(self.stored.text), strict=True))

    @cached_property
    def _year(self) -> int:
        year = _YEAR.search(self._origins[0].tag)
        return int(year[1]) if year else _FIRST_WITH_ALTERNATIVES

    def edits(self, changes: Sequence[Change]) -> Iterator[Edit]:
        letters, spans = Letters(self.document.text, changes), self._spans()
        identifiers = Identifiers(list(self._tags.values()), "id")
        for rewording in rewordings(self.document.words, letters):
            old = [self._origins[number] for number in rewording.numbers]
            if name_of(old[0]) != "Word":
                continue
            if rewording.is_one_for_one:
                spans |= _glyph_spans(old[0], spans[old[0]][0], rewording.old)
                continue
            first = self._tags[old[0]]
            yield Edit(first.start, first.end, self._reshaped(old, rewording, identifiers))
            yield from (self._tags[word].removed() for word in old[1:])
            for word in old:
                del spans[word]
        for element, (start, end) in spans.items():
            if own := letters.within(start, end):
                yield from self._respelt(element, letters.text[start:end], own)

    def _spans(self) -> dict[Element, tuple[int, int]]:
        """The stretch of the document's text that lies within each element."""
        spans: dict[Element, tuple[int, int]] = {}
        for origin, word in zip(self._origins, self.document.words, strict=True):
            for element in (origin, *origin.iterancestors()):
                spans[element] = spans.get(element, word)[0], word.end
        return spans

    def _respelt(self, element: Element, text: str, letters: list[Edit]) -> Iterator[Edit]:
        if (best := page_xml.preferred(element)) is None:
            return
        tag, old = self._tags[element], _text(element)
        try:
            edits = View(old, PLAIN).edits(text, letters)
        except UnplacedError:
            return  # it already differed from its parts
        values = _moved_stretches(tag, edits)
        readings = sorted(element.iterfind("{*}TextEquiv"), key=page_xml.index_of)
        first = min((self._tags[reading] for reading in readings), key=lambda tag: tag.start)
        if self._year >= _FIRST_WITH_ALTERNATIVES:
            index = int(page_xml.index_of(best)) if best.get("index") else 1
            new = _reading(tag, edited(old, edits), index)
            yield Edit(first.start, first.start, new + first.indent)
            for later, reading in enumerate(readings, index + 1):
                yield self._tags[reading].reopened(index=str(later))
        else:
            new, comments = self._sole_reading(tag, edited(old, edits), old)
            yield Edit(self._tags[best].start, self._tags[best].end, new)
            values |= comments
        if values:
            yield tag.reopened(**values)

    def _sole_reading(self, tag: Tag, new: str, old: str) -> tuple[str, dict[str, str]]:
        """Older schemas allow one TextEquiv, so the old reading goes into a comment."""
        note = f"was: {old}"
        if self._year < _FIRST_WITH_COMMENTS:
            return f"{_reading(tag, new)}<!-- {re.sub('-(?=-)', '- ', note)} -->", {}
        comments = "; ".join(filter(None, (tag.attributes.get("comments"), note)))
        return _reading(tag, new), {"comments": comments}

    def _reshaped(self, old: list[Element], rewording: Rewording, identifiers: Identifiers) -> str:
        first = self._tags[old[0]]
        glyphs = [
            Glyph(_text(glyph), page_xml.box_of(glyph), self._tags[glyph].whole)
            for word in old
            for glyph in word.iterfind("{*}Glyph")
        ]
        boxes = rewording.boxes(list(map(page_xml.box_of, old)), glyphs)
        names = identifiers.of([self._tags[word] for word in old], len(boxes))
        styles = [child.whole for child in first.children if child.name not in _OF_THE_OLD_WORD]
        words: list[str] = []
        shared = rewording.glyphs(glyphs)
        for part, box, name, own in zip(rewording.parts, boxes, names, shared, strict=True):
            readings, values = _reading(first, part), dict[str, str]()
            if not words and self._year >= _FIRST_WITH_ALTERNATIVES:
                readings = _reading(first, part, 1) + _reading(first, rewording.old, 2)
            elif not words:
                readings, values = self._sole_reading(first, part, rewording.old)
            inner = "".join(
                [self._outline(first, box), *(g.markup for g in own), readings, *styles]
            )
            words.append(first.around(inner, id=name, **values))
        return first.indent.join(words)

    def _outline(self, word: Tag, box: Box | None) -> str:
        if box is None:
            return ""
        left, top, right, bottom = map(figure, box)
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        if self._year >= _FIRST_WITH_COMMENTS:
            return f'<{word.prefix}Coords points="{" ".join(map(",".join, corners))}"/>'
        points = "".join(f'<{word.prefix}Point x="{x}" y="{y}"/>' for x, y in corners)
        return f"<{word.prefix}Coords>{points}</{word.prefix}Coords>"


def _reading(holder: Tag, text: str, index: int | None = None) -> str:
    prefix, numbered = holder.prefix, "" if index is None else f' index="{index}"'
    content = f"<{prefix}Unicode>{escape(text, False)}</{prefix}Unicode>"
    return f"<{prefix}TextEquiv{numbered}>{content}</{prefix}TextEquiv>"


def _text(element: Element) -> str:
    return page_xml.reading_of(element)[0]


def _glyph_spans(word: Element, start: int, text: str) -> dict[Element, tuple[int, int]]:
    """Empty unless the glyphs spell the word."""
    spans, spelt = {}, ""
    for glyph in word.iterfind("{*}Glyph"):
        letters = _text(glyph)
        spans[glyph] = start + len(spelt), start + len(spelt + letters)
        spelt += letters
    return spans if spelt == text else {}


def _moved_stretches(tag: Tag, edits: list[Edit]) -> dict[str, str]:
    move = mover(edits)

    def moved(match: re.Match[str]) -> str:
        start, end = move(int(match[2])), move(int(match[2]) + int(match[4]))
        return f"{match[1]}{start}{match[3]}{end - start}"

    custom = tag.attributes.get("custom")
    return {"custom": _STRETCH.sub(moved, custom)} if custom else {}
