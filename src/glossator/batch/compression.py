"""An output whose name ends in .gz, .bz2, .xz or .zst is compressed."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from pathlib import PurePath
from typing import IO, Any


def compressing(file: IO[bytes], name: str) -> AbstractContextManager[Any]:
    """A stream into the file, packed as the name's ending asks. The file stays open."""
    match PurePath(name).suffix.lower():
        case ".gz":
            import gzip

            return gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0)
        case ".bz2":
            import bz2

            return bz2.open(file, "wb")
        case ".xz":
            import lzma

            return lzma.open(file, "wb")
        case ".zst":
            import pyarrow

            own = open(file.fileno(), "wb", closefd=False)  # noqa: SIM115 (Arrow closes it)
            stream: AbstractContextManager[Any] = pyarrow.CompressedOutputStream(own, "zstd")
            return stream
    return nullcontext(file)
