"""A page's passages and the parts of its tables as term ids, tokenised in one go."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from glossator.arrays import Array, Ids, expand
from glossator.document import Passage, Table
from glossator.rank.page.keys import KIND_MASK, STOP_WORD, distinct_keys
from glossator.rank.page.tokenising import PageStrings, PageTokens, tokenise_pages
from glossator.text.languages import Language

# The parts of a table. The first three are the table as the paper has it.
PARTS = CAPTION, HEADER, BODY, HEADINGS, NOTES, MEANINGS = range(6)

_NEAREST_HEADINGS = 2  # of a table


class Page(NamedTuple):
    tables: Sequence[Table]
    passages: Sequence[Passage]
    language: str | None  # as declared


class _Cells(NamedTuple):
    """The texts of each row of each of the `PARTS` of each table."""

    texts: list[str]
    row_sizes: Ids
    part_sizes: Ids

    @classmethod
    def of(cls, tables: Sequence[Table]) -> _Cells:
        parts = [part for table in tables for part in _parts(table)]
        rows = list(map(dict.fromkeys, chain.from_iterable(parts)))  # spans repeat a cell
        return cls(list(chain.from_iterable(rows)), _sizes(rows), _sizes(parts))


class Texts(NamedTuple):
    """Texts as ids, without stop words. Text i is `ids[bounds[i]:bounds[i + 1]]`."""

    ids: Ids
    bounds: Ids
    lengths: Ids
    owners: Ids  # the text that each id belongs to

    @classmethod
    def of(cls, ids: Ids, bounds: Ids) -> Texts:
        lengths = _lengths(bounds)
        return cls(ids, bounds, lengths, _owners(lengths))

    def text(self, number: int) -> Ids:
        return self.ids[self.bounds[number] : self.bounds[number + 1]]

    def places(self, numbers: Ids) -> Ids:
        """Where the ids of some texts are."""
        return expand(self.bounds.take(numbers), self.lengths.take(numbers))[1]

    def take(self, numbers: Ids) -> Texts:
        return Texts.of(self.ids.take(self.places(numbers)), _bounds(self.lengths.take(numbers)))


class TableTerms(NamedTuple):
    """The terms of the tables in order, without stop words. Each array has an item for each."""

    ids: Ids
    tables: Ids
    parts: Ids  # one of `PARTS`
    rows: Ids  # numbered through all the parts of all the tables
    cell_lengths: Ids  # in terms


@dataclass(frozen=True)
class PageTexts:
    passages: Texts
    headings: Texts  # the one just above each passage
    tables: TableTerms
    token_counts: Ids  # of each passage, with its stop words
    kinds: Array  # of each term, as `keys` has them
    language: Language
    text: str  # in lower case; it has all the texts, and those of the pages tokenised with it
    spans: Ids  # a row for each id of the passages: where its word starts and ends in `text`
    samples: Ids  # the same for each term: one word that has it

    @classmethod
    def of_all(cls, pages: Sequence[Page]) -> list[PageTexts]:
        cells = [_Cells.of(page.tables) for page in pages]
        tokens = tokenise_pages(list(map(_strings, pages, cells)))
        return list(map(cls._of_tokens, pages, cells, tokens))

    @classmethod
    def _of_tokens(cls, page: Page, cells: _Cells, tokens: PageTokens) -> PageTexts:
        count, kept = len(page.passages), (tokens.keys != STOP_WORD).nonzero()[0]
        distinct, samples, ids = distinct_keys(tokens.keys.take(kept))
        bounds, spans = kept.searchsorted(tokens.bounds), tokens.spans.take(kept, axis=0)

        first_heading, first_cell = bounds[count], bounds[2 * count]
        cell_lengths = _lengths(bounds[2 * count :])
        row_numbers = _owners(cells.row_sizes).repeat(cell_lengths)
        table_numbers, part_numbers = np.divmod(_owners(cells.part_sizes), len(PARTS))
        return cls(
            passages=Texts.of(ids[:first_heading], bounds[: count + 1]),
            headings=Texts.of(
                ids[first_heading:first_cell], bounds[count : 2 * count + 1] - first_heading
            ),
            tables=TableTerms(
                ids[first_cell:],
                table_numbers.take(row_numbers),
                part_numbers.take(row_numbers),
                row_numbers,
                cell_lengths.repeat(cell_lengths),
            ),
            token_counts=_lengths(tokens.bounds[: count + 1]),
            kinds=(distinct & KIND_MASK).astype(np.intp),
            language=tokens.language,
            text=tokens.text,
            spans=spans[:first_heading],
            samples=spans.take(samples, axis=0),
        )

    def take(self, tables: range, passages: Ids) -> PageTexts:
        """A run of the tables and some of the passages, over only the terms that they have."""
        run = slice(*self.tables.tables.searchsorted([tables.start, tables.stop]))
        cells = TableTerms._make(values[run] for values in self.tables)
        prose, headings = self.passages.take(passages), self.headings.take(passages)
        terms = np.unique(np.concatenate([prose.ids, headings.ids, cells.ids]))
        return PageTexts(
            prose._replace(ids=terms.searchsorted(prose.ids)),
            headings._replace(ids=terms.searchsorted(headings.ids)),
            cells._replace(ids=terms.searchsorted(cells.ids), tables=cells.tables - tables.start),
            self.token_counts.take(passages),
            self.kinds.take(terms),
            self.language,
            self.text,
            self.spans.take(self.passages.places(passages), axis=0),
            self.samples.take(terms, axis=0),
        )


def _strings(page: Page, cells: _Cells) -> PageStrings:
    """The passages, then the heading of each, then the cells."""
    headings = [passage.headings[-1] if passage.headings else "" for passage in page.passages]
    return PageStrings([p.text for p in page.passages], headings + cells.texts, page.language)


def _parts(table: Table) -> tuple[Sequence[Sequence[str]], ...]:
    """The rows of each of `PARTS`."""
    return (
        [[table.caption]] if table.caption else (),
        table.header,
        table.rows[table.header_rows :],
        [[heading for heading in table.headings[-_NEAREST_HEADINGS:] if heading != table.title]],
        [table.footnotes] if table.footnotes else (),
        [[term.meaning for term in table.glossary]] if table.glossary else (),
    )


def _sizes(groups: Sequence[Sized]) -> Ids:
    return np.fromiter(map(len, groups), np.intp, len(groups))


def _owners(lengths: Ids) -> Ids:
    """The group that each member belongs to."""
    return np.arange(len(lengths)).repeat(lengths)


def _bounds(lengths: Ids) -> Ids:
    bounds = np.zeros(len(lengths) + 1, np.intp)
    lengths.cumsum(out=bounds[1:])
    return bounds


def _lengths(bounds: Ids) -> Ids:
    return bounds[1:] - bounds[:-1]
