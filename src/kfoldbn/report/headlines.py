"""The scores that the terminal summary and the page both lead with."""

from math import inf
from typing import NamedTuple

import pandas as pd

from kfoldbn.validate.intervals.spread import judged


class Headline(NamedTuple):
    label: str
    baseline: str | float | None  # a metric's name, or a constant


HEADLINES = {
    "error": Headline("Error", "baseline_error"),
    "brier": Headline("Brier score", "baseline_brier"),
    "target_log_loss": Headline("Log-loss of the target", "baseline_target_log_loss"),
    "auc": Headline("AUC", 0.5),
    "training_error": Headline("Training error", None),
}
FURTHER = {
    "balanced_accuracy": Headline("Balanced accuracy", None),
    "mcc": Headline("MCC", 0.0),
    "kappa": Headline("Kappa", 0.0),
    "precision": Headline("Precision", None),
    "f_beta": Headline("F-beta", None),
    "pr_auc": Headline("Average precision", None),
    "rmse": Headline("RMSE of the posterior mean", "baseline_rmse"),
    "skill": Headline("Skill of the posterior mean", 0.0),
}


def against_baseline(intervals: pd.DataFrame, metric: str) -> str:
    """The verdict is "better" or "worse" only if the interval of the difference leaves out 0."""
    low, high = intervals["difference_low"][metric], intervals["difference_high"][metric]
    if intervals["difference"][metric] == inf:  # a loss has no interval then
        return "worse"
    return judged(metric, low, high)
