"""The settings in which intervals and comparisons are tried. Each name is a job's."""

from typing import NamedTuple


class Setting(NamedTuple):
    title: str
    n: int
    network: str = "usual"  # one of `intervals.RECIPES`, or "copula"
    structure: str = "fixed"
    missing: float = 0
    stratify: bool = False
    sites: int = 0  # groups of cases, which share a hidden effect


SETTINGS = {
    "small": Setting("50 cases", 50),
    "medium": Setting("200 cases", 200),
    "large": Setting("2,000 cases", 2000),
    "many_nodes": Setting("30 nodes, 300 cases", 300, "many nodes"),
    "weak": Setting("Next to no signal, 200 cases", 200, "weak"),
    "strong": Setting("Next to no noise, 200 cases", 200, "strong"),
    "rare": Setting("A 5% state, 400 cases", 400, "rare"),
    "rare_stratified": Setting("A 5% state, 100 cases, stratified", 100, "rare", stratify=True),
    "many_sites": Setting("40 sites of 10 cases", 400, sites=40),
    "few_sites": Setting("12 sites of 25 cases", 300, sites=12),
    "cut_small": Setting("Cut in the folds, 100 cases", 100, "copula"),
    "cut_large": Setting("Cut in the folds, 500 cases", 500, "copula"),
    "hc": Setting("Hill-climbing, 200 cases", 200, structure="hc"),
    "tan": Setting("TAN, 200 cases", 200, structure="tan"),
    "em": Setting("EM, a fifth missing, 100 cases", 100, missing=0.2),
}


class Contest(NamedTuple):
    title: str
    n: int
    gap_in: str | None = None  # the metric in which the second network is four SEs worse


CONTESTS = {
    "equal_small": Contest("Equally good, 100 cases", 100),
    "equal_large": Contest("Equally good, 500 cases", 500),
    "gap_in_brier": Contest("Four SEs apart in Brier score, 200 cases", 200, "brier"),
    "gap_in_error": Contest("Four SEs apart in error, 200 cases", 200, "error"),
}
