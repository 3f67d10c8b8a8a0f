"""What a <table> is for."""

from __future__ import annotations

import re
from enum import Enum, auto
from itertools import chain, islice

from glossator.readers.html.grids import Cells
from glossator.readers.html.places import BOX
from glossator.readers.html.tree import HEADINGS

MARKER = r"[•●○◦▪■□·*†‡§¶]{1,3}|\(\w{1,3}\)|\[\w{1,3}\]"  # of a list item or a note

_ITEM_MARKER = re.compile(rf"{MARKER}|[-–—o☐☒\uf0a7\uf0b7]")
_NUMBERING = re.compile(r"\^?\w{1,2}[.)]?")
AMOUNT = re.compile(r"[-−–+(<>~$€£¥ ]*+\d[\d.,' ]*+[%)a-zA-Z ]{0,3}(?:\^\w)?")
BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)|font\s*:\s*bold", re.IGNORECASE)
_FIELDS = "input:not([type=hidden i], [type=checkbox i], [type=radio i]), select"
_LISTINGS = (
    "pre table, code table, .highlighttable, .lntable, .rouge-table, .hljs-ln,"
    " .syntaxhighlighter *, .js-file-line-container, .codehilitetable, .crayon-table"
)
_CALL_OUTS = ".note, .tip, .warning, .caution, .important, .admonition, .admonitionblock"
_TURNS = re.compile(
    r"\W*(?:prev(?:ious)?|next|up|home|back|zurück|weiter|précédent|suivant|anterior|siguiente"
    r"|назад|далее|[前次]へ|前のページ|次のページ|[上下]一[页頁])(?: page| chapter| section)?\W*",
    re.IGNORECASE,
)
_DAYS = [str(day) for day in range(10, 29)]
_LONG_CELL = 300  # characters: a paragraph rather than a value
_SHORT_CELL = 40
MOST_HEADER_ROWS = 5


class Kind(Enum):
    DATA = auto()
    LAYOUT = auto()  # each cell holds a part of the page
    ITEMS = auto()  # each row is a bullet or note: a marker, then its text
    CODE = auto()  # a listing beside its line numbers


def kind_of(cells: Cells) -> Kind:
    table = cells.table
    if (table.attr("role") or "").strip().lower() in ("presentation", "none"):
        return Kind.LAYOUT
    if table.attr(BOX) and any(map(any, cells.texts)):
        return Kind.DATA  # a converter saw it drawn as one
    if _is_listing(cells):
        return Kind.CODE
    if _is_calendar(cells) or (len(cells.rows) <= 3 and (_is_call_out(cells) or _is_pager(cells))):
        return Kind.LAYOUT
    has_header = cells.has_head or _has_header_cells(cells)
    if has_header or cells.caption is not None:
        return Kind.DATA if _is_declared_data(cells) else Kind.LAYOUT
    if max(map(len, cells.rows), default=0) < 2 or _holds_page_parts(cells):
        return Kind.LAYOUT
    filled = [values for row in cells.texts if (values := list(filter(None, row)))]
    if filled and all(map(_is_item, filled)):
        return Kind.ITEMS
    return Kind.DATA if _looks_like_data(cells, filled) else Kind.LAYOUT


def _has_header_cells(cells: Cells) -> bool:
    if (first := cells.table.select_one("th")) is None:
        return False
    if cells.rows and first in cells.rows[0]:
        return True
    return any(cell.tag == "th" for row in cells.rows[:50] for cell in row)


def _is_listing(cells: Cells) -> bool:
    """A highlighter's table, or one with the numbers 1, 2, 3... beside code."""
    rows = cells.rows
    if not rows or not 0 < len(rows[0]) <= 2 or cells.is_nesting or rows[0][0].tag == "th":
        return False
    if cells.table.matches(_LISTINGS):
        return all(len(row) < 2 or not row[0].text.strip("0123456789 \n\t\x1e") for row in rows[:9])
    if len(rows[0]) < 2 or not rows[0][1].matches(
        "[class*=code], :has(pre), :has(> code:only-child)"
    ):
        return False
    numbers = " ".join(row[0].attr("data-line-number") or row[0].text for row in rows[:9] if row)
    return numbers.split()[:3] == ["1", "2", "3"] and not cells.has_head and cells.caption is None


def _is_call_out(cells: Cells) -> bool:
    """A tip or a warning: an icon or a word, and its text."""
    sizes = list(map(len, cells.rows))
    if sizes not in ([2], [2, 1], [1, 1]) or cells.is_nesting:
        return False
    first = cells.rows[0][0]
    has_icon = sizes[0] == 2 and not first.text.strip() and first.select_one("img, i") is not None
    return has_icon or cells.table.matches(f"{_CALL_OUTS}, :is({_CALL_OUTS}) > *")


