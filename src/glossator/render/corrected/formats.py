"""Which writer gives a source back, by the name of its reader."""

from __future__ import annotations

from importlib import import_module

from glossator.readers.io.sources import Source
from glossator.render.corrected.writer import Writer

NAMES = "text, JSON Lines, Markdown, HTML, SRT, VTT, Whisper JSON, hOCR, ALTO and PAGE"
_WRITERS = {
    "alto": ("alto", "AltoWriter"),
    "hocr": ("hocr", "HocrWriter"),
    "html": ("pages", "HtmlWriter"),
    "markdown": ("pages", "MarkdownWriter"),
    "page_xml": ("page_xml", "PageXmlWriter"),
    "plain": ("plain", "PlainWriter"),
    "subtitles": ("subtitles", "SubtitleWriter"),
    "whisper": ("whisper", "WhisperWriter"),
}
WRITABLE = frozenset({*_WRITERS, "jsonl"})  # JSON Lines goes a line at a time


def writer_of(source: Source, name: str) -> Writer:
    module, kind = _WRITERS[name]
    writer: Writer = getattr(import_module(f"{__package__}.{module}"), kind)(source)
    return writer
