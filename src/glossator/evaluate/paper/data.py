"""The word paper's datasets (section 4.1): equally many link contexts for each of some articles."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from glossator.document import Document
from glossator.errors import UsageError
from glossator.evaluate.paper.recipe import Filters
from glossator.text.contexts import MarkedTexts
from glossator.text.languages import STOP, language_of
from glossator.text.matrices import Counts, count_ids
from glossator.text.tokens import tokenize

# Term ids by article, context and place: the same number of places before and after the anchor.
Contexts = NDArray[np.int32]
Corpus = Callable[[], Iterable[Document]]  # it is read twice, so that no text is held
Target = tuple[str, str]  # a link's anchor in lower case, and the title as the link has it


def collect_contexts(
    corpus: Corpus, filters: Filters, *, fewest: int, most: int, width: int, seed: int
) -> list[Contexts]:
    """For each article with `fewest` links that pass the filters, up to `most` random contexts."""
    articles, uses = _usable_links(corpus(), filters)
    draw = random.Random(seed)
    samples = {
        title: draw.sample(range(total), min(total, most))
        for title, total in sorted(uses.items())
        if total >= fewest
    }
    places = {(title, nth): i for title in samples for i, nth in enumerate(samples[title])}
    contexts = {title: np.empty((len(samples[title]), 2 * width), np.int32) for title in samples}
    seen: dict[str | None, Iterator[int]] = defaultdict(count)
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    for document in corpus():
        wanted = [
            (link.start, link.end, title, places[key])
            for link, title in zip(
                document.links, map(articles.get, _targets(document)), strict=True
            )
            if title in samples and (key := (title, next(seen[title]))) in places
        ]
        if wanted:
            marked = MarkedTexts.of([document.text], [wanted])
            terms = language_of(marked.tokens, document.language).terms(marked.tokens)
            numbers = np.array([*map(vocabulary.__getitem__, terms.terms), STOP])
            rows = numbers[marked.around(terms.ids, width, STOP)]
            for (_, _, title, place), row in zip(wanted, rows, strict=True):
                contexts[title][place] = row
    return list(contexts.values())


def _targets(document: Document) -> list[Target]:
    return [(document.text[start:end].lower(), title) for start, end, title in document.links]


def _usable_links(
    documents: Iterable[Document], filters: Filters
) -> tuple[dict[Target, str], Counter[str]]:
    """The article of each kind of link that passes, and how many such links each article has."""
    links: Counter[Target] = Counter()
    redirects: dict[str, str] = {}
    is_fit: dict[str, bool] = {}
    for document in documents:
        links.update(_targets(document))
        if title := document.title:
            redirects |= dict.fromkeys(document.aliases, title)
            if document.redirect:
                redirects[title] = document.redirect
            else:
                is_fit[title] = _is_fit_page(document, filters)
    articles = {target: redirects.get(target[1], target[1]) for target in links}
    incoming = _totals(links, articles)
    anchor_uses = _totals(links, {target: target[0] for target in links})
    senses = Counter(anchor for anchor, _ in {(t[0], title) for t, title in articles.items()})
    unseen_is_fit = not (filters.terms or filters.outgoing)
    usable = {
        (anchor, written): title
        for (anchor, written), title in articles.items()
        if is_fit.get(title, unseen_is_fit)
        and incoming[title] >= filters.incoming
        and filters.allows_anchor(anchor, anchor_uses[anchor], senses[anchor])
    }
    return usable, _totals(links, usable)


def _totals(links: Counter[Target], keys: Mapping[Target, str]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for target, key in keys.items():
        totals[key] += links[target]
    return totals


def _is_fit_page(document: Document, filters: Filters) -> bool:
    if document.is_disambiguation or len(document.links) < filters.outgoing:
        return False
    if not filters.terms:
        return True
    tokens = tokenize(document.text)
    terms = language_of(tokens, document.language).terms(tokens)
    return int(np.count_nonzero(terms.ids != STOP)) >= filters.terms


@dataclass(frozen=True)
class Datasets:
    sets: list[Contexts]
    pool: int  # how many articles they were drawn from
    are_disjoint: bool

    def __str__(self) -> str:
        size, depth, _ = self.sets[0].shape
        return (
            f"{len(self.sets)} {'disjoint' if self.are_disjoint else 'overlapping'} sets of "
            f"{size:,} among the {self.pool:,} articles with {depth} contexts"
        )


def draw_datasets(
    articles: list[Contexts], *, sets: int, size: int, depth: int, seed: str
) -> Datasets:
    """Up to `sets` disjoint datasets; or `sets` overlapping ones, if not even two fit."""
    pool = [contexts for contexts in articles if len(contexts) >= depth]
    if len(pool) < size:
        raise UsageError(
            f"{len(pool):,} articles have {depth} contexts that pass the filters, and {size:,} are "
            "needed; loosen the filters (--filters any), or ask for fewer articles or contexts"
        )
    draw = random.Random(seed)
    disjoint = min(sets, len(pool) // size)
    if are_disjoint := disjoint >= min(sets, 2):
        drawn = draw.sample(pool, disjoint * size)
    else:
        drawn = [contexts for _ in range(sets) for contexts in draw.sample(pool, size)]
    # Each set orders an article's contexts anew, so that overlapping sets test different ones.
    stacked = np.stack([rows[draw.sample(range(len(rows)), depth)] for rows in drawn])
    return Datasets(np.split(stacked, len(drawn) // size), len(pool), are_disjoint)


def term_counts(dataset: Contexts, width: int, rarest: int) -> Counts:
    """A row for each context, article by article, without the terms seen under `rarest` times."""
    middle = dataset.shape[2] // 2
    ids = dataset[:, :, middle - width : middle + width].ravel()
    terms, numbers, totals = np.unique(ids, return_inverse=True, return_counts=True)
    is_kept = (totals >= rarest) & (terms != STOP)
    columns = np.where(is_kept, is_kept.cumsum() - 1, STOP)
    return count_ids(columns[numbers], np.arange(0, len(ids) + 1, 2 * width), int(is_kept.sum()))
