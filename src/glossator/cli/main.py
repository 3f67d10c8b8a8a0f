"""The `glossator` command.

A command is a module of this package with `add_arguments(parser)` and `run(options) -> int`. It is
imported only when it is called.
"""

from __future__ import annotations

import argparse
import os
import re
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from threading import current_thread, main_thread

from glossator.cli.options import HelpFormatter, example, say
from glossator.errors import GlossatorError, UsageError
from glossator.readers.io.addresses import scrubbed
from glossator.workers import available_cores
from glossator.workers.limits import collect_garbage_seldom, thread_settings

_VERBS = {
    "tables": "find each table's explaining passages",
    "words": "explain garbled words",
    "chunks": "cut whole documents into chunks that stand alone",
    "correct": "give files back with their garbled words put right",
    "links": "check how well each link's context supports its target",
    "explain": "do tables and words in one pass",
    "index": "build or describe an index of link contexts",
    "segment": "cut texts where the topic changes",
    "read": "show the text and links that glossator sees",
    "topics": "train an LDA model for --scorer lda",
    "eval": "measure the methods on labelled data",
}
_EVALUATIONS = {
    "tables": "rank and select passages on labelled pages",
    "segments": "measure Pk of the segmenters on labelled texts",
    "retrieval": "measure how well chunks let a search find tables",
    "words": "measure how well garbled words are found and explained",
    "corrections": "measure how many word errors are removed, against the true text",
    "links": "measure how well wrong links are told from right ones",
    "paper": "run the word paper's experiments on a linked corpus",
}
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as shells report SIGINT and SIGPIPE


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit 0: done. 1: an input could not be read, or the output written. 2: a wrong call."""
    arguments = sys.argv[1:] if arguments is None else arguments
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115
    try:
        try:
            with _ending_tidily():
                return _run(arguments)
        finally:
            sys.stdout.flush()
    except GlossatorError as error:
        say(f"glossator: {scrubbed(error)}")
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        say("glossator: interrupted")
        return _INTERRUPTED
    except OSError as error:
        # What is still buffered would fail again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return _PIPE_CLOSED
        say(
            ": ".join(
                map(str, filter(None, ("glossator", error.filename, error.strerror or error)))
            )
        )
        return 1


@contextmanager
def _ending_tidily() -> Iterator[None]:
    """A request to end unwinds the run as Ctrl-C does, so that drafts and workers go too."""
    requests: list[BaseException] = []

    def end(number: int, _: object) -> None:
        if number == signal.SIGINT:
            requests.append(KeyboardInterrupt())
        else:
            signal.signal(number, signal.SIG_IGN)  # a second one must not stop the tidying
            requests.append(SystemExit(128 + number))
        raise requests[-1]

    with ExitStack() as undo:
        for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            is_free = signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)
            if current_thread() is main_thread() and is_free:
                undo.callback(signal.signal, number, signal.signal(number, end))
        try:
            yield
        except Exception:
            if requests:  # DuckDB raises an error of its own in place of the handler's
                raise requests[-1] from None
            raise


def _run(arguments: Sequence[str]) -> int:
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    _limit_threads(arguments)
    collect_garbage_seldom()
    parser = argparse.ArgumentParser(
        "glossator",
        description="Explains the parts of a document that can't be understood alone.",
        epilog=example("glossator tables report.html", "glossator words scan.txt"),
        formatter_class=HelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    called = _add_commands(parser, _VERBS, arguments)
    options, others = parser.parse_known_args(arguments)
    if options.version:
        from importlib.metadata import version

        print(f"glossator {version('glossator')}")
        return 0
    if hasattr(options, "sources") and not any(word.startswith("-") for word in others):
        options.sources += others  # those that came after an option
    elif others:
        called.error(f"unrecognized arguments: {scrubbed(' '.join(others))}")
    if "run_command" not in options:
        called.print_help(sys.stderr)
        return 2
    return int(options.run_command(options))


def _limit_threads(arguments: Sequence[str]) -> None:
    """Hold the numerical libraries to `--jobs` cores, before a command's module imports them."""
    if match := re.search(
        r"(?:^| )(?:-j ?|--jobs[ =])0*([1-9]\d{0,5})(?: |$)", " ".join(arguments)
    ):
        for name, value in thread_settings(min(int(match[1]), available_cores())).items():
            os.environ.setdefault(name, value)


def _add_commands(
    parser: argparse.ArgumentParser,
    summaries: Mapping[str, str],
    arguments: Sequence[str],
    prefix: str = "",
) -> argparse.ArgumentParser:
    """List every command, fill in the one that the arguments call, and give its parser."""
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    called = parser
    for name, summary in summaries.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(
            name, help=summary, description=description, formatter_class=HelpFormatter
        )
        if list(arguments[:1]) != [name]:
            continue
        if name == "eval":
            command.epilog = example("glossator eval tables labelled.jsonl")
            called = _add_commands(command, _EVALUATIONS, arguments[1:], "eval.")
        else:
            module = import_module(f"glossator.cli.{prefix}{name}")
            module.add_arguments(command)
            command.set_defaults(run_command=module.run)
            called = command
    return called
