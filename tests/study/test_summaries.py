import numpy as np
import pandas as pd
import pytest
from scipy.stats import f_oneway

from kfoldbn.study.config import load_study
from kfoldbn.study.summaries import accuracy, claims
from kfoldbn.study.summaries.curves import fit_shapes
from kfoldbn.study.summaries.monte_carlo import mean, rms, variance
from kfoldbn.study.summaries.sample import Sample

K = np.array([2, 5, 10, 20, 45, 48, 49, 50.0])


@pytest.mark.parametrize(
    "measure",
    [
        lambda x, y: mean(x),
        lambda x, y: variance(x).root(),
        lambda x, y: rms(x),
        lambda x, y: rms(x) - rms(y),
        lambda x, y: rms(x) / rms(y),
    ],
)
def test_a_monte_carlo_se_is_the_spread_between_reruns(measure):
    rng = np.random.default_rng(1)
    draws = rng.gamma(4, size=(1000, 400))
    runs = [measure(x, x + rng.normal(0, 0.3, 400)) for x in draws]
    spread = np.std([run.value for run in runs])
    assert np.mean([run.se for run in runs]) == pytest.approx(spread, rel=0.08)


def test_a_replicate_without_a_value_is_left_out():
    measure = mean(np.array([1, np.nan, 3.0]))
    assert measure.value == 2 and 0.8 < measure.se <= 1


@pytest.fixture(scope="module")
def sample():
    """Misses with a data set's SD of 0.03 and a partition's of 0.04; only k = 2 is biased."""
    rng, count, columns = np.random.default_rng(1), 4000, {}
    truth, miss = rng.normal(0.5, 0.04, count), rng.normal(0, 0.03, count)
    for own in (f"{p}/{m}" for p in ("fixed_cuts", "cut_first") for m in ("error", "log_loss")):
        columns[f"{own}/true"] = truth
        for k, bias in ((2, 0.02), (5, 0), (10, 0)):
            repeats = (truth + miss + bias)[:, None] + rng.normal(0, 0.04, (count, 10))
            columns |= {f"{own}/{k}/{r}": repeats[:, :r].mean(1) for r in (1, 2, 4, 10)}
            columns[f"{own}/{k}/variance"] = repeats.var(1, ddof=1)
    return Sample("any", 100, {"2": 2, "5": 5, "10": 10}, 10, pd.DataFrame(columns))


def test_accuracy_recovers_known_bias_and_variances(sample):
    table = pd.DataFrame(accuracy.cv_accuracy(sample)).query("k == 2 and repeats == 1").iloc[0]
    assert list(table[["bias", "sd", "rmse"]]) == pytest.approx([0.02, 0.05, 0.05385], abs=0.003)
    split = next(accuracy.variance_split(sample))
    parts = [
        split[f"{part}"] for part in ("partition_sd", "data_set_sd", "data_set_sd_about_truth")
    ]
    assert parts == pytest.approx([0.04, 0.05, 0.03], abs=0.0012)
    assert split["partition_share"] == pytest.approx(0.64, abs=0.02)


def test_the_best_k_is_tied_only_with_its_equals(sample):
    assert {row["tied_with_best"] for row in accuracy.best_k(sample)} == {"5 10"}
    budget = pd.DataFrame(accuracy.fit_budget(sample)).query("fits == 20")
    assert (budget["k"] * budget["repeats"] == 20).all()
    assert set(budget.loc[budget["tied_with_best"], "k"]) == {5}


@pytest.mark.parametrize(
    ("shape", "errors"),
    [
        ("linear", 0.5 - K / 500),
        ("step", 0.5 - 0.1 * (K > 15)),
        ("modal", 0.5 + 0.1 * np.log(K / 10) ** 2),
        ("asymptotic exponential", 0.4 + 0.2 * np.exp(-0.1 * K)),
        ("sigmoid", 0.4 + 0.2 / (1 + np.exp(0.3 * (K - 12)))),
        ("a + b/k", 0.4 + 0.2 / K),
    ],
)
def test_each_shape_fits_its_own_curve_best(shape, errors):
    best = min(fit_shapes(K, errors), key=lambda row: round(row["residual_sd"], 9))
    assert best["shape"] == shape  # of two exact fits, the simpler comes first


