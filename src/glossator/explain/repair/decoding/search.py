"""The likeliest readings of a run of tokens: a beam search of the trie, a written symbol a step.

A hypothesis is a node of the trie, what it has paid so far, and the words that it has finished.
It is ranked by that, plus the cheapest word that it can still become, given the next two symbols
and how many are left.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.decoding.alignment import is_at
from glossator.explain.repair.decoding.channel import LONGEST, SINGLES, Rules
from glossator.explain.repair.language.alphabet import (
    APOSTROPHE,
    END,
    HYPHEN,
    LOWER,
    SPACE,
    SYMBOLS,
    Spellings,
)
from glossator.explain.repair.language.lexicon import COMMONEST_PART, SHORTEST_PART
from glossator.explain.repair.language.trie import LONGEST_AHEAD, NEVER
from glossator.jit import kernel

_wide: Any = np.int64  # so that each helper is compiled for one type of number
_ROOM, _SLOTS, _MOST_FINISHED = 192, 256, 2048
_STAR = ord("*")
_UNDER_A_STAR = 1.0  # the cost of each further letter that a star stands for
_DEAREST_RULE = 12.0
# What is expected for an edit that a hypothesis is bound to need: at once, or a symbol later.
_EDIT_AHEAD, _WRONG_LENGTH = (6.0, 4.0), 4.5
# A second word has paid for the lost space and begins to pay for itself, while its rivals have yet
# to pay for the letters that it explains. This keeps it in the beam until they have.
_HEAD_START, _PART_HEAD_START = 4.0, 1.5

_HYPOTHESIS = np.dtype(
    [
        ("node", np.int32),
        ("history", np.int32),  # a row of the finished words; 0 for none
        ("score", np.float32),
        ("paid", np.float32),
        ("edited", np.float32),  # the part of that which is for edits
        ("head_start", np.float32),
    ],
    align=True,
)
_PLACE = np.dtype(
    [
        ("size", np.int32),
        ("full", np.int32),  # the size at which it is narrowed
        ("width", np.int32),
        ("depth", np.float32),
        ("ceiling", np.float32),
        ("next", np.int32),  # the written symbol here, in lower case; 0 at the end
        ("left", np.int32),  # symbols from here on
        ("coming", np.uint8, 2),  # the next two that are no space or hyphen; `END` past the end
        ("slots", np.uint8, _SLOTS),  # by a hash of its node, where a hypothesis may be
    ],
    align=True,
)


class Beam(NamedTuple):
    width: int  # hypotheses kept at each place
    depth: float  # how far behind the best one they may be
    readings: int  # kept for each run
    margin: float  # how far behind the best one those may be

    def widened(self, doublings: float) -> Beam:
        """For a search that may take twice as long so many times."""
        width, readings = int(self.width * 1.7**doublings), int(self.readings * 1.25**doublings)
        return Beam(width, self.depth + 1.5 * doublings, readings, self.margin + doublings)


@kernel()
def search(
    trie: Array, roots: Ids, costs: Array, rules: Rules, is_mark: Array, joint: float,
    runs: Spellings, limits: Array, beam: Beam,
) -> tuple[Ids, Array, Array]:  # fmt: skip
    """For each run, the readings other than itself whose edits and words cost less than its limit.

    They come as each one's run, the cost of its edits, and the symbols of all. With a `joint`
    below `NEVER`, words may be joined into compounds at that cost.
    """
    most = len(limits) * beam.readings
    owners, edit_costs, count = np.empty(most, np.int64), np.empty(most, np.float32), 0
    out, used = np.empty(len(runs.symbols) * beam.readings + most * 8 + 999, np.uint8), 0
    held, places = np.empty((LONGEST + 2, _ROOM), _HYPOTHESIS), np.zeros(LONGEST + 2, _PLACE)
    finished = np.zeros((_MOST_FINISHED, 3), np.int32)  # node, the symbol after it, earlier history
    usable = np.empty((len(rules.sizes) + 1, 2), np.int64)
    floors = np.full(SYMBOLS, NEVER)  # by written symbol, the cost of its cheapest edit
    for edit in range(SINGLES):
        if costs[edit] > 0 and edit % SYMBOLS:
            floors[edit // SYMBOLS] = min(floors[edit // SYMBOLS], costs[edit])
    for run in _by_opening(runs):
        start, n = runs.bounds[run], runs.bounds[run + 1] - 1 - runs.bounds[run]
        if n > LONGEST:
            continue
        for i in range(n + 2):
            place = places[i]
            place["size"], place["full"], place["left"] = 0, 2 * beam.width, n - i
            place["width"], place["depth"] = beam.width, beam.depth
            place["ceiling"] = limits[run] if i <= n else -NEVER
            place["next"] = LOWER[runs.symbols[start + i]] if i < n else 0
        sooner = later = END
        for i in range(n, -1, -1):
            if i < n and places[i]["next"] != SPACE and places[i]["next"] != HYPHEN:
                sooner, later = places[i]["next"], sooner
            places[i]["coming"][0], places[i]["coming"][1] = sooner, later
        _advance(
            trie, roots, costs, rules, is_mark, joint, runs.symbols, start, n, held, places,
            finished, usable, floors,
        )  # fmt: skip
        first, limit, size = count, limits[run], places[n]["size"]
        for h in range(size):
            held[n, h]["score"] = held[n, h]["paid"] + trie[held[n, h]["node"]]["cost"]
        while count - first < beam.readings and size and used + 4 * LONGEST < len(out):
            h = 0
            for other in range(size):
                h = other if held[n, other]["score"] < held[n, h]["score"] else h
            best = held[n, h]
            score, best["score"] = best["score"], 2 * NEVER
            if score > limit:
                break
            length = _spell(trie, finished, best["node"], best["history"], out, used)
            if length and best["edited"] > 0 and not _is_repeat(out, used, length, count - first):
                owners[count], edit_costs[count] = run, best["edited"]
                count, used, limit = count + 1, used + length, min(limit, score + beam.margin)
    return owners[:count], edit_costs[:count], out[:used]


@kernel()
def _by_opening(runs: Spellings) -> Ids:
    """Runs that begin alike visit the same nodes, which then stay in the processor's cache."""
    openings = np.zeros(len(runs.bounds) - 1, np.int64)
    for run in range(len(openings)):
        for place in range(runs.bounds[run], runs.bounds[run] + 5):
            symbol = LOWER[runs.symbols[place]] if place < runs.bounds[run + 1] else 0
            openings[run] = openings[run] << 8 | symbol
    return openings.argsort(kind="mergesort")


