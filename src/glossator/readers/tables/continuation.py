"""A table without a header that goes on from the one before it, and so has that one's header."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from glossator.document import Document, Table
from glossator.document.grid import CompactGrid, Row
from glossator.text.mentions import label_of

CONTINUED = (
    r"(?:\bcont(?:inue[sd]|inuaci[oó]n|inuação|inua|[’']?d)?\b|fortsetzung|\bsuite\b|продолжение"
    r"|[续續]表?|続き)"
)
# What stands between two printed pages: a number, a rule, or a link to the contents.
PAGE_FURNITURE = re.compile(
    r"[-–\s]*(?:\w-)?\d{1,3}[-–\s]*|[-_—]+|table of contents|.*\| \d+", re.I
)

_REMARK = re.compile(  # "Balance sheets (continued)", "Table 2, cont.", "Continued on next page"
    rf"(?:\A|[(\[（,:.–—-] ?|\d ){CONTINUED}(?: (?:on|from) [\w ]{{4,24}})?[.:)\]） ]*\Z", re.I
)
_FIGURE = re.compile(r"\W{0,3}\d|[$€£¥]?[-–—]\Z")
_YEAR = re.compile(r"(?:19|20)\d\d")
_LONGEST_LINE = 200  # characters; a longer block between two tables is prose, and parts them
_MOST_BETWEEN = 12  # lines: those of a page break, and the titles of a statement
_LARGEST_HEADER = 5000  # characters; a page of tiny tables must not repeat more for each
_ROWS_SAMPLED = 20


def with_inherited_headers(document: Document) -> tuple[Table, ...]:
    """The document's tables, of which those that continue another have its header."""
    tables = list(document.tables)
    last: Table | None = None
    for number, table in enumerate(tables):
        if last and table.start == last.start:  # it lies in a cell of that one
            continue
        if last and _lacks_header(table) and (header := _header_for(table, last, document)):
            tables[number] = replace(table, continues=last.index, inherited_header=header)
        last = tables[number]
    return tuple(tables)


def _lines_between(document: Document, last: Table, table: Table) -> list[str]:
    """Without the first table's notes and units."""
    blocks, text = document.blocks, document.text
    between = blocks[bisect_left(blocks, (last.end,)) : bisect_left(blocks, (table.start,))]
    return [text[b.start : b.end] for b in between if b.table != last.index][: _MOST_BETWEEN + 1]


def _header_for(table: Table, last: Table, document: Document) -> tuple[Row, ...]:
    """It must say that it continues, or else follow at once with figures in the same columns."""
    header = last.inherited_header or last.header
    if not 0 < sum(len(cell) + 1 for cell in chain(*header)) <= _LARGEST_HEADER:
        return ()
    lines = _lines_between(document, last, table)
    if len(lines) > _MOST_BETWEEN or any(len(line) > _LONGEST_LINE for line in lines):
        return ()
    caption = table.caption or ""
    if label_of(caption) not in (None, label_of(last.caption or "")):
        return ()
    edges = (" ".join(dict.fromkeys(row)).strip() for row in (last.rows[-1], table.rows[0]))
    if not any(map(_says_continued, (*lines, caption, *edges))):
        is_next = caption in ("", last.caption) and all(map(PAGE_FURNITURE.fullmatch, lines))
        if not is_next or _opens_with_names(table) or not _are_columns_alike(last, table):
            return ()
    return header if len(table.rows[0]) == len(last.rows[0]) else _moved_header(last, table)


def _says_continued(line: str) -> bool:
    return len(line) <= _LONGEST_LINE and _REMARK.search(line) is not None


def _lacks_header(table: Table) -> bool:
    """Whether it has none, or one that says no more than "Table 2 (continued)"."""
    texts = set(chain(*table.header)) - {""}
    return not texts or (len(texts) == 1 and _says_continued(texts.pop()))


def _moved_header(last: Table, table: Table) -> tuple[Row, ...]:
    """The header over another table's columns, if the two differ only in those that pad them."""
    model, grid = last.compact(), CompactGrid(table.rows, table.spans)
    if not grid.rows or not model.rows or len(grid.rows[0]) != len(model.rows[0]):
        return ()
    header = model.header[: len(last.inherited_header) or None]
    return tuple(tuple(row[at] if at >= 0 else "" for at in grid.new_columns) for row in header)


def _are_columns_alike(last: Table, table: Table) -> bool:
    """Whether the two agree on which columns hold figures, and have several of those."""
    if len(table.rows[0]) != len(last.rows[0]):
        last, table = last.compact(), table.compact()
    pairs = list(zip(_hold_figures(last), _hold_figures(table), strict=False))
    return pairs.count((True, True)) > 1 and {(True, False), (False, True)}.isdisjoint(pairs)


def _hold_figures(table: Table) -> Iterator[bool | None]:
    """Whether each column mostly holds figures. None if it has no more than signs, such as "$"."""
    for column in zip(*table.rows[table.header_rows :][:_ROWS_SAMPLED], strict=True):
        cells = [cell for cell in column if any(map(str.isalnum, cell))]
        yield 2 * sum(map(_is_figure, cells)) > len(cells) if cells else None


def _opens_with_names(table: Table) -> bool:
    """Whether its first full row is a header after all: one of names or of years."""
    values = next((cells for row in table.rows if (cells := set(row) - {"", row[0]})), set())
    return all(not _is_figure(cell) or _YEAR.fullmatch(cell) for cell in values)


def _is_figure(cell: str) -> bool:
    return _FIGURE.match(cell) is not None
