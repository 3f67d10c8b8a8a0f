"""The likeliest readings of a run of tokens: a beam search of the trie, a written symbol a step.

A hypothesis is a node of the trie, what it has paid so far, and the words that it has finished.
It is ranked by that, plus the cheapest word that it can still become.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.alphabet import APOSTROPHE, END, LOWER, SPACE, SYMBOLS, Spellings
from glossator.explain.repair.channel import LONGEST, SINGLES, Rules, is_at
from glossator.explain.repair.letters import next_letter
from glossator.explain.repair.lexicon import SHORTEST_PART
from glossator.explain.repair.trie import LONGEST_AHEAD, NEVER
from glossator.jit import kernel

_ROOM = 256  # hypotheses at one place
_MOST_FINISHED = 2048
_STAR = ord("*")
_UNDER_A_STAR = 1.0  # the cost of each further letter that a star stands for
# A second word has paid for the lost space and begins to pay for itself, while its rivals have yet
# to pay for the letters that it explains. This keeps it in the beam until they have.
_HEAD_START, _PART_HEAD_START = 5.0, 1.5
_LENGTH_OFF = 2.0  # the expected cost of each letter by which no word ahead has the right length


class Beam(NamedTuple):
    width: int  # hypotheses kept at each place
    depth: float  # how far behind the best one they may be
    readings: int  # kept for each run
    margin: float  # how far behind the best one those may be


@kernel()
def search(
    trie: Array, roots: Ids, costs: Array, rules: Rules, is_mark: Array, joint: float,
    runs: Spellings, limits: Array, beam: Beam,
) -> tuple[Ids, Array, Array]:  # fmt: skip
    """For each run, the readings other than itself whose edits and words cost less than its limit.

    With a `joint` below `NEVER`, words may be joined into compounds at that cost.
    """
    most = len(limits) * beam.readings
    owners, edit_costs, count = np.empty(most, np.int64), np.empty(most, np.float32), 0
    out, used = np.empty(len(runs.symbols) * beam.readings + most * 8 + 999, np.uint8), 0
    # A hypothesis has a node and a history, and a score, what it paid, and how much for edits.
    states = np.empty((LONGEST + 1, _ROOM, 2), np.int32)
    amounts = np.empty((LONGEST + 1, _ROOM, 3), np.float32)
    sizes, ceilings = np.empty(LONGEST + 1, np.int64), np.empty(LONGEST + 1, np.float32)
    slots = np.zeros((LONGEST + 1, 512), np.int16)
    finished = np.zeros((_MOST_FINISHED, 3), np.int32)  # node, the symbol after it, earlier history
    usable = np.empty(len(rules.sizes) + 1, np.int64)
    for run in range(len(limits)):
        start, end = runs.bounds[run], runs.bounds[run + 1] - 1
        if end - start > LONGEST:
            continue
        _advance(
            trie, roots, costs, rules, is_mark, joint, runs.symbols, start, end, limits[run], beam,
            states, amounts, sizes, ceilings, slots, finished, usable,
        )  # fmt: skip
        n, first, limit = end - start, count, limits[run]
        for h in range(sizes[n]):
            amounts[n, h, 0] = amounts[n, h, 1] + trie[states[n, h, 0]]["cost"]
        while count - first < beam.readings and sizes[n] and used + 4 * LONGEST < len(out):
            h = 0
            for other in range(sizes[n]):
                h = other if amounts[n, other, 0] < amounts[n, h, 0] else h
            if amounts[n, h, 0] > limit:
                break
            score, amounts[n, h, 0] = amounts[n, h, 0], 2 * NEVER
            size = _spell(trie, finished, states[n, h, 0], states[n, h, 1], out, used)
            if size and amounts[n, h, 2] > 0 and not _is_repeat(out, used, size, count - first):
                owners[count], edit_costs[count] = run, amounts[n, h, 2]
                count, used, limit = count + 1, used + size, min(limit, score + beam.margin)
    return owners[:count], edit_costs[:count], out[:used].copy()


@kernel(_nrt=False)
def _advance(
    trie: Array, roots: Ids, costs: Array, rules: Rules, is_mark: Array, joint: float,
    symbols: Array, start: int, end: int, limit: float, beam: Beam, states: Array, amounts: Array,
    sizes: Ids, ceilings: Array, slots: Array, finished: Array, usable: Ids,
) -> None:  # fmt: skip
    """Fill in the hypotheses at each place of one run."""
    n, histories, current = end - start, 1, 0

    def head_start(history: int) -> float:
        return 0.0 if not history else _HEAD_START if finished[history, 1] else _PART_HEAD_START

    def offer(place: int, node: int, history: int, paid: float, edited: float) -> None:
        score = paid + trie[node]["least"] - head_start(history)
        if score < ceilings[place]:
            score += _length_cost(trie[node]["lengths"], n - place)
            if score < ceilings[place]:
                ceilings[place] = min(ceilings[place], score + beam.depth)
                _keep(states, amounts, sizes, slots, place, node, history, score, paid, edited)
                if place > current and sizes[place] >= 2 * beam.width:
                    _narrow(states, amounts, sizes, slots, ceilings, place, beam.width)

    def match(node: int, history: int, paid: float, edited: float) -> None:
        """Read the current symbol as itself."""
        child = _child(trie, node, LOWER[symbols[start + current]]) if current < n else -1
        if child >= 0:
            offer(current + 1, child, history, paid, edited)

    for place in range(n + 1):
        sizes[place], ceilings[place] = 0, limit
    for root in roots:
        offer(0, root, 0, 0.0, 0.0)
    for i in range(n + 1):
        if not sizes[i]:
            continue
        current = i
        _narrow(states, amounts, sizes, slots, ceilings, i, beam.width)
        symbol = np.int64(symbols[start + i]) if i < n else 0
        row, matched = symbol * SYMBOLS, LOWER[symbol]
        choices = _usable_rules(costs, rules, symbols, start + i, end, usable)
        for h in range(sizes[i]):  # matches first: they bound all the rest
            match(states[i, h, 0], states[i, h, 1], amounts[i, h, 1], amounts[i, h, 2])
        h = -1
        while h + 1 < sizes[i]:
            h += 1
            if amounts[i, h, 0] > ceilings[i]:
                continue
            node, history = states[i, h, 0], states[i, h, 1]
            paid, edited, here = amounts[i, h, 1], amounts[i, h, 2], trie[node]
            ahead = ceilings[i + 1] if i < n else 0.0
            start_up = head_start(history)
            is_starred = i > 0 and symbols[start + i - 1] == _STAR
            for child in range(here["first"], here["first"] + here["children"]):
                least, letter = paid + trie[child]["least"] - start_up, trie[child]["symbol"]
                if least + 0.5 > max(ceilings[i], ahead):
                    break
                cost = _UNDER_A_STAR if is_starred else costs[letter]
                if least + cost < ceilings[i]:
                    offer(i, child, history, paid + cost, edited + cost)
                if least + cost < ahead:
                    match(child, history, paid + cost, edited + cost)
                cost = costs[row + letter]
                if least + cost < ahead and letter != matched:
                    offer(i + 1, child, history, paid + cost, edited + cost)
            # A mark at the edge of a run is a misread letter, or else no part of the run.
            if i < n and not (is_mark[symbol] and (i == 0 or i == n - 1)):
                offer(i + 1, node, history, paid + costs[row], edited + costs[row])
            for choice in range(choices):
                rule = usable[choice]
                cost, place, child = costs[SINGLES + rule], i + rules.sizes[rule, 0], node
                if paid + cost + here["least"] - start_up < ceilings[place]:
                    for step in range(rules.sizes[rule, 1]):
                        child = _child(trie, child, rules.clean[rule, step]) if child >= 0 else -1
                    if child >= 0:
                        offer(place, child, history, paid + cost, edited + cost)
                        if place == i:
                            match(child, history, paid + cost, edited + cost)
            paid += here["cost"]
            if i == n or paid > max(ceilings[i], ahead) + 3 or histories + 2 > _MOST_FINISHED:
                continue
            is_elided = here["symbol"] == APOSTROPHE
            finished[histories, 0], finished[histories, 2] = node, history
            finished[histories, 1] = 0 if is_elided else SPACE
            lost = 0.0 if is_elided else costs[SPACE]
            for root in roots:
                match(root, histories, paid + lost, edited + lost)
                offer(i, root, histories, paid + lost, edited + lost)
                if not is_elided:
                    offer(i + 1, root, histories, paid + costs[row + SPACE], edited + costs[row + SPACE])
            histories += 1
            if joint < NEVER and here["depth"] >= SHORTEST_PART and n - i >= SHORTEST_PART:
                finished[histories, 0], finished[histories, 1] = node, 0
                finished[histories, 2] = history
                match(roots[0], histories, paid + joint + max(0, 8 - here["cost"]), edited)
                histories += 1


@kernel(inline="always")
def _length_cost(lengths: int, wanted: int) -> float:
    wanted = min(wanted, LONGEST_AHEAD)
    if lengths >> wanted & 1:
        return 0.0
    if (lengths << 1 | lengths >> 1) >> wanted & 1:
        return _LENGTH_OFF
    return (2 if (lengths << 2 | lengths >> 2) >> wanted & 1 else 2.5) * _LENGTH_OFF


@kernel(_nrt=False)
def _keep(
    states: Array, amounts: Array, sizes: Ids, slots: Array, place: int, node: int, history: int,
    score: float, paid: float, edited: float,
) -> None:  # fmt: skip
    """Store a hypothesis, unless a better one has reached the same node."""
    h = slots[place, node & 511]
    if h < sizes[place] and states[place, h, 0] == node:
        if amounts[place, h, 1] <= paid:
            return
    elif sizes[place] < _ROOM:
        h = slots[place, node & 511] = sizes[place]
        sizes[place] += 1
    else:
        return
    states[place, h, 0], states[place, h, 1] = node, history
    amounts[place, h, 0], amounts[place, h, 1], amounts[place, h, 2] = score, paid, edited


@kernel(_nrt=False)
def _narrow(
    states: Array, amounts: Array, sizes: Ids, slots: Array, ceilings: Array, place: int, width: int
) -> None:
    """Lower a place's ceiling until `width` hypotheses at most are under it, and drop the rest."""
    under = sizes[place]
    while under > width:
        under = 0
        for h in range(sizes[place]):
            under += amounts[place, h, 0] <= ceilings[place]
        ceilings[place] -= (under > width) * 0.3 * under / width
    kept = 0
    for h in range(sizes[place]):
        if amounts[place, h, 0] <= ceilings[place]:
            for column in range(3):
                amounts[place, kept, column] = amounts[place, h, column]
            states[place, kept, 0], states[place, kept, 1] = states[place, h, 0], states[place, h, 1]
            slots[place, states[place, kept, 0] & 511] = kept
            kept += 1
    sizes[place] = kept


