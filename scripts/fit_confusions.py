"""Fit the costs of the garbling model: python -m scripts.fit_confusions

Viterbi training: align each garbled word with its clean word, count the edits of each class,
and set the class's cost to −log(edits / chances to make one).
"""

import json
from collections import Counter
from importlib.resources import files
from itertools import permutations
from math import exp, log
from string import ascii_lowercase

import numpy as np

from glossator.text.garbling import edits
from glossator.text.garbling.confusions import build_table, garbling_cost, new_scratch
from glossator.text.spellings import fold
from glossator.text.tokens import code_points
from scripts.word_data import noisy_half

SETS = {"ocr": ("ocr-light", "ocr-heavy"), "typing": ("typos",)}
SINGLE_EDITS = {"ocr": 20, "typing": 12}
# The data has no example of these, or far fewer than older engines give.
FIXED = {
    "wildcard": 0.5,
    "letter under a star": 0.7,
    "foreign letter": 5.0,
    "digit for its twin": 4.0,
    "hyphen added": 5.5,
    "line break or letter spacing": 0.7,
}
# Real noise is more varied than the data's, so no edit is taken to be rarer than this.
HIGHEST_COST = 9.5
FIRST = "first letter wrong"
STEP = 0.02


def labelled_pairs(noise, fitting):
    """Each distinct misspelling once; OCR errors as often as they occur."""
    pairs = [
        (fold(record["text"][start:end]), fold(clean))
        for name in SETS[noise]
        for record in noisy_half(name, fitting=fitting)
        for start, end, clean in record["errors"]
    ]
    pairs = [(a, b) for a, b in pairs if a != b and abs(len(a) - len(b)) <= 1 + len(b) / 2]
    return pairs if noise == "ocr" else sorted(set(pairs))


def total_cost(pairs, table):
    scratch = new_scratch()
    return sum(garbling_cost(observed, clean, table, scratch) for observed, clean in pairs)


def uses(noise, weights, name, pairs):
    """How many edits of a class the alignments hold: the slope of their cost in its weight."""
    up, down = (
        total_cost(pairs, build_table(noise, weights | {name: weights[name] + step}))
        for step in (STEP, -STEP)
    )
    return (up - down) / (2 * STEP)


def chances_per_edit(cleans):
    units = Counter(w[i : i + n] for w in cleans for n in (1, 2) for i in range(len(w) - n + 1))
    units[""] = sum(map(len, cleans))
    # Labels omit the space and the punctuation around a word, unless those were lost.
    units.update({" ": len(cleans), ".": len(cleans) // 8})
    special = {
        edits.UNDOUBLED: sum(units[letter * 2] for letter in ascii_lowercase),
        edits.EDGE: 16 * len(cleans),  # two ends, and about eight common marks
        edits.CUT: len(cleans),
    }
    return lambda edit: special.get(edit, units[edit[1]])


def refit(noise, weights, pairs, chances):
    classes = edits.edit_classes(noise)
    owners = {e: name for name in weights for e in classes.get(name) or [tuple(name.split("<"))]}
    totals = Counter()
    for edit, name in owners.items():
        totals[name] += chances(edit)
    counts = {name: uses(noise, weights, name, pairs) for name in weights if name not in FIXED}
    wrong_firsts = counts.pop(FIRST)
    error_rate = sum(counts.values()) / chances(("", ""))
    # Half an edit in 50 chances is the prior, for classes that the data hardly shows.
    costs = {
        name: min(HIGHEST_COST, -log((count + 0.5) / (totals[name] + 50) / (1 - error_rate)))
        for name, count in counts.items()
    }
    costs[FIRST] = max(0, log(error_rate * len(pairs) / wrong_firsts))
    return {name: round(costs.get(name, weight), 2) for name, weight in weights.items()}


def most_telling_edits(noise, weights, spellings, chances):
    """The single edits that are commonest beyond what their class expects."""
    table = build_table(noise, weights)
    gains = {}
    for edit in permutations(["", *ascii_lowercase], 2):
        cell = tuple(ord(unit or "\0") for unit in edit)
        pairs = encode((a, b) for a, b in spellings if edit[0] in a and edit[1] in b)
        nudge = np.zeros_like(table)
        nudge[cell] = STEP
        count = (total_cost(pairs, table + nudge) - total_cost(pairs, table - nudge)) / (2 * STEP)
        expected = chances(edit) * exp(-table[cell])
        if count > max(expected, 4):
            gains["<".join(edit)] = count * log(count / expected) - count + expected
    return sorted(gains, key=gains.get, reverse=True)[: SINGLE_EDITS[noise]]


def encode(spellings):
    return [(code_points(observed), code_points(clean)) for observed, clean in spellings]


def fit(noise):
    spellings = labelled_pairs(noise, fitting=True)
    pairs, chances = encode(spellings), chances_per_edit([clean for _, clean in spellings])
    weights = {
        name: FIXED.get(name, 3 + log(len(members)) / 2)
        for name, members in edits.edit_classes(noise).items()
    }
    for _ in range(4):
        weights = refit(noise, weights, pairs, chances)
    weights |= dict.fromkeys(most_telling_edits(noise, weights, spellings, chances), 4.0)
    for _ in range(3):
        weights = refit(noise, weights, pairs, chances)
    return weights


def main():
    fitted = {noise: fit(noise) for noise in SETS}
    path = files("glossator.text.garbling") / "confusions.json"
    path.write_text(json.dumps(fitted, indent=1) + "\n")
    for noise, weights in fitted.items():
        pairs = encode(labelled_pairs(noise, fitting=False))
        cost = total_cost(pairs, build_table(noise, weights)) / len(pairs)
        print(f"{noise}: {len(weights)} weights, {cost:.2f} nats a word on the reporting half")


if __name__ == "__main__":
    main()
