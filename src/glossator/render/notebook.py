"""Glosses as a notebook shows them: cards that need no script and take the notebook's colours."""

from __future__ import annotations

from typing import TYPE_CHECKING

from glossator.render.report.cards import link_card, table_card, word_card
from glossator.render.report.html import Content, Markup, asset, element

if TYPE_CHECKING:
    from glossator.explain.tables.gloss import TableGloss
    from glossator.explain.word_gloss import LinkGloss, WordGloss

MOST_CARDS = 50


def table_html(gloss: TableGloss) -> str:
    return _styled(table_card(gloss))


def word_html(gloss: WordGloss) -> str:
    return _styled(word_card(gloss))


def link_html(gloss: LinkGloss) -> str:
    return _styled(link_card(gloss))


def list_html(cards: list[str], total: int) -> str:
    """The first cards of a list of `total` glosses."""
    note = f"The first {len(cards)} of {total:,} are shown." if total else "Nothing was found."
    is_whole = 0 < total == len(cards)
    return str(element("div", map(Markup, cards), None if is_whole else element("p", note)))


def _styled(card: Content) -> str:
    # The last two classes keep MathJax from reading the text between two prices as a formula.
    name = "div.glossator-card.alone.tex2jax_ignore.mathjax_ignore"
    return str(element(name, element("style", asset("cards.css")), card))
