"""Spans to be explained, with what surrounds each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids
from glossator.document import Document
from glossator.errors import InputError
from glossator.index.keys import BLANK, Keys
from glossator.index.profiles import nearness
from glossator.index.rows import KeyedTexts
from glossator.text.languages import Language

T = TypeVar("T")

REACH = 60  # terms read on each side of a span
REACH_WEIGHTS = nearness(REACH)
_AT_ONCE = 1000


@dataclass(frozen=True)
class Queries:
    """Every field but `keyed` and `outside` has a row for each span."""

    keyed: KeyedTexts
    outside: NDArray[np.int64]  # text << 32 | term, sorted, for the tokens that are in no span
    written: list[str]
    owners: Ids
    rows: Keys  # the context as the index would store it
    places: Ids  # the tokens of the terms within reach, or -1
    terms: Keys  # the keys of those terms

    def __len__(self) -> int:
        return len(self.written)

    def word_at(self, token: int) -> str:
        tokens = self.keyed.marked.tokens
        return self.keyed.text[tokens.starts[token] : tokens.ends[token]]


def make_queries(
    texts: Sequence[str], spans: Sequence[Sequence[Sequence[Any]]], language: Language
) -> Iterator[Queries]:
    """The texts' spans in order, in portions that keep the working memory small."""
    if not any(spans):
        return
    texts = [text if own else "" for text, own in zip(texts, spans, strict=True)]
    keyed = KeyedTexts.of(texts, spans, language)
    marked = keyed.marked
    is_term = keyed.terms != BLANK
    text_of_token = np.arange(len(texts)).repeat(np.diff(marked.bounds))
    outside = np.sort((text_of_token << 32 | keyed.terms)[is_term & ~marked.covered()])
    rows = keyed.span_rows()
    places = marked.around(
        np.where(is_term, np.arange(len(is_term), dtype=np.int32), -1), REACH, -1
    )
    terms = np.append(keyed.terms, np.uint32(BLANK))
    for first in range(0, len(rows), _AT_ONCE):
        part = slice(first, first + _AT_ONCE)
        edges = zip(marked.starts[part].tolist(), marked.ends[part].tolist(), strict=True)
        written = [keyed.text[start:end] for start, end in edges]
        yield Queries(
            keyed,
            outside,
            written,
            marked.owners[part],
            rows[part],
            places[part],
            terms[places[part]],
        )


def check_spans(document: Document, spans: Iterable[Sequence[Any]]) -> None:
    for start, end, *_ in spans:
        if not 0 <= start <= end <= len(document.text):
            raise InputError(
                document.source,
                f"the span [{start}, {end}] is outside its text of {len(document.text)} characters;"
                " offsets count code points from 0, with the end excluded",
            )


def by_document(items: Iterator[T], spans: Sequence[Sequence[object]]) -> list[list[T]]:
    """One item for each span, in a list for each document."""
    return [list(islice(items, len(own))) for own in spans]
