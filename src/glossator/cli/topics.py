"""glossator topics"""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

from glossator.cli.options import add_sources, example, positive, say
from glossator.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(
        "glossator topics pages/ -o topics.npz --topics 500",
        "glossator tables report.html --scorer lda:model=topics.npz,distance=kl",
    )
    add_sources(parser)
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FILE", help="where to save the model"
    )
    parser.add_argument(
        "--topics", type=positive, default=200, metavar="K", help="how many (default: %(default)s)"
    )
    parser.add_argument(
        "--passes",
        type=positive,
        default=10,
        metavar="N",
        help="passes over the documents (default: %(default)s)",
    )
    parser.add_argument(
        "--paragraphs",
        action="store_true",
        help="train on each paragraph as a document, which gives finer topics",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the random start")


def run(options: argparse.Namespace) -> int:
    from glossator.batch.destinations import refuse_to_replace
    from glossator.explain.tables.units import paragraphs
    from glossator.rank.topics import TopicModel
    from glossator.readers.formats import read_all
    from glossator.readers.io.sources import find_sources

    if options.output.is_dir() or not options.output.parent.is_dir():
        raise UsageError(f"{options.output}: -o must name a file in a folder that exists")
    sources = list(find_sources(options.sources))
    refuse_to_replace(str(options.output), sources)
    documents = read_all(*sources)
    if options.paragraphs:
        documents = (replace(d, text=p.text) for d in documents for p in paragraphs(d).passages)
    model = TopicModel.train(
        documents, topics=options.topics, passes=options.passes, seed=options.seed
    )
    model.save(options.output)
    say(f"{options.output}: {options.topics} topics over {len(model.terms):,} terms")
    return 0
