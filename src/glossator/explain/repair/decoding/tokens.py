"""The units that the decoder reads: words, numbers and single marks, with the gaps between."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.language.alphabet import LINE_END_HYPHEN, Spellings, plain
from glossator.explain.repair.language.lexicon import Lexicon, word_costs
from glossator.text.tokens import code_points, number_distinct

TOUCHING, SPACED, LINE_BREAK, APART = range(4)  # gaps; no reading reaches across the last
_BREAK = re.compile(rf"(?:{LINE_END_HYPHEN.pattern})(?=[^\W\d_])")
_HYPHENATED = 5.0  # the cost of a real hyphen at a line's end, against one that breaks a word
_COMMON, _RARE = 10.0, 15.0
_GUILLEMETS = re.compile(r"«(?<!\w«)[^«»]{1,600}»(?!\w)|»(?<!\w»)[^«»]{1,600}«(?!\w)")
_ALIKE = {'"“”„‘‚': '"', "—–": "—", "([": "(", ")]": ")", "£$€": "$"}
_MARK_CLASSES = {mark: name for marks, name in _ALIKE.items() for mark in marks}


@dataclass(frozen=True)
class Tokens:
    """Of several texts, joined by blank lines. A type is a distinct token, in its letter case."""

    text: str
    offsets: Ids  # of the texts
    starts: Ids
    ends: Ids
    gaps: Array  # before each token, and after the last
    types: Ids
    words: list[str]  # by type, without what belongs to print
    spellings: Spellings  # by type

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def owners(self) -> Ids:
        return self.offsets.searchsorted(self.starts, "right") - 1

    @cached_property
    def is_mark(self) -> Array:
        """By type."""
        return np.array([len(word) < 2 and not word.isalnum() for word in self.words], bool)

    @cached_property
    def is_title(self) -> Array:
        """By type, whether it begins with a capital."""
        return np.array([word[:1].isupper() for word in self.words], bool)

    @cached_property
    def opens_sentence(self) -> Array:
        is_stop = np.array([word in ".!?" for word in self.words], bool)[self.types]
        is_word = ~self.is_mark[self.types]
        stops = (np.append(True, is_stop[:-1]) | (self.gaps[:-1] == APART)).cumsum()
        opens = np.zeros(len(self), bool)
        opens[is_word] = np.diff(stops[is_word], prepend=0) > 0
        return opens

    def within(self, spans: Sequence[tuple[int, int]]) -> Array:
        """Whether each token overlaps one of these spans of the joined text."""
        starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
        return self.covered(self.ends.searchsorted(starts, "right"), self.starts.searchsorted(ends))

    def covered(self, firsts: Ids, lasts: Ids) -> Array:
        """Whether each token is in one of these runs."""
        opened, closed = (np.bincount(at, minlength=len(self) + 1) for at in (firsts, lasts))
        return np.asarray((opened - closed).cumsum()[:-1] > 0)

    def settings_of_marks(self) -> tuple[Ids, Ids, list[str]]:
        """Where the marks are, and the number and name of each one's setting.

        A setting such as "a, " is the mark between what it touches: a letter, a digit, a mark or
        white space. Guillemets are quotation marks only in pairs, since alone they are specks.
        """
        places = np.flatnonzero(self.is_mark[self.types])
        kinds = np.array([1 + word[:1].isalpha() + 2 * word.isdigit() for word in self.words], int)
        touched = np.append(kinds[self.types], 0)
        left = touched[places - 1] * (self.gaps[places] == TOUCHING)
        right = touched[places + 1] * (self.gaps[places + 1] == TOUCHING)
        quotes = [
            at for pair in _GUILLEMETS.finditer(self.text) for at in (pair.start(), pair.end() - 1)
        ]
        marks = np.where(np.isin(self.starts[places], quotes), len(self.words), self.types[places])
        cases, numbers = np.unique(marks * 16 + left * 4 + right, return_inverse=True)
        words = [*self.words, '"']
        names = [
            " .a0"[case >> 2 & 3]
            + _MARK_CLASSES.get(words[case >> 4], words[case >> 4])
            + " .a0"[case & 3]
            for case in cases.tolist()
        ]
        return places, numbers, names


def find_tokens(texts: Sequence[str], lexicon: Lexicon) -> Tokens:
    text = "\n\n".join(texts)
    offsets = np.cumsum([0, *(len(one) + 2 for one in texts)])
    codes = code_points(text)
    pieces = _pattern(codes, lexicon).split(text)
    edges = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    starts, ends, written = edges[:-1:2], edges[1::2], pieces[1::2]
    is_kept = np.ones(len(starts), bool)
    for first in reversed(_broken_words(text, starts, ends, written, lexicon)):
        ends[first], is_kept[first + 1 : first + 3] = ends[first + 2], False
        written[first] = text[starts[first] : ends[first]]
    types, distinct = number_distinct(written)
    is_used = np.bincount(types[is_kept], minlength=len(distinct)) > 0
    used, types = np.flatnonzero(is_used), (is_used.cumsum() - 1)[types[is_kept]]
    starts, ends = starts[is_kept], ends[is_kept]
    words = [plain(distinct[number]) for number in used.tolist()]
    gaps = _gaps(codes, starts, ends)
    return Tokens(text, offsets, starts, ends, gaps, types, words, lexicon.alphabet.spell(words))


def _pattern(codes: Array, lexicon: Lexicon) -> re.Pattern[str]:
    present = map(chr, np.unique(codes[codes >= 0x300]).tolist())
    marks = "".join(c for c in present if unicodedata.category(c)[0] == "M")
    word = rf"[^\W_]+(?:[{marks}]+[^\W_]*)*" if marks else r"[^\W_]+"
    if lexicon.language == "en":
        endings = r"(?:['’](?i:t|ll|re|ve|d|m|clock|am|er|all)\b)*"
        word = rf"(?:[OD]['’](?=[A-Z][a-z]))?{word}{endings}|['’](?<=\w.)[sS]\b"
    elif lexicon.elided:
        word = rf"(?i:{'|'.join(lexicon.elided)}|aujourd|quelqu)['’](?=[\w#\ufffd])|{word}"
    return re.compile(rf"({word}|\S)")


def _broken_words(
    text: str, starts: Ids, ends: Ids, written: list[str], lexicon: Lexicon
) -> list[int]:
    """The tokens that a line-end hyphen joins to the next word."""
    breaks = np.array([match.start() for match in _BREAK.finditer(text)], np.int64)
    firsts = starts.searchsorted(breaks) - 1
    firsts = firsts[(firsts >= 0) & (ends[firsts] == breaks)] if len(breaks) else firsts
    found = [first for first in firsts.tolist() if written[first][-1].isalpha()]
    halves = [(plain(written[first]).lower(), plain(written[first + 2]).lower()) for first in found]
    words = [word for head, tail in halves for word in (head, tail, head + tail)]
    costs, is_listed = (
        a.reshape(-1, 3) for a in word_costs(lexicon.costs, lexicon.alphabet.spell(words))
    )
    hyphens = np.array([written[first + 1] for first in found], str)
    apart = costs[:, 0] + costs[:, 1] + _HYPHENATED * (hyphens != "—")
    apart[(costs[:, :2].max(axis=1) < _COMMON) & (costs[:, 2] > _RARE)] = 0  # well-known
    is_joined = (costs[:, 2] < apart) | (hyphens == "\u00ad") | ~is_listed[:, :2].any(axis=1)
    return [first for first, joins in zip(found, is_joined.tolist(), strict=True) if joins]


def _gaps(codes: Array, starts: Ids, ends: Ids) -> Array:
    gaps = np.full(len(starts) + 1, APART, np.int8)
    widths, first = starts[1:] - ends[:-1], codes[ends[:-1]]
    line_ends = np.flatnonzero(codes == 10)
    lines = np.bincount(starts.searchsorted(line_ends), minlength=len(gaps))[1:-1]
    is_spaced = (widths == 1) & ((first == 32) | (first == 0xA0))
    gaps[1:-1] = np.select(
        [widths == 0, is_spaced, lines == 1], [TOUCHING, SPACED, LINE_BREAK], APART
    )
    return gaps
