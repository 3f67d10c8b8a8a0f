"""glossator eval paper: the word paper's experiments on a linked corpus."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from glossator.cli.options import add_workers, example
from glossator.errors import UsageError, require
from glossator.evaluate.paper.recipe import EXPERIMENTS, FILTERS, Filters, Plan
from glossator.named import make_variant, settings_of

_HELP = {
    "methods": "methods of the figures, each with optional settings, as in lasso:penalty=0.005",
    "articles": "numbers of articles for Figure 3",
    "contexts": "contexts an article for Figure 2; the least is the number of folds, and the two "
    "least are the panels of Figure 3",
    "widths": "values of N to try",
    "penalties": "values of lambda to try",
    "costs": "values of the SVM's C to try",
    "base_articles": "number of articles outside Figure 3",
    "width": "N, the terms on each side of a link",
    "rarest": "drop the terms that a dataset has fewer times than this",
    "sets": "datasets behind each error bar; fewer if that keeps them disjoint",
    "queries": "run only as many folds as it takes to test this many contexts of each dataset",
    "tol": "the duality gap at which the lassos stop",
    "seed": "seed of the random draws",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="files or folders with links")
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="DIR",
        help="folder for the figures, and for the finished folds from which a rerun resumes",
    )  # fmt: skip
    parser.add_argument(
        "--experiments", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS), metavar="NAME",
        help="; ".join(f"{name} ({what})" for name, what in EXPERIMENTS.items()) + "; default: all",
    )  # fmt: skip
    parser.add_argument(
        "--filters", default="paper", metavar="NAME",
        help="which links count: paper (the default) or any, with optional settings, as in "
        f"paper:uses=20,incoming=5. The settings: {', '.join(settings_of(Filters))}",
    )  # fmt: skip
    for field in fields(Plan):
        default = getattr(Plan, field.name)
        values = default if isinstance(default, tuple) else (default,)
        parser.add_argument(
            f"--{field.name.replace('_', '-')}",
            type=type(values[0]),
            nargs="+" if values is default else None,
            default=default,
            metavar={int: "N", float: "X", str: "NAME"}[type(values[0])],
            help=f"{_HELP[field.name]} (default: {' '.join(map(str, values))})",
        )
    add_workers(parser)
    parser.epilog = example(
        "glossator eval paper enwiki.xml.bz2 -o figures",
        "glossator eval paper articles.jsonl -o figures --filters any --queries 1000 --tol 0.01",
    )


def run(options: Namespace) -> int:
    from glossator.evaluate.paper.experiments import run_experiments
    from glossator.readers.formats import read_all
    from glossator.workers import Workers

    if "-" in options.sources:
        raise UsageError("the corpus is read twice, so it can't be standard input; give a file")
    settings = {field.name: getattr(options, field.name) for field in fields(Plan)}
    for name, value in settings.items():
        if isinstance(value, list):
            settings[name] = tuple(value if name == "methods" else sorted(set(value)))
    plan, filters = Plan(**settings), make_variant("filters", options.filters, FILTERS)
    require("matplotlib", "plot")  # now, and not after the first experiment
    options.output.mkdir(parents=True, exist_ok=True)
    with Workers(options.jobs, options.scheduler) as workers:
        for table in run_experiments(
            lambda: read_all(*options.sources), options.experiments, filters, plan, options.output,
            workers,
        ):  # fmt: skip
            print(table, flush=True)
    return 0
