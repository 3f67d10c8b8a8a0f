"""A page's links, with titles that meet the pages they lead to."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import SplitResult, parse_qs, unquote, urljoin, urlsplit

from turbohtml import Element

from glossator.document import Link
from glossator.readers.html.blocks import Block
from glossator.readers.html.offsets import locate
from glossator.readers.html.tree import squeeze
from glossator.readers.io.addresses import without_secrets

_PAGE_ENDING = re.compile(r"(?:/(?:index|readme))?\.(?:x?html?|md|markdown|php)\Z|/\Z", re.I)
_NOT_A_PAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|pdf|zip|gz|mp[34]|css|js|csv|xlsx?)\Z", re.I)
# A namespace has no space after its colon, which tells "File:X" from "Alien: Covenant".
_NAMESPACE = re.compile(r"[^\W\d][\w -]*:(?![ _\d])")


def note_title(name: str) -> str:
    """A wiki page's or note's name, in the one spelling that all links to it share."""
    title = squeeze(name.replace("_", " "))
    return title[:1].upper() + title[1:]


def relative_title(path: str | Path, folder: str | Path = os.curdir) -> str:
    """The title of a file's page as seen from a folder: "./rocks/basalt" or "../about"."""
    try:
        title = os.path.relpath(path, folder).replace(os.sep, "/")
    except ValueError:  # it is on another Windows drive
        title = Path(path).name
    return title if is_relative_title(title) else f"./{title}"


def is_relative_title(title: str) -> bool:
    return title.partition("/")[0] in (".", "..")


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url.strip())
    except ValueError:  # such as an unclosed IPv6 bracket
        return urlsplit("invalid:")


class PageAddress:
    """Where a page lives: a URL or a file. Its links are resolved from there."""

    def __init__(self, location: str, base: str | None = None) -> None:
        self.location = location
        self.base = base or ""
        self.url = _split(location) if "://" in location else None

    def title(self) -> str:
        """The title that links to this page get."""
        if self.url is None:
            return self._path_title(self.location)
        return wiki_title(self.url) or _address(self.url)

    def title_of(self, link: Element) -> str | None:
        """The entry that a link names; None for other sites, files and places on the same page."""
        href = (link.attr("href") or "").strip()
        if (name := link.attr("data-note")) is not None:
            return note_title(name) or None
        if not href or href.startswith("#") or link.has_class("new"):
            return None
        target = _split(href)
        if "mw:WikiLink" in (link.attr("rel") or ""):
            target = target._replace(path="/wiki/" + target.path.removeprefix("./"))
        if target.scheme not in ("", "http", "https"):
            return None
        if target.path.startswith("/wiki/") and self._is_own_or_wikipedia(target):
            return wiki_title(target)
        if _NOT_A_PAGE.search(target.path):
            return None
        return self._file_title(target) if self.url is None else self._url_title(href)

    def _is_own_or_wikipedia(self, target: SplitResult) -> bool:
        own = _host(self.url) if self.url else ""
        return _host(target) in ("", own) or target.netloc.endswith(".wikipedia.org")

    def _url_title(self, href: str) -> str | None:
        try:
            target = urlsplit(urljoin(urljoin(self.location, self.base), href))
        except ValueError:
            return None
        is_own = self.url is not None and _host(target) == _host(self.url)
        if not is_own or "action" in parse_qs(target.query):
            return None
        return wiki_title(target) if target.path.startswith("/wiki/") else _address(target)

    def _file_title(self, target: SplitResult) -> str | None:
        if target.netloc or not target.path:
            return None
        path, folder = unquote(target.path), Path(self.location).parent
        if not path.startswith("/"):
            return self._path_title(f"{folder}/{path}") or None
        # The site's root is the nearest folder from which the path leads somewhere.
        for root in Path(self.location).absolute().parents:
            if _exists(f"{root}{path}"):
                return self._path_title(f"{root}{path}") or None
        return _PAGE_ENDING.sub("", posixpath.normpath(path)) or None

    def _path_title(self, path: str) -> str:
        """It is absolute only if the page's own path was given so."""
        if os.path.isabs(self.location):  # noqa: PTH117 (making a Path takes far longer)
            return _PAGE_ENDING.sub("", os.path.normpath(path).replace(os.sep, "/"))
        return _PAGE_ENDING.sub("", relative_title(path or os.curdir))


def _exists(path: str) -> bool:
    # Unlike `Path.exists`, this answers False for a name that is too long.
    return any(os.path.exists(path + ending) for ending in ("", ".html", ".md"))  # noqa: PTH110


def _host(url: SplitResult) -> str:
    return url.netloc.rpartition("@")[2].lower().removeprefix("www.")


def _address(url: SplitResult) -> str:
    """One spelling for http and https, for a folder and its index page, and so on."""
    url = _split(without_secrets(url.geturl())) if url.query else url
    return _host(url) + _PAGE_ENDING.sub("", unquote(url.path)) + (url.query and f"?{url.query}")


def wiki_title(url: SplitResult) -> str | None:
    """The article at a MediaWiki address."""
    name = unquote(url.path.removeprefix("/wiki/"))
    is_article = url.path.startswith("/wiki/") and not _NAMESPACE.match(name)
    return (is_article and "redlink" not in url.query and note_title(name)) or None


def find_links(blocks: list[Block], text: str, place: PageAddress) -> Iterator[Link]:
    for element, span in locate(blocks, text, ("a",)):
        if title := place.title_of(element):
            yield Link(*span, title)
