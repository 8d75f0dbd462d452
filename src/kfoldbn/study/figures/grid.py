"""A grid of panels that each plot some measures over categories, such as the values of k."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from kfoldbn.report.style import GREY, PAGE_WIDTH, colour, marker
from kfoldbn.study.figures.panels import k_axis, legend_below
from kfoldbn.study.the_paper import in_words

METRIC_TITLES = {
    "error": "Error",
    "brier": "Brier score",
    "target_log_loss": "Target's log-loss",
    "auc": "AUC",
}
_NO_RATIO = "The RMSE is 0,\ninfinite or undefined"


class Facet(NamedTuple):
    """A column of a table, and the title of each of its values, in order."""

    column: str
    titles: Mapping[Any, str]

    def within(self, table: pd.DataFrame) -> "Facet":
        present = set(table[self.column])
        return Facet(
            self.column, {key: text for key, text in self.titles.items() if key in present}
        )


METRICS = Facet("metric", METRIC_TITLES)


def by_size(table: pd.DataFrame) -> Facet:
    return Facet("n", {n: f"n = {n:,}" for n in sorted(table["n"].unique())})


def by_variant(names: list[str]) -> Facet:
    return Facet("variant", {name: in_words(name).replace(", ", ",\n") for name in names})


class Grid:
    def __init__(
        self,
        table: pd.DataFrame,
        rows: Facet,
        columns: Facet,
        height: float = 1.6,
        sharey: Any = False,
    ) -> None:
        self.table, self.rows, self.columns = table, rows, columns
        shape = len(rows.titles), len(columns.titles)
        size = max(PAGE_WIDTH, 1.7 * shape[1]), 0.9 + height * shape[0]
        self.figure = Figure(figsize=size)
        self.axes = self.figure.subplots(*shape, squeeze=False, sharey=sharey)
        self.handles: dict[str, Artist] = {}
        self.banded = False

    def __iter__(self) -> Iterator[tuple[Axes, pd.DataFrame]]:
        """Each panel, titled, with its rows of the table."""
        table, rows, columns = self.table, [*self.rows.titles], [*self.columns.titles]
        for (row, column), ax in np.ndenumerate(self.axes):
            ax.tick_params(labelsize=7)
            if row == 0:
                ax.set_title(self.columns.titles[columns[column]], fontsize=8)
            if column == len(columns) - 1:
                title = self.rows.titles[rows[row]]
                ax.text(
                    1.04, 0.5, title, transform=ax.transAxes, rotation=270, va="center", ma="center"
                )
            own = (table[self.rows.column] == rows[row]) & (
                table[self.columns.column] == columns[column]
            )
            yield ax, table[own]

    def categories(self, ax: Axes, labels: list[str]) -> None:
        k_axis(ax, labels)
        ax.set_xlabel("")

    def line(self, ax: Axes, rows: pd.DataFrame, measure: str, series: int, label: str) -> None:
        """A measure over the categories, in a band of two SEs each way."""
        values, margin = rows[measure].to_numpy(), 2 * rows[f"{measure}_se"].to_numpy()
        shade, places = colour(series), np.arange(len(rows))
        ax.fill_between(places, values - margin, values + margin, color=shade, alpha=0.15, lw=0)
        known = np.pad(np.isfinite(values), 1)
        alone = known[1:-1] & ~known[:-2] & ~known[2:]  # where the band has no width
        if alone.any():
            ends = (values - margin)[alone], (values + margin)[alone]
            ax.vlines(places[alone], *ends, color=shade, alpha=0.25, lw=6)
        (self.handles[label],) = ax.plot(
            places, values, color=shade, marker=marker(series), label=label
        )
        self.banded = True

    def lines(self, ax: Axes, cell: pd.DataFrame, measure: str, over: Facet, series: Facet) -> None:
        """One line for each series, with a gap where it has no value."""
        self.categories(ax, [*over.titles.values()])
        if cell[measure].isna().all():
            ax.text(0.5, 0.6, _NO_RATIO, transform=ax.transAxes, ha="center", fontsize=7)
        for number, (key, label) in enumerate(series.titles.items()):
            own = cell[cell[series.column] == key].set_index(over.column)
            self.line(ax, own.reindex([*over.titles]), measure, number, label)

    def finish(self, across: str, quantity: str) -> Figure:
        self.figure.supylabel(quantity)
        for ax in self.axes[-1]:
            ax.set_xlabel(across)
        key = Patch(color=GREY, alpha=0.25, lw=0, label="\N{PLUS-MINUS SIGN}2 Monte Carlo SEs")
        legend_below(self.figure, [*self.handles.values(), *[key] * self.banded])
        return self.figure


def by_pool(table: pd.DataFrame, pools: Mapping[str, Sequence[str]], sharey: bool) -> Grid:
    """A row of panels for each pool of variants, and a column for each sample size."""
    pool_of = {name: pool for pool, names in pools.items() for name in names}
    table = table.assign(member=table["variant"], variant=table["variant"].map(pool_of))
    return Grid(table, by_variant(list(pools)), by_size(table), height=1.8, sharey=sharey)
