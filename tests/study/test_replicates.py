"""The experiments on one replicate, against plain loops and the library's public functions."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from cutting import fold_labels
from scipy.stats import multivariate_normal

import kfoldbn
from kfoldbn.data.intervals import Intervals
from kfoldbn.learn.discretize.discretization import Discretization
from kfoldbn.learn.discretize.frame import apply_cuts
from kfoldbn.simulate.copula import draw_scores
from kfoldbn.simulate.margins import apply_margins
from kfoldbn.study.config import load_study
from kfoldbn.study.discretization import fit_all
from kfoldbn.study.replicates.batch import Experiments
from kfoldbn.study.replicates.data import Replicate, Source
from kfoldbn.study.replicates.defaults import new_cases
from kfoldbn.study.replicates.estimates import estimates, per_repeat, truths
from kfoldbn.study.replicates.truth import FreshSample
from kfoldbn.study.variants import population_copula, population_margins
from kfoldbn.validate.new_cases import score_answers

N, NUMBER, FOLDS = 120, 3, {"2": 2, "7": 7, "n-5": 115, "n": 120}
PARENTS = ["C6", "C7", "C8", "C9"]


def score_probabilities(probabilities, truth):
    counts = np.eye(probabilities.shape[1])[truth]
    return score_answers(probabilities, counts, ["error", "brier", "target_log_loss"])


def source_of(config, name):
    population = load_study(config).population(name)
    copula, margins = population_copula(population), population_margins(population)
    return Source(name, 1, copula, margins, "RV", Discretization(), 2)


@pytest.fixture(scope="module")
def source(root):
    return source_of(yaml.safe_load((root / "config.yaml").read_text()), "dep_high")


@pytest.fixture(scope="module")
def measured(source):
    return Experiments(source, 2**18, 10).table(N, range(NUMBER, NUMBER + 1), FOLDS).iloc[0]


@pytest.fixture(scope="module")
def seed(source):
    return Replicate(source, N, NUMBER).partition_seed


def drawn(source, n, replicate):
    scores = draw_scores(source.copula, 1, source.name, n, replicate)
    return pd.DataFrame(apply_margins(scores, source.margins), columns=source.copula.network.nodes)


@pytest.fixture(scope="module")
def values(source):
    return drawn(source, N, NUMBER)


@pytest.fixture(scope="module")
def independent(source):
    return drawn(source, 100_000, "independent")


def cuts_of(protocol, source, values):
    if protocol == "cut_first":
        return fit_all(values, {})
    quartiles = (margin.ppf([0.25, 0.5, 0.75]) for margin in source.margins)
    return dict(zip(values, map(Intervals.from_cuts, quartiles), strict=True))


def counted(data, parents, node):
    """The counts of a family, as an array with an axis for each member."""
    counts = np.zeros((4,) * (len(parents) + 1))
    np.add.at(counts, places(data, [*parents, node]), 1)
    return counts


def places(data, nodes):
    return tuple(data[node].cat.codes.to_numpy() for node in nodes)


def wrong(training, cases):
    rows = counted(training, PARENTS, "RV")[places(cases, PARENTS)]
    top = rows == rows.max(1, keepdims=True)
    return 1 - top[np.arange(len(cases)), cases["RV"].cat.codes] / top.sum(1), rows.any(1)


@pytest.mark.parametrize("protocol", ["cut_first", "fixed_cuts"])
def test_estimates_are_those_of_cross_validate(protocol, source, values, seed, measured):
    data = apply_cuts(values, cuts_of(protocol, source, values))
    network = source.copula.network.model_string
    for label in FOLDS if protocol == "cut_first" else ["2", "7", "n"]:
        run = kfoldbn.cross_validate(data, network, "RV", label, repeats=10, seed=seed, iss=2)
        for metric in ("error", "log_loss"):
            own, scores = f"{protocol}/{metric}/{label}", run.scores[metric]
            ours = measured[[f"{own}/1", f"{own}/10", f"{own}/variance"]]
            assert list(ours) == pytest.approx([scores[0], scores.mean(), scores.var()], abs=1e-12)
        if protocol == "cut_first" and label == "7":
            assert measured["cut_first/error_seen/7/1"] == run.scores["error_seen"][0]


@pytest.mark.parametrize("protocol", ["cut_first", "fixed_cuts"])
def test_truths_are_the_losses_on_independent_cases(
    protocol, source, values, independent, measured
):
    cuts = cuts_of(protocol, source, values)
    data, new = apply_cuts(values, cuts), apply_cuts(independent, cuts)
    losses = np.zeros(len(new))
    for node, parents in source.copula.network.parents.items():
        weights = counted(data, parents, node) + 2 / 4 ** (len(parents) + 1)
        losses -= np.log(weights / weights.sum(-1, keepdims=True))[places(new, [*parents, node])]
    errors, seen = wrong(data, new)
    for metric, each in (("error", errors), ("error_seen", errors[seen]), ("log_loss", losses)):
        se = each.std() / np.sqrt(len(each))
        assert measured[f"{protocol}/{metric}/true"] == pytest.approx(each.mean(), abs=3.5 * se)


def test_scoring_only_the_pairs_near_leave_one_out_changes_no_repeat(source, values, seed):
    replicate, data = Replicate(source, N, NUMBER), apply_cuts(values, fit_all(values, {}))
    ours = per_repeat(replicate, replicate.cut_first()[0], "error", {"k": N - 5}, 3000)["k"]
    network = source.copula.network.model_string
    run = kfoldbn.cross_validate(data, network, "RV", "n-5", repeats=3000, seed=seed)
    assert run.scores["error"].std() > 0
    np.testing.assert_allclose(ours, run.scores["error"], atol=1e-12)


def test_the_fresh_samples_halves_tell_its_noise(source):
    family = source.copula.loadings[[0, 1]]
    exact = multivariate_normal(cov=family @ family.T).cdf(source.quantiles[0, [0, 0]])
    halves = [
        FreshSample(source.copula, "RV", 2**14, seed, "any").counts(source.quantiles)["C2"]
        for seed in range(60)
    ]
    first, second = np.array([counts[:, 0, 0] / counts[0].sum() for counts in halves]).T
    misses, noises = (first + second) / 2 - exact, (first - second) / 2
    assert np.sqrt((misses**2).mean() / (noises**2).mean()) == pytest.approx(1, abs=0.4)
    assert noises.std() < np.sqrt(exact * (1 - exact) / 2**11) / 3  # that of independent cases


def test_cutting_the_target_in_each_fold_equals_a_plain_loop(values, seed, measured):
    labels, errors = fold_labels(N, 7, seed), []
    for fold in range(7):
        data = apply_cuts(values, fit_all(values[labels != fold], {}))
        errors += list(wrong(data[labels != fold], data[labels == fold])[0])
    assert measured["cut_in_folds/error/7/1"] == pytest.approx(np.mean(errors), abs=1e-12)
    assert measured["cut_in_folds/error/7/1"] != pytest.approx(measured["cut_first/error/7/1"])


def test_the_defaults_are_those_of_cross_validate(source, values, independent, seed, measured):
    network = source.copula.network.model_string
    for k in (2, 7, 10, "n"):
        run = kfoldbn.cross_validate(values, network, "RV", k, repeats=4, seed=seed)
        for metric in ("error", "brier", "target_log_loss", "auc")[: 3 if k == "n" else 4]:
            ours = measured[f"covariates_in_folds/{metric}/{k}/mean"]
            assert ours == pytest.approx(run.scores[metric].mean(), abs=1e-9)
    tested = kfoldbn.cross_validate(values, network, "RV", test=independent).scores.iloc[0]
    for metric in ("error", "brier", "target_log_loss", "auc"):
        ours = measured[f"covariates_in_folds/{metric}/true"]
        assert ours == pytest.approx(tested[metric], rel=0.015)


def test_ensembles_and_their_rivals_are_the_librarys(source, values, seed, measured):
    network = source.copula.network.model_string
    run = kfoldbn.cross_validate(values, network, "RV", 7, evidence="parents", seed=seed)
    naive = dict.fromkeys(values, ()) | dict.fromkeys(PARENTS, ("RV",))
    naive = kfoldbn.cross_validate(values, naive, "RV", evidence=PARENTS)
    scores = new_cases(Replicate(source, N, NUMBER)).T.astype(float)
    margins = [source.margins[node] for node in source.family]
    new = pd.DataFrame(apply_margins(scores, margins), columns=[*PARENTS, "RV"])
    truth = values["RV"].quantile([0.25, 0.5, 0.75]).searchsorted(new["RV"])

    def scored(model):
        return pd.Series(score_probabilities(model.probabilities(new), truth))

    ensemble = run.model()
    members = [scored(replace(ensemble, members=[member])) for member in ensemble.members]
    for which, expected in {
        "single": scored(run.model(ensemble=False)),
        "naive": scored(naive.model(ensemble=False)),
        "7": scored(ensemble),
        "7/member": sum(members) / 7,
    }.items():
        for metric in ("error", "brier", "target_log_loss"):
            ours = measured[f"ensemble/{metric}/{which}"]
            assert ours == pytest.approx(expected[metric], abs=1e-9)


def test_a_root_target_is_predicted_by_its_shares(source):
    table = Experiments(replace(source, target="C1"), 2**14, 3).table(60, range(2), {"2": 2})
    for protocol in ("fixed_cuts", "covariates_in_folds"):
        assert list(table[f"{protocol}/error/true"]) == pytest.approx([0.75] * 2, abs=0.1)
    assert list(table["covariates_in_folds/auc/true"]) == pytest.approx([0.5] * 2)
    assert table["ensemble/brier/naive"].equals(table["ensemble/brier/single"])


def test_with_fixed_cuts_k_fold_estimates_the_models_of_fewer_cases(source):
    fresh = FreshSample(source.copula, "RV", 2**16, 1, "any").counts(source.quantiles)

    def over_replicates(n, measure, *arguments):
        replicates = (Replicate(source, n, number) for number in range(300))
        return pd.DataFrame(
            dict(measure(each, "fixed", each.fixed_cuts(), *arguments)) for each in replicates
        )

    def z(k, n):
        ours = k_fold[f"fixed/error/{k}/10"]
        true = over_replicates(n, truths, fresh)["fixed/error/true"]
        return (ours.mean() - true.mean()) / np.hypot(ours.sem(), true.sem())

    k_fold = over_replicates(60, estimates, {"2": 2, "5": 5}, 10)
    assert abs(z(2, 30)) < 3 and abs(z(5, 48)) < 3
    assert z(2, 60) > 6 and z(5, 60) > 3


def test_one_copula_draw_gives_the_same_estimates_under_all_margins(config):
    sources = [source_of(config, f"dep_{margins}") for margins in ("low", "medium", "high")]
    tables = [
        Experiments(replace(each, name="one"), 1000, 10)
        .table(500, range(3), {"2": 2, "10": 10, "n-1": 499})
        .filter(regex=r"^cut_first/.*\d$")
        for each in sources
    ]
    assert tables[0].equals(tables[1]) and tables[0].equals(tables[2])
    assert tables[0]["cut_first/error/10/10"].nunique() == 3


def test_each_replicate_has_its_own_partitions(source):
    seeds = {Replicate(source, n, number).partition_seed for n in (50, 60) for number in range(50)}
    assert len(seeds) == 100
