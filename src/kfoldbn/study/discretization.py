"""Discretizing a whole data set before it is split, as the paper does; and by other means."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kfoldbn.arrays import Floats
from kfoldbn.data.intervals import Intervals
from kfoldbn.learn.discretize.discretization import Discretization
from kfoldbn.learn.discretize.frame import apply_cuts, fit_variables
from kfoldbn.study.files import write_csv, write_table


def fit_all(values: pd.DataFrame, how: Mapping[str, Any]) -> dict[str, Intervals]:
    """Every column's intervals, even with so few cases that it would pass for discrete."""
    method = Discretization(**how)
    variables = fit_variables(
        values, method, dict.fromkeys(values.columns, method.states), by_name=True
    )
    return {node: each.intervals for node, each in variables.items() if each.intervals}


def _changes(values: pd.DataFrame, codes: pd.DataFrame) -> Floats:
    """How far cutting moves the rank correlation of each pair of nodes."""
    change = (codes.corr("spearman") - values.corr("spearman")).abs().to_numpy()
    return np.asarray(change[np.triu_indices(len(change), 1)])


def _codes(values: pd.DataFrame, fitted: Mapping[str, Intervals]) -> pd.DataFrame:
    return pd.DataFrame(
        {node: own.cat.codes + 1 for node, own in apply_cuts(values, fitted).items()}
    )


def discretize(cases: Path, how: Mapping[str, Any], states: Path, cuts: Path) -> float:
    """Write each case's states, numbered from 1, and their intervals.

    Returns the largest change that this makes to a rank correlation.
    """
    values = pd.read_csv(cases)
    fitted = fit_all(values, how)
    write_csv(codes := _codes(values, fitted), states)
    intervals = [
        (len(values), node, state, *ends)
        for node, each in fitted.items()
        for state, ends in enumerate(pairwise(each.levels), 1)
    ]
    write_csv(pd.DataFrame(intervals, columns=["n", "node", "state", "above", "up_to"]), cuts)
    return float(pd.Series(_changes(values, codes)).max())


def compare_discretizers(cases: Sequence[Path], initial_states: int, discretizers: Path) -> None:
    """The paper's section 3.3: which method and how many states keep the rank correlations best."""
    rows = []
    for path in cases:
        values = pd.read_csv(path)
        for method, states in product(("hartemink", "quantile", "interval"), range(2, 6)):
            how = {
                "method": method,
                "states": states,
                "initial_states": max(initial_states, states),
            }
            changes = pd.Series(_changes(values, _codes(values, fit_all(values, how))))
            rows.append(
                (path.parent.name, len(values), method, states, *changes.agg(["max", "mean"]))
            )
    columns = ["variant", "n", "method", "states", "largest_change", "mean_change"]
    write_table(pd.DataFrame(rows, columns=columns), discretizers, decimals=4)
