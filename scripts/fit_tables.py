"""Fit the default table scorer, and report on it by cross-validation over documents.

    python -m scripts.fit_tables FOLDER [--write]

FOLDER holds the labelled sets as NAME.jsonl.gz, in the format that `glossator eval tables` reads.
"""

from __future__ import annotations

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from glossator.evaluate.metrics import f1, reciprocal_rank, results_table
from glossator.evaluate.tables.pages import read_labelled_pages
from glossator.explain.tables.units import automatic
from glossator.rank.page import scorer as page_scorer
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.scorer import (
    Models,
    PageScorer,
    feature_names,
    select_probable,
)
from glossator.rank.scorer import Scores
from glossator.rank.selection import ranking
from scripts.fitting import fit_weights, logistic_loss, save_weights

# Each set's share of the fit. Three are made here: without them the model would never meet a short
# page, or a table that nothing explains.
BY_CONTENT = {
    "jats_masked": 1.3,
    "openstax_masked": 0.7,
    "tatqa_joined": 1.0,
    "wikipedia_model_labelled": 0.8,
}
MADE = {"foreign table": 1.0, "short page": 0.5}
FOREIGN = {"foreign table": 0.2, "foreign table, short page": 0.1}  # in the third model's fit
# Their labels come from the mentions, so they are fit to weigh those and nothing else.
BY_MENTION = {"jats_inplace": 1.0, "openstax_inplace": 1.0}
FOLDS = 5
RIDGE, SUBJECT_RIDGE = 0.007, 0.002
PAIR_KINDS = ("wording", "numbers", "headings", "position", "prior")


@dataclass(frozen=True)
class Example:
    collection: str
    fold: int
    page: PageComparison
    units: np.ndarray  # the labelled unit that each passage lies in, or -1
    relevant: dict[int, set[int]]  # for each labelled table of the page, its units


def read_examples(folder: Path, collection: str) -> Iterator[Example]:
    # By place in the file, so that the two forms of one article share a fold.
    for number, labelled in enumerate(read_labelled_pages([folder / f"{collection}.jsonl.gz"])):
        document = labelled.document
        passages = automatic(document).passages
        page = PageComparison.of(document.tables, passages, document.language)
        units = labelled.unit_numbers(passages)
        yield Example(collection, number % FOLDS, page, units, labelled.relevant)


def with_foreign_table(example: Example, others: Sequence[Example], dice: random.Random) -> Example:
    """The page with one table's content swapped for that of a table from another set."""
    donor = dice.choice([other for other in others if other.collection != example.collection])
    foreign, number = donor.page.tables[min(donor.relevant)], min(example.relevant)
    tables = list(example.page.tables)
    tables[number] = replace(
        tables[number], rows=foreign.rows, caption=foreign.caption, header_rows=foreign.header_rows
    )
    page = PageComparison.of(tables, example.page.passages)
    return replace(example, collection="foreign table", page=page, relevant={number: set()})


def shortened(example: Example, collection: str, dice: random.Random) -> Iterator[Example]:
    """One table with a few of the passages; most often, a relevant one is among them."""
    labelled = np.flatnonzero(example.units >= 0).tolist()
    for number, relevant in list(example.relevant.items())[:3]:
        kept = dice.sample(labelled, min(dice.randint(1, 8), len(labelled)))
        if dice.random() < 0.7:
            kept[0] = dice.choice([at for at in labelled if example.units[at] in relevant] or kept)
        passages = np.unique(kept)
        page, units = example.page.part(np.array([number]), passages), example.units[passages]
        yield Example(collection, example.fold, page, units, {0: relevant & set(units.tolist())})


def all_examples(folder: Path) -> list[Example]:
    dice = random.Random(0)
    real = [e for name in BY_CONTENT for e in read_examples(folder, name)]
    foreign = [with_foreign_table(example, real, dice) for example in real]
    return [
        *real,
        *foreign,
        *(short for e in real for short in shortened(e, "short page", dice)),
        *(short for e in foreign for short in shortened(e, "foreign table, short page", dice)),
        *(e for name in BY_MENTION for e in read_examples(folder, name)),
    ]


def fit(examples: Sequence[Example]) -> Models:
    shares = BY_CONTENT | MADE
    first = _fit_some(examples, shares, {}, feature_names(*PAIR_KINDS))
    names = feature_names(*PAIR_KINDS, "neighbours", "contrast")
    second = _fit_some(examples, shares, first, names)
    second |= _fit_some(examples, BY_MENTION, first, feature_names("mention"), fixed=second)
    return {"first": first, "second": second, "subject": _fit_subject(examples, shares | FOREIGN)}


def _importance(examples: Sequence[Example], shares: dict[str, float]) -> dict[str, float]:
    """What one table of each set counts for."""
    sizes = Counter(example.collection for example in examples for _ in example.relevant)
    return {name: share / sizes[name] for name, share in shares.items()}


