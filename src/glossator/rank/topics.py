"""Latent Dirichlet allocation: tables and passages compared by their topics."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from glossator.document import Document
from glossator.errors import InputError, UsageError, choose, require
from glossator.named import check_range
from glossator.rank.scorer import Comparison, Scores

if TYPE_CHECKING:
    from glossator.text.matrices import Counts

FORMAT = 1
_TERM_PRIOR = 0.01  # β
_TOPIC_PRIOR = 50.0  # α times the number of topics
_MOST_TERMS = 50_000  # the commonest are kept; the model holds a number for each topic and term
_MOST_TOPICS = 5_000


@dataclass(frozen=True, eq=False)
class TopicModel:
    """Topics over terms, fitted by scikit-learn's variational Bayes."""

    terms: Sequence[str]
    topics: Scores  # pseudo-counts: a row for each topic, a column for each term

    @classmethod
    def train(
        cls, documents: Iterable[Document], *, topics: int = 200, passes: int = 10, seed: int = 0
    ) -> TopicModel:
        """Fit the paper's model: β = 0.01 and α = 50 / topics, but at most scikit-learn's 1.

        Terms that only one document has are left out.
        """
        check_range("topics", topics, 2, _MOST_TOPICS)
        check_range("passes", passes, 1)
        check_range("seed", seed, 0, 2**32 - 1)
        estimator = _estimator(topics).set_params(max_iter=passes, random_state=seed)
        counts, terms = _count_corpus(documents)
        return cls(terms, estimator.fit(counts).components_)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write NumPy's .npz format, with no pickle in it."""
        terms = np.frombuffer("\n".join(self.terms).encode(), np.uint8)
        with Path(path).open("wb") as file:
            np.savez_compressed(file, format=FORMAT, terms=terms, topics=self.topics.astype("f4"))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> TopicModel:
        remedy = "make one with `glossator topics SOURCE... -o FILE`"
        try:
            with Path(path).open("rb") as file, np.load(file) as saved:
                version, topics = int(saved["format"]), saved["topics"].astype(np.float64)
                terms = saved["terms"].tobytes().decode().split("\n")
        except OSError as error:
            raise InputError(str(path), f"{error.strerror}; {remedy}") from error
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError, ZlibError) as error:
            raise InputError(str(path), f"not a topic model, or damaged; {remedy}") from error
        if version != FORMAT or topics.shape[1:] != (len(terms),):
            raise InputError(str(path), f"not a topic model of format {FORMAT}; {remedy}")
        return cls(terms, topics)

    def infer(self, counts: Counts, terms: Sequence[str], prior: float = _TOPIC_PRIOR) -> Scores:
        """Each row's topic proportions. `terms` names the columns; unknown ones are ignored."""
        from scipy import sparse

        columns = np.array([self._columns.get(term, -1) for term in terms], np.intp)
        known = np.flatnonzero(columns >= 0)
        shape = (len(terms), len(self.terms))
        renaming = sparse.csr_array((np.ones(len(known)), (known, columns[known])), shape)
        if not counts.shape[0]:
            return np.zeros((0, len(self.topics)))
        estimator = _estimator(len(self.topics), prior)
        # The attributes that scikit-learn documents for a fitted model.
        estimator.components_ = self.topics
        estimator.exp_dirichlet_component_ = self._expectations
        estimator.doc_topic_prior_ = estimator.doc_topic_prior
        return np.asarray(estimator.transform(counts @ renaming))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    @cached_property
    def _expectations(self) -> Scores:
        from scipy.special import psi

        return np.asarray(np.exp(psi(self.topics) - psi(self.topics.sum(axis=1, keepdims=True))))


def hellinger(first: Scores, second: Scores) -> Scores:
    """sqrt(½ Σ (√p - √q)²), for each row p of `first` and each row q of `second`."""
    return np.asarray(np.sqrt(np.maximum(1 - np.sqrt(first) @ np.sqrt(second).T, 0)))


def symmetric_kl(first: Scores, second: Scores) -> Scores:
    """KL(p‖q) + KL(q‖p) = Σ (p - q) log(p / q), likewise."""
    log_first, log_second = np.log(first), np.log(second)
    own = np.add.outer((first * log_first).sum(axis=1), (second * log_second).sum(axis=1))
    return np.asarray(own - first @ log_second.T - log_first @ second.T)


DISTANCES = {"hellinger": hellinger, "kl": symmetric_kl}


@dataclass(frozen=True, kw_only=True)
class LDA:
    """The negated distance between the topic proportions of table and passage."""

    model: TopicModel | str | os.PathLike[str] = ""  # or the file that holds one
    distance: str = "hellinger"
    prior: float = _TOPIC_PRIOR  # weighs as much as this many terms, and so drowns a short text

    def __post_init__(self) -> None:
        choose("distance", self.distance, DISTANCES)
        check_range("prior", self.prior, 1e-3)
        self._model()

    def score(self, comparison: Comparison) -> Scores:
        model = self._model()
        sides = (comparison.queries, comparison.candidates)
        proportions = (model.infer(side, comparison.terms, self.prior) for side in sides)
        return -DISTANCES[self.distance](*proportions)

    def _model(self) -> TopicModel:
        if isinstance(self.model, TopicModel):
            return self.model
        path = Path(self.model).expanduser()
        if not path.is_file():
            raise UsageError(
                f"the lda scorer needs a model file, as in lda:model=topics.npz, and {self.model!r}"
                " is none; make one with `glossator topics SOURCE... -o topics.npz`"
            )
        return _load_once(path.resolve(), path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load_once(path: Path, _modified: int) -> TopicModel:
    return TopicModel.load(path)


def _estimator(topics: int, prior: float = _TOPIC_PRIOR) -> Any:
    return require("sklearn.decomposition", "sklearn").LatentDirichletAllocation(
        topics, doc_topic_prior=min(prior / topics, 1.0), topic_word_prior=_TERM_PRIOR
    )


def _count_corpus(documents: Iterable[Document]) -> tuple[Counts, list[str]]:
    from glossator.text.matrices import count_terms

    bags, frequencies = [], Counter[str]()
    for document in documents:
        counts, terms = count_terms([document.text], document.language)
        bags.append({terms[i]: n for i, n in zip(counts.indices, counts.data, strict=True)})
        frequencies.update(bags[-1].keys())
    kept = {term for term, count in frequencies.most_common(_MOST_TERMS) if count > 1}
    if not kept:
        raise UsageError("topics need several documents that share words; give more text")
    vectorizer = require("sklearn.feature_extraction", "sklearn").DictVectorizer()
    counts = vectorizer.fit_transform({t: n for t, n in bag.items() if t in kept} for bag in bags)
    return counts, vectorizer.feature_names_
