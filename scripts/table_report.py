"""How well a fit of the default table scorer ranks, selects and knows its own odds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from glossator.evaluate.metrics import reciprocal_rank, results_table
from glossator.rank.page.scorer import Models, PageScorer, select_probable
from glossator.rank.selection import ranking
from scripts.table_examples import FOREIGN, FOREIGN_SHORT, SETS, Example

BINS = (0, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1)


class Judged(NamedTuple):
    """One table's scores and selection, over its page's passages."""

    example: Example
    table: int
    scores: np.ndarray
    selected: np.ndarray

    def ranking_quality(self) -> tuple[float, float]:
        """Reciprocal rank and average precision. A unit ranks as its best passage."""
        relevant = self.example.relevant[self.table]
        ranked = dict.fromkeys(self.example.units[ranking(self.scores)].tolist())
        hits = [unit in relevant for unit in ranked if unit >= 0]
        precisions = np.cumsum(hits) / np.arange(1, len(hits) + 1)
        return reciprocal_rank(hits), precisions @ hits / len(relevant)

    def f1(self) -> float:
        relevant = self.example.relevant[self.table]
        chosen = set(self.example.units[self.selected].tolist()) - {-1}
        return (
            2 * len(chosen & relevant) / (len(chosen) + len(relevant)) if chosen | relevant else 1
        )


def judged(examples: Iterable[Example], models: Models) -> Iterator[Judged]:
    scorer = PageScorer(models)
    for example in examples:
        scores, _ = scorer.judge(example.page.layout, example.features)
        selected = select_probable(scores, example.page.layout.in_place, models)
        yield from (Judged(example, n, scores[n], selected[n]) for n in example.relevant)


def quality_report(tables: Sequence[Judged]) -> str:
    by_set = defaultdict(list)
    for table in tables:
        by_set[table.example.made or table.example.collection].append(table)
    rows = []
    for name in filter(by_set.__contains__, (*SETS, FOREIGN, FOREIGN_SHORT)):
        some = by_set[name]
        ranked = [t.ranking_quality() for t in some if t.example.relevant[t.table]]
        f1 = np.mean([table.f1() for table in some])
        measures = [*np.mean(ranked, axis=0), f1] if ranked else [None] * 3
        rows.append([name, len(some), *measures, np.mean([not t.selected.any() for t in some])])
    return results_table(("Set", "Tables", "MRR", "MAP", "F1", "Nothing selected"), rows)


def calibration_report(tables: Sequence[Judged], sets: Container[str]) -> str:
    some = [t for t in tables if t.example.collection in sets and not t.example.made]
    scores = np.concatenate([t.scores[t.example.units >= 0] for t in some])
    hits = np.concatenate([t.example.is_relevant(t.table)[t.example.units >= 0] for t in some])
    bins = np.digitize(scores, BINS[1:-1])
    rows = [
        (f"{BINS[n]} to {BINS[n + 1]}", (at := bins == n).sum(), scores[at].mean(), hits[at].mean())
        for n in np.unique(bins)
    ]
    return results_table(("Score", "Pairs", "Mean score", "Share relevant"), rows)
