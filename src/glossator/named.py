"""A variant by name, with its settings: "bm25:k1=1.5,weight=tf" is `BM25(k1=1.5, weight="tf")`."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from inspect import signature
from types import ModuleType
from typing import TypeVar

from glossator.errors import UsageError, choose

T = TypeVar("T")

_BETWEEN_SETTINGS = re.compile(r",\s*(?=\w+=)")  # a comma in a path is no separator
_TRUTH = {"true": True, "false": False}


def make_variant(kind: str, spec: str, choices: Mapping[str, Callable[..., T]]) -> T:
    """The variant that `spec` describes. Each setting is read as the type of its default."""
    name, _, listed = spec.partition(":")
    variant = choose(kind, name, choices)
    defaults = settings_of(variant)
    settings = {}
    for item in filter(None, _BETWEEN_SETTINGS.split(listed)):
        key, _, value = item.partition("=")
        if not defaults:
            raise UsageError(f"the {kind} {name!r} has no settings")
        settings[key] = _parse(key, value, choose(f"{name} setting", key, defaults))
    return variant(**settings)


@cache
def settings_of(variant: Callable[..., object]) -> dict[str, object]:
    """The parameters that can be written after a variant's name, with their defaults."""
    defaults = {name: entry.default for name, entry in signature(variant).parameters.items()}
    return {name: value for name, value in defaults.items() if isinstance(value, int | float | str)}


def submodule(package: str, name: str) -> ModuleType:
    """A package's module, imported on first use, so that dotted names need no import."""
    if name.startswith("_") or not name.isidentifier() or not find_spec(f"{package}.{name}"):
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    return import_module(f"{package}.{name}")


def check_range(name: str, value: float, least: float = -math.inf, most: float = math.inf) -> None:
    if not (least <= value <= most and math.isfinite(value)):
        bounds = f" of at least {least:g}" if least > -math.inf else ""
        bounds = f" from {least:g} to {most:g}" if most < math.inf else bounds
        raise UsageError(f"{name} must be a finite number{bounds}, not {value}")


def _parse(name: str, value: str, default: object) -> object:
    if isinstance(default, bool):
        return choose(f"value of {name}", value.lower(), _TRUTH)
    if not isinstance(default, int | float):
        return value
    try:
        return type(default)(value)
    except ValueError:
        wanted = "a whole number" if isinstance(default, int) else "a number"
        raise UsageError(f"{name} must be {wanted}, such as {default}, not {value!r}") from None
