"""Times one of the group lasso's peers. Runs in the peer's own environment, without glossator.

python solver_peers.py PEER QUERIES FOLDER... prints the median seconds a query for each folder.
"""

import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from scipy import sparse

RATIO, GAP = 0.05, 1e-4


def adelie(columns, size):
    import adelie as library

    matrix = library.matrix.sparse(columns, method="naive")
    starts = np.arange(0, columns.shape[1], size)

    def solve(query, alpha, tol):
        state = library.grpnet(
            matrix,
            library.glm.gaussian(query),
            groups=starts,
            penalty=np.ones(len(starts)),
            lmda_path=np.array([alpha]),
            intercept=False,
            tol=tol,
            progress_bar=False,
            early_exit=False,
        )
        return state.betas[-1].toarray().ravel()

    return solve


def skglm(columns, size):
    from skglm import GroupLasso

    return _estimator(GroupLasso, columns, size)


def celer(columns, size):
    from celer import GroupLasso

    return _estimator(GroupLasso, columns, size)


def _estimator(kind, columns, size):
    def solve(query, alpha, tol):
        return kind(size, alpha, tol=tol, fit_intercept=False).fit(columns, query).coef_

    return solve


# Each peer's `tol` bounds something else. The search for the loosest that gives GAP starts here.
PEERS = {"adelie": (adelie, 1e-10), "skglm": (skglm, 1e-8), "celer": (celer, 1e-4)}


def group_norms(vector, size):
    return np.linalg.norm(vector.reshape(-1, size), axis=1)


def duality_gap(dictionary, size, query, weights):
    """As a fraction of the objective at zero, from the rescaled residual."""
    penalty = RATIO * group_norms(dictionary @ query, size).max()
    residual = query - dictionary.T @ weights
    dual = residual * min(1, penalty / group_norms(dictionary @ residual, size).max())
    primal = residual @ residual / 2 + penalty * group_norms(weights, size).sum()
    return (primal - dual @ query + dual @ dual / 2) / (query @ query / 2)


def measure(peer, folder, count):
    """Only the run that reaches the gap is timed, so the search costs a peer nothing."""
    dictionary, queries = (sparse.load_npz(folder / f"{name}.npz") for name in ("known", "tested"))
    size = dictionary.shape[0] // queries.shape[0]
    prepare, loosest = PEERS[peer]
    columns = sparse.csc_matrix(dictionary.T).sorted_indices()
    columns.indices, columns.indptr = columns.indices.astype("i4"), columns.indptr.astype("i4")
    solve, seconds = prepare(columns, size), []
    for query in queries[:count].toarray():
        alpha = RATIO * group_norms(dictionary @ query, size).max() / len(query)
        for tol in loosest / 4.0 ** np.arange(12):
            started = time.process_time()
            weights = solve(query, alpha, tol)
            spent = time.process_time() - started
            if duality_gap(dictionary, size, query, weights) <= GAP:
                break
        else:
            sys.exit(f"{peer} did not reach a gap of {GAP} on {folder.name}")
        seconds.append(spent)
    return float(np.median(seconds))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    peer, count, *folders = sys.argv[1:]
    measure(peer, Path(folders[0]), 1)  # compiles
    print(json.dumps([measure(peer, Path(folder), int(count)) for folder in folders]))
