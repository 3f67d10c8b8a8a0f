"""A page's tables and passages as a `Comparison` that also knows where each one stands."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids
from glossator.document import Passage, Table
from glossator.rank.page.layout import Layout
from glossator.rank.page.texts import BODY, PageTexts, Texts, words_at
from glossator.rank.scorer import Comparison

if TYPE_CHECKING:
    from glossator.text.matrices import Counts


class PageComparison(Comparison):
    """The sparse matrices are built only for a scorer that asks: importing SciPy takes longer
    than the default scorer needs for a hundred pages."""

    def __init__(self, layout: Layout, texts: PageTexts) -> None:
        self.layout, self.texts = layout, texts
        self.tables, self.passages = layout.tables, layout.passages
        self.term_count = len(texts.kinds)

    @classmethod
    def of(
        cls, tables: Sequence[Table], passages: Sequence[Passage], language: str | None = None
    ) -> PageComparison:
        return cls(Layout.of(tables, passages), PageTexts.of(tables, passages, language))

    def part(self, tables: range, passages: Ids) -> PageComparison:
        """A run of the tables and some of the passages, over only the terms that they have."""
        return PageComparison(self.layout.part(tables, passages), self.texts.take(tables, passages))

    @cached_property
    def table_terms(self) -> Texts:
        """Each table's caption, header and body."""
        cells = self.texts.tables
        is_own = cells.parts <= BODY
        bounds = cells.tables[is_own].searchsorted(np.arange(len(self.tables) + 1))
        return Texts.of(cells.ids[is_own], bounds)

    @cached_property
    def queries(self) -> Counts:
        return self._counts(self.table_terms)

    @cached_property
    def candidates(self) -> Counts:
        return self._counts(self.texts.passages)

    @cached_property
    def terms(self) -> Sequence[str]:
        return self.texts.language.stems(words_at(self.texts.text, self.texts.samples))

    @property
    def query_texts(self) -> Sequence[str]:
        return [table.text for table in self.tables]

    @property
    def candidate_texts(self) -> Sequence[str]:
        return [passage.text for passage in self.passages]

    @cached_property
    def prose_counts(self) -> Ids:
        """How often the passages have each term."""
        return np.bincount(self.texts.passages.ids, minlength=self.term_count)

    def shared_words(self, table: int, passage: int, most: int = 8) -> tuple[str, ...]:
        """The passage's words that the table has too, the rarest on the page first."""
        texts = self.texts
        start, end = texts.passages.bounds[passage : passage + 2].tolist()
        terms = texts.passages.ids[start:end]
        at = self.in_tables[table].take(terms).nonzero()[0]
        found = texts.spans[start:end].take(at, axis=0).tolist()
        spans = dict(zip(terms.take(at).tolist(), found, strict=True))
        rarest = map(spans.__getitem__, sorted(spans, key=self.prose_counts.item)[:most])
        return tuple([texts.text[first:last] for first, last in rarest])

    @cached_property
    def in_tables(self) -> NDArray[np.bool_]:
        """Whether each table has each term."""
        cells, has = self.texts.tables, np.zeros((len(self.tables), self.term_count), bool)
        has.put((cells.tables * self.term_count + cells.ids)[cells.parts <= BODY], True)
        return has

    def _counts(self, texts: Texts) -> Counts:
        from glossator.text.matrices import count_ids

        return count_ids(texts.ids, texts.bounds, self.term_count)
