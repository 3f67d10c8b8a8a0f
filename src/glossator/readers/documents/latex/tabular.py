"""The rows and cells of a tabular."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from glossator.readers.documents.converted import Cell
from glossator.readers.documents.latex.syntax import Node, arguments_of, name_of, raw_text

_ROW_ENDS = ("\\", "tabularnewline")
_HEAD_ENDS = ("endfirsthead", "endhead")
_FOOT_ENDS = ("endfoot", "endlastfoot")
_MOST_HEADER_ROWS = 4


@dataclass
class _Row:
    cells: list[list[Node]] = field(default_factory=lambda: [[]])
    is_under_rule: bool = False


def read_tabular(
    nodes: list[Node], markup: Callable[[list[Node]], str]
) -> tuple[list[list[Cell]], int]:
    """The rows, and how many of them are the header: those above the first inner rule."""
    rows, ruled = [], []
    for row in _split(nodes):
        cells = [Cell(markup(cell).strip(), *_spans(cell)) for cell in row.cells]
        if len(cells) > 1 or cells[0].markup:
            rows.append(cells)
            ruled.append(row.is_under_rule)
    header_rows = ruled.index(True, 1) if True in ruled[1 : _MOST_HEADER_ROWS + 1] else 0
    return _without_covered(rows), header_rows


def _split(nodes: list[Node]) -> list[_Row]:
    """Of a longtable's heads and feet, only the first head is kept."""
    head: list[_Row] | None = None
    rows = [_Row()]
    for node in nodes:
        name = name_of(node)
        if name in _ROW_ENDS:
            rows.append(_Row())
        elif name == "&" and hasattr(node, "specials_chars"):
            rows[-1].cells.append([])
        elif name == "hline":
            rows[-1].is_under_rule = True
        elif name in (*_HEAD_ENDS, *_FOOT_ENDS):
            head = rows if head is None and name in _HEAD_ENDS else head
            rows = [_Row(is_under_rule=True)]
        else:
            rows[-1].cells[-1].append(node)
    return [*(head or ()), *rows]


def _spans(nodes: list[Node]) -> tuple[int, int]:
    columns = rows = 1
    for node in nodes:
        if name_of(node) in ("multicolumn", "multirow") and (arguments := arguments_of(node)):
            number = next((text for text in map(raw_text, arguments) if text.isdecimal()), "1")
            inner_columns, inner_rows = _spans(getattr(arguments[-1], "nodelist", []))
            is_across = name_of(node) == "multicolumn"
            columns, rows = (int(number), inner_rows) if is_across else (inner_columns, int(number))
    return max(columns, 1), max(rows, 1)


def _without_covered(rows: list[list[Cell]]) -> list[list[Cell]]:
    """LaTeX writes an empty cell wherever a \\multirow reaches, and HTML writes none."""
    kept: list[list[Cell]] = []
    reaching: dict[
        int, tuple[list[Cell], int, int]
    ] = {}  # by column: a row, a place in it, a height
    for row in rows:
        kept.append([])
        above, reaching, column = reaching, {}, 0
        for cell in row:
            if column in above and not cell.markup:
                owner, place, height = above[column]
                owner[place] = owner[place]._replace(rows=owner[place].rows + 1)
                if owner[place].rows < height:
                    reaching[column] = above[column]
            else:
                if cell.rows > 1:
                    reaching[column] = kept[-1], len(kept[-1]), cell.rows
                kept[-1].append(cell._replace(rows=1))
            column += cell.columns
    return kept
