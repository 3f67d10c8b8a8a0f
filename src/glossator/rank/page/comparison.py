"""A page's tables and passages as a `Comparison` that also knows where each one stands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids, expand
from glossator.document import Passage, Table
from glossator.rank.page.layout import Layout
from glossator.rank.scorer import Comparison
from glossator.text.languages import STOP, language_of
from glossator.text.tokens import tokenize_all

if TYPE_CHECKING:
    from glossator.text.matrices import Counts

_LANGUAGE_SAMPLE = 300  # tokens


@dataclass(frozen=True)
class Texts:
    """Texts as ids, without stop words. Text i is `ids[bounds[i]:bounds[i + 1]]`."""

    ids: Ids
    bounds: Ids

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, number: int) -> Ids:
        return self.ids[self.bounds[number] : self.bounds[number + 1]]

    @cached_property
    def lengths(self) -> Ids:
        return self.bounds[1:] - self.bounds[:-1]

    @cached_property
    def owners(self) -> Ids:
        """The text that each id belongs to."""
        return np.arange(len(self)).repeat(self.lengths)

    def between(self, first: int, end: int) -> Texts:
        bounds = self.bounds[first : end + 1]
        return Texts(self.ids[bounds[0] : bounds[-1]], bounds - bounds[0])

    def take(self, numbers: Ids) -> Texts:
        lengths = self.lengths.take(numbers)
        _, places = expand(self.bounds.take(numbers), lengths)
        return Texts(self.ids.take(places), np.concatenate([[0], lengths.cumsum()]))


class PageComparison(Comparison):
    """The sparse matrices are built only for a scorer that asks: importing SciPy takes longer
    than the default scorer needs for a hundred pages.

    `texts` holds, in order: the passages; each table's caption, header and body; the heading above
    each passage; and the headings above each table.
    """

    def __init__(
        self,
        layout: Layout,
        texts: Texts,
        vocabulary: list[str],
        spellings: Texts,
        words: list[str],
    ) -> None:
        self.layout = layout
        self.tables, self.passages = layout.tables, layout.passages
        self.texts = texts
        self.vocabulary = vocabulary
        self._spellings = spellings  # the passages' tokens unstemmed, as ids in `words`
        self._words = words
        self.passage_terms = texts.between(0, len(self.passages))
        parts = texts.between(len(self.passages), len(self.passages) + 3 * len(self.tables))
        self.table_terms = Texts(parts.ids, parts.bounds[::3])

    @classmethod
    def of(
        cls, tables: Sequence[Table], passages: Sequence[Passage], language: str | None = None
    ) -> PageComparison:
        texts = [passage.text for passage in passages]
        texts += [text for table in tables for text in _table_parts(table)]
        texts += [passage.headings[-1] if passage.headings else "" for passage in passages]
        texts += ["\n".join([h for h in t.headings[-2:] if h != t.title]) for t in tables]
        tokens, _, bounds = tokenize_all(texts)
        # Cells have few function words, so only the prose can tell the language.
        prose = replace(tokens, ids=tokens.ids[: min(bounds[len(passages)], _LANGUAGE_SAMPLE)])
        terms = language_of(prose, language).terms(tokens)
        kept = (terms.ids != STOP).nonzero()[0]
        bounds = kept.searchsorted(bounds)
        spellings = Texts(tokens.ids.take(kept), bounds[: len(passages) + 1])
        layout = Layout.of(tables, passages)
        return cls(
            layout, Texts(terms.ids.take(kept), bounds), terms.terms, spellings, tokens.words
        )

    def part(self, tables: Ids, passages: Ids) -> PageComparison:
        """Some of the tables and passages, over only the terms that they have."""
        count, headings = len(self.passages), len(self.passages) + 3 * len(self.tables)
        table_parts = (count + 3 * tables[:, None] + np.arange(3)).ravel()
        numbers = [passages, table_parts, headings + passages, headings + count + tables]
        texts = self.texts.take(np.concatenate(numbers))
        terms, ids = np.unique(texts.ids, return_inverse=True)
        return PageComparison(
            self.layout.part(tables, passages),
            Texts(ids, texts.bounds),
            [self.vocabulary[term] for term in terms.tolist()],
            self._spellings.take(passages),
            self._words,
        )

    @cached_property
    def queries(self) -> Counts:
        return self._counts(self.table_terms)

    @cached_property
    def candidates(self) -> Counts:
        return self._counts(self.passage_terms)

    @property
    def terms(self) -> Sequence[str]:
        return self.vocabulary

    @property
    def query_texts(self) -> Sequence[str]:
        return [table.text for table in self.tables]

    @property
    def candidate_texts(self) -> Sequence[str]:
        return [passage.text for passage in self.passages]

    @cached_property
    def prose_counts(self) -> Ids:
        """How often the passages have each term."""
        return np.bincount(self.passage_terms.ids, minlength=len(self.vocabulary))

    def shared_words(self, table: int, passage: int, most: int = 8) -> tuple[str, ...]:
        """The passage's words that the table has too, the rarest on the page first."""
        terms = self.passage_terms[passage]
        is_shared = self.in_tables[table].take(terms)
        spellings = self._spellings[passage][is_shared].tolist()
        spelling = dict(zip(terms[is_shared].tolist(), spellings, strict=True))
        rarest = sorted(spelling, key=self.prose_counts.item)[:most]
        return tuple([self._words[spelling[term]] for term in rarest])

    @cached_property
    def in_tables(self) -> NDArray[np.bool_]:
        """Whether each table has each term."""
        has = np.zeros((len(self.tables), len(self.vocabulary)), bool)
        has[self.table_terms.owners, self.table_terms.ids] = True
        return has

    def _counts(self, texts: Texts) -> Counts:
        from glossator.text.matrices import count_ids

        return count_ids(texts.ids, texts.bounds, len(self.vocabulary))


def _table_parts(table: Table) -> tuple[str, str, str]:
    """The caption, the header and the body, without the repeats that spans make."""
    lines = list(map("\t".join, map(dict.fromkeys, table.rows)))
    split = table.header_rows
    return table.caption or "", "\n".join(lines[:split]), "\n".join(lines[split:])
