"""The step that compares two networks on many data sets, where it is known which is better.

The target has two sets of three signs, each of which agrees with it by some chance. One network
uses the first set, and the other the second. With equal chances they are equally good.
"""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from kfoldbn.arrays import Floats
from kfoldbn.streams import stream
from kfoldbn.study.checks.design import CONTESTS
from kfoldbn.study.measures import METRICS, Measures, as_table, column, write_measures
from kfoldbn.validate.comparison.compare import compare

_SIGNS, CHANCE, GAP = 3, 0.8, 4
_MODELS = {name: {f"{name}{sign}": ["Y"] for sign in range(_SIGNS)} for name in "AB"}


def _losses(chance: float, metric: str) -> tuple[float, float]:
    """The mean and variance of a case's loss under the true tables."""
    agreeing = np.array(list(product((0, 1), repeat=_SIGNS))).sum(1)
    weights: Floats = chance**agreeing * (1 - chance) ** (_SIGNS - agreeing)
    wrong = 1 / (1 + (chance / (1 - chance)) ** (2.0 * agreeing - _SIGNS))  # its probability
    losses = 2 * wrong**2 if metric == "brier" else 1.0 * (2 * agreeing < _SIGNS)
    return float(weights @ losses), float(weights @ losses**2 - (weights @ losses) ** 2)


def weaker_chance(metric: str, n: int) -> float:
    """The second set's chance at which its loss is higher by four SEs of the difference."""

    def excess(chance: float) -> float:
        (first, spread), (second, other) = _losses(CHANCE, metric), _losses(chance, metric)
        return float((second - first) / np.sqrt((spread + other) / n) - GAP)

    return float(brentq(excess, 0.5, CHANCE))


def _measure(n: int, chance: float, rng: np.random.Generator) -> Measures:
    target = rng.random(n) < 0.5
    columns = {
        sign: target ^ (rng.random(n) > own)
        for signs, own in zip(_MODELS.values(), (CHANCE, chance), strict=True)
        for sign in signs
    }
    data, seed = pd.DataFrame(columns | {"Y": target}), int(rng.integers(2**63))
    found = compare(data, _MODELS, target="Y", seed=seed, metrics=METRICS, threads=1)
    for row in found.differences.to_dict("records"):
        for part in ("difference", "low", "high"):
            yield column(row["metric"], part), row[part]


def run_contest(name: str, seed: int, data_sets: int, measures: Path) -> None:
    _, n, gap_in = CONTESTS[name]
    chance = weaker_chance(gap_in, n) if gap_in else CHANCE
    rows = (_measure(n, chance, stream(seed, name, number)) for number in range(data_sets))
    write_measures(as_table(rows), measures)