@kernel(_nrt=False)
def _advance(
    trie: Array, roots: Ids, costs: Array, rules: Rules, is_mark: Array, joint: float,
    symbols: Array, start: int, n: int, held: Array, places: Array, finished: Array, usable: Ids,
    floors: Array,
) -> None:  # fmt: skip
    """Fill in the hypotheses at each place of one run."""
    histories, none = _wide(1), _wide(0)
    for root in roots:
        _offer(trie, held, places, none, root, (none, 0.0, 0.0, 0.0), 0.0)
    for i in range(n + 1):
        here, ahead = places[i], places[i + 1]
        _narrow(held, places, i)
        here["full"] = _ROOM + 1  # those that are being read stay where they are
        symbol = _wide(symbols[start + i]) if i < n else none
        row, matched = symbol * SYMBOLS, _wide(here["next"])
        choices = (
            _usable_rules(costs, rules, symbols, start + i, start + n, usable)
            if here["size"]
            else 0
        )
        for h in range(here["size"]):  # matches first: they bound all the rest
            _offer(
                trie,
                held,
                places,
                i + 1,
                _child(trie, held[i, h]["node"], matched),
                _state(held, i, h),
                0.0,
            )
        is_starred = i > 0 and symbols[start + i - 1] == _STAR
        cheapest = _UNDER_A_STAR if is_starred else min(floors[0], floors[symbol])
        further = 0.0 if is_starred or i == n else _EDIT_AHEAD[0]
        matching, going_on = 1 << (matched & 31), 1 << (ahead["coming"][0] & 31)
        ending, h = ahead["coming"][0] == END, -1
        while h + 1 < here["size"]:
            h += 1
            if held[i, h]["score"] > here["ceiling"]:
                continue
            node, state = _wide(held[i, h]["node"]), _state(held, i, h)
            history, paid, edited, head_start = state
            for child in range(trie[node]["first"], trie[node]["first"] + trie[node]["children"]):
                least, letter = paid - head_start + trie[child]["least"], trie[child]["symbol"]
                if least + cheapest > max(here["ceiling"], ahead["ceiling"]):
                    break
                cost = _UNDER_A_STAR if is_starred else float(costs[letter])
                # Staying here is for a further edit, since a match is made straight away.
                if least + cost + further < here["ceiling"]:
                    _offer(trie, held, places, i, child, state, cost)
                if trie[child]["next"] & matching and least + cost < ahead["ceiling"]:
                    _offer(trie, held, places, i + 1, _child(trie, child, matched), state, cost)
                cost = float(costs[row + letter])
                stuck = 0.0 if trie[child]["next"] & going_on or ending else _EDIT_AHEAD[0]
                if least + cost + stuck < ahead["ceiling"] and letter != matched:
                    _offer(trie, held, places, i + 1, child, state, cost)
            # A mark at the edge of a run is a misread letter, or else no part of the run.
            if not (is_mark[symbol] and (i == 0 or i >= n - 1)):
                _offer(trie, held, places, i + 1, node, state, float(costs[row]))
            for choice in range(choices):
                if not (trie[node]["next"] | 1 << 32) & usable[choice, 1]:
                    continue
                rule = usable[choice, 0]
                cost, to, child = float(costs[SINGLES + rule]), i + rules.sizes[rule, 0], node
                if paid - head_start + cost + trie[node]["least"] < places[to]["ceiling"]:
                    for step in range(rules.sizes[rule, 1]):
                        child = _child(trie, child, _wide(rules.clean[rule, step]))
                    if to == i < n:
                        to, child = i + 1, _child(trie, child, matched)
                    _offer(trie, held, places, to, child, state, cost)
            word = trie[node]["cost"]
            if paid + word > ahead["ceiling"] + 3 or histories + 2 > _MOST_FINISHED:
                continue
            is_elided = trie[node]["symbol"] == APOSTROPHE
            is_part = joint < NEVER and min(trie[node]["depth"], n - i) >= SHORTEST_PART
            for is_spaced in (True, False):
                if is_spaced != is_elided or (is_part and not is_spaced):
                    finished[histories, 0], finished[histories, 2] = node, history
                    finished[histories, 1] = SPACE * is_spaced
                    joining = (
                        0.0 if is_spaced or is_elided else joint + max(0, COMMONEST_PART - word)
                    )
                    state = (
                        histories,
                        paid + word + joining,
                        edited,
                        _HEAD_START if is_spaced else _PART_HEAD_START,
                    )
                    histories, lost = histories + 1, float(costs[SPACE]) * is_spaced
                    for root in roots:
                        _offer(trie, held, places, i + 1, _child(trie, root, matched), state, lost)
                        _offer(trie, held, places, i, root, state, lost)
                        if is_spaced:
                            _offer(
                                trie, held, places, i + 1, root, state, float(costs[row + SPACE])
                            )


