"""A grid with spans, and the same without the cells that only space it out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

Row = tuple[str, ...]
Place = tuple[int, int]  # a row and a column, from 0
_Slot = tuple[str, Place]  # a text, and where the cell that it comes from begins

# What financial reports set in a cell of its own, so that the digits line up.
_PREFIX = re.compile(r"\(?(?:[A-Z]{0,2}\$|[€£¥₹])\(?|\(")
_SUFFIX = re.compile(r"\)?%\)?|\)")


class CellSpan(NamedTuple):
    """A cell that covers more than one place of the grid."""

    row: int
    column: int
    height: int
    width: int


class CompactGrid:
    """Empty rows and columns go, and columns that together hold one value a row become one."""

    def __init__(self, rows: Sequence[Row], spans: Sequence[CellSpan]) -> None:
        slots = [[(text, (r, c)) for c, text in enumerate(row)] for r, row in enumerate(rows)]
        for top, left, height, width in reversed(spans):  # of two that overlap, the upper shows
            for row in slots[top : top + height]:
                row[left : left + width] = [(rows[top][left], (top, left))] * width
        self.kept_rows = [number for number, row in enumerate(rows) if any(row)]
        self.new_columns: list[int] = []  # by the old number; an empty one counts with the last
        columns: list[Sequence[_Slot]] = []
        for column in zip(*map(slots.__getitem__, self.kept_rows), strict=True):
            is_filled = any(text for text, _ in column)
            if is_filled and columns and (merged := _merged(columns[-1], column)):
                columns[-1] = merged
            elif is_filled:
                columns.append(column)
            self.new_columns.append(len(columns) - 1)
        compact = list(zip(*columns, strict=True))
        self.rows = tuple(tuple(text for text, _ in row) for row in compact)
        self.spans = tuple(_spans(compact)) if spans else ()


def _merged(left: Sequence[_Slot], right: Sequence[_Slot]) -> list[_Slot] | None:
    """Neighbours are one column if a span or a sign ties them, and no row has two values.

    Debit and credit are not: each has values that the other lacks.
    """
    merged = []
    is_spanned = is_signed = left_alone = right_alone = False
    for first, second in zip(left, right, strict=True):
        if first[0] and first == second:
            is_spanned = True
        elif first[0] and second[0]:
            if not _belong_together(first[0], second[0]):
                return None
            is_signed = True
            merged.append((first[0] + second[0], second[1]))
            continue
        else:
            left_alone, right_alone = left_alone or bool(first[0]), right_alone or bool(second[0])
        merged.append(first if first[0] else second)
    return merged if is_signed or (is_spanned and not (left_alone and right_alone)) else None


def _belong_together(left: str, right: str) -> bool:
    if _PREFIX.fullmatch(left):
        return not _PREFIX.fullmatch(right)
    return _SUFFIX.fullmatch(right) is not None and not left[-1].isalpha()


def repeated_cells(header: Sequence[Row]) -> Iterator[CellSpan]:
    """The spans of a header, in which equal neighbours are one cell."""
    return _spans([[(text, (0, 0)) for text in row] for row in header])


def _spans(rows: Sequence[Sequence[_Slot]]) -> Iterator[CellSpan]:
    covered: set[Place] = set()
    for top, row in enumerate(rows):
        for left, slot in enumerate(row):
            if not slot[0] or (top, left) in covered:
                continue
            bottom, right = top + 1, left + 1
            while right < len(row) and row[right] == slot and (top, right) not in covered:
                right += 1
            while bottom < len(rows) and rows[bottom][left:right] == row[left:right]:
                bottom += 1
            if (bottom, right) != (top + 1, left + 1):
                covered.update((r, c) for r in range(top, bottom) for c in range(left, right))
                yield CellSpan(top, left, bottom - top, right - left)
