"""Each other way to split against ten folds, over all networks and over each kind of them."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
import pandas as pd

from kfoldbn.arrays import Flags
from kfoldbn.study.folds import USUAL_K
from kfoldbn.study.networks import design
from kfoldbn.study.summaries.choices import squares_by_k
from kfoldbn.study.summaries.group import Group, Scores, mean_value, pooled, rmse_ratio
from kfoldbn.study.summaries.monte_carlo import Measure, mean
from kfoldbn.study.summaries.sample import Rows

ALL, RAREST = "all", "rarest state"
RAREST_LEVELS = ["under 7%", "7 to 20%", "over 20%"]
_OTHERS = (design.STRATIFIED, design.PLAIN, design.HOLD_OUT, design.STRUCTURE_FIRST)
# A trait's column, where its levels part, and their names.
_LEVELS: dict[str, tuple[str, list[float], list[str]]] = {
    "nodes": ("nodes", [10, 20], ["up to 10", "11 to 20", "over 20"]),
    "parents": ("most_parents", [2], ["up to 2", "over 2"]),
    "states": ("most_states", [2], ["2", "over 2"]),
    "dependence": ("concentration", [1], ["strong", "weak"]),
    RAREST: ("rarest", [0.07, 0.2], RAREST_LEVELS),
    "the model beats the commonest state": ("skill", [0.1], ["by under a tenth", "by more"]),
}


def _kinds(traits: pd.DataFrame) -> Iterator[tuple[str, str, Flags]]:
    """A trait, one of its levels, and which networks have that."""
    yield ALL, ALL, np.ones(len(traits), np.bool_)
    for place in design.PLACES:
        yield "target", place, (traits["place"] == place).to_numpy()
    for trait, (name, edges, levels) in _LEVELS.items():
        codes = np.where(traits[name].isna(), -1, np.searchsorted(edges, traits[name]))
        for code, level in enumerate(levels):
            yield trait, level, codes == code


def _against_ten(
    scores: Scores, split: str, repeats: int, usual: int, scale: float
) -> dict[str, Measure]:
    """Empty if one network's RMSEs have no ratio."""
    squares = {"own": scores.square(split, repeats), "ten": scores.square(USUAL_K, usual)}
    relative = scores.relative(squares, scale)
    with np.errstate(invalid="ignore"):
        shift = scores.get(split, "mean") - scores.get(USUAL_K, "mean")
    return relative and relative | {
        "bias": mean(scores.miss(split)),
        "shift": mean(shift),
        "undefined": mean(scores.get(split, "undefined")),
    }


def _pooled(networks: Sequence[dict[str, Measure]]) -> dict[str, object]:
    own = {name: [each[name] for each in networks] for name in networks[0]}
    return {
        "networks": len(networks),
        **pooled(own["bias"]).columns("bias"),
        **pooled(own["shift"]).columns("shift"),
        **rmse_ratio(own["own"], own["ten"]).columns("ratio"),
        "undefined": pooled(own["undefined"]).value,
    }


def contrasts(group: Group) -> Rows:
    """`shift` is the estimate less that of ten folds, and `ratio` that of their RMSEs."""
    traits, kinds = group.traits, []
    for names, cell in group.cells():
        if names["metric"] == "error":  # which comes first under each structure
            errors = np.array([mean(scores.get("true")).value for scores in cell.networks])
            kinds = list(_kinds(traits.assign(skill=1 - errors / traits["baseline_error"])))
        others = [name for name in _OTHERS if cell.networks[0].has(name, "mean")]
        splits = [(name, group.repeats) for name in (*cell.labels, *others) if name != USUAL_K]
        once = [(design.HOLD_OUT, 1)] * (design.HOLD_OUT in others and group.repeats > 1)
        # Networks are weighed as in `by_k`, so that the two tables give the same ratios.
        scales = [
            mean_value(own.mean_squares(squares_by_k(cell, group.repeats, own)))
            for own in cell.networks
        ]
        for split, repeats in splits + once:
            each = [
                _against_ten(own, split, repeats, group.repeats, scale)
                for own, scale in zip(cell.networks, scales, strict=True)
            ]
            for trait, level, chosen in kinds:
                if networks := list(filter(None, compress(each, chosen))):
                    place = {"split": split, "repeats": repeats, "trait": trait, "level": level}
                    yield names | place | _pooled(networks)
