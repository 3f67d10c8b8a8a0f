"""Glosses as a notebook shows them: cards that need no script and take the notebook's colours."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from glossator.render.report.cards import tables, words
from glossator.render.report.grid import Grid, table_name
from glossator.render.report.html import Content, Markup, assets, element
from glossator.render.report.writing import Writing

if TYPE_CHECKING:
    from glossator.explain.tables.gloss import TableGloss
    from glossator.explain.word_gloss import LinkGloss, WordGloss

MOST_CARDS = 50
_MOST_ROWS = 200  # a notebook's file keeps every output


def table_html(gloss: TableGloss) -> str:
    table = gloss.table.compact()
    name, shown = table_name(table), table.rows[:_MOST_ROWS]
    writing = Writing(direction=Writing().direction_of(" ".join([name, *chain(*shown)])))
    notes = (n._replace(cells=tuple(c for c in n.cells if c[0] < len(shown))) for n in table.notes)
    grid = Grid(replace(table, rows=shown, notes=tuple(notes)), writing).html(name)
    cut = element("p.note", f"The first {_MOST_ROWS} rows; table.to_pandas() has them all.")
    body = [
        tables.table_facts(table, writing),
        element("div.glossator-table", grid),
        cut if len(shown) < len(table.rows) else None,
        tables.explanation(gloss, writing),
    ]
    return _styled(writing.element("bdi", name), body, "table.css")


def word_html(gloss: WordGloss) -> str:
    return _styled(words.word_heading(gloss, Writing()), words.word_card(gloss, Writing()))


def link_html(gloss: LinkGloss) -> str:
    return _styled(words.link_heading(gloss, Writing()), words.link_card(gloss, Writing()))


def list_html(cards: list[str], total: int) -> str:
    """The first cards of a list of `total` glosses."""
    note = f"The first {len(cards)} of {total:,} are shown." if total else "Nothing was found."
    is_whole = 0 < total == len(cards)
    return str(element("div", map(Markup, cards), None if is_whole else element("p", note)))


def _styled(heading: Content, body: Content, *styles: str) -> str:
    # The last two classes keep MathJax from reading the text between two prices as a formula.
    name = "div.glossator-card.alone.tex2jax_ignore.mathjax_ignore"
    style = element("style", assets("cards.css", *styles))
    return str(element(name, style, element("p.heading", heading), body))
