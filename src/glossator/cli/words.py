"""glossator words"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from glossator.batch import Words
from glossator.batch.correcting.text import listed_names
from glossator.batch.destinations import refuse_to_replace
from glossator.cli.jobs import add_job_arguments, run_job
from glossator.cli.options import add_method, add_reading_options, example, open_index
from glossator.explain.methods import WORD_METHODS
from glossator.readers.io.sources import find_sources

if TYPE_CHECKING:
    from glossator.index.store import Index


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(
        "glossator words scan.txt",
        "glossator words page.hocr --index simple.index --format jsonl",
        "glossator words scan.txt --format corrected -o clean.txt",
    )
    add_word_options(parser)
    add_job_arguments(parser, Words.formats)


def add_word_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--index",
        metavar="DIR",
        help="the articles that a word may mean (default: the inputs explain each other)",
    )
    add_method(parser, "how words are explained", WORD_METHODS)
    add_reading_options(parser)


def word_job(options: argparse.Namespace, index: Index | None) -> Words:
    names: tuple[str, ...] = ()
    if options.names is not None:
        names = listed_names(options.names)
        if options.output:
            refuse_to_replace(options.output, list(find_sources([options.names])))
    return Words(index, options.method, names, options.noise, options.sure)


def run(options: argparse.Namespace) -> int:
    index = None if options.index is None else open_index(options.index)
    return run_job(word_job(options, index), options)
