"""The step that measures what EM saves, by the share of cases that counting leaves out."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from kfoldbn.arrays import MISSING
from kfoldbn.data.dataset import Dataset
from kfoldbn.learn.learner import Learner
from kfoldbn.learn.parameters.estimator import Estimator
from kfoldbn.network.question import Question
from kfoldbn.simulate.random_networks import Recipe, random_network
from kfoldbn.streams import stream
from kfoldbn.study.files import write_table
from kfoldbn.study.networks.population import Population
from kfoldbn.study.summaries.monte_carlo import mean
from kfoldbn.validate.estimation import most_left_out

_RECIPE, _NEW_CASES = Recipe(nodes=12, concentration=0.5), 20_000
_BANDS = {0.1: "up to 10%", 0.25: "10 to 25%", 0.4: "25 to 40%", 0.6: "40 to 60%", 1: "over 60%"}


def with_gaps(cases: Dataset, rng: np.random.Generator, at_random: bool) -> Dataset:
    """Every other column loses values: by chance alone, or by the state of the next column."""
    rate, codes = rng.uniform(0.01, 0.45), cases.codes.copy()
    for values, cause in zip(codes[::2], codes[1::2], strict=True):
        odds = np.where(at_random & (cause == 0), 9.0, 1.0)
        values[rng.random(len(cases)) < np.minimum(rate * odds / odds.mean(), 0.95)] = MISSING
    return replace(cases, codes=codes)


def measure_gains(seed: int, networks: int, em_gains: Path) -> None:
    """`saved` is in percent of the whole case's log-loss, on new and complete cases."""
    rows = []
    for number in range(networks):
        network, target = random_network(_RECIPE, stream(seed, "em", number))
        population = Population(f"em-{number}", seed, network, Question(target, ()))
        truth, counting = population.truth(_NEW_CASES), Learner(population.structure)
        for missing, n in product(("MCAR", "MAR"), (100, 2000)):
            rng = stream(seed, "em", number, n, "gaps")
            cases = with_gaps(population.draw(n, 0), rng, missing == "MAR")
            before, after = (
                sum(truth.log_losses(learner.fit(cases)))
                for learner in (counting, replace(counting, estimator=Estimator(em=True)))
            )
            share, _ = most_left_out(counting, cases)
            rows.append((missing, n, share, 100 * (1 - after / before)))
    table = pd.DataFrame(rows, columns=["missing", "n", "share", "saved"])
    table["left_out"] = pd.cut(table["share"], [-1, *_BANDS], labels=[*_BANDS.values()])
    names = ["missing", "n", "left_out"]
    bands = [
        dict(zip(names, key, strict=True))
        | {"networks": len(own), **mean(own["saved"].to_numpy()).columns("saved")}
        for key, own in table.groupby(names, observed=True)
    ]
    write_table(pd.DataFrame(bands), em_gains, decimals=2)
