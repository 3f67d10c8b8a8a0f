"""Which documents are decoded together: those of one language, up to a size."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from glossator.document import Document, Span
from glossator.explain.repair.language.lexicon import lexicon_of
from glossator.explain.repair.language.vocabulary import Vocabulary
from glossator.text.languages import language_named, language_of
from glossator.text.tokens import tokenize

if TYPE_CHECKING:
    from glossator.index.store import Index

MOST_AT_ONCE = 4_200_000  # characters; bounds memory
_REACH = 10_000  # characters in which a gap to cut at is sought
_OPENING = 3000  # characters that tell the language


@dataclass(frozen=True)
class Piece:
    """A document, or a part of a very long one."""

    number: int
    document: Document
    start: int
    end: int
    marked: Sequence[Span] = ()


def groups_of(
    documents: Mapping[int, Document], index: Index | None, names: Sequence[str] = (),
    marked: Sequence[Sequence[Span]] | None = None,
) -> Iterator[tuple[list[Piece], Vocabulary]]:  # fmt: skip
    """The numbered documents by language, in their order, in groups of bounded size."""
    by_language: dict[str, list[Piece]] = {}
    for number, document in documents.items():
        if document.text.strip():
            pieces = _pieces(number, document, marked[number] if marked else ())
            by_language.setdefault(language_of_document(document, index), []).extend(pieces)
    for language, own in by_language.items():
        is_usable = index is not None and index.language.code == language
        vocabulary = Vocabulary(lexicon_of(language), index if is_usable else None, names)
        first = size = 0
        for last, piece in enumerate(own):
            size += piece.end - piece.start
            if size > MOST_AT_ONCE:
                yield own[first:last], vocabulary
                first, size = last, piece.end - piece.start
        yield own[first:], vocabulary


def language_of_document(document: Document, index: Index | None) -> str:
    if document.language and document.language.strip():
        return language_named(document.language).code
    if index is not None:
        return index.language.code
    return language_of(tokenize(document.text[:_OPENING])).code


def _pieces(number: int, document: Document, marked: Sequence[Span]) -> list[Piece]:
    spans = stretches(document.text, MOST_AT_ONCE)
    return [Piece(number, document, start, end, marked) for start, end in spans]


def stretches(text: str, size: int) -> Iterator[Span]:
    """The text in parts of at most `size` characters, cut at the best gap near each one's end."""
    start, reach = 0, min(size // 2, _REACH)
    while start < len(text):
        end = min(start + size, len(text))
        if end < len(text):
            cuts = (text.rfind(gap, end - reach, end) for gap in ("\n\n", ". ", " "))
            end = next((cut + 1 for cut in cuts if cut > start), end)
        if text[start:end].strip():
            yield Span(start, end)
        start = end
