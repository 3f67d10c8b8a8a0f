"""Spans with known answers for fitting the word and link models, or else for reporting on them.

The labelled noisy passages name only well-linked articles. Users' words also mean rare articles and
absent ones, so these examples take every link of the same articles.
"""

import random
import re
from collections import defaultdict
from difflib import SequenceMatcher
from functools import cache, partial

from glossator import Document, Link
from glossator.text.spellings import fold
from scripts.word_data import NOISY, is_for_fitting, noisy_half, records

WILDCARDS = "#?_"


def articles(*, fitting):
    return [a for a in records("articles/dev") if is_for_fitting(a["title"]) == fitting]


def passages(sources, size=1200):
    """Runs of paragraphs as (text, links)."""
    for article in sources:
        text, start = article["text"], 0
        while start < len(text):
            end = text.find("\n\n", start + size) % (len(text) + 1)
            links = [(a - start, b - start, t) for a, b, t in article["links"] if start <= a < end]
            if links:
                yield text[start:end], links
            start = end + 2


def really_garbled(*, fitting):
    """The noisy passages, with every link whose anchor came out wrong."""
    sources = {article["title"]: article for article in articles(fitting=fitting)}
    for name in NOISY:
        for record in noisy_half(name, fitting=fitting):
            links = {(t["start"], t["end"]): t["article"] for t in record["targets"]}
            if name != "typos":
                links = _aligned_links(record, sources[record["source"]]) | links
            if links:
                yield record["text"], [(*span, title) for span, title in sorted(links.items())]


def well_linked(*, fitting):
    """The noisy passages with their labelled targets, whose articles have five links or more."""
    for name in NOISY:
        for record in noisy_half(name, fitting=fitting):
            if links := [(t["start"], t["end"], t["article"]) for t in record["targets"]]:
                yield record["text"], links


def absent(index, *, fitting, count=1500, reach=330):
    """Excerpts with an anchor that lost a letter, whose article and spelling the index lacks."""
    links = [
        (article["text"], start, end, title)
        for article in articles(fitting=fitting)
        for start, end, title in article["links"]
        if end - start > 5 and index.find_entry(title) is None
    ]
    links = random.Random(0).sample(links, count)
    distances = index.shortlist.nearest([fold(text[a:b]) for text, a, b, _ in links], 1)[1]
    for (text, start, end, title), (distance,) in zip(links, distances, strict=True):
        if distance:
            first, cut = max(0, start - reach), (start + end) // 2
            excerpt = text[first:cut] + text[cut + 1 : end + reach]
            yield excerpt, [(start - first, end - first - 1, title)]


def _aligned_links(record, article):
    """Garbled anchors, found by the text on both sides of them."""
    clean, noisy, offset = record["clean_text"], record["text"], record["offset"]
    words = [text.replace("\n\n", "  ").split(" ") for text in (clean, noisy)]
    starts = [[0], [0]]
    for side in (0, 1):
        for word in words[side]:
            starts[side].append(starts[side][-1] + len(word) + 1)
    places = {}
    for _, a, b, c, d in SequenceMatcher(None, *words, autojunk=False).get_opcodes():
        if b - a == d - c:
            for i, j in zip(range(a, b), range(c, d), strict=True):
                head, tail = _margins(words[0][i])
                places[starts[0][i] + head, "start"] = starts[1][j] + head
                places[starts[0][i + 1] - 1 - tail, "end"] = starts[1][j + 1] - 1 - tail
    taken = [(t["start"], t["end"]) for t in record["targets"]]
    found = {}
    for a, b, title in article["links"]:
        start, end = places.get((a - offset, "start")), places.get((b - offset, "end"))
        if start is not None and end is not None and start < end:
            is_wrong, is_taken = (
                any(span[0] < end and start < span[1] for span in spans)
                for spans in (record["errors"], taken)
            )
            if is_wrong and not is_taken:
                found[start, end] = title
    return found


def _margins(word):
    marks = '.,;:()"'
    return len(word) - len(word.lstrip(marks)), len(word) - len(word.rstrip(marks))


