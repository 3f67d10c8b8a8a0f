"""hOCR: letters are replaced where they stand, and words that split or join get new boxes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import escape, unescape

from glossator.explain.repair.changes import Change
from glossator.readers.io.sources import Source
from glossator.readers.ocr import hocr
from glossator.readers.recognised import Box, Transcript
from glossator.render.corrected.edits import Edit, Letters, UnplacedError, letter_edits
from glossator.render.corrected.rewording import Rewording, figure, rewordings
from glossator.render.corrected.tags import COMMENT, ENTITY, TAG, Identifiers, Tag
from glossator.render.corrected.view import Syntax, View
from glossator.render.corrected.word_elements import WordElementWriter

_SYNTAX = Syntax(
    re.compile(f"{COMMENT}|{TAG}|{ENTITY}", re.DOTALL),
    lambda match: unescape(match[0]) if match[0][0] == "&" else "",
    lambda text: escape(text, False),
)
_BOX = re.compile(r"\bbbox(?:\s+[-\d.]+){4}")
_OF_THE_OLD_SHAPE = ("cuts", "poly", "x_bboxes")
_STYLES = ("b", "em", "i", "strong", "sub", "sup", "u")


class HocrWriter(WordElementWriter):
    is_markup = True

    def transcribe(self, source: Source) -> Transcript[int]:
        return hocr.transcribe(source)

    @cached_property
    def _words(self) -> list[Tag]:
        holders = [tag for tag in self._tags if hocr.holds_text(tag.attributes.get("class", ""))]
        if len(holders) <= self._origins[-1]:
            raise UnplacedError
        return [holders[number] for number in self._origins]

    def edits(self, changes: Sequence[Change]) -> Iterator[Edit]:
        letters = Letters(self.document.text, changes)
        identifiers = Identifiers(self._tags, "id")
        for rewording in rewordings(self.document.words, letters):
            number = rewording.numbers[0]
            first, span = self._words[number], self.document.words[number]
            view = View(first.raw, _SYNTAX, _own_text(first))
            if rewording.is_one_for_one or "_word" not in first.attributes["class"]:
                yield from view.edits(rewording.old, letters.within(span.start, span.end))
            else:
                old = letters.text[span.start : span.end]
                yield from view.edits(old, letter_edits(old, rewording.parts[0]))
                yield from self._reshaped(rewording, identifiers)

    def _reshaped(self, rewording: Rewording, identifiers: Identifiers) -> Iterator[Edit]:
        old = [self._words[number] for number in rewording.numbers]
        boxes = rewording.boxes([self.document.words[number].box for number in rewording.numbers])
        first, names = old[0], identifiers.of(old, len(boxes))
        yield first.reopened(id=names[0], title=_title(first, boxes[0]))
        others = (
            (first.indent or " ")
            + first.around(_styled(first, part), id=name, title=_title(first, box))
            for part, box, name in zip(rewording.parts[1:], boxes[1:], names[1:], strict=True)
        )
        yield Edit(first.end, first.end, "".join(others))
        yield from (word.removed() for word in old[1:])


def _own_text(tag: Tag) -> Iterator[tuple[int, int]]:
    """What lies inside the element, but for the readings that the engine rejected."""
    done, parts = tag.inner_start, tag.children[::-1]
    while parts:
        part = parts.pop()
        if part.name == "del" or hocr.CHOICES.match(part.attributes.get("id", "")):
            yield done, part.start
            done = part.end
        else:
            parts += part.children[::-1]
    yield done, tag.inner_end


def _styled(word: Tag, text: str) -> str:
    """The text, as bold or italic as the word that it was split from."""
    if len(word.children) == 1 and (style := word.children[0]).name in _STYLES:
        return style.around(_styled(style, text), id=None)
    return escape(text, False)


def _title(word: Tag, box: Box | None) -> str | None:
    title = word.attributes.get("title")
    if title is None or box is None:
        return title
    kept = (entry for entry in title.split(";") if not entry.strip().startswith(_OF_THE_OLD_SHAPE))
    return _BOX.sub(" ".join(["bbox", *map(figure, box)]), ";".join(kept))
