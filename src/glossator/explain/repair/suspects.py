"""A decoded collection's garbled or marked spans, each with its likeliest readings."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from glossator.arrays import expand
from glossator.explain.repair.collection import Collection
from glossator.explain.repair.decoding.tokens import TOUCHING
from glossator.explain.repair.language.alphabet import LINE_END_HYPHEN
from glossator.explain.repair.network import threshold
from glossator.explain.repair.protected import WHOLLY_LOST
from glossator.explain.repair.selection import changes_of, likeliest

_EVERYDAY = 9.0  # the cost of a word that needs no explaining, even if it was misheard
_MOST_READINGS, _LEAST_LIKELY = 5, 0.005
_LEAST_RUN = 0.25  # the probability from which a run of tokens is flagged as one span
_INNER_BREAK = re.compile(rf"(?<=\w)(?:{LINE_END_HYPHEN.pattern})(?=\w)")
_WILDCARD = re.compile(r"(?<=[^\W\d_])[#?\ufffd]+(?=[^\W\d_])")

Readings = tuple[tuple[str, float], ...]


@dataclass(frozen=True, slots=True)
class Suspect:
    """A span that may be garbled."""

    start: int
    end: int
    probability: float
    readings: Readings = ()  # in the text's letter case, with their probabilities, best first
    reading: str | None = None  # the first of those, if it is sure enough to be put in the text

    def moved(self, shift: int) -> Suspect:
        start, end = self.start + shift, self.end + shift
        return Suspect(start, end, self.probability, self.readings, self.reading)


def flagged(collection: Collection, sure: float) -> Iterator[Suspect]:
    """The garbled words, the lost ones, and those broken at a line's end. Some may overlap.

    The first are the changes that pass `sure`, with the same readings, but for line-end hyphens.
    """
    tokens, proposals = collection.tokens, collection.proposals
    runs, chances = _flagged_runs(collection, sure)
    is_offered = np.isin(
        proposals.firsts * len(tokens) + proposals.lasts, [a * len(tokens) + b for a, b in runs]
    )
    offered = [
        column[is_offered & (proposals.probabilities >= _LEAST_LIKELY)] for column in proposals
    ]
    by_run = defaultdict(list)
    columns = (offered[0].tolist(), offered[1].tolist(), offered[3].tolist())
    for reading, first, last, probability in zip(
        collection.spelt(*offered[:3]), *columns, strict=True
    ):
        by_run[first, last].append((_unbroken(reading), probability))
    found = {}
    for (first, last), chance in zip(runs, chances, strict=True):
        start, end = int(tokens.starts[first]), int(tokens.ends[last - 1])
        written, own = tokens.text[start:end], by_run[first, last]
        if last == first + 1 and (whole := _unbroken(written)) != written:
            own, chance = [*own, (whole, 1 - max(chance, sum(p for _, p in own)))], 1.0
        readings = _best([(reading, p) for reading, p in own if reading not in ("", written)])
        best, probability = readings[0] if readings else (None, 0.0)
        is_sure = best == _unbroken(written) and probability >= sure
        found[start, end] = Suspect(
            start, end, max(chance, probability), readings, best if is_sure else None
        )
    for start, end, _, spelling, probability in changes_of(collection, sure):
        known, reading = found.pop((start, end), Suspect(start, end, 0.0)), _unbroken(spelling)
        others = [other for other in known.readings if other[0] != reading]
        readings = ((reading, probability), *((word, min(p, probability)) for word, p in others))
        yield Suspect(start, end, max(known.probability, probability), readings, reading)
    yield from (Suspect(*match.span(), 1.0) for match in WHOLLY_LOST.finditer(tokens.text))
    yield from found.values()


def _flagged_runs(collection: Collection, sure: float) -> tuple[list[tuple[int, int]], list[float]]:
    """Runs of tokens that don't overlap, and the probability that each is garbled."""
    tokens, words, bar = collection.tokens, collection.decoding.readings.words, threshold("flagged")
    unheard = collection.engine_evidence[1] * (words.costs[tokens.types] > _EVERYDAY)
    garbled = np.maximum(collection.garbled, unheard) * ~tokens.is_mark[tokens.types]
    chosen = likeliest(collection, min(_LEAST_RUN, sure))
    numbers, members = expand(chosen.firsts, chosen.lasts - chosen.firsts)
    chances = chosen.probabilities.copy()
    np.maximum.at(chances, numbers, garbled[members])
    is_speck = collection.decoding.readings.spellings.lengths[chosen.readings] == 0
    is_flagged = (chances >= min(bar, sure)) & ~is_speck
    firsts, lasts = chosen.firsts[is_flagged], chosen.lasts[is_flagged]
    found = dict(
        zip(
            zip(firsts.tolist(), lasts.tolist(), strict=True),
            chances[is_flagged].tolist(),
            strict=True,
        )
    )
    is_open = ~tokens.covered(firsts, lasts)
    # A wildcard says that its word is garbled, whether or not anything fits it.
    is_joined = np.append(tokens.gaps[1:-1] == TOUCHING, False)
    is_wild = tokens.within([match.span() for match in _WILDCARD.finditer(tokens.text)])
    is_piece = (is_wild | np.roll(is_wild, 1) | np.roll(is_wild, -1)) & is_open
    is_piece &= collection.is_prose
    heads = np.flatnonzero(is_piece & ~np.roll(is_piece & is_joined, 1))
    tails = np.flatnonzero(is_piece & ~(np.roll(is_piece, -1) & is_joined))
    found |= dict.fromkeys(zip(heads.tolist(), (tails + 1).tolist(), strict=True), 1.0)
    is_broken = tokens.within([match.span() for match in _INNER_BREAK.finditer(tokens.text)])
    is_broken &= ~tokens.is_mark[tokens.types] & collection.is_free
    is_open &= words.lengths[tokens.types] > 1  # nothing could explain a lone letter
    alone = np.flatnonzero(is_open & ~is_piece & ((garbled >= bar) | is_broken))
    found |= {(token, token + 1): float(garbled[token]) for token in alone.tolist()}
    return list(found), list(found.values())


