"""Text written into Markdown so that it stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise

# Only what could start markup is escaped: "p < 0.05", "R&D" and "snake_case" stay as they are.
# So does "[1]": brackets make a link only with "(" after them, or where a line defines one.
_INLINE = re.compile(
    r"[\\`*|~]|(?<=\])\(|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!?]|[^\s<>]*@)|&(?=#?\w+;)"
)
_OPENS_BLOCK = re.compile(
    r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[#>+=:-]|\[[ xX]\]|\[(?![^\[\]]*\](?!:))))"
)
_NUMBERED = re.compile(r"((0|[1-9][0-9]{0,8})[.)]) +(\S.*)")


def inline(text: str) -> str:
    """The text on one line, for a cell or the inside of a paragraph."""
    return _INLINE.sub(r"\\\g<0>", " ".join(text.split()))


def line(text: str) -> str:
    """The same, for the start of a line."""
    return _OPENS_BLOCK.sub(r"\g<0>\\", inline(text))


def heading(level: int, text: str) -> str:
    return "#" * level + " " + re.sub(r"#$", r"\\#", inline(text))


def quote(text: str) -> str:
    return "\n".join(f"> {line(part)}" for part in text.splitlines() if part.strip())


def table_row(cells: Iterable[str]) -> str:
    return "|" + "".join(f" {text} |" if text else " |" for text in map(inline, cells))


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {line(item)}" for item in items)


def listing(items: Iterable[str]) -> str:
    """Numbered items keep their numbers, and are bullets too if Markdown would count otherwise."""
    parts = [(item, _NUMBERED.fullmatch(item)) for item in items]
    numbers = [int(numbered[2]) for _, numbered in parts if numbered]
    if any(after != before + 1 for before, after in pairwise(numbers)):
        return bullets(item for item, _ in parts)
    return "\n".join(f"{n[1]} {line(n[3])}" if n else bullets([item]) for item, n in parts)


def code(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}"


def blocks(*written: str) -> str:
    """Blocks of Markdown, one after another. Empty ones are passed over."""
    return "\n\n".join(filter(None, written))
