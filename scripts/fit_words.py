"""Fits the weights of the word and link models, on the fitting half of the data alone.

python -m scripts.fit_words TRAIN_INDEX

It ends by running `fit_titles`, whose evidence includes these models' answers.
"""

import sys
import tempfile
from dataclasses import dataclass
from itertools import chain, product
from pathlib import Path

import numpy as np

from glossator import Index
from glossator.arrays import maxima
from glossator.explain.entries import model
from glossator.explain.entries.evidence import Case, garbled_case, letters_in, link_case, lost_case
from glossator.explain.entries.queries import make_queries
from glossator.explain.words.fitted import FittedMethod
from glossator.linear import shipped_weights, weigh
from scripts import fit_titles
from scripts import word_examples as examples
from scripts.fitting import choice_loss, fit_weights, logistic_loss, save_weights, stacked

RIDGE = 2.0
WELL_LINKED = 5  # links; an answer with this many counts half
ANSWERED = 0.77  # the least share of marked words with a well-linked article that get a title
SILENT_IF_ABSENT = 0.9  # the least share of those whose article the index lacks that get none


@dataclass
class Sample:
    case: Case
    is_right: np.ndarray  # for each candidate
    importance: np.ndarray  # for each query

    @property
    def is_present(self):
        return np.bincount(self.case.candidates.queries, self.is_right, len(self.importance)) > 0

    @property
    def typicality(self):
        """How much each query counts in the choice among candidates; 0 if none is right.

        This corpus is a small crawl, where most articles have a link or two. In a whole wiki the
        articles that people mean are well linked, so answers with few links count less.
        """
        links = np.exp(self.case.evidence["links by any name"]) * self.is_right
        most = np.maximum(maxima(self.case.candidates.queries, links, len(self.importance)), 0)
        return most**2 / (most**2 + WELL_LINKED**2)


def samples(index, linked_texts, make_case, importance=1.0):
    texts, links = zip(*linked_texts, strict=True)
    found = (index.find_entry(link[2]) for some in links for link in some)
    answers = iter([-1 if entry is None else entry for entry in found])
    for queries in make_queries(texts, links, index.language):
        truth = np.fromiter(answers, np.intp, len(queries))
        case, asked = make_case(index, queries, truth)
        weights = np.zeros(len(queries))
        weights[asked] = importance
        weights[np.bincount(case.candidates.queries, minlength=len(queries)) == 0] = 0
        yield Sample(case, case.entries == truth[case.candidates.queries], weights)


def garbled(index, queries, _, *, cued=True):
    asked = np.flatnonzero([letters_in(written) for written in queries.written])
    return garbled_case(index, queries, asked, cued=cued), asked


def by_letters(index, queries, truth):
    return garbled(index, queries, truth, cued=False)


def lost(index, queries, _):
    asked = np.arange(len(queries))
    return lost_case(index, queries, asked), asked


def linked(index, queries, truth):
    """Half of the links point to the target of another link nearby, as a mistaken one might."""
    draw = np.random.default_rng(0)
    others = truth[
        np.clip(np.arange(len(truth)) + draw.integers(-300, 300, len(truth)), 0, None) % len(truth)
    ]
    stated = np.where(draw.random(len(truth)) < 0.5, truth, others)
    return link_case(index, queries, stated), np.arange(len(queries))


def minimise(evidence, loss):
    return fit_weights(stacked(evidence), loss, RIDGE, standardise=True, steps=120)


def fit_choice(parts, leave_out):
    """Maximum likelihood of the right entry under any of its names, where it is a candidate."""
    firsts = np.cumsum([0, *(len(part.importance) for part in parts)])
    queries = np.concatenate(
        [p.case.candidates.queries + first for p, first in zip(parts, firsts, strict=False)]
    )
    is_right = np.concatenate([part.is_right for part in parts])
    importance = np.concatenate([part.importance * part.typicality for part in parts])

    evidence = [
        {name: values for name, values in p.case.evidence.items() if not name.startswith(leave_out)}
        for p in parts
    ]
    return minimise(evidence, choice_loss(queries, is_right, importance))


def fit_logistic(evidence, is_true, importance):

    return minimise(evidence, logistic_loss(is_true, importance))


