"""A table's card: the passages that explain it, and why each was chosen."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from glossator.rank.page.features import EVIDENCE
from glossator.render.report.cards.parts import abridged, label, percent, terms
from glossator.render.report.html import Content, Markup, element
from glossator.render.report.writing import Writing
from glossator.render.terminal.screen import counted

if TYPE_CHECKING:
    from glossator.document import Table
    from glossator.explain.tables.gloss import RankedPassage, TableGloss

_RUNNERS_UP = 3
_EXCERPT = 600  # characters of a passage
_LEAST_EVIDENCE = 0.05  # log-odds; less would print as 0.0
_SCALES = {10**3: "thousands", 10**6: "millions", 10**9: "billions"}
_LEGEND = (
    "The percentage is the probability that the passage explains the table. Each kind of evidence "
    "adds to its log-odds: +0.7 doubles the odds, and −0.7 halves them."
)


def shown_passages(gloss: TableGloss) -> Sequence[RankedPassage]:
    """The selected passages, and a few after them."""
    return gloss.passages[: len(gloss.selected) + _RUNNERS_UP]


def table_size(table: Table) -> str:
    columns = len(table.rows[0]) if table.rows else 0
    return f"{counted(len(table.rows) - table.header_rows, 'row')}, {counted(columns, 'column')}"


def table_facts(table: Table, writing: Writing) -> Iterator[Content]:
    """Where a compact table stands, and whose it is."""
    if headings := [heading for heading in table.headings if heading != table.title]:
        yield writing.element("p.path", " › ".join(headings))
    scale = table.scale and f"in {_SCALES.get(table.scale, f'units of {table.scale:,}')}"
    page = table.page and f"page {table.page}"
    facts = filter(None, (page, table_size(table), scale, f"index {table.index} in JSON"))
    owner = [element("bdi", table.owner), " · "] if table.owner else None
    yield element("p.path", owner, " · ".join(map(str, facts)))


def explanation(gloss: TableGloss, writing: Writing) -> Iterator[Content]:
    shown, chosen = shown_passages(gloss), len(gloss.selected)
    listed = [_passage(passage, writing) for passage in shown]
    if chosen:
        yield label(f"Explained by {counted(chosen, 'passage')}")
        yield element("ol.passages.chosen", listed[:chosen])
    else:
        yield element("p.note", "No passage of the page explains this table.")
    if others := listed[chosen:]:
        summary = element("summary", "Next best, not selected")
        yield element("details", summary, element("ol.passages", others))
    if kinds := {kind for passage in shown for kind, _ in _strongest(passage.evidence)}:
        meanings = (
            [element("dt", kind), element("dd", EVIDENCE[kind].meaning)]
            for kind in EVIDENCE
            if kind in kinds
        )
        summary = element("summary", "What the evidence means")
        yield element("details.legend", summary, element("p", _LEGEND), element("dl", meanings))


def _passage(passage: RankedPassage, writing: Writing) -> Markup:
    score = percent(passage.score) if passage.evidence else f"{passage.score:.5g}"
    page = element("span.evidence", f"Page {passage.page}") if passage.page else None
    return element(
        "li",
        element("span.score", score, title="probability" if passage.evidence else "score"),
        writing.element("blockquote", abridged(passage.text, _EXCERPT)),
        element("p.why", terms(passage.terms, writing), _evidence(passage.evidence), page),
        data_start=passage.start,
        data_end=passage.end,
        data_terms=json.dumps(passage.terms, ensure_ascii=False),
    )


def _strongest(amounts: Mapping[str, float]) -> list[tuple[str, float]]:
    telling = (pair for pair in amounts.items() if abs(pair[1]) >= _LEAST_EVIDENCE)
    return sorted(telling, key=lambda pair: -abs(pair[1]))


def _evidence(amounts: Mapping[str, float]) -> Iterator[Markup]:
    for side, sign in (("For", "+"), ("Against", "−")):
        listed = ", ".join(
            f"{kind}\N{NO-BREAK SPACE}{sign}{abs(amount):.1f}"
            for kind, amount in _strongest(amounts)
            if (amount > 0) == (sign == "+")
        )
        if listed:
            yield element("span.evidence", element("b", f"{side}: "), listed)
