"""A chunk, and the label that tells where it comes from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from glossator.document import Table
from glossator.render.chunks import markdown
from glossator.render.chunks.budget import Budget, most_that_fit, shortened

_PATH_MARK = " > "
_LABEL_SHARE = 0.4  # the most of a chunk that its label may take
_LINE_WEIGHT = 4  # how many times longer than a heading a caption or the units may stay


@dataclass(frozen=True, slots=True)
class Chunk:
    """Markdown that stands alone: a stretch of prose, a table, or a part of either."""

    text: str
    tokens: int
    table: Table | None  # None for prose
    part: int  # from 1
    parts: int  # of the table, or of the prose between two headings or tables
    headings: tuple[str, ...] = ()  # outermost first
    start: int = 0  # in the document's text; a table's parts all have the table's offsets
    end: int = 0
    page: int | None = None  # on which it begins
    time: tuple[float, float] | None = None  # start and end in seconds, in a transcript

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "tokens": self.tokens,
            "headings": list(self.headings),
            "start": self.start,
            "end": self.end,
            "table": self.table.index if self.table else None,
            "part": self.part,
            "parts": self.parts,
            "page": self.page,
            "time": list(self.time) if self.time else None,
        }


def heading_path(headings: Sequence[str]) -> str:
    return _PATH_MARK.join(headings)


def label(
    title: str | None,
    owner: str | None,
    headings: Sequence[str],
    lines: Sequence[str],
    budget: Budget,
) -> str:
    """The owner and title, the heading path and further lines. The longest give way first."""
    is_named = not owner or owner.casefold() in (title or "").casefold()
    top = (title or "") if is_named else ": ".join(filter(None, [owner, title]))
    headings = [heading for heading in headings if heading != title]

    def clipped(texts: Sequence[str], most: int) -> list[str]:
        return [cut for text in texts if (cut := shortened(text, lambda cut: len(cut) <= most))]

    def written(most: int) -> str:
        path = heading_path(clipped(headings, most))
        return markdown.blocks(
            *(markdown.heading(1, text) for text in clipped([top], most)),
            path and markdown.heading(2, path),
            *map(markdown.line, clipped(lines, _LINE_WEIGHT * most)),
        )

    def fits(text: str) -> bool:
        return budget.fits(text, _LABEL_SHARE)

    longest = max(map(len, [top, *headings, *lines]))
    if fits(whole := written(longest)):
        return whole
    return written(most_that_fit(longest, lambda most: fits(written(most))))
