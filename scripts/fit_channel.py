"""Fit the costs of the decoder's edits: python -m scripts.fit_channel

Viterbi training. Each garbled run of words is aligned with its truth, and an edit's cost is set to
−log(times made / chances to make it). Scans are those of `real/fit`; typing slips are simulated.
"""

import json
import re
from collections import Counter
from functools import cache
from importlib.resources import files
from string import ascii_lowercase

import numpy as np
import wordfreq
from rapidfuzz.distance import Levenshtein

from glossator.explain.repair.decoding.alignment import align
from glossator.explain.repair.decoding.channel import LONGEST_SHORT, Channels, sides_of
from glossator.explain.repair.decoding.tokens import find_tokens
from glossator.explain.repair.language.alphabet import FOREIGN, SYMBOLS, Alphabet, plain
from glossator.explain.repair.language.lexicon import lexicon_of
from scripts.repair_data import SCANS, articles, mistyped, scans, seeded

LEAST_RULE = 6  # times that a longer edit must be seen
LEAST_GAIN = 1.0  # and how much cheaper it must be than its single edits
COMMONEST = 300  # words of each language, whose misreadings may be fitted whole
LEAST_WHOLE = 3  # times that one of those must be seen
DISCOUNT = 0.5  # taken from each count, since most edits seen once are accidents of alignment
TYPING_RATE = 0.15
SWAPS, RARER = (
    200,
    0.5,
)  # pairs of letters that may be swapped; the most an edit costs over its kind
NUMBER = r"\d+(?:st|nd|rd|th|er|[sdle])?"
ALPHABET = Alphabet()


def garbled_runs(text, truth):
    """(written, clean) for each stretch between two spaces that both texts have."""
    text, truth = (" ".join(plain(side).split()) for side in (text, truth))
    cuts = [(-1, -1)]
    for block in Levenshtein.opcodes(text.lower(), truth.lower()):
        if block.tag == "equal":
            spaces = re.finditer(" ", text[block.src_start : block.src_end])
            cuts += [(block.src_start + s.start(), block.dest_start + s.start()) for s in spaces]
    for (a, b), (a_end, b_end) in zip(cuts, [*cuts[1:], (len(text), len(truth))], strict=True):
        written, clean = text[a + 1 : a_end], truth[b + 1 : b_end].lower()
        if match := re.fullmatch(rf"(\W*)({NUMBER}|[^\W\d_]+(?:[ '][^\W\d_]+)*)(\W*)", clean):
            written = re.sub(r"^\W+" if match[1] else "^", "", written)
            written = re.sub(r"\W+$" if match[3] else r"[.,;:]+$", "", written)
            distance = Levenshtein.distance(written.lower(), match[2])
            if re.fullmatch(NUMBER, match[2]) and not re.search(r"[^\W\d]", written):
                continue  # one number is never changed into another
            if written and 0 < distance <= max(2, 1 + len(match[2]) * 0.4) and len(written) < 30:
                yield written, match[2]


def longer_edits(written, clean):
    """Each stretch that differs, alone and with a letter of context, as a possible rule."""
    blocks = Levenshtein.opcodes(written.lower(), clean).as_list()
    changed = [list(block[1:]) for block in blocks if block[0] != "equal"]
    for i in range(len(changed) - 1, 0, -1):
        a, a_end, b, b_end = changed[i - 1][0], changed[i][1], changed[i - 1][2], changed[i][3]
        is_swap = written[a:a_end] == clean[b:b_end][::-1] and a_end - a == 2
        if changed[i - 1][1] == changed[i][0] or is_swap:
            changed[i - 1 : i + 1] = [[a, a_end, b, b_end]]
    for a, a_end, b, b_end in changed:
        is_gap = a == a_end or b == b_end
        for left, right in ((0, 0), (1, 0), (0, 1))[: 3 if is_gap else 1]:
            if min(a, b) >= left and a_end + right <= len(written) and b_end + right <= len(clean):
                old, new = written[a - left : a_end + right], clean[b - left : b_end + right]
                fits = 0 < len(old) <= 3 and len(new) <= 2 and max(len(old), len(new)) > 1
                if fits and " " not in new and new != "'s" and (new or not old.isalpha()):
                    yield f"{old}<{new}"


@cache
def evidence(source):
    """The garbled runs of a collection, and the counts of its true words."""
    if source == "typing":
        draw, texts = seeded("channel"), [text for some in articles()[:300] for text in some]
        pairs = [(mistyped(text, TYPING_RATE, draw), text) for text in texts]
    else:
        pairs = scans(source)
    runs = Counter(run for pair in pairs for run in garbled_runs(*pair))
    truths = plain(" ".join(truth for _, truth in pairs))
    return runs, Counter(re.findall(rf"{NUMBER}\b|[^\W\d_]+'?", truths))


