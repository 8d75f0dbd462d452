"""How near cross-validation comes to the true loss of the model fitted to all cases."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import TypeVar

import numpy as np

from kfoldbn.study.replicates import design
from kfoldbn.study.summaries.monte_carlo import Measure, mean, rms, variance
from kfoldbn.study.summaries.sample import Rows, Sample

Key = TypeVar("Key")
_PROTOCOLS = (design.FIXED_CUTS, design.CUT_FIRST)
_METRICS = ("error", "log_loss")
_TIED = 2  # standard errors of the paired difference


def _against_best(rmses: Mapping[Key, Measure]) -> Iterator[tuple[Key, dict[str, object]]]:
    """Each RMSE, its excess over the least, and whether the two cannot be told apart."""
    best = min(rmses.values(), key=lambda rmse: rmse.value)
    for key, rmse in rmses.items():
        excess = rmse - best
        tied = bool(excess.value <= _TIED * excess.se + 1e-12)
        yield key, {**rmse.columns("rmse"), **excess.columns("excess"), "tied_with_best": tied}


def _curves(sample: Sample) -> Iterator[tuple[str, str, int, dict[str, Measure]]]:
    """For each protocol, metric and number of repeats, the RMSE of each k."""
    for protocol, metric in product(_PROTOCOLS, _METRICS):
        most = sample.repeats if metric == "error" else min(sample.repeats, design.LOG_LOSS_REPEATS)
        for repeats in design.tabulated_repeats(most):
            rmses = {
                label: rms(sample.miss(protocol, metric, label, repeats))
                for label in sample.labels(protocol)
            }
            yield protocol, metric, repeats, rmses


def true_losses(sample: Sample) -> Rows:
    for protocol, metric in product(_PROTOCOLS, _METRICS):
        truth, noise = sample[protocol, metric, "true"], sample[protocol, metric, "noise"]
        yield {
            "protocol": protocol,
            "metric": metric,
            "replicates": len(truth),
            **mean(truth).columns("mean"),
            **variance(truth).root().columns("sd"),
            "noise_in_each": rms(noise).value,
            "noise_in_mean": abs(noise.mean()),
        }


def cv_accuracy(sample: Sample) -> Rows:
    for protocol, metric, repeats, rmses in _curves(sample):
        for label, compared in _against_best(rmses):
            miss = sample.miss(protocol, metric, label, repeats)
            yield {
                "protocol": protocol,
                "metric": metric,
                "repeats": repeats,
                **sample.k(label),
                "estimate": sample[protocol, metric, label, repeats].mean(),
                **mean(miss).columns("bias"),
                **variance(miss).root().columns("sd"),
                **compared,
            }


def best_k(sample: Sample) -> Rows:
    for protocol, metric, repeats, rmses in _curves(sample):
        best = min(rmses, key=lambda label: rmses[label].value)
        tied = [label for label, compared in _against_best(rmses) if compared["tied_with_best"]]
        yield {
            "protocol": protocol,
            "metric": metric,
            "repeats": repeats,
            **sample.k(best),
            **rmses[best].columns("rmse"),
            "tied_with_best": " ".join(tied),
        }


def variance_split(sample: Sample) -> Rows:
    """The variance of one repeat's error: between data sets, and between partitions of one."""
    for protocol in _PROTOCOLS:
        for label in sample.labels(protocol):
            variances = sample[protocol, "error", label, "variance"]
            partition, left = mean(variances), mean(variances / sample.repeats)
            estimate = variance(sample[protocol, "error", label, sample.repeats]) - left
            miss = variance(sample.miss(protocol, "error", label, sample.repeats)) - left
            total = max(miss.value, 0) + partition.value
            yield {
                "protocol": protocol,
                **sample.k(label),
                **partition.root().columns("partition_sd"),
                **estimate.root().columns("data_set_sd"),
                **miss.root().columns("data_set_sd_about_truth"),
                "partition_share": partition.value / total if total else np.nan,
            }


def fit_budget(sample: Sample) -> Rows:
    """More folds or more repeats, for the same number of fits?"""
    for protocol, fits in product(_PROTOCOLS, design.BUDGETS):
        rmses = {
            label: rms(sample.miss(protocol, "error", label, fits // k))
            for label, k in sample.folds.items()
            if k < sample.n and fits % k == 0 and (protocol, "error", label, fits // k) in sample
        }
        for label, compared in _against_best(rmses) if rmses else ():
            repeats = fits // sample.folds[label]
            yield {
                "protocol": protocol,
                "fits": fits,
                **sample.k(label),
                "repeats": repeats,
            } | compared
