"""The answer for a table: its passages, best first, each with its evidence."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, overload

from glossator.document import Table

if TYPE_CHECKING:
    from glossator.text.segment.segmentation import Segmentation

_AT_A_TIME = 64  # passages that are made together


@dataclass(frozen=True, slots=True)
class RankedPassage:
    text: str
    start: int
    end: int
    score: float  # from the default scorer, the probability that it explains the table
    selected: bool
    headings: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()  # its words that the table shares, the rarest first
    evidence: Mapping[str, float] = field(default_factory=dict)  # what each kind adds, in log-odds
    page: int | None = None  # on which it begins, in a format that has pages

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "score": self.score,
            "selected": self.selected,
            "headings": list(self.headings),
            "page": self.page,
            "terms": list(self.terms),
            "evidence": dict(self.evidence),
        }


class RankedPassages(Sequence[RankedPassage]):
    """Passages that are made when asked for: most callers look only at the first few."""

    def __init__(self, length: int, passages_at: Callable[[range], list[RankedPassage]]) -> None:
        self._ranks = range(length)
        self._passages_at = passages_at

    def __iter__(self) -> Iterator[RankedPassage]:
        for first in self._ranks[::_AT_A_TIME]:
            yield from self[first : first + _AT_A_TIME]

    def __len__(self) -> int:
        return len(self._ranks)

    @overload
    def __getitem__(self, index: int) -> RankedPassage: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[RankedPassage, ...]: ...
    def __getitem__(self, index: int | slice) -> RankedPassage | tuple[RankedPassage, ...]:
        if isinstance(index, slice):
            return tuple(self._passages_at(self._ranks[index]))
        rank = self._ranks[index]
        return self._passages_at(range(rank, rank + 1))[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def __reduce__(self) -> tuple[type, tuple[list[RankedPassage]]]:
        return tuple, (list(self),)

    def __repr__(self) -> str:
        return f"<{len(self)} ranked passages>"


@dataclass(frozen=True, slots=True)
class TableGloss:
    table: Table
    passages: Sequence[RankedPassage] = ()  # the whole ranking
    selected: tuple[RankedPassage, ...] = ()  # its first few, or none if nothing fits
    segmentations: tuple[Segmentation, ...] = field(default=(), repr=False)

    def to_dict(self, everything: bool = False) -> dict[str, Any]:
        """The JSON record, with the selected passages or else with every one."""
        table = self.table
        return {
            "index": table.index,
            "title": table.title,
            "headings": list(table.headings),
            "caption": table.caption,
            "header_rows": table.header_rows,
            "header_columns": table.header_columns,
            "note_rows": table.note_rows,
            "rows": list(map(list, table.rows)),
            "continues": table.continues,
            "inherited_header": list(map(list, table.inherited_header)),
            "footnotes": list(table.footnotes),
            "spans": list(map(list, table.spans)),
            "notes": [
                {"text": text, "mark": mark, "cells": list(map(list, cells))}
                for text, mark, cells in table.notes
            ],
            "units": table.units,
            "scale": table.scale,
            "glossary": [term._asdict() for term in table.glossary],
            "row_groups": [group._asdict() for group in table.row_groups],
            "owner": table.owner,
            "page": table.page,
            "box": table.box and list(table.box),
            "start": table.start,
            "end": table.end,
            "passages": [p.to_dict() for p in (self.passages if everything else self.selected)],
        }

    def _repr_html_(self) -> str:
        from glossator.render.notebook import table_html

        return table_html(self)
