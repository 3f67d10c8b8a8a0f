"""The words that can be offered as readings, in a prefix tree that knows what lies ahead."""

from __future__ import annotations

import numpy as np

from glossator.arrays import Array
from glossator.explain.repair.language.alphabet import Spellings
from glossator.jit import kernel

NEVER = 1e4  # the cost of what can't happen
LONGEST_AHEAD = 30
NODE = np.dtype(
    [
        ("first", np.int32),  # its children follow each other from here, the cheapest first
        ("parent", np.int32),
        ("lengths", np.int32),  # bit n says that a word ends n letters further on
        ("next", np.int32),  # bit n says that a child's symbol is n, modulo 32
        ("least", np.float32),  # the cost of the cheapest word at or below it
        ("cost", np.float32),  # of the word that ends here, or NEVER
        ("children", np.uint8),
        ("symbol", np.uint8),
        ("depth", np.uint8),
    ],
    align=True,
)


def build_trie(words: Spellings, costs: Array, root: int = 0) -> Array:
    """Its nodes are numbered from `root`, so that it can be appended to another trie."""
    order = costs.argsort(kind="stable")
    linked = _insert(words.take(order), costs[order].astype(np.float32))
    trie = np.zeros(len(linked[0]), NODE)
    _lay_out(*linked, trie, root)
    return trie


def joined(first: Array, second: Array) -> Array:
    # As bytes, since NumPy copies records a field at a time.
    return np.concatenate([first.view(np.uint8), second.view(np.uint8)]).view(NODE)


@kernel()
def _insert(words: Spellings, costs: Array) -> tuple[Array, Array]:
    """Each node's first child, next sibling and symbol; and the cost of its word."""
    links = np.zeros((len(words.symbols) + 1, 3), np.int32)
    ending, size = np.full(len(links), NEVER, np.float32), 1
    for word in range(len(costs)):
        node = 0
        for place in range(words.bounds[word], words.bounds[word + 1] - 1):
            holder, slot = node, 0
            while links[holder, slot] and links[links[holder, slot], 2] != words.symbols[place]:
                holder, slot = links[holder, slot], 1
            if not links[holder, slot]:
                links[holder, slot], links[size, 2] = size, words.symbols[place]
                size += 1
            node = links[holder, slot]
        if node:
            ending[node] = min(ending[node], costs[word])
    return links[:size], ending[:size]


@kernel()
def _lay_out(links: Array, ending: Array, trie: Array, root: int) -> None:
    sources, size = np.zeros(len(trie), np.int32), 1
    for i in range(len(trie)):
        node, child = trie[i], links[sources[i], 0]
        node["first"], node["cost"], node["least"] = root + size, ending[sources[i]], NEVER
        while child:
            sources[size], trie[size]["symbol"] = child, links[child, 2]
            trie[size]["parent"], trie[size]["depth"] = root + i, node["depth"] + 1
            node["children"] += 1
            node["next"] |= 1 << (links[child, 2] & 31)
            size, child = size + 1, links[child, 1]
    for i in range(len(trie) - 1, -1, -1):
        node = trie[i]
        node["least"] = min(node["least"], node["cost"])
        node["lengths"] |= node["cost"] < NEVER
        if i:
            parent = trie[node["parent"] - root]
            parent["least"] = min(parent["least"], node["least"])
            parent["lengths"] |= node["lengths"] << 1 & (2 << LONGEST_AHEAD) - 1
