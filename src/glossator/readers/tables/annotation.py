"""A document whose tables have their units, glossaries and row groups."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Protocol

from glossator.document import Document, Table, Term
from glossator.readers.tables.continuation import with_inherited_headers
from glossator.readers.tables.glossary import Glossary
from glossator.readers.tables.row_groups import find_row_groups
from glossator.readers.tables.units import (
    scale_of,
    standing_units,
    units_in,
    units_in_head,
    units_line,
)

_SCALE_WORDS = re.compile(r"n (?:millions|thousands)")
_CURRENCIES = "$£€¥₹"
_TAGGED = {10**3: "In thousands", 10**6: "In millions", 10**9: "In billions"}
_LINES_ABOVE = 4
_SHORT_LINE = 100  # characters: a label between a table and the words that introduce it
_LEAD_IN = 300  # characters at the end of those words


class Markup(Protocol):
    """What a format shows of a table beyond its text."""

    def terms(self, table: Table | None) -> Mapping[str, Term]:
        """The terms that are declared in the table, or with None anywhere in the document."""

    def scale(self, table: Table) -> int | None:
        """The multiplier that is declared for its amounts."""

    def indents(self, table: Table) -> Sequence[float | None]:
        """How far each row's label stands in. None for a row that heads no others."""


def annotated(document: Document, markup: Markup) -> Document:
    """Lines that only give a table's units become its notes, and stop being passages."""
    if not document.tables:
        return document
    glossary, all_units = Glossary(document.text, markup.terms(None)), _Units(document, markup)
    tables = []
    for table in with_inherited_headers(document):
        units = all_units.of(table)
        terms = glossary.of(table, markup.terms(table))
        groups = find_row_groups(table, partial(markup.indents, table))
        if units or terms or groups:
            scale = scale_of(units) if units else None
            table = replace(table, units=units, scale=scale, glossary=terms, row_groups=groups)
        tables.append(table)
    if not (lines := all_units.lines):
        return replace(document, tables=tuple(tables))
    return replace(
        document,
        tables=tuple(tables),
        passages=tuple(passage for passage in document.passages if passage.start not in lines),
        blocks=tuple(
            block._replace(kind="note", table=lines[block.start]) if block.start in lines else block
            for block in document.blocks
        ),
    )


class _Units:
    """Asked for each table in turn."""

    def __init__(self, document: Document, markup: Markup) -> None:
        self._markup = markup
        self._text, self._blocks = document.text, document.blocks
        self._last: str | None = None  # the units of the table before
        self._is_of_several = False  # they were given for several tables
        self.lines: dict[int, int] = {}  # the table that each line serves, by the line's start

    def of(self, table: Table) -> str | None:
        at = bisect_left(self._blocks, (table.start,))
        found = (
            self._line(table, at)
            or units_in_head(table)
            or self._inherited(table)
            or (table.caption and units_in(table.caption))
            or self._lead_in(table, at)
            or next(filter(None, (units_in(n.text) for n in table.notes if not n.mark)), None)
            or (self._of_money(table) if self._has_money(table) else None)
        )
        self._last = found
        return found

    def _inherited(self, table: Table) -> str | None:
        """They come with the header, unless the table goes on in percentages."""
        if not table.inherited_header:
            return None
        is_in_percent = "%" in self._text[table.start : table.end] and not self._has_money(table)
        return None if is_in_percent else self._last

    def _line(self, table: Table, at: int) -> str | None:
        """A line of its own just above the table, or just below with no table after it."""
        for above in reversed(self._blocks[max(at - _LINES_ABOVE, 0) : at]):
            if above.table not in (None, table.index):
                break
            if units := units_line(self._text[above.start : above.end]):
                if above.kind != "heading" and not standing_units(f"({units})"):
                    self.lines[above.start] = table.index
                return units
            if above.end - above.start > _SHORT_LINE:
                break
        following = self._blocks[at + 1 : at + _LINES_ABOVE]
        if not following or any(block.kind == "table" for block in following):
            return None
        below = following[0]
        if units := units_line(self._text[below.start : below.end]):
            self.lines[below.start] = table.index
        return units

    def _lead_in(self, table: Table, at: int) -> str | None:
        """From the sentence or heading that introduces it, or the table that it goes on from.

        "The following tables" reaches past the headings that name them.
        """
        is_headed = False
        for above in reversed(self._blocks[max(at - _LINES_ABOVE, 0) : at]):
            if above.kind == "table":
                is_reached = not is_headed or self._is_of_several
                return self._last if is_reached and self._has_money(table) else None
            if above.table is not None:
                continue
            words = self._text[max(above.start, above.end - _LEAD_IN) : above.end]
            if units := units_in(words):
                self._is_of_several = "tables" in words
                is_reached = not is_headed or self._is_of_several or above.kind == "heading"
                is_lead_in = words.endswith((":", ")", ").")) or "able" in words
                is_about_it = is_lead_in or above.kind != "paragraph" or f"({units})" in words
                return units if is_reached and is_about_it else None
            if above.end - above.start > _SHORT_LINE:
                break
            is_headed = is_headed or above.kind == "heading"
        self._is_of_several = False
        return None

    def _of_money(self, table: Table) -> str | None:
        """ "(Dollars in millions, unless otherwise noted)" holds for the tables that follow."""
        at = bisect_left(self._statements, (table.start,))
        if at and self._text.find("illion", table.start, table.end) < 0:  # or it notes otherwise
            return self._statements[at - 1][1]
        scale = self._markup.scale(table)
        return f"{_TAGGED[scale]}, by the filing's tags" if scale else None

    @cached_property
    def _statements(self) -> list[tuple[int, str]]:
        found = []
        for scale in _SCALE_WORDS.finditer(self._text):
            start = self._text.rfind("\n", max(scale.start() - _LEAD_IN, 0), scale.start()) + 1
            start = start or max(scale.start() - _LEAD_IN, 0)
            line = self._text[start : scale.end() + _LEAD_IN].partition("\n")[0]
            if "\t" not in line and (units := standing_units(line)):
                found.append((start, units))
        return found

    def _has_money(self, table: Table) -> bool:
        return any(map(self._text[table.start : table.end].__contains__, _CURRENCIES))
