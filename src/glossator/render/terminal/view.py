"""Findings for a person to read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from glossator.document import Document
from glossator.render.findings import Findings
from glossator.render.terminal.screen import Screen, clip, counted, harmless, one_line

if TYPE_CHECKING:
    from glossator.explain.tables.gloss import RankedPassage, TableGloss
    from glossator.explain.word_gloss import Candidate, LinkGloss, WordGloss
    from glossator.render.chunks.chunk import Chunk

_ROWS_SHOWN = 10
_LINES_SHOWN = 4  # of a passage
_CANDIDATES_SHOWN = 3
_TERMS_SHOWN = 8


def terminal_view(findings: Findings, screen: Screen, everything: bool = False) -> str:
    """The document's name and its findings, or nothing if there are none."""
    text = findings.document.text
    blocks: list[Iterable[str]] = [_table(g, screen, everything) for g in findings.tables or ()]
    blocks += [_word(gloss, text, screen) for gloss in findings.words or ()]
    links = sorted(findings.links or (), key=lambda link: link.support)
    blocks += [_link(gloss, text, screen) for gloss in links]
    for number, (start, end) in enumerate(getattr(findings.segmentation, "spans", ()), 1):
        title = f"{screen.bold(f'Segment {number}')}  {screen.faint(f'{start}-{end}')}"
        blocks.append([title, *_indented(screen.wrap(text[start:end], 2))])
    blocks += [_chunk(chunk, n, screen) for n, chunk in enumerate(findings.chunks or (), 1)]
    if not findings.counts():
        blocks += _document(findings.document, screen)
    if not blocks:
        return ""
    heading = [screen.accent(f"== {_name(findings)}")]
    return "\n\n".join("\n".join(block) for block in [heading, *blocks]) + "\n"


def _name(findings: Findings) -> str:
    document = findings.document
    place = findings.record if document.id is None else f"id {document.id}"
    if findings.record and document.url:
        place = document.url
    return one_line(f"{document.source}, {place}" if place else document.source)


def _table(gloss: TableGloss, screen: Screen, everything: bool) -> Iterator[str]:
    table = gloss.table.compact().marked()
    yield screen.bold(clip(one_line(table.caption or "Table without a caption"), screen.width))
    place = " > ".join(table.headings)
    owner, page = table.owner and f"of {table.owner}", f"on page {table.page}" if table.page else ""
    whereabouts = filter(None, (f"#{table.index}", owner, page, place and f"under {place}"))
    yield screen.faint(clip(one_line(" ".join(whereabouts)), screen.width))
    if table.units:
        yield from _indented(screen.wrap(f"Units: {table.units}", 2, 2))
    body = table.rows[table.header_rows :]
    shown = body if len(body) <= _ROWS_SHOWN + 1 else body[:_ROWS_SHOWN]
    yield from _indented(screen.grid(table.column_names, shown, 2))
    if hidden := len(body) - len(shown):
        yield screen.faint(f"  ... and {counted(hidden, 'more row')}")
    notes = [f"[{note.mark}] {note.text}" if note.mark else note.text for note in table.notes]
    terms = [f"{term.term}: {term.meaning}" for term in table.glossary]
    for line in (*notes[:_ROWS_SHOWN], *terms[:_ROWS_SHOWN]):
        yield from _indented(map(screen.faint, screen.wrap(line, 2, 2)))
    yield ""
    if not gloss.selected:
        yield "  No passage explains this table."
    for passage in gloss.passages if everything else gloss.selected:
        yield from _passage(passage, screen)


def _passage(passage: RankedPassage, screen: Screen) -> Iterator[str]:
    score = f"{passage.score:.2f}" if passage.selected else f"({passage.score:.2f})"
    margin = len(score) + 4
    first, *rest = screen.wrap(passage.text, margin, _LINES_SHOWN) or [""]
    if passage.terms:
        shared = one_line("shares: " + ", ".join(passage.terms[:_TERMS_SHOWN]))
        rest.append(screen.faint(clip(shared, screen.width - margin)))
    yield f"  {screen.accent(score)}  {first}"
    yield from _indented(rest, margin)


