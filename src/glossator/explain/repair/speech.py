"""Names that a speech engine misheard: the runs of words that sound like one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from glossator.arrays import Array, Ids, expand
from glossator.document import Document, Span
from glossator.explain.repair.changes import Change
from glossator.explain.repair.groups import stretches
from glossator.explain.repair.language.alphabet import plain
from glossator.explain.repair.language.counts import pair_keys, values_of
from glossator.explain.repair.language.lexicon import Lexicon, word_costs
from glossator.explain.repair.network import shipped_network
from glossator.explain.repair.protected import protected_spans
from glossator.explain.repair.sounds import keys_of_sounds, sounds_of
from glossator.linear import Features, logistic
from glossator.text.tokens import number_distinct

WORD = re.compile(r"[^\W_]+(?:['’](?![sS]\b)[^\W_]+)*")
_LONGEST_RUN, _LONGEST_PART = 4, 3  # words heard, and words of a name
_RARE = 11.0  # the cost from which one word of a longer name is sought alone
_EVERYDAY, _SHORTEST = (
    12.0,
    4,
)  # a name of cheaper words, or fewer letters, needs a part heard right
_FUNCTION_WORD, _WELL_KNOWN = 6.0, 13.0  # the highest costs of such words
_FURTHEST = 0.4  # the share of a run's broad sounds that may differ from the name's
_CELLS = 20_000_000  # comparisons at once; bounds memory
# Characters weighed together. Over a whole talk, a pet phrase recurs as a misheard name does.
_STRETCH = 2500
_NO_PART = ("um", "uh", "s")  # a hesitation, or the end of a possessive
_JOINING = re.compile(r"[^\S\n]*[-\n]?[^\S\n]*")


class Phrases(NamedTuple):
    """Runs of lower-case words, and the forms in which they are compared."""

    words: list[tuple[str, ...]]
    forms: dict[str, list[str]]
    costs: Array

    @classmethod
    def of(cls, words: list[tuple[str, ...]], lexicon: Lexicon) -> Phrases:
        distinct = list({word: None for phrase in words for word in phrase})
        sounds = dict(zip(distinct, sounds_of(distinct), strict=True))
        found = np.minimum(word_costs(lexicon.costs, lexicon.alphabet.spell(distinct))[0], 22)
        costs = dict(zip(distinct, found.tolist(), strict=True))
        keys = keys_of_sounds(["".join(map(sounds.__getitem__, phrase)) for phrase in words])
        forms = dict(zip(("sounds", "broad sounds", "consonants"), keys, strict=True))
        forms["letters"] = list(map("".join, words))
        return cls(
            words, forms, np.array([sum(map(costs.__getitem__, phrase)) for phrase in words])
        )


class Names:
    """A list of names, and their parts that may be spoken alone, such as a surname."""

    def __init__(self, names: Sequence[str], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        parts: dict[tuple[str, ...], tuple[str, bool]] = {}
        for name in names:
            found = list(WORD.finditer(name))
            words = [_lower(word[0]) for word in found]
            for first in range(len(words)):
                for last in range(first + 1, min(first + _LONGEST_PART, len(words)) + 1):
                    part, is_whole = tuple(words[first:last]), last - first == len(words)
                    if is_whole or part not in parts:
                        parts[part] = name[found[first].start() : found[last - 1].end()], is_whole
        costs = Phrases.of(list(parts), lexicon).costs.tolist()
        self.parts = {
            part: facts
            for (part, facts), cost in zip(parts.items(), costs, strict=True)
            if facts[1] or cost > _RARE + 5 * (len(part) - 1)
        }
        self.phrases = Phrases.of(list(self.parts), lexicon)
        distinct = sorted({word for part in self.parts for word in part})
        costs = Phrases.of([(word,) for word in distinct], lexicon).costs.tolist()
        self._everyday = {w for w, cost in zip(distinct, costs, strict=True) if cost < _EVERYDAY}

    def may_be(self, heard: tuple[str, ...], part: int) -> bool:
        """Engines know everyday words, and "initiative" is not "Initiatives" misheard."""
        name = self.phrases.words[part]
        head, tail = _differing(heard, name)
        heard, changed = heard[head : len(heard) - tail], name[head : len(name) - tail]
        one, other = sorted(("".join(heard), "".join(changed)), key=len)
        if other in (one + "s", one + "es") and len(one) > _SHORTEST + 2:
            return False
        if head + tail:
            return True
        is_short = len("".join(name)) < _SHORTEST or other in (one + "s", one + "es")
        return not (is_short or self._everyday.issuperset(name) or self._is_phrase(heard))

    def _is_phrase(self, heard: tuple[str, ...]) -> bool:
        """Whether it is a function word and a long, well-known one, as "in Portugal" is."""
        if len(heard) != 2 or max(map(len, heard)) <= _SHORTEST + 1:
            return False
        costs = word_costs(self.lexicon.costs, self.lexicon.alphabet.spell(heard))[0]
        return bool(costs.min() < _FUNCTION_WORD and costs.max() < _WELL_KNOWN)


class Matches:
    """The runs of a transcript's words that sound like a name, or like a part of one."""

    def __init__(self, document: Document, names: Names) -> None:
        self._names, self.text = names, document.text
        found = list(WORD.finditer(self.text))
        self.spans = np.array([word.span() for word in found], np.int64).reshape(-1, 2)
        self.words = words = [_lower(word[0]) for word in found]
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
            (pair, first, *_differing(self._heard.words[run], names.phrases.words[part]))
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
            [tuple(map(_lower, WORD.findall(name))) for name in self.readings()], lexicon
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


def misheard(document: Document, names: Names, sure: float) -> Iterator[Change]:
    """Likeliest first in each stretch. They may overlap."""
    for start, end in stretches(document.text, _STRETCH):
        verbatim = tuple(
            Span(max(first - start, 0), last - start)
            for first, last in document.verbatim
            if first < end and last > start
        )
        stretch = Document(document.source, document.text[start:end], verbatim=verbatim)
        for change in _misheard_in(stretch, names, sure):
            yield change.moved(start)


def _misheard_in(document: Document, names: Names, sure: float) -> Iterator[Change]:
    matches = Matches(document, names)
    if len(matches.firsts):
        odds = shipped_network("speech").log_odds(matches.features())
        probabilities = logistic(odds.astype(float)).round(4)
        readings = matches.readings()
        for i in np.argsort(-probabilities, kind="stable")[
            : (probabilities >= sure).sum()
        ].tolist():
            start, end = (
                int(matches.spans[matches.firsts[i], 0]),
                int(matches.spans[matches.lasts[i] - 1, 1]),
            )
            yield Change(start, end, document.text[start:end], readings[i], float(probabilities[i]))


def _lower(word: str) -> str:
    return plain(word).lower()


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


def _differing(heard: tuple[str, ...], name: tuple[str, ...]) -> tuple[int, int]:
    """How many words the two have in common at the beginning, and then at the end."""
    head = tail = 0
    most = min(len(heard), len(name))
    while head < most and heard[head] == name[head]:
        head += 1
    while head + tail < most and heard[-1 - tail] == name[-1 - tail]:
        tail += 1
    return head, tail
