"""Explains the parts of a document that can't be understood alone: tables and garbled words."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from glossator.document import Document, Link, Passage, Span, Table
from glossator.errors import GlossatorError, InputError, MissingExtraError, UsageError
from glossator.named import submodule

if TYPE_CHECKING:
    from glossator.batch.correcting.files import correct_files
    from glossator.batch.correcting.text import correct
    from glossator.explain.links import check_links
    from glossator.explain.tables.explainer import explain_tables
    from glossator.explain.words.explainer import explain_words
    from glossator.index.store import Index
    from glossator.readers.formats import read, read_all
    from glossator.readers.wiki.download import download_dump
    from glossator.readers.wiki.live import fetch_candidates
    from glossator.render.chunks.tables import table_chunks
    from glossator.render.chunks.whole import chunks
    from glossator.render.report.page import html_report

__all__ = [
    "Document",
    "GlossatorError",
    "Index",
    "InputError",
    "Link",
    "MissingExtraError",
    "Passage",
    "Span",
    "Table",
    "UsageError",
    "check_links",
    "chunks",
    "correct",
    "correct_files",
    "download_dump",
    "explain_tables",
    "explain_words",
    "fetch_candidates",
    "html_report",
    "read",
    "read_all",
    "table_chunks",
]

# Imported on first use, so that one job never pays for another's libraries.
_MODULES = {
    "Index": "index.store",
    "check_links": "explain.links",
    "chunks": "render.chunks.whole",
    "correct": "batch.correcting.text",
    "correct_files": "batch.correcting.files",
    "download_dump": "readers.wiki.download",
    "explain_tables": "explain.tables.explainer",
    "explain_words": "explain.words",
    "fetch_candidates": "readers.wiki.live",
    "html_report": "render.report",
    "read": "readers.formats",
    "read_all": "readers.formats",
    "table_chunks": "render.chunks.tables",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        return submodule(__name__, name)
    return getattr(import_module(f"glossator.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
