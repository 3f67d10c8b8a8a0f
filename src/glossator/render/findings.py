"""What a job found in one document, and the same as plain rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from glossator.document import Document

if TYPE_CHECKING:
    from glossator.explain.tables.gloss import TableGloss
    from glossator.explain.word_gloss import LinkGloss, WordGloss
    from glossator.render.chunks.chunk import Chunk
    from glossator.text.segment.segmentation import Segmentation

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Findings:
    """A kind that the job did not look for is None. With all None, the document is the finding."""

    document: Document
    tables: Sequence[TableGloss] | None = None
    words: Sequence[WordGloss] | None = None
    links: Sequence[LinkGloss] | None = None
    segmentation: Segmentation | None = None
    record: str | None = None  # where the document is in its source
    chunks: Sequence[Chunk] | None = None

    def counts(self) -> dict[str, int]:
        segments = None if self.segmentation is None else self.segmentation.spans
        found = {
            "table": self.tables,
            "word": self.words,
            "link": self.links,
            "segment": segments,
            "chunk": self.chunks,
        }
        return {kind: len(items) for kind, items in found.items() if items is not None}

    def origin(self) -> Row:
        """The fields that trace a row to its input."""
        document = self.document
        optional = {"id": document.id, "source_url": document.url, "record": self.record}
        return {"source": document.source} | {k: v for k, v in optional.items() if v is not None}

    def rows(self, everything: bool = False) -> Iterator[Row]:
        """A row for each finding. `everything` adds the passages that were not selected."""
        origin, text = self.origin(), self.document.text
        for table in self.tables or ():
            yield origin | {"kind": "table"} | table.to_dict(everything)
        for word in self.words or ():
            yield origin | {"kind": "word"} | word.to_dict()
        for link in self.links or ():
            yield origin | {"kind": "link"} | link.to_dict()
        for start, end in self.segmentation.spans if self.segmentation else ():
            yield origin | {"kind": "segment", "start": start, "end": end, "text": text[start:end]}
        for chunk in self.chunks or ():
            yield origin | {"kind": "chunk", "title": self.document.title} | chunk.to_dict()
        if not self.counts():
            yield origin | _document_fields(self.document)


def _document_fields(document: Document) -> Row:
    """As the JSON Lines reader takes them, so that the output can be read again."""
    optional = {
        name: getattr(document, name) for name in ("url", "language", "spans", "label", "redirect")
    }
    fields = {"title": document.title, "text": document.text, "links": list(document.links)}
    optional["aliases"] = list(document.aliases) or None
    optional["is_disambiguation"] = document.is_disambiguation or None
    return fields | {name: value for name, value in optional.items() if value is not None}
