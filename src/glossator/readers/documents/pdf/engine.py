"""The one module that calls PyMuPDF. Its layout models come with it, so nothing is downloaded."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from functools import cache
from html import unescape
from threading import Lock
from typing import Any

from glossator.errors import InputError, require
from glossator.readers.documents.converted import ENCRYPTED, converting, needing_extra
from glossator.readers.documents.pdf.layout import (
    Box,
    Layout,
    Page,
    Sheet,
)
from glossator.readers.documents.pdf.lines import (
    length_of,
    monospaced_fonts,
    read_line,
    read_turned,
    turn_of,
)
from glossator.readers.documents.pdf.regions import regions_of
from glossator.readers.io.sources import Source
from glossator.readers.onnx_runtime import quiet_onnx_runtime

RUN_OCR = "run OCR on it first, as `ocrmypdf --skip-text scan.pdf searchable.pdf` does"

# Without the model that looks at the page's image: half the time, and tables as good.
_FEATURES = "rf"
_THREADS = "ORT_INTRA_OP_NUM_THREADS"
_MOSTLY = 0.75  # of the pages
_LEAST_SIDEWAYS = 200  # characters; fewer are an axis's label or a stamp in the margin
_THICKEST_RULE = 2.5  # points
_IN_USE = Lock()  # PyMuPDF is not safe in threads


def read_layout(source: Source) -> Layout:
    with needing_extra(source):
        quiet_onnx_runtime("pdf")
        library = require("pymupdf", "pdf")
    content = source.read_bytes()
    with _IN_USE, needing_extra(source), converting(source, "PDF"):
        library.TOOLS.mupdf_display_errors(False)  # it would print them to standard output
        with library.open(stream=content, filetype="pdf") as file:
            _require_readable(source, file, content)
            monospaced: set[str] = set()  # the fonts so far, as one page may have few letters
            pages = [page for sheet in file for page in _upright_pages(library, sheet, monospaced)]
            title = unescape(file.metadata["title"] or "").strip()
            return Layout(pages, title, file.language, _scanned_pages(source, file, pages))


def _require_readable(source: Source, file: Any, content: bytes) -> None:
    if file.needs_pass:
        raise InputError(source.name, ENCRYPTED)
    # The engine mends what it can, and would give the first pages of a broken download.
    if (
        not file.is_pdf
        or not file.page_count
        or (file.is_repaired and b"%%EOF" not in content[-2048:])
    ):
        raise InputError(source.name, "is damaged or cut short; fetch or save it again")


def _scanned_pages(source: Source, file: Any, pages: list[Page]) -> tuple[int, ...]:
    """If most are, the file is refused: a library's cover sheet must not pass for the whole."""
    with_text = {page[0].sheet.number - 1 for page in pages}
    scanned = [
        page.number + 1 for page in file if page.number not in with_text and page.get_images()
    ]
    if len(scanned) > _MOSTLY * file.page_count:
        cause = f"is a scan, with no text on {len(scanned)} of {file.page_count} pages; {RUN_OCR}"
        raise InputError(source.name, cause)
    return tuple(scanned)


def _upright_pages(library: Any, page: Any, monospaced: set[str]) -> Iterator[Page]:
    """The page once for each direction in which it has text. Wide tables are set sideways."""
    page.remove_rotation()
    lines = _text_lines(library, page)
    lengths: Counter[int | None] = Counter()
    for line in lines:
        lengths[turn_of(line)] += length_of(line)
    least = min(_LEAST_SIDEWAYS, lengths[0] + 1)
    sideways = [turn for turn in (90, 180, 270) if lengths[turn] >= least]
    so_far = 0
    for turn in [0] * bool(lengths[0]) + sideways:
        if turn:
            page.set_rotation(turn - so_far)
            page.remove_rotation()
            lines, so_far = _text_lines(library, page), turn
        sheet = Sheet(page.number + 1, page.rect.width, page.rect.height, turn)
        monospaced |= monospaced_fonts(lines)
        upright = (read_line(line, sheet, monospaced) for line in lines if turn_of(line) == 0)
        if found := list(filter(None, upright)):
            groups = _model().predict(page, return_raw=True)
            turned = filter(None, (read_turned(line, sheet) for line in lines if turn_of(line)))
            rules = _rules(page) if any(group.get("table_grid") for group in groups) else []
            yield regions_of(groups, found, list(turned), rules)


def _text_lines(library: Any, page: Any) -> list[Any]:
    blocks = page.get_text("rawdict", flags=library.TEXT_MEDIABOX_CLIP)["blocks"]
    return [line for block in blocks for line in block["lines"] if line["spans"]]


@cache
def _model() -> Any:
    analyzer = require("pymupdf.layout.DocumentLayoutAnalyzer", "pdf")
    # The models are so small that further threads mostly spin. Only these sessions are affected.
    is_unset = _THREADS not in os.environ
    os.environ.setdefault(_THREADS, "1")
    try:
        return analyzer.get_model(feature_set_name=_FEATURES, use_sort=False)
    finally:
        if is_unset:
            del os.environ[_THREADS]


def _rules(page: Any) -> list[Box]:
    """The horizontal lines, whether stroked or filled."""
    boxes = []
    for path in page.get_cdrawings():
        for kind, *points in path["items"]:
            if kind in ("l", "re"):
                left, top, right, bottom = (*points[0], *points[1]) if kind == "l" else points[0]
                boxes.append(
                    Box(min(left, right), min(top, bottom), max(left, right), max(top, bottom))
                )
    return [box for box in boxes if box.height <= _THICKEST_RULE < box.width]
