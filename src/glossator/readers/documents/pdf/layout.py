"""What stands where on a page. Lengths are in points, from the top left."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

_AMOUNT = re.compile(r"(?!(?:19|20)\d\d\Z)[-−–+(<$€£¥ ]*\d[-−–\d.,;%±()/* ]*")  # and no year


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        """Halfway down."""
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> float:
        """Halfway across."""
        return (self.left + self.right) / 2

    def shared_width(self, other: Box) -> float:
        """Negative if there is a gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: Box) -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Word(NamedTuple):
    text: str
    markup: str  # as HTML, with what is raised in <sup>
    box: Box
    sheet: Sheet


class Line(NamedTuple):
    """Words that were set in one run. In a table, that is mostly one line of one cell."""

    words: tuple[Word, ...]
    box: Box
    size: float  # of its type
    is_bold: bool
    is_monospaced: bool

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class Sheet(NamedTuple):
    """A page, turned so that the text in question is upright."""

    number: int  # from 1
    width: float
    height: float
    turn: int = 0  # degrees clockwise

    def as_shown(self, box: Box) -> Box:
        """Where the box is on the page before it was turned."""
        width, height = self.width, self.height
        for _ in range(self.turn // 90):
            box = Box(box.top, width - box.right, box.bottom, width - box.left)
            width, height = height, width
        return box


class Kind(Enum):
    TEXT = auto()
    HEADING = auto()
    ITEM = auto()  # of a list
    CODE = auto()
    CAPTION = auto()
    FOOTNOTE = auto()
    RUNNING_HEAD = auto()  # or foot
    PICTURE = auto()
    TABLE = auto()


@dataclass(eq=False)
class Region:
    kind: Kind
    sheet: Sheet
    lines: list[Line]  # in reading order, and never empty
    row_edges: list[float] = field(default_factory=list)  # between a table's rows
    column_edges: list[float] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)  # the lines drawn across a table

    @property
    def box(self) -> Box:
        return around(line.box for line in self.lines)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        """Of the type in its longest line."""
        return max(self.lines, key=lambda line: line.box.width).size


Page: TypeAlias = list[Region]  # those of one sheet


class Layout(NamedTuple):
    pages: list[Page]  # those that have text
    title: str  # as the file declares it
    language: str | None
    scanned_pages: tuple[int, ...] = ()


def printed_rows(lines: Iterable[Line]) -> list[list[Line]]:
    """The lines that stand side by side, from top to bottom and from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.middle):
        first = rows[-1][0].box if rows else None
        if first and first.shared_height(line.box) > min(first.height, line.box.height) / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.box.left) for row in rows]


def in_order(lines: Iterable[Line]) -> list[Line]:
    return [line for row in printed_rows(lines) for line in row]


@dataclass
class GridCell:
    lines: list[Line]
    start: int  # its first column
    end: int
    height: int = 1  # in rows

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def box(self) -> Box:
        return around(line.box for line in self.lines)

    @property
    def is_amount(self) -> bool:
        return _AMOUNT.fullmatch(self.text) is not None


Row: TypeAlias = list[GridCell]  # the filled cells that begin in it, from left to right


@dataclass
class Grid:
    rows: list[Row]
    width: int
    header_rows: int
