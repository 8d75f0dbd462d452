"""The step that draws how often the intervals cover, and how wide they are."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from kfoldbn.report.style import GREY, INK, PAGE_WIDTH, colour, figure_style, marker
from kfoldbn.study.figures.grid import METRIC_TITLES
from kfoldbn.study.figures.panels import legend_below, plain_log_labels, save
from kfoldbn.study.files import read_csv
from kfoldbn.study.summaries.coverage import LEAST_COVERAGE, MOST_WIDTH

_TITLES = METRIC_TITLES | {"log_loss": "Whole case's log-loss"}


def draw_figure(table: Path, coverage: Sequence[Path]) -> None:
    rows = read_csv(table)
    settings = list(rows["setting"].unique())
    with figure_style():
        figure = Figure(figsize=(PAGE_WIDTH, 0.9 + 0.34 * len(settings)))
        left, right = figure.subplots(1, 2, sharey=True)
        handles = {}
        for ax, measure, ideal, bound in (
            (left, "coverage", 0.95, LEAST_COVERAGE),
            (right, "width", 1, MOST_WIDTH),
        ):
            for i, (metric, label) in enumerate(_TITLES.items()):
                own, places = rows[rows["metric"] == metric], np.arange(len(settings)) + (i - 2) / 6
                margin = 2 * own[f"{measure}_se"]
                ends = own[measure] - margin, own[measure] + margin
                ax.hlines(places, *ends, color=colour(i), linewidth=0.6, alpha=0.6)
                (handles[label],) = ax.plot(
                    own[measure], places, marker(i), color=colour(i), ms=3, label=label
                )
            handles["ideal"] = ax.axvline(ideal, color=INK, linewidth=0.7, label="Ideal")
            handles["bound"] = ax.axvline(bound, color=GREY, ls="--", lw=0.7, label="Our bound")
            ax.set_yticks(np.arange(len(settings) + 1) - 0.5, minor=True)
            ax.grid(False, axis="y")
            ax.grid(True, "minor", axis="y")
            ax.tick_params(axis="y", which="both", length=0)
        left.set_yticks(range(len(settings)), settings)
        left.set(ylim=(len(settings) - 0.5, -0.5), xlabel="Intervals that hold the truth")
        left.xaxis.set_major_formatter(lambda value, _: f"{value:.0%}")
        right.set(xscale="log", xlabel="Median width over the ideal")
        low, high = right.get_xlim()
        right.set_xticks([tick for tick in (0.5, 0.7, 1, 1.3, 2, 3, 5, 10) if low < tick < high])
        plain_log_labels(right.xaxis)
        bars = Line2D([], [], color=GREY, lw=0.6, label="\N{PLUS-MINUS SIGN}2 Monte Carlo SEs")
        legend_below(figure, [*handles.values(), bars])
        save(figure, coverage)
