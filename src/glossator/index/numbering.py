"""Numbers the words of a large text by a kernel, which makes no string for a repeated word."""

from __future__ import annotations

import numpy as np

from glossator.arrays import Ids
from glossator.jit import kernel
from glossator.text.tokens import Codes, Tokens, find_tokens, from_code_points


def tokenize_compiled(text: str) -> Tokens:
    """The tokens of `tokenize`, sooner, for callers that load numba anyway."""
    lowered, starts, ends = find_tokens(text)
    ids, firsts = _number(lowered, starts, ends)
    letters = from_code_points(lowered)
    edges = zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)
    return Tokens(starts, ends, ids, [letters[start:end] for start, end in edges])


@kernel()
def _number(codes: Codes, starts: Ids, ends: Ids) -> tuple[Ids, Ids]:
    """Each token's number among the distinct words, and each word's first token.

    Words are told apart by a 64-bit hash, which in practice never coincides within one text.
    """
    ids, firsts = np.empty(len(starts), np.intp), np.empty(len(starts), np.intp)
    hashes, distinct = np.empty(len(starts), np.uint64), 0
    size = 16
    while size < len(starts) + len(starts) // 4 + 1:
        size *= 2
    slots = np.full(size, -1, np.int32)
    for token in range(len(starts)):
        mixed = np.uint64(0)
        for at in range(starts[token], ends[token]):
            mixed = (mixed + np.uint64(codes[np.uint64(at)])) * np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(32)
        slot = int(np.int64(mixed)) & size - 1
        while slots[slot] >= 0 and hashes[slots[slot]] != mixed:
            slot = slot + 1 & size - 1
        if slots[slot] < 0:
            slots[slot], hashes[distinct], firsts[distinct] = distinct, mixed, token
            distinct += 1
        ids[token] = slots[slot]
    return ids, firsts[:distinct]
