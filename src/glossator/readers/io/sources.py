"""Where input comes from: files, folders, globs, URLs, object storage and standard input."""

from __future__ import annotations

import codecs
import glob
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from posixpath import splitext
from reprlib import repr as abridged
from typing import IO, Any, Protocol, TypeAlias, runtime_checkable

from glossator.document import Document
from glossator.errors import InputError, UsageError
from glossator.readers.io import folders, remote, web_files
from glossator.readers.io.addresses import is_remote, is_web, scrubbed, split_chain, without_secrets
from glossator.readers.io.decoding import decode
from glossator.readers.io.pipes import spool
from glossator.readers.io.streams import (
    COMPRESSED_SUFFIXES,
    Status,
    as_stored,
    decompressed,
    is_compressed,
    reaching,
    read_up_to,
)
from glossator.workers import available_cores

Location: TypeAlias = "str | os.PathLike[str] | bytes | Source | DoclingDocument"

MOST_BYTES = 256 * 2**20  # in one document
UNKNOWN_SIZE = 100_000  # what a source counts for until it has been fetched
TOO_LARGE = f"is over the limit of {MOST_BYTES >> 20} MB for one document; split it"
_DOCLING_IMAGES = {part: {"__all__": {"image"}} for part in ("pages", "pictures", "tables")}
_HEAD_BYTES = 2**16
_NOT_CONTROL = b"\t\n\v\f\r\x1b" + bytes(range(32, 128))
_BEFORE_OR_AFTER_PATH = re.compile(r"^\w+://[^/?#]*|[?#].*")
_CONTENT = re.compile(r"^\s*<|\n")  # where a name was expected


@runtime_checkable
class DoclingDocument(Protocol):
    """What tells docling's document from other objects, without importing docling."""

    schema_name: Any
    name: str

    def model_dump_json(self, *, by_alias: bool, exclude: Any) -> str: ...


