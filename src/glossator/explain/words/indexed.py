"""The word job when there is an index."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from glossator.document import Document
from glossator.explain.repair.detection import Detector, Suspect
from glossator.explain.word_gloss import WordGloss
from glossator.explain.words.classified import ClassifierMethod
from glossator.explain.words.fitted import FittedMethod
from glossator.explain.words.readings import read_as
from glossator.index.store import Index
from glossator.named import make_variant
from glossator.rank.classifiers import CLASSIFIERS, Classifier


class WordMethod(Protocol):
    """Gives a gloss for each word of each document."""

    def marked(self, documents: Sequence[Document], detector: Detector) -> list[list[WordGloss]]:
        """For the documents' spans."""

    def detected(
        self, texts: Sequence[str], suspects: Sequence[Sequence[Suspect]]
    ) -> list[list[WordGloss]]:
        """With the entries alone: the readings are the detector's."""


class IndexedWords:
    def __init__(self, index: Index, method: str | Classifier, detector: Detector) -> None:
        self._method, self._detector = _method_of(index, method), detector

    def explain(self, documents: Sequence[Document]) -> list[list[WordGloss]]:
        with_spans = [document for document in documents if document.spans is not None]
        marked = iter(self._method.marked(with_spans, self._detector))
        detected = iter(self._detected([d for d in documents if d.spans is None]))
        return [next(detected if document.spans is None else marked) for document in documents]

    def _detected(self, documents: list[Document]) -> list[list[WordGloss]]:
        suspects = self._detector.detect(documents)
        found = self._method.detected([document.text for document in documents], suspects)
        return [
            [read_as(suspect, gloss) for suspect, gloss in zip(own, glosses, strict=True)]
            for own, glosses in zip(suspects, found, strict=True)
        ]


def _method_of(index: Index, method: str | Classifier) -> WordMethod:
    if isinstance(method, Classifier):
        return ClassifierMethod(index, method)
    if method in ("auto", "letters"):
        return FittedMethod(index, uses_context=method == "auto")
    return ClassifierMethod(index, make_variant("method", method, CLASSIFIERS))
