"""The step that summarizes the experiments on networks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kfoldbn.study.files import write_table
from kfoldbn.study.folds import USUAL_K
from kfoldbn.study.networks.design import ENSEMBLE_GAIN
from kfoldbn.study.schema import NetworkEntry
from kfoldbn.study.summaries import choices
from kfoldbn.study.summaries.contrasts import contrasts
from kfoldbn.study.summaries.group import Group
from kfoldbn.study.summaries.monte_carlo import mean
from kfoldbn.study.summaries.rules import rules
from kfoldbn.study.summaries.sample import Rows


def truths(group: Group) -> Rows:
    """`noise` is that of the fresh sample in one model's true loss (RMS)."""
    for names, cell in group.cells():
        relative = cell.relative(
            lambda own: {"noise": own.get("noise") ** 2, "miss": own.square(USUAL_K, group.repeats)}
        )
        totals = {key: sum(each.value for each in own) for key, own in relative.items()}
        yield names | {
            "data_sets": sum((~np.isnan(own.get("true"))).sum() for own in cell.networks),
            **cell.mean(lambda scores: scores.get("true")).columns("mean"),
            "noise": cell.mean(lambda scores: scores.get("noise") ** 2).root().value,
            "noise_over_rmse": np.sqrt(totals["noise"] / totals["miss"]) if totals else np.nan,
        }


def ensembles(group: Group) -> Rows:
    """How much better the mean of ten fold models scores than one fitted to all cases."""
    for names, cell in group.cells():
        gains = [mean(scores.get(ENSEMBLE_GAIN)).value for scores in cell.networks]
        yield names | {
            **cell.mean(lambda scores: scores.get(ENSEMBLE_GAIN)).columns("gain"),
            "share_gaining": np.mean(np.array(gains) > 1e-12),
        }


_POOLED: dict[str, Callable[[Group], Rows]] = {
    "network_truths": truths,
    "network_k": choices.by_k,
    "network_repeats": choices.by_repeats,
    "network_contrasts": contrasts,
    "network_rules": rules,
    "network_ensembles": ensembles,
}


def _groups(
    entry: NetworkEntry, folds: Mapping[int, Mapping[str, int]], files: Iterator[Path], jobs: int
) -> Iterator[Group]:
    names = list(map(entry.member, range(entry.count)))
    for n, own in folds.items():
        table = pd.concat(map(pd.read_parquet, islice(files, jobs)), ignore_index=True)
        yield Group(entry.name, n, names, table, entry.structures, [*own], entry.repeats)


def summarize(
    entries: Sequence[Mapping[str, Any]],
    folds: Mapping[str, Mapping[int, Mapping[str, int]]],
    jobs: Mapping[str, int],
    measures: Sequence[Path],
    **outputs: Path,
) -> None:
    """`measures` has the files of each entry and size in turn, one for each of its `jobs`."""
    tables: dict[str, list[pd.DataFrame]] = {name: [] for name in outputs}
    files = iter(measures)
    for entry in (NetworkEntry(**each) for each in entries):
        for group in _groups(entry, folds[entry.name], files, jobs[entry.name]):
            tables["network_accuracy"].append(pd.DataFrame(choices.network_accuracy(group)))
            for name, table in _POOLED.items():
                rows = ({"family": group.name, "n": group.n} | row for row in table(group))
                tables[name].append(pd.DataFrame(rows))
        tables["networks"].append(group.traits.reset_index())
        tables["networks"][-1].insert(0, "family", entry.name)
    empty = pd.DataFrame(columns=["family", "n", "split", "trait"])  # what the figures select by
    for name, parts in tables.items():
        whole = pd.concat(parts)
        write_table(whole if len(whole) else empty, outputs[name], decimals=5)