@dataclass(frozen=True)
class Source:
    """One input. It holds no open file, so it can be sent to a worker."""

    name: str  # a path, a URL or "-", as the user gave it but for any password or signature
    content: bytes | None = field(default=None, repr=False)  # set when the bytes are at hand
    content_type: str | None = None  # the HTTP header, if there was one
    path: str | None = None  # a local file's absolute path: a worker may have another folder
    is_listed: bool = False  # found in a folder, so passed over if its format is unknown
    threads: int = 1  # for decompression
    known_status: Status | None = None  # saves asking again after a listing
    inner_path: str | None = None  # "sub/a.html", below the folder or a glob's fixed opening
    passed_over: str | None = None  # what it is, if a listing found it and it is not to be read
    seconds: float | None = None  # for fetching a web page whole
    redirected_from: os.stat_result | None = field(default=None, repr=False)  # `- < a.html`
    is_piped: bool = False  # from another program, so it is of no known file
    secret_url: str | None = field(default=None, repr=False)  # for requests alone

    def __post_init__(self) -> None:
        if (public := without_secrets(self.name)) != self.name:
            object.__setattr__(self, "secret_url", self.name)
            object.__setattr__(self, "name", public)

    @property
    def address(self) -> str:
        return self.path or self.name

    @property
    def _route(self) -> str:
        return self.secret_url or self.address

    @property
    def suffix(self) -> str:
        """The format's file ending, in lower case and without the compression's."""
        name = split_chain(self.name)[1] if is_remote(self.name) else self.name
        name = _BEFORE_OR_AFTER_PATH.sub("", name) if is_web(name) else name
        stem, suffix = splitext(name.lower().rstrip("/"))
        return (splitext(stem)[1] if suffix in COMPRESSED_SUFFIXES else suffix).rstrip(".")

    def status(self) -> Status:
        """The stored size and version, as far as they can be told."""
        if self.known_status:
            return self.known_status
        if self.content is not None:
            return Status(len(self.content), sha256(self.content).hexdigest())
        if is_web(self.address):
            return web_files.status(self._route, self.seconds)
        if is_remote(self.address):
            return remote.status(self._route)
        try:
            found = os.stat(self.address)  # noqa: PTH116 (making a Path takes longer)
        except (OSError, ValueError):
            return Status()
        return Status(found.st_size, str(found.st_mtime_ns))

    def fingerprint(self) -> str | None:
        """A hash that changes when the input or its name does. None if it can't be reached."""
        size, version = self.status()
        return version and sha256(ascii([self.name, size, version]).encode()).hexdigest()[:32]

    def is_same_file(self, path: str | os.PathLike[str]) -> bool:
        """Whether this is that local file, under any name or as standard input."""
        try:
            own = self.redirected_from or Path(self.address).stat()
            return os.path.samestat(own, Path(path).stat())
        except (OSError, ValueError):
            return False

    @contextmanager
    def open(self, unpack: bool = True) -> Iterator[io.BufferedReader]:
        """The decompressed bytes. A fault while opening or reading becomes an `InputError`."""
        with ExitStack() as stack:
            with reaching(self.name):
                stored = stack.enter_context(self._open_stored())
            if unpack:
                yield stack.enter_context(decompressed(stored, self.name, self.threads))
            else:
                yield as_stored(stored, self.name)

    def loaded(self) -> Source:
        """The same source with its bytes in memory, so that it is fetched only once."""
        if self.content is not None:
            return self
        if is_web(self.address):
            with reaching(self.name):
                body, content_type = web_files.fetch(self._route, MOST_BYTES, self.seconds)
            return replace(self, content=self._within_limit(body), content_type=content_type)
        return replace(self, content=self.read_bytes())

    def read_bytes(self) -> bytes:
        if self.content and len(self.content) <= MOST_BYTES and not is_compressed(self.content):
            return self.content
        if self.content is None and self.path:  # a plain file needs none of the layers of `open`
            with reaching(self.name), io.FileIO(self.path) as stored:
                if not is_compressed(stored.read(8)):
                    stored.seek(0)
                    return self._within_limit(read_up_to(MOST_BYTES, stored))
        with self.open() as file:
            return self._within_limit(read_up_to(MOST_BYTES, file))

    def read_text(self, is_markup: bool = False) -> str:
        """The text, in the encoding that a browser would choose, with its line ends untouched."""
        source = self.loaded()
        text = decode(source.read_bytes(), source.content_type, is_markup)
        require_text(self.name, text)
        return text

    def head(self, size: int = _HEAD_BYTES) -> str:
        """The opening, decoded well enough to tell the format."""
        if self.content and not is_compressed(self.content):
            opening = self.content[:size]
        else:
            with replace(self, threads=1).open() as file:
                opening = file.read(size)
        return opening.decode(_unicode_encoding(opening), "replace")

    def lines(self) -> Iterator[str]:
        """The lines of a Unicode file, streamed. Bytes that aren't UTF-8 become lone surrogates."""
        with self.open() as file:
            encoding = _unicode_encoding(file.peek(2))
            errors = "replace" if encoding == "utf-16" else "surrogateescape"
            text = io.TextIOWrapper(file, encoding, errors)
            while line := text.readline(MOST_BYTES + 1):
                if len(line) > MOST_BYTES:
                    raise InputError(self.name, f"a line {TOO_LARGE}")
                yield line

    def _open_stored(self) -> AbstractContextManager[IO[bytes]]:
        if self.content is not None:
            return io.BytesIO(self.content)
        if is_web(self.address):
            return web_files.open_stream(self._route, MOST_BYTES)
        if is_remote(self.address):
            return remote.open_stream(self._route)
        return Path(self.address).open("rb")

    def _within_limit(self, content: bytes | None) -> bytes:
        if content is None:
            raise InputError(self.name, TOO_LARGE)
        return content


@dataclass(frozen=True)
class Record:
    """One document of a source, cut out but not yet parsed, so that a worker can do that.

    A fault in one record is raised by `parse`, and costs no other record.
    """

    parse: Callable[[], Document | None]  # can be pickled; None means "nothing to read here"
    size: int  # roughly, in bytes
    locator: str | None = None  # where it is in a source of many: "line 7", a WARC record's id
    source: str = ""  # filled in by `read_records`
    url: str | None = None  # if known before parsing
    passed_over: str | None = None  # what it is, if it is only to be counted: "broken link"


