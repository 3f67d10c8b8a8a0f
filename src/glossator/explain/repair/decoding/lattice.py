"""All the ways to read a text, and the posterior of each edge, by the forward-backward algorithm.

The language model is a word's frequency in the list, the collection and the document, times the
lift that the word before gives it. Whatever is counted in the texts leaves out the place being
judged, or every word would vouch for itself.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from glossator.arrays import Array, Ids, expand
from glossator.explain.repair.decoding.tokens import APART, Tokens
from glossator.explain.repair.language.counts import pair_key, pair_keys, tally, value_of
from glossator.explain.repair.language.english import Pairs
from glossator.explain.repair.language.transitions import Transitions, transition_lift
from glossator.explain.repair.language.vocabulary import Readings
from glossator.jit import kernel

_LIST_WEIGHT = 30_000.0  # the list counts as much as a collection of this many words
_MOST_OWN, _IN_DOCUMENT = 0.6, 0.06  # the largest shares of the collection and of the document
_DISCOUNT, _PAIR_PRIOR = 0.9, 60.0  # of the collection's pairs, as in a Pitman-Yor process
_SLACK = 0.04  # added to each fitted lift, since the texts are not the corpus that it is from
_COUNTED = 0.6  # the weight of a listed pair's lift, against that of the transitions
# The first word of an edge, and its last. A share is the word's frequency where pairs were listed.
_WORD = [("key", np.int64), ("class", np.int32), ("share", np.float32)]
_HEAD = np.dtype([*_WORD, ("probability", np.float64)])
_TAIL = np.dtype([*_WORD, ("times", np.float32), ("spared", np.float32)])  # as `Usage` has them


class Edges(NamedTuple):
    """Edge i reads the tokens `firsts[i]:lasts[i]`. They are sorted by first token."""

    firsts: Ids
    lasts: Ids
    readings: Ids  # the first ones are the types of token: an edge with one of them changes nothing
    costs: Array  # of its edits, or of its mark in its setting
    candidates: Ids  # -1 if it changes nothing

    def take(self, chosen: Ids) -> Edges:
        return Edges(*(column[chosen] for column in self))


class Usage(NamedTuple):
    """Expected counts from an earlier pass, in tables by key, and what each token gave to them."""

    words: Array
    in_document: Array  # by the pair of a document's number and a word
    pairs: Array
    lefts: Array  # how often each word begins a pair
    spared: Array  # how much the discount took from those pairs
    total: float
    given_keys: Array  # by token: itself, its reading's first word and last, the pair before it
    given: Array  # and the weight of each


class Posteriors(NamedTuple):
    """By edge. Far from any doubt, the costs and lifts are left at 0."""

    probabilities: Array
    word_costs: Array  # without the neighbours
    left_lifts: Array  # as logarithms
    right_lifts: Array


def no_usage(tokens: int) -> Usage:
    nothing = tally(np.zeros(0, np.int64))
    keys, weights = np.zeros((tokens, 4), np.int64), np.zeros((tokens, 4), np.float32)
    return Usage(nothing, nothing, nothing, nothing, nothing, 0.0, keys, weights)


def usage_of(tokens: Tokens, edges: Edges, readings: Readings, probabilities: Array) -> Usage:
    """Counts the tokens as far as they are right, and the changes that are likelier than not."""
    keys, given = np.zeros((len(tokens), 4), np.int64), np.zeros((len(tokens), 4), np.float32)
    words, bounds = readings.words.keys, readings.bounds
    keys[:, 0], given[:, 0] = words[tokens.types], probabilities[edges.candidates < 0]
    path = np.flatnonzero(probabilities > 0.5)
    weights, path_edges = probabilities[path], edges.take(path)
    heads, tails = words[bounds[path_edges.readings]], words[bounds[path_edges.readings + 1] - 1]
    changes = np.flatnonzero(path_edges.candidates >= 0)
    firsts, lasts, changed = (column[changes] for column in path_edges[:3])
    numbers, covered = expand(firsts, lasts - firsts)
    keys[covered, 1], keys[covered, 2] = heads[changes][numbers], tails[changes][numbers]
    given[covered, 1] = given[covered, 2] = weights[changes][numbers]
    numbers, parts = expand(bounds[changed], bounds[changed + 1] - bounds[changed])
    counted = np.append(keys[:, 0], words[parts])
    counts = np.append(given[:, 0], weights[changes][numbers])
    owners = np.append(tokens.owners, tokens.owners[firsts][numbers])
    joins = path_edges.firsts[1:]
    joined = np.flatnonzero((path_edges.lasts[:-1] == joins) & (tokens.gaps[joins] != APART))
    pairs, both = pair_keys(tails[joined], heads[joined + 1]), weights[joined] * weights[joined + 1]
    keys[joins[joined], 3], given[joins[joined], 3] = pairs, both
    pair_counts = tally(pairs, both)
    spared = _spared(pair_counts, pairs, both)
    return Usage(
        tally(counted, counts), tally(pair_keys(owners + 1, counted), counts), pair_counts,
        tally(tails[joined], both), tally(tails[joined], spared), float(counts.sum()), keys, given,
    )  # fmt: skip


def collection_costs(usage: Usage, costs: Array, counts: Array) -> Array:
    """Of words with these costs in the list and these counts in the collection."""
    own = _own_share(usage.total)
    mixed = (1 - own) * np.exp(-costs.astype(float)) + own * np.maximum(counts, 0) / (
        usage.total + 100
    )
    return np.asarray(-np.log(mixed + 1e-300), np.float32)


def posteriors(
    tokens: Tokens, edges: Edges, readings: Readings, usage: Usage, listed: Pairs,
    transitions: Transitions, doubts: Array,
) -> Posteriors:  # fmt: skip
    """`doubts` is a further cost for leaving each token as it is."""
    is_mark = tokens.is_mark[tokens.types[edges.firsts]] & (edges.candidates < 0)
    sizes = np.bincount(tokens.owners)[tokens.owners]
    is_contested = _contested(tokens, edges, readings)
    is_needed = (is_contested[:-1] | is_contested[1:])[edges.firsts]
    costs, heads, tails = _edge_facts(
        edges, is_needed, is_mark, readings, tokens.owners, sizes, usage, listed, transitions
    )
    total = costs + edges.costs + np.where(edges.candidates < 0, doubts[edges.firsts], 0)
    by_end = edges.lasts.argsort(kind="stable")
    leaving, arriving = (
        np.bincount(places + 1, minlength=len(tokens) + 2).cumsum()
        for places in (edges.firsts, edges.lasts)
    )
    is_lifted = is_contested & (tokens.gaps != APART)
    lifts = _lifts(leaving, arriving, by_end, heads, tails, is_lifted, usage, listed, transitions)
    forward, backward, left, right = _forward_backward(leaving, arriving, by_end, total, lifts)
    whole = np.logaddexp.reduce(forward[by_end[arriving[-2] :]])
    probabilities = np.exp(np.minimum(forward + backward - whole, 0)).astype(np.float32)
    return Posteriors(probabilities, costs, left, right)


def _contested(tokens: Tokens, edges: Edges, readings: Readings) -> Array:
    """For each gap, whether a token beside it has another reading or is no listed word.

    Elsewhere every path pays the same, so nothing need be looked up.
    """
    changes = np.flatnonzero(edges.candidates >= 0)
    is_known = readings.words.is_listed[: len(tokens.words)] | tokens.is_mark
    is_open = tokens.covered(edges.firsts[changes], edges.lasts[changes]) | ~is_known[tokens.types]
    return np.asarray(np.append(is_open, False) | np.append(False, is_open))


@kernel(inline="always")
def _own_share(total: float) -> float:
    return 0.05 + _MOST_OWN * total / (total + _LIST_WEIGHT) if total else 0.0


@kernel()
def _spared(table: Array, pairs: Array, weights: Array) -> Array:
    """Each occurrence's share of what the discount takes from its pair."""
    spared = np.empty(len(pairs), np.float32)
    for i, pair in enumerate(pairs):
        spared[i] = weights[i] * min(1, _DISCOUNT / value_of(table, pair))
    return spared


