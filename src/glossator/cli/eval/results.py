"""How an evaluation takes its files and prints its figures."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from glossator.evaluate.metrics import Results


def add_evaluation_arguments(parser: argparse.ArgumentParser, fields: str) -> None:
    parser.add_argument(
        "sources", nargs="+", metavar="FILE", help=f"JSON Lines, compressed or not, with {fields}"
    )
    parser.add_argument(
        "--format",
        choices=("text", "jsonl"),
        default="text",
        help="Markdown tables (the default), or a JSON object for each of their rows",
    )


def add_methods(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    parser.add_argument(
        "--method",
        action="append",
        metavar="NAME",
        help=f"a method to measure; repeat it for more: {', '.join(names)} (default: auto)",
    )


def print_results(options: argparse.Namespace, *tables: Results) -> None:
    if options.format == "text":
        print(*tables, sep="\n\n")
        return
    for title, header, rows in tables:
        for row in rows:
            print(json.dumps({"results": title, **dict(zip(header, row, strict=True))}))
