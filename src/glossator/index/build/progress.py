"""The bar for reading, which counts the inputs' bytes as they are stored."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath

from tqdm import tqdm

from glossator.document import Document
from glossator.readers.io.sources import UNKNOWN_SIZE, Source
from glossator.readers.io.streams import COMPRESSED_SUFFIXES

_USUAL_COMPRESSION = 4.0


class ReadingBar:
    """The reader says how far it is as it cuts each shard, and the bar gets there with the shard.

    The place inside a compressed input is estimated, at the ratio of the last one finished.
    """

    def __init__(self, inputs: Sequence[Source | Document], is_shown: bool) -> None:
        self._inputs = inputs
        self._sizes = [_stored_size(item) if is_shown else 0 for item in inputs]
        self._bar = tqdm(
            desc="Reading", total=sum(self._sizes), unit="B", unit_scale=True, disable=not is_shown
        )
        self._number = self._finished = self._unpacked = 0
        self._compression = _USUAL_COMPRESSION
        self._places: dict[str, int] = {}

    def __enter__(self) -> ReadingBar:
        return self

    def __exit__(self, fault: object, *_: object) -> None:
        if fault is None:
            self._bar.update(self._finished - self._bar.n)
        self._bar.close()

    def read(self, size: int) -> None:
        self._unpacked += size

    def finish_input(self) -> None:
        size = self._sizes[self._number]
        if self._is_compressed() and size and self._unpacked:
            self._compression = self._unpacked / size
        self._number, self._finished, self._unpacked = self._number + 1, self._finished + size, 0

    def start_shard(self, name: str) -> None:
        self._places[name] = self._finished
        if self._unpacked:
            stored = self._unpacked / (self._compression if self._is_compressed() else 1)
            self._places[name] += min(int(stored), self._sizes[self._number])

    def finish_shard(self, name: str) -> None:
        self._bar.update(max(self._places[name] - self._bar.n, 0))

    def _is_compressed(self) -> bool:
        item = self._inputs[self._number]
        return isinstance(item, Source) and PurePath(item.name).suffix in COMPRESSED_SUFFIXES


def _stored_size(item: Source | Document) -> int:
    if isinstance(item, Document):
        return len(item.text)
    size = 0 if item.passed_over else item.status().size
    return UNKNOWN_SIZE if size is None else size
