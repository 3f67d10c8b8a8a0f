"""The part of CSS that decides what a page says: what is hidden, raised, struck or set apart."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from turbohtml import Element, Text

from glossator.errors import InputError
from glossator.readers.html.inline import mark_struck
from glossator.readers.html.panels import Panels

MOST_RULE_TESTS = 1_000_000_000  # the rules that may apply, times the page's elements

_STYLE_CUES = ("display", "visibility", "line-through", "super", "top:-", "top: -", "-left")
_DISPLAY = re.compile(r"display(?<![\w-]display)\s*+:\s*+([\w-]++)\s*+(!)?")
_INVISIBLE = re.compile(r"visibility(?<![\w-]visibility)\s*:\s*(hidden|collapse)")
_RAISED = re.compile(r"vertical-align\s*:\s*super|(?<![\w-])top\s*:\s*-")
_SPACED = re.compile(
    r"(?:padding|margin)-left\s*:\s*(?:[2-9]|[1-9]\d|(?:1\.?\d*|0?\.[3-9]\d*)r?em)"
)
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_PLAIN_SELECTOR = re.compile(r"[\w\s.#>-]{1,200}+(?::(?:nth|first|last)-[\w-]++(?:\([\w+ -]*\))?)?")
_NAME = re.compile(r"[.#]([\w-]+)")
_INLINE_TAGS = frozenset(["a", "b", "code", "em", "font", "i", "label", "small", "span", "strong"])
_BLOCK_DISPLAYS = ("block", "flex", "grid")
_FEW_RULES = 20  # trying these on every element is quicker than listing the page's classes


class _Style(NamedTuple):
    """What a style attribute does to an element's text."""

    display: str = ""
    visibility: str = ""  # only if it hides
    is_struck: bool = False
    is_raised: bool = False
    is_spaced: bool = False

    @classmethod
    def of(cls, style: str) -> _Style:
        style = _CSS_COMMENT.sub("", style) if "/*" in style else style
        lower = style.lower()
        if not any(map(lower.__contains__, _STYLE_CUES)):
            return _PLAIN
        invisible = _INVISIBLE.search(lower)
        found = cls(
            _display(lower),
            invisible[1] if invisible else "",
            "line-through" in style,
            _RAISED.search(style) is not None,
            _SPACED.search(style) is not None,
        )
        return found if any(found) else _PLAIN


_PLAIN = _Style()


def apply_inline_styles(body: Element, panels: Panels) -> None:
    styles: dict[str | None, _Style] = {}  # a filing repeats a few of them thousands of times
    for element in body.select("[style], [hidden]"):
        if (style := styles.get(written := element.attr("style"))) is None:
            style = styles[written] = _Style.of(written or "")
        if style is not _PLAIN or element.attr("hidden") is not None:
            _apply(style, element, panels)


def _apply(style: _Style, element: Element, panels: Panels) -> None:
    hidden = element.attr("hidden")
    is_hidden = hidden is not None and hidden.lower() != "until-found" and not style.display
    if is_hidden or style.display == "none" or style.visibility == "collapse":
        # A column's cells lie elsewhere.
        if element.tag not in ("col", "colgroup") and not panels.is_panel(element):
            element.extract()
    elif style.visibility:
        _blank(element)
    else:
        if style.display:
            _lay_out(element, style.display)
        if style.is_struck:
            mark_struck(element)
        elif style.is_raised and element.tag in ("span", "font"):
            element.tag = "sup" if len(element.text.strip()) <= 12 else element.tag
        elif style.is_spaced and element.tag in ("span", "font"):
            element.insert(0, Text(" "))


def _lay_out(element: Element, display: str) -> None:
    if display.endswith(("flex", "grid")):  # each child is a box of its own
        for child in element.children:
            if isinstance(child, Element) and child.tag in _INLINE_TAGS:
                child.append(Text(" "))
    if display in _BLOCK_DISPLAYS and element.tag in _INLINE_TAGS:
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
        elif isinstance(node, Element) and node.tag in ("img", "input", "svg"):
            node.extract()
        elif isinstance(node, Element) and "visibility" not in (node.attr("style") or "").lower():
            pending += node.children
    if invisible.tag in ("img", "input", "svg"):
        invisible.extract()


def is_collapsed(element: Element) -> bool:
    return _Style.of(element.attr("style") or "").visibility == "collapse"


def apply_style_sheets(sheets: list[Element], body: Element, panels: Panels, source: str) -> None:
    """Apply the page's own plain rules to the parts of tables, and to spans of a line.

    Whatever another rule may show again stays, and so do the blocks of prose: scripts reveal them.
    """
    hiding: set[str] = set()
    showing: set[str] = set()
    breaking: set[str] = set()
    for sheet in sheets:
        if (sheet.attr("media") or "all").lower() not in ("all", "screen"):
            continue
        for selector, display, is_conditional in _display_rules(sheet.text):
            (showing if display != "none" else set() if is_conditional else hiding).add(selector)
            if display in _BLOCK_DISPLAYS and not is_conditional:
                breaking.add(selector)
    if len(hiding) + len(showing) > _FEW_RULES:
        hiding, showing, breaking = _possible(body, source, hiding, showing, breaking)
    shown = _any_of(showing)
    for element in body.select(f":is(table *, span){_any_of(hiding)}") if hiding else ():
        is_shown = element.matches(shown) or _display(element.attr("style") or "")
        if not is_shown and not panels.is_panel(element):
            element.extract()
    for element in (
        body.select(f":is(td, th) :is(span, small, a, b, i, em, strong){_any_of(breaking)}")
        if breaking
        else ()
    ):
        if not _display(element.attr("style") or ""):
            element.wrap(Element("div"))


def _possible(body: Element, source: str, *groups: set[str]) -> list[set[str]]:
    """The selectors whose classes and ids are all on the page."""
    values = body.xpath("//@class | //@id")
    assert isinstance(values, list)
    names = set(" ".join(map(str, set(values))).split())
    kept = [{s for s in group if names.issuperset(_NAME.findall(s))} for group in groups]
    rules = sum(map(len, kept))
    if rules > _FEW_RULES**2 and rules * len(body.select("*")) > MOST_RULE_TESTS:
        raise InputError(
            source,
            f"its style rules times its elements pass the limit of {MOST_RULE_TESTS:,}; "
            "split the page",
        )
    return kept


def _any_of(selectors: Iterable[str]) -> str:
    # `:is` passes over a broken selector, as a browser does.
    return f":is({','.join(selectors)})"


def _display(declarations: str) -> str:
    """The value that wins: the last, unless an earlier one is `!important`."""
    values: list[tuple[str, str]] = _DISPLAY.findall(declarations.lower())
    if len(values) > 1:
        values = [max(reversed(values), key=lambda value: value[1])]
    return values[0][0] if values else ""


def _display_rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """Each plain selector that sets `display`, the value, and whether it is under @media."""
    if "display" not in css:
        return
    depth = 0
    for rule in _CSS_COMMENT.sub("", css).replace("<!--", "").replace("-->", "").split("}"):
        depth += rule.count("{")
        if "display" in rule:
            opening, _, declarations = rule.rpartition("{")
            if display := _display(declarations):
                selectors = opening.rpartition("{")[2].rpartition(";")[2].split(",")
                for selector in filter(_PLAIN_SELECTOR.fullmatch, map(str.strip, selectors)):
                    yield selector, display, depth > 1
        depth -= depth > 0
