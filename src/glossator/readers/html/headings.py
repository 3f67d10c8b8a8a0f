"""Headings that only their type shows, as in filings and pages from word processors."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from turbohtml import Element, Node, Text

from glossator.readers.html.blocks import Block, is_own_text
from glossator.readers.html.kinds import BOLD

TYPE_HEADING_LEVEL = 7  # the outermost of them, below <h6>

_STYLED = "[style]:not(td, th, tr)"
_BOLD_STYLE = "[style*=bold i], [style*=weight i]:not([style*='400'])"
_BOLD_TYPE = f"b, strong, {_STYLED}:is({_BOLD_STYLE})"
_ANY_TYPE = (
    f"b, strong, i, em, u, center, [align=center], {_STYLED}:is({_BOLD_STYLE}, [style*=italic],"
    " [style*=underline], :is(div, p)[style*=center])"
)
_SIZE = re.compile(r"font(?:-size)?\s*:[^;\d]*(\d+(?:\.\d+)?)(p[tx])")
_CENTRED = re.compile(r"text-align\s*:\s*center")
_DIVISION = re.compile(
    r"(?:(part) [IV]{1,4}|(item) \d{1,2}[A-C]?)(?:\s*[.:–—-]|\Z| (?-i:[A-Z]))", re.I
)
_NOTE_NUMBER = re.compile(r"(?:note \d{1,2}\b|\d{1,2}\. )", re.IGNORECASE)
_LONGEST_LINE = 120
_LONGEST_DIVISION = 200
_MOST_REPEATS = 8  # a line that comes back more often is a running head
_FEW_LINES = 12  # looking at each is quicker than listing the emphasis of the whole page
_MOST_IN_A_ROW = 4


class _Type(NamedTuple):
    """How a line is set. In this order, the greater is the outer heading."""

    division: int = 0  # 2 for a filing's Part, 1 for an Item
    is_centred: bool = False
    size: float = 0
    is_numbered: bool = False
    is_capitals: bool = False
    weight: int = 0  # 2 for bold, 1 for bold italics
    is_italic: bool = False  # these two have no order: the first that is met is the outer
    is_underlined: bool = False


def find_headings(blocks: list[Block], body: Element, owner: str | None) -> None:
    """Bold lines become headings. On a page with no others, so do italic and centred ones."""
    is_bare = sum(block.role == "heading" for block in blocks) < 2
    emphasis = _ANY_TYPE if is_bare else _BOLD_TYPE
    lines = [at for at, b in enumerate(blocks) if b.is_line and len(b.text) <= _LONGEST_DIVISION]
    types = {}
    for at in lines:
        block = blocks[at]
        may_be = len(lines) <= _FEW_LINES or _has(block.nodes, emphasis)
        may_be = may_be or (is_bare and _DIVISION.match(block.text) is not None)
        if may_be and (found := _heading_type(blocks, at, is_bare)):
            types[at] = found
    if not types and not owner:
        return
    repeats = Counter(blocks[at].text for at in types)
    name = (owner or "").casefold()
    for at in lines if owner else list(types):
        text = blocks[at].text
        if repeats[text] > _MOST_REPEATS or (len(text) == len(name) and text.casefold() == name):
            blocks[at].role = "other"
            types.pop(at, None)
    if types:
        _set_levels(blocks, types)


def _has(nodes: Sequence[Node], selector: str) -> bool:
    for node in nodes:
        if type(node) is Element and (node.matches(selector) or node.select_one(selector)):
            return True
    return False


def _heading_type(blocks: list[Block], at: int, is_bare: bool) -> _Type | None:
    block = blocks[at]
    text = block.text
    division = _DIVISION.match(text)
    if text[0] in "([" or not (
        division or (len(text) <= _LONGEST_LINE and text[-1] not in ".:。!")
    ):
        return None
    found = _type_of(block)
    is_bold = found.weight > 0
    if is_bare and not is_bold:
        is_set_off = found.is_italic or found.is_underlined or (found.is_centred and text.isupper())
        is_set_off = (
            is_set_off
            and text.lstrip("0123456789. ")[:1].isupper()
            and _opens_a_section(blocks, at)
        )
        is_bold = is_set_off or bool(division and (text.isupper() or text[-1] != "."))
    if not is_bold or not is_own_text(text, block.nodes):
        return None
    if division:
        return _Type(division=2 if division[1] else 1)
    if found.is_centred:  # the titles of statements, whatever their case
        return _Type(is_centred=True)
    return found._replace(is_numbered=bool(_NOTE_NUMBER.match(text)), is_capitals=text.isupper())


def _opens_a_section(blocks: list[Block], at: int) -> bool:
    following = blocks[at + 1 : at + 1 + _MOST_IN_A_ROW]
    return any(block.role == "table" or len(block.text) > 60 for block in following)


def _type_of(block: Block) -> _Type:
    """What all of the line's words have in common, and the size of the first."""
    is_bold = is_italic = is_underlined = True
    size = 0.0
    pending = [(node, "") for node in reversed(block.nodes)]
    while pending and (is_bold or is_italic or is_underlined or not size):
        node, style = pending.pop()
        if isinstance(node, Element):
            style = f"{node.attr('style') or ''};<{node.tag}>{style}"
            pending += [(child, style) for child in reversed(node.children)]
        elif isinstance(node, Text) and node.data.strip().strip("0123456789."):
            is_bold = is_bold and (
                "<b>" in style or "<strong>" in style or bool(BOLD.search(style))
            )
            is_italic = is_italic and ("<i>" in style or "<em>" in style or "italic" in style)
            is_underlined = is_underlined and ("<u>" in style or "underline" in style)
            if not size:
                given = _SIZE.search(style)
                size = float(given[1]) * (0.75 if given[2] == "px" else 1) if given else -1
    first = block.nodes[0]
    is_centred = isinstance(first, Element) and (
        first.tag == "center"
        or first.attr("align") == "center"
        or bool(_CENTRED.search(first.attr("style") or ""))
    )
    weight = (is_bold and size != 0) * (2 - is_italic)
    return _Type(0, is_centred, round(size), False, False, weight, is_italic, is_underlined)


def _set_levels(blocks: list[Block], types: dict[int, _Type]) -> None:
    """A heading closes those of its own type or a lesser one, unless it directly follows one."""
    path: list[_Type] = []
    last = None  # the heading just above, if nothing has been said since
    for at, block in enumerate(blocks):
        if (found := types.get(at)) is None:
            if block.role == "heading":
                path = []
            if block.role != "other" or block.text.endswith("."):
                last = None
            continue
        is_subtitle = found == last and not found.division and path.count(found) < _MOST_IN_A_ROW
        if found in path and not is_subtitle:
            del path[path.index(found) :]
        while path and path[-1][:-2] < found[:-2]:
            path.pop()
        block.role, block.level = "heading", TYPE_HEADING_LEVEL + len(path)
        path.append(found)
        last = found
