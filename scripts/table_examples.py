"""The labelled pages that the default table scorer is fitted on, and more that are made of them."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from glossator.document import Document, Passage
from glossator.evaluate.tables.pages import LabelledPage, read_labelled_pages
from glossator.explain.tables.units import automatic
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.features import PageFeatures

# Each set's share of its fit. Only the pages as published have their tables where their authors
# put them, with labels that don't come from mentions.
AS_PUBLISHED = {"web_paragraphs": 0.7, "wikipedia_paragraphs": 1.2, "wikipedia_model_labelled": 0.2}
MASKED = {
    "articles_masked": 3.0,
    "jats_masked": 0.4,
    "textbooks_masked": 0.5,
    "openstax_masked": 0.3,
    "tatqa_joined": 1.0,
}
# Their labels come from the mentions, so they are fit to weigh those and nothing else.
BY_MENTION = {"jats_inplace": 1.0, "openstax_inplace": 1.0}
SETS = (*AS_PUBLISHED, *MASKED, *BY_MENTION)
# Without these, the models would never meet a tiny page, or a table on another subject.
SHORT, FOREIGN, FOREIGN_SHORT = "short page", "foreign table", "foreign table, short page"

FOLDS = 5
MOST_REMADE = 90  # pages of each set
SHORT_PAGE = 8  # passages, at most
KEEPS_RELEVANT = 0.7  # the chance that a shortened page is made to keep a relevant passage


@dataclass(frozen=True)
class Example:
    collection: str
    fold: int
    page: PageComparison
    units: np.ndarray  # the labelled unit that each passage lies in, or -1
    relevant: dict[int, set[int]]  # for each labelled table of the page, its units
    made: str | None = None  # how, if it isn't the page as it was labelled

    @cached_property
    def features(self) -> PageFeatures:
        return PageFeatures.of(self.page)

    def is_relevant(self, table: int) -> np.ndarray:
        return np.array([unit in self.relevant[table] for unit in self.units.tolist()])


def read_examples(folder: Path, collection: str) -> Iterator[Example]:
    """The pages of a site share a fold, and so do the two forms of one article."""
    sites: dict[object, int] = {}
    for labelled in read_labelled_pages(folder.glob(f"{collection}.jsonl*")):
        document = labelled.document
        site = _site(document) if collection == "web_paragraphs" else len(sites)
        fold = sites.setdefault(site, len(sites)) % FOLDS
        if labelled.relevant and (passages := automatic(document).passages):
            page = PageComparison.of(document.tables, passages, document.language)
            units = labelled.unit_numbers(passages)
            yield Example(collection, fold, page, units, _still_to_find(labelled, units))


def _site(document: Document) -> str:
    """Its own host, or else the archive that its id names."""
    return urlsplit(document.url or "").hostname or str(document.id).partition(":")[0]


def _still_to_find(labelled: LabelledPage, units: np.ndarray) -> dict[int, set[int]]:
    """A caption or a footnote is given with its table, so it is no passage and needn't be found."""
    tables, relevant = labelled.document.tables, dict(labelled.relevant)
    for number, chosen in relevant.items():
        if lacking := chosen - set(units.tolist()):
            attached = filter(None, (tables[number].caption, *tables[number].footnotes))
            given = labelled.unit_numbers([Passage(0, 0, text) for text in attached])
            relevant[number] = chosen - (lacking & set(given.tolist()))
    return relevant


def with_foreign_table(example: Example, others: Sequence[Example], dice: random.Random) -> Example:
    """The page with one table's content swapped for that of a table from another set."""
    donor = dice.choice([other for other in others if other.collection != example.collection])
    foreign, number = donor.page.tables[min(donor.relevant)], min(example.relevant)
    tables = list(example.page.tables)
    own = tables[number]
    tables[number] = replace(
        foreign,
        title=own.title,
        headings=own.headings,
        section=own.section,
        start=own.start,
        end=own.end,
        linked_from=(),
        glossary=tuple(term for term in foreign.glossary if term.start is None),
    )
    page = PageComparison.of(tables, example.page.passages)
    return replace(example, page=page, relevant={number: set()}, made=FOREIGN)


def shortened(example: Example, made: str, dice: random.Random) -> Example:
    """One table with a few of the passages; most often, a relevant one is among them."""
    number = dice.choice(sorted(example.relevant))
    count = len(example.units)
    kept = dice.sample(range(count), min(dice.randint(1, SHORT_PAGE), count))
    if dice.random() < KEEPS_RELEVANT:
        kept[0] = dice.choice(np.flatnonzero(example.is_relevant(number)).tolist() or kept)
    passages = np.unique(kept)
    page, units = example.page.part(range(number, number + 1), passages), example.units[passages]
    relevant = example.relevant[number] & set(units.tolist())
    return replace(example, page=page, units=units, relevant={0: relevant}, made=made)


def all_examples(folder: Path, sets: Sequence[str] = SETS) -> list[Example]:
    dice = random.Random(0)
    by_set = {name: list(read_examples(folder, name)) for name in sets}
    remade = [e for name in sets if name not in BY_MENTION for e in by_set[name][:MOST_REMADE]]
    foreign = [with_foreign_table(example, remade, dice) for example in remade]
    return [
        *(example for examples in by_set.values() for example in examples),
        *foreign,
        *(shortened(example, SHORT, dice) for example in remade),
        *(shortened(example, FOREIGN_SHORT, dice) for example in foreign),
    ]
