"""Whisper's JSON, as it, its API, WhisperX, whisper-timestamped and whisper.cpp write it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from glossator.document import Document, RecognisedWord
from glossator.readers.io.shaped_json import read_shaped, string
from glossator.readers.io.sources import Source
from glossator.readers.recognised import Transcript, number, share

_FURTHEST_SKIP = 40  # characters between one timed word and the next
_SPACE = re.compile(r"\s")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")  # Thai, Lao, Japanese and Chinese

Path = tuple[str | int, ...]  # keys and indices, from the top of the JSON


class Entry(NamedTuple):
    """An object of the JSON that holds a stretch of the text: a segment, a word or a token."""

    path: Path
    word: RecognisedWord


class Entries(NamedTuple):
    document: Document
    segments: list[Entry]
    words: list[list[Entry]]  # each list of words; WhisperX has them all a second time
    tokens: list[Entry]  # whisper.cpp's


def parse(source: Source) -> Document:
    """A line of text for each segment."""
    return transcribe(source).document


def transcribe(source: Source) -> Entries:
    shape = 'a Whisper transcript, which has "segments", each with "text"'
    source = source.loaded()
    content_type = content_type_of(source.read_bytes(), source.content_type)
    text = replace(source, content_type=content_type).read_text()
    return read_shaped(source.name, text, partial(_entries, source.name), shape)


def content_type_of(content: bytes, stated: str | None) -> str | None:
    """whisper.cpp writes UTF-8, but its tokens cut so many characters that it looks otherwise."""
    return "application/json; charset=utf-8" if b'"transcription"' in content else stated


def _entries(source: str, fields: Any) -> Entries:
    transcript = _segments(fields)
    document = transcript.document(source)
    text, whole = document.text, RecognisedWord(0, len(document.text))
    segments, words, tokens, recognised = [], [], [], []
    for (path, segment), line in zip(transcript.origins, document.words, strict=True):
        segments.append(Entry(path, line))
        own_words = list(_locate(segment, path, "words", text, line))
        own_tokens = list(_locate(segment, path, "tokens", text, line))
        words.append(own_words)
        tokens += own_tokens
        recognised += [entry.word for entry in own_words or own_tokens] or [line]
    if segments and segments[0].path:
        words.append(list(_locate(fields, (), "word_segments", text, whole)))
        words.append(list(_locate(fields, (), "words", text, whole)))
        recognised = [entry.word for entry in words[-1]] or recognised
    if "transcription" in fields:
        recognised = _whole_words(recognised, text)
    return Entries(replace(document, words=tuple(recognised)), segments, words, tokens)


def _segments(fields: Any) -> Transcript[tuple[Path, Any]]:
    key = "transcription" if "transcription" in fields else "segments"
    segments: list[tuple[Path, Any]] = [((), fields)]  # the API, asked for words alone
    if fields.get(key) is not None:
        segments = [((key, position), segment) for position, segment in enumerate(fields[key])]
    # Asked for short segments, whisper.cpp cuts inside words. A new word opens with a space.
    spaced = sum(segment["text"].startswith(" ") for _, segment in segments)
    cuts_words = key == "transcription" and 4 * spaced >= len(segments)
    transcript: Transcript[tuple[Path, Any]] = Transcript()
    previous = " "
    for path, segment in segments:
        if cuts_words and previous[-1].strip() and segment["text"][:1].strip():
            transcript.continue_word()
        transcript.add(string(segment["text"]), (path, segment), time=_time(segment))
        transcript.end_line()
        previous = segment["text"] or previous
    # A translation is into English, while the file names the language that was spoken.
    is_translated = fields.get("params", {}).get("translate") or fields.get("task") == "translate"
    spoken = fields.get("language") or fields.get("result", {}).get("language")
    transcript.language = "en" if is_translated else spoken
    return transcript


def _locate(holder: Any, path: Path, key: str, text: str, line: RecognisedWord) -> Iterator[Entry]:
    """Find the words in the text, which alone has the right spacing and punctuation."""
    position = line.start
    for count, word in enumerate(holder.get(key) or ()):
        if key == "tokens" and not isinstance(word, dict):
            return  # bare numbers
        # A token may hold a part of a character at either end.
        spoken = word.get("word", word.get("text")).strip().strip("\ufffd")
        start = text.find(spoken, position, min(line.end, position + len(spoken) + _FURTHEST_SKIP))
        if spoken and start >= 0:
            position = start + len(spoken)
            names = ("probability", "confidence", "score", "p")
            confidence = share(next((word[name] for name in names if name in word), None))
            found = RecognisedWord(start, position, confidence, time=_time(word))
            yield Entry((*path, key, count), found)


def _whole_words(pieces: list[RecognisedWord], text: str) -> list[RecognisedWord]:
    """Pieces with no space between make one word, which is as sure as the least sure of them."""
    words: list[RecognisedWord] = []
    for piece in pieces:
        last = words[-1] if words else None
        if (
            not last
            or _SPACE.search(text, last.end, piece.start)
            or _UNSPACED.match(text, piece.start)
        ):
            words.append(piece)
            continue
        known = [value for value in (last.confidence, piece.confidence) if value is not None]
        time = (last.time[0], piece.time[1]) if last.time and piece.time else last.time
        words[-1] = last._replace(end=piece.end, confidence=min(known, default=None), time=time)
    return words


def _time(fields: Any) -> tuple[float, float] | None:
    offsets = fields.get("offsets")  # whisper.cpp counts milliseconds
    times = (
        (offsets["from"], offsets["to"]) if offsets else (fields.get("start"), fields.get("end"))
    )
    start, end = map(number, times)
    unit = 1000 if offsets else 1
    return None if start is None or end is None else (start / unit, end / unit)
