"""A replicate under the defaults of `cross_validate`: the target is cut once, at its quantiles,
each fold cuts the covariates for itself, and each node's prior is tuned."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from kfoldbn.arrays import Codes, Floats
from kfoldbn.data.dataset import Dataset
from kfoldbn.learn.learner import Learner
from kfoldbn.network.bayes_net import BayesNet
from kfoldbn.network.dag import Network
from kfoldbn.network.question import Question
from kfoldbn.study.measures import METRICS, Measures, column, true_values
from kfoldbn.study.procedure import over_k, pose
from kfoldbn.study.replicates import design
from kfoldbn.study.replicates.data import Replicate, Source
from kfoldbn.study.replicates.truth import FreshSample, Scores, family_loadings, score_codes
from kfoldbn.validate.new_cases import score_answers
from kfoldbn.validate.problem import Problem

# Members with their own cut points must be averaged case by case. Each replicate draws its own
# new cases for that, so their noise averages out and is part of each Monte Carlo SE.
_NEW_CASES = 2048


def default_problem(replicate: Replicate) -> Problem:
    """With the target's arcs alone, since only its table is used."""
    source, uncut = replicate.source, replicate.uncut
    cases = uncut.cut(replace(source.how, method="quantile").fit(uncut, names=[source.target]))
    parents = source.copula.network.parents[source.target]
    network = Network(dict.fromkeys(cases.names, ()) | {source.target: parents})
    question = Question(source.target, parents)
    return pose(cases, Learner(network, source.how), question, replicate.partition_seed)


def _table(source: Source, model: BayesNet) -> Floats:
    """The target's, with zeros for the states that too few cases left the model without."""
    table = model.table(source.target)
    return np.pad(table, [(0, source.how.states - size) for size in table.shape])


def true_losses(source: Source, model: BayesNet, fresh: FreshSample) -> dict[str, list[float]]:
    """Each metric on each half of the fresh sample."""
    (cuts,) = source.cut_scores([model.network.variables], source.family)
    answers = _table(source, model).reshape(-1, source.how.states)
    halves = [
        score_answers(answers, own, METRICS) for own in fresh.family_counts(source.target, cuts)
    ]
    return {metric: [half[metric] for half in halves] for metric in METRICS}


def new_cases(replicate: Replicate) -> Scores:
    """The normal scores of the target's family."""
    loadings = family_loadings(replicate.source.copula, replicate.source.target)
    noise = replicate.stream("new cases").standard_normal((len(loadings), _NEW_CASES))
    return np.asarray(loadings @ noise, np.float32)


def _naive_answers(problem: Problem, single: BayesNet, family: Codes) -> Floats:
    """Naive Bayes on the same evidence, cut at the same points, for the cases of this family."""
    question, cases = problem.asked, problem.dataset.cut(single.network.variables)
    arcs = dict.fromkeys(cases.names, ()) | dict.fromkeys(question.evidence, (question.target,))
    codes = np.zeros((len(cases.names), family.shape[1]), np.int16)
    codes[list(map(cases.number, (*question.evidence, question.target)))] = family
    new = Dataset(cases.variables, codes, np.ones(family.shape[1]))
    return Learner(Network(arcs)).fit(cases).posteriors(new, question.target, question.evidence)


def _ensembles(
    replicate: Replicate, problem: Problem, single: BayesNet, folds: Mapping[str, int]
) -> Measures:
    """The first partition's fold models on new cases: alone, averaged, and against two rivals."""
    source, new = replicate.source, new_cases(replicate)

    def answers(models: list[BayesNet]) -> Floats:
        cuts = source.cut_scores([model.network.variables for model in models], source.family)
        parents = (tuple(score_codes(new, own)[:-1]) for own in cuts)
        rows = (_table(source, model)[own] for model, own in zip(models, parents, strict=True))
        return np.array([np.broadcast_to(own, (_NEW_CASES, source.how.states)) for own in rows])

    family = score_codes(new, source.cut_scores([single.network.variables], source.family)[0])
    truths, naive = np.eye(source.how.states)[family[-1]], _naive_answers(problem, single, family)
    models = {
        "single": answers([single]),
        "naive": np.pad(naive, [(0, 0), (0, source.how.states - naive.shape[1])]),
    }
    for label, k in folds.items():
        members = answers(list(map(problem.fits.net_of, replicate.splitter(k).splits(range(1)))))
        models |= {label: members.mean(0), column(label, "member"): members}
    for which, own in models.items():
        for metric, value in score_answers(own, truths, design.TARGET_METRICS).items():
            yield column("ensemble", metric, which), value


def with_defaults(
    replicate: Replicate, fresh: FreshSample, folds: Mapping[str, int], repeats: int
) -> Measures:
    problem, protocol = default_problem(replicate), design.COVARIATES_IN_FOLDS
    single = problem.whole_net()
    yield from true_values(protocol, true_losses(replicate.source, single, fresh))
    yield from over_k(protocol, problem.varied(repeats=repeats), folds)
    few = {label: k for label, k in folds.items() if k <= design.ENSEMBLE_FOLDS}
    yield from _ensembles(replicate, problem, single, few)
