"""What the study's figures share: saving, panels, the variants' colours, and box plots."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cbook import boxplot_stats
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from kfoldbn.io.output import replacing
from kfoldbn.report.style import PAGE_WIDTH, colour, marker


def save(figure: Figure, paths: Iterable[Path]) -> None:
    """Save in each path's format, with no date in the file."""
    # Lay out once, and not again for each format.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    with rc_context({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
        for path in paths:
            with replacing(path) as scratch:
                figure.savefig(scratch, metadata={"CreationDate": None})


def save_or_excuse(table: pd.DataFrame, draw: Callable[[], Figure], paths: Iterable[Path]) -> None:
    """Draw a figure, or else one that says that its table has no rows."""
    if len(table):
        return save(draw(), paths)
    figure = Figure(figsize=(PAGE_WIDTH, 0.6))
    figure.suptitle("This config measures nothing for this figure.", y=0.5, va="center")
    figure.set_layout_engine("none")
    return save(figure, paths)


def legend_below(figure: Figure, handles: Sequence[Artist]) -> None:
    """As many columns as fit. The figure grows by the rows that they take."""
    longest = max(len(str(handle.get_label())) for handle in handles)
    rows = ceil(len(handles) / max(1, figure.get_figwidth() // (0.42 + 0.054 * longest)))
    figure.set_figheight(figure.get_figheight() + 0.16 * (rows - 1))
    figure.legend(
        handles=handles,
        loc="outside lower center",
        ncols=ceil(len(handles) / rows),
        columnspacing=1.4,
        handlelength=1.6,
    )


def k_axis(ax: Axes, labels: Sequence[str]) -> None:
    """The values of k as evenly spaced categories."""
    texts = [label.replace("-", "\N{MINUS SIGN}") for label in labels]
    crowded = len(texts) * max(map(len, texts)) > 13.5 * ax.bbox.width / ax.figure.dpi
    ax.set_xticks(range(len(labels)), texts, rotation=90 if crowded else 0)
    ax.set(xlim=(-0.5, len(labels) - 0.5), xlabel="Folds, k")


def plain_log_labels(axis: Axis) -> None:
    axis.set_major_formatter(lambda value, _: f"{value:,.0f}" if value >= 10 else f"{value:g}")
    axis.set_minor_locator(NullLocator())


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str


def variant_looks(data_sets: pd.DataFrame) -> Mapping[str, Look]:
    """A hue for each D, and a tint and a marker for each variant that has this D."""
    variants = data_sets.drop_duplicates("variant")
    looks = {}
    for hue, (_, group) in enumerate(variants.groupby("exact_D", sort=False)):
        for rank, name in enumerate(group["variant"]):
            strength = 1 - 0.55 * (len(group) - 1 - rank) / max(len(group) - 1, 1)
            tint = 1 - strength * (1 - np.array(to_rgb(colour(hue))))
            looks[name] = Look(to_hex(tuple(tint)), marker(rank))
    return {name: looks[name] for name in variants["variant"]}


def boxes(
    ax: Axes, samples: Sequence[pd.Series], at: Sequence[float], fills: Sequence[str], width: float
) -> None:
    """Tukey's box plots. Three collections draw much faster than `Axes.boxplot`'s many lines."""
    outlines, lines, outliers = [], [], []
    # Lines in a darker shade of the fill still tell the variant where a box has no height.
    shades = 0.7 * np.array([to_rgb(fill) for fill in fills])
    for i, (sample, x) in enumerate(zip(samples, at, strict=True)):
        box = boxplot_stats(sample.dropna().to_numpy())[0]
        left, right, low, high = x - width / 2, x + width / 2, box["q1"], box["q3"]
        outlines.append([(left, low), (right, low), (right, high), (left, high)])
        lines += [
            [(x, box["whislo"]), (x, low)],
            [(x, high), (x, box["whishi"])],
            [(left, box["med"]), (right, box["med"])],
        ]
        outliers += [(x, value, i) for value in np.unique(box["fliers"])]
    ax.add_collection(PolyCollection(outlines, facecolors=fills, edgecolors=shades, linewidths=0.5))
    widths = [0.7, 0.7, 1.2]
    ax.add_collection(LineCollection(lines, colors=shades.repeat(3, axis=0), linewidths=widths))
    xs, ys, owners = np.reshape(outliers, (-1, 3)).T
    ax.scatter(xs, ys, s=2.5, color=shades[owners.astype(int)], linewidths=0)
    ax.autoscale_view()
