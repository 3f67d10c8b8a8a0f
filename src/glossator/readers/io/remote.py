"""Inputs in object storage and the other file systems of fsspec."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, cast

from glossator.errors import InputError, UsageError, require
from glossator.readers.io.addresses import is_web, scrubbed, split_chain, without_secrets
from glossator.readers.io.folders import Found, passed_over_as
from glossator.readers.io.streams import Status, reaching

_FROM_FIRST_WILDCARD = re.compile(r"[^/]*[*?\[].*")
_QUERY = re.compile(r"\?[\w.-]+=.*")
_VERSIONS = (
    *("ETag", "etag", "CRC", "mtime", "LastModified", "last_modified"),
    *("modify", "updated", "created"),
)


def file_system(url: str) -> tuple[Any, str]:
    """The fsspec file system that a URL or path names, and the path within it."""
    import fsspec

    if url.startswith("s3://") or "::s3://" in url:
        require("s3fs", "s3")
    settings = {} if "::" in url else {"use_listings_cache": False}  # a chain's links may refuse it
    try:
        return cast(tuple[Any, str], fsspec.core.url_to_fs(url, **settings))
    except (ImportError, ValueError) as error:
        raise UsageError(f"{without_secrets(url)}: {scrubbed(error)}") from None


@contextmanager
def open_stream(url: str) -> Iterator[IO[bytes]]:
    system, path = file_system(url)  # held, since a zip file system closes when it is dropped
    with system.open(path, "rb", block_size=2**23) as file:
        yield file


def status(url: str) -> Status:
    with suppress(InputError), reaching(url):
        system, path = file_system(url)
        return _status_of(system.info(path))
    return Status()


def listing(pattern: str) -> list[tuple[Found, Status]]:
    """The objects at, under or matching a URL. A fault gives none, and shows when it is opened."""
    before, link, after = split_chain(pattern)
    if is_web(link):
        return []
    if query := _QUERY.search(link):
        link, after = link[: query.start()], query[0] + after
    with suppress(InputError), reaching(pattern):
        system, path = file_system(pattern)
        wild = _FROM_FIRST_WILDCARD.search(path)
        # A file system's own names leave out its host, its login and the rest of a chain.
        root = path[: wild.start()] if wild else path
        root_url = link.rstrip("/").removesuffix(wild[0].rstrip("/")) if wild else link
        opening = before + root_url + ("" if root_url.endswith("/") else "/")
        objects = []
        for name, details in sorted(
            (system.glob if wild else system.find)(path, detail=True).items()
        ):
            if details["type"] == "file" and not name.endswith("/"):
                inner = name.lstrip("/").removeprefix(root.strip("/")).lstrip("/")
                what = passed_over_as(inner.rpartition("/")[2] if wild else inner)
                found = Found(opening + inner + after, inner, not wild, what)
                objects.append((found if inner else Found(pattern), _status_of(details)))
        return objects
    return []


def _status_of(details: dict[str, Any]) -> Status:
    version = next((str(details[key]) for key in _VERSIONS if details.get(key)), None)
    return Status(details.get("size"), version)
