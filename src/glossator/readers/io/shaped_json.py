"""JSON that another program wrote, in a shape that the reader takes for granted."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any, TypeVar

from glossator.errors import InputError

T = TypeVar("T")


def read_shaped(source: str, text: str | bytes, read: Callable[[Any], T], shape: str) -> T:
    """What `read` makes of the JSON. If it trips, the error says that `shape` was expected."""
    try:
        return read(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(source, f"is not valid JSON in Unicode ({error})") from error
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(source, f"is not {shape}") from error


def string(value: Any) -> str:
    """The value trimmed. Trips on what is no string, or holds half of a surrogate pair."""
    return str(value.strip().encode(), "utf-8")
