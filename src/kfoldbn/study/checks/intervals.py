"""The step that sets the 95% intervals of many data sets beside their models' true losses."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from kfoldbn.learn.discretize.discretization import Discretization
from kfoldbn.learn.learner import Learner
from kfoldbn.network.bayes_net import BayesNet
from kfoldbn.network.dag import Network
from kfoldbn.network.question import Question
from kfoldbn.simulate.copula import Copula, arcs_of
from kfoldbn.simulate.margins import margin
from kfoldbn.simulate.random_networks import Recipe, random_network
from kfoldbn.streams import stream
from kfoldbn.study.checks.design import SETTINGS, Setting
from kfoldbn.study.checks.sites import Sites
from kfoldbn.study.measures import METRICS, Measures, as_table, column, write_measures
from kfoldbn.study.networks.population import Population, Truth
from kfoldbn.study.procedure import learner_for, pose, stratified
from kfoldbn.study.replicates import defaults, truth
from kfoldbn.study.replicates.data import Replicate, Source
from kfoldbn.validate.fits import Fits
from kfoldbn.validate.passes import validate
from kfoldbn.validate.problem import Problem

RECIPES = {
    "usual": Recipe(nodes=8, states=3),
    "many nodes": Recipe(nodes=30),
    "weak": Recipe(nodes=8, states=3, concentration=30),
    "strong": Recipe(nodes=8, states=3, concentration=0.1),
    "rare": Recipe(nodes=8, states=2, rarest=0.05),
}
_COPULA, _CORRELATION = "[A][B|A][C|A][D][E|D][Y|B:C:E]", 0.5
_FRESH_RATIO, _SOBOL_POINTS = 100, 1 << 17

Losses = dict[str, list[float]]  # on each part of a fresh sample
Trials = Iterator[tuple[Problem, Callable[[BayesNet], Losses]]]


def _discrete_losses(new: Truth, model: BayesNet) -> Losses:
    return new.losses([model]) | {"log_loss": new.log_losses(model)}


def _discrete(name: str, setting: Setting, seed: int, data_sets: int) -> Trials:
    network, target = random_network(RECIPES[setting.network], stream(seed, setting.network))
    question = Question(target, tuple(node for node in network.nodes if node != target))
    population = Population(name, seed, network, question, setting.missing)
    source = Sites(population, setting.sites) if setting.sites else population
    losses = partial(_discrete_losses, source.truth(_FRESH_RATIO * setting.n))
    learner = learner_for(setting.structure, population.structure, target)
    for number in range(data_sets):
        folds = population.partition_seed(setting.n, number)
        problem = pose(source.draw(setting.n, number), learner, question, folds)
        yield stratified(problem, setting.stratify), losses


def _continuous(name: str, setting: Setting, seed: int, data_sets: int) -> Trials:
    network = Network.from_model_string(_COPULA)
    copula = Copula(network, dict.fromkeys(arcs_of(network), _CORRELATION))
    margins = [margin({"family": "norm"})] * len(network.nodes)
    source = Source(name, seed, copula, margins, "Y", Discretization(), 1)
    fresh = truth.FreshSample(copula, "Y", _SOBOL_POINTS, seed, name)

    def losses(model: BayesNet) -> Losses:
        (cuts,) = source.cut_scores([model.network.variables], range(len(margins)))
        whole = truth.true_losses(model, "Y", fresh.counts(cuts))["log_loss"]
        return defaults.true_losses(source, model, fresh) | {"log_loss": whole}

    for number in range(data_sets):
        problem = defaults.default_problem(Replicate(source, setting.n, number))
        yield replace(problem, fits=Fits(problem.dataset, Learner(network))), losses


def trials(name: str, seed: int, data_sets: int) -> Trials:
    """Each data set as a problem, with what gives a model's true losses."""
    setting = SETTINGS[name]
    return (_continuous if setting.network == "copula" else _discrete)(
        name, setting, seed, data_sets
    )


def _measure(problem: Problem, losses: Callable[[BayesNet], Losses]) -> Measures:
    result = validate(problem.varied(metrics=[*METRICS, "log_loss"]))
    true, estimates = losses(result.network()), result.summary["mean"]
    yield "by_em", problem.learner.estimator.em
    for metric, low, high in result.intervals.itertuples():
        yield column(metric, "true"), sum(true[metric]) / len(true[metric])
        yield column(metric, "estimate"), estimates[metric]
        yield column(metric, "low"), low
        yield column(metric, "high"), high


def run_setting(name: str, seed: int, data_sets: int, measures: Path) -> None:
    write_measures(as_table(_measure(*each) for each in trials(name, seed, data_sets)), measures)
