"""Rows as Parquet, with a fixed schema for each kind."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from glossator.render.findings import Row

SCHEMA_VERSION = 1  # raise it when a column changes its name, type or meaning

_TEXT, _WHOLE, _REAL = pa.string(), pa.int64(), pa.float64()
_TEXTS = pa.list_(_TEXT)
_ORIGIN = {"source": _TEXT, "record": _TEXT, "id": _TEXT, "source_url": _TEXT}
_SPAN = {"start": _WHOLE, "end": _WHOLE}
_ENTRY = {"title": _TEXT, "reading": _TEXT, "url": _TEXT, "summary": _TEXT}
_CANDIDATE = pa.struct(_ENTRY | {"probability": _REAL})
_PASSAGE = pa.struct(
    _SPAN
    | {
        "text": _TEXT,
        "score": _REAL,
        "selected": pa.bool_(),
        "headings": _TEXTS,
        "terms": _TEXTS,
        "evidence": pa.map_(_TEXT, _REAL),
        "page": _WHOLE,
    }
)
_PLACES = pa.list_(pa.list_(_WHOLE))
_NOTE = pa.struct({"text": _TEXT, "mark": _TEXT, "cells": _PLACES})
_TERM = pa.struct({"term": _TEXT, "meaning": _TEXT, "found": _TEXT, "start": _WHOLE})
_COLUMNS = {
    "tables": {
        "index": _WHOLE,
        "title": _TEXT,
        "headings": _TEXTS,
        "caption": _TEXT,
        "header_rows": _WHOLE,
        "rows": pa.list_(_TEXTS),
        "footnotes": _TEXTS,
        "passages": pa.list_(_PASSAGE),
        "header_columns": _WHOLE,
        "note_rows": _WHOLE,
        "spans": _PLACES,
        "notes": pa.list_(_NOTE),
        "units": _TEXT,
        "scale": _WHOLE,
        "glossary": pa.list_(_TERM),
        "row_groups": pa.list_(pa.struct({"label": _TEXT} | _SPAN)),
        "owner": _TEXT,
        "page": _WHOLE,
        "box": pa.list_(_REAL),
        "continues": _WHOLE,
        "inherited_header": pa.list_(_TEXTS),
    },
    "words": {
        "text": _TEXT,
        **_ENTRY,
        "candidates": pa.list_(_CANDIDATE),
        "evidence": _TEXTS,
        "confidence": _REAL,
        "box": pa.list_(_REAL),
        "page": _WHOLE,
        "time": pa.list_(_REAL),
        "reading_probability": _REAL,
        "title_probability": _REAL,
    },
    "links": {
        "text": _TEXT,
        "title": _TEXT,
        "support": _REAL,
        "known": pa.bool_(),
        "better": _CANDIDATE,
        "evidence": _TEXTS,
    },
    "chunks": {
        "title": _TEXT,
        "text": _TEXT,
        "tokens": _WHOLE,
        "headings": _TEXTS,
        "table": _WHOLE,
        "part": _WHOLE,
        "parts": _WHOLE,
        "page": _WHOLE,
        "time": pa.list_(_REAL),
    },
    "segment": {"text": _TEXT},
}


def schema(job: str) -> pa.Schema:
    about = {"glossator.schema": job, "glossator.schema_version": str(SCHEMA_VERSION)}
    return pa.schema(_ORIGIN | _SPAN | _COLUMNS[job], about)


def arrow_table(job: str, rows: Sequence[Row]) -> pa.Table:
    rows = [row | {"id": str(row["id"])} if "id" in row else row for row in rows]
    try:
        return pa.Table.from_pylist(rows, schema(job))
    except UnicodeEncodeError:
        return pa.Table.from_pylist(_encodable(rows), schema(job))


def parquet_bytes(job: str, tables: Sequence[pa.Table]) -> bytes:
    file = pa.BufferOutputStream()
    whole = pa.concat_tables(tables) if tables else arrow_table(job, [])
    parquet.write_table(whole, file, compression="zstd")
    return bytes(file.getvalue())


def _encodable(value: Any) -> Any:
    """Arrow holds UTF-8, so a lone surrogate becomes "?", which keeps the offsets."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, Mapping):
        return {key: _encodable(item) for key, item in value.items()}
    return list(map(_encodable, value)) if isinstance(value, list | tuple) else value
