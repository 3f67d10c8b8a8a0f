"""Tables as self-contained Markdown chunks, for a search index or a language model."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence, Sized
from dataclasses import dataclass
from typing import Any

from glossator.document import Document, Table
from glossator.errors import UsageError
from glossator.explain.tables.explainer import explain_tables
from glossator.explain.tables.gloss import RankedPassage, TableGloss
from glossator.named import check_range
from glossator.render.chunks import markdown
from glossator.render.chunks.budget import (
    TokenCounter,
    estimate_tokens,
    most_that_fit,
    pieces,
    shortened,
)
from glossator.text.sentences import sentence_spans
from glossator.text.tokens import tokenize

DEFAULT_BUDGET = 512
LEAST_BUDGET = 32
# The most that each may take of a chunk before the rows have had their turn.
_PASSAGE_SHARE, _LABEL_SHARE, _FOOTNOTE_SHARE = 0.3, 0.3, 0.15
_KEY_SHARE = 0.6  # of a part, for its label and the first cell of a row that is split
_MOST_SENTENCES = 12  # tried for an excerpt


@dataclass(frozen=True, slots=True)
class Chunk:
    text: str
    tokens: int
    table: Table
    part: int  # from 1
    parts: int


def table_chunks(
    document: Document,
    *,
    budget: int = DEFAULT_BUDGET,
    count_tokens: TokenCounter | None = None,
    **options: Any,
) -> list[Chunk]:
    """The chunks of every data table, none over `budget`. `options` go to `explain_tables`."""
    check_range("budget", budget, LEAST_BUDGET)
    return [
        chunk
        for gloss in explain_tables(document, **options)
        for chunk in gloss_chunks(gloss, budget=budget, count_tokens=count_tokens)
    ]


def gloss_chunks(
    gloss: TableGloss, *, budget: int = DEFAULT_BUDGET, count_tokens: TokenCounter | None = None
) -> list[Chunk]:
    """One table's title, headings, caption, grid, footnotes and selected passages.

    A long table is split between rows. No cell, caption or footnote is ever left out.
    """
    check_range("budget", budget, LEAST_BUDGET)
    count = count_tokens or estimate_tokens
    if isinstance(count("a"), Sized):
        raise UsageError("count_tokens must give a number, as in lambda text: len(encode(text))")
    context = _Context(gloss.selected, count, budget)
    parts = _Layout(gloss.table.compact(), count, budget, context.reserve).parts()
    texts = [context.added_to(part) for part in parts]
    return [
        Chunk(text, count(text), gloss.table, number, len(texts))
        for number, text in enumerate(texts, 1)
    ]


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


class _Layout:
    """A table's own content in parts that leave `reserve` tokens for passages, where rows allow."""

    def __init__(self, table: Table, count: TokenCounter, budget: int, reserve: int) -> None:
        self._count, self._budget, self._room = count, budget, budget - reserve
        self._label, caption = _label(table, lambda text: count(text) <= _LABEL_SHARE * budget)
        cut_caption = [table.caption] if table.caption and caption != table.caption else []
        self._notes = [*cut_caption, *table.footnotes]
        self._rows = table.rows[table.header_rows :]
        width = len(table.rows[0]) if table.rows else 0
        self._names = table.column_names or ("",) * width
        self._header = f"{markdown.table_row(self._names)}\n|{' --- |' * width}" if width else ""

    def parts(self) -> list[str]:
        lines, notes = list(map(markdown.table_row, self._rows)), _bullets(self._notes)
        whole = self._grid(lines, notes)
        if self._count(whole) <= (self._budget + self._room) / 2:  # half the reserve will do
            return [whole]
        if notes and self._count(notes) <= _FOOTNOTE_SHARE * self._budget:
            noted = [part for _, part in self._packed(lines, lambda run: self._grid(run, notes))]
            if noted and max(map(self._count, noted)) <= self._budget:
                return noted
        parts = list(self._row_parts(lines))
        if parts and self._fits(last := _joined(parts[-1], notes)):
            return [*parts[:-1], last]
        return [*parts, *self._list_parts(self._notes)]

    def _fits(self, text: str) -> bool:
        return self._count(text) <= self._room

    def _grid(self, lines: Sequence[str], notes: str = "") -> str:
        return _joined(self._label, "\n".join([self._header, *lines]), notes)

    def _row_parts(self, lines: Sequence[str]) -> Iterator[str]:
        if not lines:
            yield from self._list_parts([name for name in self._names if name])
        for number, part in self._packed(lines, self._grid):
            is_too_wide = self._count(part) > self._budget
            yield from self._wide_row(self._rows[number]) if is_too_wide else [part]

    def _wide_row(self, row: Sequence[str]) -> list[str]:
        """A row that no chunk can hold as a grid goes cell by cell, under its first cell."""
        pairs = zip(self._names, row, strict=True)
        cells = [f"{name}: {cell}" if name else cell for name, cell in pairs if name or cell]
        if len(cells) > 1 and self._count(self._listed(cells[:1])) <= _KEY_SHARE * self._room:
            return self._list_parts(cells[1:], cells[:1])
        return self._list_parts(cells)

    def _listed(self, items: Sequence[str]) -> str:
        return _joined(self._label, _bullets(items))

    def _list_parts(self, items: Sequence[str], repeated: Sequence[str] = ()) -> list[str]:
        def write(run: Sequence[str]) -> str:
            return self._listed([*repeated, *run])

        short = [p for item in items for p in pieces(item, lambda text: self._fits(write([text])))]
        return [part for _, part in self._packed(short, write)]

    def _packed(
        self, items: Sequence[str], write: Callable[[Sequence[str]], str]
    ) -> Iterator[tuple[int, str]]:
        """Runs of as many items as fit, but one at least, each with its first item's number."""

        def fits(count: int) -> bool:
            return self._fits(write(items[first : first + count]))

        first = 0
        while first < len(items):
            end = first + max(1, most_that_fit(len(items) - first, fits))
            yield first, write(items[first:end])
            first = end


