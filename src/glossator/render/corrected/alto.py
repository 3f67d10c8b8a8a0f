"""ALTO: a String gets its new CONTENT, and keeps the old as its first ALTERNATIVE."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import escape

from glossator.explain.repair.changes import Change
from glossator.readers.io.sources import Source
from glossator.readers.ocr import alto
from glossator.readers.recognised import Box, Transcript
from glossator.render.corrected.edits import Edit, Letters
from glossator.render.corrected.rewording import Glyph, Rewording, figure, rewordings
from glossator.render.corrected.tags import Identifiers, Tag
from glossator.render.corrected.word_elements import WordElementWriter
from glossator.render.corrected.writer import XmlWriter

Attributes = dict[str, str | None]

_OF_THE_OLD_WORD: Attributes = dict.fromkeys(("CC", "SUBS_TYPE", "SUBS_CONTENT"))


class AltoWriter(WordElementWriter, XmlWriter):
    def transcribe(self, source: Source) -> Transcript[int]:
        return alto.transcribe(source)

    @cached_property
    def _words(self) -> list[Tag]:
        strings = [tag for tag in self._tags if tag.name == "String"]
        return [strings[number] for number in self._origins]

    @cached_property
    def _marks_spaces(self) -> bool:
        return any(tag.name == "SP" for tag in self._tags)

    def edits(self, changes: Sequence[Change]) -> Iterator[Edit]:
        found = list(rewordings(self.document.words, Letters(self.document.text, changes)))
        wholes = self._hyphenated_words(found)
        identifiers = Identifiers(self._tags, "ID")
        for rewording in found:
            old = [self._words[number] for number in rewording.numbers]
            # Of a hyphenated word, the second half opens a line and the first half ends one.
            halves = [(self._words[n], wholes.pop(n, None)) for n in rewording.numbers]
            if rewording.is_one_for_one:
                yield _respelt(old[0], rewording, halves[0][1])
                continue
            yield Edit(old[0].start, old[0].end, self._reshaped(rewording, halves, identifiers))
            for word in old[1:]:
                yield word.removed()
                if word.previous and word.previous.name == "SP":
                    yield word.previous.removed()
        for number, whole in wholes.items():
            yield self._words[number].reopened(SUBS_CONTENT=whole)

    def _hyphenated_words(self, found: Sequence[Rewording]) -> dict[int, str]:
        """The new SUBS_CONTENT of both halves of each word that is changed in either."""
        text, spans = self.document.text, self.document.words
        ending = {rewording.numbers[-1]: rewording.parts[-1] for rewording in found}
        opening = {rewording.numbers[0]: rewording.parts[0] for rewording in found}
        # Looking for the name first spares nearly every word the parsing of its attributes.
        marked = [(n, tag) for n, tag in enumerate(self._words) if "SUBS_TYPE" in tag.whole]
        halves = {
            kind: [n for n, tag in marked if tag.attributes.get("SUBS_TYPE") == kind]
            for kind in ("HypPart1", "HypPart2")
        }
        wholes = {}
        for first in halves["HypPart1"]:
            later = bisect_right(halves["HypPart2"], first)
            second = halves["HypPart2"][later] if later < len(halves["HypPart2"]) else None
            if second is not None and (first in ending or second in opening):
                head = ending.get(first, text[spans[first].start : spans[first].end])
                tail = opening.get(second, text[spans[second].start : spans[second].end])
                for half in (first, second):
                    if "SUBS_CONTENT" in self._words[half].attributes:
                        wholes[half] = head.removesuffix("-") + tail
        return wholes

    def _reshaped(
        self, rewording: Rewording, halves: list[tuple[Tag, str | None]], identifiers: Identifiers
    ) -> str:
        old = [word for word, _ in halves]
        parts = [*rewording.parts[:-1], _content(old[-1], rewording, rewording.parts[-1])]
        glyphs = [_glyph(part) for word in old for part in word.children if part.name == "Glyph"]
        boxes = rewording.boxes([alto.box_of(word.attributes.get) for word in old], glyphs)
        values: list[Attributes] = [
            {"ID": name, "CONTENT": part, **_OF_THE_OLD_WORD, **_position(box)}
            for part, box, name in zip(parts, boxes, identifiers.of(old, len(parts)), strict=True)
        ]
        for word, whole in halves:
            if (kind := word.attributes.get("SUBS_TYPE", "")).startswith("HypPart"):
                whole = whole or word.attributes.get("SUBS_CONTENT")
                values[-1 if kind == "HypPart1" else 0] |= {
                    "SUBS_TYPE": kind,
                    "SUBS_CONTENT": whole,
                }
        first = old[0]
        was = " ".join(word.attributes["CONTENT"] for word in old)
        kept = [c.whole for c in first.children if c.name == "ALTERNATIVE" and len(old) == 1]
        inner = ["".join(glyph.markup for glyph in own) for own in rewording.glyphs(glyphs)]
        elements = [first.around(_alternative(first, was) + "".join(kept) + inner[0], **values[0])]
        for n in range(1, len(parts)):
            space = _space(first, boxes[n - 1], boxes[n]) if self._marks_spaces else ""
            elements.append(space + first.indent + first.around(inner[n], **values[n]))
        return "".join(elements)


def _respelt(word: Tag, rewording: Rewording, whole: str | None) -> Edit:
    old, new = word.attributes["CONTENT"], _content(word, rewording, rewording.parts[0])
    values: Attributes = {"CONTENT": new}
    if whole is not None:
        values["SUBS_CONTENT"] = whole
    if len(new) != len(old):
        values["CC"] = None  # which has a digit for each letter
    at = next((child.end for child in word.children if child.name == "Shape"), word.inner_start)
    before, after = word.raw[word.inner_start : at], word.raw[at : word.inner_end]
    inner = before + _alternative(word, old) + after
    return Edit(word.start, word.end, word.around(inner, **values))


def _content(word: Tag, rewording: Rewording, printed: str) -> str:
    """The reader ends a broken word with "-", whichever hyphen the String has, if any."""
    old = word.attributes["CONTENT"].rstrip()
    if not rewording.old.endswith("-") or not printed.endswith("-"):
        return printed
    return printed[:-1] + (old[-1] if old[-1] in alto.HYPHENS else "")


def _glyph(tag: Tag) -> Glyph:
    return Glyph(tag.attributes.get("CONTENT", ""), alto.box_of(tag.attributes.get), tag.whole)


def _alternative(word: Tag, text: str) -> str:
    return f"<{word.prefix}ALTERNATIVE>{escape(text, False)}</{word.prefix}ALTERNATIVE>"


def _position(box: Box | None) -> Attributes:
    if box is None:
        return {}
    left, top, right, bottom = box
    sizes = {"HPOS": left, "VPOS": top, "WIDTH": right - left, "HEIGHT": bottom - top}
    return {name: figure(size) for name, size in sizes.items()}


def _space(word: Tag, first: Box | None, second: Box | None) -> str:
    if first is None or second is None:
        return f"<{word.prefix}SP/>"
    left, right = min(first[2], second[2]), max(first[0], second[0])
    place = f'HPOS="{figure(left)}" VPOS="{figure(first[1])}" WIDTH="{figure(right - left)}"'
    return f"<{word.prefix}SP {place}/>"
