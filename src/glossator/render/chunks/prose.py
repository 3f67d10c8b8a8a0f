"""Prose in stretches that fit: cut between blocks if it can be, and where the topic changes."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np

from glossator.document import Block, BlockKind, Document, Span
from glossator.render.chunks import markdown
from glossator.render.chunks.budget import Budget, most_that_fit, pieces
from glossator.text.segment.cohesion import Cohesion
from glossator.text.segment.segmentation import Segmentation

# What a cut costs by its place. Coherence adds up to 1, and a change of topic takes 1 off.
_BETWEEN_BLOCKS, _BETWEEN_ITEMS, _BETWEEN_SENTENCES, _BETWEEN_LINES, _BETWEEN_WORDS = 0, 2, 4, 6, 8
_AFTER_LEAD_IN = 3
_LEAST_FILL = 1 / 3  # of what would fit, on each side of a cut
_UNDERFILLED = 5
_LONGEST_TITLE = 60  # characters in a line without a full stop, which heads what follows
_BLOCKS_KEPT = 1024
_ITEM_LABEL = re.compile(r"\w{1,4}\. (?=\S)")
_LINE_START = re.compile(r"(?<=[\n\r])[^\S\n\r]*\S")
_SENTENCE_END = re.compile(r"[.!?。！？।؟…][\"'”’)»」\]]*\Z")


@dataclass(frozen=True, slots=True)
class _Unit:
    """What is never cut: a block that fits, or else a sentence, a line or some words of it."""

    start: int
    end: int
    block: Block
    cost: int  # of a cut before it


def prose_parts(
    document: Document, blocks: Sequence[Block], label: str, budget: Budget
) -> list[tuple[Span, str]]:
    """The place and Markdown of each part of consecutive blocks, with `label` at its head."""
    return list(_Cutter(document, blocks, label, budget).parts())


class _Cutter:
    def __init__(
        self, document: Document, blocks: Sequence[Block], label: str, budget: Budget
    ) -> None:
        self._text, self._language = document.text, document.language
        self._blocks, self._label, self._budget = blocks, label, budget
        # The search for a cut writes each block many times.
        self._markdown = lru_cache(_BLOCKS_KEPT)(
            lambda block: _markdown(document.text[block.start : block.end], block.kind)
        )

    def parts(self) -> Iterator[tuple[Span, str]]:
        start, end = self._blocks[0].start, self._blocks[-1].end
        if self._budget.fits(whole := self._written(self._blocks)):
            yield Span(start, end), whole
            return
        topics = Cohesion().segment(self._text[start:end], self._language)
        units = list(self._units([start + position for position in topics.positions]))
        costs = _cut_costs(units, topics, start)
        first = 0
        while first < len(units):
            last = self._next_cut(units, costs, first)
            yield Span(units[first].start, units[last - 1].end), self._joined(units[first:last])
            first = last

    def _next_cut(self, units: Sequence[_Unit], costs: Sequence[float], first: int) -> int:
        def fits(count: int) -> bool:
            return self._budget.fits(self._joined(units[first : first + count]))

        furthest = first + max(1, most_that_fit(len(units) - first, fits))
        if furthest == len(units):
            return furthest
        start, end = units[first].start, units[-1].end

        def cost(cut: int) -> float:
            at = units[cut].start
            fill = min(at - start, end - at) / (units[furthest].start - start)
            return costs[cut] - min(fill, 1) + _UNDERFILLED * (fill < _LEAST_FILL)

        cheapest = min(range(furthest, first, -1), key=cost)
        return cheapest if fits(cheapest - first) else furthest

    def _units(self, sentence_starts: Sequence[int]) -> Iterator[_Unit]:
        cost = _BETWEEN_BLOCKS
        for block in self._blocks:
            if self._budget.fits(self._written([block])):
                yield _Unit(block.start, block.end, block, cost)
            else:
                first, last = (bisect_left(sentence_starts, at) for at in block[:2])
                yield from self._units_within(block, sentence_starts[first:last], cost)
            cost = _AFTER_LEAD_IN * _is_lead_in(self._text[block.start : block.end])

    def _units_within(self, block: Block, sentences: Sequence[int], cost: int) -> Iterator[_Unit]:
        def fits(text: str) -> bool:
            return self._budget.fits(markdown.blocks(self._label, _markdown(text, block.kind)))

        lines = {found.start() for found in _LINE_START.finditer(self._text, *block[:2])}
        starts = {block.start, *lines, *(() if block.kind == "code" else sentences)}
        labels = (_ITEM_LABEL.match(self._text, at, block.end) for at in (block.start, *lines))
        starts -= {label.end() for label in labels if label}  # "3." is no sentence
        for start, end in pairwise([*sorted(starts), block.end]):
            if not (text := self._text[start:end].rstrip()):
                continue
            for piece in [text] if fits(text) else pieces(text, fits):
                start = self._text.index(piece, start)
                if piece.strip():
                    yield _Unit(start, start + len(piece), block, cost)
                start, cost = start + len(piece), _BETWEEN_WORDS
            ends_sentence = _SENTENCE_END.search(text[-8:])
            if end in lines and (ends_sentence or block.kind in ("list", "code", "other")):
                cost = _BETWEEN_ITEMS
            elif ends_sentence or end in lines:
                cost = _BETWEEN_SENTENCES if ends_sentence else _BETWEEN_LINES

    def _joined(self, units: Sequence[_Unit]) -> str:
        runs = (list(run) for _, run in groupby(units, lambda unit: unit.block))
        return self._written([Block(run[0].start, run[-1].end, run[0].block.kind) for run in runs])

    def _written(self, blocks: Sequence[Block]) -> str:
        return markdown.blocks(self._label, *map(self._markdown, blocks))


def _markdown(text: str, kind: BlockKind) -> str:
    if kind == "code":
        return markdown.code(text)
    lines = filter(str.strip, text.splitlines())
    return markdown.listing(lines) if kind == "list" else "\n".join(map(markdown.line, lines))


def _is_lead_in(text: str) -> bool:
    is_title = len(text) <= _LONGEST_TITLE and not _SENTENCE_END.search(text)
    return is_title or text.endswith((":", "："))


def _cut_costs(units: Sequence[_Unit], topics: Segmentation, offset: int) -> list[float]:
    """What a cut before each unit costs. `topics` is of the text from `offset` on."""
    starts = np.array([unit.start - offset for unit in units])
    costs = np.array([unit.cost for unit in units], float)
    if topics.positions:
        costs += np.interp(starts, topics.positions, topics.coherence)
        nearest = np.interp([span.start for span in topics.spans], starts, np.arange(len(units)))
        costs[nearest.round().astype(int)] -= 1
    return list(costs.tolist())
