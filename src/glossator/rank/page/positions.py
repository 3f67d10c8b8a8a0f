"""What the place of a table and a passage on their page tells the default scorer."""

from __future__ import annotations

import re
from bisect import bisect_left

import numpy as np

from glossator.arrays import Array
from glossator.linear import Features
from glossator.rank.page.layout import Layout, passage_at

_NEAR = 3  # passages on each side of a table
_LEAD_INS = (
    *(":", "：", " as follows."),
    *(f" {verb} {where}." for verb in ("listed", "shown", "given") for where in ("here", "below")),
)
_NOTE = re.compile(r"[*†‡^]|(?:Notes?|Sources?|Key|Legend)\b")


def position_features(layout: Layout, presenting_words: Array) -> Features:
    """These mean something only for a table that is in place."""
    own = np.array([[table.section] for table in layout.tables])
    ahead = (layout.places[:, None] - layout.numbers).astype(np.float32)
    is_own = layout.sections == own
    before, after = (ahead > 0) / np.maximum(ahead, 1), (ahead <= 0) / np.maximum(1 - ahead, 1)
    return _beside(layout, presenting_words.tolist()) | {
        "just before": before,
        "before in its section": before * is_own,
        "after in its section": after * is_own,
        "another table's section": is_own.any(axis=0) > is_own,
        "enclosing section": _encloses(layout),
        "lead": layout.sections == layout.sections[0],
        "far down": layout.numbers / (layout.numbers[-1] + 1),
    }


def _beside(layout: Layout, presenting_words: list[int]) -> Features:
    """What the passages next to a table say of it, with no other table between."""
    leads_in, presents, notes = np.zeros((3, len(layout.tables), len(layout.passages)), bool)
    numbers, places = layout.numbers.tolist(), layout.places.tolist()
    bounds = [0, *places, numbers[-1] + 1]
    for row, table in enumerate(layout.tables):
        earlier, place, later = bounds[row : row + 3]
        first, end = max(earlier, place - _NEAR), min(later, place + _NEAR)
        for at in range(bisect_left(numbers, first), bisect_left(numbers, end)):
            passage = layout.passages[at]
            if presenting_words[at]:
                presents[row, at] = True
            if passage.section != table.section:
                continue
            if numbers[at] >= place and _NOTE.match(passage.text):
                notes[row, at] = True
            elif numbers[at] == place - 1 and passage.text.endswith(_LEAD_INS):
                leads_in[row, at] = True
    return {"leads into it": leads_in, "presents data": presents, "note below": notes}


def _encloses(layout: Layout) -> Array:
    """Whether the passage opens a section that has the table in one of its subsections."""
    numbers: dict[tuple[str, ...], int] = {}
    paths = [numbers.setdefault(passage.headings, len(numbers)) for passage in layout.passages]
    encloses = np.zeros((len(layout.tables), len(numbers)))
    for row, table in enumerate(layout.tables):
        for depth in range(1 + (table.headings[:1] == (table.title,)), len(table.headings)):
            if (path := numbers.get(table.headings[:depth])) is not None:
                encloses[row, path] = 1
    return encloses.take(paths, axis=1)


def mention_features(layout: Layout) -> Features:
    cites, defines = np.zeros((2, len(layout.tables), len(layout.passages)), np.float32)
    for number, (table, citing) in enumerate(zip(layout.tables, layout.citing, strict=True)):
        if citing:
            cites[number, list(citing)] = 1
        for offset in (term.start for term in table.glossary if term.start is not None):
            if (at := passage_at(layout.passages, offset)) is not None:
                defines[number, at] += 1
    return {
        "cites it": cites,
        "cites another": cites.max(axis=0) - cites,
        "defines its terms": np.log1p(defines),
    }
