"""Cross-validation's mean over all possible partitions, in closed form."""

from collections.abc import Iterable, Mapping

import numpy as np

from kfoldbn import limits
from kfoldbn.arrays import Flags
from kfoldbn.data.dataset import Dataset
from kfoldbn.data.per_row import PerRow
from kfoldbn.errors import InputError, listing
from kfoldbn.io.networks import read_network
from kfoldbn.network.tables import table_rows
from kfoldbn.validate.hypergeometric import chances_right, mean_logs
from kfoldbn.validate.prepare import prepare_each
from kfoldbn.validate.problem import Problem
from kfoldbn.validate.settings import Settings
from kfoldbn.validate.splits import checked_folds

_FIX = "Use cross_validate, with many repeats."


def expected_error(
    data: object,
    network: object,
    target: str,
    k: int | str = 10,
    *,
    states: Mapping[str, object] | None = None,
    counts: PerRow | None = None,
) -> float:
    """The k-fold error of predicting the target from its parents, averaged over all partitions.

    It is what `cross_validate(evidence="parents")` tends to as repeats are added, under either
    estimator. The parents must have fixed states, and a value wherever the target has one.

    >>> import pandas as pd
    >>> data = pd.DataFrame({"rain": list("yyynnn"), "wet": list("yyynny")})
    >>> round(expected_error(data, "[rain][wet|rain]", target="wet", k=3), 3)
    0.333
    """
    settings = Settings(states=states, counts=counts, em=False)
    return exact_error(prepare_each(data, read_network(network), [target], settings)[0], k)


def expected_log_loss(
    data: object,
    network: object,
    k: int | str = 10,
    *,
    iss: float = 1,
    states: Mapping[str, object] | None = None,
    counts: PerRow | None = None,
) -> float:
    """The k-fold `log_loss` under BDeu, averaged over all partitions of complete cases."""
    if iss == "auto":  # type: ignore[comparison-overlap]
        raise InputError(f"The expected log-loss has no closed form under iss='auto'. {_FIX}")
    settings = Settings(iss=iss, states=states, counts=counts, em=False)
    return exact_log_loss(prepare_each(data, read_network(network), [], settings)[0], k)


def _fold_sizes(n: int, k: int | str) -> list[tuple[int, float]]:
    """Each size of fold, and the chance that a case is in a fold of that size."""
    folds = checked_folds(n, k)
    size, larger = divmod(n, folds)
    return [
        (m, m * count / n) for m, count in ((size, folds - larger), (size + 1, larger)) if count
    ]


def _obstacle(cases: Dataset, nodes: Iterable[str], rows: Flags | slice) -> str | None:
    nodes = list(nodes)
    if not cases.whole:
        return f"the cases have fractional weights. {_FIX}"
    if uncut := [node for node in nodes if node in cases.measurements]:
        return f"{listing(uncut)} would be cut anew in each fold. Give cut points in `states`."
    if gappy := [node for node in nodes if (cases.column(node)[rows] < 0).any()]:
        return f"values of {listing(gappy)} are missing. {_FIX}"
    return None


def error_obstacle(problem: Problem) -> str | None:
    """Why the error from the parents has no closed form here, if it has none."""
    target = problem.asked.target
    family = (*problem.fits.structure()[target], target)
    if problem.source.weighted or problem.splitting.copies:
        return f"rows are held out whole. {_FIX}"
    return _obstacle(problem.dataset, family, problem.truth >= 0)


def exact_error(problem: Problem, k: int | str) -> float:
    if obstacle := error_obstacle(problem):
        raise InputError(f"The expected error has no closed form here: {obstacle}")
    cases, target = problem.dataset, problem.dataset.number(problem.asked.target)
    tables, _ = problem.learner.estimator.count(problem.graph, cases, np.array([target]))
    counts = table_rows(tables, target)[1].astype(np.int64)
    row, state = counts.nonzero()
    states = counts.shape[1]
    limits.check("terms in the expected error", len(row) * states**2, limits.EXPECTATION_WORK, _FIX)
    # A case's own state first, less itself; the order of its rivals does not matter.
    rivals = np.sort(np.where(np.arange(states) == state[:, None], -1, counts[row]), axis=1)
    rivals[:, 0] = counts[row, state] - 1
    rows, repeated = np.unique(rivals, axis=0, return_counts=True)
    shares = repeated * (rows[:, 0] + 1) / counts.sum()
    nodes, weights = np.polynomial.legendre.leggauss((states + 1) // 2)
    n = int(cases.weights.sum())
    right = sum(
        chance * shares @ chances_right(rows, n - 1, size - 1, (nodes + 1) / 2, weights / 2)
        for size, chance in _fold_sizes(n, k)
    )
    return float(np.clip(1 - right, 0, 1))


def exact_log_loss(problem: Problem, k: int | str) -> float:
    cases = problem.dataset
    if obstacle := _obstacle(cases, cases.names, slice(None)):
        raise InputError(f"The expected log-loss has no closed form here: {obstacle}")
    tables = problem.learner.fit(cases).counts
    cells = np.flatnonzero(tables.counts)
    node = tables.layout["end"].searchsorted(cells, side="right")
    is_total, counts = tables.total_of[cells] == cells, tables.counts[cells].astype(np.int64)
    priors = tables.priors[node] * np.where(is_total, tables.layout["size"][node], 1)
    n = int(cases.weights.sum())
    shares = np.where(is_total, counts, -counts) / n
    return float(
        sum(
            chance * shares @ mean_logs(counts - 1, priors, n - 1, size - 1)
            for size, chance in _fold_sizes(n, k)
        )
    )
