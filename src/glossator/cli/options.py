"""Options and messages that several commands share."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from glossator.render.terminal.screen import harmless

if TYPE_CHECKING:
    from glossator.index.store import Index


class HelpFormatter(argparse.RawDescriptionHelpFormatter):
    """Keeps the lines of an example as they are written."""


def example(*commands: str) -> str:
    """The end of a `--help`."""
    return "\n  ".join(["examples:" if len(commands) > 1 else "example:", *commands])


def say(message: object) -> None:
    """Write to standard error. Names and values from an input may be in the message."""
    print(harmless(str(message)), file=sys.stderr)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def add_sources(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="a file, folder, glob, URL or - for standard input, compressed or not",
    )


def add_method(parser: argparse.ArgumentParser, purpose: str, names: Iterable[str]) -> None:
    parser.add_argument(
        "--method", default="auto", metavar="NAME", help=f"{purpose}: {', '.join(names)}"
    )


def add_workers(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("workers")
    group.add_argument(
        "-j", "--jobs", type=positive, metavar="N", help="cores to use (default: all)"
    )
    group.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    return group


def open_index(path: str) -> Index:
    from glossator.index.store import Index

    return Index.open(path)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--names",
        metavar="FILE",
        help="a name on each line; these are never changed, and are offered as readings",
    )
    parser.add_argument(
        "--noise",
        choices=("auto", "ocr", "typing", "speech"),
        default="auto",
        help="what garbled the text (default: %(default)s)",
    )
    parser.add_argument(
        "--sure",
        type=_probability,
        metavar="P",
        help="take only the readings that are at least this probable, and no guesses",
    )


def _probability(text: str) -> float:
    try:
        if 0 <= (value := float(text)) <= 1:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")
