"""The one way to compile a kernel. numba is imported when the first kernel is defined."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_SPEAKERS = ("MainProcess", "LokyProcess-1")  # the other workers would only say it again
_unregistered: list[Callable[..., Any]] = []


def kernel(**options: Any) -> Callable[[Function], Function]:
    """numba's `njit`, without the GIL, and cached on disk wherever a folder is writable."""
    numba = _numba()
    while _unregistered:
        numba.extending.register_jitable(forceinline=True)(_unregistered.pop())

    def compile_lazily(function: Function) -> Function:
        compiled = numba.njit(**{"nogil": True, "error_model": "numpy"} | options)(function)
        with suppress(RuntimeError):  # numba found both the package and the home folder read-only
            compiled._cache = _cache_type()(function)
        return cast(Function, compiled)

    return compile_lazily


def for_kernels(function: Function) -> Function:
    """A plain function that kernels may call, in a module that must not import numba."""
    _unregistered.append(function)
    return function


@cache
def _numba() -> Any:
    import numba.extending
    from numba.core import event

    class Notice(event.Listener):  # type: ignore[misc]
        """Tells a person why a first run is slow. Loading from the cache is no event."""

        def on_start(self, compilation: Any) -> None:
            dispatcher = compilation.data["dispatcher"]
            if (dispatcher.py_func.__module__ or "").startswith("glossator."):
                _announce(is_kept=dispatcher.stats.cache_path is not None)

        def on_end(self, compilation: Any) -> None:
            pass

    event.register("numba:compile", Notice())
    return numba


@cache
def _cache_type() -> Any:
    from numba.core.caching import FunctionCache

    class Forgiving(FunctionCache):  # type: ignore[misc]
        """What `cache=True` sets, except that a damaged file or a full disk costs only time."""

        def load_overload(self, *arguments: Any) -> Any:
            try:
                return super().load_overload(*arguments)
            except Exception:  # unpickling may raise anything
                with suppress(OSError):
                    self.flush()
                return None

        def save_overload(self, *arguments: Any) -> None:
            with suppress(Exception):
                super().save_overload(*arguments)

    return Forgiving


@cache
def _announce(is_kept: bool) -> None:
    from multiprocessing import current_process

    if sys.stderr and sys.stderr.isatty() and current_process().name in _SPEAKERS:
        later = "Later runs reuse them" if is_kept else "Set NUMBA_CACHE_DIR to keep them"
        print(f"glossator: compiling routines, which takes some seconds. {later}.", file=sys.stderr)
