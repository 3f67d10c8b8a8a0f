"""A whole document as chunks: its prose under its headings, and each table in its place."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from operator import attrgetter
from typing import Any

from glossator.document import Document, Span
from glossator.errors import UsageError
from glossator.render.chunks import markdown
from glossator.render.chunks.budget import DEFAULT_BUDGET, Budget, TokenCounter
from glossator.render.chunks.chunk import Chunk, label
from glossator.render.chunks.outline import Run, prose_runs
from glossator.render.chunks.prose import prose_parts
from glossator.render.chunks.tables import table_chunks

_SHORT_TITLE_SHARE = 0.1  # of a chunk: so short that its label gives it whole
_start, _end = attrgetter("start"), attrgetter("end")


def chunks(
    document: Document,
    *,
    budget: int = DEFAULT_BUDGET,
    count_tokens: TokenCounter | None = None,
    **options: Any,
) -> list[Chunk]:
    """All the document, in order, in chunks of at most `budget` tokens.

    Prose is cut at headings and tables, then between paragraphs, and where the topic changes.
    `options` go to `explain_tables`.
    """
    if not isinstance(document, Document):
        raise UsageError("chunks takes a Document: call glossator.read on the source first")
    limit = Budget.checked(budget, count_tokens)
    found = table_chunks(document, budget=budget, count_tokens=count_tokens, **options)
    tables = [list(parts) for _, parts in groupby(sorted(found, key=_start), _start)]
    owner = next((table.owner for table in document.tables if table.owner), None)
    starts = [parts[0].start for parts in tables]
    prose: list[Chunk] = []
    runs = prose_runs(document)
    # Word has no heading for a title, so its line would be a chunk that says only the title, twice.
    if len(runs) + len(tables) > 1 and runs and _is_title(runs[0], document, limit):
        del runs[0]
    for run in runs:
        after = bisect_left(starts, run.start)
        beside = tables[max(0, after - 1) : after + 1]
        if quoting := next((parts for parts in beside if _quotes(parts, run, document)), None):
            quoting[:] = [
                replace(part, start=min(part.start, run.start), end=max(part.end, run.end))
                for part in quoting
            ]
        else:
            prose += _prose_chunks(document, run, owner, limit)
    found = sorted([*prose, *(part for parts in tables for part in parts)], key=_start)
    for run in list(_shortened_headings(document, found)):
        found += _prose_chunks(document, run, owner, limit)
    return sorted(found, key=_start)


def _is_title(run: Run, document: Document, budget: Budget) -> bool:
    text = document.text[run.start : run.end]
    is_alone = text == document.title and not run.headings
    return is_alone and budget.fits(text, _SHORT_TITLE_SHARE)


def _shortened_headings(document: Document, found: Sequence[Chunk]) -> Iterator[Run]:
    """The headings that were too long for a label, and so must be given whole as text."""
    for block in document.blocks:
        after = bisect_right(found, block.start, key=_end)
        if block.kind == "heading" and after < len(found):
            first, text = found[after], document.text[block.start : block.end]
            if first.start > block.start and markdown.inline(text).rstrip("#") not in first.text:
                yield Run(tuple(takewhile(text.__ne__, first.headings)), [block])


def _quotes(parts: Sequence[Chunk], run: Run, document: Document) -> bool:
    """Whether a table in the same section has all the run, as with a line that introduces it."""
    if parts[0].headings != run.headings or any(block.kind == "code" for block in run.blocks):
        return False
    quotes = (markdown.quote(document.text[block.start : block.end]) for block in run.blocks)
    return all(any(quote in part.text for part in parts) for quote in quotes)


def _prose_chunks(
    document: Document, run: Run, owner: str | None, budget: Budget
) -> Iterator[Chunk]:
    heading = label(document.title, owner, run.headings, (), budget)
    parts = prose_parts(document, run.blocks, heading, budget)
    for number, (span, text) in enumerate(parts, 1):
        block = run.blocks[bisect_right(run.blocks, span.start, key=_start) - 1]
        page, time = _page_and_time(document, span)
        place = run.headings, *span, block.page or page, time
        yield Chunk(text, budget.count(text), None, number, len(parts), *place)


def _page_and_time(document: Document, span: Span) -> tuple[int | None, tuple[float, float] | None]:
    """As an OCR or speech engine gave them."""
    words = document.words
    words = words[
        bisect_right(words, span.start, key=_end) : bisect_left(words, span.end, key=_start)
    ]
    times = [word.time for word in words if word.time]
    return words[0].page if words else None, (times[0][0], times[-1][1]) if times else None
