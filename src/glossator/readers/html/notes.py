"""What belongs to a table but stands outside it: its caption, its notes and the links to it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile
from urllib.parse import unquote

from turbohtml import Element, Node, Text

from glossator.readers.html.blocks import BOLD_HEADING_LEVEL, Block, Role
from glossator.readers.html.grids import Cells
from glossator.readers.html.kinds import MARKER
from glossator.readers.html.tree import BLOCKS, BREAK, HEADINGS, squeeze, text_of
from glossator.text.mentions import is_caption

_MARKS = "sup, a:is([role=doc-noteref], .footnote-ref, .footnote-reference)"
_MARK_CLASSES = re.compile(r"reference|noprint|footnote")
_NOTE_NAME = re.compile(r"note|fn|ftn|ref|cite", re.IGNORECASE)
_NOTE_MARK = re.compile(rf"{MARKER}|[¹²³⁴⁵⁶⁷⁸⁹]")
_REMARK = re.compile(
    r"(?:not[ea]s?|sources?|abbreviations|quellen?|anmerkung(?:en)?|fuentes?|font[ei]s?|источник"
    r"|примечание|[备備]?[注註]|備考|出[典所]|(?:[资資]料|[数數][据據])?[来來]源)\s?[:：]"
    r"|notes?\. |[(（](?:注|出典|出所)\d?[)）]|※",
    re.IGNORECASE,
)
_LONGEST_CAPTION = 400
_LONGEST_LABEL = 24  # "Supplementary Table S12."
_LONGEST_NOTE = 3000  # past this, the link leads to a part of the page and not to a note


class Notes:
    """Takes the footnote marks out of the page, and remembers which table had which."""

    def __init__(self, body: Element) -> None:
        self._body = body
        self._wanted: dict[Element | None, list[str]] = defaultdict(list)
        self._texts: dict[str, str] = {}
        for mark in body.select(_MARKS):
            if mark.closest("body") is None:
                continue  # it went with the mark around it
            parent = mark.parent
            if isinstance(parent, Element) and parent.tag == "a":
                if parent.text.strip() != mark.text.strip():
                    continue  # a power or an ordinal among a link's own words
                mark = parent
            self._take(mark)
        self.inner_links = body.select("a[href^='#']")
        for link in self.inner_links:  # marks that are not raised
            if _NOTE_MARK.fullmatch(link.text) and link.closest("table"):
                self._take(link)

    def _take(self, mark: Element) -> None:
        links = list(mark.iter_elements("a", include_self=True))
        names = list(filter(None, map(_note_name, links)))
        if names or _MARK_CLASSES.search(mark.attr("class") or ""):
            self._wanted[mark.closest("table, figure")] += names
            _take_out(mark, links)

    @cached_property
    def targets(self) -> dict[str | None, Element]:
        named = reversed(self._body.select("[id], a[name]"))
        return {element.attr("id") or element.attr("name"): element for element in named}

    def of(self, table: Element) -> Iterator[str]:
        """The text of the notes that the table's marks led to."""
        for owner in (table.closest("figure"), table):
            for name in self._wanted.get(owner, ()) if owner else ():
                if name not in self._texts:
                    self._texts[name] = _note_text(self.targets.get(name))
                yield self._texts[name]


def _take_out(mark: Element, links: list[Element]) -> None:
    """The mark that opens a note may be what other marks lead to, so its name stays behind."""
    for link in links:
        if name := link.attr("id") or link.attr("name"):
            mark.insert_before(Element("span", {"id": name}))
    mark.extract()


def _fragment(link: Element) -> str:
    return unquote((link.attr("href") or "").partition("#")[2])


def _note_name(link: Element) -> str:
    """A saved page has its own address before the "#", but so has a link to another page."""
    name = _fragment(link)
    return name if (link.attr("href") or "")[:1] == "#" or _NOTE_NAME.search(name) else ""


def _note_text(target: Element | None) -> str:
    if target is None or target.tag in HEADINGS or next(target.iter_elements("table"), None):
        return ""
    text = text_of(target)
    if len(text) < 6:  # no more than the mark: the note follows it
        text = squeeze(_rest_of_line(target)) or text
    return text.strip("↩\ufe0e^↑ ") if len(text) <= _LONGEST_NOTE else ""


def _rest_of_line(mark: Element) -> str:
    """What follows up to the next line break, or else the next block."""
    for _ in range(2):
        if mark.next_sibling is None and isinstance(mark.parent, Element):
            mark = mark.parent
    text = ""
    for node in islice(mark.next_siblings, 100):
        if isinstance(node, Element) and node.tag in BLOCKS:
            return text if text.strip() else text_of(node)
        text += node.text if isinstance(node, Element | Text) else ""
        if BREAK in text:
            break
    return text.partition(BREAK)[0]


