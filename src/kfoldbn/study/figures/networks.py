"""The step that draws the figures of one entry of the config's `networks`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from kfoldbn.report.style import BLUE, GREY, INK, figure_style
from kfoldbn.study.figures import choices
from kfoldbn.study.figures.grid import METRICS, Facet, Grid, by_size
from kfoldbn.study.figures.panels import plain_log_labels, save_or_excuse
from kfoldbn.study.files import read_csv
from kfoldbn.study.folds import USUAL_K
from kfoldbn.study.networks import design
from kfoldbn.study.summaries.contrasts import ALL, RAREST, RAREST_LEVELS

_STRUCTURES = Facet(
    "structure",
    {
        design.FIXED: "True structure",
        "hc": "Hill-climbing",
        "tabu": "Tabu search",
        "tan": "TAN",
        "naive": "Naive Bayes",
    },
)
_RATIOS = (0.5, 2)  # that the figure of the spread shows


def spread(accuracy: pd.DataFrame) -> Figure:
    """Each network's RMSE over its own at ten folds, under the first structure."""
    structure, title = next(iter(_STRUCTURES.within(accuracy).titles.items()))
    table = accuracy[accuracy["structure"] == structure]
    table = table[table["repeats"] == table["repeats"].max()]
    ten = table.loc[table["k"] == USUAL_K, ["network", "n", "metric", "rmse"]]
    table = table.merge(ten.rename(columns={"rmse": "ten"})).query("ten > 0")
    table = table.assign(ratio=table["rmse"] / table["ten"])
    labels = [label for label in choices.k_facet(table).titles if label != USUAL_K]
    grid = Grid(table, by_size(table), METRICS, sharey=True)
    for ax, cell in grid:
        grid.categories(ax, labels)
        ax.axhline(1, color=GREY, linewidth=0.7)
        for place, label in enumerate(labels):
            own = cell[cell["k"] == label]
            across = place + np.linspace(-0.3, 0.3, len(own) + 2)[1:-1]
            ratios = own["ratio"].clip(*_RATIOS)
            ax.scatter(across, ratios, s=3 + 12 / max(len(own), 1), c=BLUE, lw=0, clip_on=False)
            ax.hlines(ratios.median(), place - 0.38, place + 0.38, color=INK, lw=1, clip_on=False)
        ax.set(yscale="log", ylim=_RATIOS, yticks=[0.5, 0.7, 1, 1.4, 2])
        plain_log_labels(ax.yaxis)
    handles = [
        Line2D([], [], color=BLUE, label="One network, clipped to the frame", marker=".", ls=""),
        Line2D([], [], color=INK, label="Median"),
    ]
    grid.handles = {str(handle.get_label()): handle for handle in handles}
    return grid.finish("Folds, k", f"{title}:\nRMSE over that of 10 folds")


def splits(contrasts: pd.DataFrame) -> Figure:
    """Stratified folds and one hold-out, against ten folds, by how rare the target is."""
    once = (contrasts["split"] == design.HOLD_OUT) & (contrasts["repeats"] == 1)
    table = contrasts[once | contrasts["split"].isin([design.STRATIFIED, design.PLAIN])]
    table = table[table["trait"] == RAREST]
    titles = {
        design.STRATIFIED: "Stratified folds",
        design.PLAIN: "Folds not stratified",
        design.HOLD_OUT: f"One {design.HOLD_OUT_SHARE:.0%} hold-out",
    }
    short = dict(zip(RAREST_LEVELS, ("<7", "7\N{EN DASH}20", ">20"), strict=True))
    rows, levels = Facet("split", titles).within(table), Facet("level", short)
    return choices.ratios(table, rows, levels, "Rarest state (%)", "RMSE over that of 10 folds")


def structure_first(first: pd.DataFrame, by_k: pd.DataFrame) -> Figure:
    table = pd.concat([by_k[by_k["k"] == USUAL_K].assign(split=USUAL_K), first])
    ways = {USUAL_K: "Learned in each fold", design.STRUCTURE_FIRST: "Learned first, on all cases"}
    sizes = Facet("n", {n: f"{n:,}" for n in by_size(table).titles})
    grid = Grid(table, _STRUCTURES.within(first), METRICS)
    for ax, cell in grid:
        ax.axhline(0, color=GREY, linewidth=0.7)
        grid.lines(ax, cell, "bias", sizes, Facet("split", ways))
    return grid.finish("Cases, n", "Mean estimate less the truth")


def draw_figures(
    name: str,
    networks: Path,
    accuracy: Path,
    by_k: Path,
    by_repeats: Path,
    contrasts: Path,
    **outputs: Sequence[Path],
) -> None:
    def own(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["family"] == name]

    traits, ks, counts = (
        own(read_csv(networks)),
        own(read_csv(by_k, k=str)),
        own(read_csv(by_repeats)),
    )
    each, others = read_csv(accuracy, k=str), own(read_csv(contrasts))
    each = each[
        each["network"].isin(traits["network"]) & each["rmse"].between(0, np.inf, "neither")
    ]
    first = others[(others["split"] == design.STRUCTURE_FIRST) & (others["trait"] == ALL)]
    held_out = others[others["split"] == design.HOLD_OUT]
    with figure_style():
        for key, table, draw in (
            ("k", ks, lambda: choices.by_k(ks, _STRUCTURES.within(ks))),
            ("repeats", counts, lambda: choices.by_repeats(counts, _STRUCTURES.within(counts))),
            ("spread", each, lambda: spread(each)),
            ("splits", held_out, lambda: splits(others)),
            ("structure_first", first, lambda: structure_first(first, ks)),
        ):
            save_or_excuse(table, draw, outputs[key])