def _fit_subject(examples: Sequence[Example], shares: dict[str, float]) -> dict[str, float]:
    """Tells the tables that some passage explains from the foreign ones."""
    scorer, each = PageScorer({"first": {}}), _importance(examples, shares)
    rows, labels, importance = [], [], []
    for example in (example for example in examples if example.collection in shares):
        _, features = scorer.features(example.page)
        for number, relevant in example.relevant.items():
            if relevant or example.collection in FOREIGN:
                rows.append([values[number] for values in features.values()])
                labels.append(bool(relevant))
                importance.append(each[example.collection])
    return _regress(list(features), np.array(rows), labels, importance, ridge=SUBJECT_RIDGE)


def _fit_some(
    examples: Sequence[Example],
    shares: dict[str, float],
    first: dict[str, float],
    names: Sequence[str],
    fixed: dict[str, float] | None = None,
) -> dict[str, float]:
    """The weights of some features of pairs, on top of the `fixed` weights."""
    chosen = [example for example in examples if example.collection in shares]
    scorer, each = PageScorer({"first": first}), _importance(chosen, shares)
    blocks, labels, importance = [], [], []
    for example in chosen:
        features, known = scorer.features(example.page)[0], example.units >= 0
        for number, relevant in example.relevant.items():
            blocks.append(features[:, number, known].T)
            labels += [unit in relevant for unit in example.units[known]]
            importance += [each[example.collection]] * known.sum()
    every = np.concatenate(blocks)
    offset = every @ [(fixed or {}).get(name, 0) for name in feature_names()]
    values = every[:, [feature_names().index(name) for name in names]]
    return _regress(names, values, labels, importance, ridge=RIDGE, offset=offset)


def _regress(names, values, labels, importance, *, ridge, offset=0.0):
    features = dict(zip(names, values.T, strict=True))
    return fit_weights(features, logistic_loss(labels, importance, offset), ridge / 2)


def cross_validate(examples: Sequence[Example]) -> Iterator[tuple[Example, Scores]]:
    for fold in range(FOLDS):
        scorer = PageScorer(fit([example for example in examples if example.fold != fold]))
        yield from ((e, scorer.score(e.page)) for e in examples if e.fold == fold)


def _measures(example: Example, scores: Scores) -> Iterator[tuple[float, float, float, float]]:
    """For each table: reciprocal rank, average precision, F1, and whether nothing is selected."""
    selected = select_probable(scores)
    for number, relevant in example.relevant.items():
        ranked = [
            unit for unit in dict.fromkeys(example.units[ranking(scores[number])]) if unit >= 0
        ]
        hits = [unit in relevant for unit in ranked]
        precision = (np.cumsum(hits) / np.arange(1, len(hits) + 1)) @ hits / max(len(relevant), 1)
        every = np.arange(max([*ranked, *relevant]) + 1)
        chosen = np.isin(every, example.units[selected[number]])
        overlap = f1(chosen, np.isin(every, list(relevant)))
        yield reciprocal_rank(hits), precision, overlap, not selected[number].any()


def ranking_report(scored: Sequence[tuple[Example, Scores]]) -> str:
    rows = {}
    for name in (*BY_CONTENT, *BY_MENTION, *FOREIGN):
        measures = [m for e, scores in scored if e.collection == name for m in _measures(e, scores)]
        rows[name] = [len(measures), *np.mean(measures, axis=0)]
    for name in FOREIGN:
        rows[name][1:4] = [None] * 3
    rows["mean of the first four"] = [None, *np.mean([rows[n][1:] for n in BY_CONTENT], axis=0)]
    header = ("Set", "Tables", "MRR", "MAP", "F1", "Nothing selected")
    return results_table(header, [(name, *row) for name, row in rows.items()])


def calibration_report(scored: Sequence[tuple[Example, Scores]]) -> str:
    pairs = np.array(
        [
            (score, unit in relevant)
            for example, scores in scored
            if example.collection in BY_CONTENT
            for number, relevant in example.relevant.items()
            for score, unit in zip(scores[number], example.units, strict=True)
            if unit >= 0
        ]
    )
    edges = [0, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1]
    bins = np.digitize(pairs[:, 0], edges[1:-1])
    rows = [
        (f"{edges[n]} to {edges[n + 1]}", (bins == n).sum(), *pairs[bins == n].mean(axis=0))
        for n in np.unique(bins)
    ]
    return results_table(("Score", "Pairs", "Mean score", "Share relevant"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the packaged weights")
    options = parser.parse_args()
    examples = all_examples(options.folder)
    scored = list(cross_validate(examples))
    print(ranking_report(scored), calibration_report(scored), sep="\n\n")
    if options.write:
        save_weights(page_scorer, fit(examples))


if __name__ == "__main__":
    main()
