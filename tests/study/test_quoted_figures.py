"""The docs quote the reference tables, and nothing else."""

import re
from pathlib import Path

import numpy as np
import pytest
from study_quotes import quotes, rows

ROOT = Path(__file__).parents[2]
QUOTES = quotes()
ELSEWHERE = {
    "README.md": ["networks", "headline", "rivals", "first", "leak", "dropping"],
    "docs/tables.md": ["priors", "em"],
}
NOT_IN_RESULTS = {"first", "leak", "dropping", "priors", "em"}
# Settings and bounds, ours or the paper's.
GIVEN = {"0.001", "0.01", "0.9", "1.3", "7%", "20%", "80%", "92%", "95%"}


def flat(text):
    return " ".join(text.split())


def page(name):
    return flat((ROOT / name).read_text("utf-8"))


@pytest.mark.parametrize(
    ("name", "key"),
    [("docs/results.md", key) for key in QUOTES if key not in NOT_IN_RESULTS]
    + [(name, key) for name, keys in ELSEWHERE.items() for key in keys],
)
def test_a_quoted_figure_is_the_tables(name, key):
    assert flat(QUOTES[key]) in page(name)


def test_no_other_figure_is_quoted():
    readme = page("README.md")
    start = readme.index("**Use 10 folds")
    text = page("docs/results.md") + readme[start : readme.index("## ", start)]
    for quote in sorted(QUOTES.values(), key=len, reverse=True):
        text = text.replace(flat(quote), "")
    assert set(re.findall(r"\d+\.\d+|\d+%", text)) <= GIVEN


def test_every_figure_and_table_that_the_results_name_is_there():
    text = page("docs/results.md")
    figures = set(re.findall(r"figures/(\w+)\.png", text))
    assert figures == {path.stem for path in ROOT.glob("results/reference/figures/*.png")}
    for name in re.findall(r"`(\w+)\.csv`", text):
        assert len(rows(name))


def test_what_the_results_say_in_words():
    assert np.isinf(rows("log_loss")["mle_mean"]).all()
    assert list(rows("log_loss")["mle_infinite_repeats"]) == [100] * 126
    assert rows("paper_claims", claim="The variance among folds rises with k")["value"].item() == 1
    hopeless = rows("variant_k", variant="indep_*", n=50, metric=["error", "auc"], k="2")
    assert (hopeless["ratio"] == 1).all()
    fixed = rows(
        "cv_accuracy",
        variant=["dep_*", "indep_*"],
        protocol="fixed_cuts",
        metric="error",
        repeats=10,
    ).pivot_table("rmse", ["variant", "n"], "k_label")
    assert fixed.loc["indep_*", 50].idxmin() == "2" and (fixed["5"] < 1.1 * fixed["10"]).all()
    assert rows("network_k", k="n", metric="error")["bias"].abs().max() < 0.005
    gains = rows("network_ensembles", structure=["hc", "tan"], metric="brier")
    assert set(gains.loc[gains.groupby("structure")["gain"].idxmax(), "n"]) == {50}


def test_what_they_say_of_timings_holds_loosely():
    claims = rows("cpu_time_claim").set_index("measure")["value"]
    powers = claims.filter(like="power of k")
    assert powers.filter(like="refitting").between(0.4, 1.5).all()
    assert (powers.filter(like="subtracting").abs() < 0.4).all()
    assert claims.filter(regex="Pearson.*refitting").item() > 0.9
    assert claims.filter(like="Pearson").idxmin().endswith("subtracting counts")