def verdicts(findings):
    return list(claims.verdicts(findings)["verdict"])


def test_claims_about_the_mean_error_can_go_either_way():
    bands = pd.DataFrame({"variant": "a", "n": [50, 5000], "k": 10, "k_label": "10"})
    bands = bands.assign(mean=[0.5, 0.4], mean_se=0.01, fall=[0.02, 0.0005])
    assert verdicts(claims.falls_with_n(bands)) == ["holds"]
    assert verdicts(claims.falls_with_n(bands.assign(mean=[0.5, 0.48]))) == ["does not hold"]
    assert verdicts(claims.levels_out(bands, [0.001])) == ["does not hold", "holds", "not tested"]


@pytest.mark.parametrize(("shift", "verdict"), [(0, "does not hold"), (0.09, "holds")])
def test_margins_are_compared_by_an_analysis_of_variance(shift, verdict):
    errors = np.random.default_rng(1).normal([[0.3 - shift], [0.3], [0.3]], 0.05, (3, 30))
    bands = pd.DataFrame({"variant": list("abc"), "n": 50, "k": 10, "replicates": 30})
    bands = bands.assign(mean=errors.mean(1), sd=errors.std(1, ddof=1))
    table = claims.verdicts(claims.margins_matter(bands, {"all": list("abc")}))
    assert table["value"][0] == pytest.approx(f_oneway(*errors).pvalue)
    assert list(table["verdict"]) == [verdict] * 2


def test_the_claims_about_cost_can_go_either_way():
    times = pd.DataFrame({"n": 50, "k": K, "log_loss_seconds": K / 1e3})
    ours, refits = times.assign(error_seconds=1.2**K), times.assign(error_seconds=2 * K)
    refits["pgmpy_seconds"] = np.where(K < 49, 3 * K, np.nan)
    assert verdicts(claims.exponential_cost(ours, refits)) == [*["does not hold"] * 2, "holds"]
    ours["error_seconds"] = K[::-1]
    assert verdicts(claims.correlated_costs(ours, refits)) == ["holds", "does not hold"]


@pytest.mark.parametrize(("sds", "verdict"), [([1, 2, 3], "holds"), ([3, 2, 1], "does not hold")])
def test_the_claims_about_the_variance_among_folds_can_go_either_way(sds, verdict):
    cells = pd.DataFrame({"variant": "a", "n": 50, "k": [2, 5, 10]})
    tied = cells.assign(protocol="cut_first", metric="error", repeats=10)
    tied["tied_with_best"] = [True, True, False]
    assert verdicts(claims.variance_among_folds(cells.assign(fold_sd=sds), tied)) == [verdict] * 2


@pytest.mark.parametrize(("change", "verdict"), [(0.005, "holds"), (0.1, "does not hold")])
def test_the_claims_about_discretizers_can_go_either_way(change, verdict):
    rows = [("hartemink", 4, change), ("hartemink", 5, 0.05), ("quantile", 4, 0.05)]
    table = pd.DataFrame(rows, columns=["method", "states", "largest_change"])
    assert verdicts(claims.discretizers(table.assign(variant="a", n=50))) == [verdict] * 3


def test_only_variants_with_one_copula_are_pooled(config):
    assert list(load_study(config).pools) == ["dep_*", "indep_*"]
    config["variants"][0]["D"] = 0.001
    assert list(load_study(config).pools) == ["dep_low", "dep_medium+dep_high", "indep_*"]


def test_nothing_is_pooled_under_cut_points_of_equal_width(config):
    config["discretize"]["method"] = "interval"
    study = load_study(config)
    assert study.pools == {name: [name] for name in study.names}
