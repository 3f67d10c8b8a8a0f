"""Journal articles in JATS XML, as PubMed Central and most publishers have them."""

from __future__ import annotations

import re
from html import escape

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.documents.converted import heading_markup, note_markup, read_converted
from glossator.readers.io.safe_xml import Element, elements, name_of
from glossator.readers.io.sources import Source

_MATHML = "{http://www.w3.org/1998/Math/MathML}"
_HREF = "{http://www.w3.org/1999/xlink}href"
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_SAME_IN_HTML = "table thead tbody tfoot tr th td sub sup code"
_HTML_TAGS = {
    **{name: name for name in _SAME_IN_HTML.split()},
    **dict.fromkeys(("table-wrap-group", "disp-quote", "verse-line"), "div"),
    "def-list": "ul",
    **dict.fromkeys(("list-item", "def-item"), "li"),
    **dict.fromkeys(("title", "term", "def", "attrib"), "div"),
    "bold": "b",
    "italic": "i",
    "monospace": "code",
    "preformat": "pre",
    "strike": "s",
}
_NUMBERINGS = {"order": "1", "alpha-lower": "a", "alpha-upper": "A"}
_NUMBERINGS |= {"roman-lower": "i", "roman-upper": "I"}
_SECTIONS = frozenset(
    {"abstract", "trans-abstract", "sec", "ack", "app", "glossary", "notes", "boxed-text"}
)
_FLOATS = ("table-wrap", "table-wrap-group", "fig", "fig-group", "boxed-text")
_UNREAD = frozenset({"object-id", "alt-text", "long-desc", "permissions", "sec-meta", "index-term"})
_BEST_ALTERNATIVE_FIRST = ("table", "math", "textual-form", "tex-math")
_NOTE_KINDS = ("fn", "table-fn")
_TABLE_TAG = re.compile("<table[^>]*>")


def parse(source: Source) -> Document:
    for article in elements(source, "article"):
        return read_converted(article_markup(article), source.name, None, article.get(LANGUAGE))
    raise InputError(source.name, "holds no JATS <article>; check the step that wrote it")


def article_markup(article: Element) -> str:
    """The title, abstracts, body and back matter as HTML. Cross-references become links."""
    _place_floats(article)
    for head in article.findall(".//{*}thead"):
        _extend_head(head)
    title = article.find("{*}front/{*}article-meta/{*}title-group/{*}article-title")
    parts = article.findall("{*}front/{*}article-meta/{*}abstract")
    parts += article.iterchildren("{*}body", "{*}back", "{*}floats-group", "{*}floats-wrap")
    opening = "" if title is None else heading_markup(_content(title, 1), 1)
    return opening + "".join(_markup(part, 1) for part in parts)


def _place_floats(article: Element) -> None:
    """Move what is kept at the end to the paragraph that first cites it, and so to its section."""
    kept = [
        element
        for group in article.iterchildren("{*}floats-group", "{*}floats-wrap")
        for element in group
    ]
    waiting = {element.get("id"): element for element in kept}
    for reference in article.findall("{*}body//{*}p//{*}xref") if kept else ():
        for name in reference.get("rid", "").split():
            if name in waiting:
                *_, outermost = reference.iterancestors("{*}p")
                outermost.append(waiting.pop(name))


def _content(element: Element, level: int, without: tuple[str, ...] = ()) -> str:
    parts = [escape(element.text or "")]
    for child in element:
        if name_of(child) not in without:
            parts.append(_markup(child, level))
        parts.append(escape(child.tail or ""))
    return "".join(parts)


def _markup(element: Element, level: int) -> str:
    """The element as HTML. `level` is that of the heading under which it stands."""
    if not isinstance(element.tag, str):  # an entity of the DTD, whose names HTML shares
        return str(element.text)
    name = name_of(element)
    if name in _UNREAD:
        return ""
    if name in _SECTIONS:
        return _section(element, level + 1)
    if name in _SPECIAL:
        return _SPECIAL[name](element, level)
    if name in ("break", "hr"):
        return " "
    content = _content(element, level)
    if tag := name if element.tag.startswith(_MATHML) else _HTML_TAGS.get(name):
        return f"<{tag}{_attributes(element, 'id', 'colspan', 'rowspan')}>{content}</{tag}>"
    return content + " " * (name == "label")


def _attributes(element: Element, *names: str) -> str:
    return "".join(f' {name}="{escape(value)}"' for name in names if (value := element.get(name)))


def _line(element: Element, *paths: str) -> str:
    """The content of the elements at these paths, on one line."""
    found = (part for path in paths for part in element.iterfind(path))
    return " ".join(_content(part, 1, _FLOATS) for part in found)


def _section(section: Element, level: int) -> str:
    title = _line(section, "{*}label", "{*}title") or "Abstract" * (name_of(section) == "abstract")
    heading = title and heading_markup(title, level)
    return f"<section>{heading}{_content(section, level, ('label', 'title'))}</section>"


