"""The step that cross-validates one of the paper's data sets at each k."""

import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from kfoldbn.study.files import read_states, write_csv
from kfoldbn.validate.cross_validation import cross_validate
from kfoldbn.validate.result import Result

_ERROR = ["error", "fold_sd", "unseen_share", "error_seen", "baseline_error"]
_LOG_LOSS = ["log_loss", "log_loss_finite", "zero_share"]

# The paper's protocol. One thread, so that CPU times compare with its own.
paper_protocol = partial(cross_validate, estimator="mle", evidence="parents", threads=1)


def _confusion(result: Result) -> pd.DataFrame:
    repeat, true, predicted = np.indices(result.confusion.shape).reshape(3, -1) + 1
    cases = result.confusion.ravel()
    return pd.DataFrame({"repeat": repeat, "true": true, "predicted": predicted, "cases": cases})


def score(
    states: Path,
    cuts: Path,
    model: Mapping[str, str],
    folds: Mapping[str, int],
    repeats: int,
    seed: int,
    iss: float,
    scores: Path,
    confusion: Path,
    timings: Path,
) -> None:
    """Write each repeat's scores and confusion matrix, and each cell's CPU time."""
    scored, confused, timed = {}, {}, []
    data = read_states(states, cuts)
    n, run = len(data), partial(paper_protocol, data, model["network"], model["target"], seed=seed)
    run(2, repeats=1, metrics=_ERROR + _LOG_LOSS)  # loading the kernels is no part of a timing
    for label, k in folds.items():
        start = time.process_time()
        error = run(k, repeats=repeats, metrics=_ERROR)
        middle = time.process_time()
        loss = run(k, repeats=repeats, metrics=_LOG_LOSS)
        timed.append((n, k, label, middle - start, time.process_time() - middle))
        bdeu = run(k, repeats=repeats, metrics=["log_loss"], estimator="bayes", iss=iss)
        frame = error.scores.join(loss.scores).assign(log_loss_bdeu=bdeu.scores["log_loss"])
        frame.index += 1
        scored[n, k, label], confused[n, k, label] = frame.reset_index(), _confusion(error)
    cell = ["n", "k", "k_label"]
    write_csv(pd.concat(scored, names=cell).reset_index(cell), scores)
    write_csv(pd.concat(confused, names=cell).reset_index(cell), confusion)
    write_csv(pd.DataFrame(timed, columns=[*cell, "error_seconds", "log_loss_seconds"]), timings)
