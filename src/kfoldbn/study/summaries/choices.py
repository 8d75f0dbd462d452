"""Which k and how many repeats: each choice's RMSE against the truth, as a ratio to another's."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from kfoldbn.arrays import Floats
from kfoldbn.study.folds import USUAL_K
from kfoldbn.study.summaries.group import Cell, Group, Scores, pooled, rmse_ratio
from kfoldbn.study.summaries.monte_carlo import Measure, mean
from kfoldbn.study.summaries.sample import Rows

_REPEATS = (1, 3, 10, 30, 100)
_MATERIAL = 1.1  # a ratio of RMSEs that would matter to anyone


def squares_by_k(cell: Cell, repeats: int, scores: Scores) -> dict[str, Floats]:
    return {label: scores.square(label, repeats) for label in cell.labels}


def network_accuracy(group: Group) -> Rows:
    for names, cell in group.cells():
        for scores in cell.networks:
            biases = {label: mean(scores.miss(label)) for label in cell.labels}
            for repeats in sorted({1, group.repeats}):
                squares = scores.mean_squares(squares_by_k(cell, repeats, scores))
                best = min(squares.values(), key=lambda square: square.value)
                for label, square in squares.items():
                    yield {
                        "network": scores.network,
                        "n": group.n,
                        "structure": names["structure"],
                        "k": label,
                        "repeats": repeats,
                        "metric": names["metric"],
                        **biases[label].columns("bias"),
                        **square.root().columns("rmse"),
                        **(square / best).root().columns("ratio"),
                    }


def _beaten(relative: Mapping[str, list[Measure]], label: str) -> float:
    """The share of networks on which another k is materially better, by two SEs or more."""
    beaten = []
    for own, *rivals in zip(relative[label], *relative.values(), strict=True):
        ratios = ((own / rival).root() for rival in rivals)
        beaten.append(any(r.value > max(_MATERIAL, 1 + 2 * r.se) for r in ratios))
    return float(np.mean(beaten))


def by_k(group: Group) -> Rows:
    """The ratio is to the k that is best over all the networks. `low` and `high` hold 80%."""
    for names, cell in group.cells():
        if not (relative := cell.relative(partial(squares_by_k, cell, group.repeats))):
            continue
        best = min(relative.values(), key=lambda squares: pooled(squares).value)
        for label, squares in relative.items():
            each = [(own / to).root().value for own, to in zip(squares, best, strict=True)]
            low, high = np.nanquantile(each, [0.1, 0.9])
            square = cell.mean(partial(Scores.square, design=label, repeats=group.repeats))
            yield names | {
                "k": label,
                "repeats": group.repeats,
                "networks": len(squares),
                **cell.mean(partial(Scores.miss, design=label)).columns("bias"),
                **square.root().columns("rmse"),
                **rmse_ratio(squares, best).columns("ratio"),
                "low": low,
                "high": high,
                "share_beaten": _beaten(relative, label),
            }


def by_repeats(group: Group) -> Rows:
    """At ten folds. The ratio is to endless repeats, which leave no noise of the partition."""
    for names, cell in group.cells() if group.repeats > 1 else ():
        relative = cell.relative(
            lambda scores: {count: scores.square(USUAL_K, count) for count in (*_REPEATS, np.inf)}
        )
        for count in _REPEATS if relative else ():
            ratio = rmse_ratio(relative[count], relative[np.inf])
            yield names | {"k": USUAL_K, "repeats": count, **ratio.columns("ratio")}
