"""JSON Lines: one document a line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial
from reprlib import repr as abridged
from typing import Any

from glossator.document import Document, Link, Span
from glossator.errors import InputError
from glossator.readers.io.addresses import without_secrets
from glossator.readers.io.sources import Record, Source


def _number(text: str) -> float:
    return int(value) if (value := float(text)).is_integer() else value


# Data frames write whole numbers as 7.0, and missing values as NaN.
_DECODER = json.JSONDecoder(strict=False, parse_float=_number, parse_constant=lambda _: None)


def records(source: Source) -> Iterator[Record]:
    for number, line in enumerate(source.lines(), 1):
        if not line.isspace():
            yield Record(partial(parse_line, source.name, line), len(line), f"line {number}")


def json_value(line: str) -> Any:
    """A line's value. Files joined end to end carry their byte-order marks along."""
    return _DECODER.decode(line.removeprefix("\ufeff"))


def parse_line(source: str, line: str) -> Document:
    try:
        line.encode()
        return _document(source, json_value(line))
    except UnicodeEncodeError:
        cause = "is not UTF-8; save the file as UTF-8"
    except json.JSONDecodeError as error:
        cause = f"is not JSON ({error.msg}: column {error.pos + 1}); write one object a line"
    except RecursionError:
        cause = "is nested past the limit of the JSON parser"
    except ValueError as error:
        cause = str(error)
    raise InputError(source, cause)


def _document(source: str, fields: Any) -> Document:
    if not isinstance(fields, dict) or not isinstance(text := fields.get("text"), str):
        raise ValueError('has no "text"; write each line as {"text": "..."}')
    links, spans = _optional(fields, "links", list), _optional(fields, "spans", list)
    label = _optional(fields, "label", str, int)
    aliases = fields.get("aliases")  # other data sets have the field too, in shapes of their own
    return Document(
        source,
        text,
        id=_optional(fields, "id", str, int),
        title=_optional(fields, "title", str),
        url=(url := _optional(fields, "url", str)) and without_secrets(url),
        language=_optional(fields, "language", str),
        links=tuple(checked_link(link, text) for link in links or ()),
        spans=None if spans is None else tuple(checked_span(span, text) for span in spans),
        label=None if label is None else str(label),
        aliases=tuple(a for a in aliases if isinstance(a, str)) if type(aliases) is list else (),
        redirect=redirect
        if isinstance(redirect := fields.get("redirect"), str) and redirect
        else None,
        is_disambiguation=fields.get("is_disambiguation") is True,
    )


def _optional(fields: dict[str, Any], name: str, *kinds: type) -> Any:
    value = fields.get(name)
    if value is not None and type(value) not in kinds:
        wanted = "a list" if list in kinds else "a string"
        raise ValueError(f'"{name}" is {abridged(value)}; make it {wanted}')
    return value


def checked_link(link: Any, text: str) -> Link:
    match link:
        case [start, end, str(title)] if title.strip():
            return Link(*checked_span([start, end], text, "link"), title)
    raise ValueError(f"the link {abridged(link)} is malformed; write [start, end, title]")


def checked_span(span: Any, text: str, kind: str = "span") -> Span:
    offsets = span if isinstance(span, list) else []
    if list(map(type, offsets)) != [int, int]:
        raise ValueError(f"the {kind} {abridged(span)} needs a whole-number start and end")
    start, end = offsets
    if start < 0 or end > len(text):
        raise ValueError(
            f"the {kind} {offsets} is outside its text of {len(text)} characters; "
            "count code points from 0"
        )
    if start >= end:
        raise ValueError(f"the {kind} {offsets} is empty; its end must come after its start")
    return Span(start, end)
