"""Fits the models that give a detected word its title, and a marked span its reading.

python -m scripts.fit_titles TRAIN_INDEX

Their evidence includes the detector's probabilities, so run this after refitting that.
"""

import json
import sys
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from glossator import Index
from glossator.explain.words import readings
from glossator.explain.words.fitted import FittedMethod
from glossator.explain.words.readings import letters_of, name_evidence
from glossator.explain.words.titles import model
from glossator.explain.words.titles.evidence import title_evidence
from glossator.linear import logistic, weigh
from scripts import title_examples
from scripts.boosting import fit_trees
from scripts.fitting import fit_weights, logistic_loss, save_weights, stacked

RIDGE = 4.0
UNLABELLED_WEIGHT = 0.1  # of an example that only its article's links speak for or against
TITLE_PRECISION = 0.86  # by strict labels and by true texts that have slips too
READING_PRECISION = 0.9  # that the readings of marked spans are to have
FOLDS = 5


def fit_logistic(features, is_true, importance):
    rows = importance > 0
    loss = logistic_loss(is_true[rows], importance[rows])
    chosen = {name: values[rows] for name, values in features.items()}
    return fit_weights(chosen, loss, RIDGE, standardise=True, steps=150)


class TitleData:
    """The examples of several indexes, as columns."""

    def __init__(self, groups):
        evidence, examples = [], []
        for index, own in groups:
            evidence.append(title_evidence(index, [example.linked for example in own]))
            examples += own
        self.spelling, self.meaning = map(stacked, zip(*evidence, strict=True))
        self.is_spelled = np.array([example.is_spelled for example in examples])
        meant, linked = np.array([(e.is_meant, e.is_linked) for e in examples], float).T
        self.is_labelled = self.is_spelled & ~np.isnan(meant)
        self.is_guessed = self.is_spelled & np.isnan(meant) & ~np.isnan(linked)
        self.is_meant = np.where(self.is_labelled, meant, linked) == 1
        self.is_news = np.array([e.source in title_examples.NEWSPAPERS for e in examples])
        self.is_small = np.array([example.source == title_examples.SMALL for example in examples])
        self.folds = np.array([example.line % FOLDS for example in examples])

    def fit(self, rows=True, leave_out=()):
        spelling, meaning = (
            {name: values for name, values in own.items() if not name.startswith(leave_out)}
            for own in (self.spelling, self.meaning)
        )
        importance = rows * (self.is_labelled + UNLABELLED_WEIGHT * self.is_guessed)
        weights = fit_logistic(meaning | self._editors_habits(), self.is_meant, importance)
        labelled = {name: values[rows & self.is_labelled] for name, values in meaning.items()}
        is_meant = self.is_meant[rows & self.is_labelled]
        return {
            "spelling": fit_logistic(spelling, self.is_spelled, rows * np.ones(len(importance))),
            "meaning": {name: weights[name] for name in meaning},
            "trees": fit_trees(labelled, is_meant, weigh(labelled, weights)),
        }

    def _editors_habits(self):
        """Editors leave many right entries unlinked, common nouns most of all.

        These features take that up, where a link stands in for a label. Their weights are dropped.
        """
        common = 1 - self.meaning["corpus: proper"]
        linked = self.meaning["corpus: linked share of the name's uses"]
        habits = {"any": 1, "common": common, "linked": linked, "both": common * linked}
        return {f"editors: {name}": self.is_guessed * 1.0 * own for name, own in habits.items()}


def cross_validated(data):
    """Each example's two chances, by the weights fitted without its passage."""
    chances = np.zeros((2, len(data.folds)))
    for fold in range(FOLDS):
        is_held = data.folds == fold
        found = model.two_chances(data.spelling, data.meaning, data.fit(~is_held))
        chances[:, is_held] = np.array(found)[:, is_held]
    return chances


def lowest_threshold(chances, is_right, precision):
    """From even odds up. `is_right` may hold probabilities."""
    bars = np.arange(50, 99) / 100
    return float(next(bar for bar in bars if is_right[chances >= bar].mean() >= precision))


def print_calibration(name, chances, is_right):
    for low, high in pairwise((0, 0.2, 0.4, 0.6, 0.8, 0.9, 1.01)):
        if (inside := (chances >= low) & (chances < high)).any():
            figures = f"{chances[inside].mean():.2f} expected, {is_right[inside].mean():.2f} right"
            print(f"{name} from {low}: {inside.sum()}, {figures}")


def fit_titles(index):
    large = [*title_examples.of_newspapers(index), *title_examples.of_articles(index)]
    data = TitleData(chain([(index, large)], title_examples.of_small_indexes()))
    spelling, meaning = cross_validated(data)
    news, judged = data.is_news, data.is_news & data.is_labelled
    print_calibration("spelling", spelling[news], data.is_spelled[news])
    print_calibration("meaning", meaning[judged], data.is_meant[judged])
    # The labelled words are no fair sample, so the chance of the meaning stands in for every label.
    chances, expected = spelling * meaning, data.is_spelled * meaning
    thresholds = {
        name: lowest_threshold(chances[rows], expected[rows], TITLE_PRECISION)
        for name, rows in (("large index", news), ("small index", data.is_small))
    }
    print("thresholds:", thresholds)
    # The method "letters" is fitted to the default's candidates, which are mostly its own too.
    return {
        "thresholds": thresholds,
        "garbled": data.fit(),
        "letters": data.fit(leave_out=("context",)),
    }


def fit_marked_readings(index):
    """Whether a marked span's first candidate has its true spelling."""
    rows, is_true = [], []
    for own_index, noisy, anchors in title_examples.marked_spans(index):
        texts, links = zip(*noisy, strict=True)
        written = (text[start:end] for text, own in noisy for start, end, _ in own)
        answers = chain(*FittedMethod(own_index).answers(texts, links))
        for seen, answer, anchor in zip(written, answers, anchors, strict=True):
            if answer.candidates and (name := answer.candidates[0].reading):
                rows.append(name_evidence(seen, answer))
                is_true.append(letters_of(name) == letters_of(anchor))
    features, is_true = (
        {name: np.array([row[name] for row in rows]) for name in rows[0]},
        np.array(is_true),
    )
    weights = fit_logistic(features, is_true, np.ones(len(rows)))
    chances = logistic(weigh(features, weights))
    print_calibration("marked reading", chances, is_true)
    return {"weights": weights, "threshold": lowest_threshold(chances, is_true, READING_PRECISION)}


def main():
    index = Index.open(sys.argv[1])
    fitted = json.dumps(fit_titles(index), separators=(",", ":")).replace("},", "},\n")
    Path(model.__file__).with_name("weights.json").write_text(fitted + "\n", "utf-8")
    save_weights(readings, fit_marked_readings(index))


if __name__ == "__main__":
    main()
