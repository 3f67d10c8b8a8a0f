"""Byte streams that decompress themselves, and whose faults name their source."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import IO, Any, NamedTuple, cast

from glossator.errors import GlossatorError, InputError
from glossator.readers.io.addresses import scrubbed

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_MAGIC = re.compile(
    rb"(?P<gzip>\x1f\x8b\x08)|(?P<bzip2>BZh[1-9](?:1AY|\x17rE))"
    rb"|(?P<xz>\xfd7zXZ\x00)|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_BUFFER_BYTES = 2**16


class Status(NamedTuple):
    size: int | None = None  # as stored, in bytes
    version: str | None = None  # an ETag, a time of change or a hash


class AccessError(InputError):
    """An input could not be reached. Its content may be sound, so a rerun tries it again."""


@contextmanager
def reaching(name: str) -> Iterator[None]:
    """Turn whatever a disk, a server or a storage library raises into an `AccessError`.

    The library's own error is left out of the traceback, since it may quote a signed address.
    """
    try:
        yield
    except (GlossatorError, MemoryError):
        raise
    except FileNotFoundError:
        raise AccessError(name, "no such file; check the name") from None
    except IsADirectoryError as error:
        raise AccessError(name, "is a folder with no files in it; check the name") from error
    except Exception as error:
        reason = getattr(error, "strerror", None) or getattr(error, "reason", None) or error
        if type(error).__name__ == "NoCredentialsError":  # botocore's, which may not be installed
            reason = (
                "found no AWS credentials; set some, or FSSPEC_S3_ANON=true for a public bucket"
            )
        raise AccessError(name, f"could not be read: {scrubbed(reason)}") from None


def read_up_to(most: int, file: Any) -> bytes | None:
    """Everything in the file, or None if that is more than `most` bytes."""
    blocks, size = [], 0
    # Blocks grow with the file, since a large one is dear to allocate for a small page.
    while block := file.read(min(max(size, 2**17), 2**22)):
        blocks.append(block)
        if (size := size + len(block)) > most:
            return None
    return b"".join(blocks)


def is_compressed(content: bytes) -> bool:
    return _MAGIC.match(content) is not None


def as_stored(stored: IO[bytes], name: str) -> io.BufferedReader:
    return _guarded(stored, lambda: reaching(name))


@contextmanager
def decompressed(stored: IO[bytes], name: str, threads: int) -> Iterator[io.BufferedReader]:
    """The content of a stream that may be compressed. Its first bytes tell, not its name."""
    plain = as_stored(stored, name)
    magic = _MAGIC.match(plain.peek(8))
    if magic is None:
        yield plain
        return

    @contextmanager
    def unpacking() -> Iterator[None]:
        try:
            yield
        except (GlossatorError, MemoryError):
            raise
        except Exception as error:
            cause = f"its {magic.lastgroup} data is truncated or corrupt ({error}); fetch it again"
            raise InputError(name, cause) from error

    with ExitStack() as stack:
        with unpacking():
            unpacked = stack.enter_context(_unpack(magic.lastgroup, plain, stored, threads))
        yield _guarded(unpacked, unpacking)


def _unpack(compression: str | None, plain: IO[bytes], stored: IO[bytes], threads: int) -> Any:
    if compression == "gzip":
        import gzip

        return gzip.open(plain)
    if compression == "xz":
        import lzma

        return lzma.open(plain)
    if compression == "zstd":
        from fastwarc.stream_io import ZstdReader  # knows the dictionary frame of a .warc.zst

        return ZstdReader(plain)
    if isinstance(getattr(stored, "raw", None), io.FileIO):  # the fast reader needs to seek
        import indexed_bzip2

        return indexed_bzip2.open(stored.name, parallelization=threads)
    import bz2

    return bz2.open(plain)


def _guarded(stream: Any, guard: Callable[[], AbstractContextManager[None]]) -> io.BufferedReader:
    return io.BufferedReader(cast(Any, _Guarded(stream, guard)), _BUFFER_BYTES)


class _Guarded(io.RawIOBase):
    def __init__(self, stream: Any, guard: Callable[[], AbstractContextManager[None]]) -> None:
        # `read1` hands over what is sound before it meets a fault further on.
        is_buffered = isinstance(stream, io.BufferedIOBase)
        self._read = stream.read1 if is_buffered else stream.read
        self._guard = guard
        self._position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        with self._guard():
            block = self._read(len(buffer))
        buffer[: len(block)] = block
        self._position += len(block)
        return len(block)


class BlockReader(io.RawIOBase):
    """Blocks of bytes, read as a file."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = filter(None, blocks)
        self._block = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._block = self._block or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(self._block))
        buffer[:size], self._block = self._block[:size], self._block[size:]
        return size
