"""Links between files. An index holds their paths from the site's root, so a site can be moved."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePath

from glossator.document import Document
from glossator.readers.html.links import PageAddress, is_relative_title, relative_title
from glossator.readers.io.addresses import scrubbed

_LINKS_ASKED = 8  # of a page, to tell where its site's root is now


@dataclass(frozen=True)
class LocalPage:
    """A document that was read from a file, and that links lead to by its path."""

    file: Path  # absolute

    @classmethod
    def of(cls, document: Document) -> LocalPage | None:
        if not document.aliases or (address := PageAddress(document.source)).url:
            return None
        is_page = document.aliases[0] == address.title()
        return cls(_absolute(document.source)) if is_page else None

    def path_of(self, title: str) -> Path | None:
        """None if the title is a name, or an address such as /about that led to no file."""
        is_beside = PurePath(title).parts[:2] == self.file.parts[:2]
        return _absolute(title) if is_relative_title(title) or is_beside else None


def find_targets(document: Document, find: Callable[[str], int | None]) -> list[int | None]:
    """The entry that each link leads to. `find` gives that of a title as the index holds it."""
    titles = {link.title: public(link.title) for link in document.links}
    if page := LocalPage.of(document):
        named = dict.fromkeys([document.aliases[0], *titles])
        paths = {title: path for title in named if (path := page.path_of(title))}
        asked = list(paths.values())[: 1 + _LINKS_ASKED]
        folders = {folder for path in (page.file, *asked) for folder in path.parents}
        # The root is the folder from which most paths are known. Format 1 has none.
        roots = [None, *sorted(folders, key=lambda folder: (len(folder.parts), folder))]
        root = max(roots, key=lambda at: sum(_weight(_held(path, at), find) for path in asked))
        titles |= {title: _held(path, root) for title, path in paths.items()}
    entries = {title: find(held) for title, held in titles.items()}
    return [entries[link.title] for link in document.links]


def public(text: str) -> str:
    """An index gets passed around, so no address in it keeps a password or signature."""
    return scrubbed(text) if "://" in text else text


def _weight(title: str, find: Callable[[str], int | None]) -> float:
    """A known path speaks for a root. "." says least, since any folder may have a home page."""
    return 0 if find(title) is None else 0.5 if title == os.curdir else 1


def _held(path: Path, root: Path | None) -> str:
    return relative_title(path, root) if root else path.as_posix()


def _absolute(path: str) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100  (`resolve` would follow links)
