"""The step that draws data sets from some networks, and runs every experiment on each."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from kfoldbn.learn.parameters.estimator import Estimator
from kfoldbn.network.bayes_net import BayesNet
from kfoldbn.study.measures import Measures, as_table, column, true_values, write_measures
from kfoldbn.study.networks import design
from kfoldbn.study.networks.entries import population_of
from kfoldbn.study.networks.traits import traits
from kfoldbn.study.procedure import learner_for, over_k, pose, repeated, stratified
from kfoldbn.study.schema import NetworkEntry
from kfoldbn.validate.fits import Fits
from kfoldbn.validate.problem import Problem

# The fresh sample has this many cases for each of a data set's, within these bounds.
_FRESH_RATIO, _LEAST_FRESH, _MOST_VALUES = 50, 10_000, 50_000_000
_FOR_ENSEMBLES = 2_000  # fresh cases, which need give only a paired difference
_ENSEMBLE_STEP = 3  # and it is measured on every third data set of the searches


class Experiments:
    """All that is measured on one network's data sets of one size."""

    def __init__(
        self,
        entry: NetworkEntry,
        network: int,
        seed: int,
        n: int,
        folds: Mapping[str, int],
        fresh_cases: int,
    ) -> None:
        population, recipe = population_of(entry, network, seed)
        self.population, self.entry, self.n, self.folds = population, entry, n, folds
        fixed, target = population.structure, population.question.target
        most = min(fresh_cases, _MOST_VALUES // len(fixed.nodes))
        self.truth = population.truth(min(max(_FRESH_RATIO * n, _LEAST_FRESH), most))
        self.rough_truth = population.truth(_FOR_ENSEMBLES)
        self.traits = list(traits(population, recipe, self.truth))
        estimator = Estimator(entry.estimator, entry.iss)
        self.learners = {
            name: replace(learner_for(name, fixed, target), estimator=estimator)
            for name in entry.structures
        }

    def measure(self, number: int) -> Measures:
        population, entry = self.population, self.entry
        cases, seed = population.draw(self.n, number), population.partition_seed(self.n, number)
        yield from self.traits
        searched = number < entry.search_replicates
        for name, learner in self.learners.items():
            fixed = name == design.FIXED
            if not (fixed or searched):
                continue
            problem = stratified(pose(cases, learner, population.question, seed), entry.stratify)
            problem = problem.varied(repeats=entry.repeats if fixed else entry.search_repeats)
            model = problem.whole_net()
            yield from true_values(name, self.truth.losses([model]))
            yield from over_k(name, problem, self.folds)
            yield from _other_splits(problem) if fixed else _structure_first(name, problem, model)
            if searched and number % _ENSEMBLE_STEP == 0:
                yield from self._ensemble(name, problem, model)

    def _ensemble(self, name: str, problem: Problem, model: BayesNet) -> Measures:
        """What the mean of the first repeat's fold models gains on the one fitted to all cases."""
        splitter = problem.splitting.splitter(problem.settings)
        members = list(map(problem.fits.net_of, splitter.splits(range(1))))
        single, ensemble = (self.rough_truth.losses(each) for each in ([model], members))
        for metric, losses in single.items():
            gain = (sum(losses) - sum(ensemble[metric])) / len(losses)
            yield column(name, metric, design.ENSEMBLE_GAIN), -gain if metric == "auc" else gain


def _other_splits(problem: Problem) -> Measures:
    """Ten folds the other way, and a plain hold-out."""
    stratify = problem.splitting.strata is None
    name = design.STRATIFIED if stratify else design.PLAIN
    yield from repeated(design.FIXED, name, stratified(problem, stratify))
    hold_out = stratified(problem, False).varied(holdout=design.HOLD_OUT_SHARE)
    yield from repeated(design.FIXED, design.HOLD_OUT, hold_out)


def _structure_first(name: str, problem: Problem, model: BayesNet) -> Measures:
    fits = Fits(problem.dataset, replace(problem.learner, structure=model.network))
    return repeated(name, design.STRUCTURE_FIRST, replace(problem, fits=fits))


def run_batch(
    settings: Mapping[str, Any],
    seed: int,
    n: int,
    folds: Mapping[str, int],
    fresh_cases: int,
    batch: tuple[int, int],
    measures: Path,
    **_file: object,
) -> None:
    """`batch` gives the first network and the last.

    The rule also passes the `settings`' file and its digest, which only tell it when to rerun.
    """
    entry, networks = NetworkEntry(**settings), range(batch[0], batch[1] + 1)
    numbers = range(entry.replicates)
    experiments = (Experiments(entry, each, seed, n, folds, fresh_cases) for each in networks)
    table = as_table(each.measure(number) for each in experiments for number in numbers)
    network, replicate = np.array(list(product(networks, numbers))).T
    table.insert(0, "replicate", replicate)
    table.insert(0, "network", network)
    write_measures(table, measures)
