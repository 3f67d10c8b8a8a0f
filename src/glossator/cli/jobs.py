"""What the verbs that run a job over sources have in common."""

from __future__ import annotations

import argparse
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import PurePath

from glossator import batch
from glossator.cli.options import add_sources, add_workers, say
from glossator.cli.progress import Meter
from glossator.errors import UsageError
from glossator.readers.io.streams import COMPRESSED_SUFFIXES
from glossator.render.outputs import FORMATS
from glossator.render.terminal.screen import Screen

_BY_SUFFIX = {
    ".htm": "html",
    ".html": "html",
    ".jsonl": "jsonl",
    ".md": "markdown",
    ".ndjson": "jsonl",
    ".markdown": "markdown",
    ".parquet": "parquet",
    ".txt": "text",
}
_NOT_WRITTEN = """
    .7z .arrow .avro .br .csv .db .doc .docx .duckdb .epub .feather .h5 .ipynb .json .lz4 .ods .odt
    .orc .pdf .pkl .png .pptx .pq .rst .rtf .sql .sqlite .srt .svg .tar .tex .tgz .toml .tsv .vtt
    .warc .xhtml .xls .xlsx .xml .yaml .yml .zip
""".split()  # noqa: SIM905
_WIDEST = 120


def add_job_arguments(parser: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    add_sources(parser)
    group = parser.add_argument_group("output")
    group.add_argument(
        "--format",
        choices=formats,
        metavar="NAME",
        help="; ".join(f"{name}: {FORMATS[name]}" for name in formats)
        + " (default: by the ending of -o, or else text)",
    )
    group.add_argument(
        "-o",
        "--output",
        metavar="PATH",
        help="write to this file, or to this FOLDER/, in which a rerun resumes",
    )
    add_running_options(parser)


def add_running_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress or summary")
    group = add_workers(parser)
    group.add_argument(
        "--timeout",
        type=float,
        default=batch.Limits.seconds,
        metavar="SECONDS",
        help="give up on a document after this long (default: %(default)g)",
    )
    group.add_argument(
        "--memory",
        type=float,
        default=batch.Limits.gigabytes,
        metavar="GB",
        help="give up on a document that needs more than this (default: %(default)g)",
    )


def run_job(
    job: batch.Job,
    options: argparse.Namespace,
    everything: bool = False,
    budget: int = batch.Output.budget,
) -> int:
    name = options.format or _format_for(options.output, job.formats)
    with Meter(options.quiet, shares_terminal=not options.output and sys.stdout.isatty()) as meter:
        summary = batch.run(
            job,
            options.sources,
            options.output,
            batch.Output(name, everything, budget, _screen(options.output)),
            jobs=options.jobs,
            scheduler=options.scheduler,
            limits=batch.Limits(options.timeout, options.memory),
            on_failure=meter.report,
            on_progress=meter.update,
        )
    if not options.quiet:
        say(summary)
        if not summary.documents and not summary.failures:
            say("Nothing in these inputs is a document in a format that glossator reads.")
    return 1 if summary.failures else 0


def _format_for(target: str | None, formats: Sequence[str]) -> str:
    """An ending that promises a format is honoured or refused. Any other gets the text view."""
    path = PurePath((target or "").lower())
    ending = PurePath(path.stem).suffix if path.suffix in COMPRESSED_SUFFIXES else path.suffix
    name = _BY_SUFFIX.get(ending, "text")
    if name == "parquet" and ending != path.suffix:  # a folder, whose files are compressed inside
        name, ending = "", ending + path.suffix
    if name not in formats or ending in _NOT_WRITTEN:
        offered = ", ".join(end for end, name in _BY_SUFFIX.items() if name in formats)
        raise UsageError(
            f"-o {target}: this command doesn't write {ending} files; "
            f"end the name in one of {offered}, or give --format"
        )
    return name


def _screen(target: str | None) -> Screen:
    if target or not sys.stdout.isatty():
        return Screen()
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return Screen(min(shutil.get_terminal_size().columns, _WIDEST), colour=not is_plain)
