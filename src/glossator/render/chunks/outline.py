"""A document as runs of prose, each under one heading and between two tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from glossator.document import Block, Document
from glossator.text.sentences import paragraph_spans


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
