"""An index on disk: a JSON manifest, and a folder of plain arrays that it describes."""

from __future__ import annotations

import json
import mmap
import os
import shutil
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from glossator.arrays import Array
from glossator.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "glossator-index.json"

_SAMPLE = 4096  # bytes at each end of an array that opening checks
_SMALL = 8 * 2**20  # an array up to this size is checked whole


class ArrayFolder:
    """Arrays written piece by piece, so that none has to fit in memory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._types: dict[str, str] = {}
        self._checksums: dict[str, int] = {}
        self._ends: dict[str, int] = {}

    def append(self, name: str, values: Array) -> None:
        data = np.ascontiguousarray(values, self._types.setdefault(name, values.dtype.str)).data
        self._checksums[name] = zlib.crc32(data, self._checksums.get(name, 0))
        with (self.path / name).open("ab") as file:
            file.write(data)

    def append_lengths(self, name: str, lengths: Array) -> None:
        """Extend `NAME.offsets`, which says where each run of the array `name` begins."""
        if name not in self._ends:
            self.append(f"{name}.offsets", np.zeros(1, np.int64))
        ends = self._ends.get(name, 0) + np.cumsum(lengths, dtype=np.int64)
        self._ends[name] = int(ends[-1]) if len(ends) else self._ends.get(name, 0)
        self.append(f"{name}.offsets", ends)

    def read(self, name: str, start: int = 0, end: int | None = None) -> Array:
        kind = np.dtype(self._types[name])
        count = -1 if end is None else end - start
        return np.fromfile(self.path / name, kind, count, offset=start * kind.itemsize)

    def discard(self, name: str) -> None:
        (self.path / name).unlink()
        del self._types[name]

    def seal(self) -> dict[str, Any]:
        """Flush every array to the disk, and describe it for the manifest."""
        described = {}
        for name, kind in sorted(self._types.items()):
            with (self.path / name).open("r+b") as file:
                os.fsync(file.fileno())
            data = _map(self.path / name)
            described[name] = {
                "type": kind,
                "bytes": len(data),
                "crc32": self._checksums[name],
                "crc32_of_ends": _checksum_of_ends(data),
            }
        return described


def check_replaceable(path: Path) -> None:
    """Refuse a path that holds anything but an index or an empty folder."""
    if os.path.ismount(path.resolve()):  # the finished index arrives by a rename from beside it
        raise InputError(str(path), "is the root of a disk. Choose a folder inside it")
    is_empty = path.is_dir() and not any(path.iterdir())
    if path.exists() and not is_empty and not (path / MANIFEST).is_file():
        raise InputError(
            str(path),
            "exists and is not a glossator index, so it was left alone. Choose a new path",
        )


def publish(folder: ArrayFolder, facts: Mapping[str, Any], path: Path) -> None:
    """Make the arrays the index at `path`, in one rename: readers see the old or the new."""
    check_replaceable(path)
    path = path.resolve()
    earlier = [old for old in path.glob("arrays-*") if old.name[7:].isdecimal()]
    name = f"arrays-{max((int(old.name[7:]) for old in earlier), default=0) + 1}"
    manifest = {"format": FORMAT_VERSION, **facts, "folder": name, "arrays": folder.seal()}
    staged = folder.path.with_name("index")
    staged.mkdir()
    folder.path.rename(staged / name)
    with (staged / MANIFEST).open("w", encoding="ascii") as file:
        json.dump(manifest, file, indent=1)
        file.flush()
        os.fsync(file.fileno())
    if (path / MANIFEST).exists():
        (staged / name).rename(path / name)
        (staged / MANIFEST).replace(path / MANIFEST)
    else:
        if path.exists():
            path.rmdir()
        staged.rename(path)
    for old in earlier:
        shutil.rmtree(old, ignore_errors=True)


def open_arrays(path: Path, *, verify: bool = False) -> tuple[dict[str, Any], dict[str, Array]]:
    """The manifest and the memory-mapped arrays. Only `verify` reads the large ones whole."""
    if not (path / MANIFEST).is_file():
        cause = f"is not a glossator index: it has no {MANIFEST}" if path.exists() else "not found"
        raise InputError(str(path), f"{cause}. Make an index with `glossator index build`")
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT_VERSION:
            raise InputError(
                str(path),
                f"has format {manifest['format']}; this version reads up to {FORMAT_VERSION}. "
                "Upgrade glossator to open it",
            )
        return manifest, {
            name: _open_array(path / manifest["folder"] / name, facts, verify)
            for name, facts in manifest["arrays"].items()
        }
    except PermissionError as error:
        raise InputError(str(path), f"can't be read ({error}). Check its permissions") from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise damaged(path, error) from error


def damaged(path: Path, error: Exception) -> InputError:
    detail = f"{error} is missing" if isinstance(error, KeyError) else error
    return InputError(str(path), f"the index is damaged ({detail}). Copy or build it again")


def _open_array(path: Path, facts: Mapping[str, Any], verify: bool) -> Array:
    data = _map(path)
    if len(data) != facts["bytes"]:
        raise ValueError(f"{path.name} has {len(data)} bytes instead of {facts['bytes']}")
    if _checksum_of_ends(data) != facts["crc32_of_ends"] or (
        (verify or len(data) <= _SMALL) and zlib.crc32(data) != facts["crc32"]
    ):
        raise ValueError(f"{path.name} fails its checksum")
    return np.frombuffer(data, facts["type"])


def _map(path: Path) -> mmap.mmap | bytes:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b""


def _checksum_of_ends(data: mmap.mmap | bytes) -> int:
    return zlib.crc32(data[:_SAMPLE] + data[-_SAMPLE:])
