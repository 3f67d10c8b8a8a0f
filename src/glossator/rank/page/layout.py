"""Where a page's tables stand among its passages, and which passages point at them."""

from __future__ import annotations

import re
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
_REACH = 3  # passages: how far "the table below" may be
_LEADS_IN = re.compile(r"[:：]\Z|\b(?:(?:listed|shown|given) (?:here|below)|as follows)\.\Z")


@dataclass(frozen=True)
class Layout:
    tables: Sequence[Table]
    passages: Sequence[Passage]
    numbers: Ids  # of each passage among all the page's
    places: Ids  # for each table, how many of the page's passages come before it
    in_place: NDArray[np.bool_]  # false for a table that was moved to the end, as journals do
    citing: Sequence[set[int]]  # for each table, the passages that point at it

    @classmethod
    def of(cls, tables: Sequence[Table], passages: Sequence[Passage]) -> Layout:
        starts = [passage.start for passage in passages]
        places = [bisect_left(starts, table.start) for table in tables]
        last = (len(passages), passages[-1].section)
        at_end = [(at, table.section) == last for at, table in zip(places, tables, strict=True)]
        is_pile = sum(at_end) > 2 or (all(at_end) and len(passages) > _SHORT_PAGE)
        citing: list[set[int]] = [set() for _ in tables]
        for table, passage in (
            *_by_link(tables, passages, starts),
            *_by_label(tables, passages),
            *_by_direction(tables, passages, places),
        ):
            citing[table].add(passage)
        in_place = np.array([not (is_pile and is_last) for is_last in at_end])
        return cls(tables, passages, np.arange(len(passages)), np.array(places), in_place, citing)

    def part(self, tables: Ids, passages: Ids) -> Layout:
        numbers = {old: new for new, old in enumerate(passages.tolist())}
        return Layout(
            [self.tables[number] for number in tables.tolist()],
            [self.passages[number] for number in numbers],
            self.numbers.take(passages),
            self.places.take(tables),
            self.in_place.take(tables),
            [{numbers[at] for at in self.citing[n] if at in numbers} for n in tables.tolist()],
        )


def _by_link(
    tables: Sequence[Table], passages: Sequence[Passage], starts: list[int]
) -> Iterator[tuple[int, int]]:
    for number, table in enumerate(tables):
        for offset in table.linked_from:
            at = bisect_right(starts, offset) - 1
            if at >= 0 and offset < passages[at].end:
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
    """ "The table below", "the table above", and a sentence that leads into a table."""
    bounds = [0, *places, len(passages)]
    is_pile = len(places) > 2 and places[0] == len(passages)
    for number, table in enumerate(() if is_pile else tables):
        before, place, after = bounds[number : number + 3]
        for at in range(max(before, place - _REACH), min(after, place + _REACH)):
            passage = passages[at]
            text, is_near = passage.text.lower(), passage.section == table.section
            leads_in = at == place - 1 and is_near and _LEADS_IN.search(text[-60:])
            if leads_in or (may_mention_table(text) and direction(text) == (-1, 1)[at < place]):
                yield number, at
