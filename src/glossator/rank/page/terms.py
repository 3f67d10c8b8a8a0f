"""The terms that a page's prose shares with its tables. They are few, so the matrices are dense."""

from __future__ import annotations

from math import prod

import numpy as np

from glossator.arrays import Array, Ids
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.keys import FIGURE, SMALL_NUMBER, STOP_WORD, WORD, YEAR
from glossator.rank.page.texts import BODY, CAPTION, HEADER, PARTS

_OPENING = 12  # terms: about a passage's first sentence
_KINDS = np.array([[WORD], [YEAR], [FIGURE], [SMALL_NUMBER]])  # the cues count as words


class SharedTerms:
    """Each matrix has a row for each passage or table, and a column for each shared term.

    A last column, `others`, gathers all the other terms. It is of no kind, so it weighs nothing.
    """

    def __init__(self, page: PageComparison) -> None:
        prose, headings, cells = page.texts.passages, page.texts.headings, page.texts.tables
        is_in_prose, is_in_tables = page.prose_counts > 0, np.zeros(page.term_count, bool)
        is_in_prose[headings.ids] = True
        is_in_tables[cells.ids] = True
        self.terms = (is_in_prose & is_in_tables).nonzero()[0]
        self.others = len(self.terms)
        self.width = width = self.others + 1
        columns = np.full(page.term_count, self.others)
        columns[self.terms] = np.arange(self.others)
        self.prose_columns, self.table_columns = columns.take(prose.ids), columns.take(cells.ids)

        count, tables = len(page.passages), len(page.tables)
        places = prose.owners * width + self.prose_columns
        self.prose = _sums(places, (count, width))
        self.in_prose = np.sign(self.prose)
        is_opening = np.arange(len(places)) < (prose.bounds + _OPENING).take(prose.owners)
        self.in_opening = marks(places[is_opening], (count, width))
        self.in_heading = marks(
            headings.owners * width + columns.take(headings.ids), (count, width)
        )

        by_part = (len(PARTS), tables, width)
        self.table_places = cells.tables * width + self.table_columns
        places = cells.parts * (tables * width) + self.table_places
        parts = _sums(places, by_part)
        self.in_part = np.sign(parts)
        self.table = parts[CAPTION] + parts[HEADER] + parts[BODY]
        self.in_table = np.sign(self.table)
        self.body = np.maximum(parts[BODY], 1)  # as a divisor
        # 1 for a term that fills its cells, and less for one that is lost among many words.
        self.cell_share = _sums(places, by_part, 1 / cells.cell_lengths)[BODY] / self.body

        self.frequencies = self.in_prose.sum(axis=0)
        self.rarity = rarity(self.frequencies, count)
        self.contrast = 1 / np.maximum(self.in_table.sum(axis=0), 1)  # low if other tables have it
        kinds = np.concatenate([page.texts.kinds.take(self.terms), [STOP_WORD]])
        is_kind = (np.minimum(kinds, WORD) == _KINDS).astype(np.float32)
        self.is_word, self.is_year, self.is_figure, self.is_small_number = is_kind


def rarity(frequencies: Array, passages: int) -> Array:
    """The inverse passage frequency, log((passages + 1) / (passages with the term + 1/2))."""
    return np.asarray(np.log((passages + 1) / (frequencies + 0.5)))


def marks(places: Ids, shape: tuple[int, int]) -> Array:
    """A matrix with 1 at the places, which count along its rows."""
    has = np.zeros(shape, np.float32)
    has.put(places, 1)
    return has


def _sums(places: Ids, shape: tuple[int, ...], weights: Array | None = None) -> Array:
    """How often each place is listed, or the sum of its weights."""
    return np.bincount(places, weights, prod(shape)).astype(np.float32).reshape(shape)
