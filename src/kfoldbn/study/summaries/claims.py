"""The paper's claims, each with our figure and the verdict that follows from it."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from kfoldbn.study.replicates.design import CUT_FIRST, FEW_FOLDS, LEVEL_REPEATS
from kfoldbn.study.summaries.curves import EXPONENTIAL, HYPERBOLA

_COMPARISONS = {"<": operator.lt, ">": operator.gt}


class Finding(NamedTuple):
    """The claim holds if `value` `comparison` `bound`."""

    claim: str
    measure: str
    value: float
    comparison: str
    bound: float


def verdicts(findings: Iterable[Finding]) -> pd.DataFrame:
    rows = []
    for claim, measure, value, comparison, bound in findings:
        verdict = "holds" if _COMPARISONS[comparison](value, bound) else "does not hold"
        verdict = "not tested" if np.isnan(value) else verdict
        rows.append((claim, measure, value, f"{comparison} {bound:g}", verdict))
    return pd.DataFrame(rows, columns=["claim", "measure", "value", "holds_if", "verdict"])


def falls_with_n(bands: pd.DataFrame) -> Iterator[Finding]:
    curves = bands.sort_values("n").groupby(["variant", "k_label"])
    z = -curves["mean"].diff() / np.hypot(curves["mean_se"].shift(), bands["mean_se"])
    measure = "least fall from one n to the next at any variant and k, in SEs"
    yield Finding("Error falls with n", measure, z.min(), ">", 2)


def levels_out(bands: pd.DataFrame, tolerances: Sequence[float]) -> Iterator[Finding]:
    """By the paper's rule, on the mean over data sets."""
    sizes = sorted(bands["n"].unique())
    claims = [(f"Error levels out at k = 10 (n = {n})", n, 10) for n in sizes]
    for claim, n, k in [*claims, ("k = 5 suffices at n = 5000", 5000, 5)]:
        fall = bands.loc[(bands["n"] == n) & (bands["k"] == k), "fall"].max()
        for tolerance in tolerances:
            yield Finding(claim, "largest mean fall to the next k", fall, "<", tolerance)


def margins_matter(bands: pd.DataFrame, pools: Mapping[str, Sequence[str]]) -> Iterator[Finding]:
    """One-way analyses of variance between variants that differ in their margins alone."""
    tests, gaps = [], []
    middle = bands.loc[(bands["k"] - 10).abs().groupby([bands["variant"], bands["n"]]).idxmin()]
    for names in pools.values():
        for _, own in middle[middle["variant"].isin(names)].groupby("n") if len(names) > 1 else ():
            count = own["replicates"].iloc[0]
            ratio = count * own["mean"].var() / (own["sd"] ** 2).mean()
            tests.append(fdtrc(len(own) - 1, len(own) * (count - 1), ratio))
            gaps.append(np.ptp(own["mean"]))
    claim = "CoV matters in one cell"
    p = min(1, len(tests) * min(tests)) if tests else np.nan
    yield Finding(claim, "least p between margins at any D and n, Bonferroni", p, "<", 0.05)
    yield Finding(
        claim, "largest gap between their mean errors", max(gaps, default=np.nan), ">", 0.05
    )


def repeats_level_out(scores: pd.DataFrame, bands: pd.DataFrame) -> Iterator[Finding]:
    """A quantity has levelled out if all further repeats take less than a tenth off it."""
    few = scores[(scores["k"] <= FEW_FOLDS) & (scores["repeat"].max() > LEVEL_REPEATS)]
    every, some = (
        own.groupby(["variant", "n", "k"])["error"].sem()
        for own in (few, few[few["repeat"] <= LEVEL_REPEATS])
    )
    claim, measure = "SE levels out at 30 repeats", "with all repeats over that with 30"
    yield Finding(claim, f"median SE {measure}", float((every / some).median()), ">", 0.9)
    ratio = bands["rmse_over_30_repeats"].min()
    yield Finding(claim, f"least RMSE against the truth {measure}", ratio, ">", 0.9)


