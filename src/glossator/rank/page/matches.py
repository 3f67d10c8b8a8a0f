"""The ways in which a passage's terms match a table's, and four views of each match.

A match has a row for each table and a column for each passage, and is 0 where nothing is shared.
"""

from __future__ import annotations

import numpy as np

from glossator.arrays import Array, expand
from glossator.linear import Features
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.keys import distinct_keys
from glossator.rank.page.terms import SharedTerms, marks, rarity
from glossator.rank.page.texts import BODY

VIEWS = ("level", "standardised", "of the table's best", "of the passage's best")

# As in BM25, repeats count for less and less, and long passages are held back.
_HALF_COUNT, _BY_LENGTH = 0.5, 0.7
_SHORT_PASSAGE = 5  # terms, added to every length so that a fragment isn't dense by chance
_SMALL_NUMBER = 0.3  # what a number of one or two digits counts for in a row
_MOST_PASSAGES = _MOST_ROWS = 6  # with a term, for it to tell of one row; this keeps the work small
_RESTATED = 2.0  # the match at which a row counts as wholly restated
# Shares of the page's mean match, added to divisors so that the best of weak matches stays weak.
_DAMPING, _RIVAL_DAMPING = 0.1, 0.3
_TINY = 1e-3


def matches(page: PageComparison, terms: SharedTerms) -> Features:
    return _by_part(page, terms) | _by_row(page, terms) | {"phrases": _phrases(page, terms)}


def views(values: Array) -> tuple[Array, ...]:
    """The `VIEWS` of stacked matches: alone, among the table's passages, and among the tables."""
    count = values.shape[2]
    means = values.sum(axis=2, keepdims=True) / count
    page_means = means.sum(axis=1, keepdims=True) / values.shape[1]
    damping = _DAMPING * page_means + _TINY
    centred = values - means
    deviations = np.sqrt((centred * centred).sum(axis=2, keepdims=True) / count)
    return (
        np.log1p(values),
        centred / (deviations + damping),
        values / (values.max(axis=2, keepdims=True) + damping),
        values / (values.max(axis=1, keepdims=True) + (_RIVAL_DAMPING * page_means + _TINY)),
    )


def _by_part(page: PageComparison, terms: SharedTerms) -> Features:
    caption, header, body, headings, notes, meanings = terms.in_part
    lengths = page.texts.passages.lengths.astype(np.float32)
    mean_length = len(page.texts.passages.ids) / len(lengths)
    counts, has = terms.prose.T, terms.in_prose.T
    saturated = counts / (counts + (_HALF_COUNT + lengths * (_BY_LENGTH / (mean_length + 1))))
    densities = np.log1p(counts) / np.sqrt(lengths + _SHORT_PASSAGE)
    in_heading = terms.in_heading.T / np.sqrt(page.texts.headings.lengths + 1, dtype=np.float32)
    rare_words = terms.rarity * terms.is_word
    words, years = rare_words * terms.contrast, terms.rarity * terms.contrast * terms.is_year
    figures = terms.contrast * terms.is_figure / np.sqrt(np.maximum(terms.frequencies, 1))
    telling = words + years + figures
    labels, repeated = np.maximum(caption, header) * words, np.log1p(terms.table) * terms.is_word
    return {
        "caption": (caption * telling).dot(saturated),
        "header": (header * telling).dot(saturated),
        "cells": (terms.cell_share * words).dot(saturated),
        "rare words": (repeated * words + labels).dot(densities),
        "all words": repeated.dot(densities),
        "opening": labels.dot(terms.in_opening.T),
        "notes": (notes * rare_words).dot(saturated),
        "spelt out": (meanings * rare_words).dot(saturated),
        "figures": (terms.in_table * figures).dot(has),
        "years": (terms.in_table * years).dot(has),
        "table's heading": (headings * (rare_words + years)).dot(saturated),
        "heading and labels": np.maximum(labels, headings * words).dot(in_heading),
        "heading and cells": (body * words).dot(in_heading),
    }


def _by_row(page: PageComparison, terms: SharedTerms) -> Features:
    """A passage restates a row if it has that row's own terms: best, its name and its values."""
    cells, count = page.texts.tables, len(page.passages)
    worth = terms.is_word + terms.is_year + terms.is_figure + _SMALL_NUMBER * terms.is_small_number
    weights = worth * terms.rarity * terms.contrast * (terms.frequencies <= _MOST_PASSAGES)
    weights = weights / terms.body * (terms.body <= _MOST_ROWS)
    at = ((weights > 0).take(terms.table_places) & (cells.parts == BODY)).nonzero()[0]

    # Each term of a row meets the passages that have it.
    columns, frequencies = terms.table_columns.take(at), terms.frequencies.astype(np.intp)
    met, places = expand((frequencies.cumsum() - frequencies)[columns], frequencies[columns])
    at, passages = at.take(met), terms.in_prose.T.nonzero()[1].take(places)
    meetings = cells.rows.take(at) * count + passages
    meetings = np.sort(meetings).searchsorted(meetings)  # a small number for each row and passage
    weights = weights.take(terms.table_places.take(at))
    both = np.bincount(meetings, weights, len(at))
    words = np.bincount(meetings, weights * terms.is_word.take(columns.take(met)), len(at))
    pairs = np.zeros(len(at), np.intp)
    pairs[meetings] = cells.tables.take(at) * count + passages

    by_pair = np.zeros((3, len(page.tables), count))
    best, with_values, restated = by_pair.reshape(3, -1)
    np.maximum.at(best, pairs, both)
    np.maximum.at(with_values, pairs, np.sqrt(words * np.abs(both - words)))
    np.add.at(restated, pairs, np.minimum(both / _RESTATED, 1))
    return dict(zip(("best row", "row with its values", "rows restated"), by_pair, strict=True))


def _phrases(page: PageComparison, terms: SharedTerms) -> Array:
    """The pairs of adjacent terms in common, weighted as the single terms are."""
    count, cells = len(page.passages), page.texts.tables
    own_columns = np.where(cells.parts <= BODY, terms.table_columns, terms.others)
    columns = np.concatenate([terms.prose_columns, own_columns])
    owners = np.concatenate([page.texts.passages.owners, count + cells.tables])
    is_shared = columns < terms.others
    at = (is_shared[:-1] & is_shared[1:] & (owners[:-1] == owners[1:])).nonzero()[0]
    phrases, owners = (columns[:-1] * terms.width + columns[1:]).take(at), owners.take(at)
    distinct, _, numbers = distinct_keys(phrases)
    in_prose = owners.searchsorted(count)
    is_in_prose, is_in_tables = np.zeros((2, len(distinct)), bool)
    is_in_prose[numbers[:in_prose]] = is_in_tables[numbers[in_prose:]] = True
    is_common = is_in_prose & is_in_tables
    numbers = (is_common.cumsum() * is_common).take(numbers)  # 0 is for the others
    width = int(np.count_nonzero(is_common)) + 1
    has = marks(owners * width + numbers, (count + len(page.tables), width))[:, 1:]
    weights = rarity(has[:count].sum(axis=0), count) / has[count:].sum(axis=0)
    return np.asarray((has[count:] * weights).dot(has[:count].T))
