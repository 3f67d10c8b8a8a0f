"""Spreadsheets: XLSX, XLS and ODS, with values as shown and nothing that is hidden."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import Any

from glossator.document import Document
from glossator.errors import InputError, require
from glossator.readers.documents.converted import (
    ENCRYPTED,
    converting,
    heading_markup,
    needing_extra,
    read_converted,
)
from glossator.readers.documents.office.package import checked_bytes
from glossator.readers.documents.office.sheet import Value, sheet_markup
from glossator.readers.io.sources import Source

_KIND = "spreadsheet"


def parse(source: Source) -> Document:
    # The converter's objects take more memory than all else, so they go before the HTML is read.
    return read_converted("".join(map(_markup, _blocks(source))), source.name)


def _blocks(source: Source) -> list[Any]:
    with needing_extra(source):
        library = require("anydoc", "office")
    content = checked_bytes(source, _KIND)
    with converting(source, _KIND):
        try:
            blocks: list[Any] = library.to_document(content).blocks
        except library.EncryptedError as error:
            raise InputError(source.name, ENCRYPTED) from error
        except library.ResourceLimitError as error:
            raise InputError(source.name, f"is too large ({error}); split it") from error
    return blocks


def _markup(block: Any) -> str:
    if block.kind == "table":
        return sheet_markup([_values(row) for row in block.table.grid])
    text = escape(_text([block]))
    return heading_markup(text, 2) if block.kind == "heading" else f"<p>{text}</p>"


def _values(row: Iterable[Any]) -> dict[int, Value]:
    cells = ((column, slot.cell) for column, slot in enumerate(row))
    return {
        column: Value(text, cell.col_span, cell.row_span)
        for column, cell in cells
        if cell and (text := _text(cell.blocks))
    }


def _text(blocks: Iterable[Any]) -> str:
    return " ".join([_inline_text(block.content or ()) for block in blocks]).strip()


def _inline_text(inlines: Iterable[Any]) -> str:
    return "".join([part.text or _inline_text(part.content or ()) or " " for part in inlines])
