"""What the abbreviations and symbols in a table's heads and row labels stand for."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from glossator.document import Table, Term

_SHORT = r"[^\W_](?:[\w&+/.-]{0,10}[\w+.])?"
_QUOTED = rf"(?:(?:the|or|an?) )?[“\"‘']?({_SHORT})[”\"’']?"
_LONG_THEN_SHORT = re.compile(rf"\((?=(?:\w{{1,3}} )?\W?\w{{0,3}}[A-Z]){_QUOTED}(?:\)|[;,] )")
_SHORT_THEN_LONG = re.compile(r"\((?<=[A-Z] \()([^\W\d][^()\n\t;,]{4,80})[);,]")
_KEY_LINE = re.compile(r"\n([a-z]?[A-Z][a-z]?[A-Z][\w&-]{0,8})(?:\t+|: | [-–—] )([^\n\t;.(]{4,80})")
_EQUATED = re.compile(r"= ?([^\W\d][^=,;.•|\n\t()]{2,60})(?=[,;.•|\n\t()]|\Z)")
_LISTED = re.compile(
    rf"(?:\A|(?<=[.;,:] )|(?<= and ))({_SHORT}|[^\w\s]{{1,3}})"
    r"( ?= ?|: | ?[–—] ?| - |[,;] | (?:stands for|denotes|indicates|means) )"
    r"(?=([^\W_](?:[^;.=:]|\.(?=\S)){2,120}))"
)
_NEXT_ENTRY = re.compile(r"(?:,| and) (?:\S*[A-Z]\S*[A-Z\d]\S*(?:,.*)?|\S{1,12} ?)\Z")
_PIECE = re.compile(r"[^\s(),;:\[\]*†‡^]+")
_PART = re.compile(r"[A-Za-z]{2,}|[^\W\d_][^\W_²³¹]*")
_WORD = re.compile(r"[^\W_]+")
_CLAUSE_END = re.compile(r".*(?:[.;:!?] |[\n\t()\[\]])", re.DOTALL)
_SMALL_WORD = re.compile(r"an?|and|a[st]|by|for|from|i[ns]|o[fnr]|the|to|was|were|with")
_REACH = 160  # characters before a short form in which its long form is sought
_LONGEST_TERM = 12
_MOST_SITES = 50  # of one term
_LEGEND_REACH = 1500  # characters from its table, within which "W = Wins" is believed


class Glossary:
    """A document's definitions. `declared` has those that its markup gives, by term."""

    def __init__(self, text: str, declared: Mapping[str, Term]) -> None:
        self._text, self._declared = text, declared
        self._meanings: dict[str, list[Term]] = {}

    def of(self, table: Table, own: Mapping[str, Term]) -> tuple[Term, ...]:
        """What the table says itself comes first, then the last definition before it."""
        near = (
            {t.term: t for note in table.notes for t in defined_in(note.text)}
            if table.notes
            else {}
        )
        if table.caption:
            near = {t.term: t._replace(found="caption") for t in defined_in(table.caption)} | near
        near |= own
        if not (near or self._declared or self._sites):
            return ()
        known = (near, self._declared, self._sites)
        terms = []
        for used in _label_words(table):
            for form in (used, used[:-1] if used[-1] == "s" else f"{used}s")[
                : 1 + (used[:2].isupper() and len(used) > 1)
            ]:
                if form in known[0] or form in known[1] or form in known[2]:
                    found = near.get(form) or self._in_text(form, table) or self._declared.get(form)
                    if found:
                        terms.append(found._replace(term=used))
                        break
        return tuple(terms)

    @cached_property
    def _sites(self) -> dict[str, list[re.Match[str]]]:
        """Where each short form may be defined. Only those that a table uses are looked into."""
        text = self._text
        sites = defaultdict(list)
        for pattern in (_LONG_THEN_SHORT, _KEY_LINE):
            for match in pattern.finditer(text):
                sites[match[1]].append(match)
        for pattern in (_SHORT_THEN_LONG, _EQUATED):
            for match in pattern.finditer(text):
                before = _PIECE.findall(
                    text, max(match.start() - _LONGEST_TERM - 2, 0), match.start()
                )
                if before and len(before[-1]) <= _LONGEST_TERM:
                    sites[before[-1]].append(match)
        return dict(sites)

    def _in_text(self, short: str, table: Table) -> Term | None:
        if short not in self._meanings:
            found = (_defined_at(short, site) for site in self._sites.get(short, ())[:_MOST_SITES])
            self._meanings[short] = sorted(filter(None, found), key=lambda term: term.start or 0)
        chosen = None
        for term in self._meanings[short]:
            start = term.start or 0
            is_near = table.start - _LEGEND_REACH < start < table.end + _LEGEND_REACH
            is_valid = is_near or (len(short) > 1 and long_form(short, term.meaning) is not None)
            if is_valid and (chosen is None or start < table.end):
                chosen = term
        return chosen


