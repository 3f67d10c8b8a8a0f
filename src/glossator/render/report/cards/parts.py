"""What the cards share."""

from __future__ import annotations

from collections.abc import Sequence

from glossator.render.report.html import Content, Markup, element
from glossator.render.report.writing import Writing


def abridged(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def percent(share: float) -> str:
    return "<1%" if share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def meter(share: float) -> Content:
    return [element("span.meter", style=f"--share:{share:.0%}"), element("b", percent(share))]


def badge(text: str, tone: str) -> Markup:
    """`tone` is "sure", "unsure", "alarm" or "plain"."""
    return element(f"span.badge.{tone}", text)


def label(text: str) -> Markup:
    return element("p.label", text)


def terms(words: Sequence[str], writing: Writing) -> Content:
    return ([element("bdi.term", word, lang=writing.language), " "] for word in words)


def context_words(words: Sequence[str], writing: Writing) -> Content:
    return [label("Context words"), element("p.why", terms(words, writing))] if words else None
