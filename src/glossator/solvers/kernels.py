"""The group lasso's inner loops. Each works on a cache line of queries at once, one to a lane.

The dictionary comes as `starts` (the first row of each group) and the CSR arrays `bounds`, `terms`
and `values`. Arrays typed `Lines` come from `zero_lanes`.
"""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray

from glossator.jit import kernel
from glossator.solvers.lanes import any_above, load, spread, sqrt, store, where_above

Array = NDArray[Any]
Lines = NDArray[Any]

# The rows of `state`, which holds one number of each kind for each lane.
PENALTY, MOMENTUM, RISE, DUAL_NORM, NORM, ALIGNMENT, SQUARES = STATE_ROWS = range(7)

_MOST_POWER_STEPS = 12
_SETTLED = 1.02  # an eigenvalue's estimate that grows by less than this is final


@kernel(inline="always")
def _larger(first: Any, second: Any) -> Any:
    """In each lane; the second where the first is NaN."""
    return where_above(first, second, first, second)


@kernel(inline="always")
def _dot(bounds: Array, terms: Array, values: Array, row: int, vector: Lines) -> Any:
    total = spread(0, vector)
    for entry in range(bounds[row], bounds[row + 1]):
        total += spread(values[entry], vector) * load(vector, terms[entry])
    return total


@kernel(inline="always")
def _add(bounds: Array, terms: Array, values: Array, row: int, times: Any, vector: Lines) -> None:
    for entry in range(bounds[row], bounds[row + 1]):
        term = terms[entry]
        store(vector, term, load(vector, term) + spread(values[entry], vector) * times)


@kernel(inline="always")
def _power_step(
    bounds: Array, terms: Array, values: Array, first: int, end: int, vectors: Lines, blank: Lines
) -> Any:
    """Replace v by Gv/‖Gv‖, for the Gram matrix G of the rows `first:end`, and give ‖Gv‖."""
    for row in range(first, end):
        _add(bounds, terms, values, row, load(vectors, row - first), blank)
    squares = spread(1e-36, blank)
    for row in range(first, end):
        product = _dot(bounds, terms, values, row, blank)
        store(vectors, row - first, product)
        squares += product * product
    length = sqrt(squares)
    for row in range(end - first):
        store(vectors, row, load(vectors, row) / length)
    for entry in range(bounds[first], bounds[end]):
        store(blank, terms[entry], spread(0, blank))
    return length


@kernel()
def curvatures(
    starts: Array, bounds: Array, terms: Array, values: Array, guesses: Lines, vectors: Lines,
    blank: Lines, growth: Lines,
) -> None:  # fmt: skip
    """Estimate each group's largest eigenvalue in `growth`, from another guess in each lane."""
    for group in range(len(starts) - 1):
        first, end = starts[group], starts[group + 1]
        squares = spread(1e-36, blank)
        for row in range(end - first):
            squares += load(guesses, row) * load(guesses, row)
        for row in range(end - first):
            store(vectors, row, load(guesses, row) / sqrt(squares))
        last = 0.0
        for _ in range(_MOST_POWER_STEPS):
            store(growth, group, _power_step(bounds, terms, values, first, end, vectors, blank))
            if growth[group].max() < _SETTLED * last:
                break
            last = growth[group].max()


@kernel()
def largest_pulls(
    starts: Array, bounds: Array, terms: Array, values: Array, group_weights: Array,
    queries: Lines, most: Lines,
) -> None:  # fmt: skip
    """Put λ_max = max_g ‖D_g x‖ / w_g in the first row of `most`."""
    largest = spread(0, queries)
    for group in range(len(starts) - 1):
        squares = spread(0, queries)
        for row in range(starts[group], starts[group + 1]):
            pull = _dot(bounds, terms, values, row, queries)
            squares += pull * pull
        largest = _larger(sqrt(squares) / spread(group_weights[group], queries), largest)
    store(most, 0, largest)


@kernel(inline="always")
def _coast(residual: Lines, last_residual: Lines, momentum: Any) -> None:
    for term in range(len(residual)):
        now = load(residual, term)
        store(residual, term, now + momentum * (now - load(last_residual, term)))
        store(last_residual, term, now)


