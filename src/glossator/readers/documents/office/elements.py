"""Word and PowerPoint files, from the tree of elements that office_oxide makes of them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import escape
from itertools import takewhile
from typing import Any, TypeAlias

from glossator.errors import InputError, require
from glossator.readers.documents.converted import (
    ENCRYPTED,
    Cell,
    converting,
    heading_markup,
    needing_extra,
    table_markup,
)
from glossator.readers.documents.office.package import checked_bytes, is_compound
from glossator.readers.documents.office.signs import as_shown, with_signs
from glossator.readers.html.lists import PATTERN
from glossator.readers.io.sources import Source

Node: TypeAlias = dict[str, Any]

NOTES = ("footnote", "endnote")
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
_STYLES = {"bold": "b", "italic": "i", "strikethrough": "s"}
_NUMBERINGS = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
_LEVEL = re.compile(r"%\d")  # in a list's pattern, where the number of that level goes
# Past its own limits, the converter says so in the text and goes on.
_CUT_SHORT = re.compile(r" document truncated\]|\[output truncated: ")


def read_sections(source: Source, kind: str, ending: str) -> list[Node]:
    """A document's sections, or its slides. `ending` is that of the format before 2007."""
    with needing_extra(source):
        library = require("office_oxide", "office")
    content = checked_bytes(source, kind)
    with converting(source, kind):
        try:
            name = ending
            if not is_compound(content):
                name, content = f"{ending}x", with_signs(content)
            sections: list[Node] = library.Document.from_bytes(content, name).to_ir()["sections"]
        except library.OfficeOxideError as error:
            if "encrypted" in str(error):
                raise InputError(source.name, ENCRYPTED) from error
            raise
    return sections


def require_whole(source: Source, markup: str) -> str:
    if _CUT_SHORT.search(markup):
        raise InputError(source.name, "is too long or too deeply nested to convert whole; split it")
    return markup


def markup_of(nodes: Iterable[Node]) -> str:
    return "".join(map(_markup, nodes))


def _markup(node: Node) -> str:
    kind = node["type"]
    if kind == "text":
        return _run(node)
    if kind == "table":
        return _table(node)
    if kind == "list":
        return _list(node)
    if kind == "line_break":
        return "<br>"
    if kind == "code_block":
        return f"<pre>{escape(node['content'])}</pre>"
    if kind.removesuffix("_ref") in NOTES and "note_id" in node:
        number = node["note_id"]
        return f'<a href="#{kind.removesuffix("_ref")}{number}" role="doc-noteref">{number}</a>'
    if kind in NOTES and node.get("marker", "").startswith("Comment"):  # a reviewer's
        return ""
    content = markup_of(node.get("content", ()))
    if kind == "heading":
        return heading_markup(content, node["level"])
    if kind in NOTES:
        return f'<div class="footnote" id="{kind}{node["id"]}">{content}</div>'
    return f"<p>{content}</p>" if kind == "paragraph" else content


def _run(run: Node) -> str:
    markup = escape(as_shown(run["text"], run.get("font_name")))
    tags = [tag for style, tag in _STYLES.items() if run.get(style)]
    for tag in filter(None, [_SCRIPTS.get(run.get("vertical_align", "")), *tags]):
        markup = f"<{tag}>{markup}</{tag}>"
    return f'<a href="{escape(run["hyperlink"])}">{markup}</a>' if "hyperlink" in run else markup


def _list(listing: Node) -> str:
    items = (
        markup_of(item.get("content", ())) + (_list(item["nested"]) if item.get("nested") else "")
        for item in listing["items"]
    )
    entries = "".join(f"<li>{item}</li>" for item in items)
    pattern, levels = _LEVEL.subn("{}", listing.get("marker_pattern") or "%1.")
    if not listing.get("ordered") or levels != 1:  # the outer numbers of "2.1" are not given
        return f"<ul>{entries}</ul>"
    kind, start = _NUMBERINGS.get(listing.get("style", ""), "1"), listing.get("start_number", 1)
    return f'<ol type="{kind}" start="{start}" {PATTERN}="{escape(pattern)}">{entries}</ol>'


def _table(table: Node) -> str:
    rows = [
        [
            Cell(markup_of(cell["content"]), cell["col_span"], cell["row_span"])
            for cell in row["cells"]
        ]
        for row in table["rows"]
    ]
    header_rows = len(list(takewhile(lambda row: row.get("is_header"), table["rows"])))
    is_data = 0 < header_rows < len(rows) and max(map(len, rows)) > 1
    return table_markup(rows, header_rows, escape(table.get("caption") or ""), is_data=is_data)
