"""Where a text's paragraphs and sentences lie."""

from __future__ import annotations

import re

import sentencex

from glossator.document import Span

_LINE = r"\S(?:.*\S)?"
_PARAGRAPH = re.compile(rf"{_LINE}(?>(?:[^\S\n]*+\n[^\S\n]*+{_LINE})*)")


def paragraph_spans(text: str) -> list[Span]:
    """The stretches between blank lines, without the white space around them."""
    if "\r" in text:
        text = text.replace("\r\n", " \n").replace("\r", "\n")
    return list(map(Span._make, map(re.Match.span, _PARAGRAPH.finditer(text))))


def sentence_spans(text: str, language: str = "en") -> list[Span]:
    """The sentences, without the white space around them."""
    spans, end = [], 0
    # The splitter takes UTF-8, which can't hold a lone surrogate.
    text = text.encode(errors="replace").decode()
    for piece in sentencex.segment(language, text):
        if (sentence := piece.strip()) and (start := text.find(sentence, end)) >= 0:
            end = start + len(sentence)
            spans.append(Span(start, end))
    return spans
