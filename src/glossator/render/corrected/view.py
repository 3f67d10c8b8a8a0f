"""The text that shows through a file's markup, and the way back from it to the file."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from glossator.render.corrected.edits import Edit, UnplacedError

# What markup may show as, and no edit can touch.
GAP = "\x1e"  # white space to `str.isspace`
WALL = "\0"


@dataclass(frozen=True)
class Syntax:
    pattern: re.Pattern[str]  # whatever doesn't stand for itself: a tag, an entity, an escape
    shown: Callable[[re.Match[str]], str]
    escaped: Callable[[str], str]


PLAIN = Syntax(re.compile("(?!)"), lambda match: match[0], str)


class View:
    """The text of some stretches of `raw`, or of all of it."""

    def __init__(
        self, raw: str, syntax: Syntax, stretches: Iterable[tuple[int, int]] | None = None
    ) -> None:
        self._syntax = syntax
        self._pieces: list[tuple[int, int, str]] = []  # start and end in `raw`, and what shows
        for done, end in [(0, len(raw))] if stretches is None else stretches:
            for match in syntax.pattern.finditer(raw, done, end):
                self._pieces.append((done, match.start(), raw[done : match.start()]))
                self._pieces.append((*match.span(), syntax.shown(match)))
                done = match.end()
            self._pieces.append((done, end, raw[done:end]))
        self._pieces = [piece for piece in self._pieces if piece[2]]
        self._starts = [0]
        for _, _, shown in self._pieces:
            self._starts.append(self._starts[-1] + len(shown))
        self.text = "".join([shown for _, _, shown in self._pieces])

    def place(self, position: int) -> tuple[int, int]:
        """Where a character of the text starts and ends in the file."""
        if self.text[position] in (GAP, WALL):
            raise UnplacedError
        number = bisect_right(self._starts, position) - 1
        start, end, shown = self._pieces[number]
        if len(shown) == 1:
            return start, end
        if len(shown) != end - start:
            raise UnplacedError
        start += position - self._starts[number]
        return start, start + 1

    def edits(self, old: str, letters: Sequence[Edit], position: int = 0) -> list[Edit]:
        """The file's edits for those of `old`'s letters.

        The view has `old` at `position`, though perhaps with other white space.
        """
        becomes = {letter.start: letter.text for letter in letters}
        edits = []
        for at, character in enumerate(old[: letters[-1].end] if letters else ""):
            spaces = position
            while self.text[position : position + 1].isspace():
                position += 1
            if character.isspace():
                matched = range(spaces, position)
            else:
                found = self.text[position : position + 1]
                if found != character and (found, character) != ("\u00ad", "-"):
                    raise UnplacedError
                matched = range(position, position := position + 1)
            if at in becomes:
                if not matched:
                    raise UnplacedError
                first, *others = map(self.place, matched)
                edits.append(Edit(*first, self._syntax.escaped(becomes[at])))
                edits += [Edit(*other, "") for other in others]
        return edits
