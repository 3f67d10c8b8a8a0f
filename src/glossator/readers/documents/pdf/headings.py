"""A PDF's title, and the levels of its headings."""

from __future__ import annotations

import re

from rapidfuzz.fuzz import partial_ratio
from rapidfuzz.utils import default_process

from glossator.readers.documents.pdf.layout import Kind, Region

_LARGER = 1.15  # than the prose
_BYLINE = 1.25  # authors and a date are at most so much larger
_FEWEST_WORDS = 3  # fewer name a journal or a kind of article, if there is a longer title
_MOST_WORDS = 50
_SAME_TITLE = 90  # percent alike
_SECTION_NUMBER = re.compile(r"1(?:\.\d+)*\.? ")


def find_title(first_page: list[Region], declared: str, prose_size: float) -> Region | None:
    """What the file declares as its title, if the page has it; else what is in the largest type."""
    large = [
        region
        for region in first_page
        if region.kind is not Kind.TABLE
        and (region.kind is Kind.HEADING or region.size > _LARGER * prose_size)
        and len(region.text.split()) <= _MOST_WORDS
    ]

    is_cover = sum(len(region.text.split()) for region in first_page) < _MOST_WORDS

    def rank(region: Region) -> tuple[bool, bool, float]:
        is_long = len(region.text.split()) >= _FEWEST_WORDS and region.size > _BYLINE * prose_size
        is_long = is_long and not _SECTION_NUMBER.match(region.text)
        return is_part_of(declared, region), is_long or is_cover, region.size

    return max(large, key=rank, default=None)


def is_part_of(declared: str, region: Region) -> bool:
    """Many files declare a leftover, such as "Microsoft Word - draft3"."""
    text = region.text
    is_whole = len(declared) / 3 < len(text) < 1.5 * len(declared)
    return is_whole and partial_ratio(declared, text, processor=default_process) >= _SAME_TITLE


def heading_levels(flow: list[Region], title: Region | None) -> dict[Region, int]:
    """Below the title, larger type is further out, and then bold type."""
    styles = {
        region: (round(region.size * 2), region.lines[0].is_bold)
        for region in flow
        if region.kind is Kind.HEADING and region is not title
    }
    ranked = sorted(set(styles.values()), reverse=True)
    levels = {region: 2 + ranked.index(style) for region, style in styles.items()}
    return levels | ({title: 1} if title else {})
