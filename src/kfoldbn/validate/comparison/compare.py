"""`compare`."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from kfoldbn.errors import InputError, check_choice
from kfoldbn.validate.comparison.candidates import named, shared_settings
from kfoldbn.validate.comparison.entrants import Entrant, read_entrants
from kfoldbn.validate.comparison.result import WORDS, Comparison
from kfoldbn.validate.comparison.selection import INNER_FOLDS, Selection
from kfoldbn.validate.intervals.design import Design
from kfoldbn.validate.intervals.of_result import headline_means, is_dear
from kfoldbn.validate.intervals.parts import METRICS
from kfoldbn.validate.intervals.spread import Spread
from kfoldbn.validate.pairs import choose_pairing
from kfoldbn.validate.settings import as_names

PICKED = "best in each fold"


def compare(
    data: object,
    models: Mapping[Any, object] | Iterable[object],
    target: str | None = None,
    k: Any = 10,
    *,
    metric: str | None = None,
    select: bool = False,
    **settings: Any,
) -> Comparison:
    """Cross-validate several models on the same folds, and set each against the first.

    Args:
        data: As for `cross_validate`.
        models: By name. Each is a network or a search; a column that holds a rule's predictions,
            or its name; a scikit-learn classifier; or a `Candidate`, with settings of its own.
        target: The node to predict. With none, whole cases are scored.
        k: The number of folds.
        metric: What the verdict and `select` go by: "error", "brier", "target_log_loss",
            "log_loss" or "auc". By default the Brier score; or the error, if some model has a
            threshold or gives no probabilities.
        select: Also score picking the best model inside each training fold.
        settings: Any others of `cross_validate`, for all models.

    >>> import pandas as pd
    >>> data = pd.DataFrame({"rain": list("yyynnn") * 9, "wet": list("yyynny") * 9})
    >>> models = {"apart": "[rain][wet]", "linked": "[rain][wet|rain]"}
    >>> compare(data, models, target="wet").verdict[:31]
    "'linked' is better than 'apart'"
    """
    candidates, shared = named(models), shared_settings(k, settings)
    if not isinstance(target, str | None):
        raise InputError("A comparison takes one target, or none.")
    for name in (*as_names(shared.metrics), *as_names(metric)):
        check_choice("A comparison's metric", name, METRICS)
    entrants, folds = read_entrants(data, candidates, target, shared, select=select)
    metric = metric or _default_metric(entrants, shared.threshold is not None)
    if lacking := [name for name, each in entrants.items() if metric not in each.metrics]:
        raise InputError(
            f"The models cannot be compared by their {WORDS[metric]}, since {lacking[0]!r} has "
            "none like the others'."
        )
    results = {name: each.result for name, each in entrants.items() if each.result}
    dear = select or any(
        is_dear(each.result) if each.result else each.learns for each in entrants.values()
    )
    problem, splitter = folds.problem, folds.splitter
    pairing = folds.pairing and choose_pairing(
        problem, splitter, 1 if splitter.fixed else problem.repeats, dear
    )
    design, notes = Design(problem, splitter, pairing, dear), _notes(entrants)
    if select:
        entrants[PICKED] = _picking(entrants, metric, design)
        notes += entrants[PICKED].notes

    spreads = {
        name: design.spreads(each.answer, _means(each, design), learns=each.learns)
        for name, each in entrants.items()
    }
    (_, first), *others = spreads.items()
    level = 1 - 0.05 / len(others)  # Bonferroni's
    gaps = {
        name: {key: own[key] - first[key] for key in own if key in first} for name, own in others
    }
    return Comparison(
        _table(spreads, "estimate", 0.95),
        _table(gaps, "difference", level),
        metric,
        level,
        notes,
        results,
        folds,
        {
            name: type(each.model).__name__
            for name, each in candidates.items()
            if each.is_classifier
        },
    )


def _means(entrant: Entrant, design: Design) -> dict[str, float]:
    if entrant.result is None:
        return design.means(entrant.answer, entrant.metrics)
    every = headline_means(entrant.result)
    means = {name: every[name] for name in entrant.metrics}
    if "auc" in means and design.pairing and design.pairing.sampled:  # the same sample for all
        means |= design.means(entrant.answer, ["auc"])
    return means


def _default_metric(entrants: Mapping[str, Entrant], threshold: bool) -> str:
    every = list(entrants.values())
    common = [name for name in METRICS if all(name in each.metrics for each in every)]
    questions = [each.result.problem.question for each in every if each.result]
    decides = threshold or any(each and (each.threshold or each.criterion) for each in questions)
    sure = any(not each.result and "target_log_loss" not in each.metrics for each in every)
    return "brier" if "brier" in common and not (decides or sure) else (common or ["error"])[0]


def _picking(entrants: Mapping[str, Entrant], metric: str, design: Design) -> Entrant:
    selection = Selection([each.answer for each in entrants.values()], metric, design)
    repeats = range(1 if design.splitter.fixed else design.problem.repeats)
    picks = np.concatenate([selection.picks(design.splitter, repeat) for repeat in repeats])
    shares = ", ".join(
        f"{name!r} in {(picks == place).mean():.0%}" for place, name in enumerate(entrants)
    )
    note = (
        f"{PICKED!r} picks by {WORDS[metric]} in {INNER_FOLDS} inner folds of each training set. "
        f"Report its score if you go on with the winner, whose own flatters it. It picked {shares}."
    )
    common = [name for name in METRICS if all(name in each.metrics for each in entrants.values())]
    return Entrant(selection, common, [note])


def _notes(entrants: Mapping[str, Entrant]) -> list[str]:
    """Once, those that all the networks share; and the rest under their model's name."""
    networks = [each.notes for each in entrants.values() if each.result]
    shared = [note for note in (networks or [[]])[0] if all(note in own for own in networks)]
    return shared + [
        f"{name}: {note}"
        for name, each in entrants.items()
        for note in each.notes
        if note not in shared
    ]


def _table(spreads: Mapping[str, Mapping[str, Spread]], value: str, level: float) -> pd.DataFrame:
    """What is 0 but for rounding becomes 0, lest it tell equal models apart."""
    rows = [
        (
            name,
            metric,
            *(0.0 if abs(x) < 1e-12 else x for x in (each.estimate, *each.interval(level))),
        )
        for name, own in spreads.items()
        for metric, each in own.items()
    ]
    return pd.DataFrame(rows, columns=["model", "metric", value, "low", "high"])
