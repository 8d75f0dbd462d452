from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import f_oneway

from kfoldbn.study.config import load_study
from kfoldbn.study.files import read_csv, write_table
from kfoldbn.study.tables.cells import optimal_k_table
from kfoldbn.study.tables.effects import anova


def test_optimal_k_is_the_first_whose_next_step_gains_too_little():
    ks = [2, 5, 10, 20]
    means = [0.5, 0.4, 0.395, 0.3945]
    errors = pd.DataFrame({"variant": "a", "n": 50, "k": ks, "k_label": ks, "mean": means})
    table = optimal_k_table(errors, [0.01, 0.005, 0.001, 0.0001])
    assert list(table["k_op"]) == [5, 10, 10, 20]
    assert list(table["levels_out"]) == [True, True, True, False]


def test_anova_matches_the_textbook_split_plot():
    errors = np.random.default_rng(1).random((2, 4, 3))  # D, variant, k
    rows = [(f"{d}{v}", "50", d, "low", k, errors[d, v, k]) for d, v, k in np.ndindex(errors.shape)]
    table = anova(pd.DataFrame(rows, columns=["variant", "n", "D", "CoV", "k", "error"]))
    assert list(zip(table["term"], table["df"], strict=True)) == [
        ("D", 1),
        ("residual", 6),
        ("k", 2),
        ("k x D", 2),
        ("residual", 12),
    ]
    between = f_oneway(*errors.mean(2))
    assert table["p"].iloc[0] == pytest.approx(between.pvalue)
    k_squares = 8 * ((errors.mean((0, 1)) - errors.mean()) ** 2).sum()
    within = errors - errors.mean(2, keepdims=True)
    residual = ((within - within.mean(1, keepdims=True)) ** 2).sum()
    assert table["F"].iloc[2] == pytest.approx(k_squares / 2 / (residual / 12), abs=0.005)
    assert table["share"].sum() == pytest.approx(1)


def test_only_the_papers_design_is_compared_with_it(config):
    assert len(load_study(config).papers) == 6
    for changes in ({"states": 3}, {"method": "interval"}):
        assert not load_study(config | {"discretize": config["discretize"] | changes}).papers
    first, second, third, *_ = config["variants"]
    config["variants"] = [first, second | {"D": 1e-5}, third | {"name": "mine"}]
    assert load_study(config).papers == ["dep_low"]
    assert not load_study(config | {"target": "C8"}).papers


def test_tables_keep_names_and_ignore_the_last_digit(tmp_path):
    rows = product(["NA", "007"], [0.1234565 - 1e-16, 0.1234565 + 1e-16, -1e-17])
    write_table(pd.DataFrame(rows, columns=["variant", "mean"]), tmp_path / "table.csv")
    lines = (tmp_path / "table.csv").read_text().splitlines()
    assert lines[1] == lines[2] and lines[3] == "NA,0"
    assert list(read_csv(tmp_path / "table.csv")["variant"].unique()) == ["NA", "007"]
