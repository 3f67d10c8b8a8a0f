"""The part of CSS that decides what a page says: `display` and `visibility`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from turbohtml import Element, Text

_DISPLAY = re.compile(r"(?<![\w-])display\s*+:\s*+([\w-]++)\s*+(!)?", re.IGNORECASE)
_INVISIBLE = re.compile(r"(?<![\w-])visibility\s*:\s*(hidden|collapse)", re.IGNORECASE)
_CSS_PIECE = re.compile(r"([^{}]*+)([{}]|\Z)")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_PLAIN_SELECTOR = re.compile(r"[\w\s.#>-]{1,200}+(?::(?:nth|first|last)-[\w-]++(?:\([\w+ -]*\))?)?")
_INLINE_TAGS = frozenset(["a", "b", "code", "em", "font", "i", "label", "small", "span", "strong"])
_MOST_RULES = 1000  # each is tried on every element of every table


def apply_inline_styles(body: Element) -> None:
    for element in body.select("[style*=display i], [style*=visibility i]"):
        style = _CSS_COMMENT.sub("", element.attr("style") or "")
        display = _display(style)
        if display == "none" or is_collapsed(element):
            if element.tag not in ("col", "colgroup"):  # their cells lie elsewhere
                element.extract()
        elif _INVISIBLE.search(style):
            _blank(element)
        elif display in ("block", "flex", "grid") and element.tag in _INLINE_TAGS:
            element.wrap(Element("div"))
        elif display.startswith("inline") and element.tag in ("div", "p"):
            element.tag = "span"


def _blank(invisible: Element) -> None:
    """It keeps its place, and so do the parts that are made visible again."""
    pending = list(invisible.children)
    while pending:
        node = pending.pop()
        if isinstance(node, Text):
            node.data = ""
        elif isinstance(node, Element) and "visibility" not in (node.attr("style") or "").lower():
            pending += node.children


def is_collapsed(element: Element) -> bool:
    invisible = _INVISIBLE.search(element.attr("style") or "")
    return invisible is not None and invisible[1].lower() == "collapse"


def apply_style_sheets(root: Element, body: Element) -> None:
    """Take out the rows, cells and parts of cells that the page's own plain rules hide.

    Whatever another rule may show again stays, and so does all outside tables: scripts reveal it.
    """
    hiding: set[str] = set()
    showing: set[str] = set()
    for sheet in root.select("style:is(:not([media]), [media=all i], [media=screen i])"):
        for selector, display, is_conditional in _display_rules(sheet.text):
            if display != "none":
                showing.add(selector)
            elif not is_conditional:
                hiding.add(selector)
    if len(hiding) + len(showing) <= _MOST_RULES and (hidden := _in_tables(body, hiding)):
        for element in hidden - _in_tables(body, showing):
            if not _display(element.attr("style") or ""):
                element.extract()


def _display(declarations: str) -> str:
    """The value that wins: the last, unless an earlier one is `!important`."""
    values: list[tuple[str, str]] = _DISPLAY.findall(declarations)
    return max(reversed(values), key=lambda value: value[1])[0].lower() if values else ""


def _display_rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """Each plain selector that sets `display`, the value, and whether it is under @media."""
    opened: list[str] = []
    for text, brace in _CSS_PIECE.findall(_CSS_COMMENT.sub("", css)) if "display" in css else ():
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            selectors = opened.pop()
            if "display" in text and (display := _display(text)):
                plain = filter(_PLAIN_SELECTOR.fullmatch, map(str.strip, selectors.split(",")))
                yield from ((selector, display, bool(opened)) for selector in plain)


def _in_tables(body: Element, selectors: Iterable[str]) -> set[Element]:
    # `:is` passes over a broken selector, as a browser does.
    listed = ",".join(selectors)
    return set(body.select(f"table :is({listed})")) if listed else set()
