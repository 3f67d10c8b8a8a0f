"""Fit the default table scorer, or report on it with pages that each fit has not seen.

    python -m scripts.fit_tables FOLDER [--write]

FOLDER holds the labelled sets as NAME.jsonl, compressed or not, in the format that
`glossator eval tables` reads.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np

from glossator.rank.page import scorer as page_scorer
from glossator.rank.page.features import (
    MATCH_FEATURES,
    PAIR_FEATURES,
    SUBJECT_FEATURES,
    features_of,
)
from glossator.rank.page.scorer import (
    FEATURES,
    FIRST_PASS,
    GATHERED,
    IN_PLACE,
    SETTINGS,
    Models,
    PageScorer,
)
from glossator.rank.selection import select_by_expected_f1
from scripts.fitting import fit_weights, logistic_loss, save_weights
from scripts.table_examples import (
    AS_PUBLISHED,
    BY_MENTION,
    FOLDS,
    FOREIGN,
    FOREIGN_SHORT,
    MASKED,
    SHORT,
    Example,
    all_examples,
)
from scripts.table_report import Judged, calibration_report, judged, quality_report

SHARES = {IN_PLACE: AS_PUBLISHED, GATHERED: MASKED}
# Pages as published are few, so their model is held back harder.
RIDGES = {GATHERED: 0.0003, IN_PLACE: 0.003}
MENTION_RIDGE, SUBJECT_RIDGE = 0.00001, 0.001
# What a made page counts for beside a real one, in each fit.
AS_LABELLED = {None: 1.0}
PAIR_WORTH = {None: 1.0, SHORT: 0.15}
SUBJECT_WORTH = {None: 1.0, SHORT: 0.15, FOREIGN: 0.03, FOREIGN_SHORT: 0.015}
# A web page may hold a table on another subject; the tables that a journal gathers are its own.
SELECTION_WORTH = {IN_PLACE: {None: 1.0, FOREIGN: 0.02}, GATHERED: AS_LABELLED}
UNLABELLED_WORTH = 0.5  # of a passage that the labels pass over: a label or a snippet, mostly

CITING = ("cites it", "cites another")
# Where a gathered table stands says nothing. Masking also leaves broken sentences behind, which
# give away that a passage cited some table: no feature that could see them is fitted on those sets.
NOT_FOR_GATHERED = (*features_of("position"), *features_of("mention"), "no full stop", "fragments")
RISING = frozenset(
    {*MATCH_FEATURES, *features_of("rows"), *features_of("abbreviations"), "results"}
)
SELECTIONS = {
    "least": (0.125, 0.15, 0.2, 0.25, 0.3, 0.35),  # all above what an unrelated passage gets
    "caution": (0.25, 0.5, 0.75, 1.0, 1.5),
    "most": (8, 12, 16),
}
RANKS_KEPT = 64  # of each table, in choosing the selection

# Sets of one source are left out together.
SOURCES = (
    ("web_paragraphs",),
    ("wikipedia_paragraphs", "wikipedia_model_labelled"),
    ("articles_masked", "jats_masked", "jats_inplace"),
    ("textbooks_masked", "openstax_masked", "openstax_inplace"),
    ("tatqa_joined",),
)


def fit(examples: Sequence[Example]) -> Models:
    in_place, gathered = (list(_tables(examples, SHARES[at], PAIR_WORTH, at)) for at in SHARES)
    models = {
        IN_PLACE: _fit_pairs(in_place, IN_PLACE, PAIR_FEATURES, lambda e: e.features.pairs),
        FIRST_PASS: _fit_pairs(gathered, GATHERED, PAIR_FEATURES, lambda e: e.features.pairs),
    }
    first = PageScorer(dict(models))
    models[GATHERED] = _fit_pairs(
        gathered, GATHERED, FEATURES, lambda e: first.with_context(e.page.layout, e.features)
    )
    citing = _fit_citing(examples, models[IN_PLACE])
    models |= {at: models[at] | citing for at in SHARES} | {"subject": _fit_subject(examples)}
    scorer = PageScorer(models)
    return models | {f"selection, {at}": _fit_selection(examples, scorer, at) for at in SHARES}


def _tables(examples, shares, worth, placement=None) -> Iterator[tuple[Example, list[int], float]]:
    """The examples of some sets, their tables that are so placed, and what each counts for."""
    chosen = [e for e in examples if e.collection in shares and e.made in worth]
    sizes = Counter((e.collection, e.made) for e in chosen for _ in e.relevant)
    for e in chosen:
        placements = np.where(e.page.layout.in_place, IN_PLACE, GATHERED)
        if numbers := [n for n in e.relevant if placement in (None, placements[n])]:
            yield e, numbers, shares[e.collection] * worth[e.made] / sizes[e.collection, e.made]


def _pairs(tables, names, values_of):
    """The pairs' features, their labels, and what each counts for; in all, 1."""
    values, labels, importance = [], [], []
    for example, numbers, worth in tables:
        values.append(values_of(example)[:, numbers].reshape(len(names), -1))
        labels += map(example.is_relevant, numbers)
        importance += [worth * np.where(example.units < 0, UNLABELLED_WORTH, 1)] * len(numbers)
    features = dict(zip(names, np.concatenate(values, axis=1), strict=True))
    importance = np.concatenate(importance)
    return features, np.concatenate(labels), importance / importance.sum()


