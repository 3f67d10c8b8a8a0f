"""The table scorers by name."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from glossator.errors import UsageError
from glossator.named import make_variant
from glossator.rank.embeddings import Embedding
from glossator.rank.likelihood import (
    Dirichlet,
    JelinekMercer,
    SymmetricDirichlet,
    SymmetricJelinekMercer,
)
from glossator.rank.scorer import Scorer
from glossator.rank.term_weights import Collection, CollectionScorer
from glossator.rank.topics import LDA
from glossator.rank.vectors import BM25, Cosine, LongBM25, SymmetricBM25, TfIdf


@cache
def _page_scorer() -> Scorer:
    """One for all pages, so that its weights are laid out once."""
    from glossator.rank.page.scorer import PageScorer  # too slow to import for a --help

    return PageScorer()


SCORERS: dict[str, Callable[..., Scorer]] = {
    "auto": _page_scorer,
    "tfidf": TfIdf,
    "dirichlet": Dirichlet,
    "jelinek-mercer": JelinekMercer,
    "bm25": BM25,
    "bm25-long": LongBM25,
    "cosine": Cosine,
    "symmetric-dirichlet": SymmetricDirichlet,
    "symmetric-jelinek-mercer": SymmetricJelinekMercer,
    "symmetric-bm25": SymmetricBM25,
    "lda": LDA,
    "embedding": Embedding,
}
SCORER_NAMES = tuple(SCORERS)


def make_scorer(scorer: str | Scorer, collection: Collection | None = None) -> Scorer:
    """The scorer that a name such as "bm25:k1=1.5" describes.

    A scorer that takes a collection, and has none yet, is given this one.
    """
    if scorer == "auto" and collection is None:  # asked for at every page
        return _page_scorer()
    made = make_variant("scorer", scorer, SCORERS) if isinstance(scorer, str) else scorer
    if not hasattr(made, "score"):
        raise UsageError("a scorer is a name, or an object with a score(comparison) method")
    if collection is not None and not hasattr(collection, "term_statistics"):
        raise UsageError("index takes an open index: call glossator.Index.open on the path first")
    if isinstance(made, CollectionScorer) and made.collection is None:
        made = replace(made, collection=collection)
        if made.needs_collection:
            made.statistics([])  # fails now, and not at the first page with a table
    return made
