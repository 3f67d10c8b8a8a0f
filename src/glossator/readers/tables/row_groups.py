"""The rows that only have a label, such as "Current assets:", and the rows that each one heads."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from glossator.document import RowGroup, Table
from glossator.document.grid import Row
from glossator.readers.tables.units import units_line

_TOTAL = re.compile(
    r"(?:sub-?|grand )?totale?s?\b|net cash |cash (?:\w+ ){1,4}activities"
    r"|summe|gesamt|итого|[合小總总][計计]",
    re.IGNORECASE,
)
_BARE_TOTAL = re.compile(r"(?:grand )?total(?>(?:\W+\w?)*)|overall|all", re.IGNORECASE)
_LONGEST_LABEL = 160
_MOST_DEPTH = 4


class _Line(NamedTuple):
    """A row that is not empty."""

    number: int
    name: str
    indent: float
    is_label: bool

    @property
    def is_total(self) -> bool:
        return not self.is_label and _TOTAL.match(self.name) is not None


class _Open(NamedTuple):
    """A group whose end has not been met."""

    label: _Line
    first: _Line

    @property
    def name(self) -> str:
        return self.label.name.rstrip(":： ")

    @property
    def is_indented(self) -> bool:
        return self.first.indent > self.label.indent

    def is_named_in(self, total: _Line) -> bool:
        return self.name.lower() in total.name.lower()

    def ends_before(self, line: _Line, last: _Line) -> bool:
        label = self.label
        if line.indent != label.indent:
            return line.indent < label.indent
        if self.is_indented:
            return not line.is_total
        is_after_gap = line.number > last.number + 1
        if not line.is_label:
            return is_after_gap and not line.is_total and not self.first.is_label
        # Capitals stand over plain labels, and those over labels with a colon.
        if label.name.isupper():
            return line.name.isupper() or not self.first.is_label
        is_lesser = line.name.endswith(":") and not label.name.endswith(":") and not is_after_gap
        return not is_lesser and (not self.first.is_label or line.name.isupper())

    def ends_with(self, total: _Line) -> bool:
        if self.is_named_in(total):
            return True
        return not self.first.is_label and (
            not self.is_indented or total.indent <= self.label.indent
        )


def find_row_groups(
    table: Table, indents: Callable[[], Sequence[float | None]]
) -> tuple[RowGroup, ...]:
    """`indents` gives each row's indent, or None if it heads no others; it is seldom called.

    A group ends where the indent returns, or else at its total, an empty row or the next label.
    """
    rows = table.rows[: len(table.rows) - table.note_rows]
    if not (labels := _labels(table, rows)):
        return ()
    lines = [
        _Line(number, row[0], indent or 0, number in labels and indent is not None)
        for number, (row, indent) in enumerate(zip(rows, indents(), strict=False))
        if number >= table.header_rows and any(row)
    ]
    if len(labels) > 1 and _is_grand_total(lines):
        lines.pop()
    return tuple(sorted(_groups(lines), key=lambda group: group.start))


def _groups(lines: list[_Line]) -> Iterator[RowGroup]:
    path: list[_Open] = []

    def closed(depth: int, last: _Line) -> Iterator[RowGroup]:
        while len(path) > depth:
            group = path.pop()
            if not last.is_label and last.number > group.label.number:
                yield RowGroup(group.name, group.label.number, last.number + 1)

    for at, line in enumerate(lines):
        last, following = lines[at - 1], lines[at + 1] if at + 1 < len(lines) else None
        while path and path[-1].first != line and path[-1].ends_before(line, last):
            yield from closed(len(path) - 1, last)
        if line.is_label and following:
            if following.is_label and not last.is_label and path and path[0].first.is_label:
                is_peer = line.indent <= path[0].label.indent
                if is_peer and line.name.isupper() >= path[0].name.isupper():
                    yield from closed(0, last)
            if len(path) < _MOST_DEPTH:
                path.append(_Open(line, following))
        elif path and line.is_total:
            named = [depth for depth, group in enumerate(path) if group.is_named_in(line)]
            yield from closed(named[-1] + 1 if named else len(path), last)
            if path[-1].ends_with(line):
                yield from closed(len(path) - 1, line)
    yield from closed(0, next((line for line in reversed(lines) if not line.is_label), lines[-1]))


def _is_grand_total(lines: list[_Line]) -> bool:
    """Whether the last row sums all the groups: they have no totals, or it follows one."""
    if len(lines) < 3 or not _BARE_TOTAL.fullmatch(lines[-1].name):
        return False
    return lines[-2].is_total or not any(line.is_total for line in lines[:-1])


def _labels(table: Table, rows: Sequence[Row]) -> set[int]:
    """Their rows. A row whose values are merely missing must not be taken for one."""
    body = rows[table.header_rows :]
    lone = {
        number: row[0]
        for number, row in enumerate(body, table.header_rows)
        if row[0] and row[-1] in ("", row[0]) and {"", row[0]}.issuperset(row)
    }
    if not lone or len(rows[0]) < 2:
        return set()
    width, filled = len(rows[0]), sum(map(any, body))
    spanning = {s.row for s in table.spans if not s.column and 2 * s.width > width}
    # Where labels are few and one opens the body, the plain ones are labels too.
    first = next(n for n in range(table.header_rows, len(rows)) if any(rows[n]))
    are_few = 2 * sum(not text.endswith(":") for text in lone.values()) <= filled
    is_grouped = are_few and (first in lone or (width > 2 and _has_amounts(body)))
    labels = set()
    for number, text in lone.items():
        is_plain = is_grouped and not rows[number][-1] and any(map(str.isalpha, text))
        after = number + 1 + (not any(rows[min(number + 1, len(rows) - 1)]))
        if after in lone and not (text.isupper() or number == first):
            is_plain = False  # such as "Commitments and contingencies"
        is_label = number in spanning or text.endswith((":", "：")) or is_plain
        if is_label and len(text) <= _LONGEST_LABEL and not units_line(text):
            labels.add(number)
    return labels


def _has_amounts(body: Sequence[Row]) -> bool:
    """Whether the other rows are full of numbers, so that one without any stands out."""
    counts = [
        sum(cell[:3].strip("$€£(<>-−–")[:1].isdecimal() for cell in row[1:]) for row in body[:40]
    ]
    return 2 * sum(count >= 2 for count in counts) >= sum(map(any, body[:40]))
