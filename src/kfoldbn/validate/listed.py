"""Splits that are listed rather than dealt: by time, by scikit-learn, or as rows' numbers."""

import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from kfoldbn.arrays import Flags, Ints, Labels
from kfoldbn.data.sentinels import may_be_sentinel
from kfoldbn.errors import InputError
from kfoldbn.validate import splits
from kfoldbn.validate.fold_count import fold_count
from kfoldbn.validate.splits import TRAINING, Splitter

Pair = tuple[Flags, Flags]  # the rows that train, and those that are tested


def forward_in_time(times: "pd.Series[Any]", k: int | str) -> Splitter:
    """k + 1 blocks of about equal size. Each but the first is tested after all the earlier ones."""
    _, moment, sizes = np.unique(_order_of(times), return_inverse=True, return_counts=True)
    blocks = min(fold_count(k, len(sizes)) + 1, len(sizes))
    if blocks < 2:
        raise InputError(
            f"Column {times.name!r} needs two or more different times, and k 1 or more."
        )
    block_of = np.arange(len(sizes))
    if blocks < len(sizes):  # cases of one time stay together
        middles = (sizes.cumsum() - sizes / 2) * blocks // len(times)
        block_of = np.unique(middles, return_inverse=True)[1]
    labels = block_of[moment].astype(np.int32) + TRAINING
    description = f"forward in time by {times.name!r}"
    folds = int(labels.max()) + 1
    return Splitter(
        partial(splits.same, labels),
        folds,
        description,
        fixed=True,
        training=partial(_past, labels),
    )


def _past(labels: Labels, _: int, fold: int) -> Ints:
    return np.flatnonzero(labels < fold)


def _order_of(times: "pd.Series[Any]") -> Ints:
    """Each time's rank. Dates may be spelled in any way that leaves no doubt about their order."""
    if times.isna().any():
        raise InputError(f"Row {times.isna().idxmax()}, column {times.name!r} has no time.")
    if times.dtype.kind in "iuf" and (low := times.min()) < -90 and may_be_sentinel(low):
        raise InputError(
            f"Column {times.name!r} holds {low:g}, which looks like a code for no time. Each row "
            "needs one."
        )
    ordered = isinstance(times.dtype, pd.CategoricalDtype) and times.dtype.ordered
    if ordered or times.dtype.kind in "iufmM" or isinstance(times.dtype, pd.PeriodDtype):
        return pd.factorize(times, sort=True)[0]
    codes, texts = pd.factorize(times.astype(str).str.strip())
    readers = [pd.to_numeric, partial(pd.to_datetime, format="ISO8601", utc=True)]
    if ranks := _readings(texts, readers)[:1] or _readings(texts, _DAY_OR_MONTH_FIRST):
        if all((each == ranks[0]).all() for each in ranks):
            return ranks[0][codes]
        problem = "could have the day or the month first"
    else:
        problem = "cannot all be read as numbers or as dates"
    raise InputError(
        f"The times in column {times.name!r}, such as {texts[0]!r}, {problem}. Write them as "
        "numbers, or as year-month-day."
    )


_DAY_OR_MONTH_FIRST = [partial(pd.to_datetime, dayfirst=first, utc=True) for first in (True, False)]


def _readings(texts: "pd.Index[Any]", readers: Sequence[Any]) -> list[Ints]:
    ranks = []
    for read in readers:
        # pandas warns where it takes the other order, or reads each date by itself.
        with suppress(ValueError, UserWarning), warnings.catch_warnings():
            warnings.simplefilter("error", UserWarning)
            if not (values := read(texts)).hasnans:
                ranks.append(pd.factorize(values, sort=True)[0])
    return ranks


def is_listing(folds: object) -> bool:
    """Whether these are a splitter or lists of rows, rather than a label for each row."""
    if isinstance(folds, str):
        return False
    nested = isinstance(folds, list | tuple) and bool(folds) and not np.isscalar(folds[0])
    return hasattr(folds, "split") or (nested and isinstance(folds[0], Iterable))  # type: ignore[index]


def listed_pairs(folds: Any, frame: pd.DataFrame, truth: Any, groups: Any) -> list[Pair]:
    """From a scikit-learn splitter, its (train, test) tuples, or bnlearn's lists of test rows."""
    if hasattr(folds, "split"):
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The groups parameter is ignored")
                folds = list(folds.split(frame, truth, groups))
        except (ValueError, TypeError) as error:
            raise InputError(f"{type(folds).__name__} cannot split these cases: {error}") from None
    if all(
        isinstance(each, tuple) and len(each) == 2 and not np.isscalar(each[0]) for each in folds
    ):
        return [
            (_flags(train, len(frame), 0), _flags(test, len(frame), 0)) for train, test in folds
        ]
    runs = folds if all(len(each) and not np.isscalar(each[0]) for each in folds) else [folds]
    lists = [np.asarray(rows) for run in runs for rows in run]
    if not all(rows.ndim == 1 and rows.size and rows.dtype.kind in "iuf" for rows in lists):
        raise InputError("Each fold must be a list of one or more rows' numbers.")
    lowest, highest = min(rows.min() for rows in lists), max(rows.max() for rows in lists)
    if lowest > 0 and highest < len(frame):
        raise InputError(
            "The folds hold neither the first row as 0 nor the last as the number of rows, so they "
            "could count from 0 or from 1. Give a fold label for each row, with -1 for the rest."
        )
    tests = [_flags(rows, len(frame), int(lowest > 0)) for rows in lists]
    return [(~test, test) for test in tests]


def _flags(rows: Any, count: int, first: int) -> Flags:
    places = np.asarray(rows) - first
    if places.size and not (places.min() >= 0 and places.max() < count and not (places % 1).any()):
        raise InputError(
            f"The folds' rows must be whole numbers from {first} to {count - 1 + first}."
        )
    flags = np.zeros(count, np.bool_)
    flags[places.astype(np.int64)] = True
    if flags.sum() < places.size:
        raise InputError("A fold lists one row twice. To weigh rows, give weights.")
    return flags


def listed_splitter(pairs: Sequence[Pair], description: str) -> tuple[Splitter, int]:
    """With its number of repeats. A new one starts where a case would be tested again."""
    partitions: list[Labels] = []
    trainings: dict[tuple[int, int], Flags] = {}
    for train, test in pairs:
        if (train & test).any() or not (train.any() and test.any()):
            raise InputError(
                "Each split needs cases to train and to test, and none that does both."
            )
        if not partitions or (partitions[-1][test] != TRAINING).any():
            partitions.append(np.full(len(test), TRAINING, np.int32))
        partitions[-1][test] = fold = int(partitions[-1].max()) + 1
        trainings[len(partitions) - 1, fold] = train
    if not partitions:
        raise InputError("There are no folds in the list.")
    labels, complements = np.array(partitions), all((train ^ test).all() for train, test in pairs)
    folds = int(labels.max()) + 1
    regular = len(trainings) == folds * len(labels)  # or else some repeat has an empty fold
    training = None if complements and regular else partial(_listed_rows, trainings)
    dealt = partial(_listed_labels, labels)
    return Splitter(dealt, folds, description, len(labels) == 1, training=training), len(labels)


def _listed_labels(labels: Labels, repeats: range) -> Labels:
    """Fixed folds are the same in any repeat."""
    return labels.take(repeats, axis=0, mode="wrap")


def _listed_rows(trainings: dict[tuple[int, int], Flags], repeat: int, fold: int) -> Ints:
    return np.flatnonzero(trainings[repeat, fold])
