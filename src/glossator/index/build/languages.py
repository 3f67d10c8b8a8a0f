"""A corpus's language is that of most of its documents."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from glossator.document import Document
from glossator.text.languages import evident_language, language_named
from glossator.text.tokens import tokenize

T = TypeVar("T")

_MOST_GUESSES = 16  # each stands for an equal share of the documents that declare no language
_OPENING = 2000  # characters of each


def count_languages(documents: Iterable[Document]) -> Counter[str]:
    """About how many of the documents are in each language."""
    counts: Counter[str] = Counter()
    undeclared = []
    for document in documents:
        if document.language and document.language.strip():
            counts[language_named(document.language).code] += 1
        elif document.text:
            undeclared.append(document.text[:_OPENING])
    sample = spread(undeclared, _MOST_GUESSES)
    guesses = [evident_language(tokenize(text)) for text in sample]
    if doubtful := [text for text, guess in zip(sample, guesses, strict=True) if not guess]:
        # Short texts, such as a glossary's, may tell their language only together.
        together = evident_language(tokenize("\n".join(doubtful)))
        guesses = [guess or together for guess in guesses]
    for guess, share in Counter(filter(None, guesses)).items():
        counts[guess.code] += round(share * len(undeclared) / len(sample))
    return counts


def commonest_language(counts: Counter[str]) -> str:
    """English wins a tie, and then the first code, so that the inputs' order doesn't matter."""
    return min(counts, key=lambda code: (-counts[code], code != "en", code), default="en")


def spread(items: Sequence[T], most: int) -> list[T]:
    """All the items, or `most` at even steps."""
    count = min(len(items), most)
    return [items[step * len(items) // count] for step in range(count)]
