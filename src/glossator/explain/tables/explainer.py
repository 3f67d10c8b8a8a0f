"""From a page's tables to the passages that explain them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

import numpy as np

from glossator.arrays import Ids, expand
from glossator.document import Document
from glossator.errors import UsageError, choose
from glossator.explain.glosses import Glosses
from glossator.explain.tables.gloss import RankedPassage, RankedPassages, TableGloss
from glossator.explain.tables.units import UNITS, Units
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.parts import page_parts
from glossator.rank.page.scorer import KINDS, PageScorer, count_probable
from glossator.rank.page.texts import Page
from glossator.rank.scorer import Scorer
from glossator.rank.scorers import make_scorer
from glossator.rank.selection import check_selection, ranking, select
from glossator.rank.term_weights import Collection
from glossator.text.segment.segmentation import Segmentation

__all__ = ["RankedPassage", "TableGloss", "explain_all", "explain_tables"]


def explain_tables(
    document: Document,
    *,
    scorer: str | Scorer = "auto",
    unit: str = "auto",
    top: int | None = None,
    spread: float | None = None,
    index: Collection | None = None,
) -> Glosses[TableGloss]:
    """A gloss for each data table of the document, in the page's order.

    `scorer` ranks the passages that `unit` cuts. The `top` best are selected, or those that score
    at least mean - `spread` * deviation; with neither, the default scorer selects the probable
    ones. `index` gives term statistics to the scorers that take them.
    """
    if not isinstance(document, Document):
        raise UsageError("explain_tables takes a Document: call glossator.read on the page first")
    return explain_all([document], scorer, unit, top, spread, index)[0]


def explain_all(
    documents: Sequence[Document],
    scorer: str | Scorer,
    unit: str,
    top: int | None,
    spread: float | None,
    index: Collection | None,
) -> list[Glosses[TableGloss]]:
    """`explain_tables` for each document.

    Each step is taken for all of them, while its code and tables are in the processor's cache.
    """
    check_selection(top, spread)
    cut = choose("unit", unit, UNITS)
    chosen = make_scorer(scorer, index)
    units = [cut(document) if document.tables else Units(()) for document in documents]
    pages = {
        number: Page(document.tables, passages, document.language)
        for number, (document, (passages, _)) in enumerate(zip(documents, units, strict=True))
        if passages
    }
    scored = {
        number: [_Scored(part, chosen, top, spread) for part in page_parts(page)]
        for number, page in zip(pages, PageComparison.of_all(list(pages.values())), strict=True)
    }
    return [
        Glosses(chain.from_iterable(part.glosses(own.segmentations) for part in scored[number]))
        if number in scored
        else Glosses(map(TableGloss, document.tables))
        for number, (document, own) in enumerate(zip(documents, units, strict=True))
    ]


class _Scored:
    def __init__(
        self, page: PageComparison, scorer: Scorer, top: int | None, spread: float | None
    ) -> None:
        self.page = page
        if isinstance(scorer, PageScorer):
            self.scores, self.evidence = scorer.score_with_evidence(page)
        else:
            self.scores = scorer.score(page)
            self.evidence = np.empty((0, *self.scores.shape))
        self.order = ranking(self.scores)
        if self.evidence.size and top is None and spread is None:
            best = self.scores[np.arange(len(self.order))[:, None], self.order]
            self.selected_counts = count_probable(best, page.layout.in_place)
        else:
            self.selected_counts = select(self.scores, top, spread).sum(axis=1)

    def glosses(self, segmentations: tuple[Segmentation, ...]) -> Iterator[TableGloss]:
        counts, length = self.selected_counts, len(self.page.passages)
        selected = iter(self._passages(*expand(np.zeros_like(counts), counts)))
        for number, (table, count) in enumerate(
            zip(self.page.tables, counts.tolist(), strict=True)
        ):
            passages = RankedPassages(length, partial(self._of_table, number))
            yield TableGloss(table, passages, tuple(islice(selected, count)), segmentations)

    def _of_table(self, table: int, ranks: range) -> list[RankedPassage]:
        return self._passages(np.full(len(ranks), table), np.array(ranks, np.intp))

    def _passages(self, tables: Ids, ranks: Ids) -> list[RankedPassage]:
        """The passage at each rank, for the table beside it."""
        if not len(ranks):
            return []
        numbers = self.order[tables, ranks]
        amounts = self.evidence[:, tables, numbers].T.round(2) + 0.0  # no "-0.0"
        return [
            RankedPassage(
                passage.text,
                passage.start,
                passage.end,
                score,
                is_selected,
                passage.headings,
                words,
                dict(zip(KINDS, evidence, strict=False)),
                passage.page,
            )
            for passage, score, is_selected, words, evidence in zip(
                map(self.page.passages.__getitem__, numbers.tolist()),
                self.scores[tables, numbers].tolist(),
                (ranks < self.selected_counts.take(tables)).tolist(),
                self.page.shared_words(tables, numbers),
                amounts.tolist(),
                strict=True,
            )
        ]
