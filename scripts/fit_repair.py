"""Fit the decoder's networks and thresholds: python -m scripts.fit_repair [--validate]

Run `fit_channel` first. One network learns which proposed changes are right, and another which
tokens are garbled. `--validate` fits without each collection of scans in turn, and tests on it.
"""

import json
import sys
from collections import Counter, defaultdict
from importlib.resources import files
from itertools import pairwise

import numpy as np

from glossator.arrays import expand
from glossator.explain.repair.calibration.features import log_odds
from glossator.explain.repair.network import LIMIT, Network
from glossator.linear import logistic
from scripts.repair_data import SCANS
from scripts.repair_examples import examples

WIDTHS = {"changes": (96, 32), "tokens": (32, 16)}
EPOCHS, BATCH, RATE, DECAY = 16, 512, 3e-3, 0.25
JITTER = 0.35  # standard deviations
RIGHT_TEXT = ("truth", "clean", "manual", "dialect")
# People bring more right and nearly right text than the examples hold.
STATE_WEIGHTS = {"clean": 3, "manual": 3, "dialect": 3, "slips": 2}
MOST_BROKEN = 0.1  # words for each one mended, in scans
MOST_CHANGES = 2e-4  # for each word of clean prose
MOST_ALARMS = 3e-3  # likewise