def fit_presence(parts, choice):
    """Whether the right entry is a candidate."""
    return fit_logistic(
        [model.shares_and_presence(part.case, choice)[1] for part in parts],
        np.concatenate([part.is_present for part in parts]),
        np.concatenate([part.importance for part in parts]),
    )


def fit(parts, leave_out=()):
    parts = list(parts)
    choice = fit_choice(parts, leave_out)
    return {"choice": choice, "presence": fit_presence(parts, choice)}


def small_index_samples(known, asked, make_case):
    """Users also index a glossary or a few notes, where counts and chance matches are far fewer."""
    pages = examples.as_documents(known)
    with tempfile.TemporaryDirectory() as folder:
        yield from samples(Index.build(pages, Path(folder, "index"), jobs=1), asked, make_case)


def simulated_samples(index, make_case):
    yield from samples(index, examples.simulated(examples.some_passages(4000)), make_case)
    for entries, contexts in ((30, 3), (200, 1), (500, 4)):
        known, asked = examples.small_corpus(entries, contexts, strangers=entries // 3)
        yield from small_index_samples(known, examples.simulated(asked), make_case)


def lost_samples(index):
    yield from samples(index, examples.lost(examples.some_passages(2000)), lost)
    for seed, (entries, contexts) in enumerate(((500, 20), (500, 20), (500, 20), (30, 3))):
        known, asked = examples.small_corpus(entries, contexts, seed=seed)
        yield from small_index_samples(known, examples.lost(asked), lost)


def calibrated(weights, parts):
    """With the presence scaled and shifted to suit really garbled words, which are too few to fit
    all of it, and are easier to place than replayed errors.
    """
    presence = weights["presence"]
    odds = [weigh(model.shares_and_presence(p.case, weights["choice"])[1], presence) for p in parts]
    line = fit_logistic(
        [{"always": np.ones(len(own)), "odds": own} for own in odds],
        np.concatenate([part.is_present for part in parts]),
        np.concatenate([part.importance for part in parts]),
    )
    presence = {name: line["odds"] * weight for name, weight in presence.items()}
    presence["always"] += line["always"]
    return weights | {"presence": {name: round(weight, 4) for name, weight in presence.items()}}


def fit_garbled(index, make_case, leave_out=()):
    real = list(samples(index, examples.really_garbled(fitting=True), make_case, 3.0))
    return calibrated(fit([*real, *simulated_samples(index, make_case)], leave_out), real)


def firsts(index, linked_texts):
    """For each link's span: the presence, the first candidate's share, and whether it is right."""
    texts, links = zip(*linked_texts, strict=True)
    found = chain(*FittedMethod(index).answers(texts, links))
    rows = [
        (one.presence, one.probability / (one.presence + 1e-9), one.candidates[0].title == link[2])
        if one.candidates
        else (0, 0, False)
        for one, link in zip(found, chain(*links), strict=True)
    ]
    return np.array(rows, float).T


def fit_thresholds(index):
    """The most precise pair that answers and stays silent as often as it must."""
    presence, share, is_right = firsts(index, examples.well_linked(fitting=True))
    absent_presence, absent_share, _ = firsts(index, examples.absent(index, fitting=True))
    precisions = {}
    for least, clear in product(np.arange(5, 95, 5) / 100, np.arange(50, 95) / 100):
        is_sure = (presence >= least) & (share >= clear)
        silent = 1 - np.mean((absent_presence >= least) & (absent_share >= clear))
        if is_sure.mean() >= ANSWERED and silent >= SILENT_IF_ABSENT:
            precisions[float(least), float(clear)] = is_right[is_sure].mean()
    least, clear = max(precisions, key=precisions.get)
    print(
        f"marked words: presence {least}, share {clear}, precision {precisions[least, clear]:.3f}"
    )
    return {"presence": least, "share": clear}


def main():
    index = Index.open(sys.argv[1])
    links = [(article["text"], article["links"]) for article in examples.articles(fitting=True)]
    weights = {
        "garbled": fit_garbled(index, garbled),
        "letters": fit_garbled(index, by_letters, leave_out=("context",)),
        "lost": fit(lost_samples(index)),
        "link": fit(samples(index, links, linked)),
    }
    save_weights(model, weights)
    shipped_weights.cache_clear()
    save_weights(model, weights | {"thresholds": fit_thresholds(index)})
    shipped_weights.cache_clear()
    fit_titles.main()


if __name__ == "__main__":
    main()
