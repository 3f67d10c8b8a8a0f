"""From a stream of records to batches for the workers, and from a record to its document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NoReturn

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.io.sources import Record

BATCH_BYTES = 2**20
_LEAST_BYTES = 256  # what the smallest record counts for


def batches(records: Iterable[Record], size: int = BATCH_BYTES) -> Iterator[list[Record]]:
    """Consecutive records, about `size` bytes at a time. The cuts depend on the records alone."""
    batch, filled = [], 0
    for record in records:
        batch.append(record)
        filled += max(record.size, _LEAST_BYTES)
        if filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def parse_record(record: Record) -> Document | InputError | None:
    """The record's document, None if it holds none, or an error that says where the record is."""
    try:
        return record.parse()
    except InputError as error:
        if record.locator is None or record.locator in str(error):
            return error
        return type(error)(error.source, f"{record.locator}: {error.cause}")


def failed_record(error: InputError, locator: str | None = None, url: str | None = None) -> Record:
    """A record that stands for a fault met while cutting a source up."""
    return Record(partial(_fail, error), 0, locator, error.source, url)


def passed_over_record(
    what: str, source: str, locator: str | None = None, url: str | None = None
) -> Record:
    """A record that is only counted. `what` is a singular noun phrase: "file of another kind"."""
    return Record(_nothing, 0, locator, source, url, what)


def _nothing() -> None:
    return None


def _fail(error: InputError) -> NoReturn:
    raise error