@kernel(inline="always")
def _rise_in_loss(residual: Lines, last_residual: Lines) -> Any:
    rise = spread(0, residual)
    for term in range(len(residual)):
        now, last = load(residual, term), load(last_residual, term)
        rise += (now - last) * (now + last)
    return rise * spread(0.5, residual)


@kernel()
def sweep(
    starts: Array, bounds: Array, terms: Array, values: Array, group_weights: Array, steps: Array,
    order: Array, is_moving: Array, may_wake: bool, weights: Lines, last_weights: Lines,
    residual: Lines, last_residual: Lines, scratch: Lines, state: Lines,
) -> None:  # fmt: skip
    """Coast on by the momentum, then take a proximal gradient step in each group, in `order`.

    A group at rest at zero stays there unless `may_wake`. That holds lane by lane, so that no
    query's path depends on its neighbours. `is_moving` marks the groups that move in any lane.
    The objective's rise is summed from differences: float32 could not tell the two totals apart.
    """
    zero, one, waking = spread(0, weights), spread(1, weights), spread(may_wake, weights)
    momentum, rise = load(state, MOMENTUM), zero
    _coast(residual, last_residual, momentum)
    for group in order:
        if not (may_wake or is_moving[group]):
            continue
        first, end = starts[group], starts[group + 1]
        step, squares, last_squares, motion = spread(steps[group], weights), zero, zero, zero
        for row in range(first, end):
            now = load(weights, row)
            coasted = now + momentum * (now - load(last_weights, row))
            stepped = coasted + step * _dot(bounds, terms, values, row, residual)
            store(last_weights, row, now)
            store(weights, row, coasted)
            store(scratch, row - first, stepped)
            squares += stepped * stepped
            last_squares += now * now
            motion += now * now + coasted * coasted
        penalty = spread(group_weights[group], weights) * load(state, PENALTY)
        shrink = _larger(one - step * penalty / sqrt(squares), zero)
        shrink = where_above(motion + waking, zero, shrink, zero)
        is_moving[group] = any_above(motion + shrink, zero)
        if is_moving[group]:
            growth = zero
            for row in range(first, end):
                new, last = shrink * load(scratch, row - first), load(last_weights, row)
                _add(bounds, terms, values, row, load(weights, row) - new, residual)
                store(weights, row, new)
                growth += (new - last) * (new + last)
            lengths = shrink * sqrt(squares) + sqrt(last_squares)
            rise += where_above(lengths, zero, penalty * growth / lengths, zero)
    store(state, RISE, rise + _rise_in_loss(residual, last_residual))


@kernel()
def measure(
    starts: Array, bounds: Array, terms: Array, values: Array, group_weights: Array,
    is_moving: Array, queries: Lines, weights: Lines, residual: Lines, last_residual: Lines,
    state: Lines,
) -> None:  # fmt: skip
    """Put the parts of the duality gap in `state`.

    The residual is first computed afresh, so that rounding errors neither add up nor hide a gap.
    """
    zero = spread(0, weights)
    for term in range(len(residual)):
        store(last_residual, term, load(last_residual, term) - load(residual, term))
        store(residual, term, load(queries, term))
    for group in range(len(starts) - 1):
        if is_moving[group]:
            for row in range(starts[group], starts[group + 1]):
                _add(bounds, terms, values, row, zero - load(weights, row), residual)
    squares = dual_norm = norm = alignment = zero
    for term in range(len(residual)):
        now = load(residual, term)
        store(last_residual, term, load(last_residual, term) + now)
        squares += now * now
    for group in range(len(starts) - 1):
        pulls = sizes = products = zero
        for row in range(starts[group], starts[group + 1]):
            pull, weight = _dot(bounds, terms, values, row, residual), load(weights, row)
            pulls += pull * pull
            sizes += weight * weight
            products += pull * weight
        group_weight = spread(group_weights[group], weights)
        dual_norm = _larger(sqrt(pulls) / group_weight, dual_norm)
        norm += sqrt(sizes) * group_weight
        alignment += products
    store(state, SQUARES, squares)
    store(state, DUAL_NORM, dual_norm)
    store(state, NORM, norm)
    store(state, ALIGNMENT, alignment)
