"""The experiments on the defaults: their truths, and their sums."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import kfoldbn
from kfoldbn.network.question import Question
from kfoldbn.simulate.random_networks import Recipe, random_network
from kfoldbn.study.checks import comparisons, em
from kfoldbn.study.checks.design import SETTINGS
from kfoldbn.study.checks.intervals import run_setting, trials
from kfoldbn.study.checks.sites import Sites
from kfoldbn.study.measures import METRICS
from kfoldbn.study.networks.population import Population
from kfoldbn.study.summaries.coverage import coverage, told_apart

ALL = [*METRICS, "log_loss"]


@pytest.fixture
def population():
    network, target = random_network(Recipe(6), np.random.default_rng(1))
    return Population("any", 1, network, Question(target, ()))


@pytest.mark.parametrize("name", ["medium", "many_nodes", "many_sites", "cut_small", "tan", "em"])
def test_the_truth_is_the_loss_on_the_settings_other_data_sets(name):
    (problem, losses), *others = trials(name, 1, 1 + 30_000 // SETTINGS[name].n)
    model, question = problem.whole_net(), problem.asked
    new = [each.dataset for each, _ in others]
    if name == "cut_small":  # whose targets are each cut at their own quantiles
        measured = {
            node: np.concatenate([each.measurements[node] for each in new]) for node in "ABCDE"
        }
        whole = replace(new[0], codes=np.hstack([each.codes for each in new]))
        cases = replace(whole, measurements=measured, weights=np.ones(30_000))
        cases = cases.cut(model.network.variables)
    else:
        codes = np.hstack([each.codes for each in new])
        cases = replace(new[0], codes=codes, weights=np.ones(codes.shape[1]), groups=None)
    p, true = model.posteriors(cases, question.target, question.evidence), losses(model)
    brier = ((p - np.eye(p.shape[1])[cases.column(question.target)]) ** 2).sum(1).mean()
    assert np.mean(true["brier"]) == pytest.approx(brier, abs=0.02)
    if name != "em":
        values, parents = dict(zip(cases.names, cases.codes, strict=True)), model.network.parents
        whole = -sum(
            np.log(table[tuple(values[each] for each in (*parents[node], node))]).mean()
            for node, table in model.tables().items()
        )
        assert np.mean(true["log_loss"]) == pytest.approx(whole, rel=0.015)


@pytest.mark.parametrize(("name", "network"), [("few_sites", None), ("hc", "hc"), ("em", None)])
def test_the_intervals_are_those_that_a_user_gets(tmp_path, name, network):
    run_setting(name, 1, 1, tmp_path / "one.parquet")
    measured, ((problem, _),) = (
        pd.read_parquet(tmp_path / "one.parquet").iloc[0],
        trials(name, 1, 1),
    )
    cases, seed = problem.dataset, problem.settings.seed
    result = kfoldbn.cross_validate(
        cases.to_frame(),
        network or problem.network,
        problem.asked.target,
        groups=cases.groups,
        seed=seed,
        metrics=ALL,
    )
    assert measured["by_em"] == (name == "em")
    for metric, low, high in result.intervals.itertuples():
        assert list(measured[[f"{metric}/low", f"{metric}/high"]]) == pytest.approx([low, high])


def test_a_sites_cases_are_more_alike_than_chance(population):
    cases = Sites(population, 50).draw(1000, 0)
    first = pd.Series(cases.codes[0] == 0)
    assert first.groupby(cases.groups).mean().var() > 2 * first.var() / 20


@pytest.mark.parametrize("metric", ["brier", "error"])
def test_the_gap_is_four_standard_errors(metric):
    rng, losses = np.random.default_rng(1), []
    for chance in (comparisons.CHANCE, comparisons.weaker_chance(metric, 200)):
        signs = rng.random((400_000, 3)) < chance
        right, wrong = (np.where(signs, own, 1 - own).prod(1) for own in (chance, 1 - chance))
        p = right / (right + wrong)
        losses.append(2 * (1 - p) ** 2 if metric == "brier" else 1.0 * (p < 0.5))
    difference = losses[1] - losses[0]
    assert difference.mean() / difference.std() * 200**0.5 == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize(
    ("half", "covered", "misses"), [(1.96, 0.95, ""), (1.28, 0.8, "coverage"), (3, 0.997, "width")]
)
def test_coverage_and_width_of_normal_intervals(half, covered, misses):
    estimate = np.random.default_rng(1).normal(size=20_000)
    parts = {"true": 0, "estimate": estimate, "difference": estimate}
    parts |= {"low": estimate - half, "high": estimate + half}
    measures = pd.DataFrame({f"{m}/{part}": own for m in ALL for part, own in parts.items()})
    row = next(coverage(measures))
    assert (row["coverage"], row["width"]) == pytest.approx((covered, half / 1.96), abs=0.015)
    assert row["misses"] == misses
    assert next(told_apart(measures))["told_apart"] == pytest.approx(1 - covered, abs=0.01)


@pytest.mark.parametrize("at_random", [False, True])
def test_gaps_depend_on_the_next_column_only_where_they_should(population, at_random):
    gappy = em.with_gaps(population.draw(50_000, 0), np.random.default_rng(2), at_random).codes
    assert (gappy[1::2] >= 0).all()
    shares = pd.Series(gappy[0] < 0).groupby(gappy[1] == 0).mean()
    assert shares[True] / shares[False] == pytest.approx(9 if at_random else 1, rel=0.25)
