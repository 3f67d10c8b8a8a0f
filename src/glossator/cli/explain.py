"""glossator explain"""

from __future__ import annotations

import argparse

from glossator.batch import Explain
from glossator.cli.jobs import add_job_arguments, run_job
from glossator.cli.options import example
from glossator.cli.tables import add_table_options, table_job
from glossator.cli.words import add_word_options, word_job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example("glossator explain page.html --format html -o report.html")
    add_table_options(parser)
    add_word_options(parser)
    add_job_arguments(parser, Explain.formats)


def run(options: argparse.Namespace) -> int:
    tables = table_job(options)
    job = Explain(tables, word_job(options, tables.index))
    return run_job(job, options, everything=options.all)