def fit_network(names, matrix, labels, weights, widths, epochs=EPOCHS, decay=DECAY):
    """By AdamW (Loshchilov & Hutter 2019) on the logistic loss, with a falling rate."""
    draw = np.random.default_rng(0)
    sample = matrix[:: 1 + len(matrix) // 200_000].astype("f8")
    centres, scales = sample.mean(axis=0).round(3), np.maximum(sample.std(axis=0), 0.25).round(3)
    sizes = [len(names), *widths, 1]
    layers = [(draw.normal(size=(a + 1, b)) / np.sqrt(a)).astype("f4") for a, b in pairwise(sizes)]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    inputs = np.clip((matrix - centres.astype("f4")) / scales.astype("f4"), -LIMIT, LIMIT)
    # There are few large collections, which could be told apart by what all their words share.
    shared = [i for i, name in enumerate(names) if name == "typing" or name.endswith(" in all")]
    batches = [
        rows
        for _ in range(epochs)
        for rows in np.array_split(draw.permutation(len(labels)), len(labels) // BATCH)
    ]
    for step, rows in enumerate(batches, 1):
        values = [inputs[rows]]
        values[0][:, shared] += JITTER * draw.standard_normal((len(rows), len(shared)), "f4")
        for layer in layers:
            output = values[-1] @ layer[:-1] + layer[-1]
            values.append(output if layer is layers[-1] else np.maximum(output, 0))
        slope = ((logistic(values.pop()[:, 0]) - labels[rows]) * weights[rows]).astype("f4")[
            :, None
        ]
        rate = RATE * min(step / 200, 1 - step / len(batches))
        for layer, value, mean, square in zip(
            *(reversed(x) for x in (layers, values, means, squares)), strict=True
        ):
            gradient = np.vstack([value.T @ slope, slope.sum(axis=0)])
            if layer is not layers[0]:
                slope = slope @ layer[:-1].T * (value > 0)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 + 1e-12 - square)
            layer -= rate * (mean / np.sqrt(square) + decay * layer)
    return {
        "features": dict(zip(names, np.column_stack([centres, scales]).tolist(), strict=True)),
        "thousandths": [(1000 * layer).round().astype(int).tolist() for layer in layers],
    }


def scores(fitted, matrix):
    network = Network.of(fitted)
    return logistic(network.log_odds(dict(zip(network.names, matrix.T, strict=True))))


def weights_of(data, rows):
    weights = [STATE_WEIGHTS.get(one["state"], 1) for one in data]
    return np.repeat(weights, [len(one[rows]) for one in data])


def joined(data, name):
    return np.concatenate([one[name] for one in data])


def is_trusted(one):
    """ICDAR's truth keeps many of the engine's non-words, which are no evidence of right text."""
    column = dict(zip(one["change names"], one["changes"].T, strict=True))
    is_plain = (
        (column["posterior"] > 2) & (column["reading unlisted"] == 0) & (column["words"] == 1)
    )
    is_no_word = (
        column["listed"] + column["variant"] + column["title"] + column["times written"]
    ) == 0
    is_overlooked = is_plain & is_no_word & (one["effects"][:, 2] > 0)
    return one["is known"] & ~(is_overlooked & one["source"].startswith("icdar"))


def fit_changes(data):
    weights = weights_of(data, "changes") * np.concatenate(list(map(is_trusted, data)))
    labels = joined(data, "effects")[:, 0]
    return fit_network(
        data[0]["change names"], joined(data, "changes"), labels, weights, WIDTHS["changes"]
    )


def score_changes(data, fitted):
    """Give each example its probabilities, and tell its tokens of them."""
    found = scores(fitted, joined(data, "changes"))
    cuts = np.cumsum([len(one["changes"]) for one in data])[:-1]
    for one, own in zip(data, np.split(found, cuts), strict=True):
        firsts, lasts = one["runs"].T
        numbers, members = expand(firsts, lasts - firsts)
        covered = np.bincount(members, own[numbers], one["places"].max(initial=0) + 1)
        one["tokens"][:, one["token names"].index("changed")] = log_odds(covered[one["places"]])
        taken, chosen = set(), []
        for i in np.argsort(-own, kind="stable")[: (own > 0.2).sum()].tolist():
            if taken.isdisjoint(run := range(firsts[i], lasts[i])):
                taken.update(run)
                chosen.append(i)
        one["chosen"], one["probabilities"] = one["effects"][chosen].astype(int), own[chosen]


def outcomes(data, sure):
    """What the changes that pass `sure` do, by source and state."""
    totals = defaultdict(Counter)
    for one in data:
        _, removed, broken = one["chosen"][one["probabilities"] >= sure].sum(axis=0).tolist()
        changes = int((one["probabilities"] >= sure).sum())
        totals[one["source"], one["state"]].update(
            words=one["words"],
            errors=one["errors"],
            removed=removed,
            broken=broken,
            changes=changes,
        )
    return totals


def harm(total):
    return total["broken"] / max(1, total["removed"] + total["broken"])


def choose_sure(data):
    """The lowest threshold, from even odds up, that keeps the harm within its limits."""
    for sure in np.arange(0.5, 0.95, 0.01).round(2).tolist():
        totals = outcomes(data, sure)
        clean = totals["prose-en", "clean"]
        scanned = (
            sum((totals[name, state] for name in SCANS), Counter()) for state in ("whole", "light")
        )
        broken = np.mean(list(map(harm, scanned)))
        if broken <= MOST_BROKEN and clean["changes"] <= MOST_CHANGES * clean["words"]:
            break
    return sure


def choose_flagged(data, fitted):
    """The threshold with the best mean F1 in scans and typing, of those with few false alarms."""
    kinds = [
        [one for one in data if one["state"] == state]
        for state in ("whole", "light", "typed", "clean")
    ]
    *noisy, (alarms, _, _) = [
        (
            scores(fitted, joined(own, "tokens")),
            joined(own, "is garbled"),
            sum(one["wrong"] for one in own),
        )
        for own in kinds
    ]
    allowed = MOST_ALARMS * sum(one["words"] for one in kinds[-1])
    f1s = {
        bar: np.mean(
            [
                2 * labels[found >= bar].sum() / ((found >= bar).sum() + wrong)
                for found, labels, wrong in noisy
            ]
        )
        for bar in np.arange(0.1, 0.9, 0.02).round(2).tolist()
        if (alarms >= bar).sum() <= allowed
    }
    return max(f1s, key=f1s.get)


def report(data, sure):
    for (source, state), total in outcomes(data, sure).items():
        if state in RIGHT_TEXT:
            outcome = f"{1e4 * total['changes'] / total['words']:.1f} changes in 10,000"
        else:
            outcome = f"{total['removed'] / total['errors']:.3f} removed, {harm(total):.3f} broken"
        print(f"{source}, {state}: {outcome}")
    scanned = [one for one in data if one["state"] == "whole"]
    found, is_right = joined(scanned, "probabilities"), joined(scanned, "chosen")[:, 0]
    for low, high in pairwise((0.2, 0.4, 0.6, 0.8, 0.9, 0.97, 1.01)):
        own = (found >= low) & (found < high)
        print(f"said {found[own].mean():.3f}, right {is_right[own].mean():.3f}, of {own.sum()}")


def fit(data):
    changes = fit_changes(data)
    score_changes(data, changes)
    names, labels = data[0]["token names"], joined(data, "is garbled")
    tokens = fit_network(
        names, joined(data, "tokens"), labels, weights_of(data, "tokens"), WIDTHS["tokens"]
    )
    thresholds = {"sure": choose_sure(data), "flagged": choose_flagged(data, tokens)}
    print(thresholds)
    report(data, thresholds["sure"])
    save({"changes": changes, "tokens": tokens}, thresholds)


def save(networks, thresholds):
    path = files("glossator.explain.repair") / "weights.json"
    fitted = json.loads(path.read_text()) | networks
    fitted["thresholds"] |= thresholds
    path.write_text(json.dumps(fitted, separators=(",", ":")).replace("],", "],\n") + "\n")


def validate(data):
    for name in SCANS:
        own = [one for one in data if one["source"] == name]
        score_changes(own, fit_changes([one for one in data if one["source"] != name]))
    report([one for one in data if one["source"] in SCANS], 0.5)


if __name__ == "__main__":
    (validate if "--validate" in sys.argv else fit)(list(examples()))
