import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from kfoldbn.study.discretization import compare_discretizers, discretize
from kfoldbn.study.files import read_states


def test_a_few_cases_are_cut_and_empty_states_survive_the_file(tmp_path):
    cases, states, cuts = (tmp_path / f"{name}.csv" for name in "abc")
    values = pd.DataFrame({"NA": np.arange(10) + 0.5, "007": [*np.arange(9) / 10, 100]})
    values.to_csv(cases, index=False)
    discretize(cases, {"method": "interval", "states": 3}, states, cuts)
    data = read_states(states, cuts)
    assert data["007"].value_counts(sort=False).to_dict() == {1: 9, 2: 0, 3: 1}
    assert data["NA"].is_monotonic_increasing and data["NA"].nunique() == 3


def test_discretizers_are_judged_by_the_change_in_rank_correlation(tmp_path):
    values = pd.DataFrame(np.random.default_rng(1).random((200, 3)).cumsum(1), columns=[*"ABC"])
    values.to_csv(tmp_path / "cases.csv", index=False)
    compare_discretizers([tmp_path / "cases.csv"], 8, tmp_path / "table.csv")
    table = pd.read_csv(tmp_path / "table.csv").set_index(["method", "states"])
    for method, cut in (("quantile", pd.qcut), ("interval", pd.cut)):
        change = abs(spearmanr(values.apply(cut, args=[5], labels=False))[0] - spearmanr(values)[0])
        ours = table.loc[(method, 5), ["largest_change", "mean_change"]]
        assert list(ours) == pytest.approx([change.max(), change.sum() / 6], abs=1e-4)
