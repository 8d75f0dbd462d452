"""A network as a population: data sets drawn from it, and any model's true losses."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import prod

import numpy as np

from kfoldbn.arrays import MISSING, Floats
from kfoldbn.data.dataset import Dataset
from kfoldbn.data.names import in_name_order
from kfoldbn.hashing import alike_cases
from kfoldbn.learn.parameters.estimator import given_net
from kfoldbn.network.bayes_net import BayesNet
from kfoldbn.network.dag import Network
from kfoldbn.network.question import Question
from kfoldbn.streams import stream
from kfoldbn.study.measures import METRICS
from kfoldbn.validate.metrics import Measured, compute, work_for
from kfoldbn.validate.new_cases import score_answers
from kfoldbn.validate.scoring.scorer import Scorer
from kfoldbn.validate.scoring.tallies import new_tallies

_ENUMERATED = 1 << 15  # a network with no more possible cases gives exact losses
_CACHED = 16


@dataclass(frozen=True, eq=False)
class Population:
    name: str
    seed: int
    network: Network  # with its tables
    question: Question
    missing: float = 0  # the chance that a value is missing, unless it is the target's

    @cached_property
    def net(self) -> BayesNet:
        """With its nodes in order of name, as searches want them."""
        parents = {node: self.network.parents[node] for node in in_name_order(self.network.nodes)}
        return given_net(replace(self.network, parents=parents))

    @cached_property
    def structure(self) -> Network:
        return Network(self.net.network.parents, self.net.network.declared)

    def complete(self, n: int, *names: str | int) -> Dataset:
        codes = self.net.sample(n, self.seed, self.name, n, *names)
        return Dataset(self.structure.variables, codes, np.ones(n))

    def with_gaps(self, cases: Dataset, *names: str | int) -> Dataset:
        if not self.missing:
            return cases
        rng, codes = stream(self.seed, self.name, len(cases), *names, "gaps"), cases.codes.copy()
        for node, values in zip(cases.names, codes, strict=True):
            if node != self.question.target:
                values[rng.random(len(cases)) < self.missing] = MISSING
        return replace(cases, codes=codes)

    def draw(self, n: int, number: int) -> Dataset:
        return self.with_gaps(self.complete(n, number), number)

    def partition_seed(self, n: int, number: int) -> int:
        return int(stream(self.seed, self.name, n, number, "folds").integers(2**63))

    def truth(self, size: int) -> "Truth":
        """Every possible case if they are few; or else a sample of this size, in two halves."""
        possible = prod(self.net.graph.sizes.tolist())
        if possible <= max(size, _ENUMERATED) and not self.missing:
            return Truth(self.question, [self.enumerated()])
        return Truth(self.question, [self._sampled(size // 2, half) for half in range(2)])

    def enumerated(self) -> "NewCases":
        sizes, nodes = self.net.graph.sizes, self.structure.nodes
        codes = np.indices(sizes.tolist(), np.int16).reshape(len(sizes), -1)
        values, chances = dict(zip(nodes, codes, strict=True)), np.ones(codes.shape[1])
        for node, table in self.net.tables().items():
            chances *= table[tuple(values[each] for each in (*self.structure.parents[node], node))]
        cases = Dataset(self.structure.variables, codes, chances).take(chances.nonzero()[0])
        target = self.question.target
        states = np.eye(cases.sizes[target])[cases.column(target)]
        return NewCases(cases, states * cases.weights[:, None])

    def _sampled(self, size: int, half: int) -> "NewCases":
        """Each case is shared among the target's states by its true posterior, which takes the
        target's own noise out of a loss."""
        cases, target = self.complete(size, "fresh", half), self.question.target
        others = [node for node in cases.names if node != target]
        posteriors = self.net.posteriors(cases, target, others)
        return NewCases(self.with_gaps(cases, "fresh", half), posteriors)


@dataclass(frozen=True, eq=False)
class NewCases:
    cases: Dataset
    counts: Floats  # [case, the target's state]


@lru_cache(maxsize=_CACHED)
def _merged(new: NewCases, nodes: frozenset[str]) -> NewCases:
    """As one case, all those that agree on these nodes."""
    numbers = np.array(sorted(map(new.cases.number, nodes)), np.int64)
    group, examples = alike_cases(new.cases.codes, numbers)
    counts = np.column_stack([np.bincount(group, own) for own in new.counts.T])
    return NewCases(new.cases.take(examples), np.asarray(counts, float))


@dataclass(frozen=True, eq=False)
class Truth:
    question: Question
    parts: Sequence[NewCases] = field(repr=False)

    @cached_property
    def _complete(self) -> bool:
        return all(part.cases.codes.min() >= 0 for part in self.parts)

    def _evidence(self, model: BayesNet) -> tuple[str, ...]:
        return self.question.given(model.network.parents[self.question.target])

    def _bearing(self, model: BayesNet) -> set[str]:
        """What the model's posterior depends on: the Markov blanket, if all of it is known."""
        target, evidence = self.question.target, set(self._evidence(model))
        blanket = model.network.markov_blanket(target) - {target}
        return blanket if blanket <= evidence and self._complete else evidence

    def losses(self, members: Sequence[BayesNet]) -> dict[str, list[float]]:
        """Each metric on each part, for the mean posterior of these networks."""
        nodes, target = frozenset().union(*map(self._bearing, members)), self.question.target
        scores = []
        for part in self.parts:
            new = _merged(part, nodes)
            answers = [each.posteriors(new.cases, target, self._evidence(each)) for each in members]
            scores.append(score_answers(np.mean(answers, axis=0), new.counts, METRICS))
        return {metric: [own[metric] for own in scores] for metric in METRICS}

    def log_losses(self, model: BayesNet) -> list[float]:
        """The whole case's, on each part."""
        wanted, losses = work_for(["log_loss"]), []
        for cases in (part.cases for part in self.parts):
            tallies = new_tallies(wanted, 1, len(cases), 1, len(cases.names))
            fold, signals = np.zeros(len(cases), np.int32), np.zeros(2, np.int64)
            scorer = Scorer(model.graph, cases, None, wanted)
            scorer.score_part(model.counts, fold, False, tallies, 0, np.arange(len(cases)), signals)
            losses.append(compute(["log_loss"], Measured(tallies, tallies.ranks), 1).item())
        return losses

    @property
    def shares(self) -> Floats:
        """Of the target's states."""
        counts = sum(part.counts.sum(0) for part in self.parts)
        return np.asarray(counts / np.sum(counts))
