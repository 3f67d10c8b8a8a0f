"""A glossary in CSV or TSV: each row's definition is a context of its term."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.io.sources import Record, Source

_HEADERS = {
    "term": r"(term[eo]?|término|word|name|title|entry|headword|concept|begriff)s?",
    "definition": r"(d[eé]fini[tcz]i[oó]ne?|description|meaning|explanation|gloss|text)s?",
    "aliases": r"alias(es)?|synonyms?|variants?",
    "url": r"url|link",
}
_DELIMITERS = "\t;,|"
_OPENING_ROWS = 20  # where the header and the delimiter are looked for

Row = tuple[int, list[str]]  # a line number and its cells


def records(source: Source) -> Iterator[Record]:
    text = source.read_text()
    try:
        delimiter = max(_DELIMITERS, key=partial(_regularity, text))
        rows = _all_rows(text, delimiter)
    except csv.Error as error:
        raise InputError(source.name, f"is not valid CSV ({error}). Check its quotes") from error
    columns, rows = _columns(source.name, rows)
    for line, cells in rows:
        fields = {name: cells[column] for name, column in columns.items() if column < len(cells)}
        if fields.get("term") and re.search(r"\w", "".join(cells)) and not _is_header(cells):
            parse = partial(_entry, source.name, fields)
            yield Record(parse, sum(map(len, cells)), f"line {line}")


def _all_rows(text: str, delimiter: str) -> list[Row]:
    try:
        return list(_rows(text, delimiter, strict=True))
    except csv.Error:
        if delimiter != "\t":
            raise
        return list(_rows(text, delimiter, quoting=csv.QUOTE_NONE))  # only spreadsheets quote TSV


def _rows(text: str, delimiter: str, **dialect: Any) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)
    for cells in reader:
        if any(cells := [cell.strip() for cell in cells]):
            yield reader.line_num, cells


def _regularity(text: str, delimiter: str) -> tuple[bool, int]:
    """Whether the delimiter gives a header, and how many opening rows it cuts alike."""
    rows = [cells for _, cells in islice(_rows(text[:100_000], delimiter), _OPENING_ROWS)]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return any(map(_is_header, rows)), max(widths.values(), default=0)


def _named_columns(cells: list[str]) -> dict[str, int]:
    return {
        name: column
        for column, cell in reversed(list(enumerate(cells)))
        for name, pattern in _HEADERS.items()
        if re.fullmatch(pattern, cell, re.IGNORECASE)
    }


def _is_header(cells: list[str]) -> bool:
    return {"term", "definition"} <= _named_columns(cells).keys()


def _columns(source: str, rows: list[Row]) -> tuple[dict[str, int], list[Row]]:
    """Where each field is, and the rows of entries. With no header there must be two columns."""
    for number, (_, cells) in enumerate(rows[:_OPENING_ROWS]):
        if _is_header(cells):
            if line := next((line for line, row in rows if any(row[len(cells) :])), None):
                raise InputError(
                    source,
                    f"line {line} has more cells than the header. "
                    "Put quotes around a cell that holds the separator",
                )
            return _named_columns(cells), rows[number + 1 :]
    filled = sorted({column for _, cells in rows for column, cell in enumerate(cells) if cell})
    if len(filled) != 2:
        raise InputError(
            source,
            f"is not a glossary: it has {len(filled)} column(s) and no header that names them. "
            'Give it two columns, or a first row with "term" and "definition"',
        )
    columns = dict(zip(("term", "definition"), filled, strict=True))
    first = rows[0][1]
    named = _named_columns(first)
    if "term" in named and len(named) == 2:  # such as a term and its synonyms
        return named, rows[1:]
    is_header = named.get("definition") == filled[1] or "term" in map(str.lower, first)
    return columns, rows[is_header:]


def _entry(source: str, fields: dict[str, str]) -> Document:
    term = unicodedata.normalize("NFC", " ".join(fields["term"].split()))
    aliases = map(str.strip, re.split(r"[;,|\n]", fields.get("aliases", "")))
    return Document(
        source,
        fields.get("definition", ""),
        title=term,
        url=fields.get("url") or None,
        label=term,
        aliases=tuple(filter(None, aliases)),
    )