def exponential_curve(shapes: pd.DataFrame) -> Iterator[Finding]:
    claim = "The curve is an asymptotic exponential"
    for rivals, own in (
        ("of the shapes in Figure 2a", shapes[shapes["shape"] != HYPERBOLA]),
        (f"when {HYPERBOLA} competes too", shapes),
    ):
        share = np.nan
        if (own["shape"] == EXPONENTIAL).any():
            best = own.loc[own.groupby(["variant", "n"])["residual_sd"].idxmin(), "shape"]
            share = (best == EXPONENTIAL).mean()
        yield Finding(claim, f"share of mean curves that it fits best {rivals}", share, ">", 0.5)


def variance_among_folds(folds: pd.DataFrame, accuracy: pd.DataFrame) -> Iterator[Finding]:
    """The paper's second criterion. Its three k near n differ too little to be put in order."""
    curves = folds[folds["k"] <= FEW_FOLDS].sort_values("k").groupby(["variant", "n"])["fold_sd"]
    rises = curves.diff().dropna() > 0
    measure = f"share of the steps up to k = {FEW_FOLDS} at which it does"
    yield Finding("The variance among folds rises with k", measure, rises.mean(), ">", 0.9)
    errors = accuracy[(accuracy["protocol"] == CUT_FIRST) & (accuracy["metric"] == "error")]
    errors = errors[errors["repeats"] == errors["repeats"].max()]
    best = folds.loc[curves.idxmin()].merge(errors)["tied_with_best"]
    measure = (
        "share of variants and n at which the k with the least is among those nearest the truth"
    )
    yield Finding("Little variance among folds marks a good k", measure, best.mean(), ">", 0.5)


def discretizers(changes: pd.DataFrame) -> Iterator[Finding]:
    """The paper's section 3.3, by the largest change to a rank correlation in each data set."""
    largest = changes.pivot_table("largest_change", ["variant", "n"], ["method", "states"])
    theirs, share = largest["hartemink", 4], "share of data sets in which it changes them least"
    claim = "Hartemink's four states keep the rank correlations within 0.01"
    yield Finding(claim, "least such change in any data set", theirs.min(), "<", 0.01)
    for claim, rivals in (
        ("Hartemink's method keeps them best", largest.loc[:, (slice(None), 4)]),
        ("Four states keep them better than 2, 3 or 5", largest.loc[:, ("hartemink", slice(None))]),
    ):
        yield Finding(claim, share, (theirs <= rivals.min(axis=1)).mean(), ">", 0.5)


def exponential_cost(ours: pd.DataFrame, refits: pd.DataFrame) -> Iterator[Finding]:
    """Exponential growth outruns every power of k. Here it need only outrun the power 1.5."""
    for name, times, seconds in (
        ("refitting with pgmpy", refits, refits["pgmpy_seconds"]),
        ("refitting with kfoldbn", refits, refits["error_seconds"] + refits["log_loss_seconds"]),
        ("subtracting counts", ours, ours["error_seconds"] + ours["log_loss_seconds"]),
    ):
        for n, own in times.assign(seconds=seconds)[seconds > 0].groupby("n"):
            power = np.nan
            if own["k"].nunique() > 1:
                power = np.polyfit(np.log(own["k"]), np.log(own["seconds"]), 1)[0]
            measure = f"power of k in the CPU time of {name} (n = {n})"
            yield Finding("Cost grows exponentially in k", measure, power, ">", 1.5)


def correlated_costs(ours: pd.DataFrame, refits: pd.DataFrame) -> Iterator[Finding]:
    """The paper's section 4.7, which has r = 0.971 over its cells."""
    for name, times in (("refitting with kfoldbn", refits), ("subtracting counts", ours)):
        r = times["error_seconds"].corr(times["log_loss_seconds"], min_periods=3)
        measure = f"Pearson's r over {len(times)} cells when {name}"
        yield Finding("The CPU times of error and log-loss are correlated", measure, r, ">", 0.9)
