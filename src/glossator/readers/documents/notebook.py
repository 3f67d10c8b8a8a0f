"""Jupyter notebooks: their Markdown, their code, and the outputs that are HTML or Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from glossator.document import Document
from glossator.readers.documents import markdown
from glossator.readers.io.shaped_json import read_shaped
from glossator.readers.io.sources import Source

_EMBEDDED_IMAGE = re.compile(r"data:image/[\w+.-]+;base64,[\w+/=]*")
_BLANK_LINES = re.compile(r"\s*\n\s*")


def parse(source: Source) -> Document:
    text = read_shaped(source.name, source.read_bytes(), _as_markdown, "a notebook of format 4")
    return markdown.parse(Source(source.name, text, "text/markdown; charset=utf-8"))


def _as_markdown(notebook: Any) -> bytes:
    parts = (part for cell in notebook["cells"] for part in _parts(cell))
    # The comment ends a list or a table, so that the next cell can't add to it.
    text = "".join(f"{part}\n\n<!-- -->\n\n" for part in parts) or "<!-- -->"
    return _EMBEDDED_IMAGE.sub("", text).encode(errors="replace")


def _parts(cell: Any) -> Iterator[str]:
    text = "".join(cell["source"])  # a string, or a list of lines
    if cell["cell_type"] == "markdown":
        yield text
    elif cell["cell_type"] == "code":
        yield f"<pre>{escape(text)}</pre>"
    for output in cell.get("outputs", ()):
        data = output.get("data", {})
        if "text/html" in data:  # in Markdown, a blank line would end it
            yield f"<div>{_BLANK_LINES.sub(' ', ''.join(data['text/html']))}</div>"
        elif "text/markdown" in data:
            yield "".join(data["text/markdown"])
