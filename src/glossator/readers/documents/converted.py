"""What the formats share that are turned into plain HTML and read from that."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from html import escape
from pathlib import PurePath
from typing import NamedTuple

from glossator.document import Document
from glossator.errors import GlossatorError, InputError, MissingExtraError
from glossator.readers.html.page import parse_html
from glossator.readers.io.sources import Source
from glossator.readers.io.streams import COMPRESSED_SUFFIXES, AccessError

DEEPEST_HEADING = 6
ENCRYPTED = "is encrypted; open it with its password and save a copy that has none"


class MissingConverterError(AccessError, MissingExtraError):
    """An input needs an extra. That costs only this input, and a rerun tries it again."""


class Cell(NamedTuple):
    markup: str
    columns: int = 1
    rows: int = 1


@contextmanager
def needing_extra(source: Source) -> Iterator[None]:
    """Make a missing extra the fault of this source alone."""
    try:
        yield
    except MissingExtraError as error:
        raise MissingConverterError(source.name, f"can't be read, as {error}") from error


@contextmanager
def converting(source: Source, kind: str) -> Iterator[None]:
    """Turn whatever a converter raises on a bad file into an `InputError`."""
    try:
        yield
    except (GlossatorError, MemoryError):
        raise
    except Exception as error:
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        cause = f"is damaged, or is no {kind} ({reason}); fetch or save it again"
        raise InputError(source.name, cause) from error


def read_converted(
    body: str, source: str, title: str | None = None, language: str | None = None
) -> Document:
    """The document in `body`. With no title given, it takes its first heading or its name."""
    head = f'<html lang="{escape(language or "")}"><title>{escape(title or "")}</title><body>'
    document = parse_html(head + body, source)
    if document.title or source == "-" or source.startswith("<"):
        return document
    path = PurePath(source)
    name = PurePath(path.stem).stem if path.suffix.lower() in COMPRESSED_SUFFIXES else path.stem
    tables = tuple(replace(table, title=name) for table in document.tables)
    return replace(document, title=name, tables=tables)


def place(page: int | None, box: Sequence[float] | None = None) -> str:
    """The attributes from which the HTML reader takes a block's page and a table's box."""
    attributes = f' data-glossator-page="{page:d}"' if page else ""
    if box:
        attributes += f' data-glossator-box="{" ".join(f"{side:.1f}" for side in box)}"'
    return attributes


def heading_markup(markup: str, level: int, attributes: str = "") -> str:
    tag = f"h{min(level, DEEPEST_HEADING)}"
    return f"<{tag}{attributes}>{markup}</{tag}>"


def note_markup(markup: str, attributes: str = "") -> str:
    """A note on the table just before it."""
    return f"<p data-glossator-note{attributes}>{markup}</p>"


def table_markup(
    rows: Iterable[Iterable[Cell]],
    header_rows: int = 0,
    caption: str = "",
    attributes: str = "",
    *,
    is_data: bool = True,
) -> str:
    """Each row lists the cells that begin in it. If it may be mere layout, the reader decides."""
    lines, reach = [], 0
    for number, row in enumerate(map(list, rows)):
        tag = "th" if number < header_rows else "td"
        lines.append(f"<tr>{''.join(_cell_markup(cell, tag) for cell in row)}</tr>")
        if number < header_rows:
            reach = max([reach, *(number + cell.rows for cell in row)])
    # A <thead>, even an empty one, says that it is data. But it would cut a span into the body.
    if is_data and reach <= header_rows:
        lines[:header_rows] = ["<thead>", *lines[:header_rows], "</thead>"]
    return (
        f"<table{attributes}>{caption and f'<caption>{caption}</caption>'}{''.join(lines)}</table>"
    )


def _cell_markup(cell: Cell, tag: str) -> str:
    is_single = cell.columns == cell.rows == 1
    spans = "" if is_single else f' colspan="{cell.columns:d}" rowspan="{cell.rows:d}"'
    return f"<{tag}{spans}>{cell.markup}</{tag}>"
