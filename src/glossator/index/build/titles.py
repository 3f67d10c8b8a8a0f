"""What a shard keeps of its documents' titles, addresses and first sentences."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from glossator.document import Document
from glossator.index.build.columns import number_column, string_column, write_table
from glossator.index.sites import LocalPage, public
from glossator.text.sentences import sentence_spans

# Marks an absolute path in a shard. The site's root is known only once all the shards are made.
FILE = "file://"
_LONGEST_SUMMARY = 500


def entry_of(document: Document) -> str:
    """The entry that a document is about, if any."""
    return document.label or document.title or ""


def write_pages(documents: Sequence[Document], folder: Path) -> None:
    pages = [d for d in documents if entry_of(d) and d.redirect is None]
    write_table(
        folder / "pages.parquet",
        title=public_column(map(entry_of, pages)),
        url=public_column(page.url or "" for page in pages),
        summary=public_column(map(_first_sentence, pages)),
        is_disambiguation=number_column(np.array([p.is_disambiguation for p in pages], np.uint8)),
    )
    aliases = [(d.title, d.redirect) for d in documents if d.title and d.redirect]
    aliases += [(alias, entry_of(p)) for p in pages for alias in with_paths(p, p.aliases)]
    write_table(
        folder / "aliases.parquet",
        alias=public_column(alias for alias, _ in aliases),
        title=public_column(title for _, title in aliases),
    )


def with_paths(document: Document, titles: Iterable[str]) -> Iterable[str]:
    """The document's titles, with each that leads to a file as its marked path."""
    if (page := LocalPage.of(document)) is None:
        return titles
    return [FILE + path.as_posix() if (path := page.path_of(t)) else t for t in titles]


def common_folder(folders: Iterable[str | Path]) -> str | None:
    """The deepest that holds them all. On Windows, those on other drives are left out."""
    paths = list(map(Path, folders))
    return os.path.commonpath([p for p in paths if p.drive == paths[0].drive]) if paths else None


def public_column(strings: Iterable[str]) -> pa.Array:
    return string_column(map(public, strings))


def _first_sentence(document: Document) -> str:
    start = document.passages[0].start if document.passages else 0
    opening = document.text[start : start + _LONGEST_SUMMARY]
    sentences = sentence_spans(opening, document.language or "en")
    return " ".join(opening[slice(*sentences[0])].split()) if sentences else ""
