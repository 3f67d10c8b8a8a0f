"""Wikimedia Enterprise snapshots: an article a line, read from its wikitext."""

from __future__ import annotations

import tarfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.io.shaped_json import read_shaped, string
from glossator.readers.io.sources import Record, Source
from glossator.readers.wiki.site import Site
from glossator.readers.wiki.wikitext import parse_page

_PAGE_PROPERTY = 'property="mw:PageProp/disambiguation"'


def records(source: Source) -> Iterator[Record]:
    lines: Iterable[str | bytes] = source.lines()
    if source.suffix == ".tar":
        lines = _archived_lines(source)
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield Record(partial(_parse_line, source.name, line), len(line), f"line {number}")


def _archived_lines(source: Source) -> Iterator[bytes]:
    """A snapshot comes as a tar file of NDJSON files."""
    try:
        with source.open() as file, tarfile.open(fileobj=file, mode="r|") as archive:
            for member in archive:
                if member.isfile():
                    yield from archive.extractfile(member) or ()
    except tarfile.TarError as error:
        raise InputError(source.name, f"is cut short ({error}). Download it again") from error


def _parse_line(source: str, line: str | bytes) -> Document | None:
    shape = 'an Enterprise article, which has "name" and "article_body.wikitext"'
    return read_shaped(source, line, partial(_article, source), shape)


def _article(source: str, fields: Any) -> Document | None:
    is_deleted = fields.get("event", {}).get("type") == "delete"
    if is_deleted or fields.get("namespace", {}).get("identifier", 0) != 0:
        return None
    # A record lists no namespaces, but its categories' names begin with one.
    categories = {name.partition(":")[0].lower() for name in _names(fields, "categories")}
    site = Site(
        language=string(fields.get("in_language", {}).get("identifier", "")) or None,
        capitalises=not fields.get("is_part_of", {}).get("identifier", "").endswith("wiktionary"),
        categories=Site.categories | categories,
    )
    wikitext, html = fields["article_body"]["wikitext"], fields["article_body"].get("html", "")
    number = identifier if isinstance(identifier := fields.get("identifier"), int) else None
    page = parse_page(source, site, string(fields["name"]), string(wikitext), number)
    return replace(
        page,
        url=string(fields.get("url", "")) or None,
        aliases=_names(fields, "redirects"),
        is_disambiguation=page.is_disambiguation or _PAGE_PROPERTY in html,
    )


def _names(fields: Any, key: str) -> tuple[str, ...]:
    return tuple(string(item["name"]) for item in fields.get(key) or ())
