"""The network's figure. If its structure was learned, each arc has its share of the fits."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from kfoldbn.errors import InputError
from kfoldbn.learn.structure.constraints import Arc
from kfoldbn.network.dag import Network
from kfoldbn.report.dag import Support, draw_network, network_size
from kfoldbn.report.view import View
from kfoldbn.report.words import percent

_LEAVES = 20  # drawn of the childless nodes that have the same parents
_MOST_LABELS = 80  # on arcs; past this, their widths alone give the shares
OFTEN = 0.2  # the share of the fits from which an arc is drawn, though the final model lacks it


def network_figure(view: View, network: Network, support: Mapping[Arc, Support]) -> Figure:
    label, question = view.labels.nodes, view.problem.question
    target = label[question.target] if question else None
    parents = {label[n]: tuple(map(label.__getitem__, own)) for n, own in network.parents.items()}
    drawn = _abridged(Network(parents), target)
    known = {(label[parent], label[child]): own for (parent, child), own in support.items()}
    arcs = [(parent, child) for child, own in drawn.parents.items() for parent in own]
    support = {arc: known[arc] for arc in arcs if arc in known}
    if len(support) > _MOST_LABELS:
        support = {arc: own._replace(label="") for arc, own in support.items()}
    figure = Figure(network_size(drawn, labelled=bool(support)))
    draw_network(figure.add_axes((0, 0, 1, 1)), drawn, target, support)
    return figure


def with_support(view: View) -> tuple[Network, dict[Arc, Support]]:
    """The final structure, with the arcs that it lacks though many fits have them."""
    network = view.network
    if view.problem.network is not None:
        return network, {}
    shares = {(a, b): either for a, b, _, either in view.result.arcs.itertuples(index=False)}
    support = {}
    for child, parents in network.parents.items():
        for parent in parents:
            share = shares.get((parent, child), shares.get((child, parent), 0.0))
            support[parent, child] = Support(share, percent(share, 0), dashed=False)
    for (parent, child), share in shares.items():  # the commoner direction comes first
        if share >= OFTEN and not {(parent, child), (child, parent)} & support.keys():
            try:
                network = Network({**network.parents, child: (*network.parents[child], parent)})
            except InputError:  # it would close a cycle
                continue
            support[parent, child] = Support(share, percent(share, 0), dashed=True)
    return network, support


def among(network: Network, nodes: set[str]) -> Network:
    """These nodes, and the arcs between them."""
    return Network(
        {
            node: tuple(parent for parent in parents if parent in nodes)
            for node, parents in network.parents.items()
            if node in nodes
        }
    )


def _abridged(network: Network, target: str | None) -> Network:
    """One box stands for the end of a long row of like nodes, as naive Bayes has."""
    needed = {target}.union(*network.parents.values())
    leaves: dict[tuple[str, ...], list[str]] = {}
    for node, parents in network.parents.items():
        if node not in needed:
            leaves.setdefault(parents, []).append(node)
    drawn = dict(network.parents)
    for parents, alike in leaves.items():
        if len(alike) > _LEAVES:
            for node in (rest := alike[_LEAVES - 1 :]):
                del drawn[node]
            name = f"… and {len(rest)} more"
            while name in drawn:
                name += " "
            drawn[name] = parents
    return Network(drawn)
