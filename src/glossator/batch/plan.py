"""Which inputs go to which files of an output folder, and which of those a rerun may keep.

A unit is one archive, or a group of small files. Its key is a hash of their places and versions,
and its files carry that key, so the files of a changed input can't pass for current ones. A folder
gets passed around, so places are kept only as hashes.
"""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from hashlib import sha256
from importlib.metadata import version
from itertools import chain
from typing import Any, NamedTuple

from glossator.batch.destinations import Folder
from glossator.batch.locks import LOCK
from glossator.batch.parts import NOTES, Parts
from glossator.batch.task import Task
from glossator.errors import UsageError
from glossator.readers.formats import is_archive
from glossator.readers.io.addresses import is_remote, is_web
from glossator.readers.io.sources import UNKNOWN_SIZE, Source

_PLAN = f"{NOTES}/plan.json"
_OWN_FILE = re.compile(rf"(?:part-|{NOTES}/)([0-9a-f]{{16}})[-/]\d+\.\w+")
_REMEDY = "choose another folder with -o"
_SMALL_BYTES = 2**18
_GROUP_BYTES = 2**24
_GROUP_SOURCES = 1000


class Planned(NamedTuple):
    """An input as the plan records it."""

    name: str
    place: str  # of its full address
    nearby: str  # of its path from the output folder, which holds when both are moved
    version: str | None


@dataclass(frozen=True)
class Unit:
    key: str
    sources: tuple[Source, ...]
    places: tuple[str, ...]  # of the sources, as first planned

    @property
    def size(self) -> int:
        return sum(map(_size, self.sources))


def refuse_other_content(folder: Folder) -> None:
    names = folder.names() - {LOCK}
    if _PLAN not in names and any(not name.rpartition("/")[2].startswith(".") for name in names):
        raise UsageError(f"{folder} is not empty, and is no run to resume; {_REMEDY}")


def plan_units(task: Task, sources: Sequence[Source], folder: Folder) -> list[Unit]:
    """The units of this run. Records them in the folder, and removes what they supersede."""
    settings, inputs = settings_of(task), _Inputs(sources, folder)
    planned: dict[str, list[Planned]] = {}
    for key, members in _earlier_units(folder, settings).items():
        parts = Parts(task, folder, key)
        if len(members) > 1 and (receipt := parts.finished().get(0)):
            # These go into a new unit, so that the rest of the group is not done again.
            members = [member for member in members if member.place not in receipt.unreached]
        if missing := [member.name for member in members if member not in inputs]:
            if not parts.finished():
                continue
            raise UsageError(
                f"{folder} holds results for {missing[0]}, which is not among these "
                f"inputs; add it to them, or {_REMEDY}"
            )
        # An input that can't be reached just now is not known to have changed.
        if all(_version(inputs[member]) in (member.version, None) for member in members):
            planned[key] = members
    for group in _groups(inputs.besides(chain(*planned.values()))):
        members = list(map(inputs.described, group))
        planned[_digest(json.dumps([settings, members]))] = members
    folder.write(_PLAN, json.dumps({"settings": settings, "units": planned}).encode())
    for name in folder.names():
        if (own := _OWN_FILE.fullmatch(name)) and own[1] not in planned:
            folder.remove(name)
    return [
        Unit(key, tuple(inputs[m] for m in members), tuple(m.place for m in members))
        for key, members in planned.items()
    ]


class _Inputs:
    """This run's sources, each once, found by what an earlier plan says of them."""

    def __init__(self, sources: Sequence[Source], folder: Folder) -> None:
        self._folder = folder
        # URLs that differ only in a token share a name, and may yet be different files.
        self._twins: dict[str, dict[str | None, int]] = {}
        described = [(self.described(source), source) for source in _with_status(sources)]
        self._by_place = {planned.place: source for planned, source in described}
        self._by_nearby = {planned.nearby: planned.place for planned, _ in described}

    def __contains__(self, planned: Planned) -> bool:
        return self._place_now(planned) in self._by_place

    def __getitem__(self, planned: Planned) -> Source:
        return self._by_place[self._place_now(planned)]

    def besides(self, covered: Iterable[Planned]) -> list[Source]:
        places = set(map(self._place_now, covered))
        return [source for place, source in self._by_place.items() if place not in places]

    def described(self, source: Source) -> Planned:
        version = _version(source)
        # Bytes have no address of their own, so their content stands in.
        place = (source.path or source.name) if source.content is None else str(version)
        twins = self._twins.setdefault(place, {})
        place = nearby = f"{place} {twins.setdefault(source.secret_url, len(twins))}"
        if source.path and source.content is None and not is_remote(self._folder.address):
            with suppress(ValueError):  # on another drive
                nearby = os.path.relpath(source.path, self._folder.address)
        return Planned(source.name, _digest(place), _digest(nearby), version)

    def _place_now(self, planned: Planned) -> str:
        if planned.place in self._by_place:
            return planned.place
        return self._by_nearby.get(planned.nearby, "")


def _earlier_units(folder: Folder, settings: Any) -> dict[str, list[Planned]]:
    if not folder.has(_PLAN):
        return {}
    try:
        plan = json.loads(folder.read(_PLAN))
        earlier = dict(plan["settings"])
        if name := next((name for name in settings if earlier.get(name) != settings[name]), None):
            difference = f"{name} was {earlier.get(name)}, and is now {settings[name]}"
        else:
            return {key: [Planned(*m) for m in members] for key, members in plan["units"].items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UsageError(f"{folder}/{_PLAN} is damaged; {_REMEDY}") from error
    raise UsageError(f"{folder} holds results made with other settings ({difference}); {_REMEDY}")


def settings_of(task: Task) -> dict[str, Any]:
    """Whatever decides the rows."""
    output = {"format": task.output.format, "all": task.output.everything}
    return {"version": version("glossator"), **_described(task.job), **output}


def _described(value: Any) -> Any:
    if is_dataclass(value):
        described = {"type": type(value).__name__}
        return described | {f.name: _described(getattr(value, f.name)) for f in fields(value)}
    if hasattr(value, "fingerprint"):  # an index
        return value.fingerprint()
    if isinstance(value, tuple | list):  # the user's names, which may be private
        return f"{len(value)} names ({_digest(repr(sorted(value)))})"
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
    namesakes = Counter(source.name for source in sources if source.secret_url)
    for source in sources:
        size = source.status().size
        is_large = (size or 0) > _GROUP_BYTES or (
            is_archive(source) and (not size or size > _SMALL_BYTES)
        )
        if is_large or namesakes[source.name] > 1:  # a failure names its source by name alone
            yield [source]
            continue
        group.append(source)
        filled += _size(source)
        if filled >= _GROUP_BYTES or len(group) == _GROUP_SOURCES:
            yield group
            group, filled = [], 0
    if group:
        yield group


def _version(source: Source) -> str | None:
    size, version = source.status()
    return version and f"{size}:{version}"


def _digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def _size(source: Source) -> int:
    return source.status().size or UNKNOWN_SIZE
