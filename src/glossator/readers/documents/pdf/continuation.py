"""A table that goes on in the next column or on the next page."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from rapidfuzz.fuzz import ratio

from glossator.readers.documents.pdf.captions import Exhibit
from glossator.readers.documents.pdf.grid import grid_of
from glossator.readers.documents.pdf.layout import Grid, Kind, Line, Region, Row
from glossator.readers.tables.continuation import CONTINUED
from glossator.text.mentions import label_of

_IN_CAPTION = re.compile(CONTINUED, re.IGNORECASE)
_REMARK = re.compile(  # "(Table 1 continues in next column)", "Continued Table 1"
    rf"\(?(?:table \S+ )?{CONTINUED}"
    r"(?: (?:on|in|from) [\w ]{4,24}| overleaf|:? table \S+)?[.) ]*",
    re.IGNORECASE,
)
_SAME_HEADER = 85  # percent alike
_SAME_WIDTH = 0.15  # as a share
_MOST_CUT_WORDS = 0.02  # as a share


@dataclass
class WholeTable:
    first: Region
    last: Region
    grid: Grid
    caption: list[Line]
    notes: list[Region]


def says_continued(text: str) -> bool:
    """Whether the line says only that."""
    return _REMARK.fullmatch(text) is not None


def is_after_break(before: Region, after: Region) -> bool:
    """Whether `after` is on the next page, or in a later column."""
    pages = after.sheet.number - before.sheet.number
    return pages == 1 or (pages == 0 and after.box.left > before.box.right)


def extend(table: WholeTable, piece: Exhibit, grid: Grid, between: list[Region]) -> bool:
    """Add the piece to the table if it continues it, less the header that it repeats."""
    if piece.caption and not _is_caption_again(piece.caption_text, table.caption):
        return False
    if grid.width != table.grid.width:
        grid = _on_columns_of(table.last, piece.table) or grid
    rows = _without_remarks(grid.rows)
    repeated = _repeated_rows(table.grid, rows)
    is_declared = (
        piece.caption
        or rows[:3] != grid.rows[:3]
        or any(says_continued(region.text) for region in between[-1:])
    )
    is_alike = grid.width == table.grid.width and (repeated or _is_as_wide(table.last, piece.table))
    if not is_declared and not (is_alike and _is_next(table, piece.table, between)):
        return False
    table.grid.rows = _without_remarks(table.grid.rows) + rows[repeated:]
    table.grid.width = max(table.grid.width, grid.width)
    table.notes = [note for note in (*table.notes, *piece.notes) if not says_continued(note.text)]
    table.last = piece.table
    return True


def _is_caption_again(text: str, first: list[Line]) -> bool:
    own = " ".join(line.text for line in first)
    return text == own or (label_of(text) == label_of(own) and bool(_IN_CAPTION.search(text)))


def _is_next(table: WholeTable, piece: Region, between: list[Region]) -> bool:
    """Whether nothing but a break, or the engine's own cut, comes between them."""
    if any(r.kind is not Kind.FOOTNOTE and not says_continued(r.text) for r in between):
        return False
    gap = piece.box.top - table.last.box.bottom
    is_cut = piece.sheet == table.last.sheet and 0 <= gap < piece.size and not table.notes
    return is_cut or is_after_break(table.last, piece)


def _is_as_wide(one: Region, other: Region) -> bool:
    return abs(one.box.width - other.box.width) < _SAME_WIDTH * one.box.width


def _on_columns_of(model: Region, piece: Region) -> Grid | None:
    """The piece cut as the model is, if that fits: the engine may miss a sparse column."""
    words, box = [word.box for line in piece.lines for word in line.words], piece.box
    for shift in (0, box.left - model.box.left):
        edges = [edge + shift for edge in model.column_edges]
        cut = sum(word.left + 1 < edge < word.right - 1 for word in words for edge in edges)
        if edges and cut <= _MOST_CUT_WORDS * len(words) and box.left < edges[0] < box.right:
            return grid_of(replace(piece, column_edges=edges), keeps_columns=True)
    return None


def _without_remarks(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not says_continued(" ".join(cell.text for cell in row))]


def _repeated_rows(table: Grid, rows: list[Row]) -> int:
    """How many of the opening rows say what the table's header says."""
    header = _sorted_words(table.rows[: table.header_rows or 1])
    if not table.header_rows:  # rows of figures are all much alike
        return int(header == _sorted_words(rows[:1]))
    scores = [ratio(header, _sorted_words(rows[:count])) for count in range(table.header_rows + 3)]
    return scores.index(max(scores)) if max(scores) >= _SAME_HEADER else 0


def _sorted_words(rows: list[Row]) -> str:
    return " ".join(sorted(word for row in rows for cell in row for word in cell.text.split()))
