"""The step that times whole runs which fit the network afresh in each fold, as the paper's do."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from kfoldbn.network.dag import Network
from kfoldbn.study.files import read_states, write_csv
from kfoldbn.study.refit import refitted
from kfoldbn.study.scoring import paper_protocol
from kfoldbn.validate.engine import Engine
from kfoldbn.validate.metrics import work_for
from kfoldbn.validate.problem import Problem
from kfoldbn.validate.splits import Splitter, k_fold, other_folds

# The most folds of a run that is timed. Our own refitting is also timed at the largest k.
_BY_PGMPY, _BY_US = 50, 500


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def refit_and_score(problem: Problem, splitter: Splitter, metric: str) -> float:
    """One repeat. With its training rows spelled out, the engine cannot subtract."""
    spelled_out = replace(splitter, training=partial(other_folds, splitter.partition()))
    return float(Engine(problem, work_for([metric])).scores(spelled_out, 1, [metric]).item())


def time_runs(
    states: Sequence[Path],
    cuts: Sequence[Path],
    variant: str,
    model: Mapping[str, str],
    folds: Mapping[int, Mapping[str, int]],
    seed: int,
    timings: Path,
) -> None:
    """Write the CPU time of one whole repeat of each cell."""
    network, target, rows = Network.from_model_string(model["network"]), model["target"], []
    for data, (n, counts) in zip(map(read_states, states, cuts), folds.items(), strict=True):
        problem = paper_protocol(data, network, target, 2, repeats=1).problem
        ours, pgmpy = partial(refit_and_score, problem), partial(refitted, data, network, target)
        # What is loaded on first use is no part of a timing.
        ours(two := k_fold(n, 2, seed), "error")
        pgmpy(two.partition())
        for label, k in counts.items():
            if k > _BY_US and k < max(counts.values()):
                continue
            splitter = k_fold(n, k, seed)
            error, loss = (_seconds(ours, splitter, metric) for metric in ("error", "log_loss"))
            theirs = _seconds(pgmpy, splitter.partition()) if k <= _BY_PGMPY else np.nan
            rows.append((variant, n, k, label, error, loss, theirs))
    times = ["error_seconds", "log_loss_seconds", "pgmpy_seconds"]
    write_csv(pd.DataFrame(rows, columns=["variant", "n", "k", "k_label", *times]), timings, "%.3g")
