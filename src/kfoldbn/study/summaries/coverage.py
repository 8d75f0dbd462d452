"""The step that says how often the intervals cover, and how often two networks are told apart."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from kfoldbn.study.checks.design import CONTESTS, SETTINGS
from kfoldbn.study.files import write_table
from kfoldbn.study.measures import METRICS, column
from kfoldbn.study.summaries.monte_carlo import mean, rms
from kfoldbn.study.summaries.sample import Rows

LEAST_COVERAGE, MOST_WIDTH = 0.92, 1.3  # what we ask of a 95% interval
_Z = 1.96


def coverage(measures: pd.DataFrame) -> Rows:
    """Over the data sets that have an interval. `width` is the median's, over the ideal one's."""
    for metric in (*METRICS, "log_loss"):
        parts = measures[[column(metric, part) for part in ("true", "estimate", "low", "high")]]
        true, estimate, low, high = parts.dropna().to_numpy().T
        covered, rmse = mean(1.0 * ((low <= true) & (true <= high))), rms(estimate - true)
        half = np.median(high - low) / 2 if len(true) else np.nan
        width = half / (_Z * rmse.value) if rmse.value else np.nan
        misses = {"coverage": covered.value < LEAST_COVERAGE, "width": width > MOST_WIDTH}
        yield {
            "metric": metric,
            "data_sets": len(true),
            "true": mean(true).value,
            "bias": mean(estimate - true).value,
            "rmse": rmse.value,
            **covered.columns("coverage"),
            "truth_below": mean(1.0 * (true < low)).value,
            "width": width,
            "width_se": width * rmse.se / rmse.value if rmse.value else np.nan,  # from the RMSE's
            "misses": " and ".join(name for name, missed in misses.items() if missed),
        }


def told_apart(measures: pd.DataFrame) -> Rows:
    """`gap` is the mean difference in its own SDs over data sets."""
    for metric in METRICS:
        parts = measures[[column(metric, part) for part in ("difference", "low", "high")]]
        difference, low, high = parts.to_numpy().T
        yield {
            "metric": metric,
            "data_sets": len(low),
            "difference": difference.mean(),
            "gap": abs(difference.mean()) / difference.std() if difference.std() else np.nan,
            **mean(1.0 * ((low > 0) | (high < 0))).columns("told_apart"),
        }


def summarize(
    settings: Sequence[Path], contests: Sequence[Path], interval_coverage: Path, comparisons: Path
) -> None:
    """Each file is named for its setting."""
    for paths, designs, table, output in (
        (settings, SETTINGS, coverage, interval_coverage),
        (contests, CONTESTS, told_apart, comparisons),
    ):
        rows = [
            {"setting": designs[path.stem].title} | row
            for path in paths
            for row in table(pd.read_parquet(path))
        ]
        write_table(pd.DataFrame(rows), output, decimals=4)
