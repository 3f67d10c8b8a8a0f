"""glossator tables"""

from __future__ import annotations

import argparse

from glossator.batch import Output, Tables
from glossator.cli.jobs import add_job_arguments, run_job
from glossator.cli.options import example, open_index, positive
from glossator.explain.tables.units import UNITS
from glossator.rank.scorers import SCORER_NAMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(
        "glossator tables report.html",
        "glossator tables report.html --scorer bm25:k1=1.5 --unit section --top 2",
        "glossator tables 'crawl/*.warc.gz' --format parquet -o tables/",
    )
    add_table_options(parser)
    parser.add_argument("--index", metavar="DIR", help="take term statistics from this index")
    parser.add_argument(
        "--budget",
        type=positive,
        default=Output.budget,
        metavar="TOKENS",
        help="the size of a Markdown chunk (default: %(default)s)",
    )
    add_job_arguments(parser, Tables.formats)


def add_table_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scorer",
        default="auto",
        metavar="NAME",
        help=f"how passages are ranked: {', '.join(SCORER_NAMES)}. Settings follow a colon",
    )
    parser.add_argument(
        "--unit", default="auto", metavar="NAME", help=f"what a passage is: {', '.join(UNITS)}"
    )
    selection = parser.add_mutually_exclusive_group()
    selection.add_argument("--top", type=positive, metavar="K", help="select the K best passages")
    selection.add_argument(
        "--spread", type=float, metavar="T", help="select scores of at least mean - T * deviation"
    )
    parser.add_argument("--all", action="store_true", help="give the unselected passages too")


def table_job(options: argparse.Namespace) -> Tables:
    index = None if options.index is None else open_index(options.index)
    return Tables(options.scorer, options.unit, options.top, options.spread, index)


def run(options: argparse.Namespace) -> int:
    return run_job(table_job(options), options, everything=options.all, budget=options.budget)
