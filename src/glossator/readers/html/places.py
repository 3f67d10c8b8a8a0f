"""Where a block stood on paper, in HTML that was converted from a format with pages."""

from __future__ import annotations

from turbohtml import Element, Node

PAGE, BOX = "data-glossator-page", "data-glossator-box"


def page_of(node: Node) -> int | None:
    """From `data-glossator-page="3"` on the node or the nearest element around it."""
    number = _inherited(node, PAGE)
    return int(number) if number.isdecimal() and len(number) < 10 else None


def box_of(node: Node) -> tuple[float, float, float, float] | None:
    """From `data-glossator-box="left top right bottom"`, likewise."""
    if not (box := _inherited(node, BOX)):
        return None
    try:
        left, top, right, bottom = map(float, box.split())
    except ValueError:
        return None
    return (left, top, right, bottom) if abs(left + top + right + bottom) < 1e12 else None


def _inherited(node: Node, name: str) -> str:
    element = node if isinstance(node, Element) else node.parent
    holder = element.closest(f"[{name}]") if isinstance(element, Element) else None
    return (holder.attr(name) or "").strip() if holder is not None else ""
