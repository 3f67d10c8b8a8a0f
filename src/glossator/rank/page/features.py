"""What the terms of a table and a passage tell the default scorer.

A feature of pairs is an array with a row for each table and a column for each passage, or one
that broadcasts to that. Only the terms that the prose shares with a table matter, and those are
few, so the matrices are dense.
"""

from __future__ import annotations

import numpy as np

from glossator.arrays import Ids
from glossator.linear import Features
from glossator.rank.page.comparison import PageComparison
from glossator.rank.scorer import Scores

_WORD, _FIGURE, _YEAR, _SMALL_NUMBER = range(4)
_YEARS = frozenset(map(str, range(1900, 2100)))


def term_features(page: PageComparison) -> tuple[Features, Features]:
    """The features of each pair, and those of each table with the whole prose."""
    terms = _SharedTerms(page)
    features = _wording_features(terms) | _number_features(terms)
    features["phrases"] = np.log1p(_shared_phrases(page, terms.columns, len(terms.kinds)))
    return features, _subject_features(page, terms, features["phrases"])


class _SharedTerms:
    """The page's texts as dense rows over the terms that its prose and tables share."""

    def __init__(self, page: PageComparison) -> None:
        count, tables = len(page.passages), len(page.tables)
        end = count + 3 * tables
        counts, shared, self.columns = _shared_counts(page)
        self.is_word = ~np.char.isdigit(np.array(page.vocabulary, "U1"))  # of all the terms
        self.kinds = np.where(self.is_word.take(shared), _WORD, _FIGURE)
        for column in (self.kinds == _FIGURE).nonzero()[0].tolist():
            self.kinds[column] = _kind_of_number(page.vocabulary[shared.item(column)])
        self.prose_counts = page.prose_counts.take(shared)
        has = np.minimum(counts, 1)
        self.prose, self.in_prose = counts[:count], has[:count]
        self.table = counts[count:end].reshape(tables, 3, -1).sum(axis=1)
        self.in_table = np.minimum(self.table, 1)
        self.caption, self.header, self.body = (has[count + part : end : 3] for part in range(3))
        self.prose_heading, self.table_heading = has[end:-tables], has[-tables:]
        self.lengths = page.passage_terms.lengths
        self.body_lengths = page.texts.lengths[count + 2 : end : 3, None]
        self.heading_lengths = page.texts.lengths[end:-tables]
        self.frequencies = self.in_prose.sum(axis=0)
        self.rarity = np.log((count + 1) / (self.frequencies + 0.5))
        # Low for what the page's other tables have too.
        self.contrast = 1 / np.maximum(self.in_table.sum(axis=0), 1)


def _wording_features(terms: _SharedTerms) -> Features:
    is_word, is_term = terms.kinds == _WORD, terms.kinds != _SMALL_NUMBER
    telling = terms.contrast * terms.rarity * is_term
    # As in BM25, repeats count for less and less, and long passages are held back.
    half = 0.5 + 0.7 * terms.lengths / (terms.lengths.mean() + 1)
    matches = (terms.prose / (terms.prose + half[:, None])).T
    density = (np.log1p(terms.table) * (terms.contrast * is_word)) @ np.log1p(terms.prose).T
    heading = (np.maximum(terms.caption, terms.header) * telling) @ terms.prose_heading.T
    shared = (terms.in_table * is_term) @ terms.in_prose.T
    log_lengths = np.log1p(terms.lengths)
    return {
        "density": _standardise(density / np.sqrt(terms.lengths + 5), 0.05),
        "caption": _standardise((terms.caption * telling) @ matches, 0.2),
        "header": _relative((terms.header * telling) @ matches),
        "cells": np.sqrt((terms.body * (telling * is_word)) @ matches / (terms.body_lengths + 10)),
        "any term": shared / (shared + 0.5),
        "its heading": _standardise(heading / np.sqrt(terms.heading_lengths + 1), 0.2),
        "table's heading": _relative((terms.table_heading * terms.rarity) @ matches),
        "length": log_lengths,
        "relative length": log_lengths - log_lengths.mean(),
    }


