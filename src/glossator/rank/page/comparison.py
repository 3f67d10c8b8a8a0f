"""A page's tables and passages as a `Comparison` that also knows where each one stands."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids, expand
from glossator.document import Passage, Table
from glossator.rank.page.layout import Layout
from glossator.rank.page.texts import BODY, Page, PageTexts, Texts
from glossator.rank.page.tokenising import words_at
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
        return cls.of_all([Page(tables, passages, language)])[0]

    @classmethod
    def of_all(cls, pages: Sequence[Page]) -> list[PageComparison]:
        layouts = [Layout.of(page.tables, page.passages) for page in pages]
        return list(map(cls, layouts, PageTexts.of_all(pages))) if pages else []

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

    def shared_words(self, tables: Ids, passages: Ids, most: int = 8) -> list[tuple[str, ...]]:
        """For each pair, the passage's words that the table has, the rarest on the page first."""
        prose, text = self.texts.passages, self.texts.text
        pairs, places = expand(prose.bounds.take(passages), prose.lengths.take(passages))
        terms = prose.ids.take(places)
        at = self.in_tables.take(tables.take(pairs) * self.term_count + terms).nonzero()[0]
        pairs = pairs.take(at)
        at = at.take(
            (pairs * (len(prose.ids) + 1) + self.prose_counts[terms[at]]).argsort(kind="stable")
        )
        found, bounds = terms.take(at).tolist(), pairs.searchsorted(np.arange(len(tables) + 1))
        starts, ends = self.texts.spans.take(places.take(at), axis=0).T.tolist()
        words = []
        for first, end in pairwise(bounds.tolist()):
            uses = dict(zip(found[first:end], range(first, end), strict=True))  # one for each term
            words.append(tuple([text[starts[n] : ends[n]] for n in islice(uses.values(), most)]))
        return words

    @cached_property
    def in_tables(self) -> NDArray[np.bool_]:
        """Whether each table has each term."""
        cells, has = self.texts.tables, np.zeros((len(self.tables), self.term_count), bool)
        has.put((cells.tables * self.term_count + cells.ids)[cells.parts <= BODY], True)
        return has

    def _counts(self, texts: Texts) -> Counts:
        from glossator.text.matrices import count_ids

        return count_ids(texts.ids, texts.bounds, self.term_count)