def fit_costs(sources):
    runs, words = (sum(parts, Counter()) for parts in zip(*map(evidence, sources), strict=True))
    # A word that is garbled the same way again and again says less each time.
    weights = np.array(list(runs.values())) ** 0.8
    written, clean = (ALPHABET.spell(side) for side in zip(*runs, strict=True))
    proposed = Counter(name for run in runs for name in longer_edits(*run))
    rules = [name for name, count in proposed.items() if count >= LEAST_RULE]
    costs, without = {}, {}
    truth, counts = ALPHABET.spell(list(words)), np.array(list(words.values()), float)
    capitals = np.bincount(truth.symbols, counts.repeat(np.diff(truth.bounds)), SYMBOLS)[65:91]
    for step in range(6):
        channels = Channels.of(ALPHABET, {"ocr": costs})
        _, edits = align(channels.costs["ocr"], channels.rules, written, clean)
        made = np.bincount(edits[:, 1], weights[edits[:, 0]])
        chances, costs = channels.chances(truth.lower(), counts), {}
        for edit in np.flatnonzero(made).tolist():
            name, among = channels.name_of(edit), chances[edit]
            old, new = sides_of(name)
            if old[:1].isupper() and "a" <= new[:1] <= "z":  # mostly misread from a capital
                among = min(among, capitals[ord(new[0]) - 97] + 0.1 * among)
            is_rare = made[edit] < (LEAST_RULE if max(len(old), len(new)) > 1 else 2)
            if not is_rare and FOREIGN not in ALPHABET.symbols(name):
                costs[name] = round(float(-np.log((made[edit] - DISCOUNT) / (among + 300))), 1)
        if step == 1:  # the single edits are known, and a rule has to do better than they do
            singles = Channels.of(ALPHABET, {"ocr": costs})
            sides = (ALPHABET.spell(side) for side in zip(*map(sides_of, rules), strict=True))
            alone = align(singles.costs["ocr"], singles.rules, *sides)[0]
            without = dict(zip(rules, alone.tolist(), strict=True))
            costs |= {name: min(9.0, cost - 0.1) for name, cost in without.items()}
        else:
            costs = {name: c for name, c in costs.items() if c < without.get(name, 99) - LEAST_GAIN}
    return dict(sorted(costs.items()))


@cache
def fit_typing():
    """People slip in more ways than the simulation does: no edit is far rarer than its kind."""
    costs, (_, words) = fit_costs(["typing"]), evidence("typing")
    pairs = Counter(
        w[i : i + 2] for w in words if w.isascii() and w.islower() for i in range(len(w) - 1)
    )
    common = [pair for pair, _ in pairs.most_common(SWAPS) if pair.isalpha() and pair[0] != pair[1]]
    kinds = (
        [f"{pair[::-1]}<{pair}" for pair in common],
        [f"{c}{c}<{c}" for c in "bcdfglmnprst"],
        [f"{c}<{c}{c}" for c in "bcdefglmnoprst"],
        [f"{c}<" for c in "acdehilnorstuwy"],
        [f"{a}<{b}" for a in ascii_lowercase for b in ascii_lowercase if a != b],
    )
    for kind in kinds:
        usual = -np.log(np.mean([np.exp(-costs.get(name, 12)) for name in kind]))
        costs |= {name: min(costs.get(name, 99), round(float(usual) + RARER, 1)) for name in kind}
    return dict(sorted(costs.items()))


@cache
def fit_marks():
    """−log of how often, for each word, a right text has each mark in each setting."""
    texts = [truth for name in SCANS for _, truth in scans(name)[::2]]
    tokens = find_tokens([*texts, *(some[0] for some in articles())], lexicon_of("en"))
    places, settings, names = tokens.settings_of_marks()
    counts = Counter(names[setting] for setting in settings.tolist())
    words = len(tokens) - len(places)
    common = sorted(name for name in counts if counts[name] >= LEAST_RULE)
    return {name: round(float(np.log(words / counts[name])), 1) for name in common}


def fit_short_words(sources):
    """−log of how often a short, common word or a number is misread in each of its usual ways."""
    runs, words = Counter(), Counter()
    common = {word for source in sources for word in wordfreq.top_n_list(source[-2:], COMMONEST)}
    for own_runs, own_words in map(evidence, sources):
        runs += own_runs
        for word, count in own_words.items():
            words[word.lower()] += count
    return {
        f"{written}<{clean}": round(float(np.log((words[clean] + 300) / (count - 1))), 1)
        for (written, clean), count in sorted(runs.items())
        if count >= LEAST_WHOLE and len(clean) < LONGEST_SHORT
        if clean in common or re.fullmatch(NUMBER, clean)
        if len(written) <= LONGEST_SHORT and FOREIGN not in ALPHABET.symbols(written)
    }


def fit_channel(collections=SCANS):
    return {
        "ocr": fit_costs(collections),
        "typing": fit_typing(),
        "marks": fit_marks(),
        "short words": fit_short_words(collections),
    }


if __name__ == "__main__":
    fitted = fit_channel()
    path = files("glossator.explain.repair.decoding") / "channel.json"
    path.write_text(json.dumps(fitted, ensure_ascii=False, indent=0) + "\n", "utf-8")
    for noise, own in fitted.items():
        print(noise, len(own), "edits; the cheapest:", sorted(own.items(), key=lambda e: e[1])[:60])
