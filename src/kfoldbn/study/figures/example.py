"""The figures of one data set: the paper's Figures 2 and 7 to 9."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kfoldbn.report.style import BLUE, COLUMN_WIDTH, INK, PAGE_WIDTH, SKY, colour
from kfoldbn.study.figures.panels import boxes, k_axis
from kfoldbn.study.the_paper import in_words


def _title(scores: pd.DataFrame) -> str:
    return f"{in_words(scores['variant'].iloc[0])}, n = {scores['n'].iloc[0]:,}"


def _boxes_by_k(ax: Axes, scores: pd.DataFrame, metric: str) -> None:
    samples = dict(list(scores.groupby("k_label", sort=False)[metric]))
    boxes(ax, list(samples.values()), range(len(samples)), [SKY] * len(samples), width=0.55)
    k_axis(ax, list(map(str, samples)))


def hypotheses(scores: pd.DataFrame) -> Figure:
    """The shapes that the paper's section 2.3 puts forward, beside the observed curve."""
    figure = Figure(figsize=(PAGE_WIDTH, 2.9))
    left, right = figure.subplots(1, 2, width_ratios=(1.15, 1))
    x = np.linspace(0, 1, 400)
    # Lettered in the order of the paper's text, which has the asymptotic exponential as b.
    shapes = {
        "No effect": np.full_like(x, 0.38),
        "Asymptotic\n    exponential": 1 - np.exp(-9 * x),
        "Sigmoid": 0.85 / (1 + np.exp(-16 * (x - 0.4))),
        "Step": 0.7 * (x > 0.62),
        "Modal": 0.6 * np.sin(0.89 * np.pi * x),
        "Linear": 0.56 * x,
    }
    for i, (name, y) in enumerate(shapes.items()):
        left.plot(
            x, y, color=colour(i - 1) if np.ptp(y) else INK, linestyle="-" if np.ptp(y) else ":"
        )
        left.text(1.02, y[-1], f"{'abcdef'[i]}  {name}", va="center", fontsize=7.5)
    left.set_xticks([0, 1], ["2", "n\N{MINUS SIGN}1"])
    left.spines["bottom"].set_bounds(-0.03, 1)
    left.set(xlim=(-0.03, 1.38), ylim=(-0.05, 1.1), yticks=[], title="(a) Hypothesised")
    left.set(xlabel="Folds, k", ylabel="Classification accuracy")

    error = scores.groupby("k_label", sort=False)["error"].agg(["mean", "std"])
    right.errorbar(
        range(len(error)),
        1 - error["mean"],
        error["std"].fillna(0),
        fmt="o-",
        color=BLUE,
        capsize=2,
    )
    k_axis(right, list(error.index))
    right.set_title("(b) Observed")
    right.text(0.98, 0.03, _title(scores), transform=right.transAxes, ha="right", fontsize=7)
    right.set_ylabel("Classification accuracy (mean ± SD)")
    return figure


def error_by_k(scores: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(COLUMN_WIDTH, 2.8))
    ax = figure.subplots()
    _boxes_by_k(ax, scores, "error")
    ax.set(title=_title(scores).replace(", n =", ",\nn ="), ylabel="Classification error")
    return figure


def log_loss_by_k(scores: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(PAGE_WIDTH, 3))
    titles = {
        "log_loss_finite": "(a) Maximum likelihood, finite terms only",
        "log_loss_bdeu": "(b) BDeu",
    }
    for ax, (metric, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        _boxes_by_k(ax, scores, metric)
        ax.set(title=title, ylabel="Log-likelihood loss (nats per case)")
    figure.suptitle(_title(scores), fontsize=9)
    return figure


def running_se(scores: pd.DataFrame) -> Figure:
    """The k near n have a panel and a scale of their own, since their SEs are so much smaller."""
    near = 2 * scores["k"] > scores["n"]
    groups = {"Folds of several cases": scores[~near], "Folds of one or two cases": scores[near]}
    groups = {title: own for title, own in groups.items() if len(own)}
    figure = Figure(figsize=(PAGE_WIDTH, 3))
    axes = figure.subplots(1, len(groups), squeeze=False)[0]
    for ax, (title, own) in zip(axes, groups.items(), strict=True):
        cells = own.groupby("k_label", sort=False)
        for i, (label, cell) in enumerate(cells):
            se = cell["error"].expanding(2).std().round(12) / np.sqrt(cell["repeat"])
            flat = bool(se.max() == 0)
            text = f"k = {label}".replace("-", "\N{MINUS SIGN}") + " (always 0)" * flat
            # Each flat line is thinner than the last, so that they all show.
            width = 1 + 1.3 * (len(cells) - 1 - i) if flat else 1.2
            ax.plot(
                cell["repeat"], se, color=colour(i), lw=width, label=text, clip_on=False, zorder=3
            )
        if scores["repeat"].max() < 3:
            ax.text(0.5, 0.5, "This needs at least 3 repeats.", ha="center", transform=ax.transAxes)
        ax.spines["bottom"].set_position(("outward", 5))  # clear of the lines at 0
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        ax.set(xlim=(0, scores["repeat"].max()), ylim=(0, None), title=title, xlabel="Repeats")
        ax.legend(loc="upper right", ncols=1 + (len(cells) - 1) // 8)
    if len(axes) > 1 and not (scores[near].groupby("k")["error"].std() > 1e-12).any():
        axes[1].set_ylim(axes[0].get_ylim())  # flat lines give no scale
    axes[0].set_ylabel("Running SE of the mean error")
    figure.suptitle(_title(scores), fontsize=9)
    return figure
