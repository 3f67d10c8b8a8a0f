"""The output formats by name."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

import orjson

from glossator.render.findings import Findings, Row
from glossator.render.terminal.screen import Screen

FORMATS = {
    "text": "a view for the terminal",
    "jsonl": "JSON Lines",
    "markdown": "chunks that stand alone, with a rule between them",
    "html": "a report in one page",
    "wdc": "Web Data Commons table JSON, a table a line",
    "corrected": "the text with the sure readings put in",
    "parquet": "Parquet files in the folder -o",
}
_SEPARATORS = {"text": "\n", "markdown": "\n---\n\n"}
_ESCAPES = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]|\r(?!\n)")
# JSON allows these raw, but editors take some for line ends, and terminals others for commands.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")
_UNSAFE_BYTES = (re.compile(rb"\xc2[\x80-\x9f]"), re.compile(rb"\xe2\x80[\xa8\xa9]"))  # in UTF-8


@dataclass(frozen=True)
class Output:
    """A format and its options."""

    format: str = "jsonl"
    everything: bool = False  # the passages that were not selected, too
    budget: int = 512  # tokens in a Markdown chunk
    screen: Screen = Screen()  # noqa: RUF009 (frozen)

    def opening(self) -> str:
        if self.format != "html":
            return ""
        from glossator.render.report.page import report_opening

        return report_opening()

    def closing(self, failures: Iterable[str] = ()) -> str:
        if self.format != "html":
            return ""
        from glossator.render.report.page import report_closing

        return _without_escapes(report_closing(list(failures)))

    def separator(self, previous: str) -> str:
        """What goes between the text of one document and that of the next."""
        return _SEPARATORS.get(self.format, "" if previous.endswith("\n") else "\n")

    def text(self, findings: Findings) -> str:
        match self.format:
            case "jsonl":
                return json_lines(findings.rows(self.everything))
            case "wdc":
                from glossator.render.wdc import wdc_rows

                return json_lines(wdc_rows(findings, self.everything))
            case "markdown":
                return _without_escapes(self._chunks(findings))
            case "html":
                from glossator.render.report.article import report_article

                return _without_escapes(report_article(findings))
            case "corrected":
                from glossator.explain.repair.changes import correct

                return correct(findings.document.text, findings.words or ())
        from glossator.render.terminal.view import terminal_view

        return terminal_view(findings, self.screen, self.everything)

    def _chunks(self, findings: Findings) -> str:
        from glossator.render.chunks.tables import gloss_chunks

        chunks = findings.chunks or [
            chunk
            for gloss in findings.tables or ()
            for chunk in gloss_chunks(gloss, budget=self.budget)
        ]
        return self.separator("").join(chunk.text + "\n" for chunk in chunks)


def json_lines(rows: Iterable[Row]) -> str:
    data = b"".join(map(_json_line, rows))
    text = data.decode()
    # Searching the bytes first is three times as quick, and nearly always finds nothing.
    if b"\x7f" in data or any(pattern.search(data) for pattern in _UNSAFE_BYTES):
        return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return text


def _json_line(row: Row) -> bytes:
    try:
        return orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
    except TypeError:  # a lone surrogate, or an id of over 64 bits
        return encoded(json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n")


def encoded(text: str, encoding: str = "utf-8") -> bytes:
    """What the encoding can't hold is escaped. For a lone surrogate, that is its JSON escape."""
    return text.encode(encoding, "backslashreplace")


def _without_escapes(markup: str) -> str:
    """Markup may reach a terminal by any pipe. One character for one keeps the report's offsets."""
    return _ESCAPES.sub(lambda match: " " if match[0].isspace() else "\ufffd", markup)
