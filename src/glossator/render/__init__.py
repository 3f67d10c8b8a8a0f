"""From glosses to what users read: the terminal, JSON, Parquet, chunks and the report."""

from functools import partial

from glossator.named import submodule

__getattr__ = partial(submodule, __name__)
