"""SubRip and WebVTT: a line is corrected in every cue that shows it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from html import escape, unescape

from glossator.document import Document, Span
from glossator.explain.repair.changes import Change
from glossator.readers.io.sources import Source
from glossator.readers.speech import subtitles
from glossator.render.corrected.edits import Edit, Letters
from glossator.render.corrected.tags import ENTITY
from glossator.render.corrected.view import Syntax, View
from glossator.render.corrected.writer import Writer

_SUBRIP = Syntax(subtitles.MARKUP, lambda _: "", str)
_WEBVTT = Syntax(
    re.compile(f"{subtitles.MARKUP.pattern}|{ENTITY}", re.IGNORECASE),
    lambda match: unescape(match[0]) if match[0][0] == "&" else "",
    lambda text: escape(text, False),
)


class SubtitleWriter(Writer):
    is_spoken = True

    def parse(self, source: Source) -> Document:
        return subtitles.parse(source)

    def read(self) -> None:
        transcript = subtitles.transcribe(self.source)
        self.document, self._origins = transcript.document(self.source.name), transcript.origins

    def edits(self, changes: Sequence[Change]) -> Iterator[Edit]:
        raw, letters = self.stored.text, Letters(self.document.text, changes)
        syntax = _WEBVTT if subtitles.is_webvtt(raw) else _SUBRIP
        for cue, lines in zip(self.document.words, self._origins, strict=True):
            start = cue.start
            for line in _as_one(raw, lines):
                if own := letters.within(start, start + len(line.text)):
                    for copy in line.copies:
                        yield from View(raw, syntax, [copy]).edits(line.text, own)
                start += len(line.text) + 1


def _as_one(raw: str, lines: list[subtitles.Line]) -> list[subtitles.Line]:
    """Lines that always show together are edited together, so that their words can join."""
    together = lines[:1]
    for line in lines[1:]:
        last = together[-1]
        pairs = list(zip(last.copies, line.copies, strict=False))
        is_even = len(last.copies) == len(line.copies)
        if is_even and all(raw[above.end : below.start].isspace() for above, below in pairs):
            copies = [Span(above.start, below.end) for above, below in pairs]
            together[-1] = subtitles.Line(f"{last.text} {line.text}", copies)
        else:
            together.append(line)
    return together
