"""glossator index build, and glossator index info"""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from glossator.cli.options import HelpFormatter, add_workers, example, positive, say
from glossator.errors import InputError, UsageError
from glossator.render.terminal.screen import counted, harmless

if TYPE_CHECKING:
    from glossator.document import Document

_BUILD_EXAMPLES = (
    "glossator index build notes/ glossary.csv -o notes.index",
    "glossator index build --wiki simplewiki --contact you@example.org -o simple.index",
    "glossator index build --articles rocks.txt --api https://en.wikipedia.org/w/api.php \\",
    "    --contact you@example.org -o rocks.index",
)
_INFO_EXAMPLE = "glossator index info simple.index"
_NEEDS = {"date": "wiki", "mirror": "wiki", "downloads": "wiki", "api": "articles"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(*_BUILD_EXAMPLES[:2], _INFO_EXAMPLE)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary, add, action in (
        ("build", "index linked or labelled text", _add_build_arguments, _build),
        ("info", "show an index's sources, language, counts and size", _add_info_arguments, _info),
    ):
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary.capitalize()}.",
            formatter_class=HelpFormatter,
        )
        add(command)
        command.set_defaults(action=action)


def run(options: argparse.Namespace) -> int:
    return int(options.action(options))


def _add_build_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(*_BUILD_EXAMPLES)
    add = parser.add_argument
    add("sources", nargs="*", metavar="SOURCE", help="a dump, page, glossary, folder, glob or URL")
    add("-o", "--output", required=True, metavar="DIR", help="a new path, or an index to replace")
    add("--language", metavar="CODE", help="for stems and stop words (default: most documents')")
    add("--contexts", type=positive, default=100, metavar="N", help="kept an entry (default: 100)")
    add("--seed", type=int, default=0, metavar="N", help="for the sample of contexts (default: 0)")
    add("--contact", metavar="EMAIL", help="sent to a wiki; --wiki and --articles need it")

    add = parser.add_argument_group("download a Wikimedia dump").add_argument
    add("--wiki", metavar="NAME", help="the wiki's database name, such as simplewiki or dewiki")
    add("--date", metavar="YYYY-MM-01", help="which dump (default: the newest complete one)")
    add("--mirror", metavar="URL", help="a server to use in place of dumps.wikimedia.org")
    add("--downloads", metavar="DIR", help="where the dump is kept (default: ./NAME-dump)")

    add = parser.add_argument_group("ask a live wiki about a list of articles").add_argument
    add("--articles", metavar="FILE", help="the candidates: a title or an address a line")
    add("--api", metavar="URL", help="the wiki's api.php")
    add_workers(parser)


def _add_info_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = example(_INFO_EXAMPLE)
    parser.add_argument("index", metavar="DIR")
    parser.add_argument("--verify", action="store_true", help="check every byte's checksum")
    parser.add_argument("--format", choices=("text", "jsonl"), default="text")


def _build(options: argparse.Namespace) -> int:
    _check_sources(options)
    from glossator.index.format import check_replaceable, local_folder
    from glossator.index.store import Index

    errors = []

    def report(error: InputError) -> None:
        errors.append(error)
        say(f"glossator: {error}")

    check_replaceable(local_folder(options.output))  # before hours of downloading
    facts = Index.build(
        _inputs(options, report),
        options.output,
        language=options.language,
        contexts=options.contexts,
        seed=options.seed,
        jobs=options.jobs,
        scheduler=options.scheduler,
        progress=sys.stderr.isatty(),
        on_error=report,
    ).info()
    nouns = {"documents": "document", "links": "link", "entries": "entry"}
    counts = ", ".join(counted(facts[plural], noun, plural) for plural, noun in nouns.items())
    left_out = f"; {len(errors):,} could not be read" if errors else ""
    if passed := [f"{what} ({count:,})" for what, count in sorted(facts["passed_over"].items())]:
        left_out += f"; passed over: {', '.join(passed)}"
    say(f"Wrote {options.output}: {counts}, {_size(facts['bytes'])}{left_out}")
    return 1 if errors else 0


def _check_sources(options: argparse.Namespace) -> None:
    if not (options.sources or options.wiki or options.articles):
        raise UsageError("nothing to index: give a SOURCE, --wiki or --articles")
    if options.wiki and not options.contact:
        raise UsageError("--wiki needs your email address in --contact, as Wikimedia requires")
    if options.articles and not (options.api and options.contact):
        raise UsageError("--articles needs the wiki's address in --api, and yours in --contact")
    for option, needed in _NEEDS.items():
        if getattr(options, option) and not getattr(options, needed):
            raise UsageError(f"--{option} goes with --{needed}")


def _inputs(
    options: argparse.Namespace, report: Callable[[InputError], None]
) -> Iterator[str | Path | Document]:
    yield from options.sources
    if options.wiki:
        from glossator.readers.wiki.download import download_dump

        yield from download_dump(
            options.wiki,
            options.downloads or f"{options.wiki}-dump",
            date=options.date,
            mirror=options.mirror,
            contact=options.contact,
            progress=sys.stderr.isatty(),
        )
    if options.articles:
        from glossator.readers.wiki.live import fetch_candidates, read_titles

        yield from fetch_candidates(
            read_titles(options.articles),
            options.api,
            contact=options.contact,
            contexts=options.contexts,
            seed=options.seed,
            progress=sys.stderr.isatty(),
            on_error=report,
        )


def _info(options: argparse.Namespace) -> int:
    from glossator.index.store import Index

    facts = Index.open(options.index, verify=options.verify).info()
    print(json.dumps(facts) if options.format == "jsonl" else _describe(facts))
    return 0


def _describe(facts: dict[str, Any]) -> str:
    counts = ("documents", "tokens", "links", "entries", "names", "words", "terms")
    sample = f"at most {facts['contexts_per_entry']:,} an entry, seed {facts['seed']}"
    unnamed = facts["source_count"] - len(facts["sources"])
    sources = [*facts["sources"], *([f"and {unnamed:,} more"] if unnamed else [])]
    rows = [
        ("format", facts["format"]),
        ("language", facts["language"]),
        *((name, f"{facts[name]:,}") for name in counts),
        ("contexts", f"{facts['contexts']:,} ({sample})"),
        ("size", _size(facts["bytes"])),
        *(("" if number else "sources", name) for number, name in enumerate(sources)),
    ]
    return "\n".join(harmless(f"{name:<11}{value}") for name, value in rows)


def _size(count: int) -> str:
    unit, size = ("GB", 1e9) if count >= 1e9 else ("MB", 1e6) if count >= 1e6 else ("kB", 1e3)
    return f"{count / size:.1f} {unit}"
