"""The steps that summarize the replicates, and judge the paper's claims by them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

import pandas as pd

from kfoldbn.study.files import read_csv, read_variants, write_csv, write_table
from kfoldbn.study.summaries import accuracy, choices, claims, curves, procedures
from kfoldbn.study.summaries.rules import rules
from kfoldbn.study.summaries.sample import Rows, Sample, samples

_TABLES: dict[str, Callable[[Sample], Rows]] = {
    "true_losses": accuracy.true_losses,
    "cv_accuracy": accuracy.cv_accuracy,
    "best_k": accuracy.best_k,
    "variance_split": accuracy.variance_split,
    "fit_budget": accuracy.fit_budget,
    "variant_k": lambda sample: choices.by_k(sample.with_defaults),
    "variant_repeats": lambda sample: choices.by_repeats(sample.with_defaults),
    "choose_k_rule": lambda sample: rules(sample.with_defaults),
    "leak": procedures.leak,
    "unseen": procedures.unseen,
    "ensembles": procedures.ensembles,
    "error_bands": curves.error_bands,
    "curve_shapes": curves.curve_shapes,
}


def summarize(
    measures: Sequence[Path],
    pools: Mapping[str, Sequence[str]],
    folds: Mapping[int, Mapping[str, int]],
    repeats: int,
    **outputs: Path,
) -> None:
    rows: dict[str, list[dict[str, object]]] = {name: [] for name in _TABLES}
    for sample in samples(measures, pools, folds, repeats):
        for name, table in _TABLES.items():
            rows[name] += ({"variant": sample.name, "n": sample.n} | row for row in table(sample))
    for name, own in rows.items():
        frame = pd.DataFrame(own) if own else pd.DataFrame(columns=["variant", "n"])
        write_table(frame, outputs[name], decimals=5)


def judge_claims(
    variants: Sequence[str],
    pools: Mapping[str, Sequence[str]],
    tolerances: Sequence[float],
    scores: Sequence[Path],
    paper_claims: Path,
    paper_bands: Path,
    cpu_time_claim: Path,
    **paths: Path,
) -> None:
    """By the paper's own `variants`, if there are any. What rests on timings is kept apart."""
    tables = {name: read_csv(path) for name, path in paths.items()}
    own = {name: table[table["variant"].isin(variants)] for name, table in tables.items()}
    findings: Iterable[claims.Finding] = ()
    costs: Iterable[claims.Finding] = ()
    if variants:
        findings = chain(
            claims.falls_with_n(own["bands"]),
            claims.levels_out(own["bands"], tolerances),
            claims.margins_matter(own["bands"], pools),
            claims.repeats_level_out(read_variants(variants, scores), own["bands"]),
            claims.exponential_curve(own["shapes"]),
            claims.variance_among_folds(own["folds"], own["accuracy"]),
            claims.discretizers(own["discretizers"]),
        )
        times = own["timings"], tables["refits"]
        costs = chain(claims.exponential_cost(*times), claims.correlated_costs(*times))
    write_table(claims.verdicts(findings), paper_claims, decimals=4)
    write_csv(claims.verdicts(costs), cpu_time_claim, "%.2f")

    entries = own["published"].drop(columns=["ours", "difference"])
    beside = entries.merge(own["bands"][["variant", "n", "k", "mean", "low", "high"]])
    inside = (beside["low"] <= beside["paper"]) & (beside["paper"] <= beside["high"])
    beside = beside.assign(
        width=beside["high"] - beside["low"], difference=beside["paper"] - beside["mean"]
    )
    write_table(beside.assign(inside=inside), paper_bands)
