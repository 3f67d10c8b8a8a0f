"""What every segmenter shares: a text as units of terms going in, spans and a curve coming out."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids
from glossator.document import Span
from glossator.text.tokens import tokenize

Curve = NDArray[np.float64]

# The sentence splitter never breaks inside quotation marks, but a topic can change there.
_FULL_STOP = re.compile(r"[.!?](?:(?<=[a-z]{4}.)\s++(?=[A-Z])|(?<=\s.)\s++(?![.!?]|$))")
_RUN_ON = 150  # tokens; a longer sentence is taken for text without punctuation
_PIECE = 20  # tokens


@dataclass(frozen=True, slots=True)
class Segmentation:
    """A text cut by topic, with the curve that shows why."""

    spans: tuple[Span, ...] = ()  # in order, without the white space between them
    positions: tuple[int, ...] = ()  # the offsets of the gaps that were weighed
    coherence: tuple[float, ...] = ()  # at each gap, from 0 to 1; low where the topic changes


class Segmenter(Protocol):
    def segment(self, text: str, language: str | None = None) -> Segmentation:
        """The language is guessed if not given. Only a blank text has no segment."""
        ...


@dataclass(frozen=True)
class Prose:
    """A text's tokens, and the offsets at which its sentences and paragraphs begin."""

    text: str
    token_starts: Ids
    term_ids: Ids  # of each token; STOP for a stop word
    vocabulary: int
    sentence_starts: Ids
    paragraph_starts: Ids

    @classmethod
    def from_text(cls, text: str, language: str | None) -> Prose:
        from glossator.text.languages import language_of
        from glossator.text.sentences import paragraph_spans, sentence_spans

        tokens = tokenize(text)
        tongue = language_of(tokens, language)
        terms = tongue.terms(tokens)
        paragraphs, sentences = (
            np.array([span.start for span in spans], np.intp)
            for spans in (paragraph_spans(text), sentence_spans(text, tongue.code))
        )
        stops = np.array([match.end() for match in _FULL_STOP.finditer(text)], np.intp)
        sentences = np.unique(np.concatenate([sentences, paragraphs, stops]))
        sentences = _break_run_ons(sentences, tokens.starts)
        return cls(text, tokens.starts, terms.ids, len(terms.terms), sentences, paragraphs)

    def token_bounds(self, unit_starts: Ids) -> Ids:
        """The first token of each unit, and the number of tokens last."""
        return np.append(self.token_starts.searchsorted(unit_starts), len(self.token_starts))

    def cut(self, cuts: Ids, gaps: Ids, coherence: Curve) -> Segmentation:
        spans = []
        for start, end in pairwise([0, *cuts.tolist(), len(self.text)]):
            piece = self.text[start:end]
            if stripped := piece.strip():
                start += len(piece) - len(piece.lstrip())
                spans.append(Span(start, start + len(stripped)))
        return Segmentation(tuple(spans), tuple(gaps.tolist()), tuple(coherence.tolist()))


def _break_run_ons(sentence_starts: Ids, token_starts: Ids) -> Ids:
    bounds = np.append(token_starts.searchsorted(sentence_starts), len(token_starts))
    pieces = [
        token_starts[bounds[i] + _PIECE : bounds[i + 1] - _PIECE // 2 : _PIECE]
        for i in np.flatnonzero(np.diff(bounds) > _RUN_ON)
    ]
    return np.sort(np.concatenate([sentence_starts, *pieces]))
