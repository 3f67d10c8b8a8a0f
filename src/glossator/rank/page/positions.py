"""What the place of a table and a passage on their page tells the default scorer."""

from __future__ import annotations

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids
from glossator.linear import Features
from glossator.rank.page.layout import Layout
from glossator.rank.scorer import Scores

_OVERVIEW = re.compile(
    r"abstract|introdu|background|summary|discuss|conclus|resum|résumé|einleitung|fazit|"
    r"zusammenfassung|diskussion|введение|заключение|摘要|引言|结论|はじめに|考察"
)
_RESULTS = re.compile(r"result|résultat|ergebnis|результат|结果|結果")
_NEIGHBOURS = 3  # on each side


def position_features(layout: Layout, is_related: NDArray[np.bool_]) -> Features:
    """Outside the table's own section, nearness counts only for a passage that shares a term."""
    sections = np.array([passage.section for passage in layout.passages])
    own = np.array([[table.section] for table in layout.tables])
    apart = np.abs(own - sections)
    as_near = sections.searchsorted(own + apart, "right") - sections.searchsorted(own - apart)
    in_place = (layout.in_place[:, None] & (is_related | (apart == 0))).astype(np.float64)
    before = layout.places[:, None] - layout.numbers
    opens = np.ones(len(sections))
    opens[1:] = sections[1:] != sections[:-1]
    return {
        "overview": np.array([_is_overview(passage.headings) for passage in layout.passages]),
        "just before": in_place * (before > 0) / np.maximum(before, 1),
        "enclosing section": in_place * _encloses(layout),
        "lead": in_place * (sections == sections[0]),
        "opens section": opens,
        # A passage competes only with those that are as near to the table, however long the page.
        "competitors": in_place * np.log(np.maximum(as_near, 1)),
        "page size": (1 - in_place) * np.log(len(sections)),
        "in place": in_place,
    }


def _encloses(layout: Layout) -> Scores:
    """Whether the passage opens a section that has the table in one of its subsections."""
    numbers: dict[tuple[str, ...], int] = {}
    paths = [numbers.setdefault(passage.headings, len(numbers)) for passage in layout.passages]
    encloses = np.zeros((len(layout.tables), len(numbers)))
    for row, table in enumerate(layout.tables):
        for depth in range(1 + (table.headings[:1] == (table.title,)), len(table.headings)):
            if (path := numbers.get(table.headings[:depth])) is not None:
                encloses[row, path] = 1
    return encloses.take(paths, axis=1)


@lru_cache(1024)
def _is_overview(headings: tuple[str, ...]) -> float:
    """An abstract or a discussion has the words of every table, and explains none."""
    named = " ".join(headings[1:] or headings).lower()
    return float(_OVERVIEW.search(named) is not None and not _RESULTS.search(named))


def context_features(layout: Layout, chances: Scores, any_term: Scores) -> Features:
    """What a first estimate says of the pair's surroundings.

    A table is discussed over several passages in a row, and a passage is about few tables.
    """
    sections = np.array([passage.section for passage in layout.passages])
    near = np.zeros_like(chances)
    for step in range(1, min(_NEIGHBOURS + 1, len(sections))):
        is_close = layout.numbers[step:] - layout.numbers[:-step] == step
        weights = 0.6**step * (is_close & (sections[step:] == sections[:-step]))
        near[:, step:] += chances[:, :-step] * weights
        near[:, :-step] += chances[:, step:] * weights
    return {
        "neighbours": near * any_term,  # an aside stays an aside, wherever it stands
        "section of tables": _section_of_tables(layout, sections, chances),
        "best rival": chances.max(axis=0) - chances,
        "share": chances / (chances.sum(axis=1, keepdims=True) + 0.1),
    }


def _section_of_tables(layout: Layout, sections: Ids, chances: Scores) -> Scores:
    """How much the rest of the passage's section is about other tables.

    Tables that were moved to the end are mostly discussed together, as in "Results".
    """
    if layout.in_place.all():
        return np.zeros(1)
    others = np.minimum(chances.sum(axis=0) - chances, 1)
    _, firsts, groups = np.unique(sections, return_index=True, return_inverse=True)
    rest = np.add.reduceat(others, firsts, axis=1).take(groups, axis=1) - others
    return np.asarray(rest / np.bincount(groups).take(groups) * ~layout.in_place[:, None])


def mention_features(layout: Layout) -> Features:
    cites = np.zeros((len(layout.tables), len(layout.passages)))
    for row, citing in zip(cites, layout.citing, strict=True):
        if citing:
            row[list(citing)] = 1
    return {"cites it": cites, "cites another": cites.max(axis=0) - cites}
