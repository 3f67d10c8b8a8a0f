"""Whether passages help a search to find tables.

A query is a sentence that cites a table, with the mention taken out. Its paragraph is removed from
the page before any chunk is made, so that no chunk can hold the query.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import zip_longest
from typing import Any

import numpy as np

from glossator.arrays import Ids
from glossator.document import Document, Passage
from glossator.errors import InputError
from glossator.evaluate.labelled import read_labelled
from glossator.evaluate.metrics import Results, standard_error
from glossator.explain.tables.explainer import explain_tables
from glossator.explain.tables.gloss import RankedPassage, TableGloss
from glossator.rank.scorer import Comparison, Scores
from glossator.rank.vectors import BM25
from glossator.readers.html.page import parse_html
from glossator.readers.io.sources import Location
from glossator.render.chunks.tables import gloss_chunks
from glossator.text.matrices import count_terms
from glossator.text.mentions import cited_labels, label_of, without_mentions
from glossator.text.sentences import sentence_spans

CUT_OFFS = (1, 5)
_NEIGHBOURS = 2  # passages on each side of a table
_SHORTEST_QUERY = 4  # words
_QUERIES_AT_ONCE = 256


def _alone(document: Document) -> list[TableGloss]:
    return [TableGloss(replace(table, title=None, headings=())) for table in document.tables]


def _with_headings(document: Document) -> list[TableGloss]:
    return list(map(TableGloss, document.tables))


def _with_neighbours(document: Document) -> list[TableGloss]:
    glosses = []
    for table in document.tables:
        before = [p for p in document.passages if p.start < table.start][::-1][:_NEIGHBOURS]
        after = [p for p in document.passages if p.start >= table.start][:_NEIGHBOURS]
        nearest = [p for pair in zip_longest(before, after) for p in pair if p]
        chosen = tuple(RankedPassage(p.text, p.start, p.end, 0.0, True) for p in nearest)
        glosses.append(TableGloss(table, chosen, chosen))
    return glosses


CONTEXTS: dict[str, Callable[[Document], list[TableGloss]]] = {
    "table alone": _alone,
    "with headings": _with_headings,
    "with headings and neighbouring text": _with_neighbours,
    "with headings and selected passages": explain_tables,
    "with headings and the top 4 passages": lambda document: explain_tables(document, top=4),
}
_BASELINE = "with headings and neighbouring text"


@dataclass(frozen=True)
class Query:
    text: str
    page: int
    passage: Passage
    tables: frozenset[int]  # those that it cites, by their place in the page


def read_pages(locations: Iterable[Location]) -> list[Document]:
    def parse(source: str, fields: Any) -> Document:
        match fields:
            case {"html": str(html)}:
                return parse_html(html, source)
        raise ValueError('has no "html"')

    return read_labelled(locations, parse, '{"html": "..."}')


def citing_queries(document: Document, page: int) -> Iterator[Query]:
    labels = [label_of(table.caption or "") for table in document.tables]
    known = frozenset(label for label in labels if label and labels.count(label) == 1)
    for passage in document.passages:
        for start, end in sentence_spans(passage.text) if cited_labels(passage.text, known) else ():
            cited = cited_labels(passage.text[start:end], known)
            text = without_mentions(passage.text[start:end])
            if cited and len(text.split()) >= _SHORTEST_QUERY:
                yield Query(text, page, passage, frozenset(map(labels.index, cited)))


def retrieval_results(documents: Sequence[Document], budget: int, together: bool) -> Results:
    """Recall under each kind of context: the share of queries with a cited table in the top k.

    The queries' paragraphs are removed all `together`, or else one of each page at a time.
    """
    by_page = [list(citing_queries(document, page)) for page, document in enumerate(documents)]
    if not any(by_page):
        raise InputError(
            documents[0].source, 'no sentence cites a table by its label, as in "Table 2"'
        )
    rounds = _rounds(by_page, together)
    ranks = {name: _ranks(documents, rounds, explain, budget) for name, explain in CONTEXTS.items()}
    pages = np.array([query.page for queries in rounds for query in queries])
    rows = [
        [
            name,
            *(float(np.mean(found <= k)) for k in CUT_OFFS),
            *_gain((found == 1) * 1.0 - (ranks[_BASELINE] == 1), pages),
        ]
        for name, found in ranks.items()
    ]
    removed = "every citing paragraph" if together else "the query's own paragraph"
    tables = sum(len(document.tables) for document in documents)
    title = f"{len(pages)} queries for {tables} tables, {budget} tokens a chunk, without {removed}"
    recalls = (f"Recall at {k}" for k in CUT_OFFS)
    return Results(title, ["Chunks", *recalls, "Gain at 1", "Standard error"], rows)


def _gain(differences: Scores, pages: Ids) -> tuple[float, float]:
    """The mean and its standard error, which allows for a page's queries being alike."""
    _, numbers, sizes = np.unique(pages, return_inverse=True, return_counts=True)
    residuals = np.bincount(numbers, differences - differences.mean())
    return float(differences.mean()), standard_error(residuals / sizes.mean())


def _rounds(by_page: Sequence[Sequence[Query]], together: bool) -> list[list[Query]]:
    rounds: dict[int, list[Query]] = {}
    for queries in by_page:
        starts = sorted({query.passage.start for query in queries})
        for query in queries:
            number = 0 if together else starts.index(query.passage.start)
            rounds.setdefault(number, []).append(query)
    return list(rounds.values())


def _ranks(
    documents: Sequence[Document],
    rounds: Sequence[Sequence[Query]],
    explain: Callable[[Document], list[TableGloss]],
    budget: int,
) -> Ids:
    @cache
    def chunks(page: int, removed: frozenset[Passage]) -> list[list[str]]:
        kept = tuple(passage for passage in documents[page].passages if passage not in removed)
        glosses = explain(replace(documents[page], passages=kept))
        return [[chunk.text for chunk in gloss_chunks(gloss, budget=budget)] for gloss in glosses]

    firsts = np.cumsum([0, *(len(document.tables) for document in documents)])
    ranks: list[int] = []
    for queries in rounds:
        removed: list[set[Passage]] = [set() for _ in documents]
        for query in queries:
            removed[query.page].add(query.passage)
        tables = [t for page, gone in enumerate(removed) for t in chunks(page, frozenset(gone))]
        for query, scores in zip(queries, _search([q.text for q in queries], tables), strict=True):
            cited = scores[[firsts[query.page] + place for place in query.tables]]
            # A tie counts against the table.
            ranks.append(1 + np.sum(scores >= cited.max()) - np.sum(cited == cited.max()))
    return np.array(ranks)


def _search(queries: Sequence[str], tables: Sequence[Sequence[str]]) -> Iterator[Scores]:
    """For each query, BM25 over all chunks. A table scores as its best chunk."""
    counts, _ = count_terms([*queries, *(text for texts in tables for text in texts)])
    asked, chunks = counts[: len(queries)], counts[len(queries) :]
    firsts = np.cumsum([0, *map(len, tables[:-1])])
    for first in range(0, len(queries), _QUERIES_AT_ONCE):
        scores = BM25().score(Comparison(asked[first : first + _QUERIES_AT_ONCE], chunks))
        yield from np.maximum.reduceat(scores, firsts, axis=1)
