"""A table's caption, wherever it stands, and the links that lead to the table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, takewhile

from turbohtml import Element, Node

from glossator.readers.html.blocks import Block
from glossator.readers.html.grids import Cells
from glossator.readers.html.headings import TYPE_HEADING_LEVEL
from glossator.readers.html.linked_notes import fragment
from glossator.readers.html.tree import text_of
from glossator.text.mentions import is_caption

_LONGEST_CAPTION = 400
_LONGEST_LABEL = 24  # "Supplementary Table S12."


def own_caption(cells: Cells) -> str | None:
    """From <caption>, or from the <figcaption> of a figure that holds no other table."""
    if cells.caption is not None and (text := text_of(cells.caption)):
        return text
    caption = _figure_caption(cells)
    return (caption and text_of(caption)) or None


def _figure_caption(cells: Cells) -> Element | None:
    figure = cells.table.closest("figure")
    if figure is None or next(figure.iter_elements("table")) != cells.table:
        return None
    if not cells.is_nesting and len(list(islice(figure.iter_elements("table"), 2))) > 1:
        return None
    return figure.select_one("figcaption")


def find_captions(blocks: list[Block]) -> dict[int, str]:
    """The caption of the table at each position. Lines that serve as one stop being prose."""
    captions: dict[int, str] = {}
    bare = []
    for position, block in enumerate(blocks):
        if block.cells is None:
            continue
        if (caption := own_caption(block.cells)) is None:
            bare.append(position)
            continue
        captions[position] = caption
        for neighbour in blocks[max(position - 1, 0) : position + 2]:
            if neighbour.role != "table" and neighbour.text == caption:
                neighbour.role, neighbour.kind, neighbour.table = "other", "caption", block
    # A line between two tables goes to the side on which the page mostly sets its captions.
    sides = [{at: lines for at in bare if (lines := _lines(blocks, at, step))} for step in (-1, 1)]
    taken: set[int] = set()
    for side in sorted(sides, key=len, reverse=True):
        for position, lines in side.items():
            if position not in captions and taken.isdisjoint(lines):
                taken.update(lines)
                for line in lines:
                    blocks[line].kind, blocks[line].table = "caption", blocks[position]
                captions[position] = " ".join(blocks[line].text for line in lines).removeprefix(
                    ": "
                )
    for line in taken:
        blocks[line].role = "other"
    return {at: title for at in bare if (title := _title_row(blocks[at]))} | captions


def _title_row(table: Block) -> str:
    """A "Table N" line that was set as the first row."""
    line = table.text[: _LONGEST_CAPTION + 1].partition("\n")[0].strip()
    return line if "\t" not in line and len(line) <= _LONGEST_CAPTION and is_caption(line) else ""


def _lines(blocks: list[Block], position: int, step: int) -> list[int]:
    """The "Table N" line on one side of a table; above it, the title may have a line of its own."""

    def text(at: int) -> str:
        is_line = 0 <= at < len(blocks) and blocks[at].role != "table"
        return blocks[at].text if is_line and len(blocks[at].text) <= _LONGEST_CAPTION else ""

    near = position + step
    if step < 0 and text(near)[:1] in ("(", "（") and not is_caption(text(near)):  # the units
        near -= 1
    far = near + step
    if is_caption(text(near)):
        is_next_heading = step > 0 and 0 < blocks[near].level < TYPE_HEADING_LEVEL
        return [] if is_next_heading else [near]
    if step < 0 and text(near) and len(text(far)) <= _LONGEST_LABEL and is_caption(text(far)):
        return [far, near]
    return []


def links_to_tables(links: list[Element], blocks: list[Block]) -> dict[int, list[Block]]:
    """For the table at each position, the blocks with a link to it, its wrapper or its caption."""
    if not links:
        return {}
    names = {
        name: position
        for position, block in enumerate(blocks)
        if block.cells is not None
        for name in _names(block.cells, blocks[max(position - 1, 0)])
    }
    linking: dict[int, list[Block]] = defaultdict(list)
    links = [link for link in links if fragment(link) in names] if names else []
    owners = {node: b for b in blocks if b.role == "prose" for node in b.nodes} if links else {}
    for link in links:
        if owner := next(filter(None, map(owners.get, (link, *link.ancestors))), None):
            linking[names[fragment(link)]].append(owner)
    return linking


def _only_wraps(element: Element) -> bool:
    """Whether it holds one table, with at most a caption and a note."""
    tags = [inner.tag for inner in islice(element.iter_elements(("p", "table")), 4)]
    return len(tags) < 4 and tags.count("table") == 1


def _names(cells: Cells, before: Block) -> Iterator[str]:
    """The ids of the table, its wrapper, and the caption, heading or bare anchor just above it."""
    elements: list[Node | None] = [cells.table]
    labels: list[Node] = [cells.caption] if cells.caption else []
    if before.role == "heading" or (before.role == "other" and is_caption(before.text)):
        labels += before.nodes
    above = islice(cells.table.previous_siblings, 3)
    labels += takewhile(lambda node: not _has_text(node), above)
    elements += [
        inner for label in labels for inner in (label, *label.iter_elements(("a", "span")))
    ]
    for wrapper in islice(cells.table.ancestors, 2):
        if not isinstance(wrapper, Element) or wrapper.tag not in ("figure", "div"):
            break
        if wrapper.attr("id") and _only_wraps(wrapper):
            elements.append(wrapper)
    for element in elements:
        if isinstance(element, Element) and (name := element.attr("id") or element.attr("name")):
            yield name


def _has_text(node: Node) -> bool:
    return next(node.stripped_strings, None) is not None
