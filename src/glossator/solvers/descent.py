"""Accelerated block descent for the group lasso, on a cache line of queries at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from threading import Event

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from glossator.solvers import kernels
from glossator.solvers.arrays import Floats
from glossator.solvers.kernels import Array
from glossator.solvers.lanes import zero_lanes

_OVERSTEP = 1.3  # times 1/curvature; up to 4/3 is stable at any momentum
_MOMENTUM_LAG = 10  # after k sweeps the momentum is k / (k + this)
_FEWEST_FOR_LANES = 3  # queries; fewer are quicker one by one


@dataclass(frozen=True)
class Blocks:
    """A dictionary with each group's rows together, in the types that the kernels take."""

    starts: Array
    bounds: Array
    terms: Array
    values: Array
    group_weights: Array
    steps: Array
    orders: Array  # of the groups, for each sweep of a round
    width: int

    @classmethod
    def of(cls, rows: sparse.csr_array, sizes: Array, group_weights: Floats) -> Blocks:
        starts = np.concatenate([[0], sizes.cumsum()])
        # Unsigned indices spare the kernels numba's test for negative ones.
        bounds, terms = rows.indptr.astype(np.uint64), rows.indices.astype(np.uint32)
        guesses, vectors = (zero_lanes(sizes.max(initial=0), np.float32) for _ in range(2))
        random = np.random.default_rng(0)
        guesses[:] = random.random(guesses.shape, np.float32) - 0.4
        guesses[:, 0] = 1  # nearly the answer, where no entry is negative
        values = rows.data.astype(np.float32)
        blank, growth = zero_lanes(rows.shape[1], np.float32), zero_lanes(len(sizes), np.float32)
        kernels.curvatures(starts, bounds, terms, values, guesses, vectors, blank, growth)
        steps = _OVERSTEP / growth.max(axis=1)
        # The larger the dictionary, the less of it moves, and the dearer a look at all of it is.
        sweeps = int(np.clip(np.sqrt(rows.shape[0]) / 25, 10, 24))
        orders = np.array([random.permutation(len(sizes)) for _ in range(sweeps)])
        return cls(
            starts,
            bounds,
            terms,
            rows.data,
            group_weights.astype(float),
            steps.astype(float),
            orders,
            rows.shape[1],
        )

    def astype(self, dtype: DTypeLike) -> Blocks:
        return replace(
            self,
            values=self.values.astype(dtype, copy=False),
            group_weights=self.group_weights.astype(dtype),
            steps=self.steps.astype(dtype),
        )

    @property
    def arrays(self) -> tuple[Array, Array, Array, Array, Array]:
        return self.starts, self.bounds, self.terms, self.values, self.group_weights

    def zeros(self, rows: int, queries: int) -> Array:
        """With a column for each lane that so many queries get."""
        if queries < _FEWEST_FOR_LANES:
            return np.zeros((rows, 1), self.values.dtype)
        return zero_lanes(rows, self.values.dtype)

    def largest_penalties(self, queries: sparse.csr_array) -> Floats:
        """Each query's λ_max."""
        count, bounds = queries.shape[0], queries.indptr
        dense, most, found = self.zeros(self.width, count), self.zeros(1, count), np.zeros(count)
        for first in range(0, count, dense.shape[1]):
            end = min(first + dense.shape[1], count)
            entries = slice(bounds[first], bounds[end])
            places = (
                queries.indices[entries],
                np.arange(end - first).repeat(np.diff(bounds[first : end + 1])),
            )
            dense[places] = queries.data[entries]
            kernels.largest_pulls(*self.arrays, *_lines(dense, most))
            found[first:end], dense[places] = most[0, : end - first], 0
        return found


def _lines(*arrays: Array) -> list[Array]:
    """As the kernels take them: flat, if there is a single lane."""
    return [array.ravel() if array.shape[1] == 1 else array for array in arrays]


@dataclass(frozen=True)
class Query:
    number: int
    terms: Array
    values: Floats  # of length 1 together
    penalty: float


class Descent:
    """The working memory of one thread. A lane takes the next query as soon as its own is done."""

    def __init__(self, blocks: Blocks, queries: int) -> None:
        dtype, height = blocks.values.dtype, blocks.starts[-1]
        self._blocks = blocks
        self._weights, self._last_weights = (blocks.zeros(height, queries) for _ in range(2))
        self._queries, self._residual, self._last_residual = (
            blocks.zeros(blocks.width, queries) for _ in range(3)
        )
        self._scratch = blocks.zeros(np.diff(blocks.starts).max(), queries)
        self._state = blocks.zeros(len(kernels.STATE_ROWS), queries)
        self._state[kernels.PENALTY] = 1
        lanes = self._state.shape[1]
        self._sweeps = np.zeros(lanes, int)
        self._coasted = np.zeros(lanes, dtype)  # sweeps since the momentum last started from zero
        self._is_moving = np.zeros(len(blocks.steps), bool)

    def solve(
        self, queries: Iterator[Query], tol: float, max_sweeps: int, stop: Event
    ) -> Iterator[tuple[int, Array, float]]:
        """Each query's number, weights and gap as it ends. The weights last until the next one."""
        running: dict[int, Query] = {}
        for lane, first in zip(range(len(self._sweeps)), queries, strict=False):
            running[lane] = first
            self._start(lane, first)
        while running and not stop.is_set():
            gaps = self._round()
            for lane, query in list(running.items()):
                if gaps[lane] > tol and self._sweeps[lane] < max_sweeps:
                    continue
                yield query.number, self._weights[:, lane], gaps[lane]
                self._clear(lane)
                del running[lane]
                if following := next(queries, None):
                    running[lane] = following
                    self._start(lane, following)

    def _start(self, lane: int, query: Query) -> None:
        self._queries[query.terms, lane] = self._residual[query.terms, lane] = query.values
        self._state[kernels.PENALTY, lane] = query.penalty
        self._sweeps[lane] = 0

    def _clear(self, lane: int) -> None:
        self._weights[:, lane] = self._queries[:, lane] = self._residual[:, lane] = 0
        self._coasted[lane] = 0

    def _round(self) -> Array:
        """Sweep all groups once, then only those that move. Returns each lane's gap."""
        blocks, state = self._blocks, self._state
        residuals = self._residual, self._last_residual
        swept = _lines(self._weights, self._last_weights, *residuals, self._scratch, state)
        for number, order in enumerate(blocks.orders):
            state[kernels.MOMENTUM] = self._coasted / (self._coasted + _MOMENTUM_LAG)
            kernels.sweep(*blocks.arrays, blocks.steps, order, self._is_moving, number == 0, *swept)
            self._coasted += 1
            self._coasted[state[kernels.RISE] > 0] = 0
        self._sweeps += len(blocks.orders)
        measured = _lines(self._queries, self._weights, *residuals, state)
        kernels.measure(*blocks.arrays, self._is_moving, *measured)
        return _duality_gaps(state)


def _duality_gaps(state: Array) -> Array:
    """The gap at the residual scaled by s into the dual's feasible set, over ½‖x‖² = ½.

    gap = ½(1 − s)²‖r‖² + λ Σ w‖a‖ − s⟨a, Dr⟩
    """
    penalty = state[kernels.PENALTY]
    scale = penalty / np.maximum(penalty, state[kernels.DUAL_NORM])
    slack = penalty * state[kernels.NORM] - scale * state[kernels.ALIGNMENT]
    gaps: Array = np.maximum((1 - scale) ** 2 * state[kernels.SQUARES] + 2 * slack, 0)
    return gaps
