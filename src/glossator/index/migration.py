"""Opens an index of format 1, through a copy in the present format that is made on first use.

The index itself is never changed, so the version that wrote it can still read it. The copy goes in
its folder of arrays, which any rebuild removes, or else in the user's cache. It is written under a
lock and appears in one rename, so a kill costs only the time.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import numpy as np

from glossator.arrays import Array, Strings
from glossator.errors import InputError
from glossator.index.array_folder import PIECE, ArrayFolder, map_array
from glossator.index.format import FORMAT_VERSION, MANIFEST, Manifest, publish, reading
from glossator.index.sites import public

_SAME = "entries.title entries.summary entries.length names.name words.key terms.key terms.rarity"
_NUMBERS = """entries.title.offsets entries.summary.offsets entries.links entries.usual_sense
    targets.entry names.name.offsets names.senses.offsets senses.entry senses.links
    senses.capitalised senses.is_title words.count terms.count terms.documents terms.passages"""
_STRINGS_AT_ONCE = 100_000

OldArrays = dict[str, Array]


def migrated(path: Path, manifest: Manifest, *, verify: bool = False) -> Path:
    """Where the copy of the index at `path` is, once it has been made."""
    with reading(path):
        identity = hashlib.sha256(json.dumps(manifest).encode()).hexdigest()[:16]
        homes = [path / manifest["folder"], *_cache_folders()]
        copies = [home / f"format-{FORMAT_VERSION}-{identity}" for home in homes]
        made = next((copy for copy in copies if os.access(copy / MANIFEST, os.R_OK)), None)
        if made and not verify:
            return made
        old = _checked_arrays(path, manifest)
    if made:
        return made
    faults = []
    for copy in copies:
        try:
            if copy is not copies[0]:  # a rebuild may just have removed the folder of arrays
                copy.parent.mkdir(0o700, parents=True, exist_ok=True)
            _write_once(old, manifest, copy)
            return copy
        except OSError as error:
            faults.append(f"{copy.parent}: {error.strerror or error}")
    raise InputError(
        str(path),
        f"has format 1, and its converted copy could not be written ({'; '.join(faults)}). "
        "Make room, or set XDG_CACHE_HOME to a folder that has some",
    )


def _cache_folders() -> Iterator[Path]:
    """The user's cache, and for one with no home a temporary folder that no one else owns."""
    with suppress(RuntimeError):
        cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
        yield Path(cache or Path.home() / ".cache", "glossator")
    with suppress(OSError):
        user = os.getuid() if hasattr(os, "getuid") else 0
        folder = Path(tempfile.gettempdir(), f"glossator-{user}")
        if not os.path.lexists(folder) or folder.lstat().st_uid == user:
            yield folder


def _checked_arrays(path: Path, manifest: Manifest) -> OldArrays:
    old = {}
    for name, facts in manifest["arrays"].items():
        old[name] = map_array(path / manifest["folder"] / name, facts["type"])
        if old[name].nbytes != facts["bytes"] or zlib.crc32(old[name].data) != facts["crc32"]:
            raise ValueError(f"{name} fails its checksum")
    return old


def _write_once(old: OldArrays, manifest: Manifest, copy: Path) -> None:
    from filelock import FileLock

    draft = copy.with_name(f"{copy.name}.unfinished")
    lock = copy.with_name(f"{copy.name}.lock")
    lock.touch()  # fails if the folder is gone, where FileLock would make it again
    with FileLock(lock):
        if (copy / MANIFEST).exists():  # another process made it meanwhile
            return
        if sys.stderr and sys.stderr.isatty():
            print(f"glossator: converting an index of format 1, once, to {copy}", file=sys.stderr)
        shutil.rmtree(draft, ignore_errors=True)  # what a killed process left
        try:
            arrays = ArrayFolder(draft / "arrays")
            _convert(old, arrays)
            facts = {k: v for k, v in manifest.items() if k not in ("format", "folder", "arrays")}
            facts["sources"] = list(map(public, manifest["sources"]))
            facts["contexts"] = len(old["contexts.row.offsets"]) - 1
            # Format 1 looked for a stemmer under the language's own code, even "nb" or "simple".
            publish(arrays, facts | {"stemmer": manifest["language"]}, copy)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _convert(old: OldArrays, arrays: ArrayFolder) -> None:
    from glossator.index import packing, shortlist

    for name in _SAME.split():
        arrays.append(name, old[name])
    for name in _NUMBERS.split():
        for first in range(0, len(old[name]) or 1, PIECE):
            arrays.append_numbers(name, old[name][first : first + PIECE])
    for name, entries in (("targets.title", "targets.entry"), ("senses.spelling", "senses.entry")):
        packing.write_unless_titles(arrays, name, _strings(old, name), old[entries])
    limits = {"names.lists": shortlist.LIST_LIMIT, "cues.lists": packing.CUE_LIST_LIMIT}
    for name, most in limits.items():
        offsets = old[f"{name}.offsets"]
        slices = (old[name][offsets[a] : offsets[b]].copy() for a, b in _cuts(offsets, PIECE))
        packing.write_lists(arrays, name, np.diff(offsets), slices, most)
    packing.write_pairs(arrays, old["words.pairs"])
    _convert_urls(old, arrays)
    _convert_contexts(old, arrays)
    _estimate_name_counts(old, arrays)


