"""From a path to an index's manifest and arrays, whatever its format."""

from __future__ import annotations

from pathlib import Path

from glossator.errors import InputError
from glossator.index.checked import CheckedArray
from glossator.index.format import FORMAT_VERSION, Manifest, open_arrays, read_manifest
from glossator.index.migration import migrated


def open_index(path: Path, verify: bool) -> tuple[Manifest, dict[str, CheckedArray]]:
    """A rebuild may remove the arrays after their manifest was read. Then the new ones are read."""
    while True:
        found = read_manifest(path)
        try:
            is_current = found["format"] == FORMAT_VERSION
            home = path if is_current else migrated(path, found, verify=verify)
            manifest = found if is_current else read_manifest(home)
            arrays = open_arrays(home, manifest)
        except InputError:
            if read_manifest(path) == found:
                raise
        else:
            for array in arrays.values() if verify else ():
                array.whole()
            return manifest | {"format": found["format"]}, arrays
