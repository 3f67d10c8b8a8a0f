"""A document as runs of prose, each under one heading and between two tables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from glossator.document import Block, Document
from glossator.text.sentences import paragraph_spans

# "15", "- 15 -", "Page 15" or "Acme | Annual report | 15"
_PAGE_NUMBER = re.compile(r"(.{0,80}\| ?|page |[-–—] ?|)(\d{1,3})(?: ?[-–—])?", re.IGNORECASE)
_FEWEST_PAGES = 5
_SHORTEST_PAGE = 1000  # characters, on average


@dataclass
class Run:
    headings: tuple[str, ...]
    blocks: list[Block] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.blocks[0].start

    @property
    def end(self) -> int:
        return self.blocks[-1].end


def prose_runs(document: Document) -> list[Run]:
    """All the text that is neither in a table's record nor a heading over something."""
    blocks = list(_paragraphs_apart(document.text, document.blocks or _plain_blocks(document)))
    blocks = _without_page_numbers(document.text, blocks)
    tables = {table.index for table in document.tables}
    runs = [Run(())]
    path: list[Block] = []

    def begin_run() -> None:
        runs.append(Run(tuple(document.text[heading.start : heading.end] for heading in path)))

    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind == "heading":
            path = [*(outer for outer in path if outer.level < block.level), block]
            if following and (following.kind != "heading" or following.level > block.level):
                begin_run()
                continue
            path.pop()  # it heads nothing, so only as text can it be kept
            if not runs[-1].blocks:
                begin_run()
        elif block.table in tables:
            if block.kind == "table":
                begin_run()
            continue
        runs[-1].blocks.append(block)
    return [run for run in runs if run.blocks]


def _without_page_numbers(text: str, blocks: list[Block]) -> list[Block]:
    """Lines of one form that count up by one, a page apart, would be chunks that say nothing."""
    series: dict[str, dict[Block, int]] = {}
    for block in blocks:
        is_line = block.kind in ("other", "paragraph")
        if is_line and (line := _PAGE_NUMBER.fullmatch(text, block.start, block.end)):
            series.setdefault(line[1], {})[block] = int(line[2])
    dropped: set[Block] = set()
    for lines in series.values():
        steps = [(a, b) for a, b in pairwise(lines) if lines[b] == lines[a] + 1]
        length = sum(b.start - a.end for a, b in steps)
        if len(steps) >= _FEWEST_PAGES - 1 and length >= _SHORTEST_PAGE * len(steps):
            dropped.update(*steps)
    return [block for block in blocks if block not in dropped]


def _paragraphs_apart(text: str, blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.kind != "paragraph":
            yield block
            continue
        for start, end in paragraph_spans(text[block.start : block.end]):
            yield block._replace(start=block.start + start, end=block.start + end)


def _plain_blocks(document: Document) -> Iterator[Block]:
    """For a format without structure: the tables, and all between two as one block."""
    at = 0
    for table in sorted(document.tables, key=lambda table: table.start):
        yield Block(at, table.start, "paragraph")
        yield Block(table.start, table.end, "table", table=table.index)
        at = max(at, table.end)
    yield Block(at, len(document.text), "paragraph")
