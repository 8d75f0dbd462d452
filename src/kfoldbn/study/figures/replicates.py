"""The step that draws the figures of the replicates."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from kfoldbn.report.style import BLUE, GREY, INK, VERMILION, figure_style
from kfoldbn.study.figures import choices
from kfoldbn.study.figures.grid import Facet, Grid, by_size, by_variant
from kfoldbn.study.figures.panels import save, save_or_excuse
from kfoldbn.study.files import read_csv
from kfoldbn.study.replicates.design import FEW_FOLDS, FIXED_CUTS

_FOLDS = "Folds, k"


def rmse_by_k(accuracy: pd.DataFrame, pools: Facet) -> Figure:
    table = accuracy.query(f"protocol == '{FIXED_CUTS}' and metric == 'error'")
    grid = Grid(table, pools, by_size(table))
    for ax, cell in grid:
        grid.categories(ax, list(cell["k_label"].unique()))
        for series, (repeats, rows) in enumerate(cell.groupby("repeats")):
            grid.line(ax, rows, "rmse", series, f"{repeats} repeat{'s' * (repeats != 1)}")
        ax.set_ylim(0, 1.1 * ax.get_ylim()[1])
    return grid.finish(_FOLDS, "RMSE of the estimate against the true error")


def bias_by_k(leak: pd.DataFrame, unseen: pd.DataFrame, pools: Facet) -> Figure:
    grid = Grid(leak.merge(unseen[["variant", "n", "k", "bias", "bias_se"]]), pools, by_size(leak))
    for ax, cell in grid:
        grid.categories(ax, list(cell["k_label"]))
        ax.axhline(0, color=GREY, linewidth=0.7)
        grid.line(ax, cell, "cut_in_folds_bias", 0, "Cut in each fold")
        grid.line(ax, cell, "cut_first_bias", 1, "Cut before splitting")
        grid.line(ax, cell, "bias", 2, "Cut before, unseen cases left out")
    return grid.finish(_FOLDS, "Mean estimate less true error")


def ensemble_gain(ensembles: pd.DataFrame, pools: Facet) -> Figure:
    grid = Grid(ensembles[ensembles["metric"] == "brier"], pools, by_size(ensembles))
    for ax, cell in grid:
        grid.categories(ax, list(map(str, cell["k"])))
        ax.axhline(0, color=GREY, linewidth=0.7)
        grid.line(ax, cell, "gain", 0, "Against one network fitted to all cases")
        grid.line(ax, cell, "gain_on_naive_bayes", 1, "Against naive Bayes")
    return grid.finish("Fold models, k", "Brier score that the ensemble saves")


def table4_on_bands(bands: pd.DataFrame, published: pd.DataFrame) -> Figure:
    """A panel for each variant, with its sample sizes side by side."""
    table = bands[bands["k"] <= FEW_FOLDS].merge(
        published[["variant", "n", "k", "paper"]], how="left"
    )
    table = table[table["variant"].isin(published["variant"])]
    table[["dependence", "variation"]] = table["variant"].str.split("_", expand=True)
    rows = by_variant([f"{name}_*" for name in table["dependence"].unique()])
    columns = {name: f"{name.capitalize()} variation" for name in table["variation"]}
    table["variant"] = table["dependence"] + "_*"
    grid = Grid(table, rows, Facet("variation", columns), height=2.2, sharey="row")
    for ax, cell in grid:
        ticks: list[float] = []
        for n, own in cell.groupby("n"):
            x = np.arange(len(own)) + (ticks[-1] + 2 if ticks else 0)
            ticks += list(x)
            label = "Central 95% of our data sets"
            grid.handles[label] = ax.fill_between(
                x, own["low"], own["high"], color=BLUE, alpha=0.18, lw=0, label=label
            )
            (grid.handles["mean"],) = ax.plot(x, own["mean"], color=BLUE, label="Their mean")
            where = ax.get_xaxis_transform()
            ax.text(x.mean(), 0.02, f"n = {n:,}", transform=where, ha="center", fontsize=7)
            inside = own["paper"].between(own["low"], own["high"])
            for label, shown, style in (
                ("Table 4, inside", inside, {"color": INK, "marker": "o"}),
                ("Table 4, outside", ~inside, {"color": VERMILION, "marker": "X", "ms": 6}),
            ):
                if (points := own["paper"].where(shown)).notna().any():
                    (grid.handles[label],) = ax.plot(x, points, ls="", label=label, **style)
        ax.set_xticks(ticks, list(cell["k_label"]), fontsize=6.5)
        ax.margins(y=0.12)
    return grid.finish(_FOLDS, "Classification error")


def draw_figures(
    pools: Mapping[str, Sequence[str]],
    accuracy: Path,
    by_k: Path,
    by_repeats: Path,
    leak: Path,
    unseen: Path,
    ensembles: Path,
    bands: Path,
    published: Path,
    **outputs: Sequence[Path],
) -> None:
    rows, ks, counts = by_variant(list(pools)), read_csv(by_k, k=str), read_csv(by_repeats)
    with figure_style():
        save(rmse_by_k(read_csv(accuracy), rows), outputs["rmse_by_k"])
        save_or_excuse(ks, lambda: choices.by_k(ks, rows), outputs["variant_k"])
        save_or_excuse(counts, lambda: choices.by_repeats(counts, rows), outputs["variant_repeats"])
        save(bias_by_k(read_csv(leak), read_csv(unseen), rows), outputs["bias_by_k"])
        save(ensemble_gain(read_csv(ensembles), rows), outputs["ensemble_gain"])
        if paths := outputs.get("table4_on_bands"):
            entries = read_csv(published)
            save_or_excuse(entries, lambda: table4_on_bands(read_csv(bands), entries), paths)
        else:  # an earlier run's would pass for this one's
            for stale in outputs["rmse_by_k"][0].parent.glob("table4_on_bands.p[nd][gf]"):
                stale.unlink()
