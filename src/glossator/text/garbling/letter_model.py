"""How likely a run of letters is as a word of a language."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from glossator.jit import kernel
from glossator.text.tokens import Codes, code_points

Floats = NDArray[np.float32]

_ORDER = 4
_CELLS = 1 << 19
_SMOOTHING = 12.0  # how many sightings of a context outweigh the next shorter one


class LetterModel:
    """Letter 4-grams, interpolated with shorter ones, counted in a hash table. Words are folded."""

    def __init__(self, words: Sequence[str]) -> None:
        self._counts = _count(_lines(words))

    def log_probabilities(self, words: Sequence[str]) -> Floats:
        return _score(_lines(words), len(words), self._counts)


def _lines(words: Sequence[str]) -> Codes:
    return code_points("\n".join([*words, ""]))


@kernel(inline="always")
def _cells(history: int, order: int, code: int) -> tuple[int, int]:
    """The cell of the last `order` letters, which take 16 bits each, and of them with `code`."""
    context = ((history & (1 << 16 * order) - 1) * 4 + order + 1) * 0x2545F4914F6CDD1D
    return context >> 40 & _CELLS - 1, (context + code) * 0x1B873593CC9E2D51 >> 40 & _CELLS - 1


@kernel()
def _count(codes: Codes) -> Floats:
    counts, history = np.zeros(_CELLS, np.float32), 0
    for code in codes:
        for order in range(_ORDER):
            context, gram = _cells(history, order, code)
            counts[context] += 1
            counts[gram] += 1
        history = 0 if code == 10 else history << 16 | code & 0xFFFF
    return counts


@kernel()
def _score(codes: Codes, count: int, counts: Floats) -> Floats:
    scores, word, history = np.zeros(count, np.float32), 0, 0
    for code in codes:
        probability = 1 / 30
        for order in range(_ORDER):
            context, gram = _cells(history, order, code)
            seen = min(counts[gram], counts[context])
            probability = (seen + _SMOOTHING * probability) / (counts[context] + _SMOOTHING)
        scores[word] += np.log(probability)
        word += code == 10
        history = 0 if code == 10 else history << 16 | code & 0xFFFF
    return scores
