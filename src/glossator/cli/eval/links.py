"""glossator eval links"""

from __future__ import annotations

import argparse

from glossator.cli.eval.results import add_evaluation_arguments, add_methods, print_results
from glossator.cli.options import example, open_index
from glossator.errors import InputError
from glossator.explain.methods import LINK_METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example("glossator eval links articles.jsonl --index simple.index")
    add_evaluation_arguments(
        parser,
        '"text", "links" and "wrong" (both [start, end, title]); if no link is labelled wrong, '
        "half of the ambiguous ones are moved to another sense of their anchor",
    )
    parser.add_argument("--index", metavar="DIR", required=True, help="built from other documents")
    add_methods(parser, LINK_METHODS)


def run(options: argparse.Namespace) -> int:
    from glossator.evaluate.metrics import Results
    from glossator.evaluate.words.links import (
        by_commonness,
        measure_links,
        read_links,
        with_moved_links,
    )
    from glossator.explain.links import LinkChecker

    index = open_index(options.index)
    checks = {name: LinkChecker(index, name).check for name in options.method or ["auto"]}
    pages, title = read_links(options.sources), "Labelled links"
    if not any(page.wrong for page in pages):
        pages, title = with_moved_links(pages, index), "Ambiguous links, half of them moved"
    if not any(page.wrong for page in pages):
        cause = 'has too few anchors with two senses in the index; label some links as "wrong"'
        raise InputError(", ".join(options.sources), cause)
    rows = [(name, *measure_links(pages, check)) for name, check in checks.items()]
    rows.append(("commonness alone", *measure_links(pages, by_commonness(index))))
    print_results(options, Results(title, ("Method", "Right", "Wrong", "AUC"), rows))
    return 0
