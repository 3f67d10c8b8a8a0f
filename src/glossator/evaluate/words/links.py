"""Measures how well the link check tells wrong links from right ones."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from glossator.document import Document, Link
from glossator.evaluate.labelled import read_labelled
from glossator.evaluate.metrics import auc
from glossator.explain.word_gloss import LinkGloss
from glossator.index.store import Index
from glossator.readers.documents.jsonl import checked_link
from glossator.readers.io.sources import Location
from glossator.text.spellings import fold

SHAPE = '{"text": "...", "links": [[0, 4, "Title"]], "wrong": [[9, 14, "Title"]]}'
_LEAST_LINKS = 3  # a sense linked less often is no likely mistake

Check = Callable[[Sequence[Document]], list[list[LinkGloss]]]


@dataclass(frozen=True)
class LabelledLinks:
    document: Document  # with both the right and the wrong links
    wrong: frozenset[Link]


def read_links(locations: Iterable[Location]) -> list[LabelledLinks]:
    return read_labelled(locations, labelled_links, SHAPE)


def labelled_links(source: str, fields: Any) -> LabelledLinks:
    match fields:
        case {"text": str(text), "links": list(right)} | {"text": str(text), "intact": list(right)}:
            if not isinstance(listed := fields.get("wrong") or [], list):
                raise ValueError('has a "wrong" that is not a list')
        case _:
            raise ValueError('lacks "text" or "links"')
    wrong = frozenset(checked_link(link, text) for link in listed)
    links = wrong.union(checked_link(link, text) for link in right)
    return LabelledLinks(Document(source, text, links=tuple(sorted(links))), wrong)


def with_moved_links(pages: Sequence[LabelledLinks], index: Index) -> list[LabelledLinks]:
    """Only the links with an ambiguous anchor, and half of them moved to another of its senses."""
    draw, moved = random.Random(0), []
    for page in pages:
        links, wrong = [], set()
        for link, target in _with_targets(index, page.document):
            senses = _senses(index, page.document.text[link.start : link.end])
            senses = {entry: count for entry, count in senses.items() if count >= _LEAST_LINKS}
            if senses.pop(target, None) and senses:
                if draw.random() < 0.5:
                    (entry,) = draw.choices(list(senses), list(senses.values()))
                    wrong.add(link := link._replace(title=index.titles[entry]))
                links.append(link)
        moved.append(LabelledLinks(replace(page.document, links=tuple(links)), frozenset(wrong)))
    return moved


def by_commonness(index: Index) -> Check:
    """The baseline: a link's support is the share of its anchor's links that go to its target."""

    def gloss(text: str, link: Link, target: int | None) -> LinkGloss:
        senses = _senses(index, anchor := text[link.start : link.end])
        share = senses.get(target, 0) / max(1, sum(senses.values()))
        return LinkGloss(link.start, link.end, anchor, link.title, share)

    return lambda documents: [
        [gloss(d.text, *pair) for pair in _with_targets(index, d)] for d in documents
    ]


def measure_links(pages: Sequence[LabelledLinks], check: Check) -> tuple[int, int, float | None]:
    """The numbers of right and of wrong links, and the AUC of their support."""
    right: list[float] = []
    wrong: list[float] = []
    for page, glosses in zip(pages, check([page.document for page in pages]), strict=True):
        for gloss in glosses:
            is_wrong = (gloss.start, gloss.end, gloss.title) in page.wrong
            (wrong if is_wrong else right).append(gloss.support)
    return len(right), len(wrong), auc(right, wrong) if right and wrong else None


def _with_targets(index: Index, document: Document) -> Iterable[tuple[Link, int | None]]:
    return zip(document.links, index.find_targets(document), strict=True)


def _senses(index: Index, anchor: str) -> dict[Any, int]:
    """How often the anchor links to each entry."""
    nearest, _ = index.shortlist.nearest([name := fold(anchor)], 4)
    for number in nearest[0].tolist():
        if number >= 0 and index.names[number] == name:
            _, senses = index.senses_named(np.array([number]), len(index))
            entries, links = index.entries_of(senses), index.links_of(senses)
            return dict(zip(entries.tolist(), links.tolist(), strict=True))
    return {}