def _is_pager(cells: Cells) -> bool:
    """A bar that leads to the previous and the next page."""
    if cells.is_nesting or cells.caption is not None or max(map(len, cells.rows), default=0) > 9:
        return False
    turns = sum(
        link.matches(
            "[rel=prev], [rel=next], [accesskey], :has(img[alt^=prev i], img[alt^=next i])"
        )
        or _TURNS.fullmatch(link.text) is not None
        for link in cells.table.select("a[href]")
    )
    return turns >= 2 or (
        turns == 1 and "navigation" in (cells.table.attr("summary") or "").lower()
    )


def _is_calendar(cells: Cells) -> bool:
    """A month's days and nothing else: a way to pick a date."""
    if not 4 <= len(cells.rows) <= 9 or len(cells.rows[-3]) != 7:
        return False
    days = list(filter(None, chain(*cells.texts)))
    if _DAYS[0] not in days:
        return False
    return any(days[first : first + len(_DAYS)] == _DAYS for first in range(30))


def _is_declared_data(cells: Cells) -> bool:
    """Header cells or a caption are believed, unless they only title a box of other things."""
    rows = list(filter(None, cells.rows))
    wide_rows = len(rows) - list(map(len, rows)).count(1)
    if wide_rows < 2 and _holds_page_parts(cells):
        return False
    if not any(map(any, cells.texts)):
        return False
    if wide_rows >= 2:
        return not (_holds_page_parts(cells) and _is_mostly_one_cell(cells, share=0.8))
    if wide_rows:
        return len(rows) > 1 or cells.caption is not None or _is_few_values(cells)
    is_declared = cells.head_rows or cells.caption is not None or _is_few_values(cells)
    is_list = len(rows) > 2 or (len(rows) == 2 and is_declared)
    return bool(is_list) and not _is_mostly_one_cell(cells) and not _is_mostly_links(cells)


def _is_few_values(cells: Cells) -> bool:
    """Whether every cell has a short text, and none a link or a field, as a box would."""
    is_short = all(0 < len(text) <= _SHORT_CELL for text in chain(*cells.texts))
    return is_short and cells.table.select_one(f"a[href], {_FIELDS}") is None


def _holds_page_parts(cells: Cells) -> bool:
    """Whether it has headings over text, or tables that are more than a detail of one cell."""
    has_headings = not HEADINGS.isdisjoint(cells.inner_tags)
    if not has_headings and not cells.is_nesting:
        return False
    is_grid = sum(len(row) > 1 for row in cells.rows) >= 3
    if cells.is_nesting and (not is_grid or cells.table.select_one("td > p ~ table")):
        return True
    return has_headings and not (is_grid and _is_few_values(cells))


def _is_item(values: list[str]) -> bool:
    if len(values) != 2:
        return False
    marker, text = values
    if _ITEM_MARKER.fullmatch(marker):
        return len(text) > 20 or not (marker[1:-1].isalnum() or AMOUNT.fullmatch(text))
    is_sentence = len(text) > 80 or (text[-1] == "." and " " in text and text[-2].islower())
    return is_sentence and _NUMBERING.fullmatch(marker) is not None


def _looks_like_data(cells: Cells, filled: list[list[str]]) -> bool:
    wide_rows = sum(len(values) > 1 for values in filled)
    if wide_rows == 1 and 1 < len(filled) <= MOST_HEADER_ROWS:  # one line of a statement
        return len(filled[-1]) > 1 and AMOUNT.fullmatch(filled[-1][-1]) is not None
    if wide_rows < 2 or 4 * wide_rows < len(filled):
        return False
    if 2 * len(cells.table.select(_FIELDS)) >= wide_rows:
        return False
    if sum(map(bool, map(AMOUNT.fullmatch, islice(chain(*filled), 200)))) >= min(wide_rows, 20):
        return not _is_mostly_one_cell(cells, share=0.8) and not _is_mostly_links(cells, 0.95)
    lengths = list(map(len, chain(*filled)))
    is_prose = sum(lengths) > _LONG_CELL * len(lengths)
    return not (is_prose or _is_mostly_one_cell(cells) or _is_mostly_links(cells))


def _is_mostly_one_cell(cells: Cells, share: float = 0.5) -> bool:
    lengths = list(map(len, chain(*cells.texts)))
    return max(lengths, default=0) > max(_LONG_CELL, share * sum(lengths))


def _is_mostly_links(cells: Cells, share: float = 0.75) -> bool:
    linked = sum(len(link.text.strip()) for link in cells.table.select("a[href]"))
    return linked > share * sum(map(len, chain(*cells.texts)))
