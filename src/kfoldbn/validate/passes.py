"""The passes of the engine that make up one result."""

from math import nan

import numpy as np
import pandas as pd

from kfoldbn.network.bayes_net import TableError
from kfoldbn.network.plans import InferenceTooLarge, marginal_work
from kfoldbn.validate.baseline import Baseline
from kfoldbn.validate.counted import with_splitter
from kfoldbn.validate.engine import Engine
from kfoldbn.validate.measures.further import with_case_scores
from kfoldbn.validate.metrics import Measured, compute, metric_names, work_for
from kfoldbn.validate.pairs import choose_pairing
from kfoldbn.validate.problem import Problem
from kfoldbn.validate.result import Result
from kfoldbn.validate.scoring.tallies import Wanted
from kfoldbn.validate.splits import TRAINING, Splitter, all_cases

# Summing missing values out of whole cases is cheap if it takes at most so many table entries:
_IN_ALL, _FOR_EACH_NODE = 1e8, 30  # for the run; or else for each case and node


def validate(problem: Problem) -> Result:
    """Cross-validate a prepared problem."""
    problem, splitter = with_splitter(problem)
    names, optional = metric_names(problem.settings.metrics, target=problem.question is not None)
    if problem.learner.estimator.name == "given" and "error" in names:  # they would be the same
        names = [name for name in names if name != "training_error"]
    reason = "so many linked values are missing that summing them out would be slow"
    try:
        if not optional or _whole_cases_are_cheap(problem, splitter):
            return _measure(problem, splitter, names)
    except (InferenceTooLarge, TableError) as error:
        if not optional:
            raise
        reason = "the network lacks some table" if isinstance(error, TableError) else reason
    return _measure(problem, splitter, [name for name in names if name not in optional], reason)


def _whole_cases_are_cheap(problem: Problem, splitter: Splitter) -> bool:
    dataset = problem.dataset
    if dataset.codes.min() >= 0 or problem.learner.estimator.em:  # EM does far more than this
        return True
    work = marginal_work(problem.graph, dataset)
    repeats = 1 if splitter.fixed else problem.repeats
    return work * len(dataset) * repeats <= _IN_ALL or work <= _FOR_EACH_NODE * len(dataset.names)


def _measure(
    problem: Problem, splitter: Splitter, names: list[str], left_out: str | None = None
) -> Result:
    wanted, repeats = work_for(names), problem.repeats
    if not problem.learner.estimator.can_give_zero:
        wanted = wanted._replace(zero_share=False)
    engine, distinct = Engine(problem, wanted), 1 if splitter.fixed else repeats
    pairing = None
    if wanted.ranks:
        pairing = choose_pairing(problem, splitter, distinct, engine.refits(splitter))
        wanted = wanted._replace(ranks=not pairing.paired, within=pairing.within)
    tallies = engine.run(splitter, range(distinct), wanted)
    ranks = tallies.ranks
    if pairing and pairing.paired:
        ranking = Wanted(predictions=True, ranks=True, within=pairing.within)
        pairs = engine.run(pairing.splitter, range(pairing.rounds), ranking)
        ranks = pairs.ranks.sum(0, keepdims=True) if splitter.fixed else pairs.ranks
        tallies = tallies._replace(placements=pairs.placements)
    training_error = nan
    if "training_error" in names:
        training_error = engine.scores(
            all_cases(len(problem.dataset), problem.splitting.training), 1, ["error"]
        ).item()
    measured = Measured(tallies, ranks)
    if question := problem.question:
        positive = question.positive_code(problem.states)
        baseline, beta = _baseline(problem, splitter), problem.settings.beta
        measured = Measured(tallies, ranks, baseline, training_error, positive, beta)
    index = pd.RangeIndex(repeats, name="repeat")
    scores = pd.DataFrame(compute(names, measured, repeats), index, names, copy=False)
    return with_case_scores(Result(scores, problem, splitter, pairing, measured, left_out), names)


def _baseline(problem: Problem, splitter: Splitter) -> Baseline:
    """The shares are the whole data's, unless the test cases are never trained on.

    Those of each training fold would flatter any model: on balanced data they are always wrong
    under leave-one-out.
    """
    trained = tested = problem.state_counts()[None]
    if splitter.one_way:
        splits = list(splitter.splits(range(1)))
        trained = np.array([problem.state_counts(split.train) for split in splits])
        tested = np.array([problem.state_counts(split.test) for split in splits])
    elif splitter.fixed and (held := splitter.partition() != TRAINING).sum() < len(held):
        tested = problem.state_counts(held.nonzero()[0])[None]
    trained = trained + ~trained.any(axis=1, keepdims=True)  # with no cases, states are alike
    return Baseline(trained / trained.sum(axis=1, keepdims=True), tested)
