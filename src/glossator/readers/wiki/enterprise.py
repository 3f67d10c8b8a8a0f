"""Wikimedia Enterprise snapshots: an article a line, read from its wikitext."""

from __future__ import annotations

import json
import re
import tarfile
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.io.addresses import without_secrets
from glossator.readers.io.records import passed_over_record
from glossator.readers.io.shaped_json import read_shaped, string
from glossator.readers.io.sources import Record, Source
from glossator.readers.wiki.site import Site
from glossator.readers.wiki.wikitext import parse_page

_SHOWN_TEXT = re.compile(r"(?:^|>)\s*+[^<]++(?!</title>)")
_PAGE_PROPERTY = 'property="mw:PageProp/disambiguation"'


def records(source: Source) -> Iterator[Record]:
    outdated = _outdated_lines(source)
    for number, line in _lines(source):
        if number in outdated:
            yield passed_over_record("older copy of an article", source.name, f"line {number}")
        else:
            yield Record(partial(_parse_line, source.name, line), len(line), f"line {number}")


def _lines(source: Source) -> Iterator[tuple[int, str | bytes]]:
    lines: Iterable[str | bytes] = source.lines()
    if source.suffix == ".tar":
        lines = _archived_lines(source)
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def _outdated_lines(source: Source) -> set[int]:
    """A snapshot may hold an article twice, and only a first pass can tell which is the newer."""
    import numpy as np

    revisions = array("q")
    with suppress(InputError):  # the second pass meets the fault in its place
        for number, line in _lines(source):
            with suppress(ValueError, LookupError, TypeError, OverflowError, RecursionError):
                revisions += array("q", (*_revision(line), number))
    articles, versions, numbers = np.frombuffer(revisions, np.int64).reshape(-1, 3).T
    order = np.lexsort((numbers, versions, articles))
    return set(numbers[order[:-1]][np.diff(articles[order]) == 0].tolist())


def _revision(line: str | bytes) -> tuple[int, int]:
    """A key for the article, and its version. The body, which is most of a line, is spared."""
    text = line if isinstance(line, str) else line.decode()
    opening, body, _ = text.partition('"article_body"')
    fields = json.loads(f"{opening}{body}:0}}") if body else {}
    if not fields.keys() >= {"identifier", "version", "is_part_of"}:
        fields = json.loads(text)
    article = (fields["is_part_of"]["identifier"], fields["identifier"])
    return hash(article), fields["version"]["identifier"]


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
    body = fields["article_body"]
    html = body.get("html", "")
    # Empty fields are left out, so only a page that shows some text must have wikitext.
    wikitext = body["wikitext"] if _SHOWN_TEXT.search(html) else body.get("wikitext", "")
    number = identifier if isinstance(identifier := fields.get("identifier"), int) else None
    page = parse_page(source, site, string(fields["name"]), string(wikitext), number)
    return replace(
        page,
        url=without_secrets(string(fields.get("url", ""))) or None,
        aliases=_names(fields, "redirects"),
        is_disambiguation=page.is_disambiguation or _PAGE_PROPERTY in html,
    )


def _names(fields: Any, key: str) -> tuple[str, ...]:
    return tuple(string(item["name"]) for item in fields.get(key) or ())
