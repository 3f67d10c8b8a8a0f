"""What a crawl is packed in: gzip members, another compression, or the zip file of a WACZ."""

from __future__ import annotations

import io
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, Any, cast

from glossator.errors import InputError
from glossator.readers.io.pipes import in_temporary_folder
from glossator.readers.io.sources import Source
from glossator.readers.io.streams import BlockReader, decompressed
from glossator.readers.warc.frames import Frame, cut
from glossator.readers.warc.members import GZIP_MEMBER, Members

_ZIP = b"PK\x03\x04"
_ARCHIVE = re.compile(r"\.(?:warc(?:\.gz|\.zst)?|wacz)$", re.I)
_BUFFER_BYTES = 2**16


def frames(source: Source) -> Iterator[Frame]:
    with source.open(unpack=False) as stored:
        yield from _frames(stored, source.name, source.path)


def _frames(stored: io.BufferedReader, name: str, path: str | None = None) -> Iterator[Frame]:
    opening = stored.peek(len(_ZIP))
    if opening.startswith(GZIP_MEMBER):
        members = Members(stored)
        for frame in cut(io.BufferedReader(BlockReader(members.blocks()), _BUFFER_BYTES)):
            yield frame
            yield from (Frame(fault=fault) for fault in members.take_faults())
        yield from (Frame(fault=fault) for fault in members.take_faults())
    elif opening.startswith(_ZIP):
        with ExitStack() as stack:
            yield from _zipped_frames(path or _copy(stored, name, stack), name)
    else:
        with decompressed(stored, name, threads=1) as file:
            yield from cut(file)


def _copy(stored: IO[bytes], name: str, stack: ExitStack) -> IO[bytes]:
    """A zip file is read from its end, which a stream can't offer."""
    with in_temporary_folder(name):
        copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(stored, copy)
        copy.flush()
    return copy


def _zipped_frames(file: str | IO[bytes], name: str) -> Iterator[Frame]:
    try:
        with zipfile.ZipFile(file) as bundle:
            # In a cut file, the library may find the directory of a zip file within it.
            if min((entry.header_offset for entry in bundle.infolist()), default=0):
                raise EOFError("its directory is missing")
            archives = sorted(filter(_ARCHIVE.search, bundle.namelist()))
            if not archives:
                raise InputError(name, "is a zip file with no WARC file in it, so it is no WACZ")
            for archive in archives:
                with bundle.open(archive) as member:
                    yield from _frames(io.BufferedReader(cast(Any, member), _BUFFER_BYTES), name)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        cause = f"its zip data is truncated, corrupt or locked ({error}); fetch it again"
        raise InputError(name, cause) from error
