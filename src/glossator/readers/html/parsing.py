"""From markup to a tree, within limits."""

from __future__ import annotations

import re
from collections import Counter

import turbohtml
from turbohtml import Element

from glossator.errors import InputError
from glossator.readers.html.tree import BLOCKS, TABLE_PARTS

MOST_CHARACTERS = 100_000_000
MOST_ELEMENTS = 5_000_000
MOST_DEPTH = 500
_USUAL_DEPTH = 64  # few pages reach it, and a short path is quicker to try


def parse_tree(markup: str, source: str) -> Element:
    if len(markup) > MOST_CHARACTERS:
        raise InputError(
            source, f"the page is past the limit of {MOST_CHARACTERS:,} characters; split it up"
        )
    if len(markup) > MOST_ELEMENTS and markup.count("<") - markup.count("</") > MOST_ELEMENTS:
        raise InputError(
            source, f"the page is past the limit of {MOST_ELEMENTS:,} elements; split it up"
        )
    root, too_deep = _parse_once(markup)
    if too_deep is not None:
        root, too_deep = _parse_once(_without_piled_tags(markup, too_deep))
    if too_deep is not None:
        raise InputError(
            source, f"elements nest past the limit of {MOST_DEPTH} levels; close the open tags"
        )
    return root


def _parse_once(markup: str) -> tuple[Element, Element | None]:
    """The root, and an element past the limit: a little deeper, the parser flattens the tree."""
    page = turbohtml.parse(markup, positions=False, allow_declarative_shadow_roots=False)
    too_deep = page.xpath_one("/*" * _USUAL_DEPTH) and page.xpath_one("/*" * (MOST_DEPTH + 1))
    return page.root or Element("html"), too_deep if isinstance(too_deep, Element) else None


def _without_piled_tags(markup: str, deepest: Element) -> str:
    """Old pages never close their <font> or <div>. Without those tags, they say the same."""
    counts = Counter(node.tag for node in deepest.ancestors if isinstance(node, Element))
    for tag, count in counts.items():
        if count >= 50 and tag not in TABLE_PARTS:
            pattern = re.compile(rf"</?{re.escape(tag)}(?:[\s/][^<>]*+)?>", re.IGNORECASE)
            if not re.search("none|hidden", "".join(pattern.findall(markup)), re.IGNORECASE):
                markup = pattern.sub("<br><br>" if tag in BLOCKS else "", markup)
    return markup
