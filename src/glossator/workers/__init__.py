"""Map a function over inputs, in local processes or on a Dask cluster."""

from glossator.workers.pool import Workers, available_cores

__all__ = ["Workers", "available_cores"]
