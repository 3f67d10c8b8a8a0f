"""Tables that scripts draw from other parts: ARIA roles, or a header and a body set apart."""

from __future__ import annotations

from itertools import islice, pairwise

from turbohtml import Element, Text

from glossator.readers.html.grids import span_of

_MOST_NODES_BETWEEN = 40  # the wrappers of a header and its body


def join_fixed_headers(tables: list[Element]) -> None:
    """A table of only a header goes on top of the scrolling body that follows it."""
    for head, body in pairwise(tables):
        if head.select_one("tbody td") or not head.select_one("th, thead td"):
            continue
        rows, first = head.select("tr"), body.select_one("tbody > tr:has(> td)")
        if first is None or _width(rows[0]) != _width(first) or not _is_next(head, body):
            continue
        own = body.select(":scope > thead, :scope > tbody > tr:first-child:not(:has(> td))")[:1]
        if _letters(own) not in ("", _letters(rows)):
            continue  # it has a header of its own, and not a copy that sets the widths
        for copy in own:
            copy.extract()
        body.insert(0, Element("thead", children=[row.extract() for row in rows]))
        if caption := head.select_one("caption"):
            body.insert(0, caption.extract())


def _letters(elements: list[Element]) -> str:
    return "".join("".join(element.text for element in elements).split())


def _width(row: Element) -> int:
    """Less the empty cell at a header's end that stands over the scroll bar."""
    cells = row.select(":scope > :is(td, th):not(.gutter, [class*=scrollbar])")
    return sum(span_of(cell.attr("colspan")) for cell in cells)


def _is_next(head: Element, body: Element) -> bool:
    for node in islice(head.following, _MOST_NODES_BETWEEN):
        if node == body:
            return True
        if isinstance(node, Text) and node.data.strip():
            break
    return False


def convert_aria_tables(grids: list[Element]) -> list[Element]:
    """Rebuild as <table> what only has the roles of one."""
    tables = []
    for grid in grids:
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
