"""The experiments on a network, against a plain script and the library's public functions."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from brute_force import tuned_weight
from sklearn.metrics import roc_auc_score

import kfoldbn
from kfoldbn.report.style import figure_style
from kfoldbn.study.config import load_study
from kfoldbn.study.figures.networks import splits, spread
from kfoldbn.study.measures import METRICS
from kfoldbn.study.networks.batch import Experiments, run_batch
from kfoldbn.study.networks.entries import population_of
from kfoldbn.study.summaries.networks import summarize

MARSH = {"name": "marsh", "file": str(Path(__file__).with_name("marsh.bif")), "target": "bloom"}
TABLES = ["networks", "network_truths", "network_accuracy", "network_k", "network_repeats"]
TABLES += ["network_contrasts", "network_rules", "network_ensembles"]

# The plain script. It shares no code with kfoldbn: not the reader, the draws nor the folds.
NODES, SHAPE = ["rain", "depth", "bloom", "smell"], (2, 3, 2, 2)
TRUE = np.einsum(
    "r,rd,db,rbs->rdbs",
    [0.6, 0.4],
    [[0.5, 0.3, 0.2], [0.1, 0.3, 0.6]],
    [[0.3, 0.7], [0.6, 0.4], [0.9, 0.1]],
    [[[0.8, 0.2], [0.3, 0.7]], [[1, 0], [0.6, 0.4]]],
)


def counted(cells):
    return np.bincount(cells, minlength=TRUE.size).reshape(SHAPE)


def posterior(counts, weight=tuned_weight):
    """Of bloom, as [rain, depth, bloom, smell]."""
    tables = []
    for own in (counts.sum((0, 3)), counts.sum(1)):
        own = own + weight(own) / own.shape[-1]
        tables.append(own / own.sum(-1, keepdims=True))
    joint = np.einsum("db,rbs->rdbs", *tables)
    return joint / joint.sum(2, keepdims=True)


def losses(p):
    """Of each possible case."""
    wrong = np.where(np.isclose(p, 0.5, rtol=0, atol=1e-10), 0.5, p < 0.5)
    return {"error": wrong, "brier": 2 * (1 - p) ** 2, "target_log_loss": -np.log(p)}


def laplace_miss(rng, n, k, repeats, metric):
    cells, total = rng.choice(TRUE.size, n, p=TRUE.ravel()), 0
    whole = counted(cells)
    for _ in range(repeats):
        for fold in map(counted, np.array_split(rng.permutation(cells), k)):
            total += (losses(posterior(whole - fold, lambda _: 2))[metric] * fold).sum()
    return total / repeats / n - (losses(posterior(whole, lambda _: 2))[metric] * TRUE).sum()


def plan_of(config, entry, **changes):
    return load_study(config | {"networks": [entry], "k_values": [2, 5]} | changes).plans[
        entry["name"]
    ]


def experiments(config, entry, n=60, network=0):
    plan = plan_of(config, entry | {"sample_sizes": [n]})
    return Experiments(plan.entry, network, 1, n, plan.folds[n], 10**6)


def tables(config, folder, entry, n):
    plan = plan_of(config, entry | {"sample_sizes": [n]})
    files, outputs = [folder / "n.parquet"], {name: folder / f"{name}.csv" for name in TABLES}
    run_batch(plan.settings, 1, n, plan.folds[n], 10**6, (0, plan.entry.count - 1), *files)
    name = entry["name"]
    summarize([plan.entry.model_dump()], {name: plan.folds}, {name: 1}, files, **outputs)
    return {name: pd.read_csv(path, dtype={"k": str}) for name, path in outputs.items()}


def cells_of(cases):
    return np.ravel_multi_index([cases.column(node) for node in NODES], SHAPE)


def test_true_losses_equal_the_plain_scripts(config):
    own = experiments(config, MARSH)
    for number in range(5):
        measured, cases = dict(own.measure(number)), own.population.draw(60, number)
        p = posterior(counted(cells_of(cases)))
        expected = {metric: (each * TRUE).sum() for metric, each in losses(p).items()}
        yes = np.indices(SHAPE)[2]
        chances = np.where(yes, p, 1 - p).round(12).ravel()
        expected["auc"] = roc_auc_score(yes.ravel(), chances, sample_weight=TRUE.ravel())
        for metric, value in expected.items():
            assert measured[f"fixed/{metric}/true"] == pytest.approx(value, abs=1e-9)
            assert measured[f"fixed/{metric}/noise"] == 0
    assert measured["trait/least_error"] == pytest.approx(TRUE.min(2).sum())
    assert measured["trait/rarest"] == pytest.approx(TRUE[:, :, 1].sum())


def test_leave_one_outs_rmse_equals_the_plain_scripts_on_the_same_data_sets(config, tmp_path):
    entry = MARSH | {"structures": "fixed", "replicates": 6}
    table = tables(config, tmp_path, entry, 30)["network_accuracy"].query("k == 'n'")
    population, misses = experiments(config, entry).population, []
    for cells in (cells_of(population.draw(30, number)) for number in range(6)):
        whole = counted(cells)
        held = [(losses(posterior(whole - counted([cell]))), cell) for cell in cells]
        misses.append(
            {
                metric: np.mean([own[metric].flat[cell] for own, cell in held])
                - (true * TRUE).sum()
                for metric, true in losses(posterior(whole)).items()
            }
        )
    for metric, own in pd.DataFrame(misses).items():
        for row in table[table["metric"] == metric].itertuples():
            assert (row.bias, row.rmse) == pytest.approx(
                (own.mean(), own.pow(2).mean() ** 0.5), abs=1e-5
            )


def test_k_folds_rmse_equals_the_plain_scripts_on_its_own_data_sets(config, tmp_path):
    entry = MARSH | {"structures": "fixed", "replicates": 600, "estimator": "laplace"}
    entry |= {"search_replicates": 2}
    table = tables(config, tmp_path, entry, 20)["network_accuracy"]
    table, rng = table.set_index(["metric", "k", "repeats"]), np.random.default_rng(1)
    for metric, k, repeats in (("error", 2, 1), ("error", 2, 10), ("brier", 5, 1)):
        misses = np.array([laplace_miss(rng, 20, k, repeats, metric) for _ in range(2000)])
        row = table.loc[metric, str(k), repeats]
        assert row["rmse_se"] < 0.04 * row["rmse"]
        assert row["rmse"] == pytest.approx(np.mean(misses**2) ** 0.5, abs=3.5 * row["rmse_se"])
        assert row["bias"] == pytest.approx(misses.mean(), abs=3.5 * row["bias_se"])


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"evidence": "parents", "iss": 2},
        {"evidence": ["smell"], "stratify": True, "estimator": "counting"},
        {"missing": 0.3},
    ],
)
def test_estimates_are_those_of_cross_validate(config, settings):
    own = experiments(config, MARSH | {"repeats": 3} | settings, n=40)
    measured, data = dict(own.measure(1)), own.population.draw(40, 1).to_frame()
    assert data.isna().any().sum() == 3 * ("missing" in settings)
    options = {key: value for key, value in settings.items() if key != "missing"}
    options |= {"target": "bloom", "repeats": 3, "seed": own.population.partition_seed(40, 1)}
    learned = kfoldbn.cross_validate(data, "hc", **options).network().network.parents
    other = not settings.get("stratify")
    for name, network, more in (
        *((f"fixed/{{}}/{k}", MARSH["file"], {"k": k}) for k in (2, 10, "n")),
        *(
            (f"{search}/{{}}/{k}", search, {"k": k})
            for search, k in product(("hc", "tan"), (5, "n"))
        ),
        ("hc/{}/structure_first", learned, {"em": "missing" in settings}),
        (f"fixed/{{}}/{'stratified' if other else 'plain'}", MARSH["file"], {"stratify": other}),
        ("fixed/{}/hold_out", MARSH["file"], {"holdout": 0.2, "stratify": False}),
    ):
        metrics = [each for each in METRICS if f"{name.format(each)}/mean" in measured]
        assert len(metrics) >= 3 + (more.get("k") != "n")
        scores = kfoldbn.cross_validate(data, network, metrics=metrics, **options | more).scores
        for metric in metrics:
            ours = [measured[f"{name.format(metric)}/{part}"] for part in ("mean", "variance")]
            assert ours == pytest.approx([scores[metric].mean(), scores[metric].var()], abs=1e-9)


@pytest.mark.parametrize("settings", [{}, {"evidence": "parents"}, {"missing": 0.2}])
@pytest.mark.parametrize("structure", ["fixed", "hc", "tan"])
def test_a_large_networks_truth_is_the_loss_on_independent_cases(config, structure, settings):
    entry = {"name": "big", "random": {"count": 2, "nodes": 20, "parents": 3, "rarest": 0.3}}
    own = experiments(config, entry | settings | {"structures": structure}, n=300, network=1)
    measured, population = dict(own.measure(0)), own.population
    assert not measured["trait/exact"]
    run = kfoldbn.cross_validate(
        population.draw(300, 0).to_frame(),
        population.structure if structure == "fixed" else structure,
        population.question.target,
        test=replace(population, name="other").draw(40_000, 0).to_frame(),
        evidence=settings.get("evidence", "all"),
        metrics=METRICS,
    )
    for metric in METRICS:
        true = measured[f"{structure}/{metric}/true"]
        assert true == pytest.approx(run.scores[metric].item(), abs=0.015)


def test_the_halves_tell_the_noise_in_a_sampled_truth(config, monkeypatch):
    population = experiments(config, MARSH).population
    model = kfoldbn.cross_validate(population.draw(60, 0).to_frame(), "tan", "bloom").network()
    (exact,) = population.truth(1).losses([model])["brier"]
    monkeypatch.setattr("kfoldbn.study.networks.population.prod", lambda sizes: np.inf)
    samples = (replace(population, seed=seed).truth(400) for seed in range(300))
    first, second = np.array([each.losses([model])["brier"] for each in samples]).T
    misses, noises = (first + second) / 2 - exact, (first - second) / 2
    assert np.sqrt((misses**2).mean() / (noises**2).mean()) == pytest.approx(1, abs=0.2)


def test_the_ensembles_gain_is_that_of_the_saved_model(config):
    own = experiments(config, MARSH | {"structures": "tan"})
    seed, data = own.population.partition_seed(60, 0), own.population.draw(60, 0).to_frame()
    run = kfoldbn.cross_validate(data, "tan", "bloom", seed=seed)
    every = pd.DataFrame(product(*(data[node].cat.categories for node in NODES)), columns=NODES)
    true = np.indices(SHAPE)[2].ravel()
    single, ensemble = (
        -np.log(run.model(ensemble=each).probabilities(every)[range(24), true]) @ TRUE.ravel()
        for each in (False, True)
    )
    gain = dict(own.measure(0))["tan/target_log_loss/ensemble_gain"]
    assert gain == pytest.approx(single - ensemble) and abs(gain) > 1e-4


def test_an_infinite_loss_is_never_averaged_away(config, tmp_path):
    entry = MARSH | {"estimator": "mle", "replicates": 8, "repeats": 2}
    found = tables(config, tmp_path, entry, 30)["network_accuracy"].set_index("metric")
    assert found.loc["brier", "rmse"].gt(0).all()
    assert np.isinf(found.loc["target_log_loss", "rmse"]).all()


def test_the_rarest_state_is_one_that_can_occur(config, tmp_path):
    file = tmp_path / "never.bif"
    file.write_text(
        "network never {}\n"
        "variable rain { type discrete [ 2 ] { dry, wet }; }\n"
        "variable bloom { type discrete [ 3 ] { no, never, yes }; }\n"
        "probability ( rain ) { table 0.5, 0.5; }\n"
        "probability ( bloom | rain ) { (dry) 0.8, 0, 0.2; (wet) 0.4, 0, 0.6; }\n"
    )
    traits = dict(experiments(config, MARSH | {"file": str(file)}).traits)
    assert traits["trait/rarest"] == pytest.approx(0.4)


def test_one_networks_figures_show_each_se_and_say_why_a_panel_is_empty(config, tmp_path):
    entry = MARSH | {"estimator": "mle", "structures": "fixed", "replicates": 8, "repeats": 2}
    found = tables(config, tmp_path, entry, 30)
    error, _, log_loss, _ = splits(found["network_contrasts"]).axes[:4]
    (row,) = (
        found["network_contrasts"]
        .query("metric == 'error' and split == 'stratified' and trait == 'rarest state'")
        .itertuples()
    )
    ((_, low), (_, high)) = error.collections[-1].get_segments()[0]
    assert (low, high) == pytest.approx(row.ratio + row.ratio_se * np.array([-2, 2]))
    assert not error.texts and "infinite" in log_loss.texts[0].get_text()

    with figure_style():
        figure = spread(found["network_accuracy"].query("metric != 'target_log_loss'"))
        assert figure.get_tightbbox().y1 <= figure.get_figheight()


def test_the_shipped_networks_vary_as_the_docs_say(config):
    (plan,) = load_study(config).plans.values()
    recipes = pd.DataFrame(population_of(plan.entry, i, 1)[1] for i in range(plan.entry.count))
    assert len(recipes) >= 100 and recipes["place"].value_counts().tolist() == [34] * 3
    assert recipes["nodes"].between(5, 50).all() and np.ptp(recipes["nodes"]) > 40
    assert set(recipes["parents"]) == {1, 2, 3, 4} and set(recipes["states"]) == {2, 3, 4}
    assert recipes["rarest"].min() < 0.04 and recipes["rarest"].max() > 0.4
