"""A replicate's cross-validation estimates, beside the truth that they aim at."""

from collections.abc import Mapping

import numpy as np

from kfoldbn.arrays import Floats
from kfoldbn.data.dataset import Dataset
from kfoldbn.study.measures import Measures, column, true_values
from kfoldbn.study.replicates import design
from kfoldbn.study.replicates.data import Replicate
from kfoldbn.study.replicates.truth import true_losses
from kfoldbn.validate.engine import Engine
from kfoldbn.validate.metrics import work_for


def per_repeat(
    replicate: Replicate, cases: Dataset, metric: str, folds: Mapping[str, int], repeats: int
) -> dict[str, Floats]:
    engine = Engine(replicate.source.problem(cases), work_for([metric]))
    return {
        label: engine.scores(replicate.splitter(k), repeats, [metric])[:, 0]
        for label, k in folds.items()
    }


def truths(
    replicate: Replicate, protocol: str, cases: Dataset, fresh: dict[str, Floats]
) -> Measures:
    """The losses of the network fitted to all the cases, and the fresh sample's noise in them."""
    source = replicate.source
    return true_values(protocol, true_losses(source.learner.fit(cases), source.target, fresh))


def estimates(
    replicate: Replicate, protocol: str, cases: Dataset, folds: Mapping[str, int], repeats: int
) -> Measures:
    """For each k, the mean of the first few repeats and their variance."""
    errors = per_repeat(replicate, cases, "error", folds, repeats)
    losses = per_repeat(replicate, cases, "log_loss", folds, min(repeats, design.LOG_LOSS_REPEATS))
    for metric, curve in (("error", errors), ("log_loss", losses)):
        for label, values in curve.items():
            for count in design.kept_repeats(folds[label], len(values)):
                yield column(protocol, metric, label, count), values[:count].mean()
            variance = values.var(ddof=1) if len(values) > 1 else np.nan
            yield column(protocol, metric, label, "variance"), variance


def leaks(replicate: Replicate, cut_first: Dataset, folds: Mapping[str, int]) -> Measures:
    """On the first partition: the error when cut in each fold, and without the unseen cases."""
    for protocol, cases, metric in (
        (design.CUT_IN_FOLDS, replicate.uncut, "error"),
        (design.CUT_FIRST, cut_first, "error_seen"),
    ):
        for label, (value,) in per_repeat(replicate, cases, metric, folds, 1).items():
            yield column(protocol, metric, label, 1), value
