"""What a page's markup says of its tables beyond their text: terms, scales and indents."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from turbohtml import Element

from glossator.document import Table, Term
from glossator.readers.html.grids import Cells
from glossator.readers.html.tree import squeeze
from glossator.readers.tables.definitions import is_term

_LEFT = re.compile(r"(?:padding-left|margin-left|text-indent)\s*:\s*(-?\d*\.?\d+)(r?em)?")
_PADDING = re.compile(
    r"padding\s*:\s*(?:[^\s;]+\s+){3}(\d*\.?\d+)(r?em)?|padding\s*:\s*[^\s;]+\s+(\d*\.?\d+)"
)
_LEVEL_CLASS = re.compile(r"(?:indent|level)-?(\d)")
_FIRST_SENTENCE = re.compile(r".{0,200}?(?=\.\s|\.?\Z)")
_EM = 12  # points
_STEP = 3  # points; smaller differences are not meant


class Declared:
    """`cells` has each table's cells, by its index."""

    def __init__(self, body: Element, cells: Mapping[int, Cells]) -> None:
        self._cells = cells
        self._terms: dict[Element | None, dict[str, Term]] = defaultdict(dict)
        for element in body.iter_elements(("abbr", "acronym", "dt")) if cells else ():
            if term := _term(element):
                self._terms[None].setdefault(term.term, term)
                self._terms[element.closest("table")].setdefault(term.term, term)

    def terms(self, table: Table | None) -> Mapping[str, Term]:
        if table is not None:
            return self._terms.get(self._cells[table.index].table, {})
        # One letter may mean something else in the next table.
        return {
            name: term
            for name, term in self._terms[None].items()
            if len(name) > 1 or term.found != "abbr"
        }

    def scale(self, table: Table) -> int | None:
        """The multiplier that a filing's XBRL tags give most of its amounts, percentages aside."""
        tagged = self._cells[table.index].table.select("[scale][unitref]:not([scale^='-'])")
        powers = Counter(number.attr("scale") for number in tagged)
        usual = (power for power in (3, 6, 9) if 3 * powers[str(power)] >= 2 * len(tagged) > 0)
        return next((10**power for power in usual), None)

    def indents(self, table: Table) -> Sequence[float | None]:
        """In an infobox only a <th> heads rows: a wide <td> is a picture's caption or a remark."""
        cells = self._cells[table.index]
        if cells.table.has_class("infobox"):
            return [0 if row[0].tag == "th" else None for row in cells.rows if row]
        return [_indent(row[0]) // _STEP for row in cells.rows if row]


def _term(element: Element) -> Term | None:
    name = squeeze(element.text).rstrip(":")
    if element.tag != "dt":
        meaning = squeeze(element.attr("title") or "")
        return Term(name, meaning, "abbr") if name and meaning and meaning != name else None
    if not is_term(name) or (name.isalpha() and len(name) == 3 and name[1:].islower()):
        return None
    following = (node for node in element.next_siblings if isinstance(node, Element))
    definition = next(following, None)
    if definition is None or definition.tag != "dd":
        return None
    sentence = _FIRST_SENTENCE.match(squeeze(definition.text))
    return Term(name, sentence[0], "definition list") if sentence and sentence[0] else None


def _indent(cell: Element) -> float:
    """In points, from padding, margins, a class such as "indent2", and leading fixed spaces."""
    text = cell.text.lstrip(" \n\t\r")
    spaces = text[: len(text) - len(text.lstrip())]
    total = float(_STEP * len(spaces))
    inner = cell.select_one("div, p")
    for element in (cell, inner) if inner else (cell,):
        if style := element.attr("style"):
            lengths = _LEFT.findall(style)
            if "padding-left" not in style and (padding := _PADDING.search(style)):
                lengths.append((padding[1] or padding[3], padding[2]))
            total += sum(float(length[:8]) * (_EM if em else 1) for length, em in lengths)
        if level := _LEVEL_CLASS.search(element.attr("class") or ""):
            total += _EM * int(level[1])
    return total
