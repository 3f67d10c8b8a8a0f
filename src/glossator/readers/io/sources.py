"""Where input comes from: files, folders, globs, URLs, object storage and standard input."""

from __future__ import annotations

import atexit
import codecs
import glob
import io
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from reprlib import repr as abridged
from typing import IO, Any, TypeAlias

from glossator.document import Document
from glossator.errors import InputError, UsageError
from glossator.readers.io import remote
from glossator.readers.io.streams import (
    COMPRESSED_SUFFIXES,
    as_stored,
    decompressed,
    is_compressed,
    reaching,
)
from glossator.readers.io.web import is_web
from glossator.workers import available_cores

Location: TypeAlias = "str | os.PathLike[str] | bytes | Source"

MOST_BYTES = 256 * 2**20  # in one document
UNKNOWN_SIZE = 100_000  # what a source counts for until it has been fetched
TOO_LARGE = f"is over the limit of {MOST_BYTES >> 20} MB for one document; split it"
_HEAD_BYTES = 2**16
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_BEFORE_OR_AFTER_PATH = re.compile(r"^\w+://[^/?#]*|[?#].*")
_CONTENT = re.compile(r"^\s*<|\n")  # where a name was expected
_NO_INPUT = re.compile(r"(^|/)\.|-index\d*\.txt[^/]*\.bz2$|\.part$")  # hidden; a dump's companions


@dataclass(frozen=True)
class Source:
    """One input. It holds no open file, so it can be sent to a worker."""

    name: str  # a path, a URL or "-", as the user gave it
    content: bytes | None = field(default=None, repr=False)  # set when the bytes are at hand
    content_type: str | None = None  # the HTTP header, if there was one
    path: str | None = None  # a local file's absolute path: a worker may have another folder
    is_listed: bool = False  # found in a folder, so passed over if its format is unknown
    threads: int = 1  # for decompression
    known_status: remote.Status | None = None  # saves asking again after a listing

    @property
    def address(self) -> str:
        return self.path or self.name

    @property
    def suffix(self) -> str:
        """The format's file ending, in lower case and without the compression's."""
        name = _BEFORE_OR_AFTER_PATH.sub("", self.name) if is_web(self.name) else self.name
        path = PurePosixPath(name.lower())
        return (
            PurePosixPath(path.stem).suffix if path.suffix in COMPRESSED_SUFFIXES else path.suffix
        )

    def status(self) -> remote.Status:
        """The stored size and version, as far as they can be told."""
        if self.known_status:
            return self.known_status
        if self.content is not None:
            from hashlib import sha256

            return remote.Status(len(self.content), sha256(self.content).hexdigest())
        if remote.is_remote(self.address):
            return remote.status(self.address)
        try:
            found = Path(self.address).stat()
        except (OSError, ValueError):
            return remote.Status()
        return remote.Status(found.st_size, str(found.st_mtime_ns))

    def fingerprint(self) -> str | None:
        """Changes when the input does. None if it is missing, or its server doesn't say."""
        size, version = self.status()
        return version and f"{self.address}:{size}:{version}"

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
            with reaching(self.name), remote.fetch(self.address) as (body, content_type):
                return replace(self, content=self._read_whole(body), content_type=content_type)
        return replace(self, content=self.read_bytes())

    def read_bytes(self) -> bytes:
        if self.content and len(self.content) <= MOST_BYTES and not is_compressed(self.content):
            return self.content
        with self.open() as file:
            return self._read_whole(file)

    def read_text(self, is_markup: bool = False) -> str:
        """The text, in the encoding that a browser would choose, with its line ends untouched."""
        source = self.loaded()
        text = decode(source.read_bytes(), source.content_type, is_markup)
        require_text(self.name, text)
        return text

    def head(self) -> str:
        """The opening, decoded well enough to tell the format."""
        if self.content and not is_compressed(self.content):
            opening = self.content[:_HEAD_BYTES]
        else:
            with replace(self, threads=1).open() as file:
                opening = file.read(_HEAD_BYTES)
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
        if remote.is_remote(self.address):
            return remote.open_stream(self.address)
        return Path(self.address).open("rb")

    def _read_whole(self, file: IO[bytes]) -> bytes:
        content = read_up_to_limit(file)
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


def read_up_to_limit(file: Any) -> bytes | None:
    """Everything in the file, or None if that is more than one document may hold."""
    blocks, size = [], 0
    while block := file.read(2**20):
        blocks.append(block)
        if (size := size + len(block)) > MOST_BYTES:
            return None
    return b"".join(blocks)


