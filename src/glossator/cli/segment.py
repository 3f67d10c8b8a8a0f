"""glossator segment"""

from __future__ import annotations

import argparse

from glossator.batch import Segment
from glossator.cli.jobs import add_job_arguments, run_job
from glossator.cli.options import add_method, example
from glossator.text.segment.methods import SEGMENTERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(
        "glossator segment talk.txt", "glossator segment talk.txt --method texttiling:block=6"
    )
    add_method(parser, "how cuts are found, with settings after a colon", SEGMENTERS)
    add_job_arguments(parser, Segment.formats)


def run(options: argparse.Namespace) -> int:
    return run_job(Segment(options.method), options)
