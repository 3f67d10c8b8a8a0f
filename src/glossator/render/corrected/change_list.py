"""The list of changes: a CSV file, which a person can edit and hand back."""

from __future__ import annotations

import csv
import io
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from glossator.document import Document, RecognisedWord
from glossator.errors import InputError
from glossator.explain.repair.changes import Change
from glossator.readers.io.sources import Location, find_sources

COLUMNS = (
    *("source", "record", "id", "start", "end"),
    *("before", "text", "reading", "after", "probability", "place"),
)
_NEEDED = ("source", "start", "end", "text", "reading")
_CONTEXT = 40  # characters
_GUARDED = tuple("=+-@'\t\r\n")  # a spreadsheet would run a cell that opens with one as a formula
_DELIMITERS = ",;\t"


class Listed(NamedTuple):
    """A row of the list."""

    row: int  # as a spreadsheet numbers it
    source: str
    record: str
    id: str
    change: Change


def rows_of(document: Document, record: str | None, changes: Iterable[Change]) -> list[list[str]]:
    text, rows = document.text, []
    starts = [word.start for word in document.words]
    origin = [document.source, record or "", "" if document.id is None else str(document.id)]
    line, counted = 1, 0
    for start, end, old, reading, probability in changes:
        line, counted = line + text.count("\n", counted, start), start
        word = document.words[max(0, bisect_right(starts, start) - 1)] if starts else None
        is_file = not (word or record or document.passages or document.tables)
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        cells = [re.sub(r"\s+", " ", before), old, reading, re.sub(r"\s+", " ", after)]
        place = _place(word) if word else f"line {line}" if is_file else ""
        rows.append([*origin, str(start), str(end), *cells, f"{probability:.3f}", place])
    return rows


def csv_lines(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    lines = io.StringIO()
    guarded = ([f"'{cell}" if cell.startswith(_GUARDED) else cell for cell in row] for row in rows)
    # Quoted, a cell stays whole in a spreadsheet that cuts at another delimiter.
    csv.writer(lines, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(guarded)
    return lines.getvalue()


def read_changes(location: Location) -> list[Listed]:
    """The rows of a list, as we wrote it or as a spreadsheet saved it."""
    source = next(find_sources([location]))
    try:
        rows = _named_rows(source.read_text())
        return [_listed(number, cells) for number, cells in rows]
    except (ValueError, csv.Error) as error:
        raise InputError(source.name, str(error)) from error


def rows_by_source(rows: Iterable[Listed], names: Sequence[str]) -> dict[str, list[Listed]]:
    """Each input's rows. The list may have been made in another folder, or from a pipe."""
    listed: dict[str, list[Listed]] = {}
    for row in rows:
        listed.setdefault(row.source, []).append(row)
    if len(listed) == len(names) == 1:
        return {names[0]: listed.popitem()[1]}
    found = {name: listed.pop(name) for name in names if name in listed}
    endings: dict[tuple[str, ...], list[str]] = {}
    whole: dict[tuple[str, ...], list[str]] = {}
    for name in (name for name in names if name not in found):
        whole.setdefault(parts := _parts(name), []).append(name)
        for start in range(len(parts)):
            endings.setdefault(parts[start:], []).append(name)
    claims: dict[str, list[str]] = {}
    for source in listed:
        parts = _parts(source)
        shorter = (whole[parts[n:]] for n in range(len(parts)) if parts[n:] in whole)
        if len(candidates := endings.get(parts) or next(shorter, [])) == 1:
            claims.setdefault(candidates[0], []).append(source)
    return found | {name: listed[each[0]] for name, each in claims.items() if len(each) == 1}


def checked_changes(document: Document, rows: Iterable[Listed]) -> list[Change]:
    """The rows' changes, in order, if they fit the text."""
    changes: list[Change] = []
    for row in sorted(rows, key=lambda row: row.change):
        start, end, old, *_ = row.change
        found = document.text[start:end]
        # Spreadsheets and editors rewrite the line ends inside a cell.
        if end > len(document.text) or found.replace("\r", "") != old.replace("\r", ""):
            cause = f"has {found!r} at {start}, where row {row.row} of the list expects {old!r}"
            raise InputError(
                document.source, f"{cause}; apply it to the file that it was made from"
            )
        if changes and start < changes[-1].end:
            cause = f"row {row.row} of the list overlaps another; delete one of them"
            raise InputError(document.source, cause)
        reading = row.change.reading.replace("\r\n", "\n")
        reading = reading.replace("\n", "\r\n") if "\r\n" in found else reading
        changes.append(row.change._replace(text=found, reading=reading))
    return changes


def _place(word: RecognisedWord) -> str:
    if word.time:
        minutes, seconds = divmod(int(word.time[0]), 60)
        return f"at {minutes // 60}:{minutes % 60:02}:{seconds:02}"
    corner = word.box and f"x {word.box[0]:g}, y {word.box[1]:g}"
    return ", ".join(filter(None, (word.page and f"page {word.page}", corner)))  # type: ignore[arg-type]


def _parts(name: str) -> tuple[str, ...]:
    return PurePosixPath(name.replace("\\", "/")).parts


def _named_rows(text: str) -> list[tuple[int, dict[str, str]]]:
    for delimiter in _DELIMITERS:
        rows = enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), 1)
        for _, cells in rows:
            header = [cell.strip().lower() for cell in cells]
            if set(header).issuperset(_NEEDED):
                return [
                    (number, dict(zip(header, cells, strict=False)))
                    for number, cells in rows
                    if "".join(cells).strip()
                ]
    columns = ", ".join(_NEEDED)
    raise ValueError(f"has no row that names the columns {columns}; make a list with --changes")


def _listed(number: int, row: dict[str, str]) -> Listed:
    if missing := [name for name in _NEEDED if name not in row]:
        raise ValueError(f"row {number} has no {missing[0]}; mend the row, or delete it")
    cells = {
        name: cell[1:] if cell[:1] == "'" and cell[1:].startswith(_GUARDED) else cell
        for name, cell in row.items()
    }
    offsets = [re.fullmatch(r"\s*(\d+)(?:[.,]0)?\s*", cells[name]) for name in ("start", "end")]
    start, end = (int(offset[1]) if offset else -1 for offset in offsets)
    if not 0 <= start < end:
        raise ValueError(f"row {number} needs a whole-number start, and an end after it")
    change = Change(start, end, cells["text"], cells["reading"], 1.0)
    source, record, id = (cells.get(name, "").strip() for name in ("source", "record", "id"))
    return Listed(number, source, record, id, change)
