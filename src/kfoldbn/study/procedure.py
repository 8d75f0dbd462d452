"""Cross-validation as `cross_validate` does it, on cases that are coded already."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from kfoldbn.data.dataset import Dataset
from kfoldbn.learn.learner import Learner
from kfoldbn.learn.structure.search import Search
from kfoldbn.network.dag import Network
from kfoldbn.network.question import Question
from kfoldbn.study.folds import LEAVE_ONE_OUT
from kfoldbn.study.measures import METRICS, Measures, column
from kfoldbn.validate.estimation import choose_em
from kfoldbn.validate.fits import Fits
from kfoldbn.validate.passes import validate
from kfoldbn.validate.problem import Problem
from kfoldbn.validate.settings import Settings
from kfoldbn.validate.splitting import Splitting
from kfoldbn.validate.structures import bind

# Leave-one-out is left out past so many cases, where its cost grows as their square:
_MOST_PAIRED = 100  # for AUC, which holds out every pair
_MOST_REFITTED = 500  # where each fold is cut anew, or may need EM


def learner_for(structure: str, truth: Network, target: str) -> Learner:
    """With the true structure if that is "fixed"; or else with the search of that name."""
    return Learner(truth if structure == "fixed" else bind(Search(structure), truth, target))


def pose(cases: Dataset, learner: Learner, question: Question, seed: int) -> Problem:
    """With the default choice of EM, and with the cases' groups held out whole."""
    em, _ = choose_em(learner, cases, "auto")
    fits = Fits(cases, replace(learner, estimator=replace(learner.estimator, em=em)))
    settings = Settings(seed=seed, metrics=METRICS, threads=1)
    return Problem(fits, question, settings, Splitting(len(cases), groups=cases.groups))


def stratified(problem: Problem, stratify: bool) -> Problem:
    strata = problem.truth.astype(np.int32) if stratify else None
    return replace(problem, splitting=replace(problem.splitting, strata=strata))


def repeated(procedure: str, design: str, problem: Problem) -> Measures:
    """Each metric's mean over the repeats that define it, their variance and their number;
    and the share that do not."""
    result = validate(problem)
    for metric, scores in zip(result.scores, result.scores.to_numpy().T, strict=True):
        known = scores[~np.isnan(scores)].tolist()
        mean = sum(known) / len(known) if known else np.nan
        squares = sum((score - mean) ** 2 for score in known)
        yield column(procedure, metric, design, "mean"), mean
        yield column(procedure, metric, design, "variance"), squares / max(len(known) - 1, 1)
        yield column(procedure, metric, design, "repeats"), len(known)
        yield column(procedure, metric, design, "undefined"), 1 - len(known) / len(scores)


def over_k(procedure: str, problem: Problem, folds: Mapping[str, int]) -> Measures:
    for label, k in folds.items():
        if metrics := _affordable(problem) if label == LEAVE_ONE_OUT else METRICS:
            yield from repeated(procedure, label, problem.varied(k=k, metrics=metrics))


def _affordable(problem: Problem) -> Sequence[str]:
    """The metrics that leave-one-out can give at a bearable cost."""
    cases = problem.dataset
    refitted = bool(cases.measurements) or cases.codes.min() < 0
    if refitted and len(cases) > _MOST_REFITTED:
        return ()
    paired = not refitted and problem.network is not None and len(cases) <= _MOST_PAIRED
    return [metric for metric in METRICS if paired or metric != "auc"]
