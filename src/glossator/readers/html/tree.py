"""From markup to the tree of what a reader of the page sees."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import turbohtml
from turbohtml import Element, Text

from glossator.errors import InputError
from glossator.readers.html.styles import apply_inline_styles, apply_style_sheets

MOST_CHARACTERS = 100_000_000
MOST_DEPTH = 500

BREAK = "\x1e"  # stands for <br>; `str.split` takes it for white space
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
LISTS = frozenset({"ul", "ol", "dl", "menu", "dir"})
TABLE_PARTS = frozenset({"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"})
_OTHER_BLOCKS = """
    address article aside blockquote center dd details dialog div dt fieldset figcaption figure
    footer form header hgroup hr legend li listing main p pre search section summary xmp
"""
BLOCKS = HEADINGS | LISTS | TABLE_PARTS | frozenset(_OTHER_BLOCKS.split())

_UNREAD_TAGS = """
    annotation annotation-xml audio canvas datalist iframe nav noembed noframes noscript rp script
    style svg template textarea title video
"""
_TAGS_TO_VISIT = frozenset([*_UNREAD_TAGS.split(), "br", "details", "dialog", "footer", "select"])
_SEEN = "dialog[open], :not(body) > footer, footer:has(th), nav:has(main, article)"
# Each group opens with a test that most elements fail, which spares them the rest.
_UNREAD = (
    "[hidden]:not([hidden=until-found i], [style*=display i]), #toc:not(span, td, th),"
    "[role]:is([role=navigation], [role=banner], [role=contentinfo], [role=search],"
    " [role=doc-backlink]),"
    "[class]:is(.toc:not(span, td, th), .navbox, .vertical-navbox, .navbar, .hatnote, .dablink,"
    " .rellink, .sortkey, .mw-editsection, .headerlink, .mw-cite-backlink, .footnote-backref)"
    ":not(:has(main, article)),"  # a menu that was never closed holds the whole page
    "table:is(.mbox, .ambox, .cmbox, .dmbox, .fmbox, .imbox, .ombox, .tmbox, .mbox-small,"
    " .metadata.plainlinks, .sidebar.nomobile)"
)


@dataclass(frozen=True)
class Tree:
    body: Element
    table_numbers: dict[Element, int]  # counted before anything was taken out
    title: str | None
    language: str | None
    direction: str | None
    base: str | None  # the href of <base>
    canonical: str | None  # the href of <link rel=canonical>


def squeeze(text: str) -> str:
    """The text as it shows: single spaces, and no characters that only steer line breaking."""
    text = text.strip()
    if "\n" not in text and text.isprintable() and "  " not in text:  # the usual case
        return text
    return " ".join(_without_break_hints(text).split())


def text_of(element: Element) -> str:
    """An element's text on one line, with a space wherever a block begins or ends."""
    space_blocks(element, BLOCKS)
    return squeeze(element.text)


def lines_of(element: Element) -> str:
    """Preformatted text, with its lines and indents."""
    for line in list(element.iter_elements(BLOCKS - {"td", "th"})):
        if not line.text.endswith(("\n", BREAK)):
            line.append(Text("\n"))
    lines = _without_break_hints(element.text).replace(BREAK, "\n").split("\n")
    return "\n".join(map(str.rstrip, lines)).strip("\n")


def _without_break_hints(text: str) -> str:
    if text.isascii():
        return text
    return text.replace("\u00ad", "").replace("\u200b", "").replace("\ufeff", "")


def space_blocks(element: Element, tags: Iterable[str], space: str = " ") -> None:
    """Put white space around the blocks within, so that their words don't run together."""
    for block in list(element.iter_elements(tags)):
        block.insert_before(Text(space))
        block.append(Text(space))