def _fit_pairs(tables, placement, names, values_of) -> dict[str, float]:
    features, labels, importance = _pairs(tables, names, values_of)
    for name in NOT_FOR_GATHERED if placement == GATHERED else ():
        del features[name]
    loss = logistic_loss(labels, importance)
    weights = fit_weights(features, loss, RIDGES[placement], standardise=True, rising=RISING)
    return {name: weight for name, weight in weights.items() if weight}


def _fit_citing(examples, others) -> dict[str, float]:
    """The weights of explicit mentions, on top of all the others."""
    tables = _tables(examples, BY_MENTION | AS_PUBLISHED, AS_LABELLED, IN_PLACE)
    features, labels, importance = _pairs(tables, PAIR_FEATURES, lambda e: e.features.pairs)
    offset = sum(weight * features[name] for name, weight in others.items() if name not in CITING)
    loss = logistic_loss(labels, importance, offset)
    return fit_weights({name: features[name] for name in CITING}, loss, MENTION_RIDGE)


def _fit_subject(examples) -> dict[str, float]:
    """Tells the tables that some passage explains from the foreign ones."""
    rows, labels, importance = [], [], []
    for example, numbers, worth in _tables(examples, AS_PUBLISHED | MASKED, SUBJECT_WORTH):
        is_foreign = example.made in (FOREIGN, FOREIGN_SHORT)
        for number in (n for n in numbers if is_foreign or example.relevant[n]):
            rows.append(example.features.subject[:, number])
            labels.append(not is_foreign)
            importance.append(worth)
    features = dict(zip(SUBJECT_FEATURES, np.array(rows).T, strict=True))
    return fit_weights(features, logistic_loss(labels, importance), SUBJECT_RIDGE)


def _fit_selection(examples, scorer, placement) -> dict[str, float]:
    """The settings with the best mean F1."""
    scores, hits, wanted, importance = [], [], [], []
    for example, numbers, worth in _tables(
        examples, SHARES[placement], SELECTION_WORTH[placement], placement
    ):
        probabilities, _ = scorer.judge(example.page.layout, example.features)
        for number in numbers:
            best = np.argsort(-probabilities[number])[:RANKS_KEPT]
            padding, is_relevant = (0, RANKS_KEPT - len(best)), example.is_relevant(number)
            scores.append(np.pad(probabilities[number, best], padding))
            hits.append(np.pad(is_relevant[best], padding))
            wanted.append(is_relevant.sum())
            importance.append(worth)
    scores, hits = np.array(scores), np.array(hits)

    def mean_f1(settings):
        selected = select_by_expected_f1(scores, *settings)
        both = selected.sum(axis=1) + wanted
        f1 = np.where(both, 2 * (selected & hits).sum(axis=1) / np.maximum(both, 1), 1)
        return f1 @ importance

    tried = product(*(SELECTIONS[name] for name in SETTINGS))
    return dict(zip(SETTINGS, max(tried, key=mean_f1), strict=True))


def held_out(examples: Sequence[Example], tests) -> Iterator[Judged]:
    """Each test picks the examples that are judged by a fit on all the others."""
    for is_held_out in tests:
        models = fit([example for example in examples if not is_held_out(example)])
        yield from judged(filter(is_held_out, examples), models)


def cross_validated(examples: Sequence[Example]) -> list[Judged]:
    return list(held_out(examples, [lambda e, n=n: e.fold == n for n in range(FOLDS)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the packaged weights")
    options = parser.parse_args()
    examples = all_examples(options.folder)
    if options.write:
        save_weights(page_scorer, fit(examples))
        return
    by_site = cross_validated(examples)
    print("By cross-validation over sites", quality_report(by_site), sep="\n\n", end="\n\n")
    for title, sets in (("pages as published", AS_PUBLISHED), ("masked pages", MASKED)):
        print(f"Calibration on {title}", calibration_report(by_site, sets), sep="\n\n", end="\n\n")
    unseen = held_out(examples, [lambda e, sets=sets: e.collection in sets for sets in SOURCES])
    print("With the whole source left out", quality_report(list(unseen)), sep="\n\n")


if __name__ == "__main__":
    main()
