"""glossator eval corrections"""

from __future__ import annotations

import argparse
from itertools import groupby

from glossator.cli.correct import add_correction_options
from glossator.cli.eval.results import add_evaluation_arguments, print_results
from glossator.cli.options import example, open_index


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(
        "glossator eval corrections pairs.jsonl",
        "glossator eval corrections pairs.jsonl --sure 0.9 --names names.txt",
    )
    add_evaluation_arguments(parser, '"text" and "truth", and optionally "language"')
    add_correction_options(parser)


def run(options: argparse.Namespace) -> int:
    from glossator.batch.correcting.task import Correct
    from glossator.batch.correcting.text import listed_names
    from glossator.evaluate.metrics import Results
    from glossator.evaluate.words import corrections

    index = None if options.index is None else open_index(options.index)
    names = listed_names(() if options.names is None else options.names)
    job = Correct(index, names, options.noise, options.sure, options.apart)
    pairs = corrections.read_pairs(options.sources)
    rows = [
        [file, *corrections.measure(list(own), job.changes, job.batch_bytes)]
        for file, own in groupby(pairs, lambda pair: pair.document.source)
    ]
    print_results(options, Results("Corrections", ("File", *corrections.FIGURES), rows))
    return 0
