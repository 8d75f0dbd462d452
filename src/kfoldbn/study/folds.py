"""The k that are compared under kfoldbn's own defaults."""

from collections.abc import Iterable

USUAL_K, USUAL_REPEATS = "10", 10  # at which all else is compared
LEAVE_ONE_OUT = "n"


def compared_folds(folds: Iterable[int], n: int) -> dict[str, int]:
    """Those of a config up to n / 2, with ten and leave-one-out.

    Folds of one or two cases cost most, and differ least from leave-one-out.
    """
    ks = sorted({int(USUAL_K), *(k for k in folds if 2 <= k <= n / 2)})
    return {str(k): k for k in ks} | {LEAVE_ONE_OUT: n}
