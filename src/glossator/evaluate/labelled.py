"""Labelled data in JSON Lines, a record a line."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from glossator.errors import InputError
from glossator.readers.documents.jsonl import json_value
from glossator.readers.io.sources import Location, find_sources

T = TypeVar("T")


def read_labelled(
    locations: Iterable[Location], parse: Callable[[str, Any], T], shape: str
) -> list[T]:
    """`parse(source, fields)` for every line. It raises ValueError if they aren't of that `shape`.

    A bad line stops the run, since figures from a part of the data would mislead.
    """
    records: list[T] = []
    for source in find_sources(locations):
        before = len(records)
        for number, line in enumerate(source.lines(), 1):
            if not line.removeprefix("\ufeff").strip():
                continue
            try:
                records.append(parse(source.name, json_value(line)))
            except (ValueError, RecursionError) as error:
                fault = "is not JSON" if isinstance(error, json.JSONDecodeError) else error
                cause = f"line {number} {fault}; write each line as {shape}"
                raise InputError(source.name, cause) from error
        if len(records) == before:
            raise InputError(source.name, f"is empty; write each line as {shape}")
    return records


def is_list_of(kind: type, value: object) -> bool:
    """True for a list with at least one item, and only items of that kind."""
    return isinstance(value, list) and set(map(type, value)) == {kind}
