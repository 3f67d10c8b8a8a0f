"""The rows that only have a label, such as "Current assets:", and the rows that each one heads."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from glossator.document import RowGroup, Table
from glossator.document.grid import Row
from glossator.readers.tables.units import units_line

_TOTAL = re.compile(
    r"(?:sub-?|grand )?totale?s?\b|net cash |cash (?:\w+ ){1,4}activities"
    r"|summe|gesamt|итого|[合小總总][計计]",
    re.IGNORECASE,
)
_BARE_TOTAL = re.compile(r"(?:grand )?total\W*|overall|all", re.IGNORECASE)
_LONGEST_LABEL = 160
_MOST_DEPTH = 4


@dataclass
class _Open:
    label: str
    start: int
    indent: float
    is_indented: bool  # its first row stands further in, so the indents show where it ends
    has_inner: bool  # its first row is a label too


def find_row_groups(table: Table, indents: Callable[[], Sequence[float]]) -> tuple[RowGroup, ...]:
    """`indents` gives each row's indent, or zeros. It is called only if there are labels.

    A group ends where the indent returns, or else at its total, an empty row or the next label.
    """
    rows = table.rows[: len(table.rows) - table.note_rows]
    labels = _labels(table, rows)
    if not labels:
        return ()
    depths = indents()
    filled = [number for number in range(min(labels), len(rows)) if any(rows[number])]
    groups: list[RowGroup] = []
    path: list[_Open] = []

    def close(end: int) -> None:
        group = path.pop()
        if end > group.start + 1:
            groups.append(RowGroup(group.label, group.start, end))

    last = filled[0]
    for number, following in zip(filled, [*filled[1:], None], strict=True):
        name, indent = rows[number][0], depths[number]
        is_total = number not in labels and _TOTAL.match(name) is not None
        if following is None and _BARE_TOTAL.fullmatch(name) and _is_grand(rows, labels):
            break
        while (
            path
            and last != path[-1].start
            and _ends(path[-1], number, last, indent, labels, is_total)
        ):
            close(last + 1)
        if number in labels and following is not None and len(path) < _MOST_DEPTH:
            is_indented = depths[following] > indent
            path.append(_Open(labels[number], number, indent, is_indented, following in labels))
        elif (
            is_total
            and path
            and (not path[-1].is_indented or _is_own_total(path[-1], name, indent))
        ):
            close(number + 1)
        last = number
    while path:
        close(last + 1)
    return tuple(sorted(groups, key=lambda group: group.start))


def _ends(
    group: _Open, number: int, last: int, indent: float, labels: dict[int, str], is_total: bool
) -> bool:
    """Whether the group has ended before the row `number`."""
    if group.is_indented:
        return indent < group.indent or (indent == group.indent and not is_total)
    if number in labels:
        is_peer = number + 1 in labels or (group.label.isupper() and labels[number].isupper())
        return indent <= group.indent and (not group.has_inner or is_peer)
    return indent < group.indent or (number > last + 1 and not is_total and not group.has_inner)


def _is_own_total(group: _Open, name: str, indent: float) -> bool:
    return indent <= group.indent or name.lower().endswith(group.label.lower())


def _is_grand(rows: Sequence[Row], labels: dict[int, str]) -> bool:
    """Whether a last row "Total" sums all the groups: they have no totals of their own."""
    return len(labels) > 1 and not any(_TOTAL.match(row[0]) for row in rows[:-1])


def _labels(table: Table, rows: Sequence[Row]) -> dict[int, str]:
    """By row. A row whose values are merely missing must not be taken for one."""
    body = rows[table.header_rows :]
    lone = {
        number: row[0]
        for number, row in enumerate(body, table.header_rows)
        if row[0] and row[-1] in ("", row[0]) and {"", row[0]}.issuperset(row)
    }
    if not lone or len(rows[0]) < 2:
        return {}
    width, filled = len(rows[0]), sum(map(any, body))
    spanning = {s.row for s in table.spans if not s.column and 2 * s.width > width}
    # Where labels are few and one opens the body, the plain ones are labels too.
    first = next(n for n in range(table.header_rows, len(rows)) if any(rows[n]))
    are_few = 2 * len(lone) <= filled
    is_grouped = are_few and (first in lone or (width > 2 and _has_amounts(body)))
    labels = {}
    for number, text in lone.items():
        is_plain = is_grouped and not any(rows[number][1:][-1:]) and any(map(str.isalpha, text))
        if number + 1 in lone and not (text.isupper() or number == first):
            is_plain = False  # such as "Commitments and contingencies"
        is_label = number in spanning or text.endswith((":", "：")) or is_plain
        if is_label and len(text) <= _LONGEST_LABEL and not units_line(text):
            labels[number] = text.rstrip(":： ")
    return labels


def _has_amounts(body: Sequence[Row]) -> bool:
    """Whether the other rows are full of numbers, so that one without any stands out."""
    counts = [
        sum(cell[:3].strip("$€£(<>-−–")[:1].isdecimal() for cell in row[1:]) for row in body[:40]
    ]
    return 2 * sum(count >= 2 for count in counts) >= sum(map(any, body[:40]))
