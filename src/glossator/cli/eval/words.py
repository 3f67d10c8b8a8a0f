"""glossator eval words"""

from __future__ import annotations

import argparse
from itertools import groupby

from glossator.cli.eval.results import add_evaluation_arguments, add_methods, print_results
from glossator.cli.options import example, open_index
from glossator.errors import UsageError
from glossator.explain.methods import WORD_METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(
        "glossator eval words labelled.jsonl",
        "glossator eval words labelled.jsonl --index simple.index --method auto --method letters",
    )
    add_evaluation_arguments(
        parser,
        '"text", and "targets" (each with "start", "end" and "article") or "errors" '
        '([start, end, clean word]) or both; a "clean_text" adds false alarms',
    )
    parser.add_argument(
        "--index", metavar="DIR", help="the articles (default: none, and only errors are measured)"
    )
    add_methods(parser, WORD_METHODS)


def run(options: argparse.Namespace) -> int:
    from glossator.evaluate.metrics import Results
    from glossator.evaluate.words import garbled as words
    from glossator.explain.words.explainer import WordExplainer

    index = None if options.index is None else open_index(options.index)
    methods = {name: WordExplainer(index, name).explain for name in options.method or ["auto"]}
    measure = words.measure_readings if index is None else words.measure_articles
    marked: list[list[object]] = []
    detected: list[list[object]] = []
    for file, group in groupby(words.read_passages(options.sources), lambda p: p.document.source):
        passages = list(group)
        for name, explain in methods.items():
            if (figures := measure(passages, explain))[0]:
                marked.append([file, name, *figures])
        if any(passage.errors is not None for passage in passages):
            name, explain = next(iter(methods.items()))  # every method finds the same words
            detected.append([file, name, *words.measure_detection(passages, explain)])
    if not marked and not detected:
        raise UsageError('nothing to measure: label "errors", or label "targets" and give --index')
    asked = "clean words" if index is None else "articles"
    tables = (
        Results(f"Marked words and their {asked}", ("File", "Method", *words.MARKED), marked),
        Results("Detection and correction", ("File", "Method", *words.DETECTED), detected),
    )
    print_results(options, *(table for table in tables if table.rows))
    return 0
