"""The numbers that a browser gives the items of an ordered list."""

from __future__ import annotations

import re
from collections.abc import Iterator
from string import ascii_lowercase

from turbohtml import Element, Text

from glossator.readers.html.tree import BLOCKS

# On a list that was converted from another format: its labels' form, such as "({})".
PATTERN = "data-glossator-pattern"

_INTEGER = re.compile(r"\s*([-+]?\d{1,9})")
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:([^;]*)")
_UNNUMBERED = """
    [class*=unstyled], [class*=comment], [class*=carousel], [class*=pagina], .list-none,
    .list-inline, .list-group:not(.list-group-numbered), .nav, .menu, [role=menu], [role=tablist],
    [class*=breadcrumb i], :is([class*=breadcrumb i], [id*=breadcrumb i]) > *
"""  # lists whose numbers a linked style sheet is all but sure to hide
_NAMED_TYPE = re.compile(r"(upper)?.?(?:(roman)|alpha|latin)")
_OWN_NUMBER = re.compile(r"\s*[(\[]?(\w{1,9})[.):\]](?!\d)")
_NUMERALS = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_NUMERALS |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
_LARGEST_ROMAN = 3999


def number_items(listing: Element) -> None:
    """Write each item's label before its first words, unless the list shows none."""
    style = _LIST_STYLE.search((listing.attr("style") or "").lower())
    if (style and "none" in style[1]) or listing.matches(_UNNUMBERED):
        return
    for item, label in labelled_items(listing):
        if (line := _first_line(item)) is not None:
            own = _OWN_NUMBER.match(line.text)
            if not own or own[1] != label.strip("()[]."):
                line.insert(0, Text(f"{label} "))


def labelled_items(listing: Element) -> Iterator[tuple[Element, str]]:
    """Each item of an <ol>, with its label: "3.", "c." or "III."."""
    items = [child for child in listing.children if type(child) is Element and child.tag == "li"]
    step = 1 if listing.attr("reversed") is None else -1
    number = _integer(listing.attr("start"), 1 if step > 0 else len(items))
    kind, pattern = _kind(listing), listing.attr(PATTERN) or "{}."
    for item in items:
        number = _integer(item.attr("value"), number)
        yield item, pattern.replace("{}", _written(number, kind), 1)
        number += step


def _first_line(item: Element) -> Element | None:
    """The block that has the item's first words. None if they are in a list, a table or code."""
    first = next((n for n in item.descendants if type(n) is Text and n.data.strip()), None)
    if first is None:
        return None
    blocks = (node for node in first.ancestors if type(node) is Element and node.tag in BLOCKS)
    line = next(blocks)
    return line if line.closest("li, dl, table, pre") == item else None


def _integer(value: str | None, default: int) -> int:
    given = _INTEGER.match(value or "")
    return int(given[1]) if given else default


def _kind(listing: Element) -> str:
    """As the `type` attribute has it: "1", "a", "A", "i" or "I"."""
    style = _LIST_STYLE.search((listing.attr("style") or "").lower())
    if named := _NAMED_TYPE.search(style[1] if style else listing.attr("class") or ""):
        kind = "i" if named[2] else "a"
        return kind.upper() if named[1] else kind
    return listing.attr("type") or "1"


def _written(number: int, kind: str) -> str:
    letters = ""
    if kind in ("a", "A") and number > 0:
        while number:
            number, letter = divmod(number - 1, len(ascii_lowercase))
            letters = ascii_lowercase[letter] + letters
    elif kind in ("i", "I") and 0 < number <= _LARGEST_ROMAN:
        for value, numeral in _NUMERALS.items():
            count, number = divmod(number, value)
            letters += numeral * count
    return (letters.upper() if kind.isupper() else letters) or str(number)
