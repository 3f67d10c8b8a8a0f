"""Fit the weights that detect and read garbled words: python -m scripts.fit_detection INDEX

INDEX is that of the training articles. For each noise, with and without the index, a conditional
logit learns which rival is a garbled word's reading, and a logistic regression learns which words
are garbled. The latter is told each passage's rate of errors, so it learns a likelihood ratio.
"""

import re
import sys
from dataclasses import asdict, dataclass

import numpy as np
from scipy.special import logit

from glossator import Index
from glossator.explain.repair import signs as signs_module
from glossator.explain.repair.lexicon import lexicon_of
from glossator.explain.repair.rivals import find_rivals
from glossator.explain.repair.signs import NoiseModel, Signs
from glossator.explain.repair.vocabulary import Knowledge
from glossator.explain.repair.words import find_words
from glossator.text.contexts import MarkedTexts
from glossator.text.garbling.confusions import NOISES
from glossator.text.spellings import fold
from scripts.fit_confusions import SETS
from scripts.fitting import choice_loss, fit_weights, logistic_loss, save_weights, stacked
from scripts.word_data import noisy_half

# With no index, users bring anything from a paragraph to a shelf of files.
GROUP_SIZES = (1, 1, 1, 1, 2, 4, 12)


@dataclass
class Sample:
    signs: Signs
    is_garbled: np.ndarray  # of each word
    is_right: np.ndarray  # of each rival
    rates: np.ndarray  # of each word's passage


def sample(passages, knowledge):
    texts = [passage["text"] for passage in passages]
    marked = MarkedTexts.of(texts, [passage["errors"] for passage in passages])
    words = find_words("\n".join(texts), MarkedTexts.of(texts, [()] * len(texts)), knowledge)
    cleans = np.full(len(words), "", object)
    errors = (error for passage in passages for error in passage["errors"])
    for start, end, error in zip(marked.starts, marked.ends, errors, strict=True):
        touched = slice(words.ends.searchsorted(start, "right"), words.starts.searchsorted(end))
        cleans[touched] = fold(error[2]).removesuffix("'s")
    is_wordlike = [
        sum(map(str.isalpha, w)) >= max(1, 2 * sum(map(str.isdigit, w)))
        for w in words.vocabulary.words
    ]
    chosen = np.flatnonzero(np.array(is_wordlike)[words.ids] & ~words.is_code)
    rivals = find_rivals(words, chosen, knowledge)
    is_garbled = cleans != ""
    rates = (np.bincount(words.owners, is_garbled) + 0.5) / (np.bincount(words.owners) + 20)
    is_right = (
        np.array(rivals.vocabulary.folded, object)[rivals.ids] == cleans[chosen[rivals.places]]
    )
    signs = Signs(words, chosen, rivals)
    return Sample(signs, is_garbled[chosen], is_right, rates[words.owners[chosen]])


def with_space_lost(passage, draw):
    """People run words together as they type, but the labelled misspellings hold no such case."""
    text, errors = passage["text"], passage["errors"]
    pair = draw.choice(np.fromiter(re.finditer(r"\b([a-z]+) ([a-z]+)\b", text), object))
    if any(start < pair.end() and pair.start() < end for start, end, _ in errors):
        return passage
    moved = [[a - (a > pair.start()), b - (a > pair.start()), clean] for a, b, clean in errors]
    return {
        "text": text[: pair.end(1)] + text[pair.start(2) :],
        "errors": [*moved, [pair.start(), pair.end() - 1, pair[0]]],
    }


def samples(noise, index):
    knowledge = Knowledge(lexicon_of("en"), index)
    passages = [p for name in SETS[noise] for p in noisy_half(name, fitting=True)]
    draw = np.random.default_rng(0)
    if noise == "typing":
        passages = [with_space_lost(p, draw) if draw.random() < 0.15 else p for p in passages]
    groups = [passages]
    if index is None:
        cuts = draw.choice(GROUP_SIZES, len(passages)).cumsum()
        groups += np.split(np.array(passages), cuts[cuts < len(passages)])
    return [sample(list(group), knowledge) for group in groups]


def fit_readings(noise, data):
    """Each garbled word chooses among its rivals and "none of them"."""
    rivals = stacked([s.signs.of_rivals(noise) for s in data])
    others = stacked([s.signs.of_no_rival() for s in data])
    shifts = np.cumsum([0, *(len(s.is_garbled) for s in data)])
    places = np.concatenate([s.signs.rivals.places + n for s, n in zip(data, shifts, strict=False)])
    is_garbled = np.concatenate([s.is_garbled for s in data])
    kept, count = is_garbled[places], is_garbled.sum()
    is_right = np.concatenate([s.is_right for s in data])[kept]
    places = (is_garbled.cumsum() - 1)[places[kept]]
    has_none = np.bincount(places, is_right, count) == 0
    features = {n: np.pad(v[kept], (0, count)) for n, v in rivals.items()}
    features |= {f"no {n}": np.pad(v[is_garbled], (len(places), 0)) for n, v in others.items()}
    queries = np.append(places, np.arange(count))
    loss = choice_loss(queries, np.append(is_right, has_none), np.ones(count))
    weights = fit_weights(features, loss, 1, start={"prior": 1, "cost": -1, "no bias": -15})
    return {n: weights[n] for n in rivals}, {n: weights[f"no {n}"] for n in others}


def fit(noise, index):
    data, number = samples(noise, index), NOISES.index(noise)
    weights = NoiseModel(*fit_readings(number, data), {})
    signs = stacked(
        [s.signs.of_garbling(weights, *s.signs.readings(number, weights)) for s in data]
    )
    is_garbled = np.concatenate([s.is_garbled for s in data])
    loss = logistic_loss(is_garbled, offset=logit(np.concatenate([s.rates for s in data])))
    weights.garbled.update(fit_weights(signs, loss, 1))
    return asdict(weights)


def main():
    indexes = {"index": Index.open(sys.argv[1]), "no index": None}
    fitted = {
        name: {noise: fit(noise, index) for noise in NOISES} for name, index in indexes.items()
    }
    save_weights(signs_module, fitted)


if __name__ == "__main__":
    main()