def _number_features(terms: _SharedTerms) -> Features:
    weighted = terms.in_table * (terms.contrast / np.sqrt(np.maximum(terms.frequencies, 1)))
    return {
        name: _relative((weighted * (terms.kinds == kind)) @ terms.in_prose.T)
        for name, kind in (("figures", _FIGURE), ("years", _YEAR))
    }


def _subject_features(page: PageComparison, terms: _SharedTerms, phrases: Scores) -> Features:
    """Whether the prose speaks of the table at all. An unrelated page has a best passage too."""
    words = np.array([np.count_nonzero(has & terms.is_word) for has in page.in_tables])
    found = terms.in_table * ((terms.kinds == _WORD) & (terms.prose_counts > 0))
    return {
        "words found": np.log1p(found.sum(axis=1)),
        "words sought": np.log(words + 10),
        "common words": found @ np.log1p(terms.prose_counts) / (words + 2),
        "vocabulary": np.full(len(words), np.log(np.count_nonzero(page.prose_counts) + 100)),
        "any phrase": np.sign(phrases.max(axis=1)),
    }


def _shared_counts(page: PageComparison) -> tuple[Scores, Ids, Ids]:
    """The counts of the shared terms in each text, those terms, and each token's column or -1."""
    texts, count, tables = page.texts, len(page.passages), len(page.tables)
    in_tables, in_prose = np.asarray(page.in_tables.any(axis=0)), page.prose_counts > 0
    in_tables[texts.ids[texts.bounds[-tables - 1] :]] = True
    in_prose[texts.ids[texts.bounds[-tables - count - 1] : texts.bounds[-tables - 1]]] = True
    shared = (in_tables & in_prose).nonzero()[0]
    numbers = np.full(len(page.vocabulary), -1)
    numbers[shared] = np.arange(len(shared))
    columns = numbers.take(texts.ids)
    kept = columns >= 0
    counts = _dense(texts.owners[kept], columns[kept], len(texts), len(shared))
    return counts, shared, columns


def _kind_of_number(term: str) -> int:
    return _SMALL_NUMBER if len(term) < 3 else _YEAR if term in _YEARS else _FIGURE


def _dense(rows: Ids, columns: Ids, height: int, width: int) -> Scores:
    counts = np.bincount(rows * width + columns, minlength=height * width)
    return counts.reshape(height, width).astype(np.float64)


def _shared_phrases(page: PageComparison, columns: Ids, width: int) -> Scores:
    """The pairs of adjacent terms in common, weighted as the single terms are."""
    count, tables = len(page.passages), len(page.tables)
    end = page.texts.bounds[count + 3 * tables]
    owners, columns = page.texts.owners[:end], columns[:end]
    at = ((np.minimum(columns[:-1], columns[1:]) >= 0) & (owners[:-1] == owners[1:])).nonzero()[0]
    distinct, phrases = np.unique(
        columns.take(at) * width + columns.take(at + 1), return_inverse=True
    )
    owners = owners.take(at)
    split = owners.searchsorted(count)
    in_prose, in_tables = np.zeros((2, len(distinct)), bool)
    in_prose[phrases[:split]] = in_tables[phrases[split:]] = True
    is_shared = in_prose & in_tables
    kept = is_shared.take(phrases)
    owners[split:] = count + (owners[split:] - count) // 3
    numbers = is_shared.cumsum().take(phrases[kept]) - 1
    has = np.minimum(_dense(owners[kept], numbers, count + tables, int(is_shared.sum())), 1)
    weights = np.log((count + 1) / (has[:count].sum(axis=0) + 0.5)) / has[count:].sum(axis=0)
    return np.asarray((has[count:] * weights) @ has[:count].T)


def _standardise(scores: Scores, damping: float) -> Scores:
    """Deviations from the table's mean; damped, so that the best of weak matches stays weak."""
    centred = scores - scores.sum(axis=-1, keepdims=True) / scores.shape[-1]
    variance = (centred * centred).sum(axis=-1, keepdims=True) / scores.shape[-1]
    return np.asarray(centred / (np.sqrt(variance) + damping))


def _relative(scores: Scores) -> Scores:
    return np.asarray(scores / (scores.max(axis=-1, keepdims=True) + 1))
