"""A PDF as one document, with the page and box of each word."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from glossator.document import Document, RecognisedWord
from glossator.errors import InputError
from glossator.readers.documents.converted import read_converted
from glossator.readers.documents.pdf.captions import take_exhibits
from glossator.readers.documents.pdf.engine import RUN_OCR, read_layout
from glossator.readers.documents.pdf.headings import find_title, heading_levels, is_part_of
from glossator.readers.documents.pdf.layout import Kind, Layout, Page, Region, Word
from glossator.readers.documents.pdf.markup import Writer
from glossator.readers.documents.pdf.order import reading_order, without_running_heads
from glossator.readers.documents.pdf.paragraphs import Speller, join_paragraphs
from glossator.readers.documents.pdf.tables import join_tables
from glossator.readers.io.sources import Source

_LOOK_AHEAD = 12  # characters between one word and the next in the text
_RUNNING_TEXT = (Kind.TEXT, Kind.ITEM, Kind.PICTURE)
_RULES_OF_A_FRAME = 2
_CALL_OUT = re.compile(r"(?:note|tip|hint|warning|caution|important|attention|danger)[:!]?", re.I)


def parse(source: Source) -> Document:
    return document_of(read_layout(source), source.name)


def document_of(layout: Layout, source: str) -> Document:
    if not (pages := without_running_heads(layout.pages)):
        raise InputError(source, f"has no text, so it is a scan or a drawing; {RUN_OCR}")
    _mark_call_outs(pages)
    is_typescript = _is_typescript(pages)
    if not is_typescript:
        _mark_code(r for page in pages for r in page if r.kind in _RUNNING_TEXT)
    prose_size = _prose_size(pages)
    exhibits = {found.table: found for page in pages for found in take_exhibits(page, prose_size)}
    if not is_typescript:  # the engine takes a program's output for a table
        _mark_code(
            table
            for table, found in exhibits.items()
            if not (found.caption or found.notes or len(table.rules) > _RULES_OF_A_FRAME)
        )
    exhibits = {table: found for table, found in exhibits.items() if table.kind is Kind.TABLE}
    if title := find_title(pages[0], layout.title, prose_size):
        title.kind = Kind.HEADING
    flow = [region for page in pages for region in reading_order(page)]
    speller = Speller(line for region in flow for line in region.lines)
    writer = Writer(speller, heading_levels(flow, title))
    markup = writer.markup(join_paragraphs(join_tables(flow, exhibits)))
    declared = layout.title if title and is_part_of(layout.title, title) else None
    document = read_converted(markup, source, declared, layout.language)
    words = tuple(_locate(writer.words, document.text))
    return replace(document, words=words, scanned_pages=layout.scanned_pages)


def _mark_call_outs(pages: list[Page]) -> None:
    """A warning's label is set like a heading, but the section goes on after the warning."""
    for region in (region for page in pages for region in page):
        if region.kind is Kind.HEADING and _CALL_OUT.fullmatch(region.text):
            region.kind = Kind.TEXT


def _is_monospaced(region: Region) -> bool:
    return all(line.is_monospaced for line in region.lines)


def _is_typescript(pages: list[Page]) -> bool:
    """Whether the prose too is in monospaced type, which elsewhere shows code."""
    regions = [region for page in pages for region in page if region.kind in _RUNNING_TEXT]
    monospaced = sum(len(region.text) for region in regions if _is_monospaced(region))
    return 2 * monospaced >= sum(len(region.text) for region in regions)


def _mark_code(regions: Iterable[Region]) -> None:
    for region in filter(_is_monospaced, regions):
        region.kind = Kind.CODE


def _prose_size(pages: list[Page]) -> float:
    """The size of the type that most words are in."""
    lengths: Counter[float] = Counter()
    for region in (region for page in pages for region in page if region.kind is Kind.TEXT):
        for line in region.lines:
            lengths[round(line.size, 1)] += len(line.words)
    return max(lengths, key=lengths.__getitem__, default=0)


def _locate(words: list[Word], text: str) -> Iterator[RecognisedWord]:
    """Where each word is in the text, but for those that the HTML reader took out or rewrote."""
    start = missed = 0
    for word in words:
        found = text.find(word.text, start, start + missed + _LOOK_AHEAD + len(word.text))
        if found < 0 or (found > start and text[found - 1].isalnum()):
            missed += len(word.text) + _LOOK_AHEAD
            continue
        start, missed = found + len(word.text), 0
        yield RecognisedWord(found, start, None, word.sheet.as_shown(word.box), word.sheet.number)
