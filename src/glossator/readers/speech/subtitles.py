"""SubRip and WebVTT: a line of text for each cue, with the cue's time."""

from __future__ import annotations

import re
from html import unescape

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.io.sources import Source
from glossator.readers.recognised import Transcript

_TIME = r"(?:[0-9]{1,4}:)?[0-9]{1,2}:[0-9]{1,2}(?:[.,][0-9]{1,3})?"
_TIMING = re.compile(rf"^[ \t]*+({_TIME})[ \t]*+-->[ \t]*+({_TIME}).*", re.MULTILINE)
_MARKUP = re.compile(
    r"<rt>[^<]*+|</?(?:[biucv]|font|lang|ruby|rt)(?:[ .][^<>]*+)?>|<[0-9:.]++>|\{\\[^{}]*+\}",
    re.IGNORECASE,
)
_LANGUAGE = re.compile(r"^Language: *+(\S+)", re.MULTILINE)


def parse(source: Source) -> Document:
    header, *cues = _TIMING.split("\n".join(source.read_text().splitlines()))
    is_webvtt = header.lstrip().upper().startswith("WEBVTT")
    if not cues and not is_webvtt:
        raise InputError(
            source.name, 'has no subtitles: no line is like "00:00:01,000 --> 00:00:04,000"'
        )
    transcript, previous = Transcript(), ""
    # Automatic captions roll: each cue first repeats the last line of the one before.
    is_rolling = "Kind: captions" in header and any("<c>" in body for body in cues)
    for number, (start, end, body) in enumerate(zip(*[iter(cues)] * 3, strict=True), 1):
        spoken = _spoken(body, is_webvtt, is_last=3 * number == len(cues))
        lines = [" ".join(line.split()) for line in spoken.split("\n") if line.strip()]
        new = lines[1:] if is_rolling and lines[:1] == [previous] else lines
        previous = lines[-1] if lines else previous
        transcript.add(" ".join(new), time=(_seconds(start), _seconds(end)))
        transcript.end_line()
    language = _LANGUAGE.search(header)
    return transcript.document(source.name, language[1] if language else None)


def _spoken(body: str, is_webvtt: bool, is_last: bool) -> str:
    """The words in what lies between two timing lines."""
    if is_webvtt:  # after the first blank line come notes, styles and the next cue's name
        return unescape(_MARKUP.sub("", body.partition("\n\n")[0]))
    text, _, last_line = body.rstrip().rpartition("\n")
    has_next_number = not is_last and last_line.strip().isdigit()
    return _MARKUP.sub("", text if has_next_number else body)


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**power for power, part in enumerate(parts)), 3)
