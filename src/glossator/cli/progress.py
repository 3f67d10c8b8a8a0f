"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

from __future__ import annotations

import sys
import time
from typing import Any, Self

from glossator.batch import Failure, Progress
from glossator.cli.options import say
from glossator.render.terminal.screen import counted

_PATIENCE_SECONDS = 2  # a shorter run shows no bar
_LOG_SECONDS = 30


class Meter:
    def __init__(self, quiet: bool, shares_terminal: bool) -> None:
        self._is_shown = not quiet and not shares_terminal  # results that scroll by are progress
        self._shown_at = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def report(self, failure: Failure) -> None:
        if self._bar is not None:
            self._bar.clear()
        say(f"glossator: {failure}")

    def update(self, progress: Progress) -> None:
        if not self._is_shown:
            return
        waited = time.monotonic() - self._shown_at
        if sys.stderr.isatty():
            if waited > _PATIENCE_SECONDS:
                self._draw(progress)
        elif waited > _LOG_SECONDS:
            self._shown_at += waited
            inputs = f"{progress.sources_done:,} of {counted(progress.sources, 'input')}"
            say(f"{inputs}: {progress.summary}")

    def _draw(self, progress: Progress) -> None:
        if self._bar is None:
            from tqdm import tqdm

            layout = "{bar:20} {n}/{total} inputs [{elapsed}<{remaining}] {desc}"
            self._bar = tqdm(total=progress.sources, bar_format=layout, leave=False, miniters=0)
        self._bar.set_description_str(str(progress.summary), refresh=False)
        self._bar.update(progress.sources_done - self._bar.n)