def decode(content: bytes, content_type: str | None, is_markup: bool) -> str:
    """Only markup declares its own encoding. Other text may merely quote a declaration."""
    from frostwork.encoding import autodetect_encoding
    from w3lib.encoding import html_to_unicode, http_content_type_encoding

    if not is_markup and not http_content_type_encoding(content_type):
        content_type = f"text/plain; charset={autodetect_encoding(content)}"
    return html_to_unicode(content_type, content)[1]


def require_text(name: str, text: str) -> None:
    """Refuse an empty or binary input."""
    if not text or text.isspace():
        raise InputError(name, "is empty; check the step that wrote it")
    if text.startswith("%PDF-"):
        raise InputError(name, "is a PDF, which is binary; convert it to HTML or text first")
    opening = text[:4096]
    if len(_CONTROL.findall(opening)) > len(opening) / 40:
        raise InputError(name, "is binary, or text in an unmarked encoding; save it as UTF-8 text")


def find_sources(locations: Iterable[Location], jobs: int | None = None) -> Iterator[Source]:
    """The sources that paths, folders, globs and URLs stand for, in a stable order.

    A location that stands for nothing gives a source that says so when it is opened.
    """
    threads = jobs or available_cores()
    for location in locations:
        if isinstance(location, Source):
            yield location
        elif isinstance(location, bytes | bytearray):
            yield Source("<bytes>", bytes(location), threads=threads)
        elif is_web(name := _name_of(location)):
            yield Source(name)
        else:
            find = _find_stored if remote.is_remote(name) else _find_local
            for source in list(find(name)) or [Source(name)]:
                yield replace(source, threads=threads)


def _name_of(location: object) -> str:
    name = os.fspath(location) if isinstance(location, str | os.PathLike) else None
    if not name or (_CONTENT.search(name) and not os.path.exists(name)):  # noqa: PTH110
        raise UsageError(
            f"{abridged(location)} is no path or URL; in Python, pass a document's content as bytes"
        )
    return name


def _find_stored(pattern: str) -> Iterator[Source]:
    for url, status in remote.listing(pattern):
        is_listed = url != pattern and not glob.has_magic(pattern)
        found = url.removeprefix(pattern) if is_listed else url.rpartition("/")[2]
        if url == pattern or not _NO_INPUT.search(found):
            yield Source(url, is_listed=is_listed, known_status=status)


def _find_local(name: str) -> Iterator[Source]:
    # Unlike pathlib's, these tests answer False for a name that is too long or out of bounds.
    if name == "-":
        yield _spooled(name, sys.stdin.buffer)
    elif os.path.isfile(name):  # noqa: PTH113
        yield _local(name)
    elif os.path.isdir(name):  # noqa: PTH112
        yield from _walk(name)
    elif os.path.exists(name) and os.access(name, os.R_OK):  # noqa: PTH110
        with Path(name).open("rb") as pipe:
            yield _spooled(name, pipe)
    elif glob.has_magic(name):
        for match in sorted(glob.glob(name, recursive=True)):  # noqa: PTH207
            if Path(match).is_file() and not _NO_INPUT.search(Path(match).name):
                yield _local(match)
            elif Path(match).is_dir() and "**" not in name:
                yield from _walk(match)


def _walk(folder: str) -> Iterator[Source]:
    try:
        paths = sorted(Path(folder).iterdir())
    except OSError:
        yield _local(folder)  # opening it names the fault
        return
    for path in paths:
        if _NO_INPUT.search(path.name):
            continue
        if path.is_file():
            yield replace(_local(str(path)), is_listed=True)
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(str(path))


def _local(name: str) -> Source:
    return Source(name, path=os.path.abspath(name))  # noqa: PTH100


def _spooled(name: str, pipe: IO[bytes]) -> Source:
    """A pipe can be read only once, so it is kept in memory or, if long, in a temporary file."""
    opening = pipe.read(2**24)
    if len(opening) < 2**24:
        return Source(name, opening)
    from tempfile import NamedTemporaryFile

    with NamedTemporaryFile(prefix="glossator-", delete=False) as copy:
        atexit.register(Path(copy.name).unlink, missing_ok=True)
        copy.write(opening)
        shutil.copyfileobj(pipe, copy)
    return Source(name, path=copy.name)


def _unicode_encoding(opening: bytes) -> str:
    is_wide = opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return "utf-16" if is_wide else "utf-8-sig"
