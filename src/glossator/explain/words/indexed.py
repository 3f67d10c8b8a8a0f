"""The word job when there is an index."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from glossator.document import Document, Span
from glossator.explain.entries.answers import Answer, answers
from glossator.explain.entries.evidence import garbled_case, letters_in, lost_case
from glossator.explain.entries.model import fitted_weights, rank
from glossator.explain.entries.queries import Queries, by_document, make_queries
from glossator.explain.repair.detection import Detector, Suspect
from glossator.explain.word_gloss import WordGloss
from glossator.explain.words.readings import in_view_of, reading_of
from glossator.explain.words.surroundings import answers_in_names
from glossator.index.store import Index
from glossator.named import make_variant
from glossator.rank.classifiers import CLASSIFIERS, Classifier


class IndexedWords:
    def __init__(
        self, index: Index, method: str | Classifier, detector: Detector | None = None
    ) -> None:
        self._detector = detector or Detector(index)
        self._index, self._uses_context = index, method != "letters"
        self._classifier = method if isinstance(method, Classifier) else None
        if isinstance(method, str) and method not in ("auto", "letters"):
            self._classifier = make_variant("method", method, CLASSIFIERS)

    def explain(self, documents: Sequence[Document]) -> list[list[WordGloss]]:
        given = iter(self._given([d for d in documents if d.spans is not None]))
        found = iter(self._found([d for d in documents if d.spans is None]))
        return [next(found if document.spans is None else given) for document in documents]

    def _given(self, documents: list[Document]) -> list[list[WordGloss]]:
        texts, spans = [d.text for d in documents], [d.spans or () for d in documents]
        glosses = [
            [self._gloss(text, *pair) for pair in zip(own, found, strict=True)]
            for text, own, found in zip(texts, spans, self._answers(texts, spans), strict=True)
        ]
        if self._classifier is not None:
            return glosses
        # A word that names no entry still has a reading.
        unread = [[Span(g.start, g.end) for g in own if g.reading is None] for own in glosses]
        needy = [number for number, own in enumerate(unread) if own]
        read = self._detector.read([documents[n] for n in needy], [unread[n] for n in needy])
        for number, suspects in zip(needy, map(iter, read), strict=True):
            glosses[number] = [
                gloss if gloss.reading else replace(gloss, reading=next(suspects).reading)
                for gloss in glosses[number]
            ]
        return glosses

    def _found(self, documents: list[Document]) -> list[list[WordGloss]]:
        glosses: list[list[WordGloss]] = [[] for _ in documents]
        for number, suspect, answer, in_name in self.detected(documents):
            text, span = documents[number].text, Span(suspect.start, suspect.end)
            if self._classifier is None:
                answer = in_view_of(suspect, text[slice(*span)], answer, in_name=in_name)
            gloss = self._gloss(text, span, answer)
            if suspect.reading and not (gloss.title and gloss.reading):
                gloss = replace(gloss, reading=suspect.reading)
            glosses[number].append(gloss)
        return glosses

    def detected(self, documents: list[Document]) -> Iterator[tuple[int, Suspect, Answer, bool]]:
        """Each one's document, its answer if it were marked, and whether that is a phrase's."""
        texts, suspects = [d.text for d in documents], self._detector.detect(documents)
        spans = [[Span(suspect.start, suspect.end) for suspect in own] for own in suspects]
        is_ours = self._classifier is None
        named = answers_in_names(self._index, texts, spans, self._answers) if is_ours else {}
        for number, found in enumerate(self._answers(texts, spans)):
            for span, suspect, alone in zip(spans[number], suspects[number], found, strict=True):
                yield number, suspect, named.get((number, span), alone), (number, span) in named

    def _answers(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> list[list[Answer]]:
        portions = make_queries(texts, spans, self._index.language)
        return by_document((one for queries in portions for one in self._answer(queries)), spans)

    def _answer(self, queries: Queries) -> list[Answer]:
        index = self._index
        if self._classifier is not None:
            from glossator.explain.entries.paper import rank_by_scores, word_scores

            ranking = rank_by_scores(word_scores(index, queries, self._classifier))
            return answers(index, queries, ranking)
        is_lost = np.array([self._uses_context and not letters_in(t) for t in queries.written])
        found = {}
        if len(asked := np.flatnonzero(~is_lost)):
            case = garbled_case(index, queries, asked, cued=self._uses_context)
            weights = fitted_weights("garbled" if self._uses_context else "letters")
            found[False] = answers(index, queries, rank(case, weights))
        if len(asked := np.flatnonzero(is_lost)):
            case = lost_case(index, queries, asked)
            found[True] = answers(index, queries, rank(case, fitted_weights("lost")))
        return [found[lost][query] for query, lost in enumerate(is_lost.tolist())]

    def _gloss(self, text: str, span: Span, answer: Answer) -> WordGloss:
        written = text[slice(*span)]
        gloss = WordGloss(
            *span,
            written,
            reading=reading_of(written, answer),
            candidates=answer.candidates,
            evidence=answer.evidence if self._uses_context else (),
        )
        # The paper's methods have no calibrated probability, and always name their winner.
        if answer.candidates and (answer.is_sure or self._classifier is not None):
            best = answer.candidates[0]
            return replace(gloss, title=best.title, url=best.url, summary=best.summary)
        return gloss
