"""Pages whose tables are labelled with the units of text that explain them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from glossator.arrays import Ids
from glossator.document import Document, Passage
from glossator.evaluate.labelled import is_list_of, read_labelled
from glossator.readers.html.page import parse_html
from glossator.readers.io.sources import Location
from glossator.text.tokens import tokenize, tokenize_all

SHAPE = '{"html": "...", "units": ["text", ...], "tables": [{"index": 0, "relevant": [1, 4]}]}'


@dataclass(frozen=True)
class LabelledPage:
    """Its mappings are keyed by a table's place in `document.tables`."""

    document: Document
    units: Sequence[str]
    relevant: dict[int, set[int]]  # empty for a table that nothing explains
    sizes: dict[int, int]  # in words and numbers
    missed: int  # labelled tables that were not read as data tables

    def unit_numbers(self, passages: Sequence[Passage]) -> Ids:
        """The unit that holds most of each passage's pairs of adjacent words, or -1."""
        tokens, _, bounds = tokenize_all([*self.units, *(passage.text for passage in passages)])
        texts = [tokens.ids[start:end].tolist() for start, end in pairwise(bounds)]
        pairs = [set(pairwise([-1, *ids] if len(ids) == 1 else ids)) for ids in texts]
        holders = defaultdict(list)
        for unit in range(len(self.units)):
            for pair in pairs[unit]:
                holders[pair].append(unit)
        numbers = []
        for own in pairs[len(self.units) :]:
            votes = Counter(unit for pair in own for unit in holders[pair])
            best = max(votes, key=lambda unit: (votes[unit], -len(pairs[unit]), -unit), default=-1)
            numbers.append(best if 2 * votes[best] > len(own) else -1)
        return np.array(numbers, np.intp)


def read_labelled_pages(locations: Iterable[Location]) -> list[LabelledPage]:
    return read_labelled(locations, _page, SHAPE)


def _page(source: str, fields: Any) -> LabelledPage:
    match fields:
        case {"html": str(html), "units": units, "tables": list(tables)} if is_list_of(str, units):
            document = replace(parse_html(html, source), id=fields.get("id"))
        case _:
            raise ValueError('lacks "html", "units" or "tables"')
    places = {table.index: place for place, table in enumerate(document.tables)}
    relevant, sizes, missed = {}, {}, 0
    for table in tables:
        match table:
            case {"index": int(index), "relevant": []}:  # nothing explains it
                chosen: list[int] = []
            case {"index": int(index), "relevant": chosen} if is_list_of(int, chosen):
                if not 0 <= min(chosen) <= max(chosen) < len(units):
                    raise ValueError(f"names a relevant unit outside 0 to {len(units) - 1}")
            case _:
                raise ValueError('has a table without whole numbers for "index" and "relevant"')
        if (place := places.get(index)) is None:
            missed += 1
            continue
        relevant[place] = set(chosen)
        size = table.get("terms")
        sizes[place] = size if isinstance(size, int) else len(tokenize(document.tables[place].text))
    return LabelledPage(document, units, relevant, sizes, missed)
