"""The word job beside SymSpell and a fuzzy look-up, on data that nothing was fitted to.

python -m benchmarks words [INDEX]: INDEX is that of the training articles, built if not given.
"""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property, partial
from importlib.resources import files
from itertools import chain
from pathlib import Path

import numpy as np
from rapidfuzz import distance, process
from symspellpy import SymSpell, Verbosity

from benchmarks.measure import cpu_seconds, print_table, shared_data
from glossator import Document, Index, Span
from glossator.evaluate.words import garbled as words
from glossator.evaluate.words import links
from glossator.explain.links import LinkChecker
from glossator.explain.word_gloss import Candidate, WordGloss
from glossator.explain.words.explainer import WordExplainer
from glossator.text.tokens import tokenize
from scripts import word_examples as examples
from scripts.word_data import NOISY, is_for_fitting, noisy_half, records

HISTORIC = ("topres19th", "hipe2020", "mhercl")
PAPER_SAMPLE = 15  # passages of each set; the paper's method takes long on an index this large


class Anchors:
    """The peers: the nearest anchor of the training articles, and its commonest target."""

    def __init__(self):
        self.targets = defaultdict(Counter)
        for article in records("articles/train"):
            self.targets[article["title"].lower()][article["title"]] += 1
            for start, end, title in article["links"]:
                self.targets[article["text"][start:end].lower()][title] += 1
        self.names = list(self.targets)
        self.counts = [self.targets[name].total() for name in self.names]

    @cached_property
    def symspell(self):
        speller = SymSpell()
        for name, count in zip(self.names, self.counts, strict=True):
            speller.create_dictionary_entry(name, count)
        return speller

    def by_symspell(self, spellings):
        found = (self.symspell.lookup(spelling, Verbosity.TOP) for spelling in spellings)
        return [self._title(best[0].term) if best else None for best in found]

    def by_scan(self, spellings):
        """An edit weighs as much as a twentyfold difference in links."""
        bonus, nearest = np.log(self.counts).astype(np.float32) / 3, []
        for first in range(0, len(spellings), 64):
            batch, scorer = spellings[first : first + 64], distance.Levenshtein.distance
            edits = process.cdist(batch, self.names, scorer=scorer, dtype="uint8")
            nearest += [(row - bonus).argmin() for row in edits]
        return [self._title(self.names[number]) for number in nearest]

    def _title(self, name):
        return self.targets[name].most_common(1)[0][0]


def marked_peer(look_up):
    def explain(documents):
        titles = iter(look_up([d.text[a:b].lower() for d in documents for a, b in d.spans]))
        return [[gloss(d.text, span, next(titles)) for span in d.spans] for d in documents]

    return explain


def gloss(text, span, answer):
    candidates = (Candidate(answer, 1.0),) if answer else ()
    return WordGloss(*span, text[span.start : span.end], answer, answer, candidates=candidates)


def spell_checker():
    """SymSpell with its own dictionary: it flags each word that this lacks."""
    speller = SymSpell()
    speller.load_dictionary(files("symspellpy") / "frequency_dictionary_en_82_765.txt", 0, 1)

    def check(text):
        tokens = tokenize(text)
        for start, end in zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True):
            if (
                (word := text[start:end].lower()).isalpha()
                and len(word) > 1
                and word not in speller.words
            ):
                best = speller.lookup(word, Verbosity.TOP)
                yield gloss(text, Span(start, end), best[0].term if best else None)

    return lambda documents: [list(check(document.text)) for document in documents]


def article_rows(sets, index):
    anchors = Anchors()
    methods = {
        "glossator": WordExplainer(index, "auto").explain,
        "glossator, letters alone": WordExplainer(index, "letters").explain,
        "RapidFuzz scan": marked_peer(anchors.by_scan),
        "SymSpell": marked_peer(anchors.by_symspell),
        "The paper's method, on a sample": WordExplainer(index, "paper").explain,
    }
    for name, explain in methods.items():
        marked = [[passage for passage in own if passage.articles] for own in sets.values()]
        if "sample" in name:
            marked = [random.Random(0).sample(own, min(PAPER_SAMPLE, len(own))) for own in marked]
        figures = [words.measure_articles(passages, explain) for passages in marked]
        counts, firsts_right, precisions, answered, _ = np.array(figures, float).T
        right, noisy = np.nan_to_num(precisions * answered), slice(len(NOISY))
        documents = [replace(p.document, spans=tuple(p.articles)) for p in chain(*marked[noisy])]
        right_in_all, answered_in_all, first_in_all = (
            np.average(shares[noisy], weights=counts[noisy])
            for shares in (right, answered, firsts_right)
        )
        yield (
            name,
            int(counts.sum()),
            *right,
            right_in_all / answered_in_all,
            answered_in_all,
            first_in_all,
            1000 * seconds(explain, documents) / counts[noisy].sum(),
        )


def seconds(explain, documents):
    """The same for every method: the best of three runs, after one that loads what it needs."""
    explain(documents)
    return cpu_seconds(partial(explain, documents), repeats=3)


