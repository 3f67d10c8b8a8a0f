"""Term matrices: a row for each text, a column for each term."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from scipy import sparse

from glossator.arrays import Ids
from glossator.text.languages import STOP, language_of
from glossator.text.tokens import tokenize_all

Counts: TypeAlias = sparse.csr_array


def count_ids(ids: Ids, bounds: Ids, width: int) -> Counts:
    """Row i counts `ids[bounds[i]:bounds[i + 1]]`, without the stop words."""
    kept = np.flatnonzero(ids != STOP)
    counts = sparse.csr_array(
        (np.ones(len(kept)), ids.take(kept), kept.searchsorted(bounds)), (len(bounds) - 1, width)
    )
    counts.sum_duplicates()
    return counts


def count_terms(texts: Sequence[str], language: str | None = None) -> tuple[Counts, list[str]]:
    """The texts' term counts, and the term of each column. The language is guessed if not given."""
    tokens, _, bounds = tokenize_all(texts)
    terms = language_of(tokens, language).terms(tokens)
    return count_ids(terms.ids, bounds, len(terms.terms)), terms.terms


def unit_rows(matrix: Counts) -> Counts:
    """The rows scaled to length 1. Empty rows stay empty."""
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    return sparse.csr_array(sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix)
