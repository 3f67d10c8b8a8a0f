"""Detected words with the entries that they would mean as links, and what is known of each.

Whether a word is the entry's name follows from the true text. Whether the name means the entry is
known from `title_labels.tsv`, which is model-labelled, or else from the links of the article that
the text came from. That file gives the places of words in the fitting data, and none of its text.
"""

import csv
import re
import tempfile
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from glossator import Document, Index
from glossator.explain.repair.corrector import Corrector
from glossator.explain.repair.detection import Detector
from glossator.explain.words.fitted import FittedMethod
from glossator.explain.words.readings import letters_of
from glossator.explain.words.titles.evidence import Linked
from scripts import word_examples
from scripts.word_data import NOISY, is_for_fitting, noisy_half, records

LABELS = Path(__file__).with_name("title_labels.tsv")
NEWSPAPERS = ("ocr-bln-en", "ocr-icdar-en", "ocr-overproof-en")
SMALL = "small indexes"
SMALL_CORPORA = ((30, 3), (60, 1), (200, 1), (300, 4))  # entries, and contexts of each


@dataclass
class Example:
    source: str  # the data set
    line: int
    linked: Linked
    is_spelled: bool  # the word is really the first candidate's name
    is_meant: bool | None = None  # None if not known
    is_linked: bool | None = None  # somewhere in the article, if the text is of one

    @property
    def title(self):
        return self.linked.answer.candidates[0].title

    def overlaps(self, start, end):
        suspect = self.linked.mention.suspect
        return suspect.start < end and start < suspect.end


def of_newspapers(index):
    for name in NEWSPAPERS:
        passages = enumerate(records(f"real/fit/{name}"))
        yield from _labelled(
            _examples(index, name, {n: (p["text"], p["truth"]) for n, p in passages})
        )


def of_articles(index):
    """The corpus's own text, garbled. Most of its words are no links."""
    articles = {article["title"]: article for article in word_examples.articles(fitting=True)}
    for name in NOISY:
        passages = dict(enumerate(records(f"noisy/{name}")))
        texts = {
            line: (passage["text"], passage["clean_text"])
            for line, passage in passages.items()
            if is_for_fitting(passage["source"])
        }
        for example in _labelled(_examples(index, name, texts)):
            article = articles[passages[example.line]["source"]]
            linked = {article["title"], *(title for _, _, title in article["links"])}
            example.is_linked = example.title in linked
            yield example


def of_small_indexes():
    """Pairs of an index like a glossary's or a few notes', and examples for it."""
    for index, clean in _small_indexes():
        noisy = list(word_examples.simulated(clean))
        texts = {line: (text, clean[line][0]) for line, (text, _) in enumerate(noisy)}
        examples = list(_examples(index, SMALL, texts))
        for example in examples:
            ((start, end, title),) = noisy[example.line][1]
            if example.overlaps(start, end):
                example.is_meant = example.title == title
        yield index, examples


def marked_spans(index):
    """Triples of an index, noisy texts with their links, and every link's true anchor."""
    errors = {r["text"]: r["errors"] for name in NOISY for r in noisy_half(name, fitting=True)}
    noisy = list(word_examples.really_garbled(fitting=True))
    anchors = [_mended(text, *link[:2], errors[text]) for text, own in noisy for link in own]
    yield index, noisy, anchors
    for small, clean in _small_indexes():
        anchors = [text[start:end] for text, ((start, end, _),) in clean]
        yield small, list(word_examples.simulated(clean)), anchors
        yield small, word_examples.lost(clean), anchors


def _mended(text, start, end, errors):
    pieces = []
    for first, last, clean in errors:
        if first < end and start < last:
            pieces += [text[start:first], clean]
            start = last
    return "".join([*pieces, text[start:end]])


def _small_indexes():
    """Each with clean excerpts that have one link, to one of its entries or to another."""
    for seed, (entries, contexts) in enumerate(SMALL_CORPORA):
        known, clean = word_examples.small_corpus(entries, contexts, entries // 3, seed)
        with tempfile.TemporaryDirectory() as folder:
            pages = word_examples.as_documents(known)
            yield Index.build(pages, Path(folder, "index"), jobs=1), clean


def _examples(index, source, texts):
    """`texts` has the noisy and the true text of each line."""
    noisy = [text for text, _ in texts.values()]
    suspects = Detector(Corrector(index)).detect([Document("", text) for text in noisy])
    for line, words in zip(texts, FittedMethod(index).as_links(noisy, suspects), strict=True):
        truth = _Truth(*texts[line])
        for linked in (linked for own in words for linked in own if linked.is_named):
            yield Example(source, line, linked, truth.spells(linked))


class _Truth:
    """A noisy text's true words, aligned with it."""

    def __init__(self, text, truth):
        self._places = np.zeros(len(text) + 1, int)
        for _, start, end, first, last in Levenshtein.opcodes(text, truth):
            self._places[start : end + 1] = np.linspace(first, last, end - start + 1)
        self._words = list(re.finditer(r"[^\W_]+", truth))

    def spells(self, linked):
        """Whether true words at the suspect's place are its part of the name, but for a plural."""
        mention, answer = linked
        start, end = self._places[[mention.suspect.start, mention.suspect.end]]
        first = bisect_left(self._words, start - 1, key=re.Match.end)
        last = bisect_right(self._words, end + 1, key=re.Match.start)
        words = [letters_of(word[0]) for word in self._words[first:last]]
        runs = ("".join(words[i:j]) for j in range(len(words) + 1) for i in range(j))
        name = letters_of(mention.part_of(answer.candidates[0].reading)).removesuffix("s")
        return any(run.removesuffix("s") == name for run in runs)


def _labelled(examples):
    labels = defaultdict(list)
    with LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            labels[row["set"], int(row["line"]), row["title"]].append(row)
    for example in examples:
        for row in labels.get((example.source, example.line, example.title), ()):
            if example.overlaps(int(row["start"]), int(row["end"])):
                example.is_meant = row["right"] == "1"
        yield example
