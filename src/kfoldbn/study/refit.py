"""The step that refits a few folds with pgmpy, which must give our losses."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from pgmpy.models import DiscreteBayesianNetwork
from pgmpy.parameter_estimator import DiscreteMLE

from kfoldbn.arrays import Floats, Labels
from kfoldbn.network.dag import Network
from kfoldbn.simulate.copula import arcs_of
from kfoldbn.study.files import read_states, write_table
from kfoldbn.study.scoring import paper_protocol
from kfoldbn.validate.splits import k_fold

_CHECKED = ["error", "log_loss_finite", "zero_share"]


def _fit(network: Network, training: pd.DataFrame) -> DiscreteBayesianNetwork:
    model = DiscreteBayesianNetwork(arcs_of(network))
    model.add_nodes_from(network.nodes)
    states = {node: list(training[node].cat.categories) for node in network.nodes}
    model.fit(training, estimator=DiscreteMLE(state_names=states))
    return model


def _rows(model: DiscreteBayesianNetwork, node: str, cases: pd.DataFrame) -> Floats:
    """The row of a node's table that each case's parents select, as [case, state]."""
    table = model.get_cpds(node)
    parents = tuple(cases[parent].cat.codes.to_numpy() for parent in table.variables[1:])
    rows = np.moveaxis(table.values, 0, -1)[parents]
    return np.broadcast_to(rows, (len(cases), rows.shape[-1]))


def refitted(data: pd.DataFrame, network: Network, target: str, labels: Labels) -> list[float]:
    """The checked metrics from pgmpy's tables."""
    probability, wrong = np.empty(data.shape), np.empty(len(data))
    for fold in range(labels.max() + 1):
        held = labels == fold
        training, cases = data[~held], data[held]
        model = _fit(network, training)
        for column, node in enumerate(network.nodes):
            rows = _rows(model, node, cases)
            own = rows[np.arange(len(cases)), cases[node].cat.codes]
            probability[held, column] = own
            if node == target:
                top = rows.max(1) * (1 - 1e-9)
                wrong[held] = 1 - (own >= top) / (rows >= top[:, None]).sum(1)
    losses = -np.ma.log(probability)  # masks the zeros
    finite = losses.mean(0).filled(np.nan).sum()
    return [wrong.mean(), finite, (probability == 0).any(1).mean()]


def refit(
    states: Sequence[Path],
    cuts: Sequence[Path],
    variant: str,
    model: Mapping[str, str],
    folds: Mapping[int, Mapping[str, int]],
    seed: int,
    checked_folds: int,
    check: Path,
) -> None:
    """Write pgmpy's losses beside ours."""
    network, target = Network.from_model_string(model["network"]), model["target"]
    checked = []
    for data, (n, counts) in zip(map(read_states, states, cuts), folds.items(), strict=True):
        for label, k in counts.items():
            cell = {"variant": variant, "n": n, "k": k, "k_label": label}
            # The first folds of the first repeat, and one more that holds all the other cases.
            labels = np.minimum(k_fold(n, k, seed).partition(), checked_folds)
            theirs = refitted(data, network, target, labels)
            ours = paper_protocol(data, network, target, folds=labels, metrics=_CHECKED).scores
            for metric, value in zip(_CHECKED, theirs, strict=True):
                own = ours[metric].iloc[0]
                if not np.isclose(own, value, rtol=0, atol=1e-9, equal_nan=True):
                    raise RuntimeError(f"{metric} is {own}, but {value} by pgmpy, in {cell}.")
                checked.append(cell | {"metric": metric, "kfoldbn": own, "pgmpy": value})
    write_table(pd.DataFrame(checked), check, decimals=8)
