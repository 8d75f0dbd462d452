"""Ways to choose k from a data set's own curve of errors, against always taking ten."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from kfoldbn.arrays import Floats, Ints
from kfoldbn.study.folds import USUAL_K
from kfoldbn.study.summaries.group import Group, Scores, pooled, rmse_ratio
from kfoldbn.study.summaries.monte_carlo import mean
from kfoldbn.study.summaries.sample import Rows

# A rule picks a column of errors[data set, k], given the place of k = 10 and the number of cases.
Rule = Callable[[Floats, int, int], Ints]
_ALWAYS = "always 10"


def while_falling(errors: Floats, usual: int, n: int, standard_errors: float) -> Ints:
    """From ten folds, move to the next k while that lowers the error by so many binomial SEs."""
    rate = (errors[:, [usual]] * n + 1) / (n + 2)  # never 0, so that the SE is not
    falls = -np.diff(errors[:, usual:]) > standard_errors * np.sqrt(rate * (1 - rate) / n)
    return np.asarray(usual + falls.cumprod(1).sum(1))


_RULES: dict[str, Rule] = {
    _ALWAYS: lambda errors, usual, n: np.full(len(errors), usual),
    "on while the error falls by 1 SE": partial(while_falling, standard_errors=1),
    "on while the error falls by 1/4 SE": partial(while_falling, standard_errors=0.25),
    "the least error": lambda errors, usual, n: errors.round(12).argmin(1),
}


def _chosen(rule: Rule, labels: Sequence[str], n: int, scores: Scores) -> tuple[Floats, Floats]:
    """On each data set: how far the chosen estimate misses, and whether it is that of ten folds."""
    errors = np.column_stack([scores.get(label, "mean") for label in labels])
    picks = rule(errors, usual := labels.index(USUAL_K), n)
    misses = errors[np.arange(len(errors)), picks] - scores.get("true")
    return misses, np.where(np.isnan(misses), np.nan, picks == usual)


def _squares(labels: Sequence[str], n: int, scores: Scores) -> dict[str, Floats]:
    return {name: _chosen(rule, labels, n, scores)[0] ** 2 for name, rule in _RULES.items()}


def rules(group: Group) -> Rows:
    for names, cell in group.cells(["error"]):
        relative = cell.relative(partial(_squares, cell.labels, group.n))
        for name, own in relative.items():
            chosen = (_chosen(_RULES[name], cell.labels, group.n, each) for each in cell.networks)
            misses, at_ten = zip(*chosen, strict=True)
            yield {
                "structure": names["structure"],
                "rule": name,
                "data_sets": np.isfinite(misses).sum(),
                "share_at_10": np.nanmean(at_ten),
                **pooled(list(map(mean, misses))).columns("bias"),
                **rmse_ratio(own, relative[_ALWAYS]).columns("ratio"),
            }
