"""Whisper's JSON, as it, its API, WhisperX, whisper-timestamped and whisper.cpp write it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from glossator.document import Document, RecognisedWord
from glossator.readers.io.shaped_json import read_shaped, string
from glossator.readers.io.sources import Source
from glossator.readers.recognised import Transcript, number, share

_FURTHEST_SKIP = 40  # characters between one timed word and the next


def parse(source: Source) -> Document:
    """A line of text for each segment."""
    shape = 'a Whisper transcript, which has "segments", each with "text"'
    return read_shaped(source.name, source.read_text(), partial(_document, source.name), shape)


def _document(source: str, fields: Any) -> Document:
    segments = fields["transcription"] if "transcription" in fields else fields.get("segments")
    if segments is None:  # the API leaves them out when asked for words alone
        segments = [{"text": fields["text"], "words": fields.get("words")}]
    segments = [segment for segment in segments if string(segment["text"])]
    transcript = Transcript()
    for segment in segments:
        transcript.add(segment["text"], time=_time(segment))
        transcript.end_line()
    language = fields.get("language") or fields.get("result", {}).get("language")
    document = transcript.document(source, language)
    text = document.text
    words = list(_locate(fields.get("words") or [], text, 0, len(text)))
    if not words:
        for segment, line in zip(segments, document.words, strict=True):
            words += list(_locate(segment.get("words") or [], text, line.start, line.end)) or [line]
    return replace(document, words=tuple(words))


def _locate(words: Any, text: str, position: int, end: int) -> Iterator[RecognisedWord]:
    """Find the words in the text, which alone has the right spacing and punctuation."""
    for word in words:
        spoken = word.get("word", word.get("text")).strip()
        start = text.find(spoken, position, min(end, position + len(spoken) + _FURTHEST_SKIP))
        if spoken and start >= 0:
            position = start + len(spoken)
            confidence = word.get("probability", word.get("confidence", word.get("score")))
            yield RecognisedWord(start, position, share(confidence), time=_time(word))


def _time(fields: Any) -> tuple[float, float] | None:
    offsets = fields.get("offsets")  # whisper.cpp counts milliseconds
    times = (
        (offsets["from"], offsets["to"]) if offsets else (fields.get("start"), fields.get("end"))
    )
    start, end = map(number, times)
    unit = 1000 if offsets else 1
    return None if start is None or end is None else (start / unit, end / unit)
