"""Each table's caption and notes, found by where they stand."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import takewhile

from glossator.readers.documents.pdf.layout import Box, Kind, Line, Page, Region, printed_rows
from glossator.readers.documents.pdf.rules import rules_across
from glossator.text.mentions import is_caption, label_of

_FARTHEST_CAPTION = 45  # points
_FARTHEST_NOTE = 20
_SMALL_TYPE = 0.96  # of the size of the document's prose
_NOTE_OPENING = re.compile(r"<sup>|[*∗†‡§¶#]|(?:Notes?|Sources?|Abbreviations?)\b")


@dataclass(eq=False)
class Exhibit:
    """A table on one page, with what belongs to it there."""

    table: Region
    caption: list[Line] = field(default_factory=list)
    notes: list[Region] = field(default_factory=list)

    @property
    def caption_text(self) -> str:
        return " ".join(line.text for line in self.caption)


def opens_as_caption(region: Region) -> bool:
    """A title in lower case reads like a sentence, so then the engine must agree."""
    text = region.text
    return is_caption(text) or (region.kind is Kind.CAPTION and label_of(text) is not None)


def take_exhibits(page: Page, prose_size: float) -> list[Exhibit]:
    """The page's tables. Their captions and notes are taken out of the page."""
    for is_table in (True, False):  # notes that come off a table may end in its caption
        for region in [region for region in page if (region.kind is Kind.TABLE) == is_table]:
            page += _split_off(region)
    exhibits = [Exhibit(region) for region in page if region.kind is Kind.TABLE]
    for exhibit in exhibits:
        _take_notes(exhibit, page, prose_size)
    captions = [r for r in page if r.kind is not Kind.TABLE and opens_as_caption(r)]
    pairs = [
        (_distance(exhibit, caption), exhibit, caption)
        for exhibit in exhibits
        for caption in captions
    ]
    for distance, exhibit, caption in sorted(pairs, key=lambda pair: pair[0]):
        if distance <= _FARTHEST_CAPTION and not exhibit.caption and caption in page:
            page.remove(caption)
            exhibit.caption = caption.lines + _rest_of_caption(caption, exhibit.table, page)
    return exhibits


def _split_off(region: Region) -> list[Region]:
    """A caption or notes that the engine took for part of a table or of a text."""
    rows = printed_rows(region.lines)
    if region.kind is Kind.TABLE:
        opening = _caption_rows(rows)
        closing = _note_rows(region, rows[len(opening) :])
        parts = [(Kind.CAPTION, opening), (Kind.FOOTNOTE, closing)]
    else:
        starts = [
            at for at, row in enumerate(rows) if at and row[0].is_bold and is_caption(_text(row))
        ]
        parts = [(Kind.CAPTION, rows[starts[0] :])] if starts else []
    found = []
    for kind, part in parts:
        lines = [line for row in part for line in row]
        if 0 < len(lines) < len(region.lines):
            region.lines = [line for line in region.lines if line not in lines]
            found.append(Region(kind, region.sheet, lines))
    return found


def _text(row: list[Line]) -> str:
    return " ".join(line.text for line in row)


def _caption_rows(rows: list[list[Line]]) -> list[list[Line]]:
    if len(rows[0]) > 2 or not is_caption(_text(rows[0])):
        return []
    left, size = rows[0][0].box.left, rows[0][-1].size

    def goes_on(row: list[Line]) -> bool:
        return (
            len(row) == 1
            and abs(row[0].box.left - left) < size / 2
            and abs(row[0].size - size) < 0.1
        )

    return rows[:1] + list(takewhile(goes_on, rows[1:]))


def _note_rows(table: Region, rows: list[list[Line]]) -> list[list[Line]]:
    """The last rows, if each is one line: under the last rule, or from one that opens as a note."""
    lone = list(takewhile(lambda row: len(row) == 1, reversed(rows)))[::-1]
    rules = rules_across(table)
    for number, (line,) in enumerate(lone):
        is_wide = any(line.box.left < edge < line.box.right for edge in table.column_edges)
        is_outside = is_wide and len(rules) > 1 and 0 < line.box.middle - rules[-1] < _FARTHEST_NOTE
        if is_outside or _NOTE_OPENING.match(line.words[0].markup) or is_caption(line.text):
            return lone[number:]
    return []


def _take_notes(exhibit: Exhibit, page: Page, prose_size: float) -> None:
    box = exhibit.table.box
    reach = box.bottom
    for region in sorted(page, key=lambda region: region.box.top):
        below = region.box
        if below.middle < box.bottom or below.shared_width(box) < min(below.width, box.width) / 2:
            continue
        is_marked = _NOTE_OPENING.match(region.lines[0].words[0].markup)
        is_note = is_marked or region.size < _SMALL_TYPE * prose_size
        is_other = region.kind in (Kind.TABLE, Kind.PICTURE) or _opens_another(region)
        farthest = region.size if exhibit.notes else _FARTHEST_NOTE
        if is_other or not is_note or below.top - reach > farthest:
            return
        exhibit.notes.append(region)
        page.remove(region)
        reach = max(reach, below.bottom)


def separate_notes(region: Region) -> list[list[Line]]:
    """A line that opens with a mark opens a note."""
    notes: list[list[Line]] = []
    for line in region.lines:
        if not notes or _NOTE_OPENING.match(line.words[0].markup):
            notes.append([])
        notes[-1].append(line)
    return notes


def _opens_another(region: Region) -> bool:
    return opens_as_caption(region) or re.match(r"(?i)fig(?:ure|\.)? ?\d", region.text) is not None


def _distance(exhibit: Exhibit, caption: Region) -> float:
    """Captions mostly stand above, so one below counts as a little further off."""
    table, box = exhibit.table.box, caption.box
    if table.shared_width(box) <= 0:  # in the margin beside it, level with its top
        is_beside = -table.shared_width(box) < table.width / 2 and box.width < table.width / 2
        return abs(box.top - table.top) + _FARTHEST_NOTE if is_beside else float("inf")
    if box.middle < table.middle:
        return table.top - box.bottom
    bottom = max([table.bottom, *(note.box.bottom for note in exhibit.notes)])
    return box.top - bottom + _FARTHEST_NOTE / 2


def _rest_of_caption(caption: Region, table: Region, page: Page) -> list[Line]:
    """What stands between a caption and its table, or else the title under a bare label."""
    gap = Box(table.box.left, caption.box.top, table.box.right, table.box.top)
    between = [
        region
        for region in page
        if region.kind is not Kind.TABLE
        and gap.top < region.box.middle < gap.bottom
        and gap.shared_width(region.box) > region.box.width / 2
    ]
    for region in between:
        page.remove(region)
    lines = [line for region in sorted(between, key=lambda r: r.box.top) for line in region.lines]
    first, *others = printed_rows(table.lines)
    is_bare = len(caption.text.split()) <= 2 and not lines
    if is_bare and len(first) == 1 and others and gap.height > 0:
        table.lines.remove(first[0])
        return first
    return lines
