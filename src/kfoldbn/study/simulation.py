"""The step that draws one of the paper's data sets, and cuts it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from kfoldbn.simulate.copula import draw_scores
from kfoldbn.simulate.margins import apply_margins, exact_cov, van_valen
from kfoldbn.study.discretization import discretize
from kfoldbn.study.files import write_csv
from kfoldbn.study.variants import Population, population_copula, population_margins


def simulate(
    population: Population,
    seed: int,
    n: int,
    how: Mapping[str, Any],
    cases: Path,
    states: Path,
    cuts: Path,
    summary: Path,
) -> None:
    """The `summary` has the data set's D and CoV beside those intended, and what cutting costs."""
    copula, margins = population_copula(population), population_margins(population)
    nodes = copula.network.nodes
    covariates = [i for i, node in enumerate(nodes) if node != population["target"]]
    solved = [value for arc, value in copula.correlations.items() if arc not in population["fixed"]]
    values = apply_margins(draw_scores(copula, seed, population["name"], n), margins)
    write_csv(pd.DataFrame(values, columns=list(nodes)), cases)
    own = values[:, covariates]
    row = {
        "variant": population["name"],
        "n": n,
        "margins": population["margin_set"],
        "solved_correlation": solved[0] if solved else None,
        "target_D": population["D"],
        "exact_D": copula.determinant,
        "sampled_D": np.linalg.det(np.corrcoef(rankdata(values, axis=0).T)),
        "target_CoV": population["CoV"],
        "exact_CoV": exact_cov([margins[i] for i in covariates]),
        "sampled_CoV": van_valen(own.mean(0), own.var(0, ddof=1)),
        "largest_correlation_change": discretize(cases, how, states, cuts),
    }
    write_csv(pd.DataFrame([row]), summary)
