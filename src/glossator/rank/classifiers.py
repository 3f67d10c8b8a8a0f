"""The word paper's methods (Pintér et al. 2013) and two controls: which group fits a context?"""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, ClassVar, TypeAlias

import numpy as np

from glossator.errors import UsageError, require
from glossator.named import check_range

if TYPE_CHECKING:
    from glossator.arrays import Ids
    from glossator.rank.scorer import Scores
    from glossator.solvers import GroupLasso, Solution
    from glossator.text.matrices import Counts

Classify: TypeAlias = "Callable[[Counts], Scores]"

_MOST_WEIGHTS = 2**25  # held at once: 256 MB
_LARGEST_SVM = 500_000_000  # groups times terms: 4 GB


@dataclass(frozen=True, kw_only=True)
class Classifier(ABC):
    """A method that is prepared once for a dictionary, and then score many queries."""

    unit: bool = True  # scale each context and query to length 1, or else keep the raw counts

    def fit(self, candidates: Counts, groups: Ids, *, jobs: int | None = None) -> Classify:
        """A function from queries to scores, with a column for each number up to the last group's.

        A number that no candidate has scores -inf. `jobs` limits the threads.
        """
        used, numbers = np.unique(groups, return_inverse=True)
        if not len(used):
            return _no_scores
        classify = self._fit(self._scaled(candidates), numbers, jobs)
        return partial(self._score_batches, classify, used, max(16, _MOST_WEIGHTS // len(groups)))

    @abstractmethod
    def _fit(self, contexts: Counts, groups: Ids, jobs: int | None) -> Classify:
        """As `fit`, for scaled counts and for groups of which none is empty."""

    def _scaled(self, counts: Counts) -> Counts:
        from glossator.text.matrices import unit_rows

        return unit_rows(counts) if self.unit else counts

    def _score_batches(self, classify: Classify, used: Ids, size: int, queries: Counts) -> Scores:
        scores = np.full((queries.shape[0], used[-1] + 1), -np.inf)
        for first in range(0, len(scores), size):
            batch = slice(first, first + size)
            scores[batch, used] = classify(self._scaled(queries[batch]))
        return scores


@dataclass(frozen=True, kw_only=True)
class GroupLassoSum(Classifier):
    """The paper's method: a group lasso over the contexts; a group scores its weights' sum."""

    penalty: float = 0.05  # λ
    relative: bool = True  # λ is a fraction of each query's λ_max, or else absolute
    tol: float = 1e-4
    rule: ClassVar[np.ufunc] = np.add

    def __post_init__(self) -> None:
        check_range("penalty", self.penalty, least=1e-9)
        check_range("tol", self.tol, least=1e-12)

    def _fit(self, contexts: Counts, groups: Ids, jobs: int | None) -> Classify:
        solve = partial(
            self._solver(contexts, groups).solve,
            ratio=self.penalty if self.relative else None,
            penalty=None if self.relative else self.penalty,
            tol=self.tol,
            jobs=jobs,
        )
        return partial(_by_group, solve, self.rule, groups)

    def _solver(self, contexts: Counts, groups: Ids) -> GroupLasso:
        from glossator.solvers import GroupLasso

        return GroupLasso(contexts, groups)


@dataclass(frozen=True, kw_only=True)
class LassoSum(GroupLassoSum):
    """The lasso with the paper's decision rule: shows what the group penalty itself adds."""

    def _solver(self, contexts: Counts, groups: Ids) -> GroupLasso:
        from glossator.solvers import Lasso

        return Lasso(contexts)


@dataclass(frozen=True, kw_only=True)
class LassoLargest(LassoSum):
    """The paper's lasso baseline: a group scores its largest single weight.

    The paper's λ is 0.005. The default did better in our sweep, which is how the paper chose too.
    """

    rule: ClassVar[np.ufunc] = np.maximum


@dataclass(frozen=True, kw_only=True)
class LeastSquaresLargest(Classifier):
    """The paper's baseline with no penalty: a group scores its largest single weight."""

    def _fit(self, contexts: Counts, groups: Ids, jobs: int | None) -> Classify:
        from glossator.solvers import LeastSquares

        return partial(_by_group, LeastSquares(contexts).solve, np.maximum, groups)


@dataclass(frozen=True, kw_only=True)
class LinearSVM(Classifier):
    """A linear SVM, one group against the rest (LIBLINEAR). The paper's LIBSVM compares pairs."""

    cost: float = 1.0  # C

    def __post_init__(self) -> None:
        check_range("cost", self.cost, least=1e-9)

    def _fit(self, contexts: Counts, groups: Ids, jobs: int | None) -> Classify:
        model = require("sklearn.svm", "sklearn").LinearSVC(C=self.cost, dual=True, random_state=0)
        if not groups.any() or not contexts.nnz:
            return lambda queries: np.zeros((queries.shape[0], groups.max() + 1))
        if (groups.max() + 1) * contexts.shape[1] > _LARGEST_SVM:
            raise UsageError(
                f"an SVM for {groups.max() + 1:,} groups and {contexts.shape[1]:,} terms is past "
                f"the limit of {_LARGEST_SVM:,} weights; use the method 'paper' or 'centroid'"
            )
        contexts = contexts.copy()
        contexts.indices = contexts.indices.astype(np.int32)  # all that LIBLINEAR takes
        contexts.indptr = contexts.indptr.astype(np.int32)
        model.fit(contexts, groups)
        sides = np.array([-1, 1]) if groups.max() == 1 else 1  # two groups share one hyperplane
        return lambda queries: (queries @ model.coef_.T + model.intercept_) * sides


@dataclass(frozen=True, kw_only=True)
class Centroid(Classifier):
    """A group scores the query's product with its mean context at length 1: the cosine."""

    def _fit(self, contexts: Counts, groups: Ids, jobs: int | None) -> Classify:
        from scipy import sparse

        from glossator.text.matrices import unit_rows

        members = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
        centroids = unit_rows(members @ contexts).T.tocsr()
        return lambda queries: (queries @ centroids).toarray()


def _no_scores(queries: Counts) -> Scores:
    return np.zeros((queries.shape[0], 0))


def _by_group(
    solve: Callable[[Counts], Solution], rule: np.ufunc, groups: Ids, queries: Counts
) -> Scores:
    solution = solve(queries)
    if not solution.converged.all():
        warnings.warn("the solver did not converge, so some scores are rough", stacklevel=1)
    order = groups.argsort(kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    scores: Scores = rule.reduceat(solution.weights.take(order, axis=1), starts, axis=1)
    return scores


CLASSIFIERS: dict[str, type[Classifier]] = {
    "paper": GroupLassoSum,
    "lasso": LassoLargest,
    "lasso-sum": LassoSum,
    "least-squares": LeastSquaresLargest,
    "svm": LinearSVM,
    "centroid": Centroid,
}
