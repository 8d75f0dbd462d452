"""The step that draws a batch of a variant's replicates, and runs every experiment on each."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from kfoldbn.learn.discretize.discretization import Discretization
from kfoldbn.study.folds import compared_folds
from kfoldbn.study.measures import Measures, as_table, write_measures
from kfoldbn.study.replicates import design, estimates
from kfoldbn.study.replicates.data import Replicate, Source
from kfoldbn.study.replicates.defaults import with_defaults
from kfoldbn.study.replicates.truth import FreshSample
from kfoldbn.study.variants import Population, population_copula, population_margins


class Experiments:
    """All that is measured on the replicates of one variant."""

    def __init__(self, source: Source, fresh_cases: int, repeats: int) -> None:
        self.source, self.repeats = source, repeats
        self.fresh = FreshSample(
            source.copula, source.target, fresh_cases, source.seed, source.name
        )
        self.at_quantiles = self.fresh.counts(source.quantiles)

    def measure(self, n: int, number: int, folds: Mapping[str, int]) -> Measures:
        replicate = Replicate(self.source, n, number)
        few = {label: k for label, k in folds.items() if k <= design.FEW_FOLDS}
        # Folds of one or two cases cost most, and differ least from leave-one-out.
        apart = {label: k for label, k in folds.items() if 2 * k <= n or k == n}
        cut_first, cuts = replicate.cut_first()
        yield "replicate", number
        for protocol, cases, own, fresh in (
            (design.CUT_FIRST, cut_first, folds, self.fresh.counts(cuts)),
            (design.FIXED_CUTS, replicate.fixed_cuts(), apart, self.at_quantiles),
        ):
            yield from estimates.truths(replicate, protocol, cases, fresh)
            yield from estimates.estimates(replicate, protocol, cases, own, self.repeats)
        yield from estimates.leaks(replicate, cut_first, few)
        repeats = min(self.repeats, design.CUTTING_REPEATS)
        yield from with_defaults(replicate, self.fresh, compared_folds(folds.values(), n), repeats)

    def table(self, n: int, numbers: range, folds: Mapping[str, int]) -> pd.DataFrame:
        """A row for each replicate."""
        table = as_table(self.measure(n, number, folds) for number in numbers)
        return table.astype({"replicate": int})


def run_batch(
    population: Population,
    how: Mapping[str, Any],
    iss: float,
    seed: int,
    n: int,
    folds: Mapping[str, int],
    repeats: int,
    fresh_cases: int,
    batch: tuple[int, int],
    measures: Path,
) -> None:
    """`batch` gives the first replicate and the last."""
    copula, margins = population_copula(population), population_margins(population)
    name, target = population["name"], population["target"]
    source = Source(name, seed, copula, margins, target, Discretization(**how), iss)
    experiments = Experiments(source, fresh_cases, repeats)
    write_measures(experiments.table(n, range(batch[0], batch[1] + 1), folds), measures)
