"""What the LangChain and LlamaIndex loaders share."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import chain
from typing import Any, NamedTuple, TypeAlias
from uuid import UUID

from glossator.batch.task import records_of
from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.io.records import parse_record
from glossator.readers.io.sources import Location, Source, find_sources
from glossator.render.chunks.chunk import Chunk, heading_path
from glossator.render.chunks.tables import table_chunks
from glossator.render.chunks.whole import chunks

Sources: TypeAlias = "Location | list[Location] | tuple[Location, ...]"


class LoadedChunk(NamedTuple):
    id: str  # the same for the same text from the same place, so that loading again adds nothing
    text: str
    metadata: dict[str, str | int | float]  # flat and without None, as vector stores want it


def locations_of(sources: Iterable[Sources]) -> Iterator[Location]:
    return chain.from_iterable(s if isinstance(s, list | tuple) else [s] for s in sources)


def load_chunks(
    locations: Iterable[Location],
    *,
    whole: bool = False,
    on_error: Callable[[InputError], object] | None = None,
    **options: Any,
) -> Iterator[LoadedChunk]:
    """The chunks of the tables, or with `whole` of the prose too.

    What can't be read goes to `on_error`. Without that, a file that was named itself raises, and
    one of a folder or glob, or a record of an archive, is logged and passed over.
    """
    for location in locations:
        sources = list(find_sources([location]))
        for source in sources:
            is_named = len(sources) == 1 and not source.is_listed
            for found, is_record in _read(source):
                if isinstance(found, Document):
                    for chunk in (chunks if whole else table_chunks)(found, **options):
                        yield _loaded(found, chunk)
                elif on_error:
                    on_error(found)
                elif is_named and not is_record:
                    raise found
                else:
                    logging.getLogger("glossator").warning("passed over %s", found)


def _read(source: Source) -> Iterator[tuple[Document | InputError, bool]]:
    """Each document or fault, and whether it is one record of many."""
    for record in records_of(source):
        if (found := parse_record(record)) is not None:
            yield found, record.locator is not None


def _loaded(document: Document, chunk: Chunk) -> LoadedChunk:
    fields = {
        "source": document.source,
        "url": document.url,
        "id": document.id,
        "title": document.title,
        "caption": chunk.table.caption if chunk.table else None,
        "table": chunk.table.index if chunk.table else None,
        "part": chunk.part,
        "parts": chunk.parts,
        "headings": heading_path(chunk.headings) or None,
        "start": chunk.start,
        "end": chunk.end,
        "page": chunk.page,
        "start_time": chunk.time[0] if chunk.time else None,
        "end_time": chunk.time[1] if chunk.time else None,
    }
    metadata = {name: value for name, value in fields.items() if value is not None}
    digest = sha256(ascii((metadata, chunk.text)).encode()).hexdigest()
    return LoadedChunk(str(UUID(digest[:32])), chunk.text, metadata)
