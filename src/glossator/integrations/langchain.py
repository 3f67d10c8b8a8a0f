"""Chunks as LangChain documents. Needs the `langchain` extra."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from glossator.errors import require
from glossator.integrations.loading import Sources, load_chunks, locations_of

if TYPE_CHECKING:
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document
else:
    BaseLoader = require("langchain_core.document_loaders", "langchain").BaseLoader
    Document = require("langchain_core.documents", "langchain").Document


class TableLoader(BaseLoader):
    """A document for each chunk of the sources' tables, or with `whole=True` of their prose too.

    `on_error` is called for what can't be read. The other options go to `glossator.chunks`.
    """

    def __init__(self, *sources: Sources, **options: Any) -> None:
        self.sources = sources
        self.options = options

    def lazy_load(self) -> Iterator[Document]:
        for chunk in load_chunks(locations_of(self.sources), **self.options):
            yield Document(chunk.text, id=chunk.id, metadata=chunk.metadata)
