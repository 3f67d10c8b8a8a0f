"""What the abbreviations and symbols in a table's heads and row labels stand for."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Mapping

from glossator.document import Table, Term
from glossator.readers.tables.definitions import Site, defined_at, defined_in, find_sites, long_form

_PIECE = re.compile(r"[^(),;:\[\]*†‡^]+")
_PART = re.compile(r"[^\W_²³¹]+")
_LETTERS = re.compile(r"[A-Z]{2,}")
_FEW = 50  # terms, which are sooner sought one by one
_STEM = 5  # letters
_SITES_TRIED = 4  # on each side of a table, and from the start
_LEGEND_REACH = 1500  # characters from its table, within which "W = Wins" is believed
_CITATION = ("Retrieved ", "ISBN ", "doi:")  # a source's title explains no term


class Glossary:
    """A document's definitions. `declared` has those that its markup gives, by term."""

    def __init__(self, text: str, declared: Mapping[str, Term]) -> None:
        self._declared, self._sites = declared, find_sites(text)
        self._terms: dict[tuple[str, int], Term | None] = {}  # by short form and site
        self._known = _with_plurals({*declared, *self._sites})

    def of(self, table: Table, own: Mapping[str, Term]) -> tuple[Term, ...]:
        """What the table says itself comes first, then the last definition before it."""
        in_caption = defined_in(table.caption) if table.caption else ()
        near = {term.term: term._replace(found="caption") for term in in_caption}
        for note in table.notes:
            if not any(map(note.text.__contains__, _CITATION)):
                near.update((term.term, term) for term in defined_in(note.text))
        near |= own
        if not near and not self._known:
            return ()
        labels = _labels(table)
        if not near and len(self._known) < _FEW and not any(map(labels.__contains__, self._known)):
            return ()
        words = _words(labels)
        used = (words & self._known) | (words & _with_plurals(set(near)))
        terms = []
        for word in sorted(used, key=lambda word: (labels.find(word), word)):
            for form in (word, _other_number(word)):
                if (
                    found := near.get(form)
                    or self._in_text(form, table)
                    or self._declared.get(form)
                ):
                    terms.append(self._as_introduced(found)._replace(term=word))
                    break
        return tuple(terms)

    def _as_introduced(self, term: Term) -> Term:
        """Later mentions shorten or vary a meaning; its first definition is the one to give."""
        first = self._first(term.term, self._sites.get(term.term, [])[:_SITES_TRIED])
        if not first or term.found == "abbr" or first.meaning == term.meaning:
            return term
        return first if _stems(term) <= _stems(first) else term

    def _first(self, short: str, sites: list[Site]) -> Term | None:
        for site in sites:
            if (key := (short, site.start())) not in self._terms:
                self._terms[key] = defined_at(short, site)
            if term := self._terms[key]:
                return term
        return None

    def _in_text(self, short: str, table: Table) -> Term | None:
        sites = self._sites.get(short, [])
        at = bisect_left(sites, table.end, key=re.Match.start)
        before, after = sites[max(at - _SITES_TRIED, 0) : at], sites[at : at + _SITES_TRIED]
        for tried in (before[::-1], after, sites[:_SITES_TRIED]):
            if term := self._first(short, tried):
                start = term.start or 0
                is_near = table.start - _LEGEND_REACH < start < table.end + _LEGEND_REACH
                if is_near or long_form(short, term.meaning):
                    return term
        return None


def _stems(term: Term) -> set[str]:
    return {
        word.removesuffix("s")[:_STEM]
        for word in _PART.findall(term.meaning.lower())
        if word.isalpha()
    }


def _other_number(short: str) -> str:
    """ "RSUs" for "RSU", and the other way round."""
    if len(short) < 2 or not short[:2].isupper() or not short.removesuffix("s")[-1].isupper():
        return short
    return short[:-1] if short[-1] == "s" and len(short) > 2 else f"{short}s"


def _with_plurals(shorts: set[str]) -> set[str]:
    return shorts.union(map(_other_number, shorts))


def _labels(table: Table) -> str:
    """The caption, heads and row labels."""
    heads = table.header_rows or 1 + (not any(table.rows[0]))
    body = table.rows[heads : len(table.rows) - table.note_rows]
    header = map(" ".join, table.inherited_header + table.rows[:heads])
    cells = [table.caption or "", *header, *[row[0] for row in body]]
    # A rank, or a group's name that is given once, leaves the labels to the second column.
    is_unnamed = len(body) > 1 and (body[1][0] == body[0][0] or not body[1][0].strip("0123456789."))
    for column in range(1, min(max(table.header_columns, 1 + is_unnamed), len(table.rows[0]))):
        cells += [row[column] for row in body]
    return " ".join(cells)


def _words(labels: str) -> set[str]:
    """Whole and in parts: "HDL-C/TG" has "HDL-C", "HDL" and "TG"."""
    words = set(labels.split())
    mixed = " ".join([word for word in words if not word.isalpha() and not word.isdecimal()])
    pieces = " ".join(_PIECE.findall(mixed))
    parts = (*pieces.split(), *pieces.replace("/", " ").split())
    return words.union(parts, _PART.findall(pieces), _LETTERS.findall(pieces))
