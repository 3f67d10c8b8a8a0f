"""Many JATS articles in one <pmc-articleset>, as PubMed Central's E-utilities give them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from glossator.document import Document
from glossator.readers.documents.converted import read_converted
from glossator.readers.documents.jats import LANGUAGE, article_markup
from glossator.readers.io.safe_xml import discard, elements
from glossator.readers.io.sources import Record, Source


def records(source: Source) -> Iterator[Record]:
    for number, article in enumerate(elements(source, "article"), 1):
        markup = article_markup(article)
        identifier = article.findtext("{*}front/{*}article-meta/{*}article-id") or number
        parse = partial(_parse, markup, source.name, identifier, article.get(LANGUAGE))
        yield Record(parse, len(markup), f"article {number}")
        discard(article)


def _parse(markup: str, source: str, identifier: str | int, language: str | None) -> Document:
    return replace(read_converted(markup, source, None, language), id=identifier)
