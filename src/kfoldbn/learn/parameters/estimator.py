"""How cases become tables.

Every estimator is a prior row and its weight in cases, to which the counts are added. A uniform
row is kept as each cell's `prior`. A row that came with the network is counted as so many cases.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from math import inf
from numbers import Real

import numpy as np

from kfoldbn.arrays import Floats, Indices, Ints
from kfoldbn.data.dataset import Dataset
from kfoldbn.errors import InputError, check_choice
from kfoldbn.learn.parameters.em import maximise
from kfoldbn.learn.parameters.tuning import tune
from kfoldbn.network.bayes_net import BayesNet
from kfoldbn.network.dag import Network
from kfoldbn.network.graph import Graph, build_graph, families_of
from kfoldbn.network.tables import Tables, cells_of, empty_tables, stored_rows

ESTIMATORS = ("bayes", "mle", "laplace", "counting", "updated", "given")
_NO_EXPERIENCE = 1e-6  # a row with none still answers for parents' states that no case has


@dataclass(frozen=True, eq=False)
class Estimator:
    """`cross_validate` describes the settings."""

    name: str = "bayes"
    iss: float | str = "auto"
    experience: float | None = None
    expert: Network | None = None  # whose tables are given or updated
    fixed: Collection[str] = ()  # its nodes whose tables stay as they are
    hidden: Collection[str] = ()
    em: bool = False
    seed: int = 1  # of EM's restarts

    def __post_init__(self) -> None:
        check_choice("estimator", self.name, ESTIMATORS)
        if self.iss != "auto" and not _is_positive(self.iss):
            raise InputError(
                f'iss must be "auto" or a positive number (1e-9 or more), not {self.iss!r}.'
            )
        if self.iss != "auto" and self.name not in ("bayes", "mle"):
            raise InputError(f"iss is for the estimator 'bayes', and not for {self.name!r}.")
        if self.experience is not None:
            if not _is_positive(self.experience):
                raise InputError(f"experience must be a positive number, not {self.experience!r}.")
            if self.name not in ("counting", "updated"):
                raise InputError("experience is for the estimators 'counting' and 'updated'.")

    @property
    def description(self) -> str:
        if self.name == "bayes":
            words = "a prior weighed for each node" if self.tuned else f"BDeu (iss {self.iss:g})"
        else:
            words = {
                "mle": "MLE",
                "laplace": "Laplace's prior",
                "counting": f"Netica's counting (experience {self.experience or 1:g})",
                "updated": "the network's tables, updated by the training cases",
                "given": "the network's tables as they stand",
            }[self.name]
        return words + " with EM" * self.em

    @property
    def tuned(self) -> bool:
        return self.name == "bayes" and self.iss == "auto"

    @property
    def uses_tables(self) -> bool:
        return self.name in ("updated", "given")

    @property
    def can_give_zero(self) -> bool:
        """Whether any case could get probability 0."""
        return self.name == "mle" or self.uses_tables

    @property
    def only_counts(self) -> bool:
        """Whether each table is the same prior plus the counts, so that cases can be taken out."""
        return not (self.em or self.fixed or self.hidden or self.name == "given")

    def priors(self, graph: Graph) -> Floats:
        """The imaginary count in each cell of each table, until it is tuned."""
        weights = {
            "bayes": 1 if self.iss == "auto" else float(self.iss) / graph.rows,
            "laplace": graph.sizes,
            "counting": self.experience or 1,
        }
        return np.asarray(weights.get(self.name, 0) / graph.sizes, float)

    @cached_property
    def _starts(self) -> dict[int, Floats | str]:
        """Each of the expert's tables as counts[row, state], or else what is wrong with it."""
        starts: dict[int, Floats | str] = {}
        if self.expert is None:
            return starts
        for number, node in enumerate(self.expert.nodes):
            try:
                table = self.expert.table(node)
            except InputError as error:
                starts[number] = str(error)
                continue
            own = 1 if table.experience is None else table.experience
            weight = own if self._stays(node) else self.experience or own
            weights = np.maximum(weight, _NO_EXPERIENCE)[..., None]
            starts[number] = (table.probabilities * weights).reshape(
                -1, table.probabilities.shape[-1]
            )
        return starts

    @property
    def lacking(self) -> dict[int, str]:
        """For each node whose table cannot be used, the reason."""
        return {node: start for node, start in self._starts.items() if isinstance(start, str)}

    def _stays(self, node: str) -> bool:
        return self.name == "given" or node in self.fixed

    def count(
        self, graph: Graph, dataset: Dataset, nodes: Ints | None = None
    ) -> tuple[Tables, Indices]:
        """The tables of `nodes`, or of all, not yet tuned; and each case's cell in each."""
        starts = {node: own for node, own in self._starts.items() if not isinstance(own, str)}
        dense = list(range(len(graph.sizes)) if self.em else starts)
        tables = empty_tables(graph, self.priors(graph), len(dataset), nodes, dense)
        cells = cells_of(graph, tables, dataset.codes, dataset.weights)
        for node in starts.keys() & tables.nodes.tolist():
            rows = stored_rows(tables, node)
            rows[:, :-1] = starts[node] + rows[:, :-1] * (not self._stays(dataset.names[node]))
            rows[:, -1] = rows[:, :-1].sum(axis=1)
        return tables, cells

    def fit(self, network: Network, dataset: Dataset) -> BayesNet:
        graph = build_graph(families_of(network.parents, dataset.names), dataset.sizes)
        net = BayesNet(network, graph, self.count(graph, dataset)[0], self.lacking)
        if self.tuned:  # under EM too on the cases counted, so that its objective stands still
            tune(net.counts)
        if not self.em:
            return net
        net.require(range(len(dataset.names)))
        floor = (
            1e-3 if self.name == "mle" else 0
        )  # or else a cell that starts at 0 would stay there
        return maximise(net, dataset, self.fixed, self.hidden, self.seed, floor)


def given_net(network: Network) -> BayesNet:
    """The network as it stands. A table that it lacks is missed only when it is needed."""
    for node in network.nodes:
        if not network.variable(node).names:
            network.table(node)  # which says what is wrong
    nothing = Dataset(network.declared, np.zeros((len(network.nodes), 0), np.int16), np.zeros(0))
    return Estimator("given", expert=network).fit(network, nothing)


def _is_positive(value: object) -> bool:
    return isinstance(value, Real) and 1e-9 <= float(value) < inf
