"""glossator eval retrieval"""

from __future__ import annotations

import argparse

from glossator.cli.eval.results import add_evaluation_arguments, print_results
from glossator.cli.options import example, positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example("glossator eval retrieval articles.jsonl --budget 256")
    add_evaluation_arguments(parser, '"html": a page whose text cites its tables, as in "Table 2"')
    parser.add_argument(
        "--budget",
        type=positive,
        default=512,
        metavar="TOKENS",
        help="the size of every chunk (default: %(default)s)",
    )


def run(options: argparse.Namespace) -> int:
    from glossator.evaluate.tables.retrieval import read_pages, retrieval_results

    pages = read_pages(options.sources)
    results = (retrieval_results(pages, options.budget, together) for together in (False, True))
    print_results(options, *results)
    return 0