class Garbler:
    """Replays the edits of one noisy set's errors on other words."""

    def __init__(self, name, draw):
        self.draw, self.edits, self.counts = draw, [], []
        self.rates, self.seen = [], defaultdict(list)
        for record in noisy_half(name, fitting=True):
            self.rates.append(len(record["errors"]) / len(record["text"].split()))
            for start, end, clean in record["errors"]:
                seen = record["text"][start:end]
                self.seen[clean].append(seen)
                steps = SequenceMatcher(None, clean, seen).get_opcodes()
                edits = [
                    (clean[max(a - (a == b), 0) : b], clean[a - 1 : a] * (a == b) + seen[c:d])
                    for kind, a, b, c, d in steps
                    if kind != "equal"
                ]
                self.edits += [edit for edit in edits if edit[0]]
                self.counts.append(len(edits))

    def spoiler(self):
        """A function that garbles as many of a text's words as one of the set's passages has."""
        rate = self.draw.choice(self.rates)
        return partial(
            re.sub, r"\w{2,}", lambda m: self(m[0]) if self.draw.random() < rate else m[0]
        )

    def __call__(self, anchor):
        known = [word for word in anchor.split() if word in self.seen and len(word) > 3]
        if known and self.draw.random() < 0.7:
            word = self.draw.choice(known)
            return anchor.replace(word, self.draw.choice(self.seen[word]), 1)
        for _ in range(min(self.draw.choice(self.counts), len(anchor) // 3 + 1)):
            fitting = [e for e in self.draw.choices(self.edits, k=30) if e[0] in anchor]
            for clean, seen in fitting[:1]:
                at = self.draw.choice(
                    [i for i in range(len(anchor)) if anchor.startswith(clean, i)]
                )
                anchor = anchor[:at] + seen + anchor[at + len(clean) :]
        return anchor


@cache
def _garblers():
    draw = random.Random(0)
    return [Garbler(name, draw) for name in (*NOISY, "typos")]


def simulated(linked_texts, seed=0):
    """The texts with noise, and a few anchors each garbled, partly hidden or left as they are."""
    draw = random.Random(seed)

    def hide(anchor):
        mark = draw.choice(WILDCARDS)
        return "".join(mark if c.isalpha() and draw.random() < 0.25 else c for c in anchor)

    for text, links in linked_texts:
        garbler = draw.choice(_garblers())
        change = draw.choices([garbler, hide, str], [8, 1, 1])[0]
        yield rewritten(text, _some(links, 5, draw), change, garbler.spoiler())


def lost(linked_texts, seed=0):
    """The texts with one anchor wholly lost."""
    draw = random.Random(seed)
    return [rewritten(text, _some(links, 1, draw), lambda _: "???") for text, links in linked_texts]


def some_passages(count, seed=0):
    return random.Random(seed).choices(list(passages(articles(fitting=True))), k=count)


def small_corpus(entries, known, strangers=0, seed=0, *, fitting=True):
    """Linked texts for a small index, and others that link to its entries or to `strangers`."""
    draw = random.Random(seed)
    train, others = _all_excerpts(fitting)
    usable = sorted(title for title in others if len(train.get(title, ())) >= known)
    titles = draw.sample(usable, entries + strangers)
    return (
        [excerpt for title in titles[:entries] for excerpt in draw.sample(train[title], known)],
        [excerpt for title in titles for excerpt in _some(others[title], 4, draw)],
    )


def as_documents(linked_texts):
    return [Document("", text, links=[Link(*link) for link in own]) for text, own in linked_texts]


@cache
def _all_excerpts(fitting):
    return _excerpts(records("articles/train")), _excerpts(articles(fitting=fitting))


def _excerpts(sources, reach=400):
    found = defaultdict(list)
    for article in sources:
        for start, end, title in article["links"]:
            first = max(0, start - reach)
            if " " not in article["text"][start:end]:
                text = article["text"][first : end + reach]
                found[title].append((text, [(start - first, end - first, title)]))
    return found


def _some(items, most, draw):
    return sorted(draw.sample(items, min(most, len(items))))


def rewritten(text, links, change, change_rest=str):
    pieces, moved, done = "", [], 0
    for start, end, title in links:
        anchor = change(text[start:end]).strip() or text[start:end]
        pieces += change_rest(text[done:start])
        moved.append((len(pieces), len(pieces) + len(anchor), title))
        pieces, done = pieces + anchor, end
    return pieces + change_rest(text[done:]), moved
