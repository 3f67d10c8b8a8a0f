"""What the LangChain and LlamaIndex loaders share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from itertools import chain
from typing import Any, NamedTuple, TypeAlias
from uuid import UUID

from glossator.readers.formats import read_all
from glossator.readers.io.sources import Location
from glossator.render.chunks.tables import table_chunks

Sources: TypeAlias = "Location | list[Location] | tuple[Location, ...]"


class LoadedChunk(NamedTuple):
    id: str  # the same for the same text from the same place, so that loading again adds nothing
    text: str
    metadata: dict[str, str | int]  # flat and without None, as vector stores want it


def load_chunks(sources: Iterable[Sources], options: Mapping[str, Any]) -> Iterator[LoadedChunk]:
    lists = (given if isinstance(given, list | tuple) else [given] for given in sources)
    for document in read_all(*chain.from_iterable(lists)):
        for chunk in table_chunks(document, **options):
            fields = {
                "source": document.source,
                "url": document.url,
                "id": document.id,
                "title": document.title,
                "caption": chunk.table.caption,
                "table": chunk.table.index,
                "part": chunk.part,
                "parts": chunk.parts,
            }
            metadata = {name: value for name, value in fields.items() if value is not None}
            digest = sha256(ascii((metadata, chunk.text)).encode()).hexdigest()
            yield LoadedChunk(str(UUID(digest[:32])), chunk.text, metadata)
