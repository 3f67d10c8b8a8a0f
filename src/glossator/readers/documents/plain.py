"""Plain text, kept exactly as it is, so that offsets index the input."""

from __future__ import annotations

from glossator.document import Document
from glossator.readers.io.sources import Source


def parse(source: Source) -> Document:
    return Document(source.name, source.read_text())
