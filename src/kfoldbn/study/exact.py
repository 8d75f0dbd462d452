"""The step that takes the noise of the partition out of the paper's data sets."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from kfoldbn.streams import stream
from kfoldbn.study.files import read_csv, read_states, write_table
from kfoldbn.study.tables.cells import CELL, optimal_k_table
from kfoldbn.validate.expectation import exact_error, exact_log_loss
from kfoldbn.validate.passes import validate
from kfoldbn.validate.prepare import prepare
from kfoldbn.validate.problem import Problem
from kfoldbn.validate.settings import Settings

_RERUNS = 20  # of all the repeats, to see how often their noise picks another k
_PICK = ["variant", "n", "tolerance"]


def _rerun(problem: Problem, ks: list[int], seed: int, least: float) -> list[float]:
    """Mean errors on new shuffles, as far along k as the paper's rule would look."""
    means: list[float] = []
    for k in ks:
        run = validate(problem.varied(k=k, seed=seed))
        means.append(run.scores["error"].mean())
        if len(means) > 1 and round(means[-2] - means[-1], 12) < least:
            break
    return means


def expect(
    variants: Sequence[str],
    model: Mapping[str, str],
    folds: Mapping[int, Mapping[str, int]],
    repeats: int,
    seed: int,
    iss: float,
    tolerances: Sequence[float],
    states: Sequence[Path],
    cuts: Sequence[Path],
    errors: Path,
    expected_error: Path,
    expected_optimal_k: Path,
) -> None:
    """`states` and `cuts` have each variant's data sets in turn."""
    files, cells, picks = zip(states, cuts, strict=True), [], []
    for variant in variants:
        for n, counts in folds.items():
            data = read_states(*next(files))
            settings = Settings(
                iss=iss, evidence="parents", repeats=repeats, metrics=["error"], threads=1
            )
            problem = prepare(data, model["network"], model["target"], settings)
            own = [
                dict(zip(CELL, (variant, n, k, label), strict=True)) for label, k in counts.items()
            ]
            for cell, k in zip(own, counts.values(), strict=True):
                error, loss = exact_error(problem, k), exact_log_loss(problem, k)
                cells.append(cell | {"exact_error": error, "exact_log_loss_bdeu": loss})
            for rerun_seed in stream(seed, variant, n, "reruns").integers(2**63, size=_RERUNS):
                means = _rerun(problem, [*counts.values()], rerun_seed, min(tolerances))
                curve = pd.DataFrame(own[: len(means)]).assign(mean=means)
                picks.append(optimal_k_table(curve, tolerances))
    repeated = read_csv(errors)
    table = pd.DataFrame(cells).merge(repeated[[*CELL, "mean", "se"]])
    write_table(
        table.rename(columns={"mean": "repeated_error", "se": "repeated_se"}), expected_error
    )

    optimal = optimal_k_table(table.assign(mean=table["exact_error"]), tolerances)
    ours = optimal_k_table(repeated, tolerances)["k_op"]
    reruns = pd.concat(picks)[[*_PICK, "k_op"]].merge(optimal, on=_PICK, suffixes=("_rerun", ""))
    reruns["share_picking_another"] = np.not_equal(reruns["k_op_rerun"], reruns["k_op"])
    shares = reruns.groupby(_PICK)["share_picking_another"].mean().reset_index()
    write_table(
        optimal.assign(repeated_k_op=ours, reruns=_RERUNS).merge(shares), expected_optimal_k
    )
