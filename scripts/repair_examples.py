"""Collections of every size and state of repair, decoded, with the truth about each proposal."""

import re
from copy import copy
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from glossator.document import Document
from glossator.explain.repair.collection import Collection
from glossator.explain.repair.decoding.channel import Channels
from glossator.explain.repair.decoding.tokens import find_tokens
from glossator.explain.repair.groups import Piece
from glossator.explain.repair.language.lexicon import lexicon_of
from glossator.explain.repair.language.transitions import Transitions, no_transitions
from glossator.explain.repair.language.vocabulary import Vocabulary
from scripts import repair_data as data
from scripts.fit_channel import fit_channel
from scripts.fit_transitions import fit_transitions
from scripts.repair_data import SCANS, Pair

_WORD = re.compile(r"[^\W_]+")
_MISSING = 5  # words; where the truth lacks more than this, it was not transcribed


class Group(NamedTuple):
    """Passages that are decoded together."""

    source: str
    state: str
    pairs: list


def sentences(pairs):
    """The sentences of passages whose text and truth have equally many."""
    for pair in pairs:
        texts, truths = (re.split(r"(?<=\w{3}[.?!])\s+(?=[A-Z])", side) for side in pair)
        if len(texts) == len(truths):
            alike = (p for p in zip(texts, truths, strict=True) if abs(len(p[0]) - len(p[1])) < 12)
            yield from (Pair(*p) for p in alike if 20 < len(p[0]) < 300)


def lightened(pair, share, draw):
    """A scan as a better engine would have read it: only this share of its slips remain."""
    text, truth = (re.findall(r"\S+\s*", side) for side in pair)
    blocks = Levenshtein.opcodes([w.strip() for w in text], [w.strip() for w in truth])
    parts, was_kept = [], False
    for block in blocks:
        was_kept = block.tag != "equal" and (was_kept or draw.random() < share)
        is_small = block.src_end - block.src_start < 3
        own = text[block.src_start : block.src_end]
        parts += (
            own
            if block.tag == "equal" or (was_kept and is_small)
            else truth[block.dest_start : block.dest_end]
        )
    return Pair("".join(part if part[-1].isspace() else part + " " for part in parts), pair.truth)


def in_groups(pairs, size):
    return [pairs[i : i + size] for i in range(0, len(pairs), size)]


def some(items, count, draw):
    items = list(items)
    return draw.sample(items, min(count, len(items)))


def shortened(pair, draw):
    """Half of the lone sentences are cut to a few words."""
    words = pair.text.split(" ")
    if pair.text != pair.truth or draw.random() < 0.5 or len(words) < 12:
        return pair
    start = draw.randrange(len(words) - 8) * (draw.random() < 0.5)
    text = " ".join(words[start : start + draw.randint(4, 9)])
    return Pair(text, text)