def _defined_at(short: str, site: re.Match[str]) -> Term | None:
    if site.re is _LONG_THEN_SHORT:
        before = site.string[max(site.start() - _REACH, 0) : site.start()].rstrip(" ”\"’'")
        if not (meaning := long_form(short, before)):
            return None
        return Term(
            short, meaning, "text", max(site.start() - _REACH, 0) + len(before) - len(meaning)
        )
    group = site.lastindex or 0
    meaning = site[group].strip()
    if site.re is _EQUATED:
        is_words = meaning.replace(" ", "").replace("-", "").replace("/", "").isalpha()
        is_meant = is_words and is_term(short) and meaning[0].lower() in short.lower()
    else:
        is_meant = long_form(short, meaning) == meaning
    return Term(short, meaning, "text", site.start(group)) if is_meant else None


def is_term(text: str) -> bool:
    """Whether it looks like an abbreviation or a symbol, and not like a word or a number."""
    if (
        len(text) > _LONGEST_TERM
        or not text
        or (text[0].isdecimal() and text.replace(".", "").isdecimal())
    ):
        return False
    return " " not in text and (len(text) <= 3 or not text[1:].islower() or text[-1] == ".")


def defined_in(note: str) -> Iterator[Term]:
    """The terms of a note such as "HR, hazard ratio; n = number", or "a hazard ratio (HR)"."""
    for site in _LONG_THEN_SHORT.finditer(note):
        if term := _defined_at(site[1], site):
            yield term._replace(found="note", start=None)
    entries = [entry for entry in _LISTED.finditer(note) if is_term(entry[1])]
    for entry in entries:
        short, sign, meaning = entry.groups()
        if note[entry.end(3) : entry.end(3) + 1] in ("=", ":") or ", " in meaning:
            meaning = _NEXT_ENTRY.sub("", meaning)
        meaning = meaning.strip(" ,")
        meaning = meaning.partition(")")[0] if "(" not in meaning else meaning
        is_listed = len(entries) > 1 and note[entry.start() - 2 : entry.start()] in ("; ", ": ")
        is_plain = sign.strip() == "=" or sign.strip()[-1].isalpha() or (is_listed and sign != "; ")
        is_spelt = long_form(short, meaning.partition(", ")[0], is_whole=True)
        if (is_spelt or is_plain) and any(
            word.isalpha() and len(word) > 2 for word in _WORD.findall(meaning)
        ):
            yield Term(short, meaning, "note")


def long_form(short: str, before: str, is_whole: bool = False) -> str | None:
    """The words at the end of `before` that `short` abbreviates.

    Initials are tried first. Then, as in Schwartz and Hearst (2003), its letters are found from
    right to left, the first of them at the start of a word.
    """
    if not is_whole and (clause := _CLAUSE_END.match(before)):
        before = before[clause.end() :]
    if len(short) > 2 and short[-1] == "s" and short[-2].isupper():
        short = short[:-1]
    letters = [letter for letter in _folded(short) if letter.isalnum()]
    words = list(_WORD.finditer(before))[-min(len(letters) + 5, 2 * len(letters) + 1) :]
    if not letters or not words or (len(letters) < 2 and not is_whole):
        return None
    if is_whole:
        rest = iter(_folded(before))
        is_spelt = _folded(before[0]) == letters[0] and all(letter in rest for letter in letters)
        return before if is_spelt and len(before) > len(short) + 1 else None
    for kept in (words, [word for word in words if not _SMALL_WORD.fullmatch(word[0])]):
        if [_folded(word[0][0]) for word in kept[-len(letters) :]] == letters:
            return before[kept[-len(letters)].start() :]
    folded, at = _folded(before), len(before)
    for letter in reversed(letters[1:]):
        if (at := folded.rfind(letter, words[0].start(), at)) < 0:
            return None
    starts = (w for w in reversed(words) if w.start() < at and folded[w.start()] == letters[0])
    first = next((word for word in starts if not _SMALL_WORD.fullmatch(word[0].lower())), None)
    meaning = before[first.start() :] if first else ""
    return meaning if len(meaning) > len(short) + 1 and short not in meaning else None


def _folded(text: str) -> str:
    """In lower case and without accents, letter for letter."""
    if text.isascii():
        return text.lower()
    return "".join(unicodedata.normalize("NFD", letter)[0].lower()[0] for letter in text)


def _label_words(table: Table) -> dict[str, None]:
    """The words of the caption, heads and row labels, whole and in parts, in order."""
    rows = table.rows[: len(table.rows) - table.note_rows]
    heads = max(table.header_rows, 1)
    first = next((row[0] for row in rows[heads + 1 :][:1]), "")
    # A rank, or a group's name given once, leaves the labels to the second column.
    columns = max(table.header_columns, 1 if any(map(str.isalpha, first)) else 2)
    cells = [table.caption or "", *(cell for row in rows[:heads] for cell in row)]
    cells += [cell for row in rows[heads:] for cell in row[:columns]]
    words: dict[str, None] = {}
    for piece in dict.fromkeys(_PIECE.findall(" ".join(cells))):
        words[piece] = None
        if not piece.isalpha() and not piece.isdecimal():
            words |= dict.fromkeys(
                [*piece.split("/"), *_PART.findall(piece), *_WORD.findall(piece)]
            )
    words.pop("", None)
    return words
