"""Choosing how much each node's uniform prior weighs, by the marginal likelihood of its counts."""

import threading
from math import lgamma
from typing import NamedTuple

import numpy as np

from kfoldbn.arrays import Floats, Index
from kfoldbn.jit import apart, hot, kernel
from kfoldbn.logarithm import vector_log
from kfoldbn.network.tables import Tables

WEIGHTS = 2.0 ** np.arange(-6, 11)  # in cases, for each row of a table
# A weak normal prior on the weight's logarithm, which decides where the counts say little.
_LOG_PRIOR = -((np.log(WEIGHTS / 2) / 2) ** 2) / 2
_CHOICES = len(WEIGHTS)
_SLOTS = 1 << 16


class Memo(NamedTuple):
    """The terms of the likelihood for the counts met lately. The folds meet the same ones again."""

    keys: Floats  # [slot, (count, the states that share a weight)]
    terms: Floats  # [slot, weight]


_THREAD = threading.local()


def thread_memo() -> Memo:
    if not hasattr(_THREAD, "memo"):
        _THREAD.memo = Memo(np.zeros((_SLOTS, 2)), np.empty((_SLOTS, _CHOICES)))
    memo: Memo = _THREAD.memo
    return memo


@apart
def _remember(memo: Memo, slot: np.uint64, count: float, size: int) -> None:
    memo.keys[slot, 0], memo.keys[slot, 1] = count, size
    for choice in range(_CHOICES):
        memo.terms[slot, choice] = lgamma(count + WEIGHTS[choice] / size)


@hot
def _add_term(memo: Memo, count: float, size: int, times: float, likelihoods: Floats) -> None:
    """Add that of a cell, one of `size` in its row. A row's total has size 1, and counts
    against."""
    slot = np.uint64((np.int64(count) + 13_513 * size) & (_SLOTS - 1))
    if memo.keys[slot, 0] != count or memo.keys[slot, 1] != size:
        _remember(memo, slot, count, size)
    terms = memo.terms[slot]
    for choice in range(_CHOICES):
        likelihoods[choice] += times * terms[choice]


@hot
def forget(cases: float, count: float, total: float, size: int, likelihoods: Floats) -> None:
    """Divide by the probability of some cases of one cell, given the counts left without them."""
    if cases == 1:
        for choice in range(_CHOICES):
            weight = WEIGHTS[choice]
            likelihoods[choice] -= vector_log((count * size + weight) / ((total + weight) * size))
    else:
        for choice in range(_CHOICES):
            cell, row = count + WEIGHTS[choice] / size, total + WEIGHTS[choice]
            likelihoods[choice] -= (
                lgamma(cell + cases) - lgamma(cell) - lgamma(row + cases) + lgamma(row)
            )


@hot
def _likeliest(likelihoods: Floats) -> int:
    best = 0
    for choice in range(1, _CHOICES):
        best = choice if likelihoods[choice] > likelihoods[best] else best
    return best


@hot
def choose(tables: Tables, node: Index, likelihoods: Floats) -> None:
    """Give the node the prior whose weight is likeliest."""
    tables.priors[node] = WEIGHTS[_likeliest(likelihoods)] / tables.layout[node]["size"]


@hot
def firmness(likelihoods: Floats) -> float:
    """The least slope against the weight that, added to the likelihoods, changes the choice.

    Forgetting a case of a cell that keeps c others adds a slope of at most 1 / c.
    """
    best, least = _likeliest(likelihoods), np.inf
    for choice in range(_CHOICES):
        if choice != best:
            lead = likelihoods[best] - likelihoods[choice]
            least = min(least, lead / abs(WEIGHTS[best] - WEIGHTS[choice]))
    return least


@apart
def tune_tables(tables: Tables, memo: Memo, likelihoods: Floats) -> None:
    """Set each table's prior, and leave ln of the likelihoods[table, weight] that chose it."""
    for column, node in enumerate(tables.nodes):
        table, own = tables.layout[node], likelihoods[column]
        for choice in range(_CHOICES):
            own[choice] = _LOG_PRIOR[choice]
        size, rows = table["size"], 0.0
        for row in range(table["first"], table["end"], size + 1):
            total = tables.counts[np.uint64(row + size)]
            if total:
                rows += 1
                _add_term(memo, total, 1, -1.0, own)
                for cell in range(np.uint64(row), np.uint64(row + size)):
                    _add_term(memo, tables.counts[cell], size, 1.0, own)
        _add_term(memo, 0.0, 1, rows, own)
        _add_term(memo, 0.0, size, -rows * size, own)
        choose(tables, node, own)


@kernel
def _tune(tables: Tables, memo: Memo, likelihoods: Floats) -> None:
    tune_tables(tables, memo, likelihoods)


def tune(tables: Tables) -> None:
    _tune(tables, thread_memo(), np.empty((len(tables.nodes), _CHOICES)))
