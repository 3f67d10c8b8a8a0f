"""Run by formats.py, in an environment of its own.

`CONVERTER FILE...` writes each file's Markdown beside it, and prints the processor seconds.
`pandoc FILE...` writes each HTML file in the other formats, to have something to read.
`docling_json FILE...` writes docling's JSON of each.
"""

import os
import sys
import time
from pathlib import Path


def docling():
    from docling.document_converter import DocumentConverter

    converter = DocumentConverter()

    def convert(path):
        result = converter.convert(path, raises_on_error=False)
        if result.status.name != "SUCCESS":
            print(f"docling: {Path(path).name}: {result.status.name}", file=sys.stderr)
        return result.document.export_to_markdown() or "Nothing."

    return convert


def docling_core():
    from docling_core.types.doc import DoclingDocument

    return lambda path: DoclingDocument.load_from_json(path).export_to_markdown()


def pymupdf4llm():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ["ORT_INTRA_OP_NUM_THREADS"] = "1"  # as ours: idle threads spin
    import pymupdf4llm

    return lambda path: pymupdf4llm.to_markdown(path, use_ocr=False)


def office_oxide():
    from office_oxide import to_markdown

    return to_markdown


def anydoc():
    from anydoc import to_markdown

    return to_markdown


def write_formats(paths):
    from pypandoc import convert_file

    for path in paths:
        for ending, name in {
            "docx": "docx",
            "pptx": "pptx",
            "epub": "epub",
            "tex": "latex",
        }.items():
            options = ["--standalone", "--quiet"]
            convert_file(path, name, outputfile=path.with_suffix(f".{ending}"), extra_args=options)


def write_json(paths):
    from docling.document_converter import DocumentConverter

    for result in DocumentConverter().convert_all(paths):
        result.document.save_as_json(result.input.file.with_suffix(".docling"))


def write_markdown(convert, paths):
    convert(str(paths[0]))  # loads the models
    started = time.process_time()
    for path in paths:
        path.with_suffix(".md").write_text(convert(str(path)), "utf-8")
    print(time.process_time() - started)


if __name__ == "__main__":
    tool, *names = sys.argv[1:]
    if tool == "pandoc":
        write_formats(list(map(Path, names)))
    elif tool == "docling_json":
        write_json(list(map(Path, names)))
    else:
        write_markdown(globals()[tool](), list(map(Path, names)))
