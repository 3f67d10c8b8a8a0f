"""A page's passages and the parts of its tables as term ids, tokenised in one go."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from glossator.arrays import Array, Ids, expand
from glossator.document import Passage, Table
from glossator.rank.page.keys import KIND_MASK, STOP_WORD, distinct_keys, term_keys
from glossator.text.languages import Language, language_named, language_of
from glossator.text.tokens import Tokens, find_tokens, from_code_points

# The parts of a table. The first three are the table as the paper has it.
PARTS = CAPTION, HEADER, BODY, HEADINGS, NOTES, MEANINGS = range(6)

_LANGUAGE_SAMPLE, _FEWEST_SAMPLED = 200, 50  # tokens
_ENGLISH_SAMPLE = 5000  # characters
_THE_EVERY = 200  # characters; English prose has "the" about twice as often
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
    text: str  # all the texts, in lower case
    spans: Ids  # a row for each id of the passages: where its word starts and ends in `text`
    samples: Ids  # the same for each term: one word that has it

    @classmethod
    def of(
        cls, tables: Sequence[Table], passages: Sequence[Passage], declared: str | None
    ) -> PageTexts:
        count, prose = len(passages), [passage.text for passage in passages]
        headings = [passage.headings[-1] if passage.headings else "" for passage in passages]
        parts = [part for table in tables for part in _parts(table)]
        rows = list(map(dict.fromkeys, chain.from_iterable(parts)))  # spans repeat a cell
        texts = [*prose, *headings, *chain.from_iterable(rows)]
        codes, starts, ends = find_tokens("\n".join(texts))
        text, spans = from_code_points(codes), np.column_stack([starts, ends])
        token_bounds = starts.searchsorted(_bounds(_sizes(texts) + 1))
        token_counts = _lengths(token_bounds[: count + 1])
        language = _language(declared, text, spans, prose, token_counts)

        keys = term_keys(language, text, codes, starts, ends)
        kept = (keys != STOP_WORD).nonzero()[0]
        distinct, samples, ids = distinct_keys(keys.take(kept))
        bounds, spans = kept.searchsorted(token_bounds), spans.take(kept, axis=0)

        first_heading, first_cell = bounds[count], bounds[2 * count]
        cell_lengths = _lengths(bounds[2 * count :])
        row_numbers = _owners(_sizes(rows)).repeat(cell_lengths)
        table_numbers, part_numbers = np.divmod(_owners(_sizes(parts)), len(PARTS))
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
            token_counts=token_counts,
            kinds=(distinct & KIND_MASK).astype(np.intp),
            language=language,
            text=text,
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


def words_at(text: str, spans: Ids) -> list[str]:
    return [text[start:end] for start, end in spans.tolist()]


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


def _language(
    declared: str | None, text: str, spans: Ids, prose: list[str], counts: Ids
) -> Language:
    """`counts` are the tokens of each passage of `prose`, with which `text` and `spans` begin."""
    if declared and declared.strip():
        return language_named(declared)
    length = min(sum(map(len, prose)), _ENGLISH_SAMPLE)
    if text.count(" the ", 0, length) * _THE_EVERY > length:  # which spares most pages the rest
        return language_named("en")
    # Cells and lists have few function words, so whole sentences tell the language best.
    in_sentence = np.array([passage.endswith(".") for passage in prose], bool).repeat(counts)
    sampled = in_sentence.nonzero()[0][:_LANGUAGE_SAMPLE]
    if len(sampled) < _FEWEST_SAMPLED:
        sampled = np.arange(min(len(in_sentence), _LANGUAGE_SAMPLE))
    spans = spans.take(sampled, axis=0)
    words = words_at(text, spans)
    return language_of(Tokens(spans[:, 0], spans[:, 1], np.arange(len(words)), words))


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
