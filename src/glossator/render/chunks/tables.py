"""Tables as self-contained Markdown chunks, for a search index or a language model."""

from __future__ import annotations

from typing import Any

from glossator.document import Document
from glossator.explain.tables.explainer import explain_tables
from glossator.explain.tables.gloss import TableGloss
from glossator.render.chunks.budget import DEFAULT_BUDGET, Budget, TokenCounter
from glossator.render.chunks.chunk import Chunk
from glossator.render.chunks.layout import Layout
from glossator.render.chunks.quotes import Quotes
from glossator.render.chunks.rows import Rows


def table_chunks(
    document: Document,
    *,
    budget: int = DEFAULT_BUDGET,
    count_tokens: TokenCounter | None = None,
    **options: Any,
) -> list[Chunk]:
    """The chunks of every data table, none over `budget`. `options` go to `explain_tables`."""
    Budget.checked(budget, count_tokens)
    return [
        chunk
        for gloss in explain_tables(document, **options)
        for chunk in gloss_chunks(gloss, budget=budget, count_tokens=count_tokens)
    ]


def gloss_chunks(
    gloss: TableGloss, *, budget: int = DEFAULT_BUDGET, count_tokens: TokenCounter | None = None
) -> list[Chunk]:
    """One table's owner, headings, caption, units, grid, notes, terms and selected passages.

    A long table is split between rows. No cell, caption or note is ever left out.
    """
    limit, table = Budget.checked(budget, count_tokens), gloss.table
    rows = Rows(table)
    layout, quotes = Layout(rows, limit), Quotes(gloss.selected, rows, limit)
    whole = layout.whole()
    # A whole table is worth more than the second half of its passages' room.
    is_whole = limit.count(whole.text) + quotes.wanted / 2 <= budget
    texts = quotes.added_to([whole] if is_whole else layout.parts(quotes.reserve))
    place = table.headings, table.start, table.end, table.page
    return [
        Chunk(text, limit.count(text), table, number, len(texts), *place)
        for number, text in enumerate(texts, 1)
    ]
