"""Where a page's tables stand among its passages, and which passages point at them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids
from glossator.document import Passage, Table
from glossator.text.mentions import cited_labels, direction, label_of, may_mention_table

_SHORT_PAGE = 12  # passages
_PILE = 3  # tables
_REACH = 3  # passages: how far "the table below" may be


@dataclass(frozen=True)
class Layout:
    tables: Sequence[Table]
    passages: Sequence[Passage]
    numbers: Ids  # of each passage among all the page's
    sections: Ids  # of each passage
    places: Ids  # for each table, how many of the page's passages come before it
    in_place: NDArray[np.bool_]  # false for a table that was moved to the end, as journals do
    citing: Sequence[set[int]]  # for each table, the passages that point at it

    @classmethod
    def of(cls, tables: Sequence[Table], passages: Sequence[Passage]) -> Layout:
        starts = [passage.start for passage in passages]
        places = [bisect_left(starts, table.start) for table in tables]
        citing: list[set[int]] = [set() for _ in tables]
        for table, passage in (
            *_by_link(tables, passages),
            *_by_label(tables, passages),
            *_by_direction(tables, passages, places),
        ):
            citing[table].add(passage)
        return cls(
            tables,
            passages,
            np.arange(len(passages)),
            np.array([passage.section for passage in passages]),
            np.array(places),
            _in_place(tables, passages, places),
            citing,
        )

    def part(self, tables: range, passages: Ids) -> Layout:
        numbers = {old: new for new, old in enumerate(passages.tolist())}
        return Layout(
            [self.tables[number] for number in tables],
            [self.passages[number] for number in numbers],
            self.numbers.take(passages),
            self.sections.take(passages),
            self.places.take(tables),
            self.in_place.take(tables),
            [{numbers[at] for at in self.citing[n] if at in numbers} for n in tables],
        )


def passage_at(passages: Sequence[Passage], offset: int) -> int | None:
    """The number of the passage that holds an offset into the page's text."""
    at = bisect_right(passages, offset, key=lambda passage: passage.start) - 1
    return at if at >= 0 and offset < passages[at].end else None


def _in_place(
    tables: Sequence[Table], passages: Sequence[Passage], places: list[int]
) -> NDArray[np.bool_]:
    """Tables are gathered if a long page has them all in one place, after its prose; and so is a
    pile of them that follows the last passage with no heading between."""
    count = len(passages)
    if count > _SHORT_PAGE and places[0] == count and tables[0].section == tables[-1].section:
        return np.zeros(len(tables), bool)
    last = (count, passages[-1].section)
    at_end = [(place, table.section) == last for place, table in zip(places, tables, strict=True)]
    return ~np.array(at_end, bool) if sum(at_end) >= _PILE else np.ones(len(tables), bool)


def _by_link(tables: Sequence[Table], passages: Sequence[Passage]) -> Iterator[tuple[int, int]]:
    for number, table in enumerate(tables):
        for offset in table.linked_from:
            if (at := passage_at(passages, offset)) is not None:
                yield number, at


def _by_label(tables: Sequence[Table], passages: Sequence[Passage]) -> Iterator[tuple[int, int]]:
    labelled: dict[str, list[int]] = defaultdict(list)
    for number, table in enumerate(tables):
        if table.caption and (label := label_of(table.caption)):
            labelled[label].append(number)
    known = frozenset(labelled)
    for at, passage in enumerate(passages if known else ()):
        if may_mention_table(passage.text.lower()):
            for label in cited_labels(passage.text, known):
                # Where each chapter has its own "Table 1", the nearest is meant.
                after = bisect_left(labelled[label], passage.start, key=lambda n: tables[n].start)
                near = labelled[label][max(after - 1, 0) : after + 1]
                yield min(near, key=lambda n: abs(tables[n].start - passage.start)), at


def _by_direction(
    tables: Sequence[Table], passages: Sequence[Passage], places: list[int]
) -> Iterator[tuple[int, int]]:
    """The passages near a table that say "the table below" or "the table above"."""
    bounds = [0, *places, len(passages)]
    is_pile = len(places) >= _PILE and places[0] == len(passages)
    for number in range(0 if is_pile else len(tables)):
        before, place, after = bounds[number : number + 3]
        for at in range(max(before, place - _REACH), min(after, place + _REACH)):
            if direction(passages[at].text.lower()) == (1 if at < place else -1):
                yield number, at
