import numpy as np
import pandas as pd
import pytest

import kfoldbn
from kfoldbn.validate.choice import recommend

KS = [2, 5, 10, 20, 398]
NETWORK = "[A][B|A]"


@pytest.fixture
def data():
    rng = np.random.default_rng(1)
    cause = rng.integers(0, 6, 90)
    return pd.DataFrame({"A": cause, "B": (cause + (rng.random(90) < 0.3)) % 2}).astype(str)


@pytest.mark.parametrize(
    ("errors", "pessimistic"),
    [
        ([0.5, 0.5, 0.5, 0.5, 0.5], False),
        ([0.6, 0.55, 0.5, 0.48, 0.476], False),  # the standard error is 0.025
        ([0.6, 0.55, 0.5, 0.48, 0.474], True),
        ([0.3, 0.4, 0.5, 0.51, 0.6], False),
        ([0, 0, 0, 0, 0], False),
    ],
)
def test_k_is_ten_and_a_fall_of_a_standard_error_is_pointed_out(errors, pessimistic):
    k, reason = recommend(KS, errors, 398)
    assert k == 10 and ("pessimistic" in reason) == pessimistic


@pytest.mark.parametrize(("ks", "k"), [([2, 5], 5), ([3, 15, 50], 15), ([40], 40)])
def test_without_ten_the_next_above_it_is_taken_or_else_the_largest(ks, k):
    assert recommend(ks, [0.3] * len(ks), 100)[0] == k


def test_the_advice_is_what_cross_validate_does_by_default(data):
    choice, run = kfoldbn.choose_k(data, NETWORK, "B"), kfoldbn.cross_validate(data, NETWORK, "B")
    assert (choice.k, choice.repeats) == (run.splitter.folds, len(run.scores)) == (10, 10)
    few = kfoldbn.choose_k(data, NETWORK, "B", groups=np.arange(90) % 6)
    assert (few.k, few.repeats) == (6, 1)


def test_the_curve_is_exact_where_there_is_a_closed_form(data):
    curve = kfoldbn.choose_k(data, NETWORK, "B", repeats=5).curve
    assert list(curve["k"]) == [2, 3, 5, 10, 20, 90] and curve["exact"].all()
    exact = [kfoldbn.expected_error(data, NETWORK, "B", k) for k in curve["k"]]
    assert list(curve["error"]) == pytest.approx(exact, abs=1e-12)


def test_the_curve_is_the_mean_of_the_repeats_where_there_is_none(data):
    choice = kfoldbn.choose_k(data, NETWORK, "B", [2, "n"], repeats=7, seed=3, stratify=True)
    run = kfoldbn.cross_validate(data, NETWORK, "B", 2, repeats=7, seed=3, stratify=True)
    errors = run.scores["error"]
    assert list(choice.curve["exact"]) == [False, True]
    assert list(choice.curve.loc[0, ["error", "sd"]]) == pytest.approx(
        [errors.mean(), errors.std()]
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"repeats": 1}, "2 or more repeats"),
        ({"k_values": []}, "empty"),
        ({"k_values": [91]}, "k must be from 2"),
        ({"folds": [0, 1] * 45}, "no k to choose"),
        ({"holdout": 0.2}, "no k to choose"),
    ],
)
def test_bad_settings_are_named(data, settings, message):
    with pytest.raises(kfoldbn.InputError, match=message):
        kfoldbn.choose_k(data, NETWORK, "B", **settings)
