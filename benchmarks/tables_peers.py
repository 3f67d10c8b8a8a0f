"""Run by `benchmarks.tables` in a peer's own environment: prints its CPU seconds for a folder."""

import sys
import time
from contextlib import suppress
from pathlib import Path


def pandas_reader():
    from pandas import read_html

    def read(path):
        with suppress(ValueError, IndexError):  # what it raises for a page without a table
            read_html(path, flavor="lxml", encoding="utf-8")

    return read


def docling_reader():
    from docling.backend.html_backend import HTMLDocumentBackend
    from docling.datamodel.base_models import InputFormat
    from docling.datamodel.document import InputDocument

    def read(path):
        page = InputDocument(path, InputFormat.HTML, HTMLDocumentBackend)
        with suppress(Exception):  # a page that it fails on only saves it time
            page._backend.convert()

    return read


if __name__ == "__main__":
    read = {"pandas": pandas_reader, "docling": docling_reader}[sys.argv[1]]()
    paths = sorted(Path(sys.argv[2]).iterdir())
    spent = []
    for _ in range(1 + int(sys.argv[3])):  # the first pass warms up
        started = time.process_time()
        for path in paths:
            read(path)
        spent.append(time.process_time() - started)
    print(min(spent[1:]))
