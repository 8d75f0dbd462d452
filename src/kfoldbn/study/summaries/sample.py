"""The replicates of one variant, or of a pool of variants, at one sample size."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from kfoldbn.arrays import Floats
from kfoldbn.study.folds import USUAL_REPEATS, compared_folds
from kfoldbn.study.measures import column
from kfoldbn.study.replicates.design import COVARIATES_IN_FOLDS
from kfoldbn.study.summaries.group import Group

Rows = Iterator[dict[str, object]]


@dataclass(frozen=True)
class Sample:
    name: str
    n: int
    folds: Mapping[str, int]
    repeats: int
    measures: pd.DataFrame

    def __getitem__(self, parts: tuple[object, ...]) -> Floats:
        return self.measures[column(*parts)].to_numpy()

    def __contains__(self, parts: tuple[object, ...]) -> bool:
        return column(*parts) in self.measures

    def labels(self, protocol: str, metric: str = "error") -> list[str]:
        """The k at which this was measured, ascending."""
        return [label for label in self.folds if (protocol, metric, label, 1) in self]

    def k(self, label: str) -> dict[str, object]:
        return {"k": self.folds[label], "k_label": label}

    @property
    def with_defaults(self) -> Group:
        """What was run as `cross_validate` runs it, with all these data sets as one network's."""
        labels, repeats = (
            [*compared_folds(self.folds.values(), self.n)],
            min(self.repeats, USUAL_REPEATS),
        )
        procedures = [COVARIATES_IN_FOLDS]
        return Group(self.name, self.n, [self.name], self.measures, procedures, labels, repeats)

    def miss(self, protocol: str, metric: str, label: str, repeats: int) -> Floats:
        """Each replicate's estimate less its truth."""
        return self[protocol, metric, label, repeats] - self[protocol, metric, "true"]


def samples(
    paths: Sequence[Path],
    pools: Mapping[str, Sequence[str]],
    folds: Mapping[int, Mapping[str, int]],
    repeats: int,
) -> Iterator[Sample]:
    """Each variant and each pool, with one in memory at a time."""
    for pool, variants in pools.items():
        groups = {name: [name] for name in variants} | {pool: variants}
        for name, members in groups.items():
            for n, own in folds.items():
                files = [
                    path
                    for path in paths
                    if path.parent.name in members and path.name.startswith(f"n{n}_")
                ]
                measures = pd.concat(map(pd.read_parquet, files), ignore_index=True)
                yield Sample(name, n, own, repeats, measures)
