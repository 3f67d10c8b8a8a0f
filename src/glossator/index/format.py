"""An index on disk: a JSON manifest, and a folder of plain arrays that it describes."""

from __future__ import annotations

import json
import os
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from glossator.errors import InputError
from glossator.index.array_folder import CHECKSUMS, ArrayFolder, map_array, map_file, writing
from glossator.index.checked import BLOCK_BYTES, CheckedArray, Seal
from glossator.readers.io.addresses import is_remote, without_secrets

FORMAT_VERSION = 2
MANIFEST = "glossator-index.json"

Manifest = dict[str, Any]


def local_folder(path: str | os.PathLike[str]) -> Path:
    """Refuse a URL, which `Path` would take for the name of a folder, password and all."""
    if is_remote(name := str(path).strip()):
        raise InputError(
            without_secrets(name),
            "is a URL, and an index must be a local folder. Give a path on this machine, and copy "
            "the folder to or from the server yourself",
        )
    return Path(path)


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


@writing()
def publish(folder: ArrayFolder, facts: Mapping[str, Any], path: Path) -> None:
    """Make the arrays the index at `path`, in one rename: readers see the old or the new."""
    check_replaceable(path)
    path = path.resolve()
    earlier = [old for old in path.glob("arrays-*") if old.name[7:].isdecimal()]
    name = f"arrays-{max((int(old.name[7:]) for old in earlier), default=0) + 1}"
    manifest = {"format": FORMAT_VERSION, **facts, "folder": name, **folder.seal()}
    staged = folder.path.with_name("index")
    staged.mkdir()
    folder.path.rename(staged / name)
    with (staged / MANIFEST).open("w", encoding="ascii") as file:
        json.dump(manifest | {"crc32": _checksum(manifest)}, file, indent=1)
        file.flush()
        os.fsync(file.fileno())
    if not (path / MANIFEST).exists():
        if path.exists():
            path.rmdir()
        staged.rename(path)
        return
    try:
        (staged / name).rename(path / name)
        (staged / MANIFEST).replace(path / MANIFEST)
    finally:
        for unused in [path / name] if (staged / MANIFEST).exists() else earlier:
            shutil.rmtree(unused, ignore_errors=True)


def read_manifest(path: Path) -> Manifest:
    """Of any format up to the present one."""
    with reading(path):
        if not (path / MANIFEST).is_file():
            cause = f"is not a glossator index: it has no {MANIFEST}"
            cause = cause if path.exists() else "not found"
            raise InputError(str(path), f"{cause}. Make an index with `glossator index build`")
        manifest: Manifest = json.loads((path / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT_VERSION:
            raise InputError(
                str(path),
                f"has format {manifest['format']}; this version reads up to {FORMAT_VERSION}. "
                "Upgrade glossator to open it",
            )
        return manifest


def open_arrays(path: Path, manifest: Manifest) -> dict[str, CheckedArray]:
    """The memory-mapped arrays, of which the sizes and both ends have been checked."""
    with reading(path):
        if manifest["crc32"] != _checksum(manifest):
            raise ValueError(f"{MANIFEST} fails its checksum")
        folder, arrays = path / manifest["folder"], {}
        checksums = map_array(folder / CHECKSUMS, "<u4")
        for name, facts in manifest["arrays"].items():
            values = np.frombuffer(mapping := map_file(folder / name), facts["type"])
            if values.nbytes != facts["bytes"]:
                raise ValueError(f"{name} has {values.nbytes} bytes instead of {facts['bytes']}")
            blocks = -(-values.nbytes // BLOCK_BYTES)
            broken = partial(damaged, path, f"{name} fails its checksum")
            seal = Seal(checksums[:blocks], broken, mapping)
            arrays[name], checksums = CheckedArray(values, seal), checksums[blocks:]
            arrays[name].check_ends()
        return arrays


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns whatever goes wrong with the files of the index at `path` into an `InputError`."""
    try:
        yield
    except PermissionError as error:
        raise InputError(str(path), f"can't be read ({error}). Check its permissions") from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        detail = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise damaged(path, detail) from error


def damaged(path: Path, detail: str) -> InputError:
    return InputError(str(path), f"the index is damaged ({detail}). Copy or build it again")


def _checksum(manifest: Manifest) -> int:
    return zlib.crc32(json.dumps({k: v for k, v in manifest.items() if k != "crc32"}).encode())
