"""The files in a local folder or matching a glob, and what is passed over among them."""

from __future__ import annotations

import glob
import os
import re
from collections import deque
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path, PurePath
from typing import NamedTuple

_NO_INPUT = {
    "hidden file or folder": re.compile(r"(?:^|/)\."),
    "unfinished download": re.compile(r"\.part$"),
    "dump index": re.compile(r"-index\d*\.txt[^/]*\.bz2$"),
}


class Found(NamedTuple):
    name: str
    inner_path: str | None = None
    is_listed: bool = False
    passed_over: str | None = None


def passed_over_as(inner_path: str) -> str | None:
    """What a file is, if its name shows that it is no input."""
    return next((what for what, name in _NO_INPUT.items() if name.search(inner_path)), None)


def walk(folder: str) -> Iterator[Found]:
    """Everything below the folder, in order of name, and then below its linked folders."""
    for path, kind in _entries(Path(folder)):
        if kind != "folder":
            inner = path.relative_to(folder).as_posix()
            is_input = kind in ("file", "closed folder")  # opening the latter names the fault
            yield Found(str(path), inner, kind != "closed folder", None if is_input else kind)


def matches(pattern: str) -> Iterator[Found]:
    """The files that match, and those in the folders that do, unless "**" has entered them."""
    root = PurePath(*takewhile(lambda part: not glob.has_magic(part), PurePath(pattern).parts))
    for match in sorted(set(_expand(pattern))):
        found: Iterator[Found] | list[Found] = []
        if Path(match).is_file():
            found = [Found(match, passed_over=passed_over_as(Path(match).name))]
        elif Path(match).is_dir() and "**" not in pattern:
            found = walk(match)
        for each in found:
            yield each._replace(inner_path=PurePath(each.name).relative_to(root).as_posix())


def _expand(pattern: str) -> Iterator[str]:
    """As `glob` does, but its "**" would go round a loop of links."""
    parts = PurePath(pattern).parts
    if "**" not in parts:
        yield from glob.iglob(pattern)  # noqa: PTH207
        return
    at = parts.index("**")
    rest = PurePath(*parts[at + 1 :] or "*")
    for top in glob.iglob(str(PurePath(*parts[:at]))):  # noqa: PTH207
        for path, kind in _entries(Path(top)):
            if kind == "folder":
                yield from _expand(str(glob.escape(str(path)) / rest))


def _entries(top: Path) -> Iterator[tuple[Path, str]]:
    """Each path and what it is. Links wait until last, so that a folder goes by its own name."""
    seen: set[Path] = set()
    links: deque[Path] = deque([top])
    above = set(Path(os.path.realpath(top)).parents)

    def enter(folder: Path) -> Iterator[tuple[Path, str]]:
        if (real := Path(os.path.realpath(folder))) in seen or real in above:
            yield folder, "repeated or looping folder link"
            return
        seen.add(real)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            yield folder, "closed folder"
            return
        yield folder, "folder"
        for entry in entries:
            path = folder / entry.name
            # Unlike an entry's own tests, these answer False for a link that leads to itself.
            if what := passed_over_as(entry.name):
                yield path, what
            elif os.path.isfile(entry):  # noqa: PTH113
                yield path, "file"
            elif not os.path.isdir(entry):  # noqa: PTH112
                yield path, "broken link or special file"
            elif entry.is_symlink():
                links.append(path)
            else:
                yield from enter(path)

    while links:
        yield from enter(links.popleft())
