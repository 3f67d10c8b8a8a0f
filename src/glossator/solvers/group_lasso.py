"""The group lasso and the lasso, for many queries against one dictionary."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from threading import Event

import numba
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from glossator.errors import UsageError
from glossator.solvers.arrays import (
    Floats,
    Matrix,
    Solution,
    checked_matrix,
    checked_positive,
    split_lengths,
)
from glossator.solvers.descent import Blocks, Descent, Query

_DEFAULT_RATIO = 0.05
_FINEST_SINGLE_TOL = 5e-5  # below this, float32's rounding would show in the gap
_QUERIES_PER_THREAD = 16  # fewer would leave lanes empty


class GroupLasso:
    """Minimises ½‖x − Dᵀa‖² + λ Σ_g w_g ‖a_g‖ over a, for each query x (Yuan & Lin 2006).

    The dictionary D has a row for each context. `groups` numbers each row's group from 0, in any
    order, and `group_weights[g]` is w_g, 1 by default. A number may go unused.
    """

    def __init__(
        self, dictionary: Matrix, groups: ArrayLike, group_weights: ArrayLike | None = None
    ) -> None:
        rows = checked_matrix("dictionary", dictionary)
        self._height, self._width = rows.shape
        numbers = _checked_groups(groups, self._height)
        used, sizes = np.unique(numbers, return_counts=True)
        self._group_weights = _checked_group_weights(group_weights, used)
        self._order = numbers.argsort(kind="stable")
        self._places = self._order.argsort()
        if (np.diff(numbers) < 0).any():
            rows = rows[self._order]
        # Terms that no row has are merged into one last column, and the largest entry becomes 1.
        is_known = np.zeros(self._width, bool)
        is_known[rows.indices] = True
        self._unknown = int(is_known.sum())
        self._columns = np.where(is_known, is_known.cumsum() - 1, self._unknown).astype(np.int32)
        self._scale = max(rows.data.max(), -rows.data.min()) if rows.nnz else 1.0
        rows.data /= self._scale
        self._blocks = Blocks.of(self._renumbered(rows), sizes, self._group_weights)
        self._coarse_blocks = self._blocks.astype(np.float32)

    def solve(
        self,
        queries: Matrix,
        *,
        ratio: float | None = None,
        penalty: float | None = None,
        tol: float = 1e-4,
        max_sweeps: int = 10_000,
        jobs: int | None = None,
    ) -> Solution:
        """The weights for each row of `queries`.

        λ is `penalty`, or else `ratio` (0.05 by default) times the query's λ_max, the least λ that
        makes every weight zero. A query ends when its duality gap is at most `tol` times ½‖x‖², or
        else unconverged after about `max_sweeps`. `jobs` threads share the work: by default one a
        core, or NUMBA_NUM_THREADS. A query's weights depend neither on that nor on other queries.
        """
        if ratio is not None and penalty is not None:
            raise UsageError("give λ either as ratio or as penalty, not as both")
        for name, value in {"ratio": ratio, "penalty": penalty, "jobs": jobs}.items():
            checked_positive(name, 1 if value is None else value)
        checked_positive("max_sweeps", max_sweeps)
        is_coarse = checked_positive("tol", tol) >= _FINEST_SINGLE_TOL
        blocks = self._coarse_blocks if is_coarse else self._blocks
        units, lengths = self._unit_queries(queries)
        most = self._blocks.largest_penalties(units)
        if penalty is None:
            penalties = most * (ratio or _DEFAULT_RATIO)
        else:
            penalties = penalty / lengths / self._scale
        weights, gaps = np.zeros((len(lengths), self._height)), np.zeros(len(lengths))

        def work(share: Iterator[Query], stop: Event) -> None:
            for number, found, gap in Descent(blocks, len(pending)).solve(
                share, tol, max_sweeps, stop
            ):
                weights[number], gaps[number] = found[self._places], gap
                weights[number] *= lengths[number] / self._scale

        pending = np.flatnonzero(penalties < most)  # zero is the others' exact answer
        jobs = jobs or numba.config.NUMBA_NUM_THREADS
        threads = min(jobs, -(-len(pending) // _QUERIES_PER_THREAD))
        _in_threads(work, [_each(units, penalties, pending[i::threads]) for i in range(threads)])
        return Solution(weights, gaps, gaps <= tol)

    def _unit_queries(self, queries: Matrix) -> tuple[sparse.csr_array, Floats]:
        units, lengths = split_lengths(checked_matrix("queries", queries, self._width))
        units = self._renumbered(units)
        if (is_unknown := units.indices == self._unknown).any():
            units.data[is_unknown] **= 2
            units.sum_duplicates()
            units.data[units.indices == self._unknown] **= 0.5
        return units, lengths

    def _renumbered(self, rows: sparse.csr_array) -> sparse.csr_array:
        shape = (rows.shape[0], self._unknown + 1)
        return sparse.csr_array((rows.data, self._columns.take(rows.indices), rows.indptr), shape)


class Lasso(GroupLasso):
    """Minimises ½‖x − Dᵀa‖² + λ‖a‖₁ (Tibshirani 1996): each row is a group of its own."""

    def __init__(self, dictionary: Matrix) -> None:
        rows = checked_matrix("dictionary", dictionary)
        super().__init__(rows, np.arange(rows.shape[0]))


def _checked_groups(groups: ArrayLike, height: int) -> NDArray[np.intp]:
    numbers = np.asarray(groups)
    if numbers.shape != (height,):
        raise UsageError(
            f"groups has shape {numbers.shape}; give one group for each of the dictionary's "
            f"{height} rows"
        )
    if height and (numbers.dtype.kind not in "iu" or numbers.min() < 0):
        raise UsageError(
            "groups must be integers from 0; np.unique(labels, return_inverse=True) numbers labels"
        )
    return numbers.astype(np.intp)


def _checked_group_weights(weights: ArrayLike | None, used: NDArray[np.intp]) -> Floats:
    if weights is None:
        return np.ones(len(used))
    given, needed = np.asarray(weights, float), used.max(initial=-1) + 1
    if given.ndim != 1 or len(given) < needed:
        raise UsageError(f"group_weights has shape {given.shape}; give one for each of {needed}")
    if not np.all((given[used] > 0) & np.isfinite(given[used])):
        raise UsageError("group_weights must be finite and above 0")
    return given[used]


def _each(rows: sparse.csr_array, penalties: Floats, numbers: NDArray[np.intp]) -> Iterator[Query]:
    for number in numbers:
        entries = slice(*rows.indptr[number : number + 2])
        yield Query(number, rows.indices[entries], rows.data[entries], penalties[number])


def _in_threads(
    work: Callable[[Iterator[Query], Event], None], shares: list[Iterator[Query]]
) -> None:
    """Threads that end with the call, unlike numba's, leave the process safe to fork."""
    stop = Event()
    if len(shares) == 1:
        work(shares[0], stop)
        return
    with ThreadPoolExecutor(max(len(shares), 1)) as pool:
        try:
            list(pool.map(work, shares, repeat(stop)))
        finally:
            stop.set()  # Ctrl-C should not wait for the remaining queries
