"""A document's text for the report, with a button at each hard place."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from glossator.document import Document
from glossator.render.report.curve import curve_figure
from glossator.render.report.html import Content, Markup, element
from glossator.text.segment.segmentation import Segmentation
from glossator.text.sentences import paragraph_spans


class Hotspot(NamedTuple):
    """A stretch of the text, and the button that stands for it."""

    start: int
    end: int
    button: Markup


class AnnotatedText:
    """Prose goes into runs that carry their offsets, so that the script can light any passage."""

    def __init__(
        self,
        document: Document,
        tables: Sequence[Hotspot],
        phrases: Sequence[Hotspot],
        passage_edges: set[int],
        segmentations: Sequence[Segmentation],
    ) -> None:
        self._text = document.text
        self._tables = sorted(tables)
        self._phrases = {place.start: place for place in _without_overlaps(phrases)}
        self._phrase_starts = list(self._phrases)
        self._curves = {cut.spans[0].start: cut for cut in segmentations if cut.coherence}
        self._curve_starts = sorted(self._curves)
        self._segment_numbers = {
            span.start: number
            for cut in self._curves.values()
            for number, span in enumerate(cut.spans, 1)
        }
        self._edges = sorted(passage_edges | self._segment_numbers.keys())
        self._prose = document.passages
        paths = {part.headings for parts in (document.passages, document.tables) for part in parts}
        self._depths = {text: depth for path in paths for depth, text in enumerate(path)}
        self._title = document.title

    def html(self) -> Iterator[Content]:
        at = 0
        for table in self._tables:
            yield from self._blocks(at, table.start)
            yield table.button
            at = max(at, table.start)
            # Its cells are on its card; they stay in the text only if a word there is explained.
            if not _between(self._phrase_starts, at, table.end):
                at = max(at, table.end)
        yield from self._blocks(at, len(self._text))

    def _blocks(self, start: int, end: int) -> Iterator[Content]:
        for span in paragraph_spans(self._text[start:end]):
            first, last = start + span.start, start + span.end
            for at in _between(self._curve_starts, first, last):
                yield curve_figure(self._curves[at])
            text = self._text[first:last]
            if self._is_prose(first):
                # A page's line breaks part its list items; those of plain text only wrap it.
                name = "p.lines" if self._prose else "p"
                yield element(name, self._runs(first, last), dir="auto")
            elif text not in self._depths:
                yield element("p.furniture", self._runs(first, last), dir="auto")
            elif text != self._title or _between(self._phrase_starts, first, last):
                name = f"h{min(self._depths[text] + 2, 6)}"
                yield element(name, self._phrased(first, last), dir="auto")

    def _is_prose(self, offset: int) -> bool:
        """Menus, headings and the like lie between the passages, if the format has any."""
        at = bisect_right(self._prose, offset, key=lambda passage: passage.start)
        return not self._prose or (at > 0 and offset < self._prose[at - 1].end)

    def _runs(self, start: int, end: int) -> Iterator[Markup]:
        for first, last in pairwise([start, *_between(self._edges, start + 1, end), end]):
            number = self._segment_numbers.get(first)
            yield element("span.run", self._phrased(first, last), data_at=first, data_cut=number)

    def _phrased(self, start: int, end: int) -> Iterator[str]:
        for at in _between(self._phrase_starts, start, end):
            if (phrase := self._phrases[at]).end <= end:
                yield self._text[start:at]
                yield phrase.button
                start = phrase.end
        yield self._text[start:end]


def _between(offsets: Sequence[int], start: int, end: int) -> Sequence[int]:
    return offsets[bisect_left(offsets, start) : bisect_left(offsets, end)]


def _without_overlaps(places: Sequence[Hotspot]) -> Iterator[Hotspot]:
    """Those left out can still be chosen from the report's list."""
    end = 0
    for place in sorted(places, key=lambda place: place.start):
        if place.start >= end:
            end = place.end
            yield place
