"""From markup to the tree of what a reader of the page sees, or can open with a click."""

from __future__ import annotations

from dataclasses import dataclass

from turbohtml import Element, Text

from glossator.readers.html.assembly import convert_aria_tables, join_fixed_headers
from glossator.readers.html.formulas import FORMULA_TAGS, write_formula
from glossator.readers.html.inline import HINTS, STRUCK_TAGS, mark_struck, silence
from glossator.readers.html.owner import NAMING, Identity, identify
from glossator.readers.html.panels import Panels
from glossator.readers.html.parsing import parse_tree
from glossator.readers.html.places import PAGE
from glossator.readers.html.styles import apply_inline_styles, apply_style_sheets
from glossator.readers.html.tree import BREAK

_UNREAD_TAGS = """
    annotation annotation-xml audio canvas datalist dialog footer iframe nav noembed noframes
    noscript rp rt rtc script style svg template textarea title video
"""
_REWRITTEN_TAGS = STRUCK_TAGS | {"br", "button", "details", "select"}
_TAGS_TO_VISIT = frozenset(_UNREAD_TAGS.split()) | FORMULA_TAGS | _REWRITTEN_TAGS
_SEEN = "dialog[open], :not(body) > footer, footer:has(th), nav:has(main, article)"
# Each group opens with a test that most elements fail, which spares them the rest.
_FURNITURE = """
    [popover], #toc:not(span, td, th),
    [role]:is([role=navigation], [role=banner], [role=contentinfo], [role=search],
        [role=doc-backlink], [role$=dialog][aria-hidden=true]):not(:has(main, article)),
    [class]:is(
        span:is(.sortkey, .mw-editsection, .mw-cite-backlink, .linenos, .MathJax_Preview,
            .navbar, .hatnote),
        a:is(.headerlink, .footnote-backref),
        :not(a, span, li, td, th, tr, img, sup):is(
            [class*=nav]:is(.navbox, .vertical-navbox, .navbar, .navheader, .navfooter),
            .dablink, .rellink, .breadcrumb, .breadcrumbs, .toc, .hatnote,
            div.modal:not(.show, .in, .open, .active, .is-active, [style*=block]),
            table:is(.mbox, .ambox, .cmbox, .dmbox, .fmbox, .imbox, .ombox, .tmbox, .mbox-small,
                .sidebar.nomobile, .metadata.plainlinks)
        ):not(:has(main, article))
    )
"""  # a menu that was never closed holds the whole page
_GRIDS = "table, [role]:is([role=table], [role=grid], [role=treegrid])"


@dataclass(frozen=True)
class Tree:
    body: Element
    table_numbers: dict[Element, int]  # counted before anything was taken out
    identity: Identity
    panels: Panels
    language: str | None
    direction: str | None
    base: str | None  # the href of <base>
    canonical: str | None  # the href of <link rel=canonical>
    has_pages: bool


def visible_tree(markup: str, source: str) -> Tree:
    """The page without its hidden parts and its navigation."""
    root = parse_tree(markup, source)
    body = root.select_one("body") or Element("body")
    landmarks = root.select(f"{_GRIDS}, {NAMING}, [{PAGE}]")  # one pass in place of four
    grids = [element for element in landmarks if element.matches(_GRIDS)]
    tables = [grid for grid in grids if grid.tag == "table"] + convert_aria_tables(grids)
    head = root.select_one("head") or root
    base, canonical = head.select_one("base[href]"), head.select_one("link[rel~=canonical i]")
    direction = (body.attr("dir") or root.attr("dir") or "").strip().lower()
    tree = Tree(
        body,
        {table: number for number, table in enumerate(tables)},
        identify(landmarks, head),
        Panels(body),
        language=root.attr("lang") or root.attr("xml:lang") or None,
        direction=direction if direction in ("rtl", "ltr") else None,
        base=base.attr("href") if base else None,
        canonical=canonical.attr("href") if canonical else None,
        has_pages=any(element.attr(PAGE) is not None for element in landmarks),
    )
    sheets = list(head.iter_elements("style"))
    elements = []
    # What is never read goes first, which shortens each later pass. So do formulas, whose
    # sources are hidden beside a drawing of them.
    for element in list(body.iter_elements(_TAGS_TO_VISIT)):
        tag = element.tag
        if tag in _REWRITTEN_TAGS or (tag in ("svg", "textarea") and element.closest("td, th")):
            elements.append(element)
        elif tag == "title" and element.closest("svg"):
            continue  # it labels the picture, and goes with it
        elif not (tag in FORMULA_TAGS and write_formula(element)) and not element.matches(_SEEN):
            sheets += [element] if tag == "style" else []
            element.extract()
    body.remove(_FURNITURE)
    apply_style_sheets(sheets, body, tree.panels, source)
    apply_inline_styles(body, tree.panels)
    for element in elements:
        _show(element)
    for hint in body.select(HINTS):
        silence(hint)
    join_fixed_headers(tables)
    return tree


def _show(element: Element) -> None:
    """Put in the element's place what it shows."""
    tag = element.tag
    if element.parent is None:
        return
    if tag == "br":
        element.replace_with(Text(BREAK))
    elif tag == "button":  # a box of its own
        element.append(Text(" "))
    elif tag in STRUCK_TAGS:
        mark_struck(element)
    elif tag == "select":
        chosen = element.select("option[selected]") or element.select("option")[:1]
        element.text = f" {', '.join(option.text.strip() for option in chosen)} "
    elif tag == "details":
        _fold(element)
    elif tag == "svg":
        title = element.select_one("title")
        label = element.attr("aria-label") or (title.text if title else "")
        element.replace_with(Element("img", {"alt": label, "class": element.attr("class") or ""}))
    else:  # a <textarea>
        element.replace_with(Element("input", {"value": element.text}))


def _fold(details: Element) -> None:
    """In a cell, only the summary shows. Elsewhere the rest is prose, a click away."""
    if details.matches(":is(td, th) > :not([open], :has(table))"):
        summary = details.select_one("summary")
        details.clear()
        details.extend([summary] if summary else [])
