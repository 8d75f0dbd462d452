"""A variant's fresh sample, and the true losses of a fitted network on it."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri
from scipy.stats import qmc

from kfoldbn.arrays import Codes, Floats
from kfoldbn.data.intervals import Intervals
from kfoldbn.data.matching import interval_codes
from kfoldbn.network.bayes_net import BayesNet
from kfoldbn.network.graph import build_graph
from kfoldbn.network.tables import cells_of, empty_tables, table_rows
from kfoldbn.simulate.copula import Copula
from kfoldbn.streams import stream
from kfoldbn.validate.new_cases import score_answers

Scores = NDArray[np.float32]  # normal scores by [node, case], or cut points by [node, cut]
_CHUNK = 1 << 16
_BITS = 30  # of each coordinate of a Sobol point
_THINNING = 8  # the covariates' families bear only on the log-loss, which varies far more


def family_of(copula: Copula, node: str) -> list[int]:
    """The numbers of a node's parents, and then its own."""
    network = copula.network
    return [network.nodes.index(each) for each in (*network.parents[node], node)]


def family_loadings(copula: Copula, node: str) -> Floats:
    """Weights that turn as many independent normals into the scores of a node's family."""
    loadings = copula.loadings[family_of(copula, node)]
    return np.asarray(np.linalg.cholesky(loadings @ loadings.T), np.float64)


def _sobol_scores(loadings: Floats, cases: int, rng: np.random.Generator) -> Scores:
    points = qmc.Sobol(len(loadings), bits=_BITS, rng=rng)
    scores = np.empty((len(loadings), cases), np.float32)
    for first in range(0, cases, _CHUNK):
        uniform = points.random(min(_CHUNK, cases)) + 0.5 ** (_BITS + 1)  # never exactly 0
        scores[:, first : first + _CHUNK] = loadings @ ndtri(uniform.T)
    return scores


def score_codes(scores: Scores, cuts: Scores) -> Codes:
    pairs = zip(scores, cuts.tolist(), strict=True)
    return np.array([interval_codes(Intervals.from_cuts(own), values) for values, own in pairs])


def _family_counts(scores: Scores, cuts: Scores) -> Floats:
    """The cases of one family, as [configuration, state]."""
    states = cuts.shape[1] + 1
    graph = build_graph(
        [tuple(range(len(cuts)))], dict.fromkeys(map(str, range(len(cuts))), states)
    )
    tables = empty_tables(graph, np.zeros(1), int(graph.rows[0]))
    for first in range(0, scores.shape[1], _CHUNK):  # which stays in the processor's cache
        codes = score_codes(scores[:, first : first + _CHUNK], cuts)
        cells_of(graph, tables, codes, np.ones(codes.shape[1]))
    return tables.counts[1:].reshape(-1, states + 1)[:, :-1]


class FreshSample:
    """Scrambled Sobol points for each family, which are far less noisy than independent cases.

    Every replicate shares them, so their noise need not average out. To measure it, they come in
    two independent halves.
    """

    def __init__(self, copula: Copula, target: str, cases: int, seed: int, variant: str) -> None:
        half = 1 << (cases - 1).bit_length() - 1  # Sobol points are even at powers of 2
        self._families = {node: family_of(copula, node) for node in copula.network.nodes}
        self._halves = {
            node: [
                _sobol_scores(
                    family_loadings(copula, node),
                    half if node == target else half // _THINNING,
                    stream(seed, variant, "fresh", node, side),
                )
                for side in range(2)
            ]
            for node in copula.network.nodes
        }

    def family_counts(self, node: str, cuts: Scores) -> Floats:
        """Under the cut points of a node's family, its cases as [half, configuration, state]."""
        return np.array([_family_counts(half, cuts) for half in self._halves[node]])

    def counts(self, cuts: Scores) -> dict[str, Floats]:
        """The same for each family, under all nodes' cut points."""
        return {node: self.family_counts(node, cuts[own]) for node, own in self._families.items()}


def true_losses(model: BayesNet, target: str, fresh: dict[str, Floats]) -> dict[str, list[float]]:
    """Each loss on each half of the fresh sample."""
    keys, counts = table_rows(model.counts, model.network.nodes.index(target))
    seen = keys // (counts.shape[1] + 1)  # the configurations that the model was trained on
    tables = {node: table.reshape(fresh[node].shape[1:]) for node, table in model.tables().items()}
    log_loss = sum(
        -(counts * np.log(tables[node])).sum((1, 2)) / counts[0].sum()
        for node, counts in fresh.items()
    )
    return {"log_loss": list(np.asarray(log_loss))} | {
        name: [
            score_answers(tables[target][rows], half[rows], ["error"])["error"]
            for half in fresh[target]
        ]
        for name, rows in (("error", slice(None)), ("error_seen", seen))
    }