def notes_below(blocks: list[Block], position: int, cells: Cells) -> Iterator[str]:
    """The lines under a table that open with one of its marks, or with "Note:" or "Source:"."""
    marks: set[str] | None = None
    for number in range(position + 1, len(blocks)):
        block = blocks[number]
        if block.role in (Role.TABLE, Role.HEADING):
            return
        if (mark := _opening_mark(block)) and marks is None:
            raised = " ".join(sup.text for sup in cells.table.iter_elements("sup"))
            marks = {*_NOTE_MARK.findall(blocks[position].text), *raised.replace(",", " ").split()}
        if mark in (marks or ()) or _REMARK.match(block.text):
            block.role, block.kind, block.table = Role.OTHER, "note", blocks[position]
            yield block.text
        elif number > position + 1 or block.role is Role.PROSE:  # a caption may come between
            return


def _opening_mark(block: Block) -> str:
    if opening := _NOTE_MARK.match(block.text):
        return opening[0]
    for node in block.nodes[:1]:
        for raised in islice(node.iter_elements("sup", include_self=True), 1):
            if block.text.startswith(mark := squeeze(raised.text)):
                return mark
    return ""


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
            if neighbour.role is not Role.TABLE and neighbour.text == caption:
                neighbour.role, neighbour.kind, neighbour.table = Role.OTHER, "caption", block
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
        blocks[line].role = Role.OTHER
    return {at: title for at in bare if (title := _title_row(blocks[at]))} | captions


def _title_row(table: Block) -> str:
    """A "Table N" line that was set as the first row."""
    line = table.text[: _LONGEST_CAPTION + 1].partition("\n")[0].strip()
    return line if "\t" not in line and len(line) <= _LONGEST_CAPTION and is_caption(line) else ""


def _lines(blocks: list[Block], position: int, step: int) -> list[int]:
    """The "Table N" line on one side of a table; above it, the title may have a line of its own."""

    def text(at: int) -> str:
        is_line = 0 <= at < len(blocks) and blocks[at].role is not Role.TABLE
        return blocks[at].text if is_line and len(blocks[at].text) <= _LONGEST_CAPTION else ""

    near, far = position + step, position + 2 * step
    if is_caption(text(near)):
        is_next_heading = step > 0 and 0 < blocks[near].level < BOLD_HEADING_LEVEL
        return [] if is_next_heading else [near]
    if step < 0 and text(near) and len(text(far)) <= _LONGEST_LABEL and is_caption(text(far)):
        return [far, near]
    return []


def links_to_tables(links: list[Element], blocks: list[Block]) -> dict[int, list[Block]]:
    """For the table at each position, the blocks with a link to it, its wrapper or its caption."""
    names = {
        name: position
        for position, block in enumerate(blocks)
        if block.cells is not None
        for name in _names(block.cells, blocks[max(position - 1, 0)])
    }
    linking: dict[int, list[Block]] = defaultdict(list)
    links = [link for link in links if _fragment(link) in names] if names else []
    owners = {node: b for b in blocks if b.role is Role.PROSE for node in b.nodes} if links else {}
    for link in links:
        if owner := next(filter(None, map(owners.get, (link, *link.ancestors))), None):
            linking[names[_fragment(link)]].append(owner)
    return linking


def _only_wraps(element: Element) -> bool:
    """Whether it holds one table, with at most a caption and a note."""
    if element.tag not in ("figure", "div"):
        return False
    tags = [inner.tag for inner in islice(element.iter_elements(("p", "table")), 4)]
    return len(tags) < 4 and tags.count("table") == 1


def _names(cells: Cells, before: Block) -> Iterator[str]:
    """The ids of the table, its wrapper, and the caption, heading or bare anchor just above it."""
    elements: list[Node | None] = [cells.table]
    labels: list[Node] = [cells.caption] if cells.caption else []
    if before.role is Role.HEADING or (before.role is Role.OTHER and is_caption(before.text)):
        labels += before.nodes
    above = islice(cells.table.previous_siblings, 3)
    labels += takewhile(lambda node: not _has_text(node), above)
    elements += [
        inner for label in labels for inner in (label, *label.iter_elements(("a", "span")))
    ]
    for wrapper in islice(cells.table.ancestors, 2):
        if not isinstance(wrapper, Element) or not _only_wraps(wrapper):
            break
        elements.append(wrapper)
    for element in elements:
        if isinstance(element, Element) and (name := element.attr("id") or element.attr("name")):
            yield name


def _has_text(node: Node) -> bool:
    return next(node.stripped_strings, None) is not None
