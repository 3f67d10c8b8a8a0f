"""Contexts for a list of candidate articles, from the pages of a live wiki that link to them."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar
from urllib.parse import urljoin

from tqdm import tqdm

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.io.sources import Location, find_sources
from glossator.readers.wiki.action_api import ActionApi
from glossator.readers.wiki.site import Site
from glossator.readers.wiki.wikitext import parse_page

T = TypeVar("T")

_BATCH = 50  # titles or page texts in a request
_PAGES_A_CONTEXT = 5  # many pages link only from a navigation box, which gives no context
_AMBIGUOUS = "is a disambiguation page. List the article that you mean"


def fetch_candidates(
    titles: Iterable[str],
    api: str,
    *,
    contact: str,
    contexts: int = 100,
    seed: int = 0,
    progress: bool = False,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Document]:
    """The candidate articles, then enough of the pages that link to each to give it `contexts`.

    Only links to candidates are kept, and only candidates keep their titles, so that they alone
    become entries. A title that is no article goes to `on_error`, or else is raised.
    """
    wiki = ActionApi(api, contact)
    site = _site(wiki)
    candidates, refused = _read_candidates(wiki, site, list(titles))
    for error in refused:
        if on_error is None:
            raise error
        on_error(error)
    names = {name: title for title, page in candidates.items() for name in (title, *page.aliases)}
    found: Counter[str] = Counter()
    seen = {page.id for page in candidates.values()}

    def keep_links(page: Document) -> Document:
        links = [
            link._replace(title=names[link.title]) for link in page.links if link.title in names
        ]
        found.update(link.title for link in links)
        return replace(page, links=tuple(links))

    yield from map(keep_links, candidates.values())
    for title in tqdm(candidates, desc="fetching", unit=" articles", disable=not progress):
        most = _PAGES_A_CONTEXT * contexts
        linking = sorted(set(islice(_backlinks(wiki, title), max(most, 250))) - seen)
        random.Random(f"{seed}:{title}").shuffle(linking)
        for ids in _batches(linking[:most]):
            if found[title] >= contexts:
                break
            seen.update(ids)
            for page in map(keep_links, _read_pages(wiki, site, ids)):
                if page.links:
                    yield replace(page, title=None)


def read_titles(location: Location) -> list[str]:
    """The titles in a file that has one a line. A line that begins with "#" is a comment."""
    lines = (
        line for source in find_sources([location]) for line in source.read_text().splitlines()
    )
    return [title for line in lines if (title := line.strip()) and not title.startswith("#")]


def _site(wiki: ActionApi) -> Site:
    facts = next(wiki.query(meta="siteinfo", siprop="general|namespaces|namespacealiases"))
    if "general" not in facts:
        raise InputError(wiki.url, "is not a wiki's Action API: it gave no site information")
    general = facts["general"]
    namespaces = [(space["id"], space["name"]) for space in facts["namespaces"].values()]
    namespaces += [(alias["id"], alias["alias"]) for alias in facts["namespacealiases"]]
    return Site.with_namespaces(
        namespaces,
        language=general["lang"],
        article_url=urljoin(wiki.url, general["server"] + general["articlepath"]),
        capitalises=general["case"] == "first-letter",
    )


def _read_candidates(
    wiki: ActionApi, site: Site, written: list[str]
) -> tuple[dict[str, Document], list[InputError]]:
    """The articles that the titles or addresses lead to, and an error for each that doesn't."""
    prefix = (site.article_url or "").removesuffix("$1")
    titles = {name: site.title(name.strip().removeprefix(prefix)) for name in written}
    pages: dict[str, Any] = {}
    for batch in _batches(sorted(set(filter(None, titles.values())))):
        asked = {"titles": "|".join(batch), "redirects": 1, "rdlimit": "max", "rdnamespace": 0}
        for part in wiki.query(prop="redirects|pageprops", ppprop="disambiguation", **asked):
            for page in [*part.get("pages", []), *part.get("interwiki", [])]:
                known = pages.setdefault(page["title"], {"aliases": []})
                known["aliases"] += [redirect["title"] for redirect in page.get("redirects", [])]
                known.update(page)
    faults = {name: "is not a valid title" for name, title in titles.items() if not title}
    faults |= {title: fault for title, page in pages.items() if (fault := _fault(page))}
    ids = [page["pageid"] for title, page in pages.items() if title not in faults]
    candidates = {}
    for article in (page for batch in _batches(ids) for page in _read_pages(wiki, site, batch)):
        title = article.title or ""
        if article.is_disambiguation:
            faults[title] = _AMBIGUOUS
        else:
            candidates[title] = replace(
                article, aliases=tuple(pages.get(title, {}).get("aliases", ()))
            )
    return candidates, [InputError(title, fault) for title, fault in faults.items()]


def _fault(page: Any) -> str | None:
    if "pageid" not in page or page["ns"] != 0:
        return "is not an article of this wiki. Check its spelling and capitals"
    return _AMBIGUOUS if "pageprops" in page else None


def _backlinks(wiki: ActionApi, title: str) -> Iterator[int]:
    """The articles that link to `title`, directly or through a redirect."""
    asked = {"bltitle": title, "blnamespace": 0, "blredirect": 1, "bllimit": "max"}
    for part in wiki.query(list="backlinks", **asked):
        for page in part.get("backlinks", []):
            linking = page.get("redirlinks", []) if page.get("redirect") else [page]
            yield from (each["pageid"] for each in linking)


def _read_pages(wiki: ActionApi, site: Site, ids: Sequence[object]) -> Iterator[Document]:
    asked = {"pageids": "|".join(map(str, ids)), "rvprop": "content", "rvslots": "main"}
    for part in wiki.query(prop="revisions", **asked):
        for page in part.get("pages", []):
            for revision in page.get("revisions", []):  # none, until the answer is continued
                wikitext = revision["slots"]["main"].get("content", "")
                yield parse_page(wiki.url, site, page["title"], wikitext, page["pageid"])


def _batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))