def detected_title_rows(index):
    """Nothing is marked, so a garbled anchor must be found, read and named."""
    passages = list(examples.really_garbled(fitting=False))
    found = WordExplainer(index).explain([Document("", text) for text, _ in passages])
    given = [
        (title, {g.title for g in glosses if g.title and g.start < end and start < g.end})
        for (_, links), glosses in zip(passages, found, strict=True)
        for start, end, title in links
    ]
    is_right = [title in titles for title, titles in given if titles]
    yield "glossator", len(given), np.mean(is_right), len(is_right) / len(given)


def detection_rows(sets, index):
    alone = WordExplainer(None).explain
    methods = {
        "glossator, with the index": WordExplainer(index).explain,
        "glossator, no index": alone,
        "glossator, no index, each passage alone": lambda ds: [alone([d])[0] for d in ds],
        "SymSpell": spell_checker(),
    }
    for name, explain in methods.items():
        figures = np.array([words.measure_detection(sets[noise], explain) for noise in NOISY])
        yield name, *figures[:, 3], *figures[:, 3:].mean(axis=0)


def speed_rows(index):
    texts = [a["text"] for a in records("articles/dev") if not is_for_fitting(a["title"])]
    documents = [Document("dev", text) for text in texts]
    methods = {
        "glossator, with the index": WordExplainer(index).explain,
        "glossator, no index": WordExplainer(None).explain,
        "SymSpell": spell_checker(),
    }
    for name, explain in methods.items():
        yield name, sum(len(text.split()) for text in texts) / seconds(explain, documents)


def link_rows(index):
    articles = (a for a in records("articles/dev") if not is_for_fitting(a["title"]))
    pages = links.with_moved_links([links.labelled_links("dev", a) for a in articles], index)
    yield "glossator", *links.measure_links(pages, LinkChecker(index).check)
    yield "Commonness alone", *links.measure_links(pages, links.by_commonness(index))


def firsts(explainer, linked_texts):
    """The gloss of each link's span, with the link's title."""
    documents = [Document("", text, spans=[link[:2] for link in own]) for text, own in linked_texts]
    for glosses, (_, own) in zip(explainer.explain(documents), linked_texts, strict=True):
        yield from ((gloss, link[2]) for gloss, link in zip(glosses, own, strict=True))


def is_first(gloss, title):
    return bool(gloss.candidates) and gloss.candidates[0].title == title


def lost_rows(folder):
    """500 entries with 20 contexts each, and no letter left. Each entry counts equally."""
    accuracies = defaultdict(list)
    for seed in (11, 12, 13):
        known, asked = examples.small_corpus(500, 20, seed=seed, fitting=False)
        index = Index.build(examples.as_documents(known), folder / "small", jobs=1)
        for method in ("auto", "paper", "svm", "centroid"):
            by_title = defaultdict(list)
            for gloss, title in firsts(WordExplainer(index, method), examples.lost(asked)):
                by_title[title].append(is_first(gloss, title))
            accuracies[method].append(np.mean([np.mean(hits) for hits in by_title.values()]))
    return [(method, np.mean(found), np.std(found)) for method, found in accuracies.items()]


def calibration_rows(index):
    """Every garbled anchor of the noisy passages, also those of rare and of absent articles."""
    found = list(firsts(WordExplainer(index), list(examples.really_garbled(fitting=False))))
    titles = [(g.title_probability, is_first(g, title)) for g, title in found if g.candidates]
    chances, hits = np.array(titles).T
    for low in (0, 0.2, 0.4, 0.6, 0.8):
        inside = (chances > low) & (chances <= low + 0.2)
        yield f"{low} to {low + 0.2:.1f}", inside.sum(), chances[inside].mean(), hits[inside].mean()
    chances, hits = np.array([(g.title_probability, g.title == t) for g, t in found if g.title]).T
    yield "With a title", len(hits), chances.mean(), hits.mean()


def report(index, folder):
    labelled = {name: noisy_half(name, fitting=False) for name in NOISY}
    labelled |= {name: records(f"historic/{name}") for name in HISTORIC}
    sets = {name: [words.labelled_passage(name, r) for r in rs] for name, rs in labelled.items()}
    totals = ("Precision", "Answered", "First candidate right", "ms a word")
    print_table(("Marked words, title right", "Words", *sets, *totals), article_rows(sets, index))
    print_table(("`title_probability`", "Words", "Mean", "Right"), calibration_rows(index))
    print_table(("Unmarked anchors", "Words", "Precision", "Answered"), detected_title_rows(index))
    print_table(("No letter left", "Accuracy", "Spread over 3 draws"), lost_rows(folder))
    header = ("Detection", *(f"F1, {name}" for name in NOISY), "Mean F1", *words.DETECTED[4:])
    print_table(header, detection_rows(sets, index))
    print_table(("Detection in clean articles", "Words a second"), speed_rows(index))
    print_table(("Links", "Right", "Wrong", "AUC"), link_rows(index))


def main():
    train = shared_data("words/articles/train.jsonl.xz")
    with tempfile.TemporaryDirectory() as folder:
        index = Index.open(sys.argv[1]) if sys.argv[1:] else Index.build(train, f"{folder}/index")
        report(index, Path(folder))
