"""A DoclingDocument, from its JSON. Reading it needs no docling."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import Any, TypeAlias

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.documents.converted import (
    Cell,
    heading_markup,
    note_markup,
    place,
    read_converted,
    table_markup,
)
from glossator.readers.io.shaped_json import read_shaped
from glossator.readers.io.sources import Source

Item: TypeAlias = dict[str, Any]

MOST_CELLS = 5_000_000  # in one table

_RUNNING_HEADS = ("page_header", "page_footer")
_HEADINGS = ("title", "section_header")
_LISTS = ("list", "ordered_list")
_PICTURES = ("picture", "chart")
_SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.? ")
_SCRIPTS = {"super": "sup", "sub": "sub"}


def parse(source: Source) -> Document:
    def convert(document: Item) -> tuple[str, str | None]:
        return _Converter(document, source.name).children(document["body"]), _title(document)

    markup, title = read_shaped(
        source.name, source.read_bytes(), convert, "a whole DoclingDocument"
    )
    return read_converted(markup, source.name, title)


def _title(document: Item) -> str | None:
    """docling's PDF models label a title as a section's heading, the first of the document."""
    texts = document.get("texts", ())
    return next((i["text"] for label in _HEADINGS for i in texts if i["label"] == label), None)


def _levels_by_number(texts: Iterable[Item]) -> dict[str, int]:
    """The PDF models put all headings on one level, but "2.1" shows that it is under "2"."""
    headings = [item for item in texts if item["label"] == "section_header"]
    if any(item.get("level", 1) > 1 for item in headings):
        return {}
    levels, following = {}, 1
    for item in reversed(headings):
        if number := _SECTION_NUMBER.match(item["text"]):
            following = number[0].rstrip(". ").count(".") + 1
        # One with no number, before "2.2", must not take the place of "2".
        levels[item.get("self_ref", "")] = following + (not number and following > 1)
    return levels


class _Converter:
    def __init__(self, document: Item, source: str) -> None:
        self._document = document
        self._source = source
        self._levels = _levels_by_number(document.get("texts", ()))
        # Each item is written once, and a table's own lines with their table.
        self._written = {
            reference["$ref"]
            for table in document.get("tables", ())
            if table.get("label") != "document_index"
            for reference in (*table.get("captions", ()), *table.get("footnotes", ()))
        }

    def children(self, parent: Item) -> str:
        return "".join(map(self._block, self._unwritten(parent.get("children", ()))))

    def _item(self, reference: Item) -> Item:
        _, kind, number = reference["$ref"].split("/")
        if not 0 <= int(number) < len(self._document[kind]):
            raise KeyError(reference["$ref"])
        item: Item = self._document[kind][int(number)]
        return item

    def _unwritten(self, references: Iterable[Item]) -> Iterator[Item]:
        for reference in references:
            if reference["$ref"] not in self._written:
                self._written.add(reference["$ref"])
                item = self._item(reference)
                is_shown = item.get("content_layer", "body") in ("body", "notes")
                if is_shown and item.get("label") not in _RUNNING_HEADS:
                    yield item

    def _block(self, item: Item) -> str:
        label, at = item.get("label"), place(self._page(item))
        if label == "table":
            return self._table(item)
        if label == "document_index":  # a table of contents
            return ""
        if label in _PICTURES:  # its other children are the words drawn in it
            lines = self._unwritten([*item.get("captions", ()), *item.get("footnotes", ())])
            return "".join(map(self._block, lines))
        if label == "inline":
            return f"<p{at}>{self._inline(item)}</p>"
        text, rest = _text(item), self.children(item)
        if label in _LISTS:
            return f"<ul{at}>{rest}</ul>"
        if label == "list_item":
            marker = escape(item.get("marker") or "") if item.get("enumerated") else ""
            is_written = text.startswith(f"{marker} ")
            return f"<li{at}>{'' if is_written else marker} {text}{rest}</li>"
        if label in _HEADINGS:
            level = self._levels.get(item.get("self_ref", "")) or int(item.get("level", 1))
            level = 1 if label == "title" else level + 1
            return heading_markup(text, level, at) + rest
        tag = "pre" if label == "code" else "p"
        return (text and f"<{tag}{at}>{text}</{tag}>") + rest

    def _inline(self, group: Item) -> str:
        """docling strips the runs of a paragraph, so the spaces between them are put back."""
        markup = ""
        for run in self._unwritten(group["children"]):
            text = _text(run) or self.children(run)
            is_attached = text.startswith(("<sup", "<sub", ",", ".", ";", ":", ")"))
            markup += text if is_attached else f" {text}"
        return markup

    def _page(self, item: Item) -> int | None:
        """A group is on the page of its first item."""
        for found in (item, *map(self._item, item.get("children", ())[:1])):
            if found.get("prov"):
                return int(found["prov"][0]["page_no"])
        return None

    def _box(self, table: Item) -> tuple[float, ...] | None:
        """Measured from the top left, where docling mostly measures from the bottom left."""
        if not table.get("prov"):
            return None
        box = table["prov"][0]["bbox"]
        top, bottom = box["t"], box["b"]
        if box.get("coord_origin") == "BOTTOMLEFT":
            if not (page := self._document.get("pages", {}).get(str(self._page(table)))):
                return None
            top, bottom = page["size"]["height"] - top, page["size"]["height"] - bottom
        return box["l"], top, box["r"], bottom

    def _table(self, table: Item) -> str:
        caption, notes = (
            [_text(self._item(reference)) for reference in table.get(key, ())]
            for key in ("captions", "footnotes")
        )
        page, data = self._page(table), table["data"]
        attributes = place(page, self._box(table))
        markup = table_markup(self._rows(data), _header_rows(data), " ".join(caption), attributes)
        return markup + "".join(note_markup(note, place(page)) for note in notes)

    def _rows(self, data: Item) -> Iterator[list[Cell]]:
        height, width = data["num_rows"], data["num_cols"]
        if height * max(width, 1) > MOST_CELLS:
            cause = f"a table is past the limit of {MOST_CELLS:,} cells; split it"
            raise InputError(self._source, cause)
        origins = {
            (cell["start_row_offset_idx"], cell["start_col_offset_idx"]): cell
            for cell in data["table_cells"]
        }
        free_from = [0] * width  # the first row that no cell above covers
        for row in range(height):
            cells, column = [], 0
            while column < width:
                end = column + 1
                if (cell := origins.get((row, column))) and free_from[column] <= row:
                    # The model's cells can overlap, and then the later one keeps its place.
                    last = min(cell["end_col_offset_idx"], width)
                    while end < last and (row, end) not in origins and free_from[end] <= row:
                        end += 1
                    below = row + 1
                    while below < min(cell["end_row_offset_idx"], height) and not any(
                        (below, at) in origins for at in range(column, end)
                    ):
                        below += 1
                    free_from[column:end] = [below] * (end - column)
                    cells.append(Cell(self._cell_markup(cell), end - column, below - row))
                elif free_from[column] <= row:
                    cells.append(Cell(""))
                column = end
            yield cells

    def _cell_markup(self, cell: Item) -> str:
        rich = self._unwritten([cell["ref"]] if cell.get("ref") else ())
        return "".join(map(self._block, rich)) or escape(cell["text"])


def _header_rows(data: Item) -> int:
    """The opening rows in which some cell heads a column."""
    count = 0
    heads = (cell for cell in data["table_cells"] if cell.get("column_header"))
    for start, end in sorted((c["start_row_offset_idx"], c["end_row_offset_idx"]) for c in heads):
        count = max(count, end) if start <= count else count
    return count


def _text(item: Item) -> str:
    markup = escape(item.get("text", ""))
    if tag := _SCRIPTS.get((item.get("formatting") or {}).get("script", "")):
        markup = f"<{tag}>{markup}</{tag}>"
    if markup and item.get("hyperlink"):
        markup = f'<a href="{escape(item["hyperlink"])}">{markup}</a>'
    return markup
