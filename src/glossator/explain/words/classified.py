"""The word paper's methods: a classifier of contexts, which ignores the word's letters."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from glossator.document import Document, Span
from glossator.explain.entries.answers import answers
from glossator.explain.entries.queries import by_document, make_queries
from glossator.explain.repair.detection import Detector, Suspect
from glossator.explain.word_gloss import WordGloss
from glossator.index.store import Index
from glossator.rank.classifiers import Classifier


@dataclass(frozen=True)
class ClassifierMethod:
    """It has no calibrated probability, and always names its winner."""

    index: Index
    classifier: Classifier

    def marked(self, documents: Sequence[Document], detector: Detector) -> list[list[WordGloss]]:
        return self._glosses([d.text for d in documents], [d.spans or () for d in documents])

    def detected(
        self, texts: Sequence[str], suspects: Sequence[Sequence[Suspect]]
    ) -> list[list[WordGloss]]:
        return self._glosses(texts, [[Span(one.start, one.end) for one in own] for own in suspects])

    def _glosses(
        self, texts: Sequence[str], spans: Sequence[Sequence[Span]]
    ) -> list[list[WordGloss]]:
        from glossator.explain.entries.paper import rank_by_scores, word_scores

        index = self.index
        found = (
            answer
            for queries in make_queries(texts, spans, index.language)
            for answer in answers(
                index, queries, rank_by_scores(word_scores(index, queries, self.classifier))
            )
        )
        return [
            [answer.gloss(text, span, named=True) for span, answer in zip(own, some, strict=True)]
            for text, own, some in zip(texts, spans, by_document(found, spans), strict=True)
        ]
