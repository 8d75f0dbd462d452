"""The step that writes the paper's tables."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from kfoldbn.study.files import read_csv, read_variants, write_csv, write_table
from kfoldbn.study.tables import cells, effects, published


def write_tables(
    variants: Sequence[str],
    papers: list[str],
    tolerances: Sequence[float],
    summaries: Sequence[Path],
    scores: Sequence[Path],
    confusion: Sequence[Path],
    timings: Sequence[Path],
    **outputs: Path,
) -> None:
    """`papers` names the variants that are the paper's own."""
    data_sets = pd.concat(map(read_csv, summaries), ignore_index=True)
    write_csv(data_sets, outputs["data_sets"], "%.4g")
    write_csv(read_variants(variants, timings), outputs["cpu_time"], "%.3g")

    repeats = read_variants(variants, scores)
    errors = cells.error_table(repeats)
    optimal = cells.optimal_k_table(errors, tolerances)
    factorial = effects.factorial(errors, data_sets)
    errors_beside = published.error_beside_paper(errors, papers)
    optimal_beside = published.optimal_k_beside_paper(optimal, papers)
    tables = {
        "classification_error": errors,
        "fold_variance": cells.fold_variance_table(errors),
        "log_loss": cells.log_loss_table(repeats),
        "confusion_matrices": cells.confusion_table(read_variants(variants, confusion)),
        "optimal_k": optimal,
        "effects": effects.anova(factorial),
        "effect_means": effects.level_means(factorial),
        "paper_error": errors_beside,
        "paper_optimal_k": optimal_beside,
        "paper_agreement": published.agreement(errors_beside, optimal_beside),
    }
    for name, table in tables.items():
        write_table(table, outputs[name])
