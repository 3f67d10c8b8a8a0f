"""A context as a row of keys. The index gives such rows, and a query is one too."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from glossator.arrays import Ids
from glossator.index.keys import BLANK, Keys, keys_of
from glossator.index.numbering import tokenize_compiled
from glossator.text.contexts import MarkedTexts, TokenSpans
from glossator.text.languages import Language
from glossator.text.tokens import code_points

SIDE = 20  # terms on each side of an anchor, as in Pintér et al. 2013

# A row is a header and then terms: 2 * SIDE around a link or an unlinked mention of a name, and
# any number for a labelled text or the opening of the entry's own article.
LINK, MENTION, LABELLED_TEXT, ARTICLE = range(4)
KIND = 0
WORDS = 1  # four columns: the two words before the anchor and the two after, stop words too
MARKS = 5  # two columns: the punctuation just before a link and just after
SHAPES = 7  # two columns: how the words next to a link begin, as "A", "a" or "0"
HEADER = 9
# A placed row has, after its header, where its anchor or its whole text lies among `padded_terms`.
FIRST, LAST, PLACED_ROW = HEADER, HEADER + 1, HEADER + 2
PUNCTUATION = "\n!\"'(),-./:;?[]–—“”‘’"


@dataclass(frozen=True)
class KeyedTexts:
    """Texts with spans, in which every token has the key of its word and of its term."""

    marked: MarkedTexts
    text: str  # the texts, joined by line breaks, with two more at the end
    word_keys: Keys  # of each distinct word
    term_keys: Keys  # of each distinct word
    words: Keys  # of each token
    terms: Keys  # of each token

    @classmethod
    def of(
        cls, texts: Sequence[str], spans: Sequence[Sequence[Sequence[Any]]], language: Language
    ) -> KeyedTexts:
        marked = MarkedTexts.of(texts, spans, tokenize_compiled)
        tokens = marked.tokens
        words, terms = keys_of(tokens.words), keys_of(language.stems(tokens.words))
        return cls(
            marked,
            "\n".join([*texts, "\n"]),
            words,
            terms,
            words.take(tokens.ids),
            terms.take(tokens.ids),
        )

    def span_rows(self) -> Keys:
        """The context of each span."""
        return np.hstack([self.span_headers(), self.marked.around(self.terms, SIDE, BLANK)])

    def span_headers(self) -> Keys:
        rows = headers(LINK, self.marked, self.words)
        codes = code_points(self.text)
        rows[:, MARKS] = _marks(codes, self.marked.starts - 1, -1)
        rows[:, MARKS + 1] = _marks(codes, self.marked.ends, 1)
        initials = np.append(codes.take(self.marked.tokens.starts), np.uint32(ord(" ")))
        beside = np.stack([self.marked.firsts - 1, self.marked.lasts], axis=1)
        letters = initials[beside].view("U1")
        shapes = np.select([np.char.isupper(letters), np.char.isdigit(letters)], [*b"A0"], ord("a"))
        rows[:, SHAPES:HEADER] = shapes * (rows[:, WORDS + 1 : WORDS + 3] != BLANK)
        return rows


def headers(kind: int, spans: TokenSpans, words: Keys) -> Keys:
    """Those of the spans' contexts, without marks and shapes, from the keys of every token."""
    rows = np.zeros((len(spans.owners), HEADER), np.uint32)
    rows[:, KIND] = kind
    rows[:, WORDS:MARKS] = spans.around(words, 2, BLANK)
    return rows


def padded_terms(terms: Keys, bounds: Ids) -> Keys:
    """The texts' terms without stop words, and with `SIDE` blanks around each text."""
    kept = np.flatnonzero(terms != BLANK)
    return np.insert(terms.take(kept), kept.searchsorted(bounds).repeat(SIDE), BLANK)


def padded_places(terms: Keys, spans: TokenSpans) -> tuple[Ids, Ids]:
    """Where each span starts and ends among the `padded_terms`."""
    kept, padding = np.flatnonzero(terms != BLANK), SIDE * (spans.owners + 1)
    return kept.searchsorted(spans.firsts) + padding, kept.searchsorted(spans.lasts) + padding


def placed_rows(headers: Keys, firsts: Ids, lasts: Ids) -> Keys:
    return np.column_stack([headers, firsts.astype(np.uint32), lasts.astype(np.uint32)])


def _marks(codes: Keys, places: Ids, step: int) -> Keys:
    """The punctuation mark or line break at each place, or past one space; else a space."""
    found = codes[places + step * (codes[places] == ord(" "))]
    is_mark = np.isin(found, code_points(PUNCTUATION))
    return np.where(is_mark, found, np.uint32(ord(" ")))