@kernel(_nrt=False)
def _child(trie: Array, node: int, symbol: int) -> int:
    for child in range(trie[node]["first"], trie[node]["first"] + trie[node]["children"]):
        if trie[child]["symbol"] == symbol:
            return child
    return -1


@kernel(_nrt=False)
def _usable_rules(costs: Array, rules: Rules, symbols: Array, place: int, end: int, out: Ids) -> int:
    count = 0
    for symbol in (0, np.int64(symbols[place])):
        for rule in range(rules.firsts[symbol], rules.firsts[symbol + 1]):
            size = rules.sizes[rule, 0]
            if costs[SINGLES + rule] < 12 and is_at(symbols, place, end, rules.written, rule, size):
                out[count] = rule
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


@kernel()
def respell(letters: Array, costs: Array, likely: Array, words: Spellings) -> tuple[Ids, Array, Array]:
    """Readings that no list has: each word after the substitutions that its letters call for.

    `likely` has, by written symbol, the few letters that it most often stands for.
    """
    owners, edit_costs = np.empty(len(words.bounds), np.int64), np.empty(len(words.bounds), np.float32)
    out, used, count = np.empty(len(words.symbols), np.uint8), 0, 0
    for word in range(len(words.bounds) - 1):
        start, size = words.bounds[word], words.bounds[word + 1] - words.bounds[word]
        for i in range(size):
            out[used + i] = LOWER[words.symbols[start + i]]
        edited = 0.0
        for i in range(size - 1):
            row, kept = np.int64(words.symbols[start + i]) * SYMBOLS, out[used + i]
            best, least = kept, -1.0
            for letter in likely[words.symbols[start + i]]:
                if costs[row + letter] < 7:
                    if least < 0:
                        least = _cost_around(letters, out, used, i, size) + 1
                    out[used + i] = letter
                    cost = _cost_around(letters, out, used, i, size) + costs[row + letter]
                    best, least = (letter, cost) if cost < least else (best, least)
            out[used + i] = best
            edited += costs[row + best] if best != kept else 0
        if edited:
            owners[count], edit_costs[count] = word, edited
            count, used = count + 1, used + size
    return owners[:count], edit_costs[:count], out[:used].copy()


@kernel(_nrt=False)
def _cost_around(letters: Array, symbols: Array, start: int, i: int, size: int) -> float:
    """The cost of the letters that letter `i` of a word has a say in."""
    history, probability = 0, 1.0
    for place in range(max(0, i - 4), min(size, i + 5)):
        if place >= i:
            probability *= next_letter(letters, history, symbols[start + place])
        history = (history << 8 | symbols[start + place]) & 0xFFFFFFFF
    return float(-np.log(probability))
