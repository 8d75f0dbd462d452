"""The figures of the whole study: Figures 1 and 3 to 6, and all the error curves."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from kfoldbn.network.dag import Network
from kfoldbn.report.dag import PARENT_TINT, draw_network, network_size
from kfoldbn.report.style import BLUE, GREY, INK, PAGE_WIDTH
from kfoldbn.study.figures.grid import by_pool
from kfoldbn.study.figures.panels import Look, boxes, legend_below
from kfoldbn.study.the_paper import in_words

_KEY_HEIGHT = 0.3  # inches


def network_figure(network: Network, target: str) -> Figure:
    width, height = network_size(network)
    scale = min(1.2, 20 / max(width, height))
    figure = Figure(figsize=(max(scale * width, 2), scale * height + _KEY_HEIGHT))
    figure.set_layout_engine("none")
    below = _KEY_HEIGHT / figure.get_figheight()
    draw_network(figure.add_axes((0, below, 1, 1 - below)), network, target)
    handles = [
        Patch(facecolor=fill, edgecolor=INK, linewidth=0.7, label=label)
        for fill, label in ((BLUE, "The target"), (PARENT_TINT, "Its parents"))
    ]
    figure.legend(handles=handles, loc="lower center", ncols=2)
    return figure


def error_by_size(scores: pd.DataFrame, label: str, looks: Mapping[str, Look]) -> Figure:
    """One k: a box for each variant at each sample size."""
    sizes, names = sorted(scores["n"].unique()), list(looks)
    samples = scores[scores["k_label"] == label].groupby(["n", "variant"])["error"]
    cells = [(n, name) for n in sizes for name in names if (n, name) in samples.groups]
    step = 0.84 / len(names)
    figure = Figure(figsize=(PAGE_WIDTH, 3.3))
    ax = figure.subplots()
    boxes(
        ax,
        [samples.get_group(cell) for cell in cells],
        [sizes.index(n) + step * (names.index(name) - (len(names) - 1) / 2) for n, name in cells],
        [looks[name].colour for _, name in cells],
        width=min(0.75 * step, 0.2),
    )
    for i in range(1, len(sizes)):
        ax.axvline(i - 0.5, color="#CCCCCC", linewidth=0.5)
    run = {n for n, _ in cells}
    ax.set_xticks(range(len(sizes)), [f"{n:,}" + ("" if n in run else " (not run)") for n in sizes])
    # One scale for every k, so that the figures can be laid side by side.
    low, high = scores["error"].min() - 0.02, scores["error"].max() + 0.02
    ax.set(xlim=(-0.5, len(sizes) - 0.5), ylim=(low, high), xlabel="Cases, n")
    ax.set(ylabel="Classification error", title=f"k = {label}".replace("-", "\N{MINUS SIGN}"))
    handles = [
        Patch(facecolor=look.colour, edgecolor=INK, linewidth=0.4, label=in_words(name))
        for name, look in looks.items()
    ]
    legend_below(figure, handles)
    return figure


def error_curves(
    errors: pd.DataFrame, pools: Mapping[str, Sequence[str]], looks: Mapping[str, Look]
) -> Figure:
    """Every cell's mean error, and that of always answering its data set's commonest state."""
    grid = by_pool(errors, pools, sharey=False)
    for ax, cells in grid:
        grid.categories(ax, list(cells["k_label"].unique()))
        for name, own in cells.groupby("member", sort=False):
            look, label = looks[str(name)], in_words(str(name))
            style: dict[str, Any] = {"color": look.colour, "marker": look.marker}
            (grid.handles[label],) = ax.plot(own["mean"].to_numpy(), label=label, **style)
            baseline = own["baseline_error"].to_numpy()
            ax.plot(baseline, "--", lw=0.8, mfc="white", markevery=[0, -1], **style)
    grid.handles["baseline"] = Line2D(
        [], [], color=GREY, ls="--", lw=0.8, label="Always the commonest state"
    )
    return grid.finish("Folds, k", "Mean classification error")
