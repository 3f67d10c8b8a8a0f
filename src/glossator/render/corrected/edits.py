"""Changes to a document's text, broken down to letters, and edits to the file that holds it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from glossator.explain.repair.changes import Change

_BREAK = re.compile(r"(\s*[\n\t]\s*)")  # between lines, cues, blocks or cells
_SPACE = re.compile(r"\s")
_LINE_END_HYPHENS = ("-", "¬", "⸗", "\u00ad")


class UnplacedError(Exception):
    """The file has no place where the change could be written."""


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, new in sorted(edits):
        if start < done:
            raise UnplacedError
        pieces += text[done:start], new
        done = end
    return "".join([*pieces, text[done:]])


def edits_of(changes: Iterable[Change]) -> list[Edit]:
    return [Edit(change.start, change.end, change.reading) for change in changes]


def mover(edits: Sequence[Edit]) -> Callable[[int], int]:
    """Gives the offset that an offset becomes. The edits are in order, and it is inside none."""
    ends = [edit.end for edit in edits]
    shifts = [0, *accumulate(len(text) - (end - start) for start, end, text in edits)]
    return lambda offset: offset + shifts[bisect_right(ends, offset)]


def aligned(old: str, new: str) -> list[str]:
    """What each character of `old` becomes. An added letter goes with one of its own word."""
    if new and not old:
        raise UnplacedError
    before, letters, after = [""] * len(old), list(old), [""] * len(old)
    for step in Levenshtein.editops(_SPACE.sub(" ", old), _SPACE.sub(" ", new)):
        at, source = step.src_pos, step.dest_pos
        if step.tag != "insert":
            letters[at] = new[source] if step.tag == "replace" else ""
        elif at == len(old) or (at and not old[at - 1].isspace()):
            after[at - 1] += new[source]
        else:
            before[at] += new[source]
    return list(map("".join, zip(before, letters, after, strict=True)))


class Letters:
    """Changes as edits of one character each, so that whatever lies between them can stay."""

    def __init__(self, text: str, changes: Iterable[Change]) -> None:
        self.text = text
        self.edits = [edit for change in changes for edit in _letter_edits(change)]
        self._starts = [edit.start for edit in self.edits]

    def within(self, start: int, end: int) -> list[Edit]:
        """The edits of a stretch, counted from its start."""
        inside = self.edits[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        return [Edit(edit.start - start, edit.end - start, edit.text) for edit in inside]

    def corrected(self, start: int, end: int) -> str:
        return edited(self.text[start:end], self.within(start, end))


def letter_edits(old: str, new: str, start: int = 0) -> list[Edit]:
    pairs = enumerate(zip(old, aligned(old, new), strict=True), start)
    return [Edit(at, at + 1, becomes) for at, (was, becomes) in pairs if becomes != was]


def _letter_edits(change: Change) -> list[Edit]:
    """Line by line, if the reading has the same lines, so that no letter crosses to another."""
    old, new = _BREAK.split(change.text), _BREAK.split(change.reading)
    if len(old) != len(new):
        old, new = [change.text], [change.reading]
    starts = accumulate(map(len, old), initial=change.start)
    return [edit for line in zip(old, new, starts, strict=False) for edit in letter_edits(*line)]


def on_same_lines(change: Change, keeps_words_whole: bool) -> Change:
    """The change with the line breaks, and the hyphens before them, that its text has.

    A printed word may go on in the next line. A spoken one stays in the cue where it begins.
    """
    lines, read = _BREAK.split(change.text), _BREAK.split(change.reading)
    if len(read) == len(lines):
        read[1::2] = lines[1::2]
        return change._replace(reading="".join(read))
    reading = " ".join(read[::2])
    lengths = list(accumulate(map(len, aligned(change.text, reading)), initial=0))
    pieces: list[str] = []
    done = 0
    for gap in _BREAK.finditer(change.text):
        cut, last = max(done, lengths[gap.start()]), change.text[: gap.start()][-1:]
        hyphen = last if last in _LINE_END_HYPHENS else ""
        if keeps_words_whole and not hyphen and reading[done:cut][-1:].strip():
            cut = (reading + " ").index(" ", cut)
        pieces += reading[done:cut].rstrip().removesuffix(hyphen), hyphen, gap[0]
        done = len(reading) - len(reading[cut:].lstrip())
    return change._replace(reading="".join([*pieces, reading[done:]]))