def _convert_urls(old: OldArrays, arrays: ArrayFolder) -> None:
    """Format 1 kept passwords and signatures, which would reach every gloss of the entry."""
    urls = _strings(old, "entries.url")
    for first in range(0, len(urls), _STRINGS_AT_ONCE):
        some = urls.take(np.arange(first, min(first + _STRINGS_AT_ONCE, len(urls))))
        shown = Strings.of([public(url) if "@" in url or "=" in url else url for url in some])
        arrays.append_runs("entries.url", shown.data, np.diff(shown.offsets))


def _convert_contexts(old: OldArrays, arrays: ArrayFolder) -> None:
    """Format 1 has whole rows, and doesn't say which overlap, so each keeps its own terms."""
    from glossator.index.contexts import ContextWriter
    from glossator.index.rows import HEADER, KIND, MENTION, SIDE, placed_rows

    writer, bounds = ContextWriter(arrays), old["entries.contexts.offsets"]
    for first, last in _cuts(bounds, PIECE // (HEADER + 2 * SIDE)):
        offsets = old["contexts.row.offsets"][bounds[first] : bounds[last] + 1]
        keys, offsets = old["contexts.row"][offsets[0] : offsets[-1]], offsets - offsets[0]
        headers = keys[offsets[:-1, None] + np.arange(HEADER)]
        side = SIDE * (headers[:, KIND] <= MENTION)
        placed = placed_rows(headers, offsets[:-1] + HEADER + side, offsets[1:] - side)
        units, lengths = writer.records(keys, placed)
        ends = np.r_[0, lengths.cumsum()][bounds[first : last + 1] - bounds[first]]
        arrays.append_runs("entries.contexts", units, np.diff(ends))


def _estimate_name_counts(old: OldArrays, arrays: ArrayFolder) -> None:
    """A name occurs no more often than its rarest word or pair, and no less than it is linked."""
    from glossator.arrays import find_keys
    from glossator.index.pairs import MOST_COUNT, MOST_PAIRS, pair_counts
    from glossator.index.phrases import words_of

    senses, word_counts = old["names.senses.offsets"], np.r_[old["words.count"], 0]
    scale = max(1, word_counts.sum() / MOST_PAIRS)  # the sketch saw only that much of the corpus
    for first in range(0, len(senses) - 1, _STRINGS_AT_ONCE):
        own = senses[first : first + _STRINGS_AT_ONCE + 1]
        words, bounds = words_of(_strings(old, "senses.spelling").take(own[:-1]))
        owners = np.arange(len(own) - 1).repeat(np.diff(bounds))
        limits = word_counts[find_keys(old["words.key"], words)].astype(float)
        pairs = pair_counts(old["words.pairs"], words[:-1], words[1:])
        is_limit = (owners[:-1] == owners[1:]) & (pairs < MOST_COUNT)
        np.minimum(limits[1:], pairs * scale, out=limits[1:], where=is_limit)
        counts = np.where(np.diff(bounds), np.inf, 0)
        np.minimum.at(counts, owners, limits)
        links = old["senses.links"][own[0] : own[-1]].astype(np.int64)
        links = np.add.reduceat(links, own[:-1] - own[0])
        arrays.append_numbers("names.count", np.maximum(counts, links))


def _strings(old: OldArrays, name: str) -> Strings:
    return Strings(old[name], old[f"{name}.offsets"])


def _cuts(offsets: Array, size: int) -> Iterator[tuple[int, int]]:
    """Ranges of runs that hold about `size` values each."""
    inner = offsets.searchsorted(np.arange(size, offsets[-1], size))
    return pairwise(np.unique([0, *inner.tolist(), len(offsets) - 1]).tolist())