def _chunk(chunk: Chunk, number: int, screen: Screen) -> Iterator[str]:
    about = [f"table #{chunk.table.index}" if chunk.table else "prose"]
    if chunk.parts > 1:
        about.append(f"part {chunk.part} of {chunk.parts}")
    about += [counted(chunk.tokens, "token"), f"{chunk.start}-{chunk.end}"]
    if chunk.page is not None:
        about.append(f"page {chunk.page}")
    if chunk.time is not None:
        about.append(f"{chunk.time[0]:.1f} s")
    yield f"{screen.bold(f'Chunk {number}')}  {screen.faint(', '.join(about))}"
    for line in harmless(chunk.text).split("\n"):
        is_kept = line.startswith(("|", " ", "\t")) or len(line) < screen.width - 2
        yield from _indented([line] if is_kept else screen.wrap(line, 2)) if line else [""]


def _word(gloss: WordGloss, text: str, screen: Screen) -> Iterator[str]:
    answer = one_line(gloss.reading or gloss.title or "")
    if gloss.title and gloss.title.casefold() != answer.casefold():
        answer += f" ({one_line(gloss.title)})"
    places = [f"{gloss.start}-{gloss.end}"]
    if gloss.page is not None:
        places.append(f"page {gloss.page}")
    if gloss.time is not None:
        places.append(f"{gloss.time[0]:.1f} s")
    verdict = screen.bold(answer) or "unsure"
    if gloss.reading and gloss.reading_probability is not None:
        verdict += f"  {screen.accent(f'{gloss.reading_probability:.2f}')}"
    yield f"{one_line(gloss.text)} -> {verdict}  {screen.faint(', '.join(places))}"
    yield _in_context(text, gloss.start, gloss.end, screen)
    for candidate in gloss.candidates[:_CANDIDATES_SHOWN]:
        yield f"  {_candidate(candidate, screen)}"
    for note in filter(None, (gloss.summary, gloss.url)):
        yield from _indented(map(screen.faint, screen.wrap(note, 2, 2)))
    yield from _evidence(gloss.evidence, screen)


def _link(gloss: LinkGloss, text: str, screen: Screen) -> Iterator[str]:
    place = f"{gloss.start}-{gloss.end}{'' if gloss.known else ', not in the index'}"
    link = f"{one_line(gloss.text)} -> {screen.bold(one_line(gloss.title))}"
    yield f"{screen.accent(f'{gloss.support:.2f}')}  {link}  {screen.faint(place)}"
    yield _in_context(text, gloss.start, gloss.end, screen)
    if gloss.better:
        yield f"  better: {_candidate(gloss.better, screen)}"
    yield from _evidence(gloss.evidence, screen)


def _candidate(candidate: Candidate, screen: Screen) -> str:
    return f"{screen.accent(f'{candidate.probability:.2f}')}  {one_line(candidate.title)}"


def _evidence(words: Sequence[str], screen: Screen) -> Iterator[str]:
    if words:
        yield screen.faint("  " + clip(one_line("context: " + ", ".join(words)), screen.width - 2))


def _in_context(text: str, start: int, end: int, screen: Screen) -> str:
    reach = max(10, (min(screen.width, 90) - (end - start) - 12) // 2)
    before, after = text[max(0, start - reach) : start], text[end : end + reach]
    if start > reach:
        before = "... " + before.split(" ", 1)[-1]
    if end + reach < len(text):
        after = after.rsplit(" ", 1)[0] + " ..."
    return "  " + one_line(f"{before}[{text[start:end]}]{after}")


def _document(document: Document, screen: Screen) -> Iterator[list[str]]:
    if document.title:
        yield [screen.bold(one_line(document.title))]
    if document.redirect:
        yield [f"Redirects to {one_line(document.redirect)}"]
    if document.text:
        yield [harmless(document.text.rstrip())]
    if document.links:
        links = [f"{document.text[start:end]} -> {title}" for start, end, title in document.links]
        yield [screen.bold(counted(len(links), "link")), *_indented(map(one_line, links))]


def _indented(lines: Iterable[str], columns: int = 2) -> list[str]:
    return [" " * columns + line for line in lines]
