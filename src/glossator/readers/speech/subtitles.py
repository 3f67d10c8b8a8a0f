"""SubRip and WebVTT: a line of text for each cue, with the cue's time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from itertools import compress, pairwise

from glossator.document import Document, Span
from glossator.errors import InputError
from glossator.readers.io.sources import Source
from glossator.readers.recognised import Transcript

MARKUP = re.compile(
    r"<rt>[^<\r\n]*+|</?(?:[biucv]|font|lang|ruby|rt)(?:[ .][^<>]*+)?>|<[0-9:.]++>|\{\\[^{}]*+\}"
    r"|\[SPEAKER_\d++\]:",  # WhisperX's label
    re.IGNORECASE,
)
_TIME = r"(?:[0-9]{1,4}:)?[0-9]{1,2}:[0-9]{1,2}(?:[.,][0-9]{1,3})?"
_TIMING = re.compile(rf"[ \t]*+({_TIME})[ \t]*+-->[ \t]*+({_TIME})")
_LANGUAGE = re.compile(r"^Language: *+(\S+)", re.MULTILINE)
_HIGHLIGHT = re.compile(r"<(?:u|font)\b", re.IGNORECASE)
_MOST_ROLLED_LINES = 4  # as in broadcast captions
_LONGEST_PAUSE = 0.25  # seconds between two cues that show one line without a break


@dataclass
class Line:
    text: str
    copies: list[Span]  # where the file has it: captions that roll or highlight repeat a line


@dataclass
class _Cue:
    start: float
    end: float
    lines: list[Line]
    marked_up: str


def parse(source: Source) -> Document:
    return transcribe(source).document(source.name)


def is_webvtt(text: str) -> bool:
    return text.lstrip()[:6].upper() == "WEBVTT"


def transcribe(source: Source) -> Transcript[list[Line]]:
    """A cue's origin is the lines that it adds to the text."""
    text = source.read_text()
    cues = list(_cues(text))
    if not cues and not is_webvtt(text):
        raise InputError(
            source.name, 'has no subtitles: no line is like "00:00:01,000 --> 00:00:04,000"'
        )
    transcript: Transcript[list[Line]] = Transcript()
    for cue in _unrolled(_unhighlighted(cues)):
        spoken = " ".join(line.text for line in cue.lines)
        transcript.add(spoken, cue.lines, time=(cue.start, cue.end))
        transcript.end_line()
    language = _LANGUAGE.search(text.partition("-->")[0].replace("\r", "\n"))
    transcript.language = language[1] if language else None
    return transcript


def _cues(text: str) -> Iterator[_Cue]:
    rows, is_vtt = text.splitlines(), is_webvtt(text)
    starts = [0]
    for row in text.splitlines(keepends=True):
        starts.append(starts[-1] + len(row))
    timings = {n: match for n, row in enumerate(rows) if (match := _TIMING.match(row))}
    for first, end in pairwise([*timings, len(rows)]):
        body = [n for n in range(first + 1, end) if rows[n].strip()]
        if is_vtt:  # after the first empty line come notes, styles and the next cue's name
            empty = next((n for n in range(first + 1, end) if not rows[n]), end)
            body = [n for n in body if n < empty]
        elif body and end < len(rows) and rows[body[-1]].strip().isdigit():
            body.pop()  # the next cue's number
        lines = [
            Line(spoken, [Span(starts[n], starts[n] + len(rows[n]))])
            for n in body
            if (spoken := _spoken(rows[n], is_vtt))
        ]
        start, stop = map(_seconds, timings[first].groups())
        yield _Cue(start, stop, lines, "\n".join(rows[n] for n in body))


def _spoken(row: str, is_vtt: bool) -> str:
    plain = MARKUP.sub("", row)
    return " ".join((unescape(plain) if is_vtt else plain).split())


def _unhighlighted(cues: list[_Cue]) -> list[_Cue]:
    """Cues that show the same words, and only move a highlight over them, become one."""
    kept = cues[:1]
    for previous, cue in pairwise(cues):
        is_same = [line.text for line in cue.lines] == [line.text for line in previous.lines]
        is_moved = cue.marked_up != previous.marked_up and _follows(previous, cue)
        if is_same and is_moved and _HIGHLIGHT.search(previous.marked_up + cue.marked_up):
            kept[-1].end = cue.end
            for line, copy in zip(kept[-1].lines, cue.lines, strict=True):
                line.copies += copy.copies
        else:
            kept.append(cue)
    return kept


def _unrolled(cues: list[_Cue]) -> list[_Cue]:
    """Live and automatic captions roll: a cue first repeats the last lines of the one before.

    People repeat themselves too, so most cues must do it, and some must go on to a new line.
    """
    cues = [cue for cue in cues if cue.lines]
    overlaps = [_overlap(previous.lines, cue.lines) for previous, cue in pairwise(cues)]
    repeating = list(compress(cues[1:], overlaps))
    has_word_times = any("<c>" in cue.marked_up for cue in cues)
    goes_on = has_word_times or any(len(cue.lines) > 1 for cue in repeating)
    if 2 * len(repeating) < len(cues) or not goes_on:
        return cues
    spoken = cues[0].lines.copy()
    for cue, overlap in zip(cues[1:], overlaps, strict=True):
        for line in spoken[len(spoken) - overlap :]:
            line.copies += cue.lines.pop(0).copies
        spoken += cue.lines
    return cues


def _overlap(earlier: list[Line], later: list[Line]) -> int:
    """How many lines end the earlier cue and also open the later one."""
    ending = [line.text for line in earlier[-_MOST_ROLLED_LINES:]]
    opening = [line.text for line in later]
    return next((n for n in range(len(ending), 0, -1) if ending[-n:] == opening[:n]), 0)


def _follows(previous: _Cue, cue: _Cue) -> bool:
    return cue.start - previous.end <= _LONGEST_PAUSE


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**power for power, part in enumerate(parts)), 3)
