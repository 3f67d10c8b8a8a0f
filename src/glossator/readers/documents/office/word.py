"""Word documents: DOCX, and DOC. Page headers and footers are left out."""

from __future__ import annotations

from glossator.document import Document
from glossator.readers.documents.converted import read_converted
from glossator.readers.documents.office.elements import markup_of, read_sections, require_whole
from glossator.readers.io.sources import Source


def parse(source: Source) -> Document:
    sections = read_sections(source, "Word document", "doc")
    markup = "".join(markup_of(section["elements"]) for section in sections)
    return read_converted(require_whole(source, markup), source.name)
