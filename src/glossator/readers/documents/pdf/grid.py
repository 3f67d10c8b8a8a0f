"""A table's cells, from its words and the edges that the engine found between them."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, pairwise

from glossator.readers.documents.pdf.header import count_header_rows, span_header
from glossator.readers.documents.pdf.layout import (
    Grid,
    Line,
    Region,
    around,
    printed_rows,
)
from glossator.readers.documents.pdf.rows import split_rows

_WIDEST_SPACE = 0.45  # in ems; a wider gap at a column's edge is between two cells
_NARROWEST_GUTTER = 0.8  # in ems


def grid_of(table: Region, keeps_columns: bool = False) -> Grid:
    """The engine's columns are corrected, unless they must match another piece's."""
    phrases = [part for line in table.lines for part in _cut(line, table.column_edges)]
    used = sorted({bisect(table.column_edges, phrase.box.centre) for phrase in phrases})
    edges = table.column_edges
    if not keeps_columns:
        edges = [edges[column] for column in used[:-1]]
        edges = sorted([*edges, *_missed_edges(phrases, edges)])
    rows = split_rows(table, phrases, edges)
    grid = Grid(rows, len(edges) + 1, count_header_rows(table, rows))
    span_header(grid, table.rules)
    return grid


def _missed_edges(phrases: list[Line], edges: list[float]) -> Iterator[float]:
    """The gutters inside the engine's columns, where several rows have text on both sides."""
    rows = [row for row in printed_rows(phrases) if len(row) > 1]
    boxes = sorted(phrase.box for row in rows for phrase in row)
    reaches = accumulate((box.right for box in boxes), max)
    for left, following in zip(reaches, boxes[1:], strict=False):
        right = following.left
        if right - left < _NARROWEST_GUTTER * phrases[0].size:
            continue
        parted = [
            (first.text, second.text)
            for row in rows
            for first, second in pairwise(row)
            if first.box.right <= left <= second.box.left
            and bisect(edges, first.box.centre) == bisect(edges, second.box.centre)
        ]
        # A bullet, a "$" or a "(95% CI)" is set apart, but belongs to its neighbour.
        cells = sum(len(first) > 1 and second[0].isalnum() for first, second in parted)
        if cells >= max(2, len(rows) / 3) or (parted and not edges):
            yield (left + right) / 2


def _cut(line: Line, edges: list[float]) -> Iterator[Line]:
    """The parts of a line that belong to different cells."""
    first = 0
    for number, (word, following) in enumerate(pairwise(line.words), 1):
        is_apart = following.box.left - word.box.right > _WIDEST_SPACE * line.size
        if is_apart and bisect(edges, word.box.centre) != bisect(edges, following.box.centre):
            yield _part(line, first, number)
            first = number
    yield _part(line, first, len(line.words)) if first else line


def _part(line: Line, start: int, end: int) -> Line:
    words = line.words[start:end]
    return line._replace(words=words, box=around(word.box for word in words))
