"""A source cut into what a worker corrects: the whole file, or each line of JSON Lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from glossator.errors import InputError
from glossator.readers.documents.jsonl import parse_line
from glossator.readers.formats import format_of, is_archive
from glossator.readers.io.addresses import is_web
from glossator.readers.io.sources import UNKNOWN_SIZE, Record, Source
from glossator.render.corrected.change_list import Listed
from glossator.render.corrected.formats import NAMES, WRITABLE
from glossator.render.corrected.jsonl import StoredLine, stored_lines

# Boxes and times make up most of these files, so their bytes count for less.
_WORDY_FORMATS, _BYTES_PER_BYTE_OF_TEXT = ("alto", "hocr", "page_xml", "whisper"), 8
# A pipe has no ending. Front matter or a fence shows Markdown, whose code must stay.
_MARKDOWN_SIGN = re.compile(r"\A---\r?\n[\w-]+:|^[ \t>]*+(?:```|~~~)[\w+-]*+\r?$", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class Part(Record):
    """With neither a file nor a line, it stands for a source that failed or was passed over."""

    place: tuple[int, int]  # the source's number, and the line's
    file: tuple[Source, str] | None = None  # with its format
    line: StoredLine | None = None
    listed: Sequence[Listed] = ()  # its rows in the list that is being applied
    error: InputError | None = None


def parts_of(source: Source, number: int, listed: Sequence[Listed]) -> Iterator[Part]:
    """If the source breaks off, the last part says why."""
    name, place = source.name, (number, 0)
    try:
        if is_web(name) and not is_archive(source):
            source = source.loaded()
        kind = format_of(source)
        if kind == "plain" and not source.suffix and _MARKDOWN_SIGN.search(source.head()):
            kind = "markdown"
        if kind == "jsonl":
            yield from _lines(source, number, listed)
        elif kind in WRITABLE:
            size = (None if is_web(name) else source.status().size) or UNKNOWN_SIZE
            size //= _BYTES_PER_BYTE_OF_TEXT if kind in _WORDY_FORMATS else 1
            yield Part(
                _unparsed, size, source=name, place=place, file=(source, kind), listed=listed
            )
        elif source.is_listed:
            yield Part(_unparsed, 0, source=name, place=place, passed_over="file of another kind")
        else:
            raise InputError(
                name,
                f"can't be written back in its own format; correct takes {NAMES}. "
                "Convert it first, as `glossator read --format jsonl` does",
            )
    except InputError as error:
        yield Part(_unparsed, 0, source=name, place=place, error=error)


def _lines(source: Source, number: int, listed: Sequence[Listed]) -> Iterator[Part]:
    by_line: dict[str, list[Listed]] = {}
    by_id: dict[str, list[Listed]] = {}
    for row in listed:
        (by_line if row.record else by_id).setdefault(row.record or row.id, []).append(row)
    for count, line in enumerate(stored_lines(source), 1):
        rows = by_line.pop(locator := f"line {count}", [])
        if by_id:
            with suppress(InputError):  # the worker reports it
                id = parse_line(source.name, line.text).id
                rows += by_id.pop("" if id is None else str(id), [])
        place = number, count
        yield Part(
            _unparsed, len(line.text), locator, source.name, place=place, line=line, listed=rows
        )
    for missing, (row, *_) in (by_line | by_id).items():
        cause = f"has no record {missing!r}, which row {row.row} of the list names"
        raise InputError(source.name, f"{cause}; apply it to the file that it was made from")


def _unparsed() -> None:
    """A part's document comes from its writer, which also keeps where each word stands."""