def groups_of_scans(source):
    draw, pairs = data.seeded(source), data.scans(source)
    rebroken = []
    if source == "icdar-fr":  # the only French, so it stands for the other ways to break a word too
        for gap, size in (
            (" ", 150),
            ("-\n", 150),
            ("- ", 40),
            (" ", 15),
            ("\n", 15),
            ("-\n", 15),
        ) * 2:
            rebroken.append([data.rebroken(pair, gap, "fr") for pair in some(pairs, size, draw)])
    whole = [data.rebroken(pair, "", "fr") for pair in pairs] if rebroken else pairs
    clean = [Pair(truth, truth) for _, truth in whole]
    shuffled = some(pairs, len(pairs), draw)
    states = {
        "whole": [shuffled[len(pairs) // 3 :] if len(pairs) > 200 else pairs],
        "part": [shuffled[: len(pairs) // 5], *some(in_groups(pairs, 15), 6, draw)],
        "alone": [[p] for p in some(pairs, 50, draw) + some(sentences(pairs), 150, draw)],
        "light": [
            [lightened(pair, share, draw) for pair in group]
            for group in some(in_groups(whole, 25), 12, draw)
            + [[p] for p in some(whole, 60, draw)]
            + rebroken[2:]
            for share in [draw.choice((0.03, 0.08, 0.15, 0.3))]
        ],
        "rebroken": rebroken,
        "mixed": [some(pairs, 20, draw) + some(clean, 40, draw)],
        "truth": [clean[::6], *some(in_groups(clean, 12), 10, draw)]
        + [[shortened(p, draw)] for p in some(clean, 60, draw) + some(sentences(clean), 250, draw)],
        "damaged": list(damaged_groups(clean, source[-2:], 50, draw)),
    }
    return [Group(source, state, own) for state, groups in states.items() for own in groups]


def damaged_groups(clean, language, count, draw):
    kinds = data.DAMAGE["any"] + data.DAMAGE["accented"] * 2 * (language != "en")
    lone = list(sentences(clean[:600]))
    for number in range(count):
        rules, share = draw.choice(kinds), draw.choice((1, 1, 0.8, 0.4))
        pairs = some(clean, draw.choice((1, 1, 2, 6)), draw)
        if number % 3:
            pairs = [
                max(
                    some(lone, 15, draw),
                    key=lambda p: len(re.findall(rules[0][0], p.text)) / len(p.text),
                )
            ]
        yield [Pair(data.damaged(truth, rules, share, draw), truth) for _, truth in pairs]
        pairs = [shortened(draw.choice(lone), draw)] if number % 4 else some(clean, 2, draw)
        rate = 0.01 + 1.5 / len(pairs[0].text.split())
        yield [Pair(data.with_slips(truth, rate, draw), truth) for _, truth in pairs]


def groups_of_prose():
    draw = data.seeded("prose")
    articles = [[Pair(text, text) for text in own] for own in data.articles()[300:]]
    passages, manuals = list(chain(*articles)), [Pair(text, text) for text in data.manuals()]
    lone = list(sentences(passages[::4]))
    stories = [Pair(t, t) for name in SCANS[:3] for _, t in data.scans(name)[::3]]
    old = list(sentences([Pair(t, t) for _, t in data.scans("bln-en")]))

    def changed(groups, change):
        for pairs in groups:
            rate = max(
                draw.choice((0.002, 0.008, 0.015, 0.02, 0.06)),
                1 / len(pairs[0].text.split()) * (len(pairs) == 1),
            )
            yield [Pair(change(truth, rate, draw), truth) for _, truth in pairs]

    def sizes(pairs, *counts):
        return [some(pairs, size, draw) for size, count in counts for _ in range(count)]

    def spoken(pairs):
        texts = data.in_dialect("\f".join(text for text, _ in pairs), draw).split("\f")
        return [Pair(text, text) for text in texts]

    states = {
        "clean": sizes(passages, (900, 1), (100, 4), (1, 200))
        + some(articles, 100, draw)
        + [list(chain(*articles[i : i + 12])) for i in range(0, 120, 12)]
        + [[shortened(p, draw)] for p in some(lone, 1400, draw)],
        "manual": [manuals, *sizes(manuals, (1, 60)), *sizes(list(sentences(manuals)), (1, 200))],
        "dialect": list(
            map(spoken, sizes(stories, (60, 4), (8, 12), (1, 50)) + sizes(lone, (1, 100)))
        ),
        "typed": list(
            changed(
                sizes(passages, (250, 5), (30, 20), (1, 150)) + sizes(lone, (1, 900)), data.mistyped
            )
        ),
        "slips": list(
            changed(
                sizes(passages, (100, 4), (6, 30), (1, 100))
                + sizes(lone, (1, 1100))
                + sizes(old, (1, 600)),
                data.with_slips,
            )
        ),
        "damaged": list(damaged_groups(passages, "en", 250, draw)),
    }
    return [Group("prose-en", state, own) for state, groups in states.items() for own in groups]


def groups_of_jargon():
    draw, pairs = data.seeded("jargon"), [Pair(text, text) for text in data.comments()]
    joined = [" ".join(text for text, _ in some(pairs, size, draw)) for size in (2, 3, 8) * 60]
    groups = [pairs, *([pair] for pair in some(pairs, 300, draw)), *([Pair(t, t)] for t in joined)]
    articles = [own for own in data.articles()[300:] if len(own) > 3]
    for size in (20, 10, 10) + (1,) * 60:
        texts = data.with_symbols("\f".join(chain(*some(articles, size, draw))), draw).split("\f")
        pairs = [Pair(text, text) for text in texts]
        groups += [pairs, pairs[:1], some(sentences(pairs), 1, draw) or pairs[:1]]
    return [Group("prose-en", "manual", own) for own in groups]


def groups_of_coinages():
    draw = data.seeded("coinages")
    for own in some(data.articles()[300:], 500, draw):
        text, truth = data.with_coinages(draw.choice(own)[:1500], draw)
        rate = draw.choice((0, 0.02, 0.05, 0.15))
        yield Group("prose-en", "slips", [Pair(data.with_slips(text, rate, draw), truth)])


def groups_with_one_slip():
    draw = data.seeded("one slip")
    for own in some(data.articles()[300:], 900, draw):
        truths = own[: draw.choice((1, 2, 8))]
        if draw.random() < 0.4:
            lone = some(sentences(Pair(text, text) for text in own), 1, draw)
            truths = [data.with_capitals(text, draw) for text, _ in lone] or truths
        *others, last = truths
        pairs = [*(Pair(text, text) for text in others), Pair(data.with_one_slip(last, draw), last)]
        yield Group("prose-en", "slips", pairs)


class Truth:
    """The words of a collection, aligned with the true ones."""

    def __init__(self, collection, truths):
        tokens = collection.tokens
        self.words, self.bounds, starts = _words_of(tokens)
        true = find_tokens(truths, collection.vocabulary.lexicon)
        self.true, _, true_starts = _words_of(true)
        # For each word: its block's first word and last, and the same in the truth.
        self.blocks = np.zeros((len(self.words) + 1, 4), int)
        self.is_right = np.ones(len(self.words) + 1, bool)
        for a, a_end, b, b_end in zip(
            starts, starts[1:], true_starts, true_starts[1:], strict=False
        ):
            done, true_done = a, b
            equal = Levenshtein.opcodes(
                self.words[a:a_end], self.true[b:b_end]
            ).as_matching_blocks()
            for i, j, size in ((a + block.a, b + block.b, block.size) for block in equal):
                self.blocks[done:i], self.is_right[done:i] = (done, i, true_done, j), False
                self.blocks[i : i + size] = np.arange(size)[:, None] + (i, i + 1, j, j + 1)
                done, true_done = i + size, j + size
        self.blocks[-1] = len(self.words), len(self.words), len(self.true), len(self.true)
        self.is_known = (
            np.diff(self.blocks[:, :2])[:, 0] - np.diff(self.blocks[:, 2:])[:, 0] <= _MISSING
        )

    def effect(self, first, last, reading):
        """Whether a change is right, the word errors it removes, and right words that it breaks."""
        i, j, new = self.bounds[first], self.bounds[last], _WORD.findall(reading)
        (a, _, b, _), (_, a_end, _, b_end) = self.blocks[max(i - 1, 0)], self.blocks[j]
        old, truth = self.words[a:a_end], self.true[b:b_end]
        after = self.words[a:i] + new + self.words[j:a_end]
        removed = Levenshtein.distance(old, truth) - Levenshtein.distance(after, truth)
        broken = sum(self.is_right[k] and self.words[k] not in new for k in range(i, j))
        old, after, truth = (" ".join(["", *words, ""]) for words in (old, after, truth))
        if removed <= 0 or " ".join(["", *new, ""]) not in truth:
            return False, removed, broken
        gain = Levenshtein.distance(old, truth) - Levenshtein.distance(after, truth)
        return gain >= 0.6 * Levenshtein.distance(old, after), removed, broken


def _words_of(tokens):
    """The lower-case words, where each token's begin, and where each text's."""
    by_type = [_WORD.findall(word.lower()) for word in tokens.words]
    bounds = np.append(0, np.array(list(map(len, by_type)), int)[tokens.types].cumsum())
    words = list(chain.from_iterable(map(by_type.__getitem__, tokens.types.tolist())))
    return words, bounds.tolist(), bounds[tokens.starts.searchsorted(tokens.offsets)].tolist()


def matrix_of(features):
    return np.array(list(features.values()), np.float16).T


def example_of(group, lexicon, channels):
    """The features and labels of a group's proposed changes and doubtful tokens."""
    pieces = [Piece(i, Document("", text), 0, len(text)) for i, (text, _) in enumerate(group.pairs)]
    collection = Collection(pieces, Vocabulary(lexicon, None, ()), channels=channels)
    truth = Truth(collection, [pair.truth for pair in group.pairs])
    edges = collection.decoding.edges.take(collection.proposed_edges)
    readings = lexicon.alphabet.words(collection.decoding.readings.spellings.take(edges.readings))
    effects = list(map(truth.effect, edges.firsts.tolist(), edges.lasts.tolist(), readings))
    places, bounds = collection.doubtful_tokens, np.array(truth.bounds)
    changes = collection.evidence.of_changes(collection.proposed_edges)
    tokens = collection.token_features(collection.doubtful_tokens, np.zeros(len(readings)))
    is_word = bounds[places + 1] > bounds[places]
    return {
        "source": group.source,
        "state": group.state,
        "words": len(truth.words),
        "errors": sum(
            Levenshtein.distance(*(_WORD.findall(s.lower()) for s in p)) for p in group.pairs
        ),
        "wrong": int((~truth.is_right).sum()),
        "change names": list(changes),
        "changes": matrix_of(changes),
        "runs": np.column_stack([edges.firsts, edges.lasts]),
        "effects": np.array(effects, np.int8).reshape(-1, 3),
        "is known": truth.is_known[bounds[edges.firsts]],
        "token names": list(tokens),
        "tokens": matrix_of(tokens)[is_word],
        "places": places[is_word],
        "is garbled": ~truth.is_right[bounds[places[is_word]]],
    }


def examples(sources=(*SCANS, "prose-en")):
    """A collection of scans is mostly decoded with edit costs that were fitted without it.

    Transitions were always fitted without. Some French and German has none, as other languages.
    """
    everything = fit_channel()
    for source in sources:
        lexicon, bare = copy(lexicon_of(source[-2:])), copy(lexicon_of(source[-2:]))
        alphabet, fitted = lexicon.alphabet, fit_transitions(lexicon.language, with_scans=False)
        lexicon.transitions, bare.transitions = Transitions.of(fitted, alphabet), no_transitions()
        usual = strange = Channels.of(alphabet, everything)
        if source in SCANS:
            strange = Channels.of(alphabet, fit_channel([name for name in SCANS if name != source]))
        groups = (
            groups_of_scans(source)
            if source in SCANS
            else [
                *groups_of_prose(),
                *groups_of_jargon(),
                *groups_of_coinages(),
                *groups_with_one_slip(),
            ]
        )
        for number, group in enumerate(groups):
            is_met = group.state in ("truth", "damaged") or (group.state != "whole" and number % 2)
            is_bare = lexicon.language != "en" and number % 3 == 2
            yield example_of(group, bare if is_bare else lexicon, usual if is_met else strange)
        print("decoded", source, flush=True)
