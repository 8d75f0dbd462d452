"""The metrics that no run computes unasked, from its result."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from kfoldbn.errors import InputError
from kfoldbn.validate.measures.posterior_mean import numeric_scores
from kfoldbn.validate.measures.precision_recall import state_areas
from kfoldbn.validate.metrics import CASE_METRICS, FURTHER_METRICS, NUMERIC_METRICS, compute

if TYPE_CHECKING:
    from kfoldbn.validate.result import Result


def further_scores(result: "Result", names: Collection[str] = FURTHER_METRICS) -> pd.DataFrame:
    """Those of the `names` that apply, with a row for each repeat."""
    measured, repeats = result.measured, len(result.scores)
    tallied = [name for name in names if name not in CASE_METRICS]
    columns = dict(zip(tallied, compute(tallied, measured, repeats).T, strict=True))
    if "pr_auc" in names and len(measured.tallies.placements):
        columns["pr_auc"] = measured.of_interest(state_areas(result)[None]).repeat(repeats)
    if any(name in NUMERIC_METRICS for name in names):
        for name, scores in numeric_scores(result).items():
            # Fixed folds have one repeat that stands for all. Large data have only their first.
            rest = scores[0] if result.splitter.fixed else np.nan
            columns[name] = np.append(scores, np.full(repeats - len(scores), rest))
    return pd.DataFrame({n: columns[n] for n in names if n in columns}, result.scores.index)


def with_case_scores(result: "Result", asked: Collection[str]) -> "Result":
    """With those of the `asked` scores filled in that the tallies alone cannot give."""
    if not (names := [name for name in CASE_METRICS if name in asked]):
        return result
    scores = further_scores(result, names)
    lacking = [name for name in names if name not in scores]
    if lacking and result.splitter.held_in:
        raise InputError(
            f"The metric {lacking[0]!r} needs training cases, to give each state a value. Give "
            "those as the data, and the cases to score with --test."
        )
    if lacking:
        raise InputError(
            f"The metric {lacking[0]!r} needs a target that is cut from numbers, and "
            f"{result.problem.asked.target!r} holds states. If they are all numbers, give it "
            "--bins or --cuts."
        )
    filled = replace(result, scores=result.scores.assign(**{name: scores[name] for name in names}))
    vars(filled)["held_out"] = result.held_out  # which was dear
    return filled


def summarize(result: "Result", scores: pd.DataFrame) -> pd.DataFrame:
    """Each metric's mean and SD over the repeats in which it is defined."""
    with np.errstate(invalid="ignore"):
        table = pd.DataFrame({"mean": scores.mean(), "sd": scores.std()})
    if result.splitter.fixed:
        table["mean"], table["sd"] = scores.iloc[0], 0.0
    # Their noise is there, but the repeats do not show it.
    sampled = result.pairing is not None and result.pairing.sampled
    for name, pooled in (("auc", sampled), ("pr_auc", sampled or not result.splitter.fixed)):
        if pooled and name in scores:
            table.loc[name, "sd"] = np.nan
    return table
