"""The runs of words that sound like a name, and the evidence for each."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from glossator.arrays import Ids, expand
from glossator.document import Document
from glossator.explain.repair.language.counts import pair_keys, values_of
from glossator.explain.repair.language.lexicon import word_costs
from glossator.explain.repair.protected import protected_spans
from glossator.explain.repair.speech.names import WORD, Names, Phrases, lower, shared_ends
from glossator.linear import Features
from glossator.text.tokens import number_distinct

_LONGEST_RUN = 4  # words heard
_FURTHEST = 0.4  # the share of a run's broad sounds that may differ from the name's
_CELLS = 20_000_000  # comparisons at once; bounds memory
_NO_PART = ("um", "uh", "s")  # a hesitation, or the end of a possessive
_JOINING = re.compile(r"[^\S\n]*[-\n]?[^\S\n]*")


class Matches:
    """The runs of a transcript's words that sound like a name, or like a part of one."""

    def __init__(self, document: Document, names: Names) -> None:
        self._names, self.text = names, document.text
        found = list(WORD.finditer(self.text))
        self.spans = np.array([word.span() for word in found], np.int64).reshape(-1, 2)
        self.words = words = [lower(word[0]) for word in found]
        is_free = np.ones(len(self.text) + 1, bool)
        for start, end in (*document.verbatim, *protected_spans(self.text)):
            is_free[start:end] = False
        is_free = is_free[self.spans[:, 0]] & np.array(
            [word not in _NO_PART for word in words], bool
        )
        gaps = zip(self.spans[:-1, 1].tolist(), self.spans[1:, 0].tolist(), strict=True)
        is_joined = [bool(_JOINING.fullmatch(self.text, *gap)) for gap in gaps]
        places: dict[tuple[str, ...], list[int]] = {}
        for first in np.flatnonzero(is_free).tolist():
            for last in range(first + 1, min(first + _LONGEST_RUN, len(words)) + 1):
                places.setdefault(tuple(words[first:last]), []).append(first)
                if last == len(words) or not (is_joined[last - 1] and is_free[last]):
                    break
        self._times = Counter({run: len(firsts) for run, firsts in places.items()})
        self._heard = Phrases.of(list(places), names.lexicon)
        self._runs, self._parts = _near(self._heard, names.phrases)
        pairs = zip(self._runs.tolist(), self._parts.tolist(), strict=True)
        is_open = [names.may_be(self._heard.words[run], part) for run, part in pairs]
        self._runs, self._parts = self._runs[is_open], self._parts[is_open]
        rows = [
            (pair, first, *shared_ends(self._heard.words[run], names.phrases.words[part]))
            for pair, (run, part) in enumerate(
                zip(self._runs.tolist(), self._parts.tolist(), strict=True)
            )
            for first in places[self._heard.words[run]]
        ]
        numbers, firsts, heads, tails = np.array(rows, np.int64).reshape(-1, 4).T
        sizes = np.array([len(run) for run in self._heard.words], np.int64)[self._runs[numbers]]
        part_sizes = np.array([len(part) for part in names.parts], np.int64)[self._parts[numbers]]
        # The words that are the name's already are evidence, and no part of the change.
        firsts, lasts = firsts + heads, firsts + sizes - tails
        is_name = np.zeros(len(words) + 1, np.int64)
        for part in names.parts.keys() & places.keys():
            is_name[np.add.outer(places[part], range(1, len(part) + 1))] = 1
        before = is_name.cumsum()
        kept = (before[lasts] == before[firsts]) & (lasts > firsts) & (part_sizes > heads + tails)
        self._pairs, self.firsts, self.lasts, self._heads, self._tails = (
            column[kept] for column in (numbers, firsts, lasts, heads, tails)
        )

    def readings(self) -> list[str]:
        names, readings = self._names, []
        columns = (self._parts[self._pairs], self._heads, self._tails)
        for part, head, tail in zip(*(column.tolist() for column in columns), strict=True):
            name = names.parts[names.phrases.words[part]][0]
            words = list(WORD.finditer(name))
            readings.append(name[words[head].start() : words[-1 - tail].end()])
        return readings

    def features(self) -> Features:
        heard, named, lexicon = self._heard, self._names.phrases, self._names.lexicon
        runs, parts = self._runs[self._pairs].tolist(), self._parts[self._pairs].tolist()
        spans = zip(self.firsts.tolist(), self.lasts.tolist(), strict=True)
        old = Phrases.of([tuple(self.words[first:last]) for first, last in spans], lexicon)
        new = Phrases.of(
            [tuple(map(lower, WORD.findall(name))) for name in self.readings()], lexicon
        )
        features: Features = {}
        for form in heard.forms:
            whole = [heard.forms[form][i] for i in runs], [named.forms[form][i] for i in parts]
            for scope, (a, b) in {
                "in all": whole,
                "changed": (old.forms[form], new.forms[form]),
            }.items():
                edits, sizes = (
                    np.array(list(map(Levenshtein.distance, a, b))),
                    np.array(list(map(len, b))),
                )
                features[f"{form} {scope}, edits"] = edits
                features[f"{form} {scope}, share"] = edits / (sizes + 1)
        letters = list(zip(old.forms["letters"], new.forms["letters"], strict=True))
        times = np.array([self._times[run] for run in old.words])
        ids, distinct = number_distinct(self.words)
        spellings = lexicon.alphabet.spell(distinct)
        keys, costs = spellings.keys()[ids], word_costs(lexicon.costs, spellings)[0][ids]
        lifts = np.log(
            np.maximum(values_of(lexicon.pairs.lifts, pair_keys(keys[:-1], keys[1:])), 1)
        )
        lifts = np.concatenate([[0], lifts, [0]])
        numbers, members = expand(self.firsts, self.lasts - self.firsts)
        rarest = np.zeros(len(runs))
        np.maximum.at(rarest, numbers, np.minimum(costs[members], 22))
        return features | {
            "words heard": self.lasts - self.firsts,
            "words named": np.array([len(words) for words in new.words]),
            "words in common": self._heads + self._tails,
            "cost in common": heard.costs[runs] - old.costs,
            "cost as heard": old.costs,
            "rarest word heard": rarest,
            "cost of the name": new.costs,
            "whole name": np.array([self._names.parts[named.words[part]][1] for part in parts]),
            "length": np.log([len(b) for _, b in letters]),
            "longer by": np.array([len(b) - len(a) for a, b in letters]),
            "same first sound": np.array(
                [
                    a[:1] == b[:1]
                    for a, b in zip(old.forms["sounds"], new.forms["sounds"], strict=True)
                ]
            ),
            "name and an ending": np.array([a != b and a.startswith(b) for a, b in letters]),
            "name without its s": np.array([a + "s" == b or b + "s" == a for a, b in letters]),
            "times heard": np.log(times),
            "times over the usual": np.log1p(
                (times - 1) / (0.3 + len(self.words) * np.exp(-old.costs))
            ),
            "times named": np.log1p([self._times[run] for run in new.words]),
            "lift before": lifts[self.firsts],
            "lift after": lifts[self.lasts],
            "lift inside": lifts.cumsum()[self.lasts - 1] - lifts.cumsum()[self.firsts],
            "names": np.full(len(runs), np.log(min(len(named.words), 1000))),
        }


def _near(heard: Phrases, named: Phrases) -> tuple[Ids, Ids]:
    runs, parts = heard.forms["broad sounds"], named.forms["broad sounds"]
    step, found = 1 + _CELLS // (len(parts) + 1), [np.zeros((0, 2), np.int64)]
    is_long = np.array([len(part) > 2 for part in parts], bool)
    for start in range(0, len(runs) if parts else 0, step):
        scorer = Levenshtein.normalized_distance
        distances = process.cdist(
            runs[start : start + step], parts, scorer=scorer, score_cutoff=_FURTHEST
        )
        found.append(np.argwhere((distances < 1) & is_long) + np.array([start, 0]))
    pairs = np.concatenate(found)
    return pairs[:, 0], pairs[:, 1]
