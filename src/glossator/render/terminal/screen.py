"""Text fitted to a terminal. Nothing from an input can move the cursor or change its state."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from glossator.render.amounts import holds_amounts

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NARROWEST_COLUMN = 8
_GAP = "  "


def harmless(text: str) -> str:
    """The text with control characters, other than tabs and line feeds, spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return harmless(" ".join(text.split()))


def columns_of(text: str) -> int:
    """How wide the text is on a terminal."""
    return len(text) if text.isascii() else sum(map(_columns_of_character, text))


def clip(text: str, width: int) -> str:
    if len(text) <= 2 * width and columns_of(text) <= width:
        return text
    text = text[: max(0, width - 3)]
    while text and columns_of(text) > width - 3:
        text = text[:-1]
    return text.rstrip() + "..."


@dataclass(frozen=True)
class Screen:
    width: int = 100
    colour: bool = False

    def bold(self, text: str) -> str:
        return self._styled(text, "1")

    def faint(self, text: str) -> str:
        return self._styled(text, "2")

    def accent(self, text: str) -> str:
        return self._styled(text, "36")

    def wrap(self, text: str, indent: int, most_lines: int | None = None) -> list[str]:
        """The lines of a paragraph, to be shown `indent` columns from the left."""
        text = one_line(text[: most_lines and 2 * most_lines * self.width])
        opening = text[:200]
        density = len(opening) / max(columns_of(opening), len(opening), 1)
        width = max(12, int((self.width - indent) * density))
        return textwrap.wrap(text, width, max_lines=most_lines, placeholder=" ...")

    def grid(self, header: Sequence[str], body: Sequence[Sequence[str]], indent: int) -> list[str]:
        """Aligned columns. The widest give way first, and those that still don't fit are cut."""
        rows = [header, *body] if header else body
        columns = [list(map(one_line, column)) for column in zip(*rows, strict=True)]
        widths = _share([max(map(columns_of, c)) for c in columns], self.width - indent)
        padded = [_pad(c, width, bool(header)) for c, width in zip(columns, widths, strict=False)]
        lines = [_GAP.join(cells).rstrip() for cells in zip(*padded, strict=True)]
        if header:
            lines[:1] = self.bold(lines[0]), self.faint(_GAP.join("-" * w for w in widths))
        if hidden := len(columns) - len(widths):
            lines.append(self.faint(f"... and {counted(hidden, 'more column')}"))
        return lines

    def _styled(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour and text else text


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _share(wanted: list[int], room: int) -> list[int]:
    def needed(widths: list[int]) -> int:
        return sum(widths) + len(_GAP) * (len(widths) - 1)

    wanted = wanted[: max(1, room)]
    while len(wanted) > 1 and needed([min(w, _NARROWEST_COLUMN) for w in wanted]) > room:
        wanted.pop()
    cap = max(room, _NARROWEST_COLUMN)
    while cap > _NARROWEST_COLUMN and needed([min(w, cap) for w in wanted]) > room:
        cap -= 1
    return [min(width, cap) for width in wanted]


def _pad(column: list[str], width: int, has_header: bool) -> list[str]:
    is_numeric = holds_amounts(column[has_header:])
    cells = [clip(cell, width) for cell in column]
    spaces = [" " * (width - columns_of(cell)) for cell in cells]
    return [s + cell if is_numeric else cell + s for cell, s in zip(cells, spaces, strict=True)]


def _columns_of_character(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