def visible_tree(markup: str, source: str) -> Tree:
    """The page without its hidden parts and its navigation."""
    root = _parse(markup, source)
    body = root.select_one("body") or Element("body")
    tables = [*body.select("table"), *_convert_aria_tables(body)]
    title = next((tag for tag in root.iter_elements("title") if not tag.closest("svg")), None)
    head = root.select_one("head") or root
    base, canonical = head.select_one("base[href]"), head.select_one("link[rel~=canonical i]")
    if tables:
        apply_style_sheets(root, body)
    tree = Tree(
        body,
        {table: number for number, table in enumerate(tables)},
        title=(title and squeeze(title.text)) or None,
        language=root.attr("lang") or root.attr("xml:lang") or None,
        direction=_direction(root, body),
        base=base.attr("href") if base else None,
        canonical=canonical.attr("href") if canonical else None,
    )
    _remove_unseen(body)
    return tree


def _direction(root: Element, body: Element) -> str | None:
    declared = (body.attr("dir") or root.attr("dir") or "").strip().lower()
    return declared if declared in ("rtl", "ltr") else None


def _parse(markup: str, source: str) -> Element:
    if len(markup) > MOST_CHARACTERS:
        raise InputError(
            source, f"the page is past the limit of {MOST_CHARACTERS:,} characters; split it up"
        )
    root, too_deep = _parse_once(markup)
    if too_deep is not None:
        root, too_deep = _parse_once(_without_piled_tags(markup, too_deep))
    if too_deep is not None:
        raise InputError(
            source, f"elements nest past the limit of {MOST_DEPTH} levels; close the open tags"
        )
    return root


def _parse_once(markup: str) -> tuple[Element, Element | None]:
    """The root, and an element past the limit: a little deeper, the parser flattens the tree."""
    page = turbohtml.parse(markup, positions=False, allow_declarative_shadow_roots=False)
    too_deep = page.xpath_one("/*" * (MOST_DEPTH + 1))
    return page.root or Element("html"), too_deep if isinstance(too_deep, Element) else None


def _without_piled_tags(markup: str, deepest: Element) -> str:
    """Old pages never close their <font> or <div>. Without those tags, they say the same."""
    counts = Counter(node.tag for node in deepest.ancestors if isinstance(node, Element))
    for tag, count in counts.items():
        if count >= 50 and tag not in TABLE_PARTS:
            pattern = re.compile(rf"</?{re.escape(tag)}(?:[\s/][^<>]*+)?>", re.IGNORECASE)
            if not re.search("none|hidden", "".join(pattern.findall(markup)), re.IGNORECASE):
                markup = pattern.sub("<br><br>" if tag in BLOCKS else "", markup)
    return markup


def _remove_unseen(body: Element) -> None:
    body.remove(_UNREAD)
    apply_inline_styles(body)
    for element in list(body.iter_elements(_TAGS_TO_VISIT)):
        if element.tag == "br":
            element.replace_with(Text(BREAK))
        elif element.tag == "select":
            chosen = element.select_one("option[selected]") or element.select_one("option")
            element.text = chosen.text if chosen else ""
        elif element.tag == "details":
            _fold(element)
        elif not element.matches(_SEEN):
            element.extract()


def _fold(details: Element) -> None:
    """In a cell, only the summary shows. Elsewhere the rest is prose, a click away."""
    if details.matches(":is(td, th) > :not([open], :has(table))"):
        summary = details.select_one("summary")
        details.clear()
        details.extend([summary] if summary else [])


def _convert_aria_tables(body: Element) -> list[Element]:
    """Rebuild as <table> what only has the roles of one."""
    tables = []
    for grid in body.select("[role]:is([role=table], [role=grid], [role=treegrid])"):
        if grid.tag == "table" or grid.select_one("table"):
            continue
        rows = [_convert_aria_row(row) for row in grid.select("[role=row]")]
        if rows:
            grid.clear()
            grid.tag = "table"
            grid.append(Element("tbody", children=rows))
            tables.append(grid)
    return tables


def _convert_aria_row(row: Element) -> Element:
    cells = row.select("[role=cell], [role=gridcell], [role=columnheader], [role=rowheader]")
    for cell in cells:
        cell.extract().tag = "th" if (cell.attr("role") or "").endswith("header") else "td"
        for span in ("colspan", "rowspan"):
            if value := cell.attr(f"aria-{span}"):
                cell.attrs[span] = value
    return Element("tr", dict(row.attrs), cells)
