"""HTML pages: their prose, data tables and links."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from glossator import document
from glossator.document import BlockKind, Document, Link, Passage, Span, Table
from glossator.document.grid import Row
from glossator.readers.html.blocks import LONGEST_HEADING, Block, Role, find_blocks
from glossator.readers.html.captions import find_captions, links_to_tables, own_caption
from glossator.readers.html.declared import Declared
from glossator.readers.html.grids import Allowance, Cells
from glossator.readers.html.headers import count_header_columns, count_header_rows
from glossator.readers.html.headings import find_headings
from glossator.readers.html.kinds import Kind, kind_of
from glossator.readers.html.linked_notes import LinkedNotes
from glossator.readers.html.links import PageAddress, find_links
from glossator.readers.html.notes import with_notes
from glossator.readers.html.notes_below import NotesBelow
from glossator.readers.html.offsets import Lazy, locate
from glossator.readers.html.owner import from_cover
from glossator.readers.html.places import box_of, page_of
from glossator.readers.html.visible import visible_tree
from glossator.readers.io.addresses import without_secrets
from glossator.readers.io.sources import Source
from glossator.readers.tables.annotation import annotated

_VERBATIM_TAGS = frozenset({"code", "kbd", "listing", "math", "pre", "samp", "tt", "var", "xmp"})
_KINDS: dict[Role, BlockKind] = {
    "heading": "heading",
    "prose": "paragraph",
    "table": "table",
    "other": "other",
}


def parse(source: Source) -> Document:
    return parse_html(source.read_text(is_markup=True), source.name)


def parse_html(markup: str, source: str, *, url: str | None = None) -> Document:
    """The document in `markup`. Links are resolved from `url`, or else from `source`.

    Its text has the headings, prose and tables, with a blank line after each, a line for each
    list item or table row, and tabs between cells.
    """
    page = _Page(markup, source)
    tree = page.tree
    url = url or (source if source.startswith(("http://", "https://")) else None)
    canonical = tree.canonical if "://" in (tree.canonical or "") else None
    title = page.title()
    passages, tables = page.passages_and_tables(title)
    read = Document(
        source,
        page.text,
        title=title,
        url=url or (canonical and without_secrets(canonical)),
        language=tree.language,
        passages=passages,
        tables=tables,
        links=Lazy(partial(_read_links, markup, source, url or source)),
        aliases=tuple(
            dict.fromkeys(PageAddress(at).title() for at in (url or source, canonical) if at)
        ),
        verbatim=Lazy(partial(_read_verbatim, markup, source)),
        direction=tree.direction,
        blocks=page.outline(),
    )
    return annotated(read, Declared(tree.body, page.cells))


def _read_verbatim(markup: str, source: str) -> tuple[Span, ...]:
    page = _Page(markup, source)
    spans = [Span(b.start, b.start + len(b.text)) for b in page.blocks if b.kind == "code"]
    spans += [span for _, span in locate(page.blocks, page.text, _VERBATIM_TAGS)]
    outermost: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not outermost or span.start >= outermost[-1].end:
            outermost.append(span)
    return tuple(outermost)


def _read_links(markup: str, source: str, location: str) -> tuple[Link, ...]:
    """Parsing again costs little, and the markup takes far less memory than its tree."""
    page = _Page(markup, source)
    return tuple(find_links(page.blocks, page.text, PageAddress(location, page.tree.base)))


class _Page:
    def __init__(self, markup: str, source: str) -> None:
        self.tree = visible_tree(markup, source)
        self.notes = LinkedNotes(self.tree.body)
        self.cells: dict[int, Cells] = {}  # of each data table, by its index
        self.blocks = find_blocks(self.tree.body, Allowance(source), self.notes)
        self.text = "\n\n".join([block.text for block in self.blocks])
        self.identity = from_cover(self.tree.identity, self.text)
        start = 0
        for block in self.blocks:
            block.start = start
            start += len(block.text) + 2
        self.pages: list[int | None] = [None] * len(self.blocks)
        if self.tree.has_pages:
            for position, block in enumerate(self.blocks):
                nodes = (block.cells.table,) if block.cells else block.nodes
                self.pages[position] = page_of(nodes[0]) if nodes else self.pages[position - 1]

    def outline(self) -> tuple[document.Block, ...]:
        outline = []
        for block, page in zip(self.blocks, self.pages, strict=True):
            role, start, cells = block.role, block.start, (block.table or block).cells
            kind = block.kind or _KINDS[role]
            level = block.level if role == "heading" else 0
            index = self.tree.table_numbers[cells.table] if cells else None
            outline.append(document.Block(start, start + len(block.text), kind, level, page, index))
        return tuple(outline)

    def title(self) -> str | None:
        """The <title>, or the <h1> if the title only adds the site's name to it."""
        heading = next((block.text for block in self.blocks if block.level == 1), None)
        title = (self.identity.title or "")[:LONGEST_HEADING]
        if heading and title and title.startswith(heading):
            return heading if title[len(heading) :].lstrip()[:1] in "-–—|·" else title
        return title or heading

    def passages_and_tables(
        self, title: str | None
    ) -> tuple[tuple[Passage, ...], tuple[Table, ...]]:
        find_headings(self.blocks, self.tree.body, self.identity.owner)
        captions = find_captions(self.blocks)
        linking = links_to_tables(self.notes.inner_links, self.blocks)
        prose: list[tuple[Block, Passage]] = []
        tables: list[Table] = []
        noted: dict[str, Block] = {}  # each note's table
        path: list[Block] = []
        headings: tuple[str, ...] = ()
        section = 0
        for position, block in enumerate(self.blocks):
            role = block.role
            if role == "other":
                continue
            end, page = block.start + len(block.text), self.pages[position]
            if role == "prose":
                prose.append(
                    (block, Passage(block.start, end, block.text, headings, section, page))
                )
            elif role == "heading":
                path = [*(outer for outer in path if outer.level < block.level), block]
                headings, section = tuple(heading.text for heading in path), section + 1
            elif (cells := block.cells) and (grid := cells.grid()):
                table = Table(
                    **self._own_fields(cells, grid),
                    caption=captions.get(position),
                    title=title,
                    owner=self.identity.owner,
                    headings=headings + self.tree.panels.title(cells.table, headings),
                    section=section,
                    start=block.start,
                    end=end,
                    linked_from=tuple(owner.start for owner in linking.get(position, ())),
                    page=page,
                )
                below = NotesBelow(self.blocks, position, self.notes)
                tables.append(with_notes(table, cells, self.notes.of(cells.table), below))
                noted |= dict.fromkeys(tables[-1].footnotes, block)
                tables += self._tables_within(cells, table)
        for block, _ in prose if noted else ():
            if block.text.partition("\n")[0] in noted and noted.keys() >= {*block.text.split("\n")}:
                block.role, block.kind = "other", "note"
                block.table = noted[block.text.partition("\n")[0]]
        return tuple(passage for block, passage in prose if block.role == "prose"), tuple(tables)

    def _own_fields(self, cells: Cells, grid: tuple[Row, ...]) -> dict[str, Any]:
        index = self.tree.table_numbers[cells.table]
        self.cells[index] = cells
        header_rows = count_header_rows(cells, grid)
        return {
            "index": index,
            "rows": grid,
            "header_rows": header_rows,
            "header_columns": count_header_columns(cells, header_rows),
            "spans": tuple(cells.spans),
            "box": box_of(cells.table),
        }

    def _tables_within(self, outer: Cells, around: Table) -> Iterator[Table]:
        """The data tables in a data table's cells. They share its place on the page."""
        for element in outer.table.select("table") if outer.is_nesting else ():
            cells = Cells(element, outer.allowance)
            if kind_of(cells) is Kind.DATA and (grid := cells.grid()):
                fields = self._own_fields(cells, grid)
                table = replace(around, **fields, caption=own_caption(cells), linked_from=())
                yield with_notes(table, cells, self.notes.of(element), None)
