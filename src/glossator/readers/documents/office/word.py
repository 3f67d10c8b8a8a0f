"""Word documents: DOCX, and DOC. Page headers and footers are left out."""

from __future__ import annotations

from glossator.document import Document
from glossator.readers.documents.converted import read_converted
from glossator.readers.documents.office.elements import (
    Node,
    markup_of,
    read_sections,
    require_whole,
)
from glossator.readers.io.sources import Source

_TITLE_POINTS = 18


def parse(source: Source) -> Document:
    sections = read_sections(source, "Word document", "doc")
    markup = "".join(markup_of(section["elements"]) for section in sections)
    title = _title(sections[0]["elements"]) if sections else None
    return read_converted(require_whole(source, markup), source.name, title)


def _title(elements: list[Node]) -> str | None:
    """A first line in large type. The file's own title field is mostly a template's leftover."""
    first = next((element for element in elements if element.get("content")), None)
    if first is None or first["type"] != "paragraph":
        return None
    runs = [run for run in first["content"] if run["type"] == "text"]
    is_large = all(run.get("font_size_half_pt", 0) >= 2 * _TITLE_POINTS for run in runs)
    return "".join(run["text"] for run in runs) if is_large else None
