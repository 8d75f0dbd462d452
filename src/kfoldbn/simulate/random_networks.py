"""Random discrete networks with their tables, around a target of a chosen place and rarity."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from kfoldbn.arrays import Floats
from kfoldbn.data.variable import Variable
from kfoldbn.learn.parameters.estimator import given_net
from kfoldbn.network.dag import Network
from kfoldbn.network.stored_table import Numbers, StoredTable

Parents = Mapping[str, tuple[str, ...]]
_LEAST = 1e-6  # probability, so that any state can be made commoner by scaling it
_CASES = 20_000  # from which the shares of the target's parents are judged
_ROUNDS = 200


@dataclass(frozen=True)
class Recipe:
    nodes: int
    parents: int = 3  # the most of any node
    states: int = 4  # likewise
    concentration: float = 1  # of the Dirichlet for each row: the less, the stronger the arcs
    place: str = "middle"  # of the target: "root", "middle" or "leaf"
    rarest: float = 1  # the share of the target's first state, at most an equal one


def with_tables(parents: Parents, tables: Mapping[str, Floats]) -> Network:
    """In order of name. Each table has an axis for each parent and then the node."""
    variables = {
        node: Variable(tuple(f"s{state}" for state in range(table.shape[-1])))
        for node, table in tables.items()
    }
    stored = {
        node: StoredTable(
            {name: variables[name] for name in (*parents[node], node)},
            partial(Numbers, table.ravel()),
        )
        for node, table in tables.items()
    }
    return Network(dict(sorted(parents.items())), variables, tables=stored)


def _arcs(recipe: Recipe, rng: np.random.Generator) -> tuple[Parents, str]:
    """Each node but the first takes one or more of the earlier ones as its parents."""
    # Searches break ties by name, so the names must not give the order away.
    names = [f"X{number:02}" for number in rng.permutation(recipe.nodes)]
    target = {"root": 0, "middle": recipe.nodes // 2, "leaf": recipe.nodes - 1}[recipe.place]
    parents = {}
    for node, name in enumerate(names):
        chosen = rng.permutation(node)[: rng.integers(1, recipe.parents + 1)]
        if node == target + 1 and target not in chosen:  # or else it might be a leaf
            chosen[0] = target
        parents[name] = tuple(names[parent] for parent in sorted(chosen))
    return parents, names[target]


def _with_shares(table: Floats, rows: Floats, shares: Floats) -> Floats:
    """Scale the table's columns until its states have these shares. `rows` weighs its rows."""
    flat = table.reshape(-1, len(shares))
    for _ in range(_ROUNDS):
        flat = flat * shares / (rows @ flat)
        flat /= flat.sum(1, keepdims=True)
    return flat.reshape(table.shape)


def random_network(recipe: Recipe, rng: np.random.Generator) -> tuple[Network, str]:
    """A network and its target, whose states but the first are about equally common."""
    parents, target = _arcs(recipe, rng)
    sizes = {node: int(rng.integers(2, recipe.states + 1)) for node in parents}
    tables = {}
    for node, own in parents.items():
        shape = [sizes[parent] for parent in own]
        table = rng.dirichlet([recipe.concentration] * sizes[node], shape) + _LEAST
        tables[node] = table / table.sum(-1, keepdims=True)

    net = given_net(with_tables(parents, tables))
    cases = dict(zip(net.network.nodes, net.sample(_CASES, int(rng.integers(2**63))), strict=True))
    rows = np.zeros(_CASES, np.int64)
    for parent in parents[target]:
        rows = rows * sizes[parent] + cases[parent]
    weights = np.bincount(rows, minlength=tables[target].size // sizes[target]) / _CASES
    rarest, others = min(recipe.rarest, 1 / sizes[target]), sizes[target] - 1
    shares = np.array([rarest, *[(1 - rarest) / others] * others])
    tables[target] = _with_shares(tables[target], weights, shares)
    return with_tables(parents, tables), target
