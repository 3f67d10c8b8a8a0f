"""One document's part of the report. It is made with no knowledge of the others."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import sha256

from glossator.document import Span
from glossator.render.findings import Findings
from glossator.render.report.cards.tables import shown_passages
from glossator.render.report.grid import table_name
from glossator.render.report.html import Content, Markup, element, web_link
from glossator.render.report.items import Items, TableItem, first_labels
from glossator.render.report.text import AnnotatedText
from glossator.render.report.writing import Writing
from glossator.render.terminal.screen import counted
from glossator.text.segment.segmentation import Segmentation

_ADDRESS_DIGITS = 12


def report_article(findings: Findings, segmentations: Sequence[Segmentation] = ()) -> str:
    document, glosses = findings.document, findings.tables or ()
    if not segmentations:
        of_tables = glosses[0].segmentations if glosses else ()
        segmentations = [findings.segmentation] if findings.segmentation else of_tables
    writing = Writing.of(document)
    items = Items(document, findings.record, _address(findings), writing)
    tables = list(items.tables(glosses))
    phrases = [*items.words(findings.words or ()), *items.links(findings.links or ())]
    passages = [Span(one.start, one.end) for gloss in glosses for one in shown_passages(gloss)]
    text = AnnotatedText(document, writing, phrases, passages, segmentations).html(tables)
    body: Content = element("div.text", text, lang=writing.language, dir=writing.direction)
    counts = findings.counts() | {"segment": sum(len(cut.spans) for cut in segmentations)}
    if not any(counts.values()):
        body = element("details", element("summary", "Show the text"), body)
    cards = element("div.cards", (phrase.card for phrase in phrases)) if phrases else None
    parts = _header(findings, counts, writing), _contents(tables, writing), body, cards
    return f"{element('article', parts, id=items.address)}\n"


def document_name(findings: Findings) -> str:
    """Its title, or else its file and its place there."""
    return findings.document.title or _origin(findings)


def _origin(findings: Findings) -> str:
    document = findings.document
    id = None if document.id is None else str(document.id)
    return " · ".join(dict.fromkeys(filter(None, (document.source, findings.record, id))))


def _address(findings: Findings) -> str:
    """The same in every report of the same text, so that links and a review outlast a rerun."""
    document = findings.document
    parts = (_origin(findings), document.url or "", document.title or "", document.text)
    identity = "\n".join(parts).encode(errors="surrogatepass")
    return f"d{sha256(identity).hexdigest()[:_ADDRESS_DIGITS]}"


def _header(findings: Findings, counts: dict[str, int], writing: Writing) -> Markup:
    document, origin = findings.document, _origin(findings)
    found = [counted(count, noun) for noun, count in counts.items() if count]
    if unsure := sum(word.reading is None for word in findings.words or ()):
        found.append(f"{unsure:,} unsure")
    if better := sum(bool(link.better) for link in findings.links or ()):
        found.append(f"{better:,} with a better target")
    sources = [web_link(origin, document.source)] if document.title else []
    if document.url and document.url != document.source:
        sources.append(web_link(document.url, document.url))
    # In a list there is no room for a path, and it is the end that differs.
    short = document.title or origin.replace(document.source, document.source.rpartition("/")[2], 1)
    title = writing.element("h1", document.title) if document.title else element("h1", origin)
    summary = element("b", " · ".join(found) or "Nothing found")
    facts = element("p", summary, ([" ", element("bdi", source)] for source in sources))
    return element("header", title, facts, data_name=short or origin)


def _contents(tables: Sequence[TableItem], writing: Writing) -> Content:
    """Stands in for the panel's list where there is no script."""
    lines = [
        element(
            "li",
            writing.element("a", table_name(table), href=f"#{address}"),
            " ",
            writing.element("bdi", first_labels(table)),
            value=number,
        )
        for table, number, address, card in tables
        if card
    ]
    summary = element("summary", "List of tables")
    return element("details.contents", summary, element("ol", lines)) if len(lines) > 1 else None