def is_binary(text: str) -> bool:
    opening = text[:4096]
    return len(opening.encode("ascii", "ignore").translate(None, _NOT_CONTROL)) > len(opening) / 40


def require_text(name: str, text: str) -> None:
    """Refuse an empty or binary input."""
    if not text or text.isspace():
        raise InputError(name, "is empty; check the step that wrote it")
    if text.startswith("%PDF-"):
        raise InputError(name, "is a PDF; give its name the ending .pdf")
    if is_binary(text):
        raise InputError(name, "is binary, or text in an unmarked encoding; save it as UTF-8 text")


def find_sources(
    locations: Iterable[Location],
    jobs: int | None = None,
    *,
    seconds: float | None = None,
    with_passed_over: bool = False,
) -> Iterator[Source]:
    """The sources that paths, folders, globs and URLs stand for, in a stable order.

    A location that stands for nothing gives a source that says so when it is opened. `seconds`
    bounds the fetching of each web page. `with_passed_over` adds what a listing leaves out, such
    as hidden files, so that it can be counted.
    """
    threads = jobs or available_cores()
    for location in locations:
        if isinstance(location, Source):
            yield location
        elif isinstance(location, bytes | bytearray):
            yield Source("<bytes>", bytes(location), threads=threads)
        elif not isinstance(location, str) and isinstance(location, DoclingDocument):
            text = location.model_dump_json(by_alias=True, exclude=_DOCLING_IMAGES)
            yield Source(f"<{location.name}>", text.encode())
        elif is_web(name := _name_of(location)):
            yield Source(name, seconds=seconds)
        else:
            found = list(_find_stored(name) if is_remote(name) else _find_local(name))
            if all(source.passed_over for source in found):
                found = [Source(name)]
            for source in found:
                if with_passed_over or not source.passed_over:
                    yield replace(source, threads=threads)


def _name_of(location: object) -> str:
    name = os.fspath(location) if isinstance(location, str | os.PathLike) else ""
    if is_remote(url := name.strip()) and "\n" not in url:  # perhaps a line of a list
        return url
    if not name or (_CONTENT.search(name) and not os.path.exists(name)):  # noqa: PTH110
        raise UsageError(
            f"{abridged(location)} is no path or URL; in Python, pass a document's content as bytes"
        )
    if (public := scrubbed(name)) != name and not os.path.exists(name):  # noqa: PTH110
        raise UsageError(f"{public.rpartition('@')[2]} is no file; begin a URL with https://")
    return name


def _find_stored(pattern: str) -> Iterator[Source]:
    for found, status in remote.listing(pattern):
        yield replace(_source(found), known_status=status)


def _find_local(name: str) -> Iterator[Source]:
    # Unlike pathlib's, these tests answer False for a name that is too long or out of bounds.
    if name == "-":
        yield _piped(name, sys.stdin.buffer)
    elif os.path.isfile(name):  # noqa: PTH113
        yield _source(folders.Found(name))
    elif os.path.isdir(name):  # noqa: PTH112
        yield from map(_source, folders.walk(name))
    elif os.path.exists(name) and os.access(name, os.R_OK):  # noqa: PTH110
        with Path(name).open("rb") as pipe:
            yield _piped(name, pipe)
    elif glob.has_magic(name):
        yield from map(_source, folders.matches(name))


def _source(found: folders.Found) -> Source:
    return Source(
        found.name,
        path=None if is_remote(found.name) else os.path.abspath(found.name),  # noqa: PTH100
        is_listed=found.is_listed,
        inner_path=found.inner_path,
        passed_over=found.passed_over,
    )


def _piped(name: str, pipe: IO[bytes]) -> Source:
    content, path, origin = spool(name, pipe)
    return Source(name, content, path=path, redirected_from=origin, is_piped=origin is None)


def _unicode_encoding(opening: bytes) -> str:
    is_wide = opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return "utf-16" if is_wide else "utf-8-sig"
