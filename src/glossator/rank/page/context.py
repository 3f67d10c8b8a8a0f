"""What a first estimate of every pair says of each pair's surroundings.

A table is discussed over several passages in a row, and a passage is about few tables.
"""

from __future__ import annotations

import numpy as np

from glossator.arrays import Array
from glossator.linear import Features
from glossator.rank.page.layout import Layout

_NEIGHBOURS = 3  # on each side
_FADING = 0.6  # with each passage between
_SHORT = 100  # characters; such a passage says too little to be judged alone
_FAINT = 0.1  # a probability added to divisors, so that the best of poor estimates stays poor


def context_features(layout: Layout, chances: Array) -> Features:
    sections, numbers = layout.sections, layout.numbers
    earlier, later = np.zeros((2, *chances.shape), np.float32)
    for step in range(1, min(_NEIGHBOURS + 1, len(sections))):
        is_close = (numbers[step:] - numbers[:-step] == step) & (
            sections[step:] == sections[:-step]
        )
        weights = _FADING**step * is_close
        earlier[:, step:] += chances[:, :-step] * weights
        later[:, :-step] += chances[:, step:] * weights
    firsts, ends = sections.searchsorted(sections), sections.searchsorted(sections, "right")
    running = np.zeros((len(chances), len(sections) + 1), np.float32)
    chances.cumsum(axis=1, out=running[:, 1:])
    in_section = running.take(ends, axis=1) - running.take(firsts, axis=1)
    best, squares = chances.max(axis=1, keepdims=True), chances * chances
    lengths = np.array([len(passage.text) for passage in layout.passages])
    rest, rival = (in_section - chances) / (ends - firsts), chances.max(axis=0) - chances
    runs = _runs(chances)
    return {
        "passages before": earlier,
        "passages after": later,
        "passages on both sides": np.sqrt(earlier * later),
        "neighbours of a short passage": (earlier + later) * (_SHORT / (lengths + _SHORT)),
        "neighbours, by the page's runs": runs * (earlier + later),
        "rest of its section": rest,
        "rest of its section, by the page's runs": runs * rest,
        "best rival": rival,
        "best rival, by the page's runs": runs * rival,
        "standing with other tables": _best_of_others(chances / (best + _FAINT)),
        "share": squares / (squares.sum(axis=1, keepdims=True) + _FAINT**2),
        "gap to the best": np.log((chances + _FAINT**2) / (best + _FAINT**2)),
        "best passage": best - chances,
    }


def _runs(chances: Array) -> float:
    """The correlation of adjacent passages: high if the page dwells on one table at a time."""
    centred = chances - chances.mean(axis=1, keepdims=True)
    return float((centred[:, 1:] * centred[:, :-1]).sum() / ((centred * centred).sum() + _FAINT))


def _best_of_others(values: Array) -> Array:
    """For each row, the highest of the other rows; 0 if there are none."""
    if len(values) == 1:
        return np.zeros_like(values)
    second, best = np.sort(values, axis=0)[-2:]
    return np.asarray(np.where(values == best, second, best))
