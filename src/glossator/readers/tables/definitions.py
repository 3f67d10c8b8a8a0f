"""Where text defines an abbreviation: "hazard ratio (HR)", "HR, hazard ratio", "W = Wins"."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from glossator.document import Term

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
_UNPUNCTUATED = re.compile(r"(?:\A|(?<=[.;,] ))([A-Z][A-Z\d]{1,5}) ([^\W\d][^,;.]{4,80})")
_NEXT_ENTRY = re.compile(r"(?:,| and) (?:\S*[A-Z]\S*[A-Z\d]\S*(?:,.*)?|\S{1,2}, .*|\S{1,12} ?)\Z")
_LAST_PIECE = re.compile(r"(?<![^\s(,;:])([^\s(),;:]{1,12}) ?\Z")
_WORD = re.compile(r"[^\W_]+")
_ASIDE = re.compile(r"\(([a-z]{4,})\)")
_CLAUSE_END = re.compile(r".*(?:[.;:!?] |[\n\t()\[\]])", re.DOTALL)
_SMALL_WORD = re.compile(r"an?|and|a[st]|by|for|from|i[ns]|o[fnr]|the|to|was|were|with")
_REACH = 160  # characters before a short form in which its long form is sought
_LONGEST_TERM = 12

Site = re.Match[str]


def find_sites(text: str) -> dict[str, list[Site]]:
    """Where each short form may be defined. `defined_at` tells whether it is."""
    sites = defaultdict(list)
    for pattern in (_LONG_THEN_SHORT, _KEY_LINE):
        for site in pattern.finditer(text):
            sites[site[1]].append(site)
    for pattern in (_SHORT_THEN_LONG, _EQUATED):
        for site in pattern.finditer(text):
            start = site.start()
            if short := _LAST_PIECE.search(text, max(start - _LONGEST_TERM - 1, 0), start):
                sites[short[1]].append(site)
    return {short: sorted(found, key=re.Match.start) for short, found in sites.items()}


def defined_at(short: str, site: Site) -> Term | None:
    if site.re is _LONG_THEN_SHORT:
        start = max(site.start() - _REACH, 0)
        before = site.string[start : site.start()].rstrip(" ”\"’'")
        meaning = long_form(short, before)
        # In a cell, "Geiger (GER)" is a name and a country, and only by chance a match.
        is_cell = "\t" in before.rpartition("\n")[2] or site.string.startswith("\t", site.end())
        if not meaning or (is_cell and not _opens_words(short, meaning)):
            return None
        return Term(short, meaning, "text", start + len(before) - len(meaning))
    group = site.lastindex or 0
    meaning = site[group].strip()
    if site.re is _EQUATED:
        is_words = meaning.replace(" ", "").replace("-", "").replace("/", "").isalpha()
        is_meant = is_words and is_term(short) and meaning[0].lower() in short.lower()
    else:
        is_meant = long_form(short, meaning) == meaning
    return Term(short, meaning, "text", site.start(group)) if is_meant else None


def _opens_words(short: str, meaning: str) -> bool:
    """Whether each of its letters begins a word, or follows the one before it in that word."""
    reached = {""}  # the beginnings of the short form that the words so far can spell
    letters = "".join(_letters(short))
    for word in _WORD.findall(_folded(meaning)):
        reached |= {
            done + word[:size]
            for done in reached
            for size in range(1, len(word) + 1)
            if letters.startswith(done + word[:size])
        }
    return letters in reached


def is_term(text: str) -> bool:
    """Whether it looks like an abbreviation or a symbol, and not like a word or a number."""
    if not 0 < len(text) <= _LONGEST_TERM or " " in text or text.replace(".", "").isdecimal():
        return False
    return len(text) <= 3 or not text[1:].islower() or text[-1] == "."


def defined_in(note: str) -> Iterator[Term]:
    """The terms of a note such as "HR, hazard ratio; n = number", or "a hazard ratio (HR)"."""
    for site in _LONG_THEN_SHORT.finditer(note):
        if term := defined_at(site[1], site):
            yield term._replace(found="note", start=None)
    pairs = [pair for pair in _UNPUNCTUATED.findall(note) if long_form(*pair) == pair[1]]
    if len(pairs) > 1:  # "WE West Europe, CE Central Europe"
        yield from (Term(short, meaning, "note") for short, meaning in pairs)
    entries = [entry for entry in _LISTED.finditer(note) if is_term(entry[1])]
    for entry in entries:
        short, sign, meaning = entry.groups()
        if note[entry.end(3) : entry.end(3) + 1] in ("=", ":") or ", " in meaning:
            meaning = _NEXT_ENTRY.sub("", meaning)
        meaning = (meaning if "(" in meaning else meaning.partition(")")[0]).strip(" ,")
        is_listed = len(entries) > 1 and note[entry.start() - 2 : entry.start()] in ("; ", ": ")
        is_said = sign.strip() == "=" or sign.strip()[-1].isalpha() or (is_listed and sign != "; ")
        is_meant = (is_said and meaning[0].isalpha()) or _spells(short, meaning.partition(", ")[0])
        if is_meant and any(word.isalpha() and len(word) > 2 for word in _WORD.findall(meaning)):
            yield Term(short, meaning, "note")


def _letters(short: str) -> list[str]:
    is_plural = len(short) > 2 and short[-1] == "s" and short[-2].isupper()
    return [letter for letter in _folded(short[:-1] if is_plural else short) if letter.isalnum()]


def _spells(short: str, meaning: str) -> bool:
    """Whether the meaning opens with the short form's first letter, and has the rest in order."""
    letters, folded = _letters(short), _folded(meaning)
    rest = iter(folded)
    is_longer = len(meaning) > len(short) + 1
    return is_longer and letters[:1] == [folded[0]] and all(letter in rest for letter in letters)


def long_form(short: str, before: str) -> str | None:
    """The words at the end of `before` that `short` abbreviates.

    Initials are tried first. Then, as in Schwartz and Hearst (2003), its letters are found from
    right to left, the first of them at the start of a word.
    """
    # The brackets in "other income (expense), net" end no clause.
    if clause := _CLAUSE_END.match(_ASIDE.sub(r" \1 ", before) if ")" in before else before):
        before = before[clause.end() :]
    letters = _letters(short)
    words = list(_WORD.finditer(before))[-min(len(letters) + 5, 2 * len(letters) + 1) :]
    if len(letters) < 2 or not words:
        return None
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
