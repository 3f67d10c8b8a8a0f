"""One stream of results, to a file or to standard output. A terminal is shown no escapes."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import filterfalse
from pathlib import Path
from stat import S_ISREG
from typing import IO

from glossator.batch.compression import compressing
from glossator.batch.destinations import whole_file, writing_to
from glossator.errors import GlossatorError, UsageError
from glossator.readers.io.addresses import is_remote, is_web, without_secrets
from glossator.readers.io.sources import Source
from glossator.render.outputs import encoded
from glossator.render.terminal.screen import harmless

Write = Callable[[bytes, str], None]  # the content, and its encoding


class NotWholeError(GlossatorError):
    """What was written so far must not take the place of an earlier file."""


def checked_target(to: str | os.PathLike[str] | None) -> str | None:
    """The output's name, or None for standard output."""
    if to is None or to == "-":
        return None
    if not (target := os.fspath(to)) or is_web(target):
        raise UsageError(
            f"can't write to {without_secrets(target)!r}; give a path or an object storage URL"
        )
    return target


def is_folder(target: str) -> bool:
    return target.endswith(("/", os.sep)) or os.path.isdir(target)  # noqa: PTH112


def without_standard_output(sources: list[Source]) -> list[Source]:
    """A run that read what it writes, as after `read . > all.jsonl`, might never end."""
    try:
        output = os.fstat(sys.stdout.fileno())
    except (AttributeError, OSError, ValueError):  # a notebook's
        return sources

    def is_output(source: Source) -> bool:
        with suppress(OSError):
            if source.path and os.path.samestat(output, Path(source.path).stat()):
                if not source.is_listed:
                    raise UsageError(f"{source.name} is also the output; write to another file")
                return True
        return False

    return list(filterfalse(is_output, sources)) if S_ISREG(output.st_mode) else sources


@contextmanager
def to_file(target: str, option: str = "-o") -> Iterator[Write]:
    """The file appears whole or not at all, and is compressed if its ending says so."""
    remedy = f"check {option}"
    with ExitStack() as stack:
        with writing_to(target, OSError, remedy):
            file = stack.enter_context(whole_file(target))
            packed = stack.enter_context(compressing(file, target))

        def store(content: bytes, _: str) -> None:
            packed.write(content)
            file.flush()

        write = _to_terminal(file) if file.isatty() else store

        # The work in between has faults of its own, and an upload's draft names its own.
        try:
            yield write if is_remote(target) else writing_to(target, OSError, remedy)(write)
        except GlossatorError:
            with suppress(OSError):  # closing would fail again on what is still buffered
                stack.__exit__(*sys.exc_info())
            raise
        with writing_to(target, OSError, remedy):
            stack.close()


def to_standard_output(is_view: bool = False) -> Write:
    """The text view has colours of its own, and is written in the stream's encoding."""
    stream = sys.stdout
    if not hasattr(stream, "buffer"):  # a notebook's
        return lambda content, encoding: print(content.decode(encoding, "replace"), end="")
    stream.flush()

    def write(content: bytes, encoding: str) -> None:
        if is_view:
            content = encoded(content.decode(encoding), stream.encoding)
        stream.buffer.write(content)
        stream.buffer.flush()

    chosen = _to_terminal(stream.buffer) if stream.isatty() and not is_view else write
    return writing_to("standard output", OSError, "check where it leads")(chosen)


def for_text(write: Write) -> Callable[[str], None]:
    return lambda text: write(encoded(text), "utf-8")


def _to_terminal(file: IO[bytes]) -> Write:
    def write(content: bytes, encoding: str) -> None:
        text = harmless(content.decode(encoding, "replace"))
        file.write(encoded(text, sys.stdout.encoding or "utf-8"))
        file.flush()

    return write
