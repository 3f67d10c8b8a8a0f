"""The table paper's experiments: how well scorers rank labelled units, and rules select them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray

from glossator.document import Passage
from glossator.errors import InputError
from glossator.evaluate import metrics
from glossator.evaluate.tables.pages import LabelledPage
from glossator.explain.tables.units import automatic
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.scorer import PageScorer, select_probable
from glossator.rank.scorer import Scorer, Scores
from glossator.rank.scorers import make_scorer
from glossator.rank.selection import ranking, select
from glossator.rank.term_weights import Collection, TermStatistics
from glossator.rank.vectors import WEIGHTS


def _weighted(*names: str) -> list[str]:
    return [f"{name}:weight={weight}" for name in names for weight in WEIGHTS]


# The panels of the paper's Figure 3, but for LDA, and the scorers of its Figure 4.
FAMILIES = {
    "Vector space and language models": [*_weighted("tfidf"), "dirichlet", "jelinek-mercer"],
    "Okapi BM25, short and long": _weighted("bm25", "bm25-long"),
    "Symmetric measures": [
        *_weighted("cosine"),
        "symmetric-dirichlet",
        "symmetric-jelinek-mercer",
        *_weighted("symmetric-bm25"),
    ],
}
SELECTORS = ("cosine:weight=tf", "symmetric-dirichlet", "bm25:weight=ipf")
SIZES = {"small": (0, 19), "medium": (20, 200), "large": (201, inf)}  # in terms
TOPS = tuple(range(1, 11))
SPREADS = tuple(step / 5 for step in range(-5, 6))


@dataclass(frozen=True)
class Judged:
    """One table's scores for its page's units, beside the labels."""

    scores: Scores
    relevant: NDArray[np.bool_]
    selected: NDArray[np.bool_]  # by the scorer's default rule
    size: int


Outcomes = Mapping[str, Sequence[Judged]]  # by scorer


def score_labelled(
    pages: Sequence[LabelledPage], scorers: Sequence[str], collection: Collection | None = None
) -> Outcomes:
    """Every labelled table under each scorer. With no collection, the pages are their own."""
    if not any(page.relevant for page in pages):
        source = pages[0].document.source
        raise InputError(source, 'has no labelled data table; count "index" over all <table>s')
    pages = [page for page in pages if page.relevant]
    comparisons = [_over_units(page) for page in pages]
    collection = collection or PageCollection(comparisons)
    made = {name: make_scorer(name, collection) for name in scorers}
    return {
        name: [
            table
            for page, comparison in zip(pages, comparisons, strict=True)
            for table in _judge_page(page, comparison, scorer)
        ]
        for name, scorer in made.items()
    }


def ranking_quality(tables: Sequence[Judged]) -> tuple[float, float] | tuple[None, None]:
    """MRR and MAP, over the tables that some unit explains."""
    rankings = [table.relevant[ranking(table.scores)] for table in explained(tables)]
    if not rankings:
        return None, None
    return (
        float(np.mean(list(map(metrics.reciprocal_rank, rankings)))),
        float(np.mean(list(map(metrics.average_precision, rankings)))),
    )


def explained(tables: Sequence[Judged]) -> list[Judged]:
    """The others have no right ranking; for them, the right selection is none."""
    return [table for table in tables if table.relevant.any()]


def of_size(tables: Sequence[Judged], size: str) -> list[Judged]:
    least, most = SIZES[size]
    return [table for table in tables if least <= table.size <= most]


def selection_quality(
    tables: Sequence[Judged], top: int | None = None, spread: float | None = None
) -> tuple[float, float]:
    """Mean accuracy and mean F1; with neither rule given, of the scorer's default rule."""
    measures = []
    for table in tables:
        by_default = top is None and spread is None
        chosen = table.selected if by_default else select(table.scores, top, spread)
        measures.append([m(chosen, table.relevant) for m in (metrics.accuracy, metrics.f1)])
    accuracy, f1 = np.mean(measures, axis=0).tolist()
    return accuracy, f1


def keeping_everything(tables: Sequence[Judged]) -> tuple[float, float]:
    return selection_quality(tables, top=max(len(table.scores) for table in tables))


class PageCollection:
    """Term statistics of the pages' units."""

    def __init__(self, pages: Sequence[PageComparison]) -> None:
        self._counts, self._documents, self._passages = (Counter[str]() for _ in range(3))
        self._totals = (len(pages), sum(page.candidates.shape[0] for page in pages))
        for page in pages:
            counts, passages = page.candidates.sum(axis=0), page.candidates.sign().sum(axis=0)
            for column in np.flatnonzero(counts).tolist():
                term = page.terms[column]
                self._counts[term] += counts[column]
                self._passages[term] += passages[column]
                self._documents[term] += 1
        self._total_terms = int(self._counts.total())

    def term_statistics(self, terms: Sequence[str]) -> TermStatistics:
        counts, documents, passages = (
            np.array([tally[term] for term in terms])
            for tally in (self._counts, self._documents, self._passages)
        )
        return TermStatistics(counts, documents, passages, self._total_terms, *self._totals)


def _over_units(page: LabelledPage) -> PageComparison:
    units = [Passage(0, 0, unit) for unit in page.units]
    return PageComparison.of(page.document.tables, units, page.document.language)


def _judge_page(page: LabelledPage, comparison: PageComparison, scorer: Scorer) -> Iterator[Judged]:
    if isinstance(scorer, PageScorer):
        scores, selected = _by_page_scorer(page, scorer)
    else:
        scores = scorer.score(comparison)
        selected = select(scores)
    for place, units in page.relevant.items():
        relevant = np.isin(np.arange(len(page.units)), list(units))
        yield Judged(scores[place], relevant, selected[place], page.sizes[place])


def _by_page_scorer(page: LabelledPage, scorer: PageScorer) -> tuple[Scores, NDArray[np.bool_]]:
    """It reads the layout, so it ranks the page's own passages; a unit scores as its best one."""
    document = page.document
    scores = np.zeros((len(document.tables), len(page.units) + 1))  # the last is for "no unit"
    selected = np.zeros(scores.shape, bool)
    if passages := automatic(document).passages:
        comparison = PageComparison.of(document.tables, passages, document.language)
        own = scorer.score(comparison)
        units = page.unit_numbers(passages)
        np.maximum.at(scores.T, units, own.T)
        np.logical_or.at(selected.T, units, select_probable(own, comparison.layout.in_place).T)
    return scores[:, :-1], selected[:, :-1]
