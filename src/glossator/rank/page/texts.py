"""A page's passages and the parts of its tables as term ids, tokenised in one go."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from glossator.arrays import Ids
from glossator.document import Passage, Table
from glossator.text.languages import STOP, Language, language_of
from glossator.text.tokens import Tokens, number_distinct, tokenize_all

# The parts of a table. The first three are the table as the paper has it.
PARTS = CAPTION, HEADER, BODY, HEADINGS, NOTES, MEANINGS = range(6)

_LANGUAGE_SAMPLE, _FEWEST_SAMPLED = 150, 50  # tokens
_NEAREST_HEADINGS = 2  # of a table


class Texts(NamedTuple):
    """Texts as ids, without stop words. Text i is `ids[bounds[i]:bounds[i + 1]]`."""

    ids: Ids
    bounds: Ids
    lengths: Ids
    owners: Ids  # the text that each id belongs to

    @classmethod
    def of(cls, ids: Ids, bounds: Ids) -> Texts:
        lengths = _lengths(bounds)
        return cls(ids, bounds, lengths, np.arange(len(lengths)).repeat(lengths))

    def text(self, number: int) -> Ids:
        return self.ids[self.bounds[number] : self.bounds[number + 1]]

    def take(self, numbers: Ids) -> Texts:
        places, bounds = _places(self.bounds, numbers)
        return Texts.of(self.ids.take(places), bounds)


class TableTerms(NamedTuple):
    """The terms of the tables in order, without stop words. Each array has an item for each."""

    ids: Ids
    tables: Ids
    parts: Ids  # one of `PARTS`
    rows: Ids  # numbered through all the parts of all the tables
    cell_lengths: Ids  # in terms


@dataclass(frozen=True)
class PageTexts:
    vocabulary: list[str]
    passages: Texts
    headings: Texts  # the one just above each passage
    tables: TableTerms
    token_counts: Ids  # of each passage, with its stop words
    spellings: Ids  # for each id of `passages`, its word unstemmed, among `words`
    words: list[str]

    @classmethod
    def of(
        cls, tables: Sequence[Table], passages: Sequence[Passage], language: str | None
    ) -> PageTexts:
        count, prose = len(passages), [passage.text for passage in passages]
        headings = [passage.headings[-1] if passage.headings else "" for passage in passages]
        parts = [part for table in tables for part in _parts(table)]
        rows = list(map(dict.fromkeys, chain.from_iterable(parts)))  # spans repeat a cell
        # Headings and cells repeat, and each is tokenised only once.
        numbers, distinct = number_distinct([*headings, *chain.from_iterable(rows)])
        tokens, _, token_bounds = tokenize_all([*prose, *distinct])
        token_counts = _lengths(token_bounds[: count + 1])
        terms = _language(tokens, prose, token_counts, language).terms(tokens)

        kept = (terms.ids != STOP).nonzero()[0]
        ids, bounds = terms.ids.take(kept), kept.searchsorted(token_bounds)
        places, repeated_bounds = _places(bounds[count:], numbers)
        repeated, first_cell = ids.take(places), repeated_bounds[count]
        cell_lengths = _lengths(repeated_bounds[count:])
        row_numbers = _owners(rows).repeat(cell_lengths)
        table_numbers, part_numbers = np.divmod(_owners(parts), len(PARTS))
        return cls(
            terms.terms,
            passages=Texts.of(ids[: bounds[count]], bounds[: count + 1]),
            headings=Texts.of(repeated[:first_cell], repeated_bounds[: count + 1]),
            tables=TableTerms(
                repeated[first_cell:],
                table_numbers.take(row_numbers),
                part_numbers.take(row_numbers),
                row_numbers,
                cell_lengths.repeat(cell_lengths),
            ),
            token_counts=token_counts,
            spellings=tokens.ids.take(kept[: bounds[count]]),
            words=tokens.words,
        )

    def take(self, tables: range, passages: Ids) -> PageTexts:
        """A run of the tables and some of the passages, over only the terms that they have."""
        run = slice(*self.tables.tables.searchsorted([tables.start, tables.stop]))
        cells = TableTerms._make(values[run] for values in self.tables)
        prose, headings = self.passages.take(passages), self.headings.take(passages)
        terms = np.unique(np.concatenate([prose.ids, headings.ids, cells.ids]))
        return PageTexts(
            [self.vocabulary[term] for term in terms.tolist()],
            prose._replace(ids=terms.searchsorted(prose.ids)),
            headings._replace(ids=terms.searchsorted(headings.ids)),
            cells._replace(ids=terms.searchsorted(cells.ids), tables=cells.tables - tables.start),
            self.token_counts.take(passages),
            self.spellings.take(_places(self.passages.bounds, passages)[0]),
            self.words,
        )


def _parts(table: Table) -> tuple[Sequence[Sequence[str]], ...]:
    """The rows of each of `PARTS`."""
    return (
        [[table.caption]] if table.caption else (),
        table.rows[: table.header_rows],
        table.rows[table.header_rows :],
        [[heading for heading in table.headings[-_NEAREST_HEADINGS:] if heading != table.title]],
        [table.footnotes] if table.footnotes else (),
        [[term.meaning for term in table.glossary]] if table.glossary else (),
    )


def _language(tokens: Tokens, prose: list[str], counts: Ids, declared: str | None) -> Language:
    """Cells and lists have few function words, so whole sentences tell the language best."""
    in_sentence = np.array([text.endswith(".") for text in prose], bool).repeat(counts)
    sample = tokens.ids[: len(in_sentence)]
    if np.count_nonzero(in_sentence) >= _FEWEST_SAMPLED:
        sample = sample[in_sentence]
    return language_of(replace(tokens, ids=sample[:_LANGUAGE_SAMPLE]), declared)


def _owners(groups: Sequence[Sized]) -> Ids:
    """The group that each member belongs to."""
    return np.arange(len(groups)).repeat(np.fromiter(map(len, groups), np.intp, len(groups)))


def _lengths(bounds: Ids) -> Ids:
    return bounds[1:] - bounds[:-1]


def _places(bounds: Ids, numbers: Ids) -> tuple[Ids, Ids]:
    """Where the ids of some texts are, and the bounds of those texts among them."""
    lengths, taken = _lengths(bounds).take(numbers), np.zeros(len(numbers) + 1, np.intp)
    lengths.cumsum(out=taken[1:])
    return np.arange(taken[-1]) + (bounds.take(numbers) - taken[:-1]).repeat(lengths), taken