@kernel(_nrt=False)
def _state(held: Array, i: int, h: int) -> tuple[int, float, float, float]:
    one = held[i, h]
    return one["history"] + 0, one["paid"] + 0.0, one["edited"] + 0.0, one["head_start"] + 0.0


@kernel(_nrt=False, forceinline=True)
def _offer(
    trie: Array, held: Array, places: Array, i: int, node: int,
    state: tuple[int, float, float, float], cost: float,
) -> None:  # fmt: skip
    """Keep a hypothesis that reaches a node at this further cost, if it is in the beam."""
    if node < 0:
        return
    place, paid, least = places[i], state[1] - state[3] + cost, trie[node]["least"]
    if paid + least >= place["ceiling"]:
        return
    lengths, wanted = trie[node]["lengths"], min(place["left"], LONGEST_AHEAD)
    is_near = (lengths | lengths << 1 | lengths >> 1) >> wanted & 1
    needed = 1.0 if not is_near else 0.0 if lengths >> wanted & 1 else 0.6
    score = paid + max(_ahead(trie, node, place), least + _WRONG_LENGTH * needed)
    if score < place["ceiling"]:
        _keep(held, places, i, node, state, cost, score)


@kernel(_nrt=False, forceinline=True)
def _ahead(trie: Array, node: int, place: Array) -> float:
    """The cheapest word that goes on as the next two symbols do, or else needs an edit there."""
    cheapest = NEVER
    for step in range(2):
        cheapest = min(cheapest, trie[node]["least"] + _EDIT_AHEAD[step])
        if place["coming"][step] == END:
            return float(min(cheapest, trie[node]["cost"]))
        node = _child(trie, node, _wide(place["coming"][step]))
        if node < 0:
            return cheapest
    return float(min(cheapest, trie[node]["least"]))


