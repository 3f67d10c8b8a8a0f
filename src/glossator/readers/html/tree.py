"""The kinds of element, and the text that a part of the tree shows."""

from __future__ import annotations

from collections.abc import Iterable

from turbohtml import Element, Node, Text

BREAK = "\x1e"  # stands for <br>; `str.split` takes it for white space
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
LISTS = frozenset({"ul", "ol", "dl", "menu", "dir"})
TABLE_PARTS = frozenset({"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"})
_OTHER_BLOCKS = """
    address article aside blockquote center dd details dialog div dt fieldset figcaption figure
    footer form header hgroup hr legend li listing main p pre search section summary xmp
"""
BLOCKS = HEADINGS | LISTS | TABLE_PARTS | frozenset(_OTHER_BLOCKS.split())
_MOST_STEPS = 8  # to the nearest text on a line


def squeeze(text: str) -> str:
    """The text as it shows: single spaces, and no characters that only steer line breaking."""
    text = text.strip()
    if "  " not in text:
        if text.isprintable():  # the usual case
            return text
        spaced = text.replace("\xa0", " ").replace("\n", " ").replace(BREAK, " ")
        if "  " not in spaced and spaced.isprintable():
            return spaced
    return " ".join(_without_break_hints(text).split())


def text_of(element: Element) -> str:
    """An element's text on one line, with a space wherever a block begins or ends."""
    space_blocks(element, BLOCKS)
    return squeeze(element.text)


def lines_of(element: Element) -> str:
    """Preformatted text, with its lines and indents."""
    for line in list(element.iter_elements(BLOCKS - {"td", "th"})):
        if not line.text.endswith(("\n", BREAK)):
            line.append(Text("\n"))
    lines = _without_break_hints(element.text).replace(BREAK, "\n").split("\n")
    return "\n".join(map(str.rstrip, lines)).strip("\n")


def _without_break_hints(text: str) -> str:
    if text.isascii():
        return text
    return text.replace("\u00ad", "").replace("\u200b", "").replace("\ufeff", "")


def space_blocks(element: Element, tags: Iterable[str], space: str = " ") -> None:
    """Put white space around the blocks within, so that their words don't run together."""
    for block in list(element.iter_elements(tags)):
        block.insert_before(Text(space))
        block.append(Text(space))


def holds_blocks(element: Element) -> bool:
    return next(element.iter_elements(BLOCKS), None) is not None


def text_before(node: Node) -> str:
    """The nearest text before the node in its block, or "" at the block's start."""
    return _text_beside(node, "previous_sibling")


def text_after(node: Node) -> str:
    return _text_beside(node, "next_sibling")


def _text_beside(node: Node, side: str) -> str:
    for _ in range(_MOST_STEPS):
        sibling: Node | None = getattr(node, side)
        if isinstance(sibling, Text) and (text := sibling.data):
            return text
        step = node.parent if sibling is None else sibling
        if step is None or (isinstance(step, Element) and step.tag in BLOCKS):
            break
        if isinstance(sibling, Element) and (text := sibling.text):
            return text
        node = step
    return ""


def keep_apart(node: Node) -> None:
    """Before a node that shows is taken out: the numbers on its two sides must not become one."""
    if text_after(node)[:1].isdecimal() and text_before(node).rstrip(".,")[-1:].isdecimal():
        node.insert_before(Text(" "))
