"""Inputs on the web and, through fsspec, in object storage."""

from __future__ import annotations

import glob
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import IO, Any, NamedTuple, cast

from glossator.errors import InputError, UsageError, require
from glossator.readers.io.streams import reaching
from glossator.readers.io.web import is_web, request

_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+]+://")


class Status(NamedTuple):
    size: int | None = None  # as stored, in bytes
    version: str | None = None  # an ETag or a time of change


def is_remote(name: str) -> bool:
    return _URL.match(name) is not None


def file_system(url: str) -> tuple[Any, str]:
    """The fsspec file system that a URL or path names, and the path within it."""
    import fsspec

    if url.startswith("s3://"):
        require("s3fs", "s3")
    try:
        return cast(tuple[Any, str], fsspec.core.url_to_fs(url, use_listings_cache=False))
    except (ImportError, ValueError) as error:
        raise UsageError(f"{url}: {error}") from error


def open_stream(url: str) -> AbstractContextManager[IO[bytes]]:
    if is_web(url):
        return cast(AbstractContextManager[IO[bytes]], request(url))
    system, path = file_system(url)
    return cast(IO[bytes], system.open(path, "rb", block_size=2**23))


@contextmanager
def fetch(url: str) -> Iterator[tuple[IO[bytes], str | None]]:
    """A web page's body and its Content-Type."""
    with request(url) as response:
        yield cast(IO[bytes], response), response.headers.get("Content-Type")


def status(url: str) -> Status:
    with suppress(InputError), reaching(url):
        if not is_web(url):
            system, path = file_system(url)
            return _status_of(system.info(path))
        with request(url, "HEAD") as response:
            size = response.headers.get("Content-Length")
            version = response.headers.get("ETag") or response.headers.get("Last-Modified")
            return Status(int(size) if size else None, version)
    return Status()


def listing(pattern: str) -> list[tuple[str, Status]]:
    """The objects at, under or matching a URL. A fault gives none, and shows when it is opened."""
    system, path = file_system(pattern)
    with suppress(InputError), reaching(pattern):
        found = (system.glob if glob.has_magic(path) else system.find)(path, detail=True)
        return [
            (system.unstrip_protocol(name), _status_of(details))
            for name, details in sorted(found.items())
            if details["type"] == "file" and not name.endswith("/")
        ]
    return []


def _status_of(details: dict[str, Any]) -> Status:
    keys = ("ETag", "etag", "mtime", "LastModified", "last_modified", "updated", "created")
    version = next((str(details[key]) for key in keys if details.get(key)), None)
    return Status(details.get("size"), version)
