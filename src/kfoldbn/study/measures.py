"""What is measured on a data set: named numbers, which become a row of a job's file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from kfoldbn.io.output import replacing

Measures = Iterator[tuple[str, float]]  # a column's name and its value

METRICS = ("error", "brier", "target_log_loss", "auc")


def column(*parts: object) -> str:
    """As in "cut_first/error/10/100": the procedure, the metric, and what was done."""
    return "/".join(map(str, parts))


def true_values(procedure: str, halves: Mapping[str, Sequence[float]]) -> Measures:
    """From each loss on both halves of a fresh sample; or on one whole population.

    Half their difference has the distribution of the noise in their mean.
    """
    for metric, losses in halves.items():
        yield column(procedure, metric, "true"), (losses[0] + losses[-1]) / 2
        yield column(procedure, metric, "noise"), (losses[0] - losses[-1]) / 2


def as_table(rows: Iterable[Iterable[tuple[str, float]]]) -> pd.DataFrame:
    """A row for each data set. What was not measured on one is NaN."""
    places: dict[str, int] = {}
    packed = []  # as arrays, which take a tenth of the memory
    for row in rows:
        names, values = zip(*row, strict=True)
        own = np.array([places.setdefault(name, len(places)) for name in names], np.int32)
        packed.append((own, np.array(values, np.float64)))
    table = np.full((len(packed), len(places)), np.nan)
    for line, (own, numbers) in zip(table, packed, strict=True):
        line[own] = numbers
    return pd.DataFrame(table, columns=list(places), copy=False)


def write_measures(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as scratch:
        table.to_parquet(scratch, index=False)
