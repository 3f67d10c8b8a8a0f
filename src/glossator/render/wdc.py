"""Tables in the JSON of the Web Data Commons corpus, with our passages added."""

from __future__ import annotations

from collections.abc import Iterator

from glossator.render.findings import Findings, Row

_CONTEXT_WORDS = 200
_CONTEXT_CHARACTERS = 3000  # bounds the context in scripts written without spaces
_POSITIONS = {  # by whether rows, and whether columns, are headers
    (False, False): "NONE",
    (True, False): "FIRST_ROW",
    (False, True): "FIRST_COLUMN",
    (True, True): "MIXED",
}


def wdc_rows(findings: Findings, everything: bool = False) -> Iterator[Row]:
    document = findings.document
    for gloss in findings.tables or ():
        table = gloss.table
        before = document.text[max(0, table.start - _CONTEXT_CHARACTERS) : table.start]
        after = document.text[table.end : table.end + _CONTEXT_CHARACTERS]
        yield findings.origin() | {
            "relation": list(zip(*table.rows, strict=True)),
            "pageTitle": document.title or "",
            "title": table.caption or "",
            "url": document.url or document.source,
            "hasHeader": bool(table.header_rows or table.header_columns),
            "headerPosition": _POSITIONS[table.header_rows > 0, table.header_columns > 0],
            "headerRowIndex": 0 if table.header_rows else -1,
            "tableNum": table.index,
            "textBeforeTable": " ".join(before.split()[-_CONTEXT_WORDS:]),
            "textAfterTable": " ".join(after.split()[:_CONTEXT_WORDS]),
            "passages": gloss.to_dict(everything)["passages"],
        }
