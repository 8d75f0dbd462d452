"""The study's CSV files."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from kfoldbn.io.output import replacing

_TEXT = dict.fromkeys(
    ("variant", "margins", "node", "k_label", "family", "network", "split", "level"), str
)


def write_csv(frame: pd.DataFrame, path: Path, float_format: str | None = None) -> None:
    """Numbers keep all their digits unless a format is given."""
    with replacing(path) as scratch:
        frame.to_csv(scratch, index=False, float_format=float_format, lineterminator="\n")


def write_table(frame: pd.DataFrame, path: Path, decimals: int = 6) -> None:
    """A table for readers, rounded so that no processor's last digit shows in it."""
    floats = frame.select_dtypes(float)
    # Shares of cases often end in an exact 5, so the noise that would tip them goes first.
    rounded = floats.round(decimals + 4).round(decimals) + 0.0
    write_csv(frame.assign(**{str(name): rounded[name] for name in floats}), path, "%.12g")


def read_csv(path: Path, **types: type) -> pd.DataFrame:
    """A file of results. Names stay text, be they "1" or "NA"."""
    return pd.read_csv(path, dtype=_TEXT | types, keep_default_na=False, na_values=["", "nan"])


def read_variants(variants: Sequence[str], paths: Sequence[Path]) -> pd.DataFrame:
    """One file for each variant, stacked, with its name in a first column."""
    frames = dict(zip(variants, map(read_csv, paths), strict=True))
    return pd.concat(frames, names=["variant"]).reset_index("variant").reset_index(drop=True)


def read_states(states: Path, cuts: Path) -> pd.DataFrame:
    """A discretized data set as categoricals, with the states that no case has."""
    frame, own = pd.read_csv(states), read_csv(cuts).groupby("node")["state"]
    return frame.astype({node: pd.CategoricalDtype(list(each), ordered=True) for node, each in own})
