"""The default method: letters, commonness and context, with fitted weights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from glossator.document import Document, Span
from glossator.explain.entries.answers import Answer, answers
from glossator.explain.entries.evidence import garbled_case, letters_in, lost_case
from glossator.explain.entries.model import fitted_weights, rank
from glossator.explain.entries.queries import Queries, by_document, make_queries
from glossator.explain.repair.detection import Detector, Suspect
from glossator.explain.word_gloss import WordGloss
from glossator.explain.words.excerpts import excerpted
from glossator.explain.words.readings import read_as, read_as_name
from glossator.explain.words.titles.evidence import LINK_FEATURES, Linked
from glossator.explain.words.titles.mentions import mentions_in
from glossator.explain.words.titles.model import titled
from glossator.index.store import Index


@dataclass(frozen=True)
class FittedMethod:
    index: Index
    uses_context: bool = True

    def marked(self, documents: Sequence[Document], detector: Detector) -> list[list[WordGloss]]:
        texts, spans = [d.text for d in documents], [d.spans or () for d in documents]
        glosses = [
            [
                read_as_name(answer, _gloss(text, span, answer, answer.is_sure))
                for span, answer in zip(own, found, strict=True)
            ]
            for text, own, found in zip(texts, spans, self.answers(texts, spans), strict=True)
        ]
        return _with_every_reading(documents, glosses, detector)

    def detected(
        self, texts: Sequence[str], suspects: Sequence[Sequence[Suspect]]
    ) -> list[list[WordGloss]]:
        words = [linked for own in self.as_links(texts, suspects) for linked in own]
        found = by_document(titled(self.index, words, self._model), suspects)
        return [
            [
                _gloss(text, Span(suspect.start, suspect.end), *answer)
                for suspect, answer in zip(own, some, strict=True)
            ]
            for text, own, some in zip(texts, suspects, found, strict=True)
        ]

    def as_links(
        self, texts: Sequence[str], suspects: Sequence[Sequence[Suspect]]
    ) -> list[list[list[Linked]]]:
        """For each suspect of each text, its mentions with their answers if they were marked."""
        mentions = mentions_in(self.index, texts, suspects)
        flat = [[mention for some in own for mention in some] for own in mentions]
        found = self.answers(
            [own[0].text if own else "" for own in flat], [[m.span for m in own] for own in flat]
        )
        return [
            by_document(map(Linked, flat[number], found[number]), own)
            for number, own in enumerate(mentions)
        ]

    def answers(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> list[list[Answer]]:
        portions = make_queries(texts, spans, self.index.language)
        return by_document((one for queries in portions for one in self._answers(queries)), spans)

    @property
    def _model(self) -> str:
        return "garbled" if self.uses_context else "letters"

    def _answers(self, queries: Queries) -> list[Answer]:
        index = self.index
        is_lost = np.array([self.uses_context and not letters_in(t) for t in queries.written])
        found = {}
        if len(asked := np.flatnonzero(~is_lost)):
            case = garbled_case(index, queries, asked, cued=self.uses_context)
            ranking = rank(case, fitted_weights(self._model), LINK_FEATURES)
            found[False] = answers(index, queries, ranking)
        if len(asked := np.flatnonzero(is_lost)):
            case = lost_case(index, queries, asked)
            found[True] = answers(index, queries, rank(case, fitted_weights("lost")))
        chosen = [found[lost][query] for query, lost in enumerate(is_lost.tolist())]
        return chosen if self.uses_context else [replace(one, evidence=()) for one in chosen]


def _gloss(text: str, span: Span, answer: Answer, is_sure: bool) -> WordGloss:
    gloss = answer.gloss(text, span, named=is_sure)
    return replace(gloss, title_probability=answer.probability) if answer.candidates else gloss


def _with_every_reading(
    documents: Sequence[Document], glosses: list[list[WordGloss]], detector: Detector
) -> list[list[WordGloss]]:
    """A word that names no entry still has a reading."""
    unread = [[Span(g.start, g.end) for g in own if g.reading is None] for own in glosses]
    needy = [number for number, own in enumerate(unread) if own]
    excerpts = [excerpted(documents[n], unread[n]) for n in needy]
    read = detector.read(excerpts, [unread[n] for n in needy])
    suspects = (suspect for own in read for suspect in own)
    return [[g if g.reading else read_as(next(suspects), g) for g in own] for own in glosses]
