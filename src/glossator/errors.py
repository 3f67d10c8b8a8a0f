"""The errors that users see. Each names the input, the cause and the remedy."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import TypeVar

T = TypeVar("T")


class GlossatorError(Exception):
    """Base of every error that glossator raises on purpose."""


class InputError(GlossatorError):
    """An input could not be read. `cause` says why, and what to do about it."""

    def __init__(self, source: str, cause: str) -> None:
        super().__init__(source, cause)
        self.source = source
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


class UsageError(GlossatorError, ValueError):
    """A wrong call: an unknown name, a value out of range, or options that don't go together."""


class MissingExtraError(UsageError):
    """A feature needs an optional dependency that isn't installed."""


class WorkerLostError(GlossatorError):
    """The process that was running a call died."""


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the extra that installs it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed. It comes with the '{extra}' extra: "
            f'in a clone of glossator, run pip install ".[{extra}]"'
        ) from error


def choose(kind: str, name: str, choices: Mapping[str, T]) -> T:
    """The variant called `name`, or an error that lists every valid name."""
    if not isinstance(name, str) or name not in choices:
        raise UsageError(f"unknown {kind} {name!r}; choose from {', '.join(choices)}")
    return choices[name]
