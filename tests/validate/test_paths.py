"""The general path against subtraction, and both against a loop that shares no code with them."""

from dataclasses import replace
from functools import partial

import brute_force
import numpy as np
import pandas as pd
import pytest
from random_networks import correlated, random_dag, sample

import kfoldbn
from kfoldbn.validate.engine import Engine
from kfoldbn.validate.metrics import METRICS, Measured, compute
from kfoldbn.validate.scoring.tallies import Wanted

EVERYTHING = Wanted(*[True] * 8)


def others(splitter, repeat, fold):
    return np.flatnonzero(splitter.partition(repeat) != fold)


def both_paths(result, repeats):
    """A splitter that lists its training rows takes the general path."""
    problem, splitter = result.problem, result.splitter
    engine = Engine(problem, EVERYTHING)
    listed = replace(splitter, training=partial(others, splitter))
    return [engine.run(each, range(repeats)) for each in (splitter, listed)]


def assert_equal_tallies(ours, theirs):
    for name, own, other in zip(ours._fields, ours, theirs, strict=True):
        np.testing.assert_allclose(own, other, rtol=1e-12, atol=1e-12, err_msg=name)


@pytest.mark.parametrize("seed", range(24))
def test_both_paths_equal_each_other_and_brute_force(seed):
    rng = np.random.default_rng(seed)
    dag = random_dag(rng, 6)
    data = sample(rng, dag, 70, most_states=3, missing=[0, 0.15][seed % 2])
    target, iss = rng.choice(list(dag)), [0, 2.5, "auto"][seed // 8]
    evidence = [node for node in dag if node != target and rng.random() < 0.7]
    estimator = {"em": False} | ({"iss": iss} if iss else {"estimator": "mle"})
    k = [2, 5, 30, 70][seed // 2 % 4]
    result = kfoldbn.cross_validate(data, dag, target, k, repeats=2, evidence=evidence, **estimator)
    subtracted, refitted = both_paths(result, 2)
    assert_equal_tallies(subtracted, refitted)
    folds = result.splitter.partition(1)
    expected, posteriors, _ = brute_force.scores(data, dag, target, folds, evidence, iss)
    run = Measured(refitted, refitted.ranks, result.measured.baseline)
    scores = pd.DataFrame(compute(METRICS, run, 2), columns=list(METRICS)).iloc[1]
    assert scores[list(expected)].to_dict() == pytest.approx(expected, abs=1e-12)
    np.testing.assert_allclose(refitted.probabilities[1], posteriors, atol=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_small_folds_of_many_cases_change_the_priors_just_where_refitting_does(seed):
    rng = np.random.default_rng(seed)
    data = sample(rng, dag := random_dag(rng, 25, 2), 400, missing=[0, 0.02][seed % 2])
    weights = [None, None, rng.uniform(0.2, 2, len(data))][seed % 3]
    k = [400, 200][seed // 6]
    result = kfoldbn.cross_validate(data, dag, "X9", k, repeats=1, em=False, weights=weights)
    assert_equal_tallies(*both_paths(result, 1))


@pytest.mark.parametrize("method", ["hartemink", "quantile", "interval"])
@pytest.mark.parametrize("seed", range(3))
def test_the_paths_agree_where_folds_have_fewer_bins_than_asked(method, seed):
    rng = np.random.default_rng(seed)
    data = correlated(rng, 40, 4).mask(rng.random((40, 4)) < 0.1)
    data["X1"] = rng.permutation([0] * 36 + [1.5, 2.5, 3.5, 4.5])
    data["T"] = rng.integers(0, 2, 40)
    network = "[X0][X1|X0][X2][T|X1:X2][X3|T:X1]"
    settings = {"states": {"X1": 5}, "discretize": method, "repeats": 3, "em": False}
    result = kfoldbn.cross_validate(data, network, "T", 5, **settings)
    assert_equal_tallies(*both_paths(result, 3))

    model, cases = result.model(ensemble=True), result.predictions()
    sizes = {len(member.network.variable("X1").names) for member in model.members}
    assert method == "interval" or min(sizes) < 5
    for fold, member in enumerate(model.members, 1):
        own = cases[cases["fold"] == fold]
        saved = replace(model, members=[member]).probabilities(data.loc[own["row"]])
        np.testing.assert_allclose(own.filter(like="P("), saved, atol=1e-12)


def test_sparse_tables_answer_for_rows_that_training_lacks():
    data = pd.DataFrame(np.random.default_rng(0).integers(0, 3, (200, 9))).add_prefix("X")
    result = kfoldbn.cross_validate(data, {"X0": list(data.columns[1:])}, "X3", 4, repeats=1)
    assert_equal_tallies(*both_paths(result, 1))
