"""Fits the weights of the word and link models, on the fitting half of the data alone.

python -m scripts.fit_words TRAIN_INDEX
"""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glossator import Document, Index
from glossator.arrays import maxima
from glossator.explain.entries import model
from glossator.explain.entries.evidence import Case, garbled_case, letters_in, link_case, lost_case
from glossator.explain.entries.queries import make_queries
from glossator.explain.words.indexed import IndexedWords
from glossator.explain.words.readings import letters_of, spelling_evidence
from scripts import word_examples as examples
from scripts.fitting import choice_loss, fit_weights, logistic_loss, save_weights, stacked
from scripts.word_data import NOISY, noisy_half

RIDGE = 2.0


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
        return most / (most + 5)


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


def fit_detected(index):
    """Whether the best entry for a detected word has the word's true spelling."""
    records = [record for name in NOISY for record in noisy_half(name, fitting=True)]
    found = IndexedWords(index, "auto").detected([Document("", r["text"]) for r in records])
    rows, is_true = [], []
    for number, suspect, answer, in_name in found:
        if answer.candidates and (best := answer.candidates[0]).reading and best.probability > 0.2:
            start, end, record = suspect.start, suspect.end, records[number]
            written = record["text"][start:end]
            truths = [word for a, b, word in record["errors"] if a < end and start < b] or [written]
            rows.append(spelling_evidence(suspect, written, best, in_name=in_name))
            is_true.append(letters_of(best.reading) in map(letters_of, truths))
    evidence = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    return {
        "choice": fit_logistic([evidence], np.array(is_true), np.ones(len(rows))),
        "presence": {},
    }


def fit(parts, leave_out=()):
    parts = list(parts)
    choice = fit_choice(parts, leave_out)
    return {"choice": choice, "presence": fit_presence(parts, choice)}


def small_index_samples(known, asked, make_case):
    """Users also index a glossary or a few notes, where counts and chance matches are far fewer."""
    pages = examples.as_documents(known)
    with tempfile.TemporaryDirectory() as folder:
        yield from samples(Index.build(pages, Path(folder, "index"), jobs=1), asked, make_case)


def garbled_samples(index, make_case):
    yield from samples(index, examples.really_garbled(fitting=True), make_case, 3.0)
    yield from samples(index, examples.simulated(examples.some_passages(4000)), make_case)
    for entries, contexts in ((30, 3), (200, 1), (500, 4)):
        known, asked = examples.small_corpus(entries, contexts, strangers=entries // 3)
        yield from small_index_samples(known, examples.simulated(asked), make_case)


def lost_samples(index):
    yield from samples(index, examples.lost(examples.some_passages(2000)), lost)
    for seed, (entries, contexts) in enumerate(((500, 20), (500, 20), (500, 20), (30, 3))):
        known, asked = examples.small_corpus(entries, contexts, seed=seed)
        yield from small_index_samples(known, examples.lost(asked), lost)


def main():
    index = Index.open(sys.argv[1])
    links = [(article["text"], article["links"]) for article in examples.articles(fitting=True)]
    weights = {
        "garbled": fit(garbled_samples(index, garbled)),
        "letters": fit(garbled_samples(index, by_letters), leave_out=("context",)),
        "lost": fit(lost_samples(index)),
        "link": fit(samples(index, links, linked)),
    }
    save_weights(model, weights)
    save_weights(model, weights | {"detected": fit_detected(index)})


if __name__ == "__main__":
    main()
