"""A LaTeX document, or a part of one."""

from __future__ import annotations

import re

from glossator.document import Document
from glossator.errors import require
from glossator.readers.documents.converted import converting, needing_extra, read_converted
from glossator.readers.documents.latex.expansion import expanded_text
from glossator.readers.io.sources import Source

_HEADING = re.compile(r"^\\(?:chapter|section)\{", re.MULTILINE)
_TITLE = re.compile(r"\\title\b.{0,1000}", re.DOTALL)


def parse(source: Source) -> Document:
    with needing_extra(source):
        require("pylatexenc", "office")
    from glossator.readers.documents.latex.markup import Writer
    from glossator.readers.documents.latex.syntax import parse_nodes

    with converting(source, "LaTeX document"):
        preamble, body = _parts(expanded_text(source))
        title = "".join(_TITLE.findall(preamble))
        nodes = parse_nodes(title)[:1] + parse_nodes(body)
        markup = Writer().document(nodes)
    return read_converted(markup, source.name)


def _parts(text: str) -> tuple[str, str]:
    """The preamble and the body. A chapter has no preamble, even if it quotes a whole document."""
    preamble, opening, rest = text.partition(r"\begin{document}")
    if not opening or _HEADING.search(preamble):
        return "", text
    return preamble, rest.rpartition(r"\end{document}")[0] or rest
