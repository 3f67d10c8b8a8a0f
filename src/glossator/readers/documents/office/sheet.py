"""The tables on a sheet, told apart from each other and from the titles and notes around them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise, takewhile
from typing import NamedTuple, TypeAlias

from glossator.readers.documents.converted import Cell, note_markup, table_markup
from glossator.text.mentions import is_caption

_AMOUNT = re.compile(r"(?!(?:19|20)\d\d\Z)[-−+($€£¥ ]*\d[\d.,' ]*[%) €]*")  # and no year
_DATE = re.compile(r"\d{4}-\d\d-\d\d")  # as the converter writes one
_IN_BRACKETS = re.compile(r"\(.*\)|\[.*\]")
_SUBTITLE = re.compile(r"\w[^:]{0,80}[^.:]")
_WORD = re.compile(r"[^\W\d_]{2}")
_LONGEST_TITLE = 200  # characters
_LONGEST_ITEM = 40  # in a sheet of one column; longer lines are prose
_MOST_HEADER_ROWS = 5
_MOST_SUBTITLES = 2


class Value(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


Row: TypeAlias = dict[int, Value]  # the filled cells, by column


@dataclass
class _Region:
    """A table, and the lone cells above and below it. An empty row is an empty line."""

    above: list[str]
    rows: list[Row]
    below: list[str] = field(default_factory=list)


def sheet_markup(rows: list[Row]) -> str:
    if regions := _regions(rows):
        return "".join(map(_region_markup, regions))
    lines = list(filter(None, _lines(rows)))
    if len(lines) > 2 and max(map(len, lines)) <= _LONGEST_ITEM:
        return table_markup([[Cell(escape(line))] for line in lines], header_rows=1)
    return "".join(f"<p>{escape(line)}</p>" for line in lines)


def _regions(rows: list[Row]) -> list[_Region]:
    regions: list[_Region] = []
    between: list[Row] = []  # since the last row of several cells
    for row, following in pairwise([*rows, {}]):
        if len(row) < 2:
            between.append(row)
            continue
        if regions and not _opens_table(regions[-1].rows, between, row, following):
            regions[-1].rows += [*between, row]
        else:
            above = _last_group(between) if regions else between
            if regions:
                _close(regions[-1], between[: len(between) - len(above)])
            heads = [above.pop()] if above and _is_group_head(above[-1], row) else []
            regions.append(_Region(_lines(above), [*heads, row]))
        between = []
    if regions:
        _close(regions[-1], between)
    return regions


def _opens_table(table: list[Row], between: list[Row], row: Row, following: Row) -> bool:
    """Empty rows also space one table out, so a new one needs a caption or a header."""
    lines = _lines(between)
    if any(map(is_caption, lines)):
        return True
    if all(between) or _has_amounts(row) or _DATE.match(row[min(row)].text):
        return False
    is_other_width = len(table[0]) not in (len(row), len(following))
    return any(lines) or len(between) > 1 or _has_amounts(table[-1]) or is_other_width


def _has_amounts(row: Row) -> bool:
    return any(_AMOUNT.fullmatch(value.text) for value in row.values())


def _is_group_head(lone: Row, below: Row) -> bool:
    """Whether a lone cell heads some of the columns, where a title would start at the left."""
    return any(column > min(below) for column in lone)


def _last_group(between: list[Row]) -> list[Row]:
    """The lines that go with the next table: from its caption on, or else the last run of them."""
    lines = _lines(between)
    starts = [number for number, line in enumerate(lines) if is_caption(line)] or [
        number for number, pair in enumerate(pairwise(lines), 1) if pair[1] and not pair[0]
    ]
    return between[starts[-1] :] if starts else []


def _close(region: _Region, after: list[Row]) -> None:
    """Lone cells right under a table are its last rows if they are short, and else its notes."""
    count = 0
    for line in _lines(after):
        if not line or len(line) > _LONGEST_ITEM or re.search(r"[:*]|\.\Z|\w\)", line):
            break
        count += 1
    region.rows += after[:count]
    region.below = _lines(after[count:])


def _lines(rows: list[Row]) -> list[str]:
    return [" ".join(value.text for value in row.values()) for row in rows]


def _region_markup(region: _Region) -> str:
    above = list(filter(None, region.above))
    titles = _title_lines(above)
    title = ". ".join(titles)
    parts = [f"<p>{escape(line)}</p>" for line in above if line not in titles]
    for columns in _side_by_side(region.rows):
        rows = _rows_within(region.rows, columns)
        cells = _cells(rows, columns)
        parts.append(table_markup(cells, _count_header_rows(rows), escape(title)))
    return "".join([*parts, *(note_markup(escape(line)) for line in region.below if line)])


def _title_lines(above: list[str]) -> list[str]:
    """A numbered caption, or the first line with its subtitles, as "Acme" and "Balance sheet"."""
    lines = [line for line in above if is_caption(line)][:1] or [
        *above[:1],
        *takewhile(_SUBTITLE.fullmatch, above[1 : 1 + _MOST_SUBTITLES]),
    ]
    return lines if lines and len(lines[0]) <= _LONGEST_TITLE else []


def _side_by_side(rows: list[Row]) -> list[list[int]]:
    """Each table's columns. After an empty column, a new one opens with labels of its own."""
    used = sorted({column for row in rows for column in row})
    covered = {
        column + step
        for row in rows
        for column, value in row.items()
        for step in range(1, value.columns)
    }
    tables = [used[:1]]
    for before, column in pairwise(used):
        is_apart = column > before + 1 and before + 1 not in covered and len(tables[-1]) > 1
        if is_apart and column + 1 in used and _holds_labels(rows, column):
            tables.append([])
        tables[-1].append(column)
    return tables


def _holds_labels(rows: list[Row], column: int) -> bool:
    texts = [row[column].text for row in rows if column in row]
    return len(texts) > 1 and all(map(_WORD.search, texts))


def _rows_within(rows: list[Row], columns: list[int]) -> list[Row]:
    """The rows cut to these columns, less the empty ones that no merged cell reaches into."""
    kept, reach = [], 0
    for number, whole in enumerate(rows):
        row = {at: value for at, value in whole.items() if columns[0] <= at <= columns[-1]}
        if row or number < reach:
            kept.append(row)
            reach = max([reach, *(number + value.rows for value in row.values())])
    return kept


def _cells(rows: list[Row], columns: list[int]) -> Iterator[list[Cell]]:
    free_from = dict.fromkeys(columns, 0)  # the first row that no merged cell covers
    for number, row in enumerate(rows):
        cells = []
        for column in columns:
            if free_from[column] > number:
                continue
            text, width, height = row.get(column) or Value("")
            if width > 1 or height > 1:
                spanned = [at for at in range(column, column + width) if at in free_from]
                free_from.update(dict.fromkeys(spanned, number + height))
                width = len(spanned)
            cells.append(Cell(escape(text), width, height))
        yield cells


def _count_header_rows(rows: list[Row]) -> int:
    """One, and one more for each row under merged cells, or of units in brackets."""
    if _has_amounts(rows[0]):
        return 0
    count = 1
    while count < min(_MOST_HEADER_ROWS, len(rows) - 1) and not _has_amounts(rows[count]):
        above = rows[count - 1]
        is_complete = len(above) > 1 and all(value.columns == 1 for value in above.values())
        if is_complete and not all(_IN_BRACKETS.fullmatch(v.text) for v in rows[count].values()):
            break
        count += 1
    return count
