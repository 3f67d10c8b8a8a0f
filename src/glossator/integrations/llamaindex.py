"""Chunks as LlamaIndex documents. Needs the `llamaindex` extra."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from glossator.errors import require
from glossator.integrations.loading import Sources, load_chunks, locations_of
from glossator.readers.io.sources import Location, Source
from glossator.readers.io.streams import reaching

if TYPE_CHECKING:
    from llama_index.core.readers.base import BaseReader
    from llama_index.core.schema import Document
else:
    BaseReader = require("llama_index.core.readers.base", "llamaindex").BaseReader
    Document = require("llama_index.core.schema", "llamaindex").Document


class TableReader(BaseReader):
    """A document for each chunk of the sources' tables, or with `whole=True` of their prose too.

    `on_error` is called for what can't be read. The other options go to `glossator.chunks`.
    It also serves as a `file_extractor` of `SimpleDirectoryReader`.
    """

    def __init__(self, **options: Any) -> None:
        self.options = options

    def lazy_load_data(
        self,
        *sources: Sources,
        file: Location | None = None,
        extra_info: Mapping[str, Any] | None = None,
        fs: Any = None,
    ) -> Iterator[Document]:
        """`file`, `extra_info` and the fsspec file system `fs` are as in LlamaIndex's readers."""
        locations = locations_of(sources if file is None else [*sources, file])
        if fs is not None:
            locations = (_fetched(location, fs) for location in locations)
        for chunk in load_chunks(locations, **self.options):
            metadata = {**(extra_info or {}), **chunk.metadata}
            yield Document(
                id_=chunk.id,
                text=chunk.text,
                metadata=metadata,
                # LlamaIndex would add these to the text, and so take it over its budget.
                excluded_embed_metadata_keys=list(metadata),
                excluded_llm_metadata_keys=list(metadata),
            )


def _fetched(location: Location, system: Any) -> Location:
    """The file through the caller's own file system, which has the credentials for it."""
    if not isinstance(location, str | os.PathLike) or "file" in system.protocol:
        return location
    name = os.fspath(location)
    with reaching(name):
        return Source(name, system.cat_file(name))
