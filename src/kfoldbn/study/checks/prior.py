"""The step that sets the default prior beside the usual ones."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets

from kfoldbn.learn.learner import Learner
from kfoldbn.learn.parameters.estimator import Estimator
from kfoldbn.network.question import Question
from kfoldbn.simulate.random_networks import Recipe, random_network
from kfoldbn.streams import stream
from kfoldbn.study.files import write_table
from kfoldbn.study.networks.population import Population
from kfoldbn.study.procedure import pose
from kfoldbn.study.summaries.monte_carlo import mean
from kfoldbn.validate.fits import Fits
from kfoldbn.validate.passes import validate
from kfoldbn.validate.prepare import prepare
from kfoldbn.validate.problem import Problem
from kfoldbn.validate.settings import Settings

PRIORS = {
    "default": Estimator(),
    "iss 1": Estimator(iss=1),
    "iss 10": Estimator(iss=10),
    "laplace": Estimator("laplace"),
    "counting": Estimator("counting"),
}
_METRICS = ["log_loss", "target_log_loss"]


def _settings(seed: int, networks: int) -> Iterator[tuple[str, list[Problem]]]:
    """Scikit-learn's data sets, each under the TAN of all its cases; and random networks."""
    for name in ("iris", "wine", "diabetes", "breast_cancer"):
        data = getattr(datasets, f"load_{name}")(as_frame=True).frame
        settings = Settings(seed=seed, threads=1)
        arcs = prepare(data, "tan", "target", settings).whole_net().network.parents
        yield name, [prepare(data, arcs, "target", settings)]
    for concentration, n in product((0.2, 1, 5), (50, 300, 3000)):
        name, problems = f"random, concentration {concentration}", []
        for number in range(networks):
            recipe = Recipe(nodes=20, concentration=concentration)
            network, target = random_network(recipe, stream(seed, name, n, number))
            question = Question(target, tuple(node for node in network.nodes if node != target))
            population = Population(name, seed, network, question)
            cases, folds = population.draw(n, number), population.partition_seed(n, number)
            problems.append(pose(cases, Learner(population.structure), question, folds))
        yield name, problems


def _held_out(problem: Problem, estimator: Estimator) -> pd.Series:
    fits = Fits(problem.dataset, replace(problem.learner, estimator=estimator))
    return validate(replace(problem, fits=fits).varied(metrics=_METRICS)).scores.mean()


def compare_priors(seed: int, networks: int, priors: Path) -> None:
    """`excess` is a prior's held-out loss above the least of any, in percent."""
    rows = []
    for name, problems in _settings(seed, networks):
        losses = np.array([[_held_out(each, own) for own in PRIORS.values()] for each in problems])
        excess = 100 * (losses / losses.min(1, keepdims=True) - 1)
        for (i, prior), (j, metric) in product(enumerate(PRIORS), enumerate(_METRICS)):
            row = {"data": name, "n": len(problems[0].dataset), "prior": prior, "metric": metric}
            rows.append(
                row | {"data_sets": len(problems), **mean(excess[:, i, j]).columns("excess")}
            )
    write_table(pd.DataFrame(rows), priors, decimals=2)
