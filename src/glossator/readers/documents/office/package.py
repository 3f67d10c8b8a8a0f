"""The container of an office file or an EPUB, checked before a converter sees it."""

from __future__ import annotations

from io import BytesIO
from zipfile import ZipFile

from glossator.errors import InputError
from glossator.readers.documents.converted import ENCRYPTED, converting
from glossator.readers.io.sources import Source

MOST_UNPACKED_BYTES = 2**30
MOST_MEMBERS = 50_000

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # the formats before 2007, and any file with a password
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_ENCRYPTED_MEMBER = 1  # a flag


def is_compound(content: bytes) -> bool:
    return content.startswith(_COMPOUND_FILE)


def checked_bytes(source: Source, kind: str) -> bytes:
    """The file's content, unless it is encrypted, damaged or too large when unpacked."""
    content = source.read_bytes()
    if not is_compound(content):
        open_zip(source, content, kind).close()
    elif _ENCRYPTED_STREAM in content:
        raise InputError(source.name, ENCRYPTED)
    return content


def open_zip(source: Source, content: bytes, kind: str) -> ZipFile:
    """Its members' declared sizes can be trusted: `ZipFile` reads no further than they say."""
    with converting(source, kind):
        archive = ZipFile(BytesIO(content))
    members = archive.infolist()
    if any(member.flag_bits & _ENCRYPTED_MEMBER for member in members):
        raise InputError(source.name, ENCRYPTED)
    if len(members) > MOST_MEMBERS:
        raise InputError(source.name, f"is past the limit of {MOST_MEMBERS:,} parts; split it")
    if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
        limit = f"{MOST_UNPACKED_BYTES >> 20:,} MB"
        raise InputError(source.name, f"is past the limit of {limit} when unpacked; split it")
    return archive