def _paragraph(paragraph: Element, level: int) -> str:
    """A float may stand in the middle of a sentence, so it is put after the paragraph."""
    floats = "".join(_markup(child, level) for child in paragraph if name_of(child) in _FLOATS)
    return f"<p>{_content(paragraph, level, _FLOATS)}</p>{floats}"


def _table(wrap: Element, level: int) -> str:
    caption = _line(wrap, "{*}label", "{*}caption/*")
    tables = _content(wrap, level, ("label", "caption", "table-wrap-foot", "attrib"))
    if "<table" not in tables:  # it is there only as an image
        return _figure(wrap, level)
    notes = [
        note_markup(_note_line(note), _attributes(note, "id"))
        for foot in wrap.iterchildren("{*}table-wrap-foot", "{*}attrib")
        for note in foot.xpath(".//*[local-name()='fn'] | *[local-name()='p']") or [foot]
    ]
    tables = _TABLE_TAG.sub(lambda tag: f"{tag[0]}<caption>{caption}</caption>", tables)
    return f"<figure{_attributes(wrap, 'id')}>{tables}</figure>{''.join(notes)}"


def _extend_head(head: Element) -> None:
    """Take in the rows that its cells reach down to: in HTML, a span ends with its row group."""
    reach = max(
        (
            number + int(span)
            for number, row in enumerate(head)
            for span in row.xpath("*/@rowspan")
            if span.isdecimal()
        ),
        default=0,
    )
    if (body := head.getnext()) is not None:
        head.extend(body[: max(reach - len(head), 0)])


def _note_line(note: Element) -> str:
    if name_of(note) != "fn":
        return _content(note, 1)
    label = _line(note, "{*}label")
    return (label and f"<sup>{label}</sup> ") + _line(note, "{*}p")


def _figure(figure: Element, _: int) -> str:
    return f"<p>{_line(figure, '{*}label', '{*}caption/*')}</p>"


def _footnote(note: Element, _: int) -> str:
    return f'<span class="footnote"{_attributes(note, "id")}> {_note_line(note)} </span>'


def _footnotes(group: Element, level: int) -> str:
    notes = (f"<div>{_markup(note, level)}</div>" for note in group)
    return f'<div class="footnotes">{"".join(notes)}</div>'


def _references(listing: Element, level: int) -> str:
    items = (
        f"<li>{escape(' '.join(reference.itertext()))}</li>" for reference in listing.iter("{*}ref")
    )
    heading = heading_markup(_line(listing, "{*}title") or "References", level + 1)
    return f'{heading}<ol class="references">{"".join(items)}</ol>'


def _cross_reference(reference: Element, level: int) -> str:
    """One may name several tables: each of the others gets a link with no text."""
    content, kind = _content(reference, level), reference.get("ref-type")
    first, *others = [escape(name) for name in reference.get("rid", "").split()] or [""]
    if kind == "table-fn" and content.isalpha():  # "ab" may say more than the note that it leads to
        return content if name_of(reference.getparent()) == "sup" else f"<sup>{content}</sup>"
    if kind in _NOTE_KINDS:
        return f'<a href="#{first}" role="doc-noteref">{content}</a>'
    if kind == "bibr":  # raised, "16" after "10" would pass for a power
        is_raised = "<sup" in content or name_of(reference.getparent()) == "sup"
        return f'<sup class="reference">{content}</sup>' if is_raised else content
    return f'<a href="#{first}">{content}</a>' + "".join(f'<a href="#{n}"></a>' for n in others)


def _link(link: Element, level: int) -> str:
    return f'<a href="{escape(link.get(_HREF, ""))}">{_content(link, level)}</a>'


def _alternative(alternatives: Element, level: int) -> str:
    for name in _BEST_ALTERNATIVE_FIRST:
        if found := alternatives.findall(f"{{*}}{name}"):
            return "".join(_markup(element, level) for element in found)
    return ""


def _tex(formula: Element, _: int) -> str:
    """Publishers wrap each formula in a whole LaTeX document."""
    text = (formula.text or "").rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0]
    return escape(text.strip().strip("$"))


def _list(element: Element, level: int) -> str:
    """Items that have labels of their own get no numbers."""
    kind = _NUMBERINGS.get(element.get("list-type", ""))
    if kind is None or element.find("{*}list-item/{*}label") is not None:
        return f"<ul>{_content(element, level)}</ul>"
    return f'<ol type="{kind}">{_content(element, level)}</ol>'


_SPECIAL = {
    "alternatives": _alternative,
    "ext-link": _link,
    "fig": _figure,
    "fn": _footnote,
    "fn-group": _footnotes,
    "list": _list,
    "p": _paragraph,
    "ref-list": _references,
    "supplementary-material": _figure,
    "table-wrap": _table,
    "tex-math": _tex,
    "xref": _cross_reference,
}
