"""Our results beside Tables 4 and 5 of Marcot & Hanea (2020)."""

from pathlib import Path

import numpy as np
import pandas as pd


def _published(name: str, variants: list[str]) -> pd.DataFrame:
    table = pd.read_csv(Path(__file__).with_name(f"published_{name}.csv"), comment="#")
    return table[table["variant"].isin(variants)]


def error_beside_paper(errors: pd.DataFrame, variants: list[str]) -> pd.DataFrame:
    """An entry that is printed for "k >= 10" is compared with ours at k = 10."""
    paper = _published("error", variants).rename(columns={"error": "paper"})
    table = errors[["variant", "n", "k", "mean"]].merge(paper)
    ours = table.pop("mean")
    return table.assign(ours=ours, difference=ours - table["paper"])


def optimal_k_beside_paper(optimal: pd.DataFrame, variants: list[str]) -> pd.DataFrame:
    paper = _published("optimal_k", variants).rename(columns={"k_op": "paper"})
    table = optimal[["variant", "n", "tolerance", "k_op"]].merge(paper)
    return table.assign(ours=table.pop("k_op"))


def agreement(errors: pd.DataFrame, optimal: pd.DataFrame) -> pd.DataFrame:
    """The two comparisons in a few numbers."""
    rows: list[tuple[str, int, float]] = []
    if len(difference := errors["difference"]):
        rows += [
            ("error: mean absolute difference", len(errors), difference.abs().mean()),
            ("error: mean difference", len(errors), difference.mean()),
            ("error: largest absolute difference", len(errors), difference.abs().max()),
        ]
    for tolerance, own in optimal.groupby("tolerance"):
        signs = np.sign(own["ours"] - own["paper"])
        rows += [
            (f"k_op at tolerance {tolerance}: share {word}", len(own), (signs == sign).mean())
            for word, sign in (("smaller", -1), ("equal", 0), ("larger", 1))
        ]
    return pd.DataFrame(rows, columns=["measure", "entries", "value"])
