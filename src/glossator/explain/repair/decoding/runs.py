"""The runs of tokens that may be garbled."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from glossator.arrays import Array, Ids
from glossator.explain.repair.decoding.channel import LONGEST
from glossator.explain.repair.decoding.tokens import APART, SPACED, TOUCHING, Tokens
from glossator.explain.repair.language.alphabet import END, HYPHEN, SPACE, Spellings, extended
from glossator.explain.repair.language.counts import pair_key, value_of
from glossator.jit import kernel

_MOST_WORDS, _MOST_TOKENS = 3, 7  # in a run
_LEAST_SPACED = 4  # single letters in a row that may be one word


class Runs(NamedTuple):
    """Run i is the tokens `firsts[i]:lasts[i]`. Those that are written alike are of one kind."""

    firsts: Ids
    lasts: Ids
    kinds: Ids
    written: Spellings  # by kind


def runs_of(
    tokens: Tokens, is_free: Array, is_dubious: Array, is_whole: Array, listed: Array
) -> Runs:
    """Each free token, and the longer runs that hold dubious ones or add up to a listed word.

    A token that `is_whole` is plainly a word of its own, and joins only a word that it touches.
    """
    is_mark = tokens.is_mark[tokens.types]
    stands_alone = (tokens.gaps[:-1] != TOUCHING) & (tokens.gaps[1:] != TOUCHING)
    alone = np.flatnonzero(is_free & (~is_mark | is_dubious & stands_alone))
    longer = _longer_runs(
        tokens.spellings, tokens.types, tokens.gaps, is_mark, is_free, is_dubious, is_whole, listed
    )
    firsts, lasts = np.append(alone, longer[:, 0]), np.append(alone + 1, longer[:, 1])
    _, examples, kinds = np.unique(longer[:, 2], return_index=True, return_inverse=True)
    written = Spellings.of(
        _spell_runs(tokens.spellings, tokens.types, tokens.gaps, longer[examples])
    )
    kinds = np.append(tokens.types[alone], kinds + len(tokens.words))
    return Runs(firsts, lasts, kinds, tokens.spellings.followed_by(written))


@kernel()
def _longer_runs(
    spellings: Spellings, types: Ids, gaps: Array, is_mark: Array, is_free: Array,
    is_dubious: Array, is_whole: Array, listed: Array,
) -> Array:  # fmt: skip
    """Rows of the first token, the one after the last, a hash, and whether spaces are left out."""
    runs, count, spaced_until = np.empty((len(types) * 4 + 8, 4), np.int64), 0, 0
    symbols, bounds = spellings
    for first in range(len(types)):
        words = dubious = whole = spaces = letters = size = kind = 0
        for last in range(first, min(first + _MOST_TOKENS, len(types))):
            start, end = bounds[types[last]], bounds[types[last] + 1] - 1
            size, words = size + end - start + 1, words + (not is_mark[last])
            if not is_free[last] or words > _MOST_WORDS or size > LONGEST:
                break
            if last > first and gaps[last] == APART:
                break
            # A word that was broken at a line's end picks up specks from the margins.
            is_in_break = last > first + 1 and symbols[bounds[types[last - 1]]] == HYPHEN
            is_right_mark = last > first and is_mark[last] and not (is_dubious[last] or is_in_break)
            if is_right_mark and (is_mark[last - 1] or gaps[last] != TOUCHING):
                break
            if is_mark[first] and not (is_dubious[first] and gaps[first + 1] == TOUCHING):
                break
            dubious, whole = dubious + is_dubious[last], whole + is_whole[last]
            spaces += last > first and gaps[last] != TOUCHING
            kind = pair_key(kind, 2 * types[last] + (last > first and gaps[last] != TOUCHING) + 1)
            for place in range(start, start if is_mark[last] else end):
                letters = extended(letters, symbols[place])
            if last == first or not words or count + 2 > len(runs):
                continue
            if is_mark[last]:
                is_worth = is_dubious[last] and gaps[last] == TOUCHING and words <= dubious
                is_worth &= not (whole and spaces)
            else:
                is_worth = dubious >= max(1, words - 1 + (spaces > 1)) and not (whole and spaces)
                is_worth |= words > 1 and value_of(listed, letters) > 0
            if is_worth:
                runs[count, 0], runs[count, 1], runs[count, 2], runs[count, 3] = (
                    first,
                    last + 1,
                    kind,
                    0,
                )
                count += 1
        last, kind = max(first, spaced_until), 1
        while last < len(types) and last - first < LONGEST and is_free[last] and not is_mark[last]:
            size = bounds[types[last] + 1] - bounds[types[last]] - 1
            if size != 1 or (last > first and gaps[last] != SPACED) or first < spaced_until:
                break
            last, kind = last + 1, pair_key(kind, types[last])
        if first >= spaced_until and last - first >= _LEAST_SPACED and count + 4 < len(runs):
            # "a N e w c a s t l e": a one-letter word may stand at either end.
            for head, tail in ((0, 0), (1, 0), (0, 1)):
                runs[count, 0], runs[count, 1] = first + head, last - tail
                runs[count, 2], runs[count, 3] = kind + 2 * head + tail, 1
                count += 1
            spaced_until = last
    return runs[:count]


@kernel()
def _spell_runs(spellings: Spellings, types: Ids, gaps: Array, runs: Array) -> Array:
    """A letter-spaced word keeps one of its spaces, since one slip put them all there."""
    out, used = np.empty(len(runs) * (LONGEST + 3), np.uint8), 0
    for run in range(len(runs)):
        first = runs[run, 0]
        for token in range(first, runs[run, 1]):
            if (
                token > first
                and gaps[token] != TOUCHING
                and (token == first + 1 or not runs[run, 3])
            ):
                out[used], used = SPACE, used + 1
            for place in range(
                spellings.bounds[types[token]], spellings.bounds[types[token] + 1] - 1
            ):
                out[used], used = spellings.symbols[place], used + 1
        out[used], used = END, used + 1
    return out[:used].copy()