def read_marked(
    collection: Collection, spans: Sequence[tuple[int, int]], sure: float
) -> Iterator[Suspect]:
    """Each span's likeliest paths through the lattice, where its mark has made keeping it dear."""
    tokens, edges = collection.tokens, collection.decoding.edges
    posteriors = collection.decoding.posteriors.probabilities
    is_inside = collection.is_marked[edges.firsts] & collection.is_marked[edges.lasts - 1]
    is_kept = edges.candidates < 0
    is_read = collection.decoding.readings.spellings.lengths[edges.readings] > 0
    chosen = np.flatnonzero(is_inside & (is_kept | is_read & (posteriors > _LEAST_LIKELY / 5)))
    inside, leaving = edges.take(chosen), defaultdict(list)
    spelt = collection.spelt(inside.firsts, inside.lasts, inside.readings)
    for edge, first, last, reading in zip(
        chosen.tolist(), inside.firsts.tolist(), inside.lasts.tolist(), spelt, strict=True
    ):
        written = tokens.text[tokens.starts[first] : tokens.ends[last - 1]]
        leaving[first].append(
            (
                last,
                _unbroken(written if is_kept[edge] else reading),
                float(posteriors[edge]) + 1e-12,
            )
        )
    for start, end in spans:
        first, last = (
            int(tokens.ends.searchsorted(start, "right")),
            int(tokens.starts.searchsorted(end)),
        )
        written = tokens.text[start:end]
        if (
            first >= last
            or tokens.starts[first] < start
            or tokens.ends[last - 1] > end
            or not any(map(str.isalnum, written))
        ):
            yield Suspect(start, end, 1.0)
            continue
        paths: dict[int, list[tuple[str, float]]] = defaultdict(list)
        paths[first].append((tokens.text[start : tokens.starts[first]], 1.0))
        for place in range(first, last):
            steps, heads = [step for step in leaving[place] if step[0] <= last], _best(paths[place])
            total = sum(p for _, _, p in steps)
            for to, reading, p in steps:
                gap = tokens.text[tokens.ends[to - 1] : tokens.starts[to] if to < last else end]
                paths[to] += [(head + reading + gap, q * p / total) for head, q in heads]
        readings = _best([path for path in paths[last] if not _WILDCARD.search(path[0])])
        best, probability = readings[0] if readings else (None, 0.0)
        chance = 1 - dict(readings).get(written, 0.0)
        yield Suspect(
            start, end, max(chance, 1e-4), readings, best if probability >= sure else None
        )


def _unbroken(word: str) -> str:
    return word if word.isalnum() else _INNER_BREAK.sub("", word)


def _best(readings: list[tuple[str, float]]) -> Readings:
    summed: dict[str, float] = defaultdict(float)
    for reading, probability in readings:
        summed[reading] += probability
    best = sorted(summed.items(), key=lambda item: -item[1])[:_MOST_READINGS]
    return tuple((reading, int(p * 1e4) / 1e4) for reading, p in best if p >= _LEAST_LIKELY)
