"""The tables of a result's page. Each is shown, and can be saved, with labels in place of names."""

from math import nan
from typing import NamedTuple

import pandas as pd

from kfoldbn.data.variable import state_name
from kfoldbn.report.headlines import FURTHER, HEADLINES, Headline, against_baseline
from kfoldbn.report.view import View
from kfoldbn.validate.measures.further import summarize

_MOST_STATES = 40  # in the confusion matrix and the table of states
_WHOLE_CASE = {"log_loss": Headline("Log-loss of the whole case", "baseline_log_loss")}


class Node(NamedTuple):
    name: str
    label: str
    role: str
    states: list[str]
    levels: list[str]  # in full, where the states' labels round them
    closed: str
    learned: bool  # each training fold has cut points of its own
    missing: tuple[str, ...]


def means(view: View) -> dict[str, float]:
    """Of all metrics that apply."""
    result, summary = view.result, view.result.summary
    if view.problem.question and view.scored:
        summary = summary.combine_first(summarize(result, result.further_scores))
    mean = {str(name): float(value) for name, value in summary["mean"].items()}
    if "log_loss" in mean:
        mean["baseline_log_loss"] = result.by_node["baseline"].sum()
    return mean


def headlines(view: View, mean: dict[str, float]) -> pd.DataFrame:
    """By metric: its label, score, interval, baseline and verdict."""
    table = _with_baselines(HEADLINES | _WHOLE_CASE, mean)
    table = table.reindex(sorted(table.index, key=lambda name: name == "training_error"))
    ends = view.result.versus_baseline if view.scored else pd.DataFrame(columns=["low", "high"])
    verdicts = [against_baseline(ends, name) if name in ends.index else "" for name in table.index]
    table = table.join(ends[["low", "high"]].astype(float)).assign(verdict=verdicts)
    return table[["label", "score", "low", "high", "baseline", "verdict"]]


def further(view: View, mean: dict[str, float]) -> pd.DataFrame:
    """Those that say something of this run."""
    others = {
        "f1": Headline("F1", None),
        "spherical": Headline("Spherical payoff", None),
        "fold_sd": Headline("SD among folds", None),
        "unseen_share": Headline("Unseen share", None),
        "error_seen": Headline("Error on the rest", None),
        "impossible_share": Headline("Impossible share", None),
        "log_loss_finite": Headline("Finite log-loss", None),
        "zero_share": Headline("Share with probability 0", None),
    }
    idle = ["f_beta"] * (view.result.measured.beta == 1)
    idle += ["unseen_share", "error_seen"] * (not mean.get("unseen_share"))
    idle += ["impossible_share"] * (not mean.get("impossible_share"))
    idle += ["zero_share", "log_loss_finite"] * (not mean.get("zero_share"))
    table = _with_baselines(FURTHER | others, mean).drop(idle, errors="ignore")
    return table[table["score"].notna()]


def _with_baselines(metrics: dict[str, Headline], mean: dict[str, float]) -> pd.DataFrame:
    rows = {
        name: (label, mean[name], mean[level] if isinstance(level, str) else level)
        for name, (label, level) in metrics.items()
        if name in mean
    }
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["label", "score", "baseline"])
    return table.fillna({"baseline": nan}).astype({"baseline": float}).rename_axis("metric")


def shown_states(view: View) -> list[str]:
    return view.commonest(_MOST_STATES)


def confusion(view: View) -> pd.DataFrame:
    """To be saved: a row for each true state."""
    matrix = view.result.confusion_matrix.rename(view.states)
    return matrix.rename(columns=lambda state: f"as {view.states[state]}").reset_index()


def labelled(view: View, table: pd.DataFrame) -> pd.DataFrame:
    """A table that has a column of states."""
    return table.assign(state=table["state"].map(view.states))


def arcs(view: View) -> pd.DataFrame:
    """Each pair of nodes once: in the final model's direction, or else in the commoner one."""
    final = {(parent, node) for node, own in view.network.parents.items() for parent in own}
    shares = {(a, b): (one, either) for a, b, one, either in view.result.arcs.to_numpy()}
    pairs: dict[frozenset[str], tuple[str, str]] = {}
    for arc in [*shares, *sorted(final)]:
        if arc in final or frozenset(arc) not in pairs:
            pairs[frozenset(arc)] = arc
    rows = [
        (
            *map(view.labels.nodes.__getitem__, arc),
            shares.get(arc, (0.0,))[0],
            shares.get(arc, shares.get(arc[::-1], (0.0, 0.0)))[1],
            arc in final,
        )
        for arc in pairs.values()
    ]
    return pd.DataFrame(rows, columns=["from", "to", "share", "share_either", "in_final_model"])


def nodes(view: View) -> list[Node]:
    problem, question = view.problem, view.problem.question
    roles = dict.fromkeys(problem.learner.estimator.hidden, "hidden")
    if question:
        roles |= dict.fromkeys(question.given(view.network.parents[question.target]), "evidence")
        roles[question.target] = "target"
    rows = []
    for name, variable in view.labels.variables.items():
        learned, cut = name in problem.dataset.measurements, variable.intervals
        rows.append(
            Node(
                name,
                view.labels.nodes[name],
                roles.get(name, "not evidence" if question else "observed"),
                list(view.labels.states[name].values()),
                [state_name(float(level)) for level in cut.levels] if cut and not learned else [],
                "lower" if cut and cut.closed == "left" else "upper",
                learned,
                variable.missing,
            )
        )
    return rows
