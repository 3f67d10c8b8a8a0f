"""Accuracy and time for each format, beside a converter's Markdown read by glossator.

The articles' tables, captions and citing paragraphs are known from their JATS. The PDFs are the
publishers'; pandoc and openpyxl write the other formats. Name endings to measure only those.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tarfile
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import openpyxl

import glossator
from benchmarks.measure import cpu_seconds, print_table, shared_data
from glossator.readers.documents.jats import article_markup
from glossator.readers.io.safe_xml import elements
from glossator.readers.io.sources import Source

DOCLING = "docling-slim[format-office,format-html,format-latex,format-xml-jats]"
PACKAGES = {
    "anydoc": "firecrawl-anydoc",
    "docling": DOCLING,
    "docling_core": DOCLING,
    "docling_json": DOCLING,
    "office_oxide": "office-oxide",
    "pandoc": "pypandoc-binary",
    "pymupdf4llm": "pymupdf4llm",
}
PEERS = {
    "pdf": ["pymupdf4llm"],
    "xml": ["docling"],
    "docx": ["office_oxide", "docling"],
    "pptx": ["office_oxide", "docling"],
    "xlsx": ["anydoc", "docling"],
    "epub": ["anydoc", "docling"],
    "tex": ["docling"],
    "docling": ["docling_core"],  # its JSON of the DOCX files
}
HELD_OUT = slice(2, None, 3)  # the PDF reader's rules were written on the other articles
SAME_TABLE = 0.1  # the F1 from which a table counts as found
CAPTION_LETTERS = 30


def run_peer(tool: str, paths: Sequence[Path]) -> str:
    script = Path(__file__).with_name("formats_peers.py")
    command = ["uv", "run", "-q", "--isolated", "--no-project", "--with", PACKAGES[tool], "python"]
    return subprocess.check_output([*command, script, tool, *paths], text=True)


def write_formats(articles: dict[Path, list[dict]]) -> None:
    for path, tables in articles.items():
        article = next(elements(Source(str(path.with_suffix(".xml"))), "article"))
        markup = re.sub(r"</?(?:figure|section)[^>]*>", "", article_markup(article))
        path.with_suffix(".html").write_text(markup, "utf-8")
        book = openpyxl.Workbook()
        for table in tables:  # one under another, on one sheet
            for row in [[f"{table['label']}. {table['caption']}"], *table["rows"], []]:
                book.active.append([cell.lstrip("=") or None for cell in row])
        book.save(path.with_suffix(".xlsx"))
    run_peer("pandoc", [path.with_suffix(".html") for path in articles])
    run_peer("docling_json", [path.with_suffix(".docx") for path in articles])


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())


def letters_of(text: str) -> str:
    return "".join(words_of(text))


def adjacent_cells(rows: Sequence[Sequence[str]]) -> Counter[tuple[int, str, str]]:
    """The relations of the ICDAR 2013 table competition: filled cells that are side by side."""
    grid = [list(map(letters_of, row)) for row in rows]
    return Counter(
        (axis, first, second)
        for axis, lines in enumerate((grid, zip(*grid, strict=True)))
        for line in lines
        for first, second in pairwise(filter(None, line))
        if first != second
    )


def f1(one: Counter, other: Counter) -> float:
    return 2 * (one & other).total() / max(one.total() + other.total(), 1)


def is_same_paragraph(one: str, other: str) -> bool:
    """Whether most of the shorter one's runs of three words are in the other."""
    runs = [set(zip(w, w[1:], w[2:], strict=False)) for w in map(words_of, (one, other))]
    return len(runs[0] & runs[1]) > min(map(len, runs)) / 2


def accuracy(articles: dict[Path, list[dict]], ending: str) -> list[str]:
    cells, real, captions, citing = [], [], [], []
    for path, tables in articles.items():
        glosses = glossator.explain_tables(glossator.read(path.with_suffix(f".{ending}")))
        found = [(adjacent_cells(gloss.table.rows), gloss) for gloss in glosses]
        true = [adjacent_cells(table["rows"]) for table in tables]
        real += [any(f1(own, pairs) > SAME_TABLE for own in true) for pairs, _ in found]
        for own, table in zip(true, tables, strict=True):
            scored = [(f1(own, pairs), gloss) for pairs, gloss in found]
            score, gloss = max(scored, key=lambda pair: pair[0], default=(0, None))
            is_found = score > SAME_TABLE
            cells.append(score)
            opening = letters_of(table["caption"])[:CAPTION_LETTERS]
            captions.append(is_found and opening in letters_of(gloss.table.caption or ""))
            if table["cited_by"]:
                best = gloss.passages[0].text if is_found and gloss.passages else ""
                citing.append(any(is_same_paragraph(best, text) for text in table["cited_by"]))
    return [f"{mean(values or [0]):.2f}" for values in (cells, real, captions, citing)]


def reading_seconds(paths: Sequence[Path]) -> float:
    glossator.read(paths[0])  # loads the models
    return cpu_seconds(lambda: list(glossator.read_all(*paths)), repeats=1)


def rows_of(articles: dict[Path, list[dict]], ending: str) -> Iterator[list[object]]:
    paths = [path.with_suffix(f".{ending}") for path in articles]
    each = 1000 / len(paths)
    yield [ending, "glossator", *accuracy(articles, ending), reading_seconds(paths) * each]
    for peer in PEERS[ending]:
        seconds = float(run_peer(peer, paths).split()[-1])
        yield [ending, peer, *accuracy(articles, "md"), seconds * each]


def main() -> None:
    endings = sys.argv[1:] or list(PEERS)
    with TemporaryDirectory() as scratch:
        with tarfile.open(shared_data("tables/documents/articles.tar.xz")) as archive:
            archive.extractall(scratch, filter="data")
        paths = sorted(Path(scratch).glob("*.json"))[HELD_OUT]
        articles = {path: json.loads(path.read_text("utf-8"))["tables"] for path in paths}
        print(f"{len(articles)} articles, {sum(map(len, articles.values()))} tables\n")
        if set(endings) - {"pdf", "xml"}:
            write_formats(articles)
        header = ["Format", "Reader", "Cells, F1", "Real", "Captions", "Citing first", "CPU ms"]
        print_table(header, (row for ending in endings for row in rows_of(articles, ending)))
