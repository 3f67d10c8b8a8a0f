"""A table's own content in parts that fit, each with what it takes to read its rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from glossator.render.chunks import markdown
from glossator.render.chunks.budget import Budget, most_that_fit, pieces
from glossator.render.chunks.chunk import label
from glossator.render.chunks.rows import Rows

T = TypeVar("T")

# The most that each may take of a chunk, if it is to be in more than one.
_HEADER_NOTES_SHARE = 0.25  # the notes on the header, together
_COMMON_NOTES_SHARE = 0.15  # those and the notes on the whole table
_FRAME_SHARE = 0.85  # those notes with the label, the header and its terms
_ROW_NOTE_SHARE = 0.4  # one note on a row
_KEY_SHARE = 0.6  # the label, the row groups and the first cell of a row that is split
_RESERVE_SHARE = 0.4  # of the room under the label and header, the most that rows leave free
_LEAST_FILL = 0.6  # of the rows that fit, in a part that ends where a row group does


class Part(NamedTuple):
    text: str
    rows: Sequence[int] = ()


class Layout:
    def __init__(self, rows: Rows, budget: Budget) -> None:
        self._rows, self._budget = rows, budget
        table = rows.table
        lines = _distinct([table.caption or "", *rows.banners, table.units or ""])
        self._label = label(table.title, table.owner, table.headings, lines, budget)
        self._cut_lines = [line for line in lines if markdown.line(line) not in self._label]
        self._heads = "\n".join([*lines, *rows.names])

    def whole(self) -> Part:
        shown = self._rows.shown(self._rows.data)
        notes = self._rows.note_lines(range(len(self._rows.notes)))
        return Part(self._written(shown, [*self._cut_lines, *notes]), shown)

    def parts(self, reserve: Callable[[Sequence[int]], int]) -> list[Part]:
        """Split between rows. `reserve` gives the tokens to leave free beside a run of rows."""
        rows, budget = self._rows, self._budget
        common, closing = self._sorted_notes()

        def notes_of(shown: Sequence[int]) -> list[str]:
            return rows.note_lines((common | rows.notes_of(shown)) - closing)

        def written(data: Sequence[int]) -> str:
            return self._written(shown := rows.shown(data), notes_of(shown))

        most_reserved = max(0, _RESERVE_SHARE * (budget.tokens - budget.count(written(()))))

        def fits(data: Sequence[int]) -> bool:
            reserved = min(reserve(rows.shown(data)), most_reserved)
            return budget.count(written(data)) + reserved <= budget.tokens

        parts: list[Part] = []
        for data in _packed(rows.data, fits, rows.opens_group):
            shown = rows.shown(data)
            if budget.fits(text := written(data)):
                parts.append(Part(text, shown))
            else:
                parts += [Part(text, shown) for text in self._crowded(shown, notes_of(shown))]
        rest = [*self._cut_lines, *rows.note_lines(closing)]
        if not parts:
            rest = [*filter(None, rows.names), *rest, *rows.note_lines(common)]
        elif rest:
            last = markdown.blocks(parts[-1].text, markdown.bullets(rest))
            if budget.count(last) + reserve(parts[-1].rows) <= budget.tokens:
                return [*parts[:-1], Part(last, parts[-1].rows)]
        return [*parts, *map(Part, self._listed(rest))]

    def _sorted_notes(self) -> tuple[set[int], set[int]]:
        """The notes for every part, and those too long to repeat, which follow the last row."""
        rows = self._rows

        def fit(numbers: set[int], share: float) -> bool:
            return self._budget.fits(markdown.bullets(rows.note_lines(numbers)), share)

        on_header = rows.notes_of(range(rows.table.header_rows))
        on_rows = rows.notes_of(range(rows.table.header_rows, len(rows.table.rows)))
        on_table = set(range(len(rows.notes))) - on_header - on_rows
        closing = {number for number in on_rows if not fit({number}, _ROW_NOTE_SHARE)}
        common: set[int] = set()
        for number in [*sorted(on_header), *sorted(on_table)]:
            share = _HEADER_NOTES_SHARE if number in on_header else _COMMON_NOTES_SHARE
            more = common | {number}
            is_common = fit(more, share) and self._budget.fits(
                self._written((), rows.note_lines(more)), _FRAME_SHARE
            )
            (common if is_common else closing).add(number)
        return common - closing, closing

    def _written(self, shown: Sequence[int], notes: Sequence[str]) -> str:
        items = [*notes, *self._terms(shown, notes)]
        return markdown.blocks(self._label, self._rows.grid(shown), markdown.bullets(items))

    def _terms(self, shown: Sequence[int], notes: Sequence[str]) -> list[str]:
        if not self._rows.table.glossary:
            return []
        used = f"{self._heads}\n{self._rows.text(shown)}"
        return self._rows.term_lines(used, said="\n".join([self._label, *notes]))

    def _crowded(self, shown: Sequence[int], notes: Sequence[str]) -> list[str]:
        """One row that is too much for a chunk. Its notes follow it, or it goes cell by cell."""
        rows = self._rows
        if self._budget.fits(text := self._written(shown, ())):
            return [text, *self._listed(notes)]
        groups = [" ".join(dict.fromkeys(filter(None, rows.table.rows[r]))) for r in shown[:-1]]
        items = [*groups]
        for cell in rows.named_cells(shown[-1]):
            meanings = rows.term_lines(cell) if rows.table.glossary else []
            items.append(f"{cell} ({'; '.join(meanings)})" if meanings else cell)
        for size in range(min(len(groups) + 1, len(items) - 1), 0, -1):
            if self._budget.fits(self._list(items[:size]), _KEY_SHARE):
                return self._listed([*items[size:], *notes], items[:size])
        return self._listed([*items, *notes])

    def _list(self, items: Sequence[str]) -> str:
        return markdown.blocks(self._label, markdown.bullets(items))

    def _listed(self, items: Sequence[str], key: Sequence[str] = ()) -> list[str]:
        """Lists that fit, each of which opens with `key`."""

        def fits(run: Sequence[str]) -> bool:
            return self._budget.fits(self._list([*key, *run]))

        short = [
            piece
            for item in items
            for piece in ([item] if fits([item]) else pieces(item, lambda text: fits([text])))
        ]
        return [self._list([*key, *run]) for run in _packed(short, fits)]


def _packed(
    items: Sequence[T],
    fits: Callable[[Sequence[T]], bool],
    opens: Callable[[T], bool] = lambda _: False,
) -> Iterator[Sequence[T]]:
    """Runs of as many items as fit, but one at least; a few less, if the next then `opens`."""

    def have_room(count: int) -> bool:
        return fits(items[first : first + count])

    first = 0
    while first < len(items):
        end = first + max(1, most_that_fit(len(items) - first, have_room))
        if end < len(items):
            cuts = range(end, first + int(_LEAST_FILL * (end - first)), -1)
            end = next((c for c in cuts if opens(items[c]) and have_room(c - first)), end)
        yield items[first:end]
        first = end


def _distinct(lines: Sequence[str]) -> list[str]:
    """Without those that an earlier one holds, as a caption often does the units."""
    kept: list[str] = []
    for line in filter(None, lines):
        if not any(f" {_words(line)} " in f" {_words(other)} " for other in kept):
            kept.append(line)
    return kept


def _words(line: str) -> str:
    return " ".join(line.casefold().replace("(", " ").replace(")", " ").split())
