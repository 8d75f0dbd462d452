from pathlib import Path

import numpy as np
import pytest

from kfoldbn.errors import InputError
from kfoldbn.simulate.copula import draw_scores
from kfoldbn.simulate.margins import apply_margins, exact_cov
from kfoldbn.study.config import load_study
from kfoldbn.study.variants import population_copula, population_margins

MARSH = {"name": "a", "file": str(Path(__file__).with_name("marsh.bif")), "target": "bloom"}


def marsh(**changes):
    return {"networks": [MARSH | changes]}


def family(**changes):
    return {"networks": [{"name": "a", "random": {"count": 2} | changes}]}


def variant(**changes):
    return {"variants": [{"name": "a", "D": 0.5, "margins": "low"} | changes]}


def margins(**nodes):
    small = {"network": "[A][B|A]", "target": "B"} | variant()
    return small | {"margins": [{"name": "low", "nodes": {"A": {"family": "norm"}} | nodes}]}


@pytest.mark.parametrize(
    ("changes", "key", "fix"),
    [
        ({"repeat": 5}, "repeat", "Did you mean 'repeats'"),
        ({"discretize": {"state": 3}}, "discretize.state", "Did you mean 'states'"),
        (variant(into_taget=0.1), "variants[0].into_taget", "Did you mean 'into_target'"),
        ({"variants": [{"name": "a"}]}, "variants[0].margins", "missing"),
        ({"variants": ["a"]}, "variants[0]", "mapping"),
        ({"repeats": 0}, "repeats", "greater than or equal to 1"),
        ({"repeats": True}, "repeats", "a number"),
        ({"seed": "one"}, "seed", "integer"),
        ({"network": "[A|B][B|A]"}, "network", "cycle"),
        ({"network": ["A"]}, "network", "in quotes"),
        ({"network": "[RV]"}, "network", "covariate"),
        ({"target": "Y"}, "target", "not a node"),
        ({"k_values": [1, 5]}, "k_values", "k = 1 suits no"),
        ({"k_values": [-3, 5]}, "k_values", "k = -3 suits no"),
        ({"k_values": [5, 5001]}, "k_values", "largest n is 5000"),
        ({"k_values": [100]}, "k_values", "No k suits n = 50"),
        ({"k_values": [2.5]}, "k_values", "whole number"),
        ({"k_values": ["n-1", "N - 1"]}, "k_values", "Keep one"),
        ({"k_values": []}, "k_values", "at least one"),
        ({"sample_sizes": [50, 50]}, "sample_sizes", "Keep one"),
        (variant(D=0), "variants[0].D", "greater than 0"),
        (variant(D=0.9, into_target=0.65), "variants[a]", "cannot be reached"),
        (variant(D=None), "variants[a]", "Give a D"),
        (variant(name="../a"), "variants[0].name", "letters and digits"),
        (variant(margins="lo"), "variants[a]", "Did you mean 'low'"),
        (variant(correlations={"C1 C2": 0.1}), "variants[a]", "A -> B"),
        (variant(correlations={"C2 -> C1": 0.1}), "variants[a]", "no arc C2 -> C1"),
        (margins(), "margins[low].nodes", "No margin for 'B'"),
        (margins(B={"family": "gamma"}), "margins[low].nodes.B", "needs a value for 'a'"),
        (margins(B={"family": "norm", "loc": "x"}), "margins[0].nodes.B.loc", "number"),
        ({"replicates": 1}, "replicates", "greater than or equal to 2"),
        ({"batch_size": 0}, "batch_size", "greater than or equal to 1"),
        ({"output": "{x}"}, "output", "wildcard"),
        ({"checks": {"em": 1}}, "checks.intervals", "missing"),
        ({"networks": [{"name": "a"}]}, "networks[a]", "either a file"),
        ({"networks": [MARSH, MARSH]}, "networks", "Keep one"),
        (marsh(file="nowhere.bif"), "networks[a]", "nowhere.bif"),
        (
            marsh(file=str(Path(__file__).parents[2] / "examples/frogs.yaml"), target="frogs"),
            "networks[a]",
            "no probability table",
        ),
        (marsh(target="blom"), "networks[a]", "Did you mean 'bloom'"),
        (marsh(file="lake{1}.bif"), "networks[a]", "wildcard"),
        (marsh(target=None), "networks[a]", "Add the target"),
        (marsh(evidence=["bloom"]), "networks[a]", "evidence for itself"),
        (marsh(structure="hc"), "networks[0].structure", "Did you mean 'structures'"),
        (marsh(structures=["hc", "pc"]), "networks[0].structures[1]", "'tan'"),
        (marsh(sample_sizes=[50, 50]), "networks[a].sample_sizes", "Keep one"),
        (marsh(estimator="mle", iss=1), "networks[a]", "iss is for"),
        (marsh(iss=-1), "networks[0].iss", "greater than 0"),
        (marsh(missing=10), "networks[0].missing", "0.9"),
        (family(nodes=[5, 6, 7]), "networks[0].random.nodes", "two ends"),
        (family(node=5), "networks[0].random.node", "Did you mean 'nodes'"),
        (family(parents=20), "networks[a]", "fewer parents"),
        (family(places="top"), "networks[0].random.places[0]", "'leaf'"),
    ],
)
def test_a_fault_names_its_key_and_the_fix(config, changes, key, fix):
    with pytest.raises(InputError) as caught:
        load_study(config | changes)
    message = str(caught.value)
    assert message.startswith(f"{key}: ") and fix in message and "\n" not in message


def test_a_k_is_skipped_only_where_it_does_not_suit(config):
    study = load_study(config | {"sample_sizes": [100, 25], "k_values": ["n", "n-5", 50, 20]})
    assert study.folds == {25: {"20": 20, "n": 25}, 100: {"20": 20, "50": 50, "n-5": 95, "n": 100}}
    assert study.notes == [
        "k = 50 is skipped for n = 25: k must be from 2 to 25.",
        "k = n-5 is skipped for n = 25: it repeats k = 20.",
    ]


def test_an_arcs_own_correlation_overrides_the_rest(config):
    study = load_study(config | variant(into_target=0.1, correlations={"C6->RV": -0.3}))
    copula = population_copula(study.population("a"))
    assert (copula.correlations["C6", "RV"], copula.correlations["C7", "RV"]) == (-0.3, 0.1)
    assert copula.determinant == pytest.approx(0.5)


@pytest.mark.parametrize(("name", "cov"), [("low", 0.01), ("medium", 0.1), ("high", 10)])
def test_shipped_margins_meet_their_cov_and_keep_all_ranks(config, name, cov):
    population = load_study(config).population(f"dep_{name}")
    own = population_margins(population)
    assert exact_cov(own[:-1]) == pytest.approx(cov, rel=0.1)
    scores = draw_scores(population_copula(population), 1, name, 5000)
    in_order = np.take_along_axis(apply_margins(scores, own), scores.argsort(0), 0)
    assert (np.diff(in_order, axis=0) > 0).all()


def test_an_entry_follows_the_study_in_what_it_leaves_out(config):
    plan = load_study(config | marsh()).plans["a"]
    assert plan.folds[50] == {"2": 2, "5": 5, "10": 10, "20": 20, "n": 50}
    assert list(plan.folds) == config["sample_sizes"]
    assert plan.entry.search_replicates == plan.entry.replicates == config["replicates"]


def test_a_config_from_before_the_networks_runs_what_it_did(config):
    del config["networks"], config["checks"]
    study = load_study(config)
    assert not study.plans and not any(study.checks.model_dump().values())
