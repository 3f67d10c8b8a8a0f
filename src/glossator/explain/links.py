"""The link job: how well each link's context supports its target."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from os import PathLike

import numpy as np

from glossator.arrays import Array, Ids
from glossator.document import Document, Link
from glossator.errors import UsageError, choose
from glossator.explain.entries.answers import answers
from glossator.explain.entries.evidence import link_candidates, link_case
from glossator.explain.entries.model import Ranking, fitted_weights, rank
from glossator.explain.entries.queries import Queries, by_document, check_spans, make_queries
from glossator.explain.glosses import Glosses
from glossator.explain.methods import LINK_METHODS
from glossator.explain.word_gloss import LinkGloss
from glossator.index.store import Index, opened
from glossator.rank.classifiers import CLASSIFIERS

_WEAK = 0.1  # a better target is named for a link with less support than this,
_STRONG = 0.6  # if it has at least this probability


def check_links(
    document: Document, index: Index | str | PathLike[str], *, method: str = "auto"
) -> Glosses[LinkGloss]:
    """A gloss for each of the document's links, in order."""
    if not isinstance(document, Document):
        raise UsageError("check_links takes a Document: call glossator.read on the page first")
    return Glosses(LinkChecker(opened(index), method).check([document])[0])


class LinkChecker:
    """Checks many documents in a call, which is far quicker than one at a time."""

    def __init__(self, index: Index, method: str = "auto") -> None:
        choose("method", method, dict.fromkeys(LINK_METHODS))
        self._index, self._method = index, method

    def check(self, documents: Sequence[Document]) -> list[list[LinkGloss]]:
        links = [document.links for document in documents]
        for document in documents:
            check_spans(document, document.links)
        targets = chain.from_iterable(map(self._index.find_targets, documents))
        pending = zip(chain(*links), targets, strict=True)
        texts = [document.text for document in documents]
        glosses = (
            gloss
            for queries in make_queries(texts, links, self._index.language)
            for gloss in self._glosses(queries, list(islice(pending, len(queries))))
        )
        return by_document(glosses, links)

    def _glosses(
        self, queries: Queries, links: list[tuple[Link, int | None]]
    ) -> Iterator[LinkGloss]:
        targets = np.array([-1 if entry is None else entry for _, entry in links], np.intp)
        method = self._by_group_weights if self._method == "paper" else self._by_model
        ranking, supports = method(queries, targets)
        for query, answer in enumerate(answers(self._index, queries, ranking)):
            link, support = links[query][0], round(min(float(supports[query]), 1), 9)
            best = answer.candidates[0] if answer.candidates else None
            is_known = bool(targets[query] >= 0)
            # A link within a site or among notes may name its target by a path.
            title = self._index.titles[targets[query]] if is_known else link.title
            is_clear = best and (self._method == "paper" or best.probability >= _STRONG)
            better = best if is_clear and support < _WEAK else None
            yield LinkGloss(
                link.start, link.end, queries.written[query], title, support, is_known, better,
                answer.evidence,
            )  # fmt: skip

    def _by_model(self, queries: Queries, targets: Ids) -> tuple[Ranking, Array]:
        """The probability that the target is meant; nothing can speak for an unknown one."""
        ranking = rank(link_case(self._index, queries, targets), fitted_weights("link"))
        owners = np.arange(len(queries)).repeat(np.diff(ranking.bounds))
        own = ranking.probabilities * (ranking.entries == targets[owners])
        known = np.bincount(owners, own, len(queries))
        return ranking, np.where(targets >= 0, known, (1 - ranking.presence) / 2)

    def _by_group_weights(self, queries: Queries, targets: Ids) -> tuple[Ranking, Array]:
        """The target's summed weights as a share of the largest sum."""
        from glossator.explain.entries.paper import rank_by_scores, shortlisted_scores

        wanted, _ = link_candidates(self._index, queries, targets)
        scored = shortlisted_scores(self._index, queries, CLASSIFIERS["paper"](), wanted)
        supports = [
            scores[entries == target].max(initial=0) / scores.max(initial=1e-12)
            for (entries, scores), target in zip(scored, targets, strict=True)
        ]
        return rank_by_scores(scored), np.array(supports)
