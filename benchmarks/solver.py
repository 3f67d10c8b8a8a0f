"""The group lasso beside adelie, skglm and celer: one core, the same problems and duality gap."""

import json
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from scipy import sparse

from benchmarks import solver_peers
from benchmarks.measure import cpu_seconds, print_table, run_command, shared_data
from benchmarks.solver_peers import GAP, PEERS, RATIO, duality_gap
from glossator import read_all
from glossator.evaluate.paper.data import collect_contexts, term_counts
from glossator.evaluate.paper.recipe import FILTERS
from glossator.solvers import GroupLasso
from glossator.text.matrices import unit_rows

SIZES = [(100, 10), (100, 50), (500, 20), (1000, 10)]  # groups, and contexts in each
QUERIES, BATCH, BATCHES = 20, 100, 5
DEPTH, WIDTH = 51, 20


def main() -> None:
    groups = link_contexts()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, f"{count}x{size}") for count, size in SIZES]
        ours = [time_ours(groups[:n, : d + 1], f) for (n, d), f in zip(SIZES, folders, strict=True)]
        peers = [time_peer(peer, folders) for peer in PEERS]
    print(f"Milliseconds of processor time a query, with set-up: medians of {QUERIES} queries.\n")
    print_table(
        ["Groups × contexts", "glossator", *PEERS, "Best peer / glossator", "glossator, batched"],
        (
            [f"{count:,} × {size}", one, *theirs, min(theirs) / one, batched]
            for (count, size), (one, batched), *theirs in zip(SIZES, ours, *peers, strict=True)
        ),
    )


def link_contexts() -> np.ndarray:
    """Groups of real contexts. Too few articles have enough, so the commonest give several."""
    corpus = shared_data("words/articles/train.jsonl.xz")
    articles = collect_contexts(
        lambda: read_all(corpus),
        FILTERS["any"](),
        fewest=DEPTH,
        most=4 * DEPTH,
        width=WIDTH,
        seed=0,
    )
    groups = [a[end - DEPTH : end] for a in articles for end in range(DEPTH, len(a) + 1, DEPTH)]
    return np.random.default_rng(0).permutation(np.stack(groups))


def time_ours(dataset: np.ndarray, folder: Path) -> tuple[float, float]:
    """Each group's first context is a query. The problem is also saved for the peers."""
    rows, size = unit_rows(term_counts(dataset, WIDTH, rarest=5)), dataset.shape[1] - 1
    is_query = np.arange(rows.shape[0]) % (size + 1) == 0
    dictionary, queries = rows[~is_query], rows[is_query]
    folder.mkdir()
    for name, matrix in (("known", dictionary), ("tested", queries)):
        sparse.save_npz(folder / f"{name}.npz", matrix, compressed=False)

    def solve(batch: sparse.csr_array) -> np.ndarray:
        solver = GroupLasso(dictionary, np.arange(dictionary.shape[0]) // size)
        return solver.solve(batch, ratio=RATIO, tol=GAP, jobs=1).weights

    singles, batch = [queries[[row]] for row in range(QUERIES)], queries[:BATCH]
    for query in singles:
        assert duality_gap(dictionary, size, query.toarray()[0], solve(query)[0]) <= 1.05 * GAP
    solve(batch)  # compiles
    alone = median(cpu_seconds(partial(solve, query), 1) for query in singles)
    together = median(cpu_seconds(partial(solve, batch), 1) for _ in range(BATCHES))
    return 1000 * alone, 1000 * together / batch.shape[0]


def time_peer(peer: str, folders: list[Path]) -> list[float]:
    isolated = ["uv", "run", "-q", "--isolated", "--no-project", "--with", peer, "python"]
    usage = run_command(*isolated, solver_peers.__file__, peer, QUERIES, *folders)
    return [1000 * seconds for seconds in json.loads(usage.stdout)]
