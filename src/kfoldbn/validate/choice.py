"""The error on one's own data as a curve over k, beside the k that the study recommends."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import Any

import pandas as pd

from kfoldbn.errors import InputError
from kfoldbn.validate.expectation import error_obstacle, exact_error
from kfoldbn.validate.fold_count import fold_count
from kfoldbn.validate.metrics import work_for
from kfoldbn.validate.passes import validate
from kfoldbn.validate.prepare import prepare
from kfoldbn.validate.problem import Problem
from kfoldbn.validate.scoring.scorer import Scorer
from kfoldbn.validate.settings import USUAL_FOLDS, USUAL_REPEATS, Settings

_K_VALUES = (2, 3, 5, 10, 20)
_MOST_SEARCHES = 500
_MOST_RECUT_FOLDS = 5_000  # cutting anew for each of n folds takes time in proportion to n squared


@dataclass(frozen=True, eq=False)
class Choice:
    """`curve` has a row for each k: its mean `error`, its `sd` among repeats, and whether that
    mean is `exact`, over all partitions."""

    k: int
    repeats: int
    reason: str
    baseline_error: float = field(repr=False)
    curve: pd.DataFrame = field(repr=False)
    curve_repeats: int = field(repr=False)
    problem: Problem = field(repr=False)


def choose_k(
    data: object,
    network: object,
    target: str,
    k_values: Iterable[int | str] | None = None,
    **settings: Any,
) -> Choice:
    """Cross-validate at several k, and say what the recommended ten folds cost on these data.

    By default the k values are 2, 3, 5, 10, 20 and n. The `settings` are those of
    `cross_validate` that say how to fit, predict, repeat, stratify and group.
    """
    return choose(prepare(data, network, target, Settings(**settings)), k_values)


def choose(problem: Problem, k_values: Iterable[int | str] | None = None) -> Choice:
    """`choose_k` for a prepared problem."""
    repeats = problem.repeats
    if problem.learner.estimator.name == "given":
        raise InputError("Given tables are scored with no folds, so there is no k to choose.")
    if problem.splitting.given is not None:
        raise InputError("With given folds there is no k to choose. Give them as groups.")
    if problem.settings.holdout is not None:
        raise InputError("A hold-out has no folds, so there is no k to choose.")
    if repeats == 1:
        raise InputError("Choosing k needs 2 or more repeats, to measure how they vary.")
    n, closed_form, rows = problem.units, _has_closed_form(problem), []
    if k_values is None:
        dear = problem.network is None or problem.learner.estimator.em
        refitted = problem.dataset.measurements or dear
        top = 100 if refitted and n > (_MOST_SEARCHES if dear else _MOST_RECUT_FOLDS) else n
        k_values = [*(k for k in _K_VALUES if k < n), top]
    if isinstance(k_values, str) or not isinstance(k_values, Iterable):
        raise InputError(f"k_values must be a list, such as [5, 10, 'n'], not {k_values!r}.")
    for k in sorted({fold_count(k, n) for k in k_values}):
        run = validate(problem.varied(k=k, metrics=["error", "baseline_error"]))
        (mean, sd), (baseline, _) = run.summary.to_numpy().tolist()
        error = exact_error(problem, k) if closed_form and not run.splitter.fixed else mean
        rows.append({"k": k, "error": error, "sd": sd, "exact": closed_form or run.splitter.fixed})
    if not rows:
        raise InputError("The list of k values is empty.")
    curve = pd.DataFrame(rows)
    scored = int(problem.state_counts().sum())
    k, reason = recommend(curve["k"].tolist(), curve["error"].tolist(), scored)
    return Choice(k, 1 if k == n else USUAL_REPEATS, reason, baseline, curve, repeats, problem)


def recommend(k_values: Sequence[int], errors: Sequence[float], cases: int) -> tuple[int, str]:
    """The first of the ascending k from ten up, or else the largest; and the reason in words.

    The errors play no part in the choice: in the study, rules that follow them gain next to
    nothing, or flatter.
    """
    place = next((i for i, k in enumerate(k_values) if k >= USUAL_FOLDS), len(k_values) - 1)
    k, fall = k_values[place], errors[place] - errors[-1]
    rate = (errors[place] * cases + 1) / (cases + 2)  # never 0, so that the SE is not
    se = sqrt(rate * (1 - rate) / cases)
    step, noise = f"from k = {k} to k = {k_values[-1]}", f"its standard error ({se:.3f})"
    if k == k_values[-1]:
        here = f"k = {k} is the largest tried, and its error has a standard error of {se:.3f}."
    elif fall > se:
        here = (
            f"Here the error falls by {fall:.3f} {step}, which is more than {noise}. So the model "
            f"may still gain from each further case, and k = {k} may be pessimistic."
        )
    else:
        here = f"Here, {step}, the error does not fall by more than {noise}."
    usual = f"In simulations, {USUAL_FOLDS} folds come about as near to the true error as any k."
    return k, f"{usual} {here}"


def _has_closed_form(problem: Problem) -> bool:
    """Whether plain k-fold splitting is used, and only the target's own table bears on it."""
    splitting, question, estimator = problem.splitting, problem.asked, problem.learner.estimator
    plain = (
        splitting.strata is None
        and splitting.groups is None
        and question.threshold is None
        and not question.criterion
    )
    if (
        not plain
        or problem.network is None
        or estimator.uses_tables
        or estimator.em
        or error_obstacle(problem)
    ):
        return False
    return Scorer(problem.graph, problem.dataset, question, work_for(["error"])).setup.from_parents