@kernel()
def _edge_facts(
    edges: Edges, is_needed: Array, is_mark: Array, readings: Readings, owners: Ids, sizes: Ids,
    usage: Usage, listed: Pairs, transitions: Transitions,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """The cost of each edge's words, and what lifts need of its first word and of its last."""
    count, own = len(is_mark), _own_share(usage.total)
    totals = np.zeros(count, np.float32)
    heads, tails = np.empty(count, _HEAD), np.empty(count, _TAIL)
    given_keys, given, bounds = usage.given_keys, usage.given, readings.bounds
    keys, costs, classes = readings.words.keys, readings.words.costs, readings.words.classes
    inner, pairs, lifts, rarest = np.empty(1, _HEAD), usage.pairs, listed.lifts, listed.rarest
    as_left, as_right = transitions.as_left, transitions.as_right
    for edge in np.flatnonzero(is_needed):
        first, reading, tail = edges.firsts[edge], edges.readings[edge], tails[edge]
        for word in range(bounds[reading], bounds[reading + 1]):
            key, itself, is_first = keys[word], 0.0, word == bounds[reading]
            for token in range(first, edges.lasts[edge]):
                itself += given[token, 0] * (given_keys[token, 0] == key)
            token = first if is_first else edges.lasts[edge] - 1
            itself += given[token, 1] * (given_keys[token, 1] == key or given_keys[token, 2] == key)
            in_all = max(0.0, value_of(usage.words, key) - itself - 0.01)
            probability = (1 - own) * np.exp(-min(np.float64(costs[word]), 600.0))
            if in_all:
                near = value_of(usage.in_document, pair_key(owners[first] + 1, key))
                near = max(0.0, near - itself - 0.01)
                # A word seen once may well be a slip, and so counts for less.
                in_all, near = in_all * in_all / (in_all + 0.7), near * in_all / (in_all + 0.7)
                probability += own * in_all / (usage.total + 100)
                probability += _IN_DOCUMENT * (near / (sizes[first] + 100) - probability)
            head = heads[edge] if is_first else inner[0]
            head["key"], head["class"], head["probability"] = key, classes[word], probability
            head["share"] = value_of(listed.shares, key)
            if not is_first:
                probability *= _lift(tail, head, 0, 0.0, pairs, lifts, rarest, as_left, as_right)
            totals[edge] -= 0.0 if is_mark[edge] or not key else np.log(probability + 1e-300)
            tail["key"], tail["class"], tail["share"] = key, classes[word], head["share"]
            tail["times"], tail["spared"] = value_of(usage.lefts, key), value_of(usage.spared, key)
        if is_mark[edge] or not heads[edge]["key"]:
            times = value_of(usage.words, heads[edge]["key"])
            heads[edge]["probability"] = (times + 1) / (usage.total + 100)
    return totals, heads, tails


@kernel(_nrt=False)
def _lift(
    left: Any, right: Any, given_key: int, given: float, own_pairs: Array, listed_lifts: Array,
    rarest: float, as_left: Array, as_right: Array,
) -> float:  # fmt: skip
    """P(right | left) / P(right), for the last word of one edge and the first of the next."""
    pair = pair_key(left["key"], right["key"])
    lift = transition_lift(as_left, as_right, left["class"], right["class"])
    if left["share"] and right["share"]:
        counted = value_of(listed_lifts, pair) + 0.0
        highest = 0.7 * rarest / left["share"] / right["share"]  # or it would have been listed
        lift = lift + _COUNTED * (counted - lift) if counted else min(lift, highest)
    lift += _SLACK
    if left["times"] == 0:
        return lift
    seen = value_of(own_pairs, pair) - given * (pair == given_key)
    kept = min(max(0.0, seen - _DISCOUNT) / right["probability"], 1e7)
    return float((kept + (_PAIR_PRIOR + left["spared"]) * lift) / (left["times"] + _PAIR_PRIOR))


@kernel()
def _lifts(
    leaving: Ids, arriving: Ids, by_end: Ids, heads: Array, tails: Array, is_lifted: Array,
    usage: Usage, listed: Pairs, transitions: Transitions,
) -> Array:  # fmt: skip
    """Of each two edges that meet, by the place, the leaving edge and then the arriving one."""
    lifts = np.ones((np.diff(leaving) * np.diff(arriving)).sum(), np.float32)
    pairs, given_keys, given, at = usage.pairs, usage.given_keys, usage.given, 0
    counted, rarest = listed.lifts, listed.rarest
    as_left, as_right = transitions.as_left, transitions.as_right
    for place in range(len(is_lifted) - 1):
        lefts = arriving[place + 1] - arriving[place]
        for right in range(leaving[place], leaving[place + 1]):
            for i in range(lefts * is_lifted[place]):
                lifts[at + i] = _lift(
                    tails[by_end[arriving[place] + i]], heads[right], given_keys[place, 3],
                    given[place, 3], pairs, counted, rarest, as_left, as_right,
                )  # fmt: skip
            at += lefts
    return lifts


@kernel()
def _forward_backward(
    leaving: Ids, arriving: Ids, by_end: Ids, costs: Array, lifts: Array
) -> tuple[Array, Array, Array, Array]:
    """Log probabilities of the text up to each edge's end and after it, and its mean log lifts."""
    forward, backward = -costs.astype(np.float64), np.zeros(len(costs))
    left_lifts, right_lifts = np.zeros(len(costs), np.float32), np.zeros(len(costs), np.float32)
    weights = np.empty(max(np.diff(leaving).max(), np.diff(arriving).max()))
    at = 0
    for place in range(1, len(leaving) - 2):
        lefts, top, total = arriving[place + 1] - arriving[place], -np.inf, 0.0
        for i in range(lefts):
            top = max(top, forward[by_end[arriving[place] + i]])
        for i in range(lefts):
            weights[i] = np.exp(forward[by_end[arriving[place] + i]] - top)
            total += weights[i]
        for right in range(leaving[place], leaving[place + 1]):
            lifted = 0.0
            for i in range(lefts):
                lifted += weights[i] * lifts[at + i]
            left_lifts[right] = np.log(lifted / total)
            forward[right] += top + np.log(lifted)
            at += lefts
    for place in range(len(leaving) - 3, 0, -1):
        lefts, first = arriving[place + 1] - arriving[place], leaving[place]
        rights, top, total = leaving[place + 1] - first, -np.inf, 0.0
        at -= lefts * rights
        for j in range(rights):
            top = max(top, backward[first + j] - costs[first + j])
        for j in range(rights):
            weights[j] = np.exp(backward[first + j] - costs[first + j] - top)
            total += weights[j]
        for i in range(lefts):
            lifted, left = 0.0, by_end[arriving[place] + i]
            for j in range(rights):
                lifted += weights[j] * lifts[at + j * lefts + i]
            right_lifts[left], backward[left] = np.log(lifted / total), top + np.log(lifted)
    return forward, backward, left_lifts, right_lifts