def _label(table: Table, fits: Callable[[str], bool]) -> tuple[str, str]:
    """What heads every part, and how much of the caption that holds."""

    def written(title: str, path: str, caption: str) -> str:
        return _joined(
            title and markdown.heading(1, title),
            path and markdown.heading(2, path),
            markdown.line(caption),
        )

    title, caption = table.title or "", table.caption or ""
    path = " > ".join(heading for heading in table.headings if heading != title)
    if not fits(written(title, path, caption)):
        # Measured several times over, so that it leaves room for those after it.
        title = shortened(title, lambda text: fits(written(text, text, text)))
        path = shortened(path, lambda text: fits(written(title, text, caption and text)))
        caption = shortened(caption, lambda text: fits(written(title, path, text)))
    return written(title, path, caption), caption


def _bullets(items: Sequence[str]) -> str:
    return "\n".join(f"- {markdown.line(item)}" for item in items)


class _Context:
    """The selected passages, best first, for whatever room a part leaves."""

    def __init__(self, passages: Sequence[RankedPassage], count: TokenCounter, budget: int) -> None:
        self._passages, self._count, self._budget = passages, count, budget
        self._quotes = [markdown.quote(passage.text) for passage in passages]
        self._sentences: dict[int, list[tuple[int, str]]] = {}
        wanted = sum(count(f"\n\n{quote}") for quote in self._quotes)
        self.reserve = min(wanted, int(_PASSAGE_SHARE * budget))

    def added_to(self, part: str) -> str:
        for number, quote in enumerate(self._quotes):
            if not self._fits(part, quote):
                return _joined(part, markdown.quote(self._excerpt(number, part)))
            part = _joined(part, quote)
        return part

    def _fits(self, part: str, quote: str) -> bool:
        return self._count(_joined(part, quote)) <= self._budget

    def _excerpt(self, number: int, part: str) -> str:
        """The passage's sentences that share most words with the table, in their own order."""

        def fits(text: str) -> bool:
            return self._fits(part, markdown.quote(text))

        if number not in self._sentences:
            self._sentences[number] = _best_sentences(self._passages[number])
        chosen: dict[int, str] = {}
        for place, sentence in self._sentences[number]:
            if fits(_elided(chosen | {place: sentence})):
                chosen[place] = sentence
        if chosen or number or not self._sentences[number]:
            return _elided(chosen)
        return shortened(self._sentences[number][0][1], fits)


def _best_sentences(passage: RankedPassage) -> list[tuple[int, str]]:
    sentences = [passage.text[start:end] for start, end in sentence_spans(passage.text)]
    shared = [len(set(passage.terms).intersection(tokenize(text).words)) for text in sentences]
    return sorted(enumerate(sentences), key=lambda pair: -shared[pair[0]])[:_MOST_SENTENCES]


def _elided(sentences: dict[int, str]) -> str:
    return " ".join(
        text if not place or place - 1 in sentences else f"… {text}"
        for place, text in sorted(sentences.items())
    )
