"""The word job with no index: the documents explain each other's garbled words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from glossator.arrays import Ids
from glossator.document import Document
from glossator.explain.repair.detection import Detector, Suspect
from glossator.explain.word_gloss import Candidate, WordGloss
from glossator.text.languages import language_of
from glossator.text.sentences import sentence_spans
from glossator.text.tokens import tokenize, tokenize_all

_REACH = 240  # characters on each side of a word, within which its sentence is sought
_LONE_LINE_BREAK = re.compile(r"(?<![\r\n])(?:\r\n?+|\n)(?![\r\n])")
_COMPARED = 5  # occurrences of the clean word
_MOST_EVIDENCE = 5
_MOST_GUESSES = 5
_MOST_VOTES = 2000


def explain_without_index(
    documents: Sequence[Document], detector: Detector | None = None
) -> list[list[WordGloss]]:
    """A gloss for each given span of each document, or else for each garbled word in it.

    The title is the clean word, and the summary is a sentence of the same document that holds it.
    The documents lend each other words, but never sentences.
    """
    detector = detector or Detector()
    suspects = detector.read(documents, [document.spans or () for document in documents])
    if any(document.spans is None for document in documents):
        for number, found in enumerate(detector.detect(documents)):
            if documents[number].spans is None:
                suspects[number] = found
    concordance = _Concordance(documents)
    return [[_gloss(concordance, n, s) for s in found] for n, found in enumerate(suspects)]


def _gloss(concordance: _Concordance, number: int, suspect: Suspect) -> WordGloss:
    start, end = suspect.start, suspect.end
    text = concordance.documents[number].text[start:end]
    readings = suspect.readings
    if not any(map(str.isalnum, text)):
        readings = concordance.fillers(number, start, end)
    if not readings:
        return WordGloss(start, end, text)
    summary, evidence = concordance.example(readings[0][0], number, start, end)
    candidates = tuple(
        Candidate(word, probability, word, summary=None if rank else summary)
        for rank, (word, probability) in enumerate(readings)
    )
    title = suspect.reading
    gloss = WordGloss(start, end, text, title, title, None, title and summary, candidates, evidence)
    probability = readings[0][1]
    return replace(
        gloss, reading_probability=probability if title else None, title_probability=probability
    )


class _Concordance:
    """Where each word of the documents occurs."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        texts = [document.text for document in documents]
        self._tokens, self._offsets, self._bounds = tokenize_all(texts)
        self._numbers = {word: number for number, word in enumerate(self._tokens.words)}
        self._order = self._tokens.ids.argsort(kind="stable")
        self._firsts = np.append(0, np.bincount(self._tokens.ids).cumsum())
        self._sentences: dict[int, str] = {}

    def example(
        self, reading: str, number: int, start: int, end: int
    ) -> tuple[str | None, tuple[str, ...]]:
        """Another of the document's sentences with the reading, and the words that the two share.

        Of the nearest few occurrences, the one with the most such words is taken. A stop word
        needs no example.
        """
        if reading.lower() in self._stop_words:
            return None, ()
        first, last = self._tokens_of(number, start, end)
        places = self._occurrences(reading.lower())
        places = places[slice(*places.searchsorted(self._bounds[number : number + 2]))]
        middle = int(places.searchsorted(first))
        nearby = places[max(0, middle - _COMPARED) : middle + _COMPARED].tolist()
        others = sorted((p for p in nearby if not first <= p < last), key=lambda p: abs(p - first))
        if not others:
            return None, ()
        own = [word for word in self._around(first, number) if word != self._tokens.ids[others[0]]]
        shared = {
            place: set(self._around(place, number)).intersection(own)
            for place in others[:_COMPARED]
        }
        best = max(shared, key=lambda place: len(shared[place]))
        evidence = [self._tokens.words[word] for word in dict.fromkeys(own) if word in shared[best]]
        return self._sentence(best), tuple(evidence[:_MOST_EVIDENCE])

    def fillers(self, number: int, start: int, end: int) -> tuple[tuple[str, float], ...]:
        """Guesses at a word wholly lost: those that stand beside its neighbours elsewhere."""
        first, last = self._tokens_of(number, start, end)
        before, after = self._beside(number, first - 1, 1), self._beside(number, last, -1)
        words, votes = np.unique(np.append(before, after), return_inverse=True)
        lefts, rights = (
            np.bincount(v, minlength=len(words)) for v in np.split(votes, [len(before)])
        )
        scores = (lefts + 0.1) * (rights + 0.1)
        # Most lost words occur beside neither neighbour, so the guesses share under half.
        total = 2 * scores.sum() + 2
        best = np.argsort(-scores, kind="stable")[:_MOST_GUESSES]
        return tuple((self._tokens.words[words[i]], float(scores[i] / total)) for i in best)

    def _beside(self, number: int, neighbour: int, step: int) -> Ids:
        """The words that stand `step` from the other occurrences of a document's token."""
        ids = self._tokens.ids
        if not self._bounds[number] <= neighbour < self._bounds[number + 1]:
            return ids[:0]
        places = self._places(int(ids[neighbour]))[:_MOST_VOTES]
        places = places[places != neighbour] + step
        return np.asarray(ids[places[(places >= 0) & (places < len(ids))]])

    def _owner(self, place: int) -> int:
        return int(self._bounds.searchsorted(place, "right")) - 1

    def _tokens_of(self, number: int, start: int, end: int) -> tuple[int, int]:
        tokens, offset = self._tokens, self._offsets[number]
        first = tokens.ends.searchsorted(offset + start, "right")
        return int(first), int(tokens.starts.searchsorted(offset + end))

    def _places(self, word: int) -> Ids:
        return self._order[self._firsts[word] : self._firsts[word + 1]]

    def _occurrences(self, phrase: str) -> Ids:
        words = [phrase]
        if phrase not in self._numbers and not phrase.isalnum():
            parts = tokenize(phrase)
            words = [parts.words[i] for i in parts.ids]
        if not words or any(word not in self._numbers for word in words):
            return self._order[:0]
        places = self._places(self._numbers[words[0]])
        for shift, word in enumerate(words[1:], 1):
            places = places[
                self._tokens.ids.take(places + shift, mode="clip") == self._numbers[word]
            ]
        return places

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        return language_of(self._tokens, self.documents[0].language).stop_words

    @cached_property
    def _is_telling(self) -> list[bool]:
        return [len(word) > 2 and word not in self._stop_words for word in self._tokens.words]

    def _around(self, place: int, number: int) -> list[int]:
        """The words of a document near a place, without the stop words."""
        first = max(self._bounds[number], place - 12)
        last = min(self._bounds[number + 1], place + 13)
        return [word for word in self._tokens.ids[first:last].tolist() if self._is_telling[word]]

    def _sentence(self, place: int) -> str:
        if place not in self._sentences:
            number = self._owner(place)
            document = self.documents[number]
            at = int(self._tokens.starts[place] - self._offsets[number])
            self._sentences[place] = _sentence_at(document, at)
        return self._sentences[place]


def _sentence_at(document: Document, at: int) -> str:
    """The sentence that holds an offset, on one line, with "…" where a long one is cut."""
    start, end = max(0, at - _REACH), at + _REACH
    window = document.text[start:end]
    if not document.passages:  # in plain text and scans, lines end anywhere
        window = _LONE_LINE_BREAK.sub(lambda match: " " * len(match[0]), window)
    spans = sentence_spans(window, (document.language or "en")[:2].lower())
    first, last = next(((a, b) for a, b in spans if a <= at - start < b), (0, len(window)))
    words = window[first:last].split()
    if start and not window[:first].strip() and len(words) > 1:
        words[0] = "…"
    if end < len(document.text) and not window[last:].strip() and len(words) > 1:
        words[-1] = "…"
    return " ".join(words)
