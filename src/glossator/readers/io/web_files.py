"""An input on the web: its version, a page fetched whole, or an archive streamed and resumed."""

from __future__ import annotations

import gzip
import io
import os
import re
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from queue import Empty, SimpleQueue
from typing import IO, TYPE_CHECKING, Any, TypeVar, cast

from glossator.errors import InputError
from glossator.readers.io.addresses import without_secrets
from glossator.readers.io.codings import GZIP, CodingError, codings_of, decoded
from glossator.readers.io.streams import AccessError, BlockReader, Status, reaching, read_up_to
from glossator.readers.io.web import ConnectionFailedError, request

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

T = TypeVar("T")

_BLOCK_BYTES = 2**16
_MOST_HASHED_BYTES = 2**24
_STATUS_SECONDS = 60


class _TooSlowError(AccessError):
    """A server took longer than the time limit."""


def status(url: str, seconds: float | None) -> Status:
    """What the server says of the file or, if it says nothing, a hash of the file's opening."""
    with suppress(InputError), reaching(url):
        try:
            return _within(seconds or _STATUS_SECONDS, url, lambda late: _ask_status(url, late))
        except _TooSlowError:
            return Status(None, os.urandom(16).hex())  # it is there, and may have changed
    return Status()


def fetch(url: str, most: int, seconds: float | None) -> tuple[bytes | None, str | None]:
    """A page's body, or None if it has more than `most` bytes, and its Content-Type."""

    def download(late: threading.Event) -> tuple[bytes | None, str | None]:
        with request(url, headers={"Accept-Encoding": "gzip"}) as response:
            body = read_up_to(most, BlockReader(_blocks(response, late)))
            return _decoded(url, body, response, most), response.headers.get("Content-Type")

    return download(threading.Event()) if seconds is None else _within(seconds, url, download)


@contextmanager
def open_stream(url: str, most: int) -> Iterator[IO[bytes]]:
    """The file, from as many requests as it takes. It is asked for with no content coding."""
    with closing(_resumed(url)) as parts:
        response = next(parts)
        stream: Any = BlockReader(parts)
        codings = codings_of(response.headers.get("Content-Encoding"))
        if len(codings) == 1 and codings[0] in GZIP:
            stream = gzip.open(stream)  # noqa: SIM115
        elif set(codings) & {*GZIP, "br", "deflate", "zstd"}:
            body = _decoded(url, read_up_to(most, stream), response, most)
            if body is None:
                cause = f"is too large to read in the {codings[0]} coding; download it first"
                raise InputError(without_secrets(url), cause)
            stream = io.BytesIO(body)
        yield cast(IO[bytes], stream)


def _resumed(url: str) -> Generator[Any, None, None]:
    """The first response, then the file's bytes, for as long as each try gets further."""
    position, version = 0, None
    while True:
        reached = position
        headers = {"Range": f"bytes={position}-"} if position else {}
        try:
            with request(url, headers=headers, accepted=(200, 206)) as response:
                if not position:
                    version = _version(response)
                    yield response
                at = _start(response, position)
                if at > position or _version(response) != version:
                    cause = "changed on its server while it was read; run the command again"
                    raise AccessError(without_secrets(url), cause)
                for block in _blocks(response):
                    if (at := at + len(block)) > position:  # a server with no ranges starts again
                        block, position = block[position - at :], at
                        yield block
                return
        except ConnectionFailedError:
            if position == reached or version is None:  # the rest might be of another file
                raise


def _start(response: BaseHTTPResponse, asked: int) -> int:
    stated = re.match(r"bytes (\d+)-", response.headers.get("Content-Range", ""))
    return 0 if response.status == 200 else int(stated[1]) if stated else asked


def _ask_status(url: str, late: threading.Event) -> Status:
    # Many servers refuse HEAD, and a signature is good for one method only.
    with suppress(AccessError), request(url, "HEAD") as response:
        if version := _version(response):
            return Status(_size(response), version)
    with request(url) as response:
        if not (version := _version(response)):
            opening = io.BufferedReader(BlockReader(_blocks(response, late)))
            version = sha256(opening.read(_MOST_HASHED_BYTES)).hexdigest()
        return Status(_size(response), version)


def _version(response: BaseHTTPResponse) -> str | None:
    return response.headers.get("ETag") or response.headers.get("Last-Modified")


def _size(response: BaseHTTPResponse) -> int | None:
    size = response.headers.get("Content-Length", "")
    return int(size) if size.isdecimal() else None


def _blocks(response: BaseHTTPResponse, late: threading.Event | None = None) -> Iterator[bytes]:
    """The body as it arrives. urllib3's own decoding would take cut gzip data for whole."""
    while block := response.read1(_BLOCK_BYTES, decode_content=False):
        if late and late.is_set():
            raise TimeoutError
        yield block


def _decoded(url: str, body: bytes | None, response: BaseHTTPResponse, most: int) -> bytes | None:
    try:
        return body and decoded(body, codings_of(response.headers.get("Content-Encoding")), most)
    except CodingError as error:
        raise AccessError(without_secrets(url), f"{error}; run the command again") from None


def _within(seconds: float, url: str, ask: Callable[[threading.Event], T]) -> T:
    """A socket's timeout bounds only one silence, so a thread asks, and is left if it is late."""
    late = threading.Event()
    answers: SimpleQueue[T | Exception] = SimpleQueue()

    def run() -> None:
        try:
            answers.put(ask(late))
        except Exception as error:
            answers.put(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        answer = answers.get(timeout=min(seconds, threading.TIMEOUT_MAX))
    except Empty:
        cause = f"ran past the time limit of {seconds:g} s; raise --timeout"
        raise _TooSlowError(without_secrets(url), cause) from None
    finally:
        late.set()
    if isinstance(answer, Exception):
        raise answer
    return answer
