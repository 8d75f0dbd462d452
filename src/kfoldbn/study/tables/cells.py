"""Summaries over the repeats of each cell: a variant, a sample size and a k."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

CELL = ["variant", "n", "k", "k_label"]


def error_table(scores: pd.DataFrame) -> pd.DataFrame:
    """`sd` and `se` are the noise of the partition, on one data set."""
    cells = scores.groupby(CELL, sort=False)
    errors = cells["error"].agg(repeats="size", mean="mean", sd="std", se="sem")
    others = cells[["fold_sd", "unseen_share", "error_seen", "baseline_error"]].mean()
    return pd.concat([errors, others], axis=1).reset_index()


def fold_variance_table(errors: pd.DataFrame) -> pd.DataFrame:
    """The SD among a repeat's folds, beside what folds of that size would show by chance alone."""
    variance = errors["mean"] * (1 - errors["mean"]) * errors["k"] / errors["n"]
    return errors[[*CELL, "fold_sd"]].assign(binomial_sd=np.sqrt(variance))


def log_loss_table(scores: pd.DataFrame) -> pd.DataFrame:
    cells = scores.assign(infinite=np.isinf(scores["log_loss"])).groupby(CELL, sort=False)
    return cells.agg(
        mle_mean=("log_loss", "mean"),
        mle_infinite_repeats=("infinite", "sum"),
        zero_share=("zero_share", "mean"),
        finite_mean=("log_loss_finite", "mean"),
        finite_sd=("log_loss_finite", "std"),
        bdeu_mean=("log_loss_bdeu", "mean"),
        bdeu_sd=("log_loss_bdeu", "std"),
    ).reset_index()


def confusion_table(confusion: pd.DataFrame) -> pd.DataFrame:
    """The mean number of cases, with a row for each true state and a column for each predicted."""
    means = confusion.groupby([*CELL, "true", "predicted"], sort=False)["cases"].mean()
    wide = means.unstack("predicted").add_prefix("predicted_").reset_index()
    return confusion[[*CELL, "true"]].drop_duplicates().merge(wide)


def optimal_k_table(errors: pd.DataFrame, tolerances: Sequence[float]) -> pd.DataFrame:
    """The least k from which the next k lowers the mean error by less than the tolerance.

    Where the error never levels out, it is the largest k.
    """
    rows = []
    for (variant, n), curve in errors.sort_values("k").groupby(["variant", "n"]):
        falls = -np.diff(curve["mean"]).round(12)
        for tolerance in tolerances:
            level = np.flatnonzero(falls < tolerance)
            at = curve.iloc[level[0] if len(level) else -1]
            rows.append((variant, n, tolerance, at["k"], at["k_label"], bool(len(level))))
    columns = ["variant", "n", "tolerance", "k_op", "k_label", "levels_out"]
    return errors[["variant", "n"]].drop_duplicates().merge(pd.DataFrame(rows, columns=columns))
