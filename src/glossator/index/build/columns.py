"""Between arrays and Arrow columns by their buffers: Arrow's own converters import pandas."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from glossator.arrays import Array, Strings
from glossator.index.array_folder import writing
from glossator.index.keys import Keys


def number_column(values: Array) -> pa.Array:
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, data])


def string_column(strings: Iterable[str]) -> pa.Array:
    packed = Strings.of(strings)
    return _run_column(pa.large_string(), packed.data, packed.offsets)


def row_column(rows: Keys) -> pa.Array:
    return binary_column(rows.ravel(), np.full(len(rows), rows.shape[1]))


def binary_column(values: Array, lengths: Array) -> pa.Array:
    """Runs, given end to end, as one binary value each."""
    offsets = np.concatenate([[0], lengths.cumsum()]).astype(np.int64) * values.itemsize
    return _run_column(pa.large_binary(), values, offsets)


def numbers(column: pa.Array, kind: Any) -> Array:
    """A column whose values are of the NumPy type `kind`."""
    return np.frombuffer(column.buffers()[1], kind, column.offset + len(column))[column.offset :]


def runs(column: pa.Array, kind: Any) -> tuple[Array, Array]:
    """The values of a column of large strings or contexts end to end, and the length of each."""
    _, offsets, data = column.buffers()
    bounds = np.frombuffer(offsets, np.int64)[column.offset : column.offset + len(column) + 1]
    values = np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]].view(kind)
    return values, np.diff(bounds) // values.itemsize


@writing()
def write_table(path: Path, /, **columns: pa.Array) -> None:
    table = pa.Table.from_arrays(list(columns.values()), list(columns))
    parquet.write_table(
        table, path, compression="none", use_dictionary=False, write_statistics=False
    )


def _run_column(kind: pa.DataType, data: Array, offsets: Array) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(kind, len(offsets) - 1, buffers)
