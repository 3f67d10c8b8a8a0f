"""MediaWiki XML dumps and exports: the newest revision of each article, streamed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.io.safe_xml import Element, discard, elements, name_of
from glossator.readers.io.sources import Record, Source
from glossator.readers.wiki.site import Site, Target
from glossator.readers.wiki.wikitext import parse_page

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def records(source: Source) -> Iterator[Record]:
    """A record for each article and redirect; pages of other namespaces are passed over."""
    site, wikitext, is_dump = Site(), "", False
    for element in elements(source, "siteinfo", "revision", "page", "mediawiki"):
        name = name_of(element)
        if name == "revision":  # a history lists the oldest first
            is_wikitext = element.findtext("{*}model", "wikitext") == "wikitext"
            wikitext = element.findtext("{*}text", "") if is_wikitext else ""
        elif name == "page":
            if record := _record(source.name, site, element, wikitext):
                yield record
            wikitext = ""
        elif name == "siteinfo":
            site = _site(element)
        else:
            is_dump = True
        discard(element)
    if not is_dump:
        raise InputError(source.name, "is XML, but not a MediaWiki dump, ALTO or PAGE")


def _site(siteinfo: Element) -> Site:
    namespaces = [
        (int(key), namespace.text or "")
        for namespace in siteinfo.iterfind("{*}namespaces/{*}namespace")
        if re.fullmatch("-?[0-9]{1,9}", key := namespace.get("key", ""))
    ]
    # <base> is the main page's address: ".../wiki/Main_Page" or ".../index.php?title=Main_Page".
    base = re.match(r".*?(?:title=|/wiki/|\.php/)|.*/", siteinfo.findtext("{*}base", ""))
    return Site.with_namespaces(
        namespaces,
        language=siteinfo.getroottree().getroot().get(_LANGUAGE),
        article_url=f"{base[0]}$1" if base else None,
        capitalises=siteinfo.findtext("{*}case") != "case-sensitive",
    )


def _record(source: str, site: Site, page: Element, wikitext: str) -> Record | None:
    title = page.findtext("{*}title", "")
    namespace = page.findtext("{*}ns")  # dumps before 2012 have only the title's prefix
    is_article = namespace.strip() == "0" if namespace else site.classify(title) is Target.ARTICLE
    if not title or not is_article:
        return None
    number = page.findtext("{*}id")
    redirect = page.find("{*}redirect")
    if redirect is not None and (target := redirect.get("title")):
        parse = partial(_parse_redirect, source, site, title, target, number)
    else:
        parse = partial(parse_page, source, site, title, wikitext, number)
    return Record(parse, len(wikitext), f"page {title}")


def _parse_redirect(source: str, site: Site, title: str, target: str, id: str | None) -> Document:
    return Document(
        source, "", id=id, title=title, url=site.url(title), language=site.language, redirect=target
    )
