"""The word job: for a garbled word, the entry meant."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike

from glossator.document import Document, Span
from glossator.errors import UsageError, choose
from glossator.explain.entries.queries import check_spans
from glossator.explain.glosses import Glosses
from glossator.explain.methods import WORD_METHODS
from glossator.explain.repair.corrector import Corrector
from glossator.explain.repair.detection import Detector
from glossator.explain.word_gloss import WordGloss
from glossator.explain.words.indexed import IndexedWords
from glossator.explain.words.locations import located
from glossator.explain.words.unindexed import explain_without_index
from glossator.index.store import Index, opened
from glossator.rank.classifiers import Classifier


def explain_words(
    text: str | Document,
    index: Index | str | PathLike[str] | None = None,
    *,
    spans: Iterable[Sequence[int]] | None = None,
    method: str | Classifier = "auto",
    names: Iterable[str] = (),
    noise: str = "auto",
    sure: float | None = None,
) -> Glosses[WordGloss]:
    """A gloss for each span, or else for each garbled word found.

    With no index, the text explains itself: a title is then the clean word. `names`, `noise` and
    `sure` are as for `correct`.
    """
    document = Document("<text>", text) if isinstance(text, str) else text
    if not isinstance(document, Document):
        raise UsageError("explain_words takes a string, or a Document from glossator.read")
    if spans is not None:
        document = replace(document, spans=tuple(Span(*span) for span in spans))
    index = None if index is None else opened(index)
    explainer = WordExplainer(index, method, names=names, noise=noise, sure=sure)
    return Glosses(explainer.explain([document])[0])


class WordExplainer:
    """Explains many documents in a call, which is far quicker than one at a time."""

    def __init__(
        self,
        index: Index | None = None,
        method: str | Classifier = "auto",
        *,
        names: Iterable[str] = (),
        noise: str = "auto",
        sure: float | None = None,
    ) -> None:
        if not isinstance(method, Classifier):
            name = method.partition(":")[0] if isinstance(method, str) else method
            choose("method", name, dict.fromkeys(WORD_METHODS))
        if index is None and method != "auto":
            raise UsageError(f"the method {method!r} needs an index; build one, or use 'auto'")
        detector = Detector(Corrector(index, names=names, noise=noise, sure=sure))
        self._explain = (
            partial(explain_without_index, detector=detector)
            if index is None
            else IndexedWords(index, method, detector).explain
        )

    def explain(self, documents: Sequence[Document]) -> list[list[WordGloss]]:
        for document in documents:
            check_spans(document, document.spans or ())
        return [
            [located(gloss, document.words) for gloss in glosses]
            for document, glosses in zip(documents, self._explain(documents), strict=True)
        ]
