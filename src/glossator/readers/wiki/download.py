"""Fetches a wiki's current dump, resuming and checking each file."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path

from tqdm import tqdm

from glossator.errors import InputError, UsageError
from glossator.readers.io.addresses import below, without_secrets
from glossator.readers.io.web import ConnectionFailedError, request

_EXPORTS = "other/mediawiki_content_current"
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
# Only the last part of a name is kept, so that a server can't choose where we write.
_CHECKSUM = re.compile(r"^([0-9a-fA-F]{64}) [ *](?:\S*/)?(\w[\w.-]*\.bz2)\s*$", re.MULTILINE)
_BLOCK = 1 << 20


def download_dump(
    wiki: str,
    folder: str | os.PathLike[str],
    *,
    date: str | None = None,
    mirror: str | None = None,
    contact: str | None = None,
    progress: bool = False,
) -> list[Path]:
    """The files of the dump of `date`, or of the newest complete one, fetched into `folder`.

    A file gets its name only once its SHA-256 is right, and is then never fetched again.
    """
    if not re.fullmatch("[a-z0-9_]+", wiki):
        raise UsageError(f"{wiki!r} is not a wiki's database name, such as simplewiki or dewiki")
    if date and not re.fullmatch(_DATE, date):
        raise UsageError(f"{date!r} is not a dump's date, such as 2026-11-01")
    if not (mirror or contact):
        raise UsageError("Wikimedia asks who is downloading; give an email address as the contact")
    root = below(mirror or "https://dumps.wikimedia.org", f"{_EXPORTS}/{wiki}")
    address, checksums = _find_dump(contact, root, date)
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        for checksum, name in checksums:
            if not Path(folder, name).exists():
                _download(contact, below(address, name), Path(folder, name), checksum, progress)
    except OSError as error:
        raise InputError(
            os.fspath(folder),
            f"the download could not be saved ({error.strerror}). "
            "Put that right, and the same command goes on from where it stopped",
        ) from error
    return [Path(folder, name) for _, name in checksums]


def _find_dump(
    contact: str | None, root: str, date: str | None
) -> tuple[str, list[tuple[str, str]]]:
    """A dump is complete once its SHA256SUMS exists."""
    dates = [date] if date else re.findall(f"({_DATE})/", _text(contact, below(root, "")))
    for day in sorted(set(dates), reverse=True):
        address = below(root, f"{day}/xml/bzip2")
        if checksums := _CHECKSUM.findall(_text(contact, below(address, "SHA256SUMS"))):
            return address, checksums
    raise InputError(
        without_secrets(root),
        f"has no complete dump{f' of {date}' if date else ''}. A wiki goes by its database name, "
        "such as simplewiki or dewiki, and dumps are dated the first of a month",
    )


def _text(contact: str | None, url: str) -> str:
    with request(url, accepted=(200, 404), contact=contact, is_patient=True) as response:
        if response.status == 404:
            return ""
        return response.read(_BLOCK).decode(errors="replace")


def _download(contact: str | None, url: str, path: Path, checksum: str, progress: bool) -> None:
    part = path.with_name(f"{path.name}.part")
    part.touch()
    while True:
        size = part.stat().st_size
        try:
            _append_rest(contact, url, part, progress)
            break
        except ConnectionFailedError:
            if part.stat().st_size <= size:  # go on for as long as each try gets further
                raise
    with part.open("r+b") as file:  # Windows flushes only what is open for writing
        is_intact = hashlib.file_digest(file, "sha256").hexdigest() == checksum.lower()
        os.fsync(file.fileno())
    if not is_intact:
        part.unlink()
        raise InputError(
            without_secrets(url),
            "does not match its SHA-256 checksum, and was deleted. Run the command again",
        )
    part.replace(path)


def _append_rest(contact: str | None, url: str, part: Path, progress: bool) -> None:
    size = part.stat().st_size
    with request(
        url,
        headers={"Range": f"bytes={size}-"},
        accepted=(200, 206, 416),
        contact=contact,
        is_patient=True,
    ) as response:
        if response.status == 416:  # nothing is left to fetch
            return
        kept = size if response.status == 206 else 0
        length = response.length_remaining
        bar = tqdm(
            desc=part.stem,
            total=length and kept + length,
            initial=kept,
            unit="B",
            unit_scale=True,
            disable=not progress,
        )
        with bar, part.open("ab" if kept else "wb") as file:
            while block := response.read1(_BLOCK, decode_content=False):
                bar.update(file.write(block))
