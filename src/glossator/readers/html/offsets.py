"""Where elements stand in the page's text. That is worked out on first use."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any, TypeVar

from turbohtml import Element, Node, Text

from glossator.document import Span
from glossator.readers.html.blocks import Block
from glossator.readers.html.tree import squeeze

Item = TypeVar("Item")

_RUN = re.compile(r"\S+")


class Lazy(Sequence[Item]):
    """Items that are found on first use: the table job has no need of them."""

    def __init__(self, find: Callable[[], tuple[Item, ...]]) -> None:
        self._find = find

    @cached_property
    def _items(self) -> tuple[Item, ...]:
        return self._find()

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._items == tuple(other)

    def __hash__(self) -> int:
        return hash(self._items)

    def __repr__(self) -> str:
        return repr(self._items)


def locate(blocks: list[Block], text: str, tags: Container[str]) -> Iterator[tuple[Element, Span]]:
    """The elements with these tags that show any text, in order.

    Only white space sets the tree apart from the text, so the other characters are counted.
    """
    owners = [block for block in blocks if block.nodes or block.cells]
    ends = [block.start for block in owners[1:]]
    for block, end in zip(owners, [*ends, len(text)], strict=False):
        nodes = list(chain(*block.cells.rows) if block.cells else block.nodes)
        if found := list(_counted(nodes, tags)):
            yield from _placed(found, [run.span() for run in _RUN.finditer(text, block.start, end)])


def _counted(nodes: list[Node], tags: Container[str]) -> Iterator[tuple[Element, Span]]:
    """With offsets that leave out all white space."""
    count = 0
    for node in chain.from_iterable((top, *top.descendants) for top in nodes):
        if isinstance(node, Text):
            count += _size(node.data)
        elif isinstance(node, Element) and node.tag in tags and (size := _size(node.text)):
            yield node, Span(count, count + size)


def _size(text: str) -> int:
    squeezed = squeeze(text)
    return len(squeezed) - squeezed.count(" ")


def _placed(
    found: list[tuple[Element, Span]], runs: list[tuple[int, int]]
) -> Iterator[tuple[Element, Span]]:
    before = [0, *accumulate(end - start for start, end in runs)]

    def offset(count: int) -> int:
        run = bisect_right(before, count) - 1
        return runs[run][0] + count - before[run]

    for element, (start, end) in found:
        yield element, Span(offset(start), offset(end - 1) + 1)
