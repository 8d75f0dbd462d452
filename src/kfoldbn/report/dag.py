"""Drawing a network in layers."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from kfoldbn.arrays import Floats
from kfoldbn.learn.structure.constraints import Arc
from kfoldbn.network.dag import Network
from kfoldbn.report.arc_labels import label_places
from kfoldbn.report.layers import Layers, Place, arrange, spread
from kfoldbn.report.style import BLUE, INK, wrapped

# In points, at the drawing's natural size.
PARENT_TINT = "#DCECF7"
_FONT, _GAP, _BEND_ROOM, _HEAD, _MARGIN = 9.0, 16.0, 12.0, 5.5, 4.0
_ARC_COLOUR = "#555555"
_LABELLED_GAP = 44.0  # the least between layers, where arcs have labels


class Support(NamedTuple):
    """What the fits say of an arc."""

    share: float
    label: str
    dashed: bool


@dataclass(frozen=True)
class _Drawing:
    labels: dict[str, str]
    boxes: dict[str, Floats]  # each node's width and height
    centres: dict[Place, Floats]
    arcs: dict[Arc, Floats]  # the points of a cubic Bezier path
    corner: Floats
    size: Floats


def _label(name: str) -> str:
    """Whole, since long names often differ only at the end. A longer one gets longer lines."""
    return wrapped(name, max(20, isqrt(8 * len(name))))


def _box(label: str) -> Floats:
    font, lines = FontProperties(size=_FONT), label.split("\n")
    widths = [text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines]
    return np.array([max(*widths, 16) + 14, 1.2 * _FONT * len(lines) + 9])


def _ports(layers: Layers, along: dict[Place, float], end: int) -> dict[int, float]:
    """Where each arc leaves its parent (end 0) or meets its child (-1), from -1/2 to 1/2."""
    meeting: dict[Place, list[int]] = {}
    for arc, route in enumerate(layers.routes):
        meeting.setdefault(route[end], []).append(arc)
    next_place = 1 if end == 0 else -2
    return {
        arc: (rank + 0.5) / len(arcs) - 0.5
        for arcs in meeting.values()
        for rank, arc in enumerate(sorted(arcs, key=lambda a: along[layers.routes[a][next_place]]))
    }


def _lay_out(
    layers: Layers, boxes: dict[str, Floats], labels: dict[str, str], turn: int, least_gap: float
) -> _Drawing:
    """Lay out in (along a layer, across the layers); a `turn` of -1 makes these (y, x)."""
    extent = {node: box[::turn] for node, box in boxes.items()}
    along = spread(layers, {node: size[0] + _GAP for node, size in extent.items()}, _BEND_ROOM)
    # Arcs that travel far sideways need more space between the layers to be told apart.
    sideways = [abs(along[a] - along[b]) for route in layers.routes for a, b in pairwise(route)]
    gap = float(np.clip(0.3 * np.quantile(sideways or [0], 0.9), least_gap, 120))
    centres, half, reached = {}, {}, 0.0
    for row in layers.rows:
        depth = max((extent[place][1] for place in row if isinstance(place, str)), default=0)
        for place in row:
            centres[place], half[place] = np.array([along[place], reached + depth / 2]), depth / 2
        reached += depth + gap

    arcs = {}
    exits, entries = _ports(layers, along, 0), _ports(layers, along, -1)
    for arc, route in enumerate(layers.routes):
        parent, child = str(route[0]), str(route[-1])
        stops = [centres[place].copy() for place in route]
        stops[0][0] += 0.8 * exits[arc] * extent[parent][0]
        stops[-1][0] += 0.8 * entries[arc] * extent[child][0]
        points = [stops[0] + (0, extent[parent][1] / 2)]
        for (upper, lower), (here, there) in zip(pairwise(route), pairwise(stops), strict=True):
            # Straight through a layer, and curved between layers, so that no arc hits a node.
            start, end = (
                here + np.array([0, half[upper]]),
                there - (0, half[lower] + _HEAD * (lower == child)),
            )
            pull = np.array([0, 0.4 * (end[1] - start[1])])
            points += [points[-1], start, start, start + pull, end - pull, end]
        tail = stops[-1] - (0, extent[child][1] / 2 + _HEAD)
        arcs[parent, child] = np.array([*points, points[-1], tail, tail])[:, ::turn]

    centres = {place: centre[::turn] for place, centre in centres.items()}
    reach = np.array(
        [c + s * boxes.get(str(p), 0) for p, c in centres.items() for s in (-0.5, 0.5)]
    )
    size = np.ptp(reach, axis=0) + 2 * _MARGIN
    return _Drawing(labels, boxes, centres, arcs, reach.min(0) - _MARGIN, size)


def _drawing(network: Network, labelled: bool) -> tuple[_Drawing, Floats]:
    """Top down, or left to right if that fits a page far better; and the way that arrows point."""
    labels = {node: _label(node) for node in network.nodes}
    boxes = {node: _box(label) for node, label in labels.items()}
    layers = arrange(network)
    gap = _LABELLED_GAP if labelled else 28
    down, across = (_lay_out(layers, boxes, labels, turn, gap) for turn in (1, -1))
    crowding = [max(*(each.size / (500, 600)), 1) for each in (down, across)]
    if crowding[1] < 0.85 * crowding[0]:
        return across, np.array([1.0, 0.0])
    return down, np.array([0.0, 1.0])


def network_size(network: Network, *, labelled: bool = False) -> tuple[float, float]:
    """The width and height in inches at which `draw_network` gives labels of 9 points."""
    width, height = _drawing(network, labelled)[0].size / 72
    return float(width), float(height)


def _draw_arcs(
    ax: Axes, drawing: _Drawing, forward: Floats, scale: float, support: Mapping[Arc, Support]
) -> None:
    arcs = drawing.arcs.values()
    paths = [Path(arc, [Path.MOVETO] + [Path.CURVE4] * (len(arc) - 1)) for arc in arcs]
    lines = PathCollection(paths, facecolors="none", edgecolors=_ARC_COLOUR, linewidths=0.8 * scale)
    head = _HEAD * np.array([forward, 0.38 * forward[::-1], -0.38 * forward[::-1]])
    heads = PolyCollection([arc[-1] + head for arc in arcs], facecolors=_ARC_COLOUR, linewidths=0)
    ax.add_collection(lines, autolim=False)
    ax.add_collection(heads, autolim=False)
    if not support:
        return
    each = [support.get(arc, Support(1, "", False)) for arc in drawing.arcs]
    lines.set_linewidth([(0.3 + 1.2 * own.share) * scale for own in each])
    lines.set_linestyle([(0, (4, 3)) if own.dashed else "solid" for own in each])
    labelled = {arc: drawing.arcs[arc] for arc, own in support.items() if own.label}
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.8}
    for arc, (x, y) in label_places(labelled).items():
        ax.text(x, y, support[arc].label, size=7 * scale, ha="center", va="center", bbox=backing)


def draw_network(
    ax: Axes,
    network: Network,
    target: str | None = None,
    support: Mapping[Arc, Support] | None = None,
) -> None:
    """Draw the network to fit `ax`, with the target filled in and its parents tinted."""
    drawing, forward = _drawing(network, bool(support))
    room = np.array(ax.get_position(original=True).size) * ax.figure.bbox.size * 72 / ax.figure.dpi
    scale = min(*(room / drawing.size), 1.4)
    shown = room / scale
    left, top = drawing.corner - (shown - drawing.size) / 2
    ax.set(xlim=(left, left + shown[0]), ylim=(top + shown[1], top), aspect="equal")
    ax.set_axis_off()

    _draw_arcs(ax, drawing, forward, scale, support or {})

    fills = {} if target is None else dict.fromkeys(network.parents[target], PARENT_TINT)
    for node, (width, height) in drawing.boxes.items():
        x, y = drawing.centres[node]
        box = FancyBboxPatch(
            (x - width / 2, y - height / 2),
            width,
            height,
            boxstyle="round,pad=0,rounding_size=4",
            facecolor=BLUE if node == target else fills.get(node, "white"),
            edgecolor=INK,
            linewidth=0.7 * scale,
            zorder=2,
        )
        ax.add_artist(box)
        ax.text(
            x,
            y,
            drawing.labels[node],
            color="white" if node == target else INK,
            fontsize=_FONT * scale,
            ha="center",
            va="center_baseline" if "\n" not in drawing.labels[node] else "center",
            parse_math=False,
        )
