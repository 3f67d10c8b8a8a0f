"""One gloss as HTML. The report and notebooks show the same cards."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from glossator.render.report.html import Content, Markup, element, web_link
from glossator.render.terminal.screen import counted

if TYPE_CHECKING:
    from glossator.document import Table
    from glossator.explain.tables.gloss import RankedPassage, TableGloss
    from glossator.explain.word_gloss import Candidate, LinkGloss, WordGloss

MOST_ROWS = 200
_MOST_COLUMNS = 100
_RUNNERS_UP = 3
_EXCERPT = 600  # characters of a passage
_NUMBER = re.compile(r"[-+−–(<>≤≥~$€£¥ ]*\d[\d.,\s]*[%) ]*")


def table_name(table: Table) -> str:
    """Its caption, or else its heading, or else its first cells."""
    cells = ", ".join(filter(None, dict.fromkeys(table.rows[0]))) if table.rows else ""
    return table.caption or (table.headings[-1] if table.headings else cells) or "Table"


def abridged(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def shown_passages(gloss: TableGloss) -> Sequence[RankedPassage]:
    """The selected passages, and a few after them."""
    return gloss.passages[: len(gloss.selected) + _RUNNERS_UP]


def table_card(gloss: TableGloss) -> Iterator[Content]:
    table, chosen = gloss.table.compact(), len(gloss.selected)
    others = shown_passages(gloss)[chosen:]
    yield element("p.path", " › ".join(table.headings)) if table.headings else None
    yield element("h3", table_name(table), dir="auto")
    yield _grid(table)
    if table.footnotes:
        yield element("ul.footnotes", (element("li", note, dir="auto") for note in table.footnotes))
    if chosen:
        yield element("h4", f"Explained by {counted(chosen, 'passage')}")
        yield element("ol.passages.chosen", map(_passage, gloss.selected))
    else:
        yield element("p.note", "No passage of the page explains this table.")
    if others:
        listed = element("ol.passages", map(_passage, others))
        yield element("details", element("summary", "Next best, not selected"), listed)


def word_card(gloss: WordGloss) -> Iterator[Content]:
    reading = [" → ", element("strong", gloss.reading)] if gloss.reading else None
    yield element("h3", element("span.garbled", gloss.text), reading, dir="auto")
    if gloss.title:
        yield element("p.answer", web_link(gloss.title, gloss.url), dir="auto")
        yield element("p.summary", gloss.summary, dir="auto") if gloss.summary else None
    else:
        yield element("p.note", "No entry is sure enough.")
    if gloss.candidates:
        yield element("h4", "Candidates")
        yield element("ol.candidates", map(_candidate, gloss.candidates))
    yield _context_words(gloss.evidence)
    if place := " · ".join(_engine_facts(gloss)):
        yield element("p.note", place)


def link_card(gloss: LinkGloss) -> Iterator[Content]:
    yield element("h3", gloss.text, " → ", element("strong", gloss.title), dir="auto")
    yield element("p.measure", "Support from the context", _meter(gloss.support))
    if not gloss.known:
        yield element("p.note", "The index lacks this target, so the context can say little.")
    if better := gloss.better:
        yield element("h4", "A better target")
        yield element("ol.candidates", _candidate(better))
        yield element("p.summary", better.summary, dir="auto") if better.summary else None
    yield _context_words(gloss.evidence)


def _grid(table: Table) -> Iterator[Content]:
    rows = [row[:_MOST_COLUMNS] for row in table.rows[:MOST_ROWS]]
    header, body = rows[: table.header_rows], rows[table.header_rows :]
    is_numeric = [
        2 * sum(bool(_NUMBER.fullmatch(row[i])) for row in body) > sum(bool(row[i]) for row in body)
        for i in range(len(rows[0]) if rows else 0)
    ]
    names = ["td.number" if numeric else "td" for numeric in is_numeric]
    grid = element(
        "table",
        element("thead", (_header_row(header, n, is_numeric) for n in range(len(header)))),
        element("tbody", (element("tr", map(element, names, row)) for row in body)),
    )
    yield element("div.grid", grid, tabindex=0, role="group", aria_label="Cells", dir="auto")
    if rows and (len(rows), len(rows[0])) != (len(table.rows), len(table.rows[0])):
        size = f"{counted(len(table.rows), 'row')} and {counted(len(table.rows[0]), 'column')}"
        yield element("p.note", f"Shown in part: the table has {size}.")


def _header_row(header: Sequence[Sequence[str]], number: int, is_numeric: list[bool]) -> Markup:
    """Cells that a span repeated are joined again."""
    cells, column = [], 0
    for path, group in groupby(zip(*header[: number + 1], strict=True)):
        width = len(list(group))
        is_repeat = number + 1 < len(header) and header[number + 1][column] == path[-1]
        name = "th.wide" if width > 1 else "th.number" if is_numeric[column] else "th"
        cells.append(element(name, "" if is_repeat else path[-1], colspan=width, scope="col"))
        column += width
    return element("tr", cells)


def _passage(passage: RankedPassage) -> Markup:
    is_probability = bool(passage.evidence)
    score = percent(passage.score) if is_probability else f"{passage.score:.5g}"
    return element(
        "li",
        element("span.score", score, title="probability" if is_probability else "score"),
        element("blockquote", abridged(passage.text, _EXCERPT), dir="auto"),
        element("p.why", _terms(passage.terms), _evidence(passage.evidence)),
        data_start=passage.start,
        data_end=passage.end,
        data_terms=json.dumps(passage.terms, ensure_ascii=False),
    )


def _evidence(amounts: Mapping[str, float]) -> Markup:
    strongest = sorted(amounts.items(), key=lambda pair: -pair[1])
    listed = (f"{kind} {amount:+.1f}" for kind, amount in strongest if abs(amount) >= 0.05)
    return element("span.evidence", " · ".join(listed).replace("-", "−"), title="in log-odds")


def _terms(terms: Sequence[str]) -> Content:
    return ([element("span.term", term, dir="auto"), " "] for term in terms)


def _context_words(words: Sequence[str]) -> Content:
    return [element("h4", "Context words"), element("p.why", _terms(words))] if words else None


def _candidate(candidate: Candidate) -> Markup:
    is_respelt = candidate.reading and candidate.reading.lower() != candidate.title.lower()
    name = element(
        "span",
        web_link(candidate.title, candidate.url),
        element("span.note", f" as “{candidate.reading}”") if is_respelt else None,
        dir="auto",
    )
    return element("li.measure", name, _meter(candidate.probability))


def _meter(share: float) -> Content:
    bar = element("span", style=f"width:{share:.1%}")
    return [element("span.meter", bar, aria_hidden="true"), element("b", percent(share))]


def percent(share: float) -> str:
    return "<1%" if share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _engine_facts(gloss: WordGloss) -> Iterator[str]:
    if gloss.confidence is not None:
        yield f"engine's confidence {gloss.confidence:.0%}"
    if gloss.page is not None:
        yield f"page {gloss.page}"
    if gloss.box:
        yield f"box {', '.join(f'{edge:g}' for edge in gloss.box)}"
    if gloss.time:
        yield f"{gloss.time[0]:.1f} s to {gloss.time[1]:.1f} s"
