"""What a pass says about how the collection is garbled."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.decoding.alignment import align
from glossator.explain.repair.decoding.candidates import Candidates
from glossator.explain.repair.decoding.channel import NOISES, Channels
from glossator.explain.repair.decoding.lattice import Edges, Posteriors
from glossator.explain.repair.language.vocabulary import Readings

USUAL_TYPING = 0.3  # the share of edits that are slips of typing, before any are seen
_BELIEVED = 0.2  # the least posterior of an edge that is counted
_REPEATS = 0.8  # a word that is garbled the same way n times counts as n to this power
_SAMPLE = 2000  # changes that tell typing from misreading
_MOST_DEARER = 3.0  # by which new costs may raise a candidate's; letter-spacing has no alignment


class Pass(NamedTuple):
    """A lattice and its posteriors."""

    candidates: Candidates
    readings: Readings  # the types, and then the candidates'
    edges: Edges
    posteriors: Posteriors


def typing_share(channels: Channels, found: Pass) -> float:
    """The weight of typing in the mixture of the two noises, by expectation-maximisation."""
    made, counts = _believed(found)
    made, counts = (column[:: 1 + len(made) // _SAMPLE] for column in (made, counts))
    ocr, typing = (_aligned(channels, channels.costs[n], found, made)[0] for n in NOISES)
    ratios, weights = np.exp(np.clip(ocr - typing, -8, 8)), np.minimum(counts, 1)
    share = USUAL_TYPING
    for _ in range(20):
        typed = share * ratios / (share * ratios + 1 - share)
        share = float(((typed * weights).sum() + 2 * USUAL_TYPING) / (weights.sum() + 2))
    return share


def adapted_costs(channels: Channels, prior: Array, costs: Array, found: Pass) -> Array:
    """One step of expectation-maximisation, from a pass that used `costs`."""
    made, counts = _believed(found)
    pairs, edits = _aligned(channels, costs, found, made)[1].T
    probabilities, spellings = found.posteriors.probabilities, found.readings.spellings
    likely = probabilities > _BELIEVED
    times = np.bincount(found.edges.readings[likely], probabilities[likely], spellings.size)
    used = np.flatnonzero(times)
    chances = channels.chances(spellings.take(used), times[used])
    return channels.adapted(prior, edits, np.minimum(counts, counts**_REPEATS)[pairs], chances)


def at_new_costs(channels: Channels, costs: Array, found: Pass, edges: Edges) -> Edges:
    candidates, is_change = found.candidates, edges.candidates >= 0
    used, paid = np.flatnonzero(np.bincount(edges.candidates[is_change])), candidates.costs.copy()
    used = used[candidates.readings.spellings.lengths[used] > 0]
    highest = paid[used] + _MOST_DEARER * ~candidates.is_fitted_whole[used]
    paid[used] = np.minimum(_aligned(channels, costs, found, used)[0], highest)
    edge_costs = edges.costs.copy()
    edge_costs[is_change] = paid[edges.candidates[is_change]]
    return edges._replace(costs=edge_costs)


def _believed(found: Pass) -> tuple[Ids, Array]:
    """The candidates that a pass believed in, and how many times."""
    edges, probabilities = found.edges, found.posteriors.probabilities
    believed = (edges.candidates >= 0) & (probabilities > _BELIEVED)
    lengths = found.candidates.readings.spellings.lengths
    counts = np.bincount(edges.candidates[believed], probabilities[believed], len(lengths))
    made = np.flatnonzero(counts * lengths)
    return made, counts[made]


def _aligned(channels: Channels, costs: Array, found: Pass, numbers: Ids) -> tuple[Array, Array]:
    written, clean = found.candidates.written, found.candidates.readings.spellings
    return align(costs, channels.rules, written.take(numbers), clean.take(numbers))
