"""Measures the word job on passages whose garbled words are labelled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from glossator.document import Document, Span
from glossator.evaluate.labelled import read_labelled
from glossator.explain.word_gloss import WordGloss
from glossator.readers.documents.jsonl import checked_span
from glossator.readers.io.sources import Location
from glossator.text.spellings import fold

SHAPE = (
    '{"text": "...", "targets": [{"start": 0, "end": 4, "article": "Title"}], '
    '"errors": [[0, 4, "clean word"]], "clean_text": "..."}'
)
MARKED = ("Words", "Accuracy", "Precision", "Answered", "Silent when absent")
DETECTED = ("Errors", "Precision", "Recall", "F1", "Alarms per 1,000", "Put right", "Changes right")
_LONGEST_MATCH = 60  # characters; flagging a whole paragraph finds nothing

Explain = Callable[[Sequence[Document]], list[list[WordGloss]]]
Figure = float | None


@dataclass(frozen=True)
class LabelledPassage:
    document: Document
    articles: dict[Span, str | None]  # None: the index has no fitting article
    errors: dict[Span, str] | None  # every garbled word and its reading; None if not labelled
    clean_text: str | None


def read_passages(locations: Iterable[Location]) -> list[LabelledPassage]:
    return read_labelled(locations, labelled_passage, SHAPE)


def labelled_passage(source: str, fields: Any) -> LabelledPassage:
    match fields:
        case {"text": str(text), "targets": list()} | {"text": str(text), "errors": list()}:
            targets, errors = fields.get("targets") or [], fields.get("errors")
        case _:
            raise ValueError('lacks "text", or has neither "targets" nor "errors"')
    clean_text, language = fields.get("clean_text"), fields.get("language")
    if not isinstance(targets, list) or not isinstance(errors, list | None):
        raise ValueError('has "targets" or "errors" that are not a list')
    if not isinstance(clean_text, str | None) or not isinstance(language, str | None):
        raise ValueError('has a "clean_text" or "language" that is not a string')
    articles = [_target(target, text) for target in targets]
    starts = Counter(span.start for span, _ in articles)
    return LabelledPassage(
        Document(source, text, language=language),
        {span: title for span, title in articles if starts[span.start] == 1},  # else ambiguous
        None if errors is None else dict(_error(error, text) for error in errors),
        clean_text,
    )


def _target(target: Any, text: str) -> tuple[Span, str | None]:
    match target:
        case {"start": start, "end": end, "article": str() | None as title}:
            return checked_span([start, end], text, "target"), title
    raise ValueError('has a target without "start", "end" or "article"')


def _error(error: Any, text: str) -> tuple[Span, str]:
    match error:
        case [start, end, str(clean)]:
            return checked_span([start, end], text, "error"), clean
    raise ValueError("has an error that is not [start, end, clean word]")


def measure_articles(passages: Sequence[LabelledPassage], explain: Explain) -> list[Figure]:
    """The `MARKED` figures, when the targets are given and their articles are asked for."""
    passages = [passage for passage in passages if passage.articles]
    truths = [title for passage in passages for title in passage.articles.values()]
    glosses = _explain_spans(explain, ((p.document, p.articles) for p in passages))
    return _answer_scores(glosses, truths, str)


def measure_readings(passages: Sequence[LabelledPassage], explain: Explain) -> list[Figure]:
    """The same with no index, when the errors are given and their clean words are asked for."""
    errors = [(passage.document, passage.errors or {}) for passage in passages]
    truths = [clean for _, cleans in errors for clean in cleans.values()]
    return _answer_scores(_explain_spans(explain, errors), truths, fold)


def _explain_spans(
    explain: Explain, marked: Iterable[tuple[Document, Iterable[Span]]]
) -> Iterator[WordGloss]:
    documents = [replace(document, spans=tuple(spans)) for document, spans in marked]
    for document, glosses in zip(documents, explain(documents), strict=True):
        by_span = {(gloss.start, gloss.end): gloss for gloss in glosses}
        yield from (by_span[span] for span in document.spans or ())


def _answer_scores(
    glosses: Iterable[WordGloss], truths: Sequence[str | None], form: Callable[[str], str]
) -> list[Figure]:
    firsts, sure, silent = [], [], []
    for gloss, truth in zip(glosses, truths, strict=True):
        if truth is None:
            silent.append(gloss.title is None)
            continue
        firsts.append(bool(gloss.candidates) and form(gloss.candidates[0].title) == form(truth))
        if gloss.title is not None:
            sure.append(form(gloss.title) == form(truth))
    answered = len(sure) / len(firsts) if firsts else None
    return [len(truths), _mean(firsts), _mean(sure), answered, _mean(silent)]


def measure_detection(passages: Sequence[LabelledPassage], explain: Explain) -> list[Figure]:
    """The `DETECTED` figures, when nothing is marked."""
    passages = [passage for passage in passages if passage.errors is not None]
    errors = [passage.errors or {} for passage in passages]
    found = explain([passage.document for passage in passages])
    changes = [
        _puts_right(gloss, passage.document.text, cleans)
        for passage, cleans, glosses in zip(passages, errors, found, strict=True)
        for gloss in glosses
        if gloss.reading is not None and gloss.reading != gloss.text
    ]
    spans = [[(gloss.start, gloss.end) for gloss in glosses] for glosses in found]
    count = sum(map(len, errors))
    return [
        count,
        *detection_scores(spans, [list(cleans) for cleans in errors]),
        _alarms(passages, explain),
        sum(changes) / count if count else None,
        _mean(changes),
    ]


def detection_scores(
    found: Sequence[Sequence[tuple[int, int]]], true: Sequence[Sequence[tuple[int, int]]]
) -> tuple[Figure, Figure, Figure]:
    """Precision, recall and F1 of each document's spans. Spans match if they overlap."""
    precision, recall = (
        _mean([hit for pair in zip(spans, others, strict=True) for hit in _overlaps(*pair)])
        for spans, others in ((found, true), (true, found))
    )
    if not precision or not recall:
        return precision, recall, None if recall is None else 0.0
    return precision, recall, 2 * precision * recall / (precision + recall)


def _overlaps(spans: Sequence[tuple[int, int]], others: Sequence[tuple[int, int]]) -> list[bool]:
    covered = {
        i for start, end in others if end - start <= _LONGEST_MATCH for i in range(start, end)
    }
    return [b - a <= _LONGEST_MATCH and not covered.isdisjoint(range(a, b)) for a, b in spans]


def _puts_right(gloss: WordGloss, text: str, errors: dict[Span, str]) -> bool:
    """Whether the reading makes the same of its stretch of text as the first label there does."""
    for (start, end), clean in errors.items():
        if start < gloss.end and gloss.start < end:
            first, last = min(start, gloss.start), max(end, gloss.end)
            ours = f"{text[first : gloss.start]}{gloss.reading}{text[gloss.end : last]}"
            return _letters(ours) == _letters(text[first:start] + clean + text[end:last])
    return False


def _letters(text: str) -> str:
    """A change of case, accent or punctuation alone is no error."""
    return "".join(c for c in fold(text) if c.isalnum() or c == " ")


def _alarms(passages: Sequence[LabelledPassage], explain: Explain) -> Figure:
    clean = [replace(p.document, text=p.clean_text) for p in passages if p.clean_text]
    words = sum(len(document.text.split()) for document in clean)
    return 1000 * sum(map(len, explain(clean))) / words if words else None


def _mean(values: Sequence[bool]) -> Figure:
    return float(np.mean(values)) if values else None
