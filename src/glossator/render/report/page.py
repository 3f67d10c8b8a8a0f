"""The HTML report: one page that loads nothing, and runs no script but its own.

It is written as an opening, an article for each document and a closing, so that it can stream.
"""

from __future__ import annotations

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

from glossator.document import Document
from glossator.explain.tables.gloss import TableGloss
from glossator.explain.word_gloss import LinkGloss, WordGloss
from glossator.render.report import cards
from glossator.render.report.html import Content, Markup, asset, element, web_link
from glossator.render.report.text import AnnotatedText, Hotspot
from glossator.render.terminal.screen import counted
from glossator.text.languages import language_of
from glossator.text.segment.segmentation import Segmentation
from glossator.text.tokens import tokenize

_WEAK_SUPPORT = 0.5
_NAME_LENGTH = 32  # characters, in the list of choices


class _Choice(NamedTuple):
    key: str  # joins a card to its buttons, within one article
    name: str
    place: Hotspot
    card: Markup


def html_report(
    document: Document,
    *,
    tables: Sequence[TableGloss] = (),
    words: Sequence[WordGloss] = (),
    links: Sequence[LinkGloss] = (),
    segmentations: Sequence[Segmentation] = (),
) -> str:
    """The whole page for one document and its glosses. Save it as UTF-8."""
    article = report_article(
        document, tables=tables, words=words, links=links, segmentations=segmentations
    )
    return report_opening() + article + report_closing()


def report_opening() -> str:
    script = asset("report.js")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<link rel="icon" href="data:,">\n'
        "<title>glossator report</title>\n"
        f"<style>{asset('cards.css')}{asset('report.css')}</style>\n"
        f"<script>{script}</script>\n<main>\n"
    )


def report_closing() -> str:
    return "</main>\n</html>\n"


def report_article(
    document: Document,
    *,
    tables: Sequence[TableGloss] = (),
    words: Sequence[WordGloss] = (),
    links: Sequence[LinkGloss] = (),
    segmentations: Sequence[Segmentation] = (),
) -> str:
    segmentations = segmentations or (tables[0].segmentations if tables else ())
    groups = {
        "table": list(_table_choices(tables, document.language)),
        "word": list(_word_choices(words)),
        "link": list(_link_choices(links)),
    }
    shown = [passage for gloss in tables for passage in cards.shown_passages(gloss)]
    text = AnnotatedText(
        document,
        [choice.place for choice in groups["table"]],
        [choice.place for choice in groups["word"] + groups["link"]],
        {edge for passage in shown for edge in (passage.start, passage.end)},
        segmentations,
    )
    counts = {noun: len(choices) for noun, choices in groups.items()}
    counts["segment"] = sum(len(segmentation.spans) for segmentation in segmentations)
    body: Content = element("div.text", text.html(), lang=document.language)
    if any(groups.values()):
        body = [_panel(groups), body]
    elif not segmentations:
        body = element("details", element("summary", "Show the text"), body)
    return f"{element('article', _header(document, counts), element('div.columns', body))}\n"


def _header(document: Document, counts: dict[str, int]) -> Markup:
    name = document.source if document.id is None else f"{document.source} · {document.id}"
    found = " · ".join(counted(count, noun) for noun, count in counts.items() if count)
    source = web_link(document.url or name, document.url or document.source)
    return element(
        "header",
        element("h1", document.title or name, dir="auto"),
        element(
            "p",
            element("b", found or "Nothing found"),
            source if document.title or document.url else None,
        ),
    )


def _panel(groups: dict[str, list[_Choice]]) -> Markup:
    lists = (
        element(
            "div.choices",
            element("span", f"{noun.title()}s"),
            element(
                "div",
                (_button(f"button.{noun}", choice.key, choice.name) for choice in choices),
                role="toolbar",
                aria_label=f"{noun.title()}s; the arrow keys choose",
            ),
        )
        for noun, choices in groups.items()
        if choices
    )
    every_card = (choice.card for choice in chain(*groups.values()))
    return element("aside", element("nav", lists), element("div.cards", every_card))


def _button(name: str, key: str, content: Content) -> Markup:
    return element(name, content, data_opens=key)


def _phrase(name: str, key: str, content: Content) -> Markup:
    """A real button could not wrap with its sentence."""
    return element(name, content, data_opens=key, role="button", tabindex=0)


def _card(key: str, content: Content, **attributes: str) -> Markup:
    return element("section.glossator-card", content, data_card=key, **attributes)


def _table_choices(glosses: Sequence[TableGloss], language: str | None) -> Iterator[_Choice]:
    for number, gloss in enumerate(glosses):
        key, table, name = f"t{number}", gloss.table, cards.table_name(gloss.table)
        facts = [counted(len(table.rows) - table.header_rows, "row")]
        facts.append(counted(len(gloss.selected), "passage"))
        label = [element("b", cards.abridged(name, 120)), element("span", " · ".join(facts))]
        place = Hotspot(table.start, table.end, _button("button.table", key, label))
        card = _card(key, cards.table_card(gloss), data_terms=_shared_in_cells(gloss, language))
        yield _Choice(key, cards.abridged(name, _NAME_LENGTH), place, card)


def _shared_in_cells(gloss: TableGloss, declared: str | None) -> str:
    """The shared words as the table spells them: "puffin" where a passage has "puffins"."""
    cells = tokenize(" ".join(chain(*gloss.table.rows[: cards.MOST_ROWS])))
    language = language_of(cells, declared)
    shared = set(language.stems([term for passage in gloss.selected for term in passage.terms]))
    pairs = zip(cells.words, language.stems(cells.words), strict=True)
    return json.dumps([word for word, stem in pairs if stem and stem in shared], ensure_ascii=False)


def _word_choices(glosses: Sequence[WordGloss]) -> Iterator[_Choice]:
    for number, gloss in enumerate(glosses):
        key = f"w{number}"
        reading = gloss.reading or gloss.title or "?"
        written = element("ruby", gloss.text, element("rt", cards.abridged(reading, _NAME_LENGTH)))
        place = Hotspot(gloss.start, gloss.end, _phrase("span.word", key, written))
        card = _card(key, cards.word_card(gloss))
        yield _Choice(key, cards.abridged(gloss.text, _NAME_LENGTH), place, card)


def _link_choices(glosses: Sequence[LinkGloss]) -> Iterator[_Choice]:
    """The least supported first."""
    for number, gloss in enumerate(sorted(glosses, key=lambda gloss: gloss.support)):
        key = f"l{number}"
        name = "span.link.weak" if gloss.support < _WEAK_SUPPORT else "span.link"
        place = Hotspot(gloss.start, gloss.end, _phrase(name, key, gloss.text))
        label = f"{cards.abridged(gloss.text, _NAME_LENGTH)} {cards.percent(gloss.support)}"
        yield _Choice(key, label, place, _card(key, cards.link_card(gloss)))
