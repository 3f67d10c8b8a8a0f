"""glossator correct"""

from __future__ import annotations

import argparse
import sys

from glossator.batch import Limits
from glossator.batch.correcting.files import correct_files
from glossator.cli.jobs import add_running_options
from glossator.cli.options import add_reading_options, add_sources, example, open_index, say
from glossator.cli.progress import Meter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(
        "glossator correct scan.txt",
        "glossator correct talk.srt --names speakers.txt -o clean.srt",
        "glossator correct scans/ -o clean/ --changes changes.csv",
        "glossator correct scans/ -o clean/ --apply changes.csv",
    )
    add_sources(parser)
    add_correction_options(parser)
    group = parser.add_argument_group("output")
    group.add_argument(
        "-o",
        "--output",
        metavar="PATH",
        help="write to this file, or to this FOLDER/, which mirrors the inputs",
    )
    group.add_argument(
        "--changes",
        metavar="FILE",
        help="also list each change, with its place, context and probability, in this CSV file",
    )
    group.add_argument(
        "--apply", metavar="FILE", help="make the changes in this list, and look for no others"
    )
    add_running_options(parser)


def add_correction_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--index", metavar="DIR", help="also draw on this index's words and names")
    add_reading_options(parser)
    parser.add_argument(
        "--apart",
        action="store_true",
        help="correct each document alone (default: neighbours learn from each other)",
    )


def run(options: argparse.Namespace) -> int:
    with Meter(options.quiet, shares_terminal=not options.output and sys.stdout.isatty()) as meter:
        summary = correct_files(
            options.sources,
            options.output,
            index=None if options.index is None else open_index(options.index),
            names=() if options.names is None else options.names,
            noise=options.noise,
            sure=options.sure,
            apart=options.apart,
            changes=options.changes,
            apply=options.apply,
            jobs=options.jobs,
            scheduler=options.scheduler,
            limits=Limits(options.timeout, options.memory),
            on_failure=meter.report,
            on_progress=meter.update,
        )
    if not options.quiet:
        sys.stdout.flush()
        say(summary)
    return 1 if summary.failures else 0
