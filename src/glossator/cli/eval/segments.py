"""glossator eval segments"""

from __future__ import annotations

import argparse

from glossator.cli.eval.results import add_evaluation_arguments, print_results
from glossator.cli.options import example


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(
        "glossator eval segments labelled.jsonl --method auto --method texttiling:block=6"
    )
    add_evaluation_arguments(parser, '"segments", each a list of sentences or paragraphs')
    parser.add_argument(
        "--method",
        action="append",
        metavar="NAME",
        help="a segmenter to measure; repeat it for more (default: all)",
    )
    parser.add_argument(
        "--paragraphs",
        action="store_true",
        help="keep blank lines between the items, rather than run them together",
    )


def run(options: argparse.Namespace) -> int:
    from glossator.evaluate.tables.segments import read_segmented, segment_results
    from glossator.text.segment.methods import SEGMENTERS

    texts, separator = read_segmented(options.sources), "\n\n" if options.paragraphs else " "
    print_results(options, segment_results(texts, options.method or list(SEGMENTERS), separator))
    return 0
