"""A Bayesian network's structure, and what is declared about its nodes."""

from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

from kfoldbn import limits
from kfoldbn.data.names import loose
from kfoldbn.data.variable import Variable
from kfoldbn.errors import InputError, listing, suggestion
from kfoldbn.network.model_string import read_model_string, write_model_string
from kfoldbn.network.stored_table import StoredTable

if TYPE_CHECKING:
    from kfoldbn.network.given import GivenTable


def is_name(value: object) -> bool:
    """Whether a Python object can name a node, as it can a column."""
    return isinstance(value, str | Real)


@dataclass(frozen=True)
class Network:
    """A directed acyclic graph. `parents` has an entry for every node."""

    parents: Mapping[str, tuple[str, ...]]
    variables: Mapping[str, Variable] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # what its file held that was left out, for the summary
    # The probability tables that its source holds, still unparsed: `table` gives the numbers.
    tables: Mapping[str, StoredTable] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not self.parents:
            raise InputError("The network has no nodes.")
        limits.check("nodes", len(self.parents), limits.NODES)
        for node, parents in self.parents.items():
            if len(set(parents)) < len(parents):
                raise InputError(f"Node {node!r} lists a parent twice: {listing(parents)}.")
            for parent in parents:
                if parent not in self.parents:
                    raise InputError(
                        f"The parent {parent!r} of {node!r} is not a node of the network. "
                        + suggestion(parent, self.parents)
                    )
        if any(self.parents.values()):
            _ = self.order

    @classmethod
    def from_parents(cls, parents: Mapping[Any, Any]) -> Self:
        """From {"B": ["A"]}. A node that is only ever named as a parent is a root."""
        families: dict[str, tuple[str, ...]] = {}
        for node, listed in parents.items():
            if isinstance(listed, str) or not isinstance(listed, Iterable):
                listed = () if listed is None else (listed,)
            names = tuple(listed)
            if isinstance(listed, Mapping) or not all(map(is_name, (node, *names))):
                raise InputError(
                    "A mapping must give each node its parents, as in {'B': ['A']}, unlike "
                    f"{str({node: listed})[:80]}."
                )
            own = tuple(map(str, names))
            families.update({parent: () for parent in own if parent not in families})
            families[str(node)] = own
        return cls(families)

    @classmethod
    def from_model_string(cls, text: str) -> Self:
        """From bnlearn's "[A][B|A][C|A:B]"."""
        return cls(read_model_string(text))

    @classmethod
    def naive_bayes(cls, target: str, predictors: Iterable[str]) -> Self:
        """The target as the only parent of each predictor."""
        return cls({target: ()} | {node: (target,) for node in predictors if node != target})

    @cached_property
    def nodes(self) -> tuple[str, ...]:
        return tuple(self.parents)

    @cached_property
    def order(self) -> tuple[str, ...]:
        """The nodes, each after its parents."""
        try:
            return tuple(TopologicalSorter(self.parents).static_order())
        except CycleError as error:
            cycle = " -> ".join(error.args[1])
            raise InputError(f"The network has a cycle: {cycle}. Remove one of its arcs.") from None

    @property
    def model_string(self) -> str:
        return write_model_string(self.parents)

    def variable(self, node: str) -> Variable:
        return self.variables.get(node) or Variable()

    def table(self, node: str) -> "GivenTable":
        """The table that came with a node, in the order of its present parents and states."""
        from kfoldbn.network.given import given_table  # a structure alone needs no NumPy

        node = self.find(node, "node")
        if node not in self.tables:
            raise InputError(
                f"The network has no probability table for {node!r}. Give it one; if it has an "
                "equation, turn that into a table in the program that made it."
            )
        family = {name: self.variable(name) for name in (*self.parents[node], node)}
        try:
            return given_table(self.tables[node], family)
        except InputError as error:
            raise InputError(f"Cannot use the table of {node!r}: {error}") from None

    @property
    def declared(self) -> dict[str, Variable]:
        """Every node's variable, in order."""
        return {node: self.variable(node) for node in self.nodes}

    def _called(self, name: object) -> list[str]:
        if str(name) in self.parents:
            return [str(name)]
        titles = ((node, self.variable(node).title or node) for node in self.nodes)
        return [node for node, title in titles if loose(name) in (loose(node), loose(title))]

    def knows(self, name: object) -> bool:
        return bool(self._called(name))

    def find(self, name: object, role: str) -> str:
        """The node that a user means by `name`; `role` says where they named it."""
        alike = self._called(name)
        if len(alike) != 1:
            raise InputError(
                f"The {role} {name!r} is not a node of the network. {suggestion(name, self.nodes)}"
            )
        return alike[0]

    def with_variables(self, variables: Mapping[str, Variable]) -> Self:
        """The network with these nodes declared anew. Its structure needs no second check."""
        network = copy(self)
        object.__setattr__(network, "variables", {**self.variables, **variables})
        return network

    def markov_blanket(self, target: str) -> set[str]:
        """The target with its parents, its children and their other parents."""
        families = [(node, *parents) for node, parents in self.parents.items()]
        return {node for family in families if target in family for node in family}

    def without(self, nodes: Collection[str]) -> Self:
        """Their arcs go too, and a note says so."""
        if not nodes:
            return self
        parents = {
            node: tuple(parent for parent in own if parent not in nodes)
            for node, own in self.parents.items()
            if node not in nodes
        }
        return replace(
            self,
            parents=parents,
            notes=(*self.notes, f"Left out of the network, with their arcs: {listing(nodes)}."),
        )

    def declaring(self, settings: Mapping[str, object] | None) -> Self:
        """The network with a user's per-column `states=` settings laid over its own."""
        if settings is None:
            return self
        if not isinstance(settings, Mapping):
            raise InputError(f"states must map column names to settings, unlike {settings!r}.")
        variables = dict(self.variables)
        for name, setting in settings.items():
            node = self.find(name, "column")
            variables[node] = self.variable(node).updated(Variable.parse(node, setting))
        return self.with_variables(variables)
