"""The data sets of one size from one or more networks, and measures that pool the networks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd

from kfoldbn.arrays import Floats
from kfoldbn.study.measures import METRICS, column
from kfoldbn.study.networks.design import PLACES, TRAIT
from kfoldbn.study.summaries.monte_carlo import Measure, mean

Key = TypeVar("Key")


@dataclass(frozen=True)
class Scores:
    """One metric under one procedure, on the data sets of one network."""

    network: str
    columns: Mapping[str, Floats]
    prefix: str
    rows: slice

    def get(self, *parts: str) -> Floats:
        return self.columns[column(self.prefix, *parts)][self.rows]

    def has(self, *parts: str) -> bool:
        return column(self.prefix, *parts) in self.columns

    def miss(self, design: str) -> Floats:
        """Each data set's estimate less its truth. It is infinite if either is."""
        estimate, true = self.get(design, "mean"), self.get("true")
        infinite = np.isinf(estimate) | np.isinf(true)
        return np.where(infinite, np.inf, estimate) - np.where(infinite, 0, true)

    def square(self, design: str, repeats: float) -> Floats:
        """Each data set's expected squared miss, had it been split this many times.

        Its repeats are independent, so a mean of r of them has 1/r of their variance. That
        gives an unbiased figure for any r from the repeats that were run.
        """
        run = np.maximum(self.get(design, "repeats"), 1)
        variance = np.nan_to_num(self.get(design, "variance"))  # infinite losses have none
        return self.miss(design) ** 2 + variance * (1 / repeats - 1 / run)

    def mean_squares(self, squares: Mapping[Key, Floats]) -> dict[Key, Measure]:
        """Over the data sets that have them all, so that they stay paired."""
        known = ~np.isnan(list(squares.values())).any(0)
        return {key: mean(np.where(known, own, np.nan)) for key, own in squares.items()}

    def relative(
        self, squares: Mapping[Key, Floats], scale: float | None = None
    ) -> dict[Key, Measure]:
        """Over a `scale`, by default their mean, so that all networks count alike in a pool.

        There are none if the estimates never miss, or ever miss infinitely.
        """
        own = self.mean_squares(squares)
        scale = mean_value(own) if scale is None else scale
        if not (1e-20 < scale < np.inf and np.isfinite(mean_value(own))):
            return {}
        return {key: each / Measure(scale, np.zeros(1)) for key, each in own.items()}


@dataclass(frozen=True)
class Group:
    """`measures` has each network's data sets in turn, and as many of each."""

    name: str
    n: int
    networks: Sequence[str]
    measures: pd.DataFrame
    procedures: Sequence[str]
    labels: Sequence[str]  # of k
    repeats: int  # for which the results are given

    @property
    def traits(self) -> pd.DataFrame:
        """A row for each network."""
        firsts = self.measures.iloc[:: len(self.measures) // len(self.networks)]
        traits = firsts.filter(regex=f"^{TRAIT}/").rename(columns=lambda name: name.split("/")[1])
        places = [PLACES[int(place)] for place in traits["place"]]
        return traits.assign(place=places).set_axis(pd.Index(self.networks, name="network"))

    def cells(self, metrics: Sequence[str] = METRICS) -> Iterator[tuple[dict[str, str], "Cell"]]:
        """Each procedure and metric, as the first columns of a table's row and as its scores."""
        columns = dict(zip(map(str, self.measures), self.measures.to_numpy().T, strict=True))
        size = len(self.measures) // len(self.networks)
        for procedure in self.procedures:
            for metric in metrics:
                scores = [
                    Scores(
                        name, columns, column(procedure, metric), slice(i * size, (i + 1) * size)
                    )
                    for i, name in enumerate(self.networks)
                ]
                labels = [label for label in self.labels if scores[0].has(label, "mean")]
                yield {"structure": procedure, "metric": metric}, Cell(scores, labels)


@dataclass(frozen=True)
class Cell:
    networks: Sequence[Scores]
    labels: Sequence[str]  # the k that were run

    def mean(self, values: Callable[[Scores], Floats]) -> Measure:
        """With each network counting alike."""
        return pooled([mean(values(scores)) for scores in self.networks])

    def relative(
        self, squares: Callable[[Scores], Mapping[Key, Floats]]
    ) -> dict[Key, list[Measure]]:
        """For each choice, the relative mean squares of the networks that have any."""
        relative: dict[Key, list[Measure]] = {}
        for scores in self.networks:
            for key, each in scores.relative(squares(scores)).items():
                relative.setdefault(key, []).append(each)
        return relative


def pooled(measures: Sequence[Measure]) -> Measure:
    """The mean over networks, whose SE allows for their being a sample too. One has its own."""
    return measures[0] if len(measures) == 1 else mean(np.array([m.value for m in measures]))


def rmse_ratio(squares: Sequence[Measure], to: Sequence[Measure]) -> Measure:
    """From the networks' relative mean squares under two choices."""
    return (pooled(squares) / pooled(to)).root()


def mean_value(measures: Mapping[Key, Measure]) -> float:
    return sum(each.value for each in measures.values()) / len(measures)
