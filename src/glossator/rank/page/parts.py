"""Keeps the work linear on a huge page: each run of tables meets only a shortlist of passages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from glossator.arrays import Ids
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.texts import Texts

MOST_PAIRS = 100_000  # of a table and a passage, for a page to be compared whole
MOST_PASSAGES = 2000
_MOST_TABLES = 500
_MOST_MARKS = 100_000_000  # tables times terms, at a byte each
_RUN = 32  # tables
_NEAR = 3  # passages on each side of a table
_FOUND = 256  # passages found by their rare terms, for a run
_RARE = 50  # passages with a term


def page_parts(page: PageComparison) -> Iterable[PageComparison]:
    """The whole page, or else runs of its tables with the passages that could explain them:
    those near them, those that cite them, and those that share most rare terms."""
    tables, passages = page.tables, page.passages
    is_small = len(passages) <= MOST_PASSAGES and len(tables) <= _MOST_TABLES
    is_small = is_small and len(tables) * page.term_count <= _MOST_MARKS
    return [page] if is_small and len(tables) * len(passages) <= MOST_PAIRS else _runs(page)


def _runs(page: PageComparison) -> Iterator[PageComparison]:
    tables, passages = page.tables, page.passages
    postings = _rare_postings(page)
    for first in range(0, len(tables), _RUN):
        run = range(first, min(first + _RUN, len(tables)))
        near = page.layout.places.take(run)[:, None] + np.arange(-_NEAR, _NEAR)
        shortlist = set(near.clip(0, len(passages) - 1).ravel().tolist())
        for number in run:
            shortlist.update(sorted(page.layout.citing[number])[:_RARE])
            shortlist.update(
                _best(postings, page.table_terms.text(number), _FOUND // len(run)).tolist()
            )
        yield page.part(run, np.array(sorted(shortlist)))


def _rare_postings(page: PageComparison) -> Texts:
    """For each term, the passages that have it; none for a common term."""
    count = len(page.passages)
    terms, passages = np.divmod(
        np.unique(page.texts.passages.ids * count + page.texts.passages.owners), count
    )
    is_rare = np.bincount(terms).take(terms) <= _RARE
    return Texts.of(passages[is_rare], terms[is_rare].searchsorted(range(page.term_count + 1)))


def _best(postings: Texts, terms: Ids, most: int) -> Ids:
    found = postings.take(np.unique(terms))
    passages, numbers = np.unique(found.ids, return_inverse=True)
    scores = np.bincount(numbers, np.log(2 * _RARE / found.lengths.take(found.owners)))
    return passages.take(np.argsort(-scores, kind="stable")[:most])
