"""The figures on k and on repeats, which the networks and the paper's variants share."""

import pandas as pd
from matplotlib.figure import Figure

from kfoldbn.report.style import GREY
from kfoldbn.study.figures.grid import METRICS, Facet, Grid, by_size
from kfoldbn.study.figures.panels import plain_log_labels
from kfoldbn.study.folds import LEAVE_ONE_OUT


def k_facet(table: pd.DataFrame) -> Facet:
    labels = sorted(set(table["k"]) - {LEAVE_ONE_OUT}, key=int)
    return Facet("k", {label: label for label in (*labels, LEAVE_ONE_OUT)})


def ratios(table: pd.DataFrame, rows: Facet, over: Facet, across: str, quantity: str) -> Figure:
    """A column of panels for each metric, and a line for each sample size."""
    grid = Grid(table, rows, METRICS, sharey="row")
    for ax, cell in grid:
        ax.axhline(1, color=GREY, linewidth=0.7)
        grid.lines(ax, cell, "ratio", over, by_size(table))
    if over.column == "k" and table["ratio"].max() > 2:  # or else two folds would flatten the rest
        for ax in grid.axes[:, 0]:
            ax.set_yscale("log")
            ax.set_yticks([tick for tick in (1, 1.2, 1.5, 2, 3, 5, 10) if tick < ax.get_ylim()[1]])
            plain_log_labels(ax.yaxis)
    return grid.finish(across, quantity)


def by_k(table: pd.DataFrame, rows: Facet) -> Figure:
    return ratios(table, rows, k_facet(table), "Folds, k", "RMSE over that of the best k")


def by_repeats(table: pd.DataFrame, rows: Facet) -> Figure:
    counts = Facet("repeats", {count: str(count) for count in sorted(set(table["repeats"]))})
    return ratios(table, rows, counts, "Repeats of 10 folds", "RMSE over that of endless repeats")
