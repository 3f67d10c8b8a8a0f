"""A context as a row of keys. The index stores such rows, and a query is one too."""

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
        rows = context_rows(LINK, self.marked, self.words, self.terms)
        codes = code_points(self.text)
        rows[:, MARKS] = _marks(codes, self.marked.starts - 1, -1)
        rows[:, MARKS + 1] = _marks(codes, self.marked.ends, 1)
        initials = np.append(codes.take(self.marked.tokens.starts), np.uint32(ord(" ")))
        beside = np.stack([self.marked.firsts - 1, self.marked.lasts], axis=1)
        letters = initials[beside].view("U1")
        shapes = np.select([np.char.isupper(letters), np.char.isdigit(letters)], [*b"A0"], ord("a"))
        rows[:, SHAPES:HEADER] = shapes * (rows[:, WORDS + 1 : WORDS + 3] != BLANK)
        return rows

    def text_row(self, number: int, kind: int, most: int | None = None) -> Keys:
        """One whole text, or its first `most` terms, as a context."""
        terms = self.terms[self.marked.bounds[number] : self.marked.bounds[number + 1]]
        header = np.zeros(HEADER, np.uint32)
        header[KIND] = kind
        return np.concatenate([header, terms[terms != BLANK][:most]])


def context_rows(kind: int, spans: TokenSpans, words: Keys, terms: Keys) -> Keys:
    """The spans' contexts, without marks and shapes, from the keys of every token."""
    rows = np.zeros((len(spans.owners), HEADER + 2 * SIDE), np.uint32)
    rows[:, KIND] = kind
    rows[:, WORDS:MARKS] = spans.around(words, 2, BLANK)
    rows[:, HEADER:] = spans.around(terms, SIDE, BLANK)
    return rows


def _marks(codes: Keys, places: Ids, step: int) -> Keys:
    """The punctuation mark or line break at each place, or past one space; else a space."""
    found = codes[places + step * (codes[places] == ord(" "))]
    is_mark = np.isin(found, code_points("\n!\"'(),-./:;?[]–—“”‘’"))
    return np.where(is_mark, found, np.uint32(ord(" ")))
