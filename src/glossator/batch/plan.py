"""Which inputs go to which files of an output folder, and which of those a rerun may keep.

A unit is one archive, or a group of small files. Its key is a hash of their addresses and versions,
and its files carry that key, so the files of a changed input can't pass for current ones.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields, is_dataclass, replace
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from glossator.batch.destinations import UNFINISHED, Folder
from glossator.batch.parts import NOTES, Parts
from glossator.batch.task import Task
from glossator.errors import UsageError
from glossator.readers.formats import is_archive
from glossator.readers.io.sources import UNKNOWN_SIZE, Source
from glossator.readers.io.web import is_web

_PLAN = f"{NOTES}/plan.json"
_OWN_FILE = re.compile(rf"(?:part-|{NOTES}/)([0-9a-f]{{16}})[-/]\d+\.\w+")
_SMALL_BYTES = 2**18
_GROUP_BYTES = 2**24
_GROUP_SOURCES = 1000

Versions = dict[str, str | None]  # each source's fingerprint, by its address


@dataclass(frozen=True)
class Unit:
    key: str
    sources: tuple[Source, ...]

    @property
    def size(self) -> int:
        return sum(map(_size, self.sources))


def plan_units(task: Task, sources: Sequence[Source], folder: Folder) -> list[Unit]:
    """The units of this run. Records them in the folder, and removes what they supersede."""
    names, settings = folder.names(), _settings(task)
    current = {_identity(source): source for source in _with_status(sources)}
    planned: dict[str, Versions] = {}
    for key, versions in _earlier_units(folder, names, settings).items():
        if len(versions) > 1 and (receipt := Parts(task, folder, key).finished().get(0)):
            # These go into a new unit, so that the rest of the group is not done again.
            versions = {at: was for at, was in versions.items() if at not in receipt.unreached}
        if missing := versions.keys() - current.keys():
            if not Parts(task, folder, key).finished():
                continue
            raise UsageError(
                f"{folder.address} holds results for {min(missing)}, which is not among these "
                "inputs; add it to them, or choose another folder with -o"
            )
        # An input that can't be reached just now is not known to have changed.
        if all(current[address].fingerprint() in (was, None) for address, was in versions.items()):
            planned[key] = versions
    covered = {address for versions in planned.values() for address in versions}
    for group in _groups([source for at, source in current.items() if at not in covered]):
        versions = {_identity(source): source.fingerprint() for source in group}
        planned[sha256(json.dumps([settings, versions]).encode()).hexdigest()[:16]] = versions
    folder.write(_PLAN, json.dumps({"settings": settings, "units": planned}).encode())
    for name in names:
        own = _OWN_FILE.fullmatch(name)
        if (own and own[1] not in planned) or name.endswith(UNFINISHED):
            folder.remove(name)
    return [Unit(key, tuple(map(current.__getitem__, at))) for key, at in planned.items()]


def _earlier_units(folder: Folder, names: set[str], settings: Any) -> dict[str, Versions]:
    remedy = "choose another folder with -o, or delete this one"
    if _PLAN not in names:
        if any(not name.rpartition("/")[2].startswith(".") for name in names):
            raise UsageError(f"{folder.address} is not empty, and is no run to resume; {remedy}")
        return {}
    try:
        plan = json.loads(folder.read(_PLAN))
        earlier, units = dict(plan["settings"]), dict(plan["units"])
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{folder.address}/{_PLAN} is damaged; {remedy}") from error
    for name, value in settings.items():
        if earlier.get(name) != value:
            raise UsageError(
                f"{folder.address} holds results made with other settings "
                f"({name} was {earlier.get(name)}, and is now {value}); {remedy}"
            )
    return units


def _settings(task: Task) -> dict[str, Any]:
    """Whatever decides the rows."""
    output = {"format": task.output.format, "all": task.output.everything}
    return {"version": version("glossator"), **_described(task.job), **output}


def _described(value: Any) -> Any:
    if is_dataclass(value):
        described = {"type": type(value).__name__}
        return described | {f.name: _described(getattr(value, f.name)) for f in fields(value)}
    if hasattr(value, "fingerprint"):  # an index
        return value.fingerprint()
    return value if isinstance(value, str | int | float | None) else repr(value)


def _with_status(sources: Sequence[Source]) -> list[Source]:
    def looked_up(source: Source) -> Source:
        return replace(source, known_status=source.status())

    if not any(is_web(source.name) for source in sources):
        return list(map(looked_up, sources))
    with ThreadPoolExecutor(4) as threads:
        return list(threads.map(looked_up, sources))


def _groups(sources: Sequence[Source]) -> Iterator[list[Source]]:
    group, filled = [], 0
    for source in sources:
        size = source.status().size
        if (size or 0) > _GROUP_BYTES or (is_archive(source) and (not size or size > _SMALL_BYTES)):
            yield [source]
            continue
        group.append(source)
        filled += _size(source)
        if filled >= _GROUP_BYTES or len(group) == _GROUP_SOURCES:
            yield group
            group, filled = [], 0
    if group:
        yield group


def _identity(source: Source) -> str:
    """Bytes have no address of their own, so their content stands in."""
    return source.address if source.content is None else str(source.fingerprint())


def _size(source: Source) -> int:
    return source.status().size or UNKNOWN_SIZE
