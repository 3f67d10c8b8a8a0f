"""From a page's tables to the passages that explain them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from glossator.document import Document
from glossator.errors import UsageError, choose
from glossator.explain.glosses import Glosses
from glossator.explain.tables.gloss import RankedPassage, RankedPassages, TableGloss
from glossator.explain.tables.units import UNITS
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.parts import page_parts
from glossator.rank.page.scorer import KINDS, PageScorer, select_probable
from glossator.rank.scorer import Scorer
from glossator.rank.scorers import make_scorer
from glossator.rank.selection import check_selection, ranking, select
from glossator.rank.term_weights import Collection
from glossator.text.segment.segmentation import Segmentation

__all__ = ["RankedPassage", "TableGloss", "explain_tables"]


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
    check_selection(top, spread)
    cut = choose("unit", unit, UNITS)
    chosen = make_scorer(scorer, index)
    if not document.tables:
        return Glosses()
    passages, segmentations = cut(document)
    if not passages:
        return Glosses(map(TableGloss, document.tables))
    return Glosses(
        gloss
        for page in page_parts(document.tables, passages, document.language)
        for gloss in _Scored(page, chosen, top, spread).glosses(segmentations)
    )


class _Scored:
    def __init__(
        self, page: PageComparison, scorer: Scorer, top: int | None, spread: float | None
    ) -> None:
        self.page = page
        if isinstance(scorer, PageScorer):
            self.scores, self.evidence = scorer.score_with_evidence(page)
        else:
            self.scores, self.evidence = scorer.score(page), np.empty((0, 0, 0))
        if self.evidence.size and top is None and spread is None:
            selected = select_probable(self.scores, page.layout.in_place)
        else:
            selected = select(self.scores, top, spread)
        self.selected_counts: list[int] = selected.sum(axis=1).tolist()
        self.order = ranking(self.scores)
        self.evidence = self.evidence.round(2) + 0.0  # no "-0.0"

    def glosses(self, segmentations: tuple[Segmentation, ...]) -> Iterator[TableGloss]:
        for number, table in enumerate(self.page.tables):
            passages = RankedPassages(len(self.page.passages), partial(self._passage, number))
            selected = passages[: self.selected_counts[number]]
            yield TableGloss(table, passages, selected, segmentations)

    def _passage(self, table: int, rank: int) -> RankedPassage:
        number = self.order.item(table, rank)
        passage = self.page.passages[number]
        amounts = self.evidence[:, table, number].tolist() if self.evidence.size else ()
        return RankedPassage(
            passage.text,
            passage.start,
            passage.end,
            self.scores.item(table, number),
            rank < self.selected_counts[table],
            passage.headings,
            self.page.shared_words(table, number),
            dict(zip(KINDS, amounts, strict=False)),
            passage.page,
        )
