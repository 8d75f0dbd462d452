"""The step that draws what bears on the paper's claims about folds, discretizers and cost."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from kfoldbn.report.style import GREY, colour, figure_style, marker
from kfoldbn.study.figures.grid import Facet, Grid, by_pool, by_size
from kfoldbn.study.figures.panels import plain_log_labels, save
from kfoldbn.study.files import read_csv


def fold_variance(table: pd.DataFrame, pools: Mapping[str, Sequence[str]]) -> Figure:
    """The paper's second criterion, as a mean over each pool's variants."""
    grid = by_pool(table, pools, sharey=True)
    for ax, cells in grid:
        means = cells.groupby("k_label", sort=False)[["fold_sd", "binomial_sd"]].mean()
        grid.categories(ax, list(means.index))
        observed, chance = means["fold_sd"].to_numpy(), means["binomial_sd"].to_numpy()
        lines = ax.plot(observed, color=colour(0), marker=marker(0), label="Observed")
        lines += ax.plot(chance, "--", color=GREY, label="Binomial SD of a fold of that size")
        grid.handles = {str(line.get_label()): line for line in lines}
    return grid.finish("Folds, k", "SD of the error among folds")


def discretizers(table: pd.DataFrame, pools: Mapping[str, Sequence[str]]) -> Figure:
    """As a mean over each pool's variants."""
    grid = by_pool(table, pools, sharey=True)
    methods = {"hartemink": "Hartemink", "quantile": "Quantiles", "interval": "Equal widths"}
    for ax, cells in grid:
        means = cells.pivot_table("largest_change", "states", "method").reindex(columns=[*methods])
        grid.categories(ax, list(map(str, means.index)))
        for i, (method, label) in enumerate(methods.items()):
            style: dict[str, Any] = {"color": colour(i), "marker": marker(i), "label": label}
            (grid.handles[label],) = ax.plot(means[method].to_numpy(), **style)
        label = "The paper's bound, 0.01"
        grid.handles[label] = ax.axhline(0.01, color=GREY, ls="--", lw=0.8, label=label)
    return grid.finish("States", "Largest change to a rank correlation")


def cpu_time(ours: pd.DataFrame, refits: pd.DataFrame, repeats: int) -> Figure:
    """Error and log-loss together. Subtraction's time is a mean over repeats and variants."""
    subtracting = (ours["error_seconds"] + ours["log_loss_seconds"]) / repeats
    refitting = refits["error_seconds"] + refits["log_loss_seconds"]
    ways = {
        "Refitting with pgmpy": refits.assign(seconds=refits["pgmpy_seconds"]),
        "Refitting with kfoldbn": refits.assign(seconds=refitting),
        "Subtracting counts": ours.assign(seconds=subtracting),
    }
    table = pd.concat(own.assign(way=way, row="") for way, own in ways.items())
    grid = Grid(table, Facet("row", {"": ""}), by_size(table), height=2.3, sharey=True)
    for ax, cells in grid:
        for i, way in enumerate(ways):
            means = cells[cells["way"] == way].groupby("k")["seconds"].mean().dropna()
            (grid.handles[way],) = ax.plot(means, color=colour(i), marker=marker(i), label=way)
        ax.set(xscale="log", yscale="log")
        plain_log_labels(ax.xaxis)
        plain_log_labels(ax.yaxis)
        if (counts := cells["k"]).max() < 50 * counts.min():
            ax.set_xticks(sorted({counts.min(), round(counts.median()), counts.max()}))
    return grid.finish("Folds, k", "CPU time of one whole repeat (s)")


def draw_figures(
    pools: Mapping[str, Sequence[str]],
    repeats: int,
    folds: Path,
    changes: Path,
    timings: Path,
    refits: Path,
    **outputs: Sequence[Path],
) -> None:
    with figure_style():
        save(fold_variance(read_csv(folds), pools), outputs["fold_variance"])
        save(discretizers(read_csv(changes), pools), outputs["discretizers"])
        save(cpu_time(read_csv(timings), read_csv(refits), repeats), outputs["cpu_time"])
