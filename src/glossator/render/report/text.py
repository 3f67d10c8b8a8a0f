"""A document's text for the report, with its tables in place and a link at each hard word."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from glossator.document import Block, Document, Span, Table
from glossator.render.report.curve import curve_figure
from glossator.render.report.grid import Grid, table_name
from glossator.render.report.html import Content, Markup, element
from glossator.render.report.items import Phrase, TableItem
from glossator.render.report.writing import Writing
from glossator.text.segment.segmentation import Segmentation
from glossator.text.sentences import paragraph_spans

_CELL = re.compile(r"[^\t\n]+")
_ELEMENTS = {"code": "pre", "other": "p.furniture", "table": "p.furniture"}


class AnnotatedText:
    """Prose goes into runs that carry their offsets, so that the script can light any passage."""

    def __init__(
        self,
        document: Document,
        writing: Writing,
        phrases: Sequence[Phrase],
        passages: Sequence[Span],
        segmentations: Sequence[Segmentation],
    ) -> None:
        self._document, self._text, self._writing = document, document.text, writing
        self._phrases = {phrase.start: phrase for phrase in _without_overlaps(phrases)}
        self._phrase_starts = list(self._phrases)
        self._curves = {cut.spans[0].start: cut for cut in segmentations if cut.coherence}
        self._curve_starts = sorted(self._curves)
        self._segment_numbers = {
            span.start: number
            for cut in self._curves.values()
            for number, span in enumerate(cut.spans, 1)
        }
        self._passage_starts = {passage.start for passage in passages}
        self._edges = sorted({at for span in passages for at in span} | set(self._segment_numbers))
        self._levels: list[int] = []  # of the headings that are open

    def html(self, tables: Sequence[TableItem]) -> Iterator[Content]:
        pending = deque(sorted(tables, key=lambda item: item.table.start))
        drawn = {item.table.index for item in tables}
        for block in self._blocks():
            while pending and pending[0].table.start <= block.start:
                yield self._figure(pending.popleft())
            for at in _between(self._curve_starts, block.start, block.end):
                yield curve_figure(self._curves[at])
            if block.table not in drawn or (block.kind != "table" and self._is_needed(block)):
                yield self._block(block)
        yield from map(self._figure, pending)

    def _blocks(self) -> Iterator[Block]:
        """Prose is cut at blank lines, since a reader's block may be a whole section."""
        for block in self._document.blocks or [Block(0, len(self._text), "paragraph")]:
            if block.kind != "paragraph":
                yield block
                continue
            for start, end in paragraph_spans(self._text[block.start : block.end]):
                yield block._replace(start=block.start + start, end=block.start + end)

    def _is_needed(self, block: Block) -> bool:
        """Whether it holds something to choose or light, though the page has its text elsewhere."""
        has_phrase = bool(_between(self._phrase_starts, block.start, block.end))
        return has_phrase or block.start in self._passage_starts

    def _block(self, block: Block) -> Content:
        text = self._text[block.start : block.end]
        if block.kind == "heading":
            if text == self._document.title and not self._is_needed(block):
                return None
            self._levels = [level for level in self._levels if level < block.level] + [block.level]
            name = f"h{min(len(self._levels) + 1, 6)}"
        else:
            # A page's line breaks part its list items; those of plain text only wrap it.
            name = _ELEMENTS.get(block.kind, "p.lines" if self._document.blocks else "p")
        direction = self._writing.direction_of(text)
        own = None if direction == self._writing.direction else direction
        return element(name, self._runs(block.start, block.end), dir=own)

    def _figure(self, item: TableItem) -> Content:
        table, number, address, card = item
        name, target = table_name(table), f"#{address}-card" if card else f"#{address}"
        label = element("span.ordinal", str(number)), " ", self._writing.element("bdi", name)
        page = element("span.page", f"page {table.page}", lang="en") if table.page else None
        caption = element("figcaption", element("a", label, href=target), page)
        cells = Grid(table, self._writing, self._cell_annotator(table)).html(name)
        return [element("figure.glossator-table", caption, cells, id=address), card]

    def _cell_annotator(self, table: Table) -> Callable[[str], Content]:
        """A grid has no offsets, so equal cells are matched with the text's in their order."""
        if not _between(self._phrase_starts, table.start, table.end):
            return str
        places: dict[str, deque[tuple[int, int]]] = defaultdict(deque)
        for cell in _CELL.finditer(self._text, table.start, table.end):
            places[cell[0]].append(cell.span())

        def annotated(cell: str) -> Content:
            return list(self._phrased(*places[cell].popleft())) if places.get(cell) else cell

        return annotated

    def _runs(self, start: int, end: int) -> Iterator[Markup]:
        for first, last in pairwise([start, *_between(self._edges, start + 1, end), end]):
            number = self._segment_numbers.get(first)
            yield element("span.run", self._phrased(first, last), data_at=first, data_cut=number)

    def _phrased(self, start: int, end: int) -> Iterator[str]:
        """A phrase is placed once: a nested table shares its text with the outer one."""
        for at in _between(self._phrase_starts, start, end):
            if (phrase := self._phrases.get(at)) and phrase.end <= end:
                yield self._text[start:at]
                yield self._phrases.pop(at).place
                start = phrase.end
        yield self._text[start:end]


def _between(offsets: Sequence[int], start: int, end: int) -> Sequence[int]:
    return offsets[bisect_left(offsets, start) : bisect_left(offsets, end)]


def _without_overlaps(phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    """Those left out can still be chosen from the report's list."""
    end = 0
    for phrase in sorted(phrases, key=lambda phrase: phrase.start):
        if phrase.start >= end:
            end = phrase.end
            yield phrase
