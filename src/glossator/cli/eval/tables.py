"""glossator eval tables"""

from __future__ import annotations

import argparse
from pathlib import Path

from glossator.cli.eval.results import add_evaluation_arguments, print_results
from glossator.cli.options import example, open_index, say
from glossator.errors import require

_MOST_SWEPT = 4  # scorers in the selection table, which has two columns for each


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(
        "glossator eval tables labelled.jsonl -o figures",
        "glossator eval tables labelled.jsonl --scorer dirichlet:mu=500 --scorer embedding",
    )
    add_evaluation_arguments(
        parser, '"html", "units" (texts) and "tables" (each with "index" and "relevant" units)'
    )
    parser.add_argument(
        "--scorer",
        action="append",
        metavar="NAME",
        help="a scorer to measure; repeat it for more (default: the paper's, and auto)",
    )
    parser.add_argument(
        "--topics",
        action="append",
        default=[],
        metavar="FILE",
        help="also measure this model from `glossator topics`, with both distances; repeatable",
    )
    parser.add_argument(
        "--index", metavar="DIR", help="take term statistics from this index, not from the pages"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="draw ranking.png and selection.png here"
    )


def run(options: argparse.Namespace) -> int:
    from glossator.evaluate.tables.pages import read_labelled_pages
    from glossator.evaluate.tables.ranking import FAMILIES, SELECTORS, score_labelled
    from glossator.evaluate.tables.results import SelectionSweep, plot_ranking, ranking_results
    from glossator.rank.topics import DISTANCES

    if options.output:
        require("matplotlib", "plot")  # now, and not after the experiments
    topics = [f"lda:model={path},distance={name}" for name in DISTANCES for path in options.topics]
    scorers = options.scorer or [*(name for names in FAMILIES.values() for name in names), "auto"]
    swept = options.scorer[:_MOST_SWEPT] if options.scorer else [*SELECTORS, "auto"]
    pages = read_labelled_pages(options.sources)
    outcomes = score_labelled(pages, scorers + topics, options.index and open_index(options.index))
    if missed := sum(page.missed for page in pages):
        say(f"glossator: left out {missed} of the labelled tables, not read as data tables")
    sweep = SelectionSweep({name: outcomes[name] for name in swept})
    print_results(options, ranking_results(outcomes), sweep.results())
    if options.output:
        plot_ranking(outcomes, swept, options.output / "ranking.png")
        sweep.plot(options.output / "selection.png")
    return 0
