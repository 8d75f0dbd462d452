"""Measures over independent replicates, each with its Monte Carlo standard error."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kfoldbn.arrays import Floats


@dataclass(frozen=True)
class Measure:
    """A value, and each replicate's influence on it. Differences are therefore paired."""

    value: float
    influence: Floats

    @property
    def se(self) -> float:
        if len(self.influence) < 2:
            return np.nan
        return float(self.influence.std(ddof=1) / np.sqrt(len(self.influence)))

    def __sub__(self, other: Self) -> "Measure":
        with np.errstate(invalid="ignore"):
            return Measure(self.value - other.value, self.influence - other.influence)

    def __truediv__(self, other: Self) -> "Measure":
        """By the delta method. There is no ratio to 0 or to infinity."""
        divisor = other.value if 0 < other.value < np.inf else np.nan
        ratio = self.value / divisor
        with np.errstate(invalid="ignore"):
            return Measure(ratio, (self.influence - ratio * other.influence) / divisor)

    def root(self) -> "Measure":
        """By the delta method."""
        value = float(np.sqrt(max(self.value, 0)))
        with np.errstate(invalid="ignore"):
            return Measure(value, self.influence / (2 * value) if value else 0 * self.influence)

    def columns(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_se": self.se}


def mean(values: Floats) -> Measure:
    """NaN marks a replicate that has no such value. An infinite mean has no SE."""
    known = ~np.isnan(values)
    if not known.any():
        return Measure(np.nan, values)
    with np.errstate(invalid="ignore"):
        value = float(values[known].mean())
        return Measure(value, np.where(known, values - value, 0) / known.mean())


def variance(values: Floats) -> Measure:
    return mean((values - values.mean()) ** 2 * len(values) / (len(values) - 1))


def rms(values: Floats) -> Measure:
    return mean(values**2).root()
