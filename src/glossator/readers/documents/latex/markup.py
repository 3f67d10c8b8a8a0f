"""LaTeX's nodes as HTML, with tables, figures and sections numbered as LaTeX numbers them."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

from glossator.readers.documents.converted import heading_markup, note_markup, table_markup
from glossator.readers.documents.latex import syntax
from glossator.readers.documents.latex.syntax import Node, arguments_of, name_of, raw_text
from glossator.readers.documents.latex.tabular import read_tabular

_TAGS = {
    **dict.fromkeys(("^", "textsuperscript", "tnote"), "sup"),
    **dict.fromkeys(("_", "textsubscript"), "sub"),
    **dict.fromkeys(("sout", "st"), "s"),
    "textbf": "b",
    "texttt": "code",
}
_FLOAT = re.compile(r"(?:sideways|wrap|long)?(table|figure)\*?")
_LISTS = ("itemize", "enumerate", "description")
_DRAWINGS = ("tikzpicture", "picture", "pspicture")
_BLANK_LINE = re.compile(r"\n[ \t]*\n\s*")
_REFERENCE = re.compile(r"<ref( named)? ([^>]*)>")  # stands for one until all labels are known
_ITEM = "<li>"
_ONE_TERM = re.compile(r"[\w.]+")
_DINGBAT_OFFSET = 0x2700 - 32  # from a code in Zapf Dingbats to Unicode


@dataclass
class _Float:
    kind: str  # "Table" or "Figure"
    caption: str = ""
    labels: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Writer:
    def __init__(self) -> None:
        self._title = ""
        self._counts: Counter[str] = Counter()
        self._sections: dict[int, int] = {}  # the count at each level
        self._latest = ("", "")  # the kind and number of what a label would name
        self._labels: dict[str, tuple[str, str]] = {}
        self._float: _Float | None = None
        self._after: list[str] = []  # the floats that wait for the end of the paragraph
        self._footnotes: list[str] = []
        self._is_in_cell = False
        self._depth = 0  # of tabulars, floats and other things that paragraphs don't divide

    def document(self, nodes: list[Node]) -> str:
        body = self._nodes(nodes) + self._paragraph_break()
        title = self._title and heading_markup(self._title, 1)
        markup = f'{title}<p>{body}<div class="footnotes">{"".join(self._footnotes)}</div>'
        return _REFERENCE.sub(self._resolve, markup)

    def _resolve(self, reference: re.Match[str]) -> str:
        kind, number = self._labels.get(reference[2], ("", "??"))
        return f'<a href="#{reference[2]}">{f"{kind} " if reference[1] else ""}{number}</a>'

    def _paragraph_break(self, block: str = "") -> str:
        if self._depth:
            return f" {block} "
        floats, self._after = "".join(self._after), []
        return f"</p>{floats}{block}<p>"

    def _nodes(self, nodes: list[Node]) -> str:
        return "".join(map(self._node, filter(None, nodes)))

    def _inside(self, nodes: list[Node]) -> str:
        self._depth += 1
        markup = self._nodes(nodes)
        self._depth -= 1
        return markup

    def _node(self, node: Node) -> str:
        if hasattr(node, "chars"):
            return _BLANK_LINE.sub(lambda _: self._paragraph_break(), escape(node.chars))
        if hasattr(node, "environmentname"):
            return self._environment(node, name_of(node))
        if hasattr(node, "nodelist"):  # a group or a formula
            return self._nodes(node.nodelist or [])
        return self._command(node, name_of(node)) if name_of(node) else ""

    def _command(self, node: Node, name: str) -> str:
        arguments = arguments_of(node)
        if name in syntax.SILENT:
            return {"bibitem": _ITEM, "hspace": " "}.get(name, "")
        if name in syntax.SYMBOLS:
            return syntax.SYMBOLS[name]
        if name == "item":
            return _ITEM + "".join(
                f"<sup>{self._node(mark)}</sup> " if self._float else f"{self._node(mark)} "
                for mark in arguments
            )
        if name == "par":
            return self._paragraph_break()
        is_script = name in ("^", "_") and hasattr(node, "specials_chars")
        if not arguments or not (name in syntax.WRAPPERS or is_script):
            text = syntax.plain_text(node)
            is_spaced = node.latex_verbatim().endswith(" ") and text and not text.isalpha()
            return escape(text) + " " * bool(is_spaced or name == "newline")
        key = raw_text(arguments[-1])
        if name == "label":
            self._labels[quote(key)] = self._latest
            if self._float:
                self._float.labels.append(key)
            return ""
        if name in syntax.REFERENCES:
            tag = "ref" if name in ("ref", "eqref", "vref") else "ref named"
            return ", ".join(f"<{tag} {quote(label.strip())}>" for label in key.split(","))
        if name in syntax.CITATIONS:
            return escape(f"[{key}]")
        if name == "hexcodeblock":
            return self._paragraph_break(f"<pre>{escape(bytes.fromhex(key).decode())}</pre>")
        if name == "hexcodespan":
            return f"<code>{escape(bytes.fromhex(key).decode())}</code>"
        if name == "ding":
            return _dingbat(key)
        if name in syntax.UNITS:
            amount = self._nodes(arguments[-2:-1]) if name in ("SI", "qty") else ""
            return f"{amount} {escape(_unit(key))}".lstrip()
        if name in (*syntax.FRACTIONS, "binom") and len(arguments) == 2:
            return self._fraction(name, *arguments)
        return self._wrapper(name, arguments)

    def _fraction(self, name: str, above: Node, below: Node) -> str:
        """Set off by spaces, so that two and a half is not "21/2"."""
        terms = [self._inside([term]).strip() for term in (above, below)]
        if name == "binom":
            return f" ({' choose '.join(terms)}) "
        return f" {'/'.join(t if _ONE_TERM.fullmatch(t) else f'({t})' for t in terms)} "

    def _wrapper(self, name: str, arguments: list[Node]) -> str:
        is_numbered = raw_text(arguments[0]) != "*"
        content = self._inside(arguments[-1:])
        if name in syntax.HEADINGS:
            level = syntax.HEADINGS[name]
            if is_numbered and name != "paragraph":
                outer = {at: count for at, count in self._sections.items() if at < level}
                self._sections = outer | {level: self._sections.get(level, 0) + 1}
                self._latest = "Section", ".".join(map(str, self._sections.values()))
            return self._paragraph_break(heading_markup(content, level))
        if name in ("caption", "captionof") and self._float:
            self._caption(self._float, content, is_numbered)
        elif name == "title":
            self._title = content
        elif name == "hyperref":
            return f'<a href="#{quote(raw_text(arguments[0]))}">{content}</a>'
        elif name in ("footnote", "tablefootnote"):
            number = len(self._footnotes) + 1
            self._footnotes.append(f'<div id="footnote-{number}">{content}</div>')
            return f'<a href="#footnote-{number}" role="doc-noteref">{number}</a>'
        else:
            return f"<{_TAGS[name]}>{content}</{_TAGS[name]}>" if name in _TAGS else content
        return ""

    def _caption(self, owner: _Float, text: str, is_numbered: bool) -> None:
        if owner.caption or not is_numbered:
            owner.notes.append(text)
            return
        chapter = self._sections.get(syntax.HEADINGS["chapter"])
        prefix = f"{chapter}." if chapter else ""
        self._counts[owner.kind + prefix] += 1
        self._latest = owner.kind, f"{prefix}{self._counts[owner.kind + prefix]}"
        owner.caption = f"{' '.join(self._latest)}: {text}"

    def _environment(self, node: Node, name: str) -> str:
        nodes = node.nodelist or []
        if name in _DRAWINGS:
            return ""
        if kind := _FLOAT.fullmatch(name):
            return self._floating(node, _Float(kind[1].capitalize()))
        if name in syntax.TABULARS:
            return self._paragraph_break(self._tabular(nodes))
        if name == "tablenotes" and self._float:
            self._float.notes += self._inside(nodes).split(_ITEM)
            return ""
        if name in (*_LISTS, "thebibliography"):
            references = ' class="references"' * (name == "thebibliography")
            has_labels = any(syntax.name_of(n) == "item" and arguments_of(n) for n in nodes)
            tag = "ol" if name == "enumerate" and not has_labels else "ul"
            return self._paragraph_break(f"<{tag}{references}>{self._inside(nodes)}</{tag}>")
        if name == "abstract":
            return (
                self._paragraph_break(heading_markup("Abstract", syntax.HEADINGS["section"]))
                + self._nodes(nodes)
                + self._paragraph_break()
            )
        if name in ("equation", "align", "gather", "multline", "eqnarray"):
            self._counts["Equation"] += 1
            self._latest = "Equation", str(self._counts["Equation"])
        return f" {self._nodes(nodes)} "

    def _tabular(self, nodes: list[Node]) -> str:
        """One inside a cell mostly only breaks its lines."""
        is_in_cell, self._is_in_cell = self._is_in_cell, True
        rows, header_rows = read_tabular(nodes, self._inside)
        self._is_in_cell = is_in_cell
        if is_in_cell:
            return " ".join(cell.markup for row in rows for cell in row)
        return table_markup(rows, header_rows, is_data=self._float is not None)

    def _floating(self, node: Node, own: _Float) -> str:
        """It is put after the paragraph that it interrupts. Its tabulars share its caption."""
        outer, self._float = self._float, own
        is_tabular = name_of(node) in syntax.TABULARS
        content = self._tabular(node.nodelist) if is_tabular else self._inside(node.nodelist or [])
        self._float = outer
        if "<table>" not in content:
            self._after.append(f"<p>{own.caption}</p>")
            return ""
        content, _, rest = content.rpartition("</table>")
        anchors = "".join(f'<span id="{escape(label)}"></span>' for label in own.labels)
        caption = own.caption and f"<caption>{anchors}{own.caption}</caption>"
        notes = "".join(note_markup(note) for note in (rest, *own.notes) if note.strip())
        self._after.append(f"{content.replace('<table>', f'<table>{caption}')}</table>{notes}")
        return ""


def _dingbat(code: str) -> str:
    """Ticks, crosses and the like."""
    is_mark = code.isdecimal() and len(code) == 2 and int(code) > 32
    return chr(_DINGBAT_OFFSET + int(code)) if is_mark else "•"


def _unit(source: str) -> str:
    """siunitx names a unit by commands, which read well as words: "kilo gram per metre"."""
    return " ".join(re.sub(r"[\\{}~]", " ", source).split())
