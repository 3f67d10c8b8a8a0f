"""The HTML report: one page that loads nothing, and runs no script but its own.

It is written as an opening, an article for each document and a closing, so that it can stream.
"""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256

from glossator.document import Document
from glossator.explain.tables.gloss import TableGloss
from glossator.explain.word_gloss import LinkGloss, WordGloss
from glossator.render.findings import Findings
from glossator.render.report.article import document_name, report_article
from glossator.render.report.html import assets, element, markup
from glossator.render.report.panel import controls
from glossator.render.report.writing import Writing
from glossator.render.terminal.screen import counted
from glossator.text.segment.segmentation import Segmentation

_STYLES = ("page.css", "text.css", "table.css", "cards.css", "panel.css")
_SCRIPTS = (  # they share one scope
    *("dom.js", "items.js", "lighting.js", "list.js", "finder.js", "choosing.js"),
    *("decisions.js", "review.js", "documents.js", "start.js"),
)
_MOST_FAILURES_UNFOLDED = 5


def html_report(
    document: Document,
    *,
    tables: Sequence[TableGloss] = (),
    words: Sequence[WordGloss] = (),
    links: Sequence[LinkGloss] = (),
    segmentations: Sequence[Segmentation] = (),
) -> str:
    """The whole page for one document and its glosses. Save it as UTF-8."""
    findings = Findings(document, tables, words, links)
    opening = report_opening(document_name(findings), Writing.of(document).language)
    return opening + report_article(findings, segmentations) + report_closing()


def report_opening(title: str = "", language: str = "") -> str:
    """The body is in English, as our own words are. Each quoted text gives its own language."""
    script = f'"use strict";\n{assets(*_SCRIPTS)}'
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return (
        f'<!doctype html>\n<html lang="{markup(language or "en")}">\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<link rel="icon" href="data:,">\n'
        f"{element('title', title or 'glossator report')}\n"
        f"<style>{assets(*_STYLES)}</style>\n<script>{script}</script>\n"
        f'<body lang="en">\n{controls()}\n<main>\n'
    )


def report_closing(failures: Sequence[str] = ()) -> str:
    """`failures` name the inputs that could not be done, each with its cause."""
    listed = element(
        "details",
        element("summary", f"{counted(len(failures), 'input')} failed"),
        element("ul", (element("li", failure) for failure in failures)),
        id="failures",
        open="" if len(failures) <= _MOST_FAILURES_UNFOLDED else None,
    )
    return f"{listed if failures else ''}</main>\n</body>\n</html>\n"
