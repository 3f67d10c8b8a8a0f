"""Fit how words follow each other: python -m scripts.fit_transitions [LANGUAGE...]

For each class of word, a softmax over the class that follows, whose scores are products of short
vectors. The texts are those of `running_text.py` and the truths of `real/fit`.
"""

import sys
from collections import Counter
from functools import cache
from importlib.resources import files
from string import punctuation

import numpy as np
import wordfreq
from scipy import sparse

from glossator.explain.repair.decoding.tokens import APART, find_tokens
from glossator.explain.repair.language.lexicon import lexicon_of
from glossator.explain.repair.language.transitions import LONGEST_ENDING, UNIT, Transitions
from scripts.repair_data import SCANS, scans
from scripts.running_text import TEXTS

WORDS = {"en": 5500, "fr": 4000, "de": 2000}  # that are classes of their own
ENDINGS, RANK = 700, 30
AFTER_DIGITS = ("-0", "-0s", "-0d", "-0l", "-0e", "-0er", "-0st", "-0nd", "-0rd", "-0th")
EPOCHS, BATCH, RATE, RIDGE = 60, 256, 0.1, 10
SCAN_WEIGHT = 3  # their prose is the likest to what gets corrected


def class_names(language):
    """From the public word list alone, since the words of the fitting texts are not ours."""
    lexicon = lexicon_of(language)
    shares = {w: s for w, s in wordfreq.get_frequency_dict(language).items() if w.isalpha()}
    words = list(shares)[: WORDS[language]]
    own = [*words, *(word + "'" for word in lexicon.elided), *["'s"] * (language == "en")]
    own += [*punctuation, *"«»“”‘—–°§£", *("0" * digits for digits in range(1, 5))]
    endings = Counter()
    for word in list(shares)[len(words) : 100_000]:
        for size in range(1, min(len(word), LONGEST_ENDING + 1)):
            endings["-" + word[-size:]] += shares[word]
    names = [*own, *(ending for ending, _ in endings.most_common(ENDINGS)), *AFTER_DIGITS]
    return [name for name in names if lexicon.alphabet.is_native(name) or name in own[len(words) :]]


def count_pairs(texts, language, names):
    lexicon = lexicon_of(language)
    blank = Transitions.of(stored(names, np.zeros((2, 1, 1))), lexicon.alphabet)
    counts = sparse.csr_array((len(names) + 1, len(names) + 1), dtype="f4")
    for first in range(0, len(texts), 20_000):
        tokens = find_tokens(texts[first : first + 20_000], lexicon)
        classes = blank.classes_of(tokens.spellings)[tokens.types]
        at = np.flatnonzero((tokens.gaps[1:-1] != APART) & (classes[:-1] * classes[1:] > 0))
        ones = np.ones(len(at), "f4")
        counts += sparse.csr_array((ones, (classes[at], classes[at + 1])), counts.shape)
    return counts


def fit_vectors(counts):
    """By Adam. Two further components hold the right class's bias and the softmax's divisor."""
    draw, size = np.random.default_rng(0), counts.shape[0]
    totals = counts.sum(axis=0) + 1
    prior = np.log(totals / totals.sum()).astype("f4")
    vectors = (0.1 * draw.standard_normal((2, size, RANK + 2))).astype("f4")
    lefts, rights = vectors
    lefts[:, -2:], rights[:, -2:] = (1, 0), 0
    means, squares = np.zeros_like(vectors), np.zeros_like(vectors)

    def expected(rows):
        return np.exp(np.minimum(lefts[rows] @ rights.T + prior, 40))

    for epoch in range(EPOCHS):
        for rows in np.array_split(draw.permutation(size), size // BATCH):
            seen, slopes = counts[rows].toarray(), expected(rows)
            slopes *= seen.sum(axis=1, keepdims=True) / slopes.sum(axis=1, keepdims=True)
            slopes -= seen
            steps = (
                ((0, rows, slice(RANK)), (slopes @ rights + RIDGE * lefts[rows])[:, :RANK], 1),
                (
                    (1, slice(None), slice(RANK + 1)),
                    (slopes.T @ lefts[rows] + RIDGE * len(rows) / size * rights)[:, :-1],
                    0.5,
                ),
            )
            for at, gradient, pace in steps:
                means[at] += (0.4 if at[0] == 0 else 0.05) * (gradient - means[at])
                squares[at] += (0.2 if at[0] == 0 else 0.01) * (gradient**2 - squares[at])
                rate = RATE * pace * (1 - epoch / EPOCHS)
                vectors[at] -= rate * means[at] / np.sqrt(squares[at] + 1e-6)
    lefts[:, -1], rights[:, -1] = -np.log(expected(slice(None)).sum(axis=1)) / 2, 2
    vectors[:, 0] = 0
    return vectors


def stored(names, vectors):
    return {
        "names": np.frombuffer(" ".join(names).encode(), np.uint8),
        "vectors": np.clip(vectors / UNIT, -127, 127).round().astype(np.int8),
    }


@cache
def fit_transitions(language, *, with_scans):
    names = class_names(language)
    counts = count_pairs(TEXTS[language](), language, names)
    if with_scans:
        truths = [t for name in SCANS if name.endswith(language) for _, t in scans(name)]
        counts += SCAN_WEIGHT * count_pairs(truths, language, names)
    return stored(names, fit_vectors(counts))


if __name__ == "__main__":
    for language in sys.argv[1:] or TEXTS:
        path = files("glossator.explain.repair.language") / f"transitions-{language}.npz"
        np.savez_compressed(path, **fit_transitions(language, with_scans=True))
