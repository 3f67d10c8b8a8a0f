"""HTML pages: their prose, data tables and links."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from glossator import document
from glossator.document import BlockKind, Document, Link, Note, Passage, Span, Table
from glossator.readers.html.blocks import LONGEST_HEADING, Block, Role, find_blocks
from glossator.readers.html.grids import Allowance, Cells
from glossator.readers.html.kinds import Kind, count_header_rows, kind_of
from glossator.readers.html.links import PageAddress, find_links
from glossator.readers.html.notes import (
    Notes,
    find_captions,
    links_to_tables,
    notes_below,
    own_caption,
)
from glossator.readers.html.offsets import Lazy, locate
from glossator.readers.html.places import PAGE, box_of, page_of
from glossator.readers.html.tree import visible_tree
from glossator.readers.io.sources import Source

_VERBATIM_TAGS = frozenset({"code", "kbd", "listing", "math", "pre", "samp", "tt", "var", "xmp"})
_KINDS: dict[Role, BlockKind] = {
    Role.HEADING: "heading",
    Role.PROSE: "paragraph",
    Role.TABLE: "table",
    Role.OTHER: "other",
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
    return Document(
        source,
        page.text,
        title=title,
        url=url or canonical,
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
        self.notes = Notes(self.tree.body)
        self.blocks = find_blocks(self.tree.body, Allowance(source))
        self.text = "\n\n".join([block.text for block in self.blocks])
        start = 0
        for block in self.blocks:
            block.start = start
            start += len(block.text) + 2
        self.pages: list[int | None] = [None] * len(self.blocks)
        if PAGE in markup:
            for position, block in enumerate(self.blocks):
                nodes = (block.cells.table,) if block.cells else block.nodes
                self.pages[position] = page_of(nodes[0]) if nodes else self.pages[position - 1]

    def outline(self) -> tuple[document.Block, ...]:
        def index(block: Block) -> int | None:
            cells = (block.table or block).cells
            return self.tree.table_numbers[cells.table] if cells else None

        return tuple(
            document.Block(
                block.start,
                block.start + len(block.text),
                block.kind or _KINDS[block.role],
                block.level if block.role is Role.HEADING else 0,
                page,
                index(block),
            )
            for block, page in zip(self.blocks, self.pages, strict=True)
        )

    def title(self) -> str | None:
        """The <title>, or the <h1> if the title only adds the site's name to it."""
        heading = next((block.text for block in self.blocks if block.level == 1), None)
        title = self.tree.title and self.tree.title[:LONGEST_HEADING]
        if heading and title and title.startswith(heading):
            return heading if title[len(heading) :].lstrip()[:1] in "-–—|·" else title
        return title or heading

    def passages_and_tables(
        self, title: str | None
    ) -> tuple[tuple[Passage, ...], tuple[Table, ...]]:
        captions = find_captions(self.blocks)
        linking = links_to_tables(self.notes.inner_links, self.blocks)
        passages: list[Passage] = []
        tables: list[Table] = []
        path: list[Block] = []
        headings: tuple[str, ...] = ()
        section = 0
        for position, block in enumerate(self.blocks):
            end = block.start + len(block.text)
            if block.role is Role.PROSE:
                passages.append(
                    Passage(block.start, end, block.text, headings, section, self.pages[position])
                )
            elif block.role is Role.HEADING:
                path = [*(outer for outer in path if outer.level < block.level), block]
                headings, section = tuple(heading.text for heading in path), section + 1
            elif (cells := block.cells) and (grid := cells.grid()):
                notes = (*self.notes.of(cells.table), *notes_below(self.blocks, position, cells))
                footnotes = tuple(filter(None, dict.fromkeys(notes)))
                table = Table(
                    self.tree.table_numbers[cells.table],
                    grid,
                    count_header_rows(cells, grid),
                    captions.get(position),
                    title,
                    headings,
                    section,
                    footnotes,
                    block.start,
                    end,
                    tuple(owner.start for owner in linking.get(position, ())),
                    self.pages[position],
                    box_of(cells.table),
                    tuple(cells.spans),
                    tuple(map(Note, footnotes)),
                )
                tables += [table, *self._tables_within(cells, table)]
        noted = {note for table in tables for note in table.footnotes}
        prose = (passage for passage in passages if not noted.issuperset(passage.text.split("\n")))
        return tuple(prose), tuple(tables)

    def _tables_within(self, outer: Cells, around: Table) -> Iterator[Table]:
        """The data tables in a data table's cells. They share its place on the page."""
        for element in outer.table.select("table") if outer.is_nesting else ():
            cells = Cells(element, outer.allowance)
            if kind_of(cells) is Kind.DATA and (grid := cells.grid()):
                yield replace(
                    around,
                    index=self.tree.table_numbers[element],
                    rows=grid,
                    header_rows=count_header_rows(cells, grid),
                    caption=own_caption(cells),
                    footnotes=tuple(filter(None, dict.fromkeys(self.notes.of(element)))),
                    linked_from=(),
                    spans=tuple(cells.spans),
                    notes=tuple(map(Note, filter(None, dict.fromkeys(self.notes.of(element))))),
                )
