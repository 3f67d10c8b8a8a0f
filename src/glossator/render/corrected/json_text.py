"""Where each value stands in a JSON text, so that one can be edited and the layout stay."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from glossator.render.corrected.edits import Edit
from glossator.render.corrected.view import Syntax, View

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[\s,:\ufeff]*")
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_SHORT_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}


def _unescaped(match: re.Match[str]) -> str:
    letter = match[0][1]
    return json.loads(f'"{match[0]}"') if letter == "u" else _SHORT_ESCAPES.get(letter, letter)


def string_syntax(raw: str) -> Syntax:
    """A file that escapes all but ASCII goes on doing so."""
    encode = json.JSONEncoder(ensure_ascii=raw.isascii()).encode
    return Syntax(_ESCAPE, _unescaped, lambda text: encode(text)[1:-1])


class Value:
    """The first value at or after `position`. The text is known to be sound JSON."""

    def __init__(self, raw: str, position: int = 0) -> None:
        self.raw, self.start = raw, _next(raw, position)
        self.value, self.end = _DECODER.raw_decode(raw, self.start)

    @cached_property
    def members(self) -> dict[Any, Value]:
        """An object's by key, or an array's by index."""
        values, position = [], self.start + 1
        while self.raw[_next(self.raw, position)] not in "]}":
            values.append(Value(self.raw, position))
            position = values[-1].end
        if isinstance(self.value, list):
            return dict(enumerate(values))
        return {key.value: value for key, value in zip(values[::2], values[1::2], strict=True)}

    def at(self, path: Iterable[str | int]) -> Value:
        value = self
        for step in path:
            value = value.members[step]
        return value

    @property
    def inside(self) -> tuple[int, int]:
        """Of a string: what lies between its quotes."""
        return self.start + 1, self.end - 1

    def view(self, syntax: Syntax) -> View:
        return View(self.raw, syntax, [self.inside])

    def replaced(self, text: str) -> Edit:
        return Edit(self.start, self.end, text)


def _next(raw: str, position: int) -> int:
    between = _BETWEEN.match(raw, position)
    return between.end() if between else position
