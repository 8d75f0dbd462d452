"""The summaries of which k and how many repeats, on made-up misses whose RMSEs are known."""

import numpy as np
import pandas as pd
import pytest

from kfoldbn.study.measures import METRICS
from kfoldbn.study.summaries import choices
from kfoldbn.study.summaries.contrasts import contrasts
from kfoldbn.study.summaries.group import Group
from kfoldbn.study.summaries.rules import rules, while_falling

BIASES = {"2": 2, "10": 0, "20": 0.5, "hold_out": 0}


def group(scales, data_sets, seed=1, run=3):
    """A data set's SD is 1 and a partition's is 2, each times its network's scale."""
    rng, scale = np.random.default_rng(seed), np.repeat(scales, data_sets)
    columns = dict.fromkeys(["nodes", "most_parents", "most_states", "concentration"], 2)
    columns = {f"trait/{name}": value for name, value in columns.items()}
    columns |= {"trait/place": 1 * (scale > 1), "trait/rarest": 0.5, "trait/baseline_error": 1}
    true, miss = rng.random(len(scale)), rng.normal(size=len(scale))
    for own in (f"fixed/{metric}" for metric in METRICS):
        columns[f"{own}/true"] = true
        for label, bias in BIASES.items():
            repeats = true + scale * (miss + bias + rng.normal(0, 2, (run, len(scale))))
            parts = {"mean": repeats.mean(0), "variance": repeats.var(0, ddof=1)}
            parts |= {"repeats": run, "undefined": 0}
            columns |= {f"{own}/{label}/{part}": value for part, value in parts.items()}
    names = list(map(str, range(len(scales))))
    return Group("any", 100, names, pd.DataFrame(columns), ["fixed"], ["2", "10", "20"], 10)


def errors(rows, index):
    return pd.DataFrame(rows).query("metric == 'error'").set_index(index)


def test_three_repeats_give_the_rmse_of_any_number():
    table = errors(choices.by_repeats(group([1], 100_000)), "repeats")
    assert list(table["ratio"]) == pytest.approx(np.sqrt(1 + 4 / table.index), rel=0.02)


def test_networks_count_alike_whatever_their_scale():
    table = errors(choices.by_k(group([0.01, 1, 100], 20_000)), "k")
    expected = np.sqrt([5.4 / 1.4, 1, 1.65 / 1.4])
    for name in ("ratio", "low", "high"):
        assert list(table[name]) == pytest.approx(expected, rel=0.04)
    assert list(table["share_beaten"].iloc[:2]) == [1, 0]


@pytest.mark.parametrize("scales", [[1], [1] * 30])
def test_a_ratios_se_is_its_spread_between_reruns(scales):
    runs = [next(choices.by_k(group(scales, 600 // len(scales), seed))) for seed in range(150)]
    ratios, ses = np.array([(run["ratio"], run["ratio_se"]) for run in runs]).T
    assert ses.mean() == pytest.approx(ratios.std(), rel=0.25)


def test_contrasts_are_against_ten_folds_and_within_each_kind():
    table = errors(contrasts(group([1, 1, 3], 20_000)), ["split", "repeats", "level"])
    assert table.loc[("hold_out", 1, "all"), "ratio"] == pytest.approx((5 / 1.4) ** 0.5, rel=0.03)
    kinds = table.sort_index().loc[("2", 10)].loc[["root", "middle"]]
    assert list(kinds["networks"]) == [2, 1]
    assert list(kinds["shift"]) == pytest.approx([2, 6], rel=0.03)


def test_a_rule_moves_on_only_while_the_error_falls():
    curves = [[0.6, 0.5, 0.476, 0.47], [0.6, 0.5, 0.474, 0.47], [0.6, 0.5, 0.47, 0.44]]
    curves += [[0.4, 0.5, 0.51, 0.3]]  # the standard error is 0.025
    assert list(while_falling(np.array(curves), 1, 398, 1)) == [1, 2, 3, 1]


def test_taking_the_least_error_shows_as_optimism():
    made = group([0.01], 5000)
    made.measures[made.measures.filter(regex="(mean|true)$").columns] += 1
    made.measures[made.measures.filter(regex="(mean|true)$").columns] /= 3
    table = pd.DataFrame(rules(made)).set_index("rule")
    assert list(table.loc["always 10", ["share_at_10", "ratio"]]) == [1, 1]
    assert table.loc["the least error", "bias"] < -5 * table.loc["the least error", "bias_se"]