@kernel(_nrt=False)
def _keep(
    held: Array, places: Array, i: int, node: int, state: tuple[int, float, float, float],
    cost: float, score: float,
) -> None:  # fmt: skip
    """Store a hypothesis, unless a better one has reached the same node."""
    place = places[i]
    h = place["slots"][node & _SLOTS - 1] + 0
    if h < place["size"] and held[i, h]["node"] == node:
        if held[i, h]["paid"] <= state[1] + cost:
            return
    elif place["size"] < _ROOM:
        h = place["slots"][node & _SLOTS - 1] = place["size"]
        place["size"] += 1
    else:
        return
    one = held[i, h]
    one["node"], one["history"], one["score"], one["head_start"] = node, state[0], score, state[3]
    one["paid"], one["edited"] = state[1] + cost, state[2] + cost
    place["ceiling"] = min(place["ceiling"], score + place["depth"])
    if place["size"] >= place["full"]:
        _narrow(held, places, i)


@kernel(_nrt=False)
def _narrow(held: Array, places: Array, i: int) -> None:
    """Lower a place's ceiling until its width of hypotheses is under it, and drop the rest."""
    place, kept = places[i], 0
    under, ceiling = place["size"] + 0, place["ceiling"] + 0.0
    while under > place["width"]:
        under = 0
        for h in range(place["size"]):
            under += held[i, h]["score"] <= ceiling
        ceiling -= (under > place["width"]) * 0.35 * under / place["width"]
    for h in range(place["size"]):
        if held[i, h]["score"] <= ceiling:
            held[i, kept] = held[i, h]
            place["slots"][held[i, h]["node"] & _SLOTS - 1] = kept
            kept += 1
    place["size"], place["ceiling"] = kept, ceiling


@kernel(_nrt=False, forceinline=True)
def _child(trie: Array, node: int, symbol: int) -> int:
    """-1 if there is none, or no node."""
    if node >= 0 and trie[node]["next"] >> (symbol & 31) & 1:
        for child in range(trie[node]["first"], trie[node]["first"] + trie[node]["children"]):
            if trie[child]["symbol"] == symbol:
                return child
    return -1


@kernel(_nrt=False)
def _usable_rules(
    costs: Array, rules: Rules, symbols: Array, place: int, end: int, out: Ids
) -> int:
    """How many rules fit here. Each gets a row: itself, and the bit that a node needs in "next"."""
    count = 0
    for symbol in (0, _wide(symbols[place])):
        for rule in range(rules.firsts[symbol], rules.firsts[symbol + 1]):
            size = rules.sizes[rule, 0]
            if costs[SINGLES + rule] < _DEAREST_RULE and is_at(
                symbols, place, end, rules.written, rule, size
            ):
                out[count, 0] = rule
                out[count, 1] = 1 << (rules.clean[rule, 0] & 31) if rules.sizes[rule, 1] else -1
                count += 1
    return count


@kernel(_nrt=False)
def _spell(trie: Array, finished: Array, node: int, history: int, out: Array, at: int) -> int:
    """Write a hypothesis's words and `END`, and give their size; 0 if they make no reading."""
    size = 0
    while size < 2 * LONGEST:
        is_joined = history and not finished[history, 1]
        is_part = is_joined and trie[finished[history, 0]]["symbol"] != APOSTROPHE
        if is_part and trie[node]["depth"] < SHORTEST_PART:
            return 0
        while trie[node]["depth"]:
            out[at + size], node, size = trie[node]["symbol"], trie[node]["parent"], size + 1
        if not history:
            break
        out[at + size] = finished[history, 1]
        size += not is_joined
        node, history = finished[history, 0], finished[history, 2]
    for i in range(size // 2):
        out[at + i], out[at + size - 1 - i] = out[at + size - 1 - i], out[at + i]
    out[at + size] = END
    return size + 1 if size <= LONGEST else 0


@kernel(_nrt=False)
def _is_repeat(out: Array, at: int, size: int, earlier: int) -> bool:
    """Whether the reading at `at` is among those that end just before it."""
    end = at
    for _ in range(earlier):
        start = end - 1
        while start and out[start - 1] != END:
            start -= 1
        same = 0
        while end - start == size and same < size and out[start + same] == out[at + same]:
            same += 1
        if same == size:
            return True
        end = start
    return False
