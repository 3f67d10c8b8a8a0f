"""glossator chunks"""

from __future__ import annotations

import argparse

from glossator.batch import Chunks
from glossator.cli.jobs import add_job_arguments, run_job
from glossator.cli.options import example, positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(
        "glossator chunks report.html",
        "glossator chunks site/ --budget 256 -o chunks.jsonl",
    )
    parser.add_argument(
        "--budget",
        type=positive,
        default=Chunks.budget,
        metavar="TOKENS",
        help="the most tokens in a chunk (default: %(default)s)",
    )
    add_job_arguments(parser, Chunks.formats)


def run(options: argparse.Namespace) -> int:
    return run_job(Chunks(options.budget), options)
