"""The word paper's cross-validation, with finished folds kept so that a run can resume."""

from __future__ import annotations

import hashlib
import math
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from glossator.errors import InputError
from glossator.evaluate.metrics import accuracy
from glossator.evaluate.paper.data import Contexts, term_counts
from glossator.evaluate.paper.recipe import Plan
from glossator.rank.classifiers import Classifier
from glossator.text.matrices import Counts
from glossator.workers import Workers


@dataclass(frozen=True)
class Trial:
    """A method on the first `articles` of a dataset, with the first `contexts` of each."""

    classifier: Classifier
    articles: int
    contexts: int
    width: int


@dataclass(frozen=True)
class Fold:
    """Context `number` of each article is tested, however many others are known."""

    dataset: Contexts
    trial: Trial
    number: int
    rarest: int

    def split(self) -> tuple[Counts, Counts]:
        """The known contexts and the tested ones, both article by article."""
        counts = term_counts(self.dataset, self.trial.width, self.rarest)
        rows = np.arange(counts.shape[0]).reshape(self.dataset.shape[:2])
        rows = rows[: self.trial.articles, : self.trial.contexts]
        return counts[np.delete(rows, self.number, axis=1).ravel()], counts[rows[:, self.number]]

    def accuracy(self) -> float:
        known, tested = self.split()
        articles = np.arange(self.trial.articles)
        classify = self.trial.classifier.fit(
            known, articles.repeat(self.trial.contexts - 1), jobs=1
        )
        return accuracy(classify(tested).argmax(axis=1), articles)

    def key(self) -> str:
        """Differs between folds that could differ in accuracy."""
        settings = repr((self.dataset.shape, self.trial, self.number, self.rarest))
        return hashlib.sha256(self.dataset.tobytes() + settings.encode()).hexdigest()


@dataclass(frozen=True)
class CrossValidation:
    plan: Plan
    workers: Workers
    finished: Path  # an SQLite file of each finished fold's accuracy

    def accuracies(
        self, datasets: Sequence[Contexts], trials: Sequence[Trial]
    ) -> dict[Trial, list[float]]:
        """Each trial's accuracy on each dataset, as a mean over the folds."""
        folds = {
            trial: [list(self._folds(dataset, trial)) for dataset in datasets] for trial in trials
        }
        found = self._run({f.key(): f for sets in folds.values() for each in sets for f in each})
        return {
            trial: [float(np.mean([found[fold.key()] for fold in each])) for each in sets]
            for trial, sets in folds.items()
        }

    def _folds(self, dataset: Contexts, trial: Trial) -> Iterator[Fold]:
        for number in range(min(self.plan.folds, math.ceil(self.plan.queries / trial.articles))):
            yield Fold(dataset, trial, number, self.plan.rarest)

    def _run(self, folds: dict[str, Fold]) -> dict[str, float]:
        try:
            with closing(sqlite3.connect(self.finished, isolation_level=None)) as store:
                store.execute("CREATE TABLE IF NOT EXISTS folds (key PRIMARY KEY, accuracy)")
                found = dict(store.execute("SELECT * FROM folds"))
                missing = [key for key in folds if key not in found]
                results = self.workers.map(Fold.accuracy, (folds[key] for key in missing))
                shown = tqdm(results, total=len(missing), unit="fold", leave=False, disable=None)
                for key, result in zip(missing, shown, strict=True):
                    found[key] = result
                    store.execute("REPLACE INTO folds VALUES (?, ?)", (key, result))
        except sqlite3.Error as error:
            cause = f"{error}; delete the file to start afresh, or choose another folder"
            raise InputError(str(self.finished), cause) from error
        return found
