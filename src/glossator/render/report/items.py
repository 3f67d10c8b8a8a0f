"""Each gloss as the report holds it: a place in the text, a card, and a line of the panel's list.

The place has the item's address as its id. The card carries what the script needs as data.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from glossator.document import Document, Table
from glossator.explain.repair.changes import Change
from glossator.render.corrected.change_list import COLUMNS, rows_of
from glossator.render.report.cards import tables, words
from glossator.render.report.cards.parts import abridged, percent
from glossator.render.report.grid import table_name
from glossator.render.report.html import Content, Markup, element
from glossator.render.report.writing import Writing
from glossator.render.terminal.screen import counted
from glossator.text.languages import language_of
from glossator.text.tokens import tokenize

if TYPE_CHECKING:
    from glossator.explain.tables.gloss import TableGloss
    from glossator.explain.word_gloss import LinkGloss, WordGloss

_NAME_LENGTH = 120  # characters, in a list
_RUBY_LENGTH = 32
_ROWS_FOR_TERMS = 200
_LABELS_LISTED = 4


class Phrase(NamedTuple):
    """A word or a link: its stretch of the text, what stands there, and its card."""

    start: int
    end: int
    place: Markup
    card: Markup


class TableItem(NamedTuple):
    """A table that was not explained has no card."""

    table: Table  # compact
    number: int
    address: str
    card: Markup | None


@dataclass(frozen=True)
class Items:
    document: Document
    record: str | None
    address: str  # the document's
    writing: Writing

    def tables(self, glosses: Sequence[TableGloss]) -> Iterator[TableItem]:
        explained = {gloss.table.index: gloss for gloss in glosses}
        every = {t.index: t for t in chain(self.document.tables, (g.table for g in glosses))}
        for number, index in enumerate(sorted(every), 1):
            table, address = every[index].compact(), f"{self.address}-table-{number}"
            gloss = explained.get(index)
            card = self._table_card(gloss, table, number, address) if gloss else None
            yield TableItem(table, number, address, card)

    def words(self, glosses: Sequence[WordGloss]) -> Iterator[Phrase]:
        glosses = sorted(glosses, key=lambda gloss: gloss.start)
        for gloss, change in zip(glosses, self._changes(glosses), strict=True):
            address = f"{self.address}-word-{gloss.start}-{gloss.end}"
            reading, probability = words.best_reading(gloss)
            tone = "unsure" if gloss.reading is None else "sure"
            article = gloss.title if words.has_articles(gloss) else None
            above = abridged(reading or "", _RUBY_LENGTH) + "?" * (tone == "unsure")
            figure = "" if probability is None else f" {percent(probability)}"
            card = self._card(
                address,
                words.word_heading(gloss, self.writing),
                words.word_card(gloss, self.writing),
                kind="word",
                tags=tone + " article" * bool(article),
                rank=(tone == "sure") + (probability or 0),
                tone=tone,
                verdict=tone.title() + figure,
                detail=article and f"Article: {article}",
                start=gloss.start,
                end=gloss.end,
                change=json.dumps(change),  # in ASCII, so that no parser rewrites a line end
            )
            written = _with_above(gloss.text, above)
            yield Phrase(gloss.start, gloss.end, _place(f"a.word.{tone}", address, written), card)

    def links(self, glosses: Sequence[LinkGloss]) -> Iterator[Phrase]:
        """Those most worth a look come first."""
        for gloss in sorted(glosses, key=_link_rank):
            address = f"{self.address}-link-{gloss.start}-{gloss.end}"
            verdict = words.link_verdict(gloss)
            name, tone = words.LINK_VERDICTS[verdict]
            card = self._card(
                address,
                words.link_heading(gloss, self.writing),
                words.link_card(gloss, self.writing),
                kind="link",
                tags=verdict,
                rank=_link_rank(gloss),
                tone=tone,
                verdict=f"{name} {percent(gloss.support)}"
                if verdict in ("weak", "supported")
                else name,
                detail=f"Better: {gloss.better.title}" if gloss.better else None,
                start=gloss.start,
            )
            better = gloss.better and abridged(gloss.better.title, _RUBY_LENGTH)
            written = _with_above(gloss.text, better) if better else gloss.text
            place = _place(f"a.link.{verdict}", address, written)
            yield Phrase(gloss.start, gloss.end, place, card)

    def _table_card(self, gloss: TableGloss, table: Table, number: int, address: str) -> Markup:
        chosen = len(gloss.selected)
        name = self.writing.element("bdi", abridged(table_name(table), _NAME_LENGTH))
        return self._card(
            address,
            [element("span.ordinal", str(number)), " ", name],
            [tables.table_facts(table, self.writing), tables.explanation(gloss, self.writing)],
            kind="table",
            tags="explained" if chosen else "unexplained",
            rank=gloss.selected[0].score if chosen else None,
            tone="sure" if chosen else "plain",
            verdict=counted(chosen, "passage") if chosen else "No passage",
            detail=first_labels(table),
            terms=self._shared_in_cells(gloss),
        )

    def _card(
        self, address: str, heading: Content, body: Content, **data: str | float | None
    ) -> Markup:
        return element(
            "div.glossator-card",
            element("p.heading", element("a", heading, href=f"#{address}")),
            body,
            id=f"{address}-card",
            lang="en",
            dir="ltr",
            **{f"data_{name}": value for name, value in data.items()},
        )

    def _shared_in_cells(self, gloss: TableGloss) -> str:
        """The shared words as the table spells them: "puffin" where a passage has "puffins"."""
        cells = tokenize(" ".join(chain(*gloss.table.rows[:_ROWS_FOR_TERMS])))
        language = language_of(cells, self.writing.language)
        shared = set(language.stems([term for passage in gloss.selected for term in passage.terms]))
        pairs = zip(cells.words, language.stems(cells.words), strict=True)
        return json.dumps([word for word, stem in pairs if stem and stem in shared])

    def _changes(self, glosses: Sequence[WordGloss]) -> Iterator[list[str]]:
        """For each word, the row of the list of changes that accepts its best reading."""
        best = list(map(words.best_reading, glosses))
        changes = (
            Change(gloss.start, gloss.end, gloss.text, reading or "", probability or 0)
            for gloss, (reading, probability) in zip(glosses, best, strict=True)
        )
        rows = rows_of(self.document, self.record, changes)
        for row, (_, probability) in zip(rows, best, strict=True):
            if probability is None:
                row[COLUMNS.index("probability")] = ""
            yield row


def first_labels(table: Table) -> str:
    """What tells apart the tables under one heading."""
    labels = (next(filter(None, row), "") for row in table.rows[table.header_rows :])
    distinct = [label.rstrip(":") for label in dict.fromkeys(labels) if label]
    return abridged(", ".join(distinct[:_LABELS_LISTED]), _NAME_LENGTH)


def _with_above(text: str, above: str) -> Markup:
    """Only what might not fit a phone's line may break, since that breaks its reading too."""
    name = "ruby.whole" if len(text) <= _RUBY_LENGTH else "ruby"
    return element(name, text, element("rt", above))


def _place(name: str, address: str, content: Content) -> Markup:
    return element(name, content, id=address, href=f"#{address}-card")


def _link_rank(gloss: LinkGloss) -> float:
    """By verdict, and within one by support."""
    return 2 * list(words.LINK_VERDICTS).index(words.link_verdict(gloss)) + gloss.support
