"""Taking folds out of the counts."""

from typing import NamedTuple

import numpy as np

from kfoldbn.arrays import Codes, Floats, Indices, Ints, Labels
from kfoldbn.jit import hot
from kfoldbn.learn.parameters.tuning import WEIGHTS, Memo, choose, firmness, forget, tune_tables
from kfoldbn.network.tables import SINK, Tables, sum_rows


class Partitions(NamedTuple):
    """Rows of fold labels, and the cases that they split."""

    labels: Labels  # [row, case]
    folds: int
    repeats: Ints  # the repeat that each row is tallied under
    codes: Codes  # [row, node, case]; a single row serves all
    weights: Floats
    removed: Floats  # how much of each case's weight its fold takes out
    cells: Indices  # [case, column]
    recount: bool  # each row has codes of its own, so its cells and counts are found afresh
    subtract: bool  # the tables count these cases, so each fold must be taken out of them


@hot
def sort_by_fold(labels: Labels, order: Indices, bounds: Ints) -> None:
    """Fold f is order[bounds[f + 1]:bounds[f + 2]], ascending to suit the processor's cache."""
    for fold in range(len(bounds)):
        bounds[fold] = 0
    for label in labels:
        bounds[np.uint64(label + 1)] += 1
    for fold in range(1, len(bounds)):
        bounds[fold] += bounds[fold - 1]
    for case in range(len(labels) - 1, -1, -1):
        place = np.uint64(labels[np.uint64(case)] + 1)
        bounds[place] -= 1
        order[np.uint64(bounds[place])] = case


@hot
def count_afresh(tables: Tables) -> None:
    for cell in range(len(tables.counts)):
        tables.counts[cell] = 0
    for slot in range(len(tables.slot_rows)):
        tables.slot_rows[slot] = 0
    for table in tables.layout:
        table["next_row"] = table["first"] + table["size"] + 1


@hot
def copy(counts: Floats, to: Floats) -> None:
    for cell in range(len(counts)):
        to[cell] = counts[cell]


@hot
def take_out_all(whole: Tables, cases: Partitions, labels: Labels, left: Floats) -> None:
    """Take each fold out of its own copy of the counts, in one pass over the cases."""
    for fold in range(len(left)):
        copy(whole.counts, left[fold])
    for case in range(np.uint64(len(labels))):
        if labels[case] >= 0:
            own, weight = np.uint32(labels[case]), cases.removed[case]
            for column in range(np.uint64(cases.cells.shape[1])):
                left[own, cases.cells[case, column]] -= weight
    for fold in range(len(left)):
        sum_rows(whole, left[fold])


@hot
def take_out(tables: Tables, cases: Partitions, fold: Indices) -> None:
    for case in fold:
        weight = cases.removed[case]
        for column in range(np.uint64(cases.cells.shape[1])):
            cell = cases.cells[case, column]
            tables.counts[cell] -= weight
            tables.counts[tables.total_of[cell]] -= weight


@hot
def put_back(tables: Tables, whole: Floats, cases: Partitions, fold: Indices) -> None:
    for case in fold:
        for column in range(np.uint64(cases.cells.shape[1])):
            cell = cases.cells[case, column]
            total = tables.total_of[cell]
            tables.counts[cell], tables.counts[total] = whole[cell], whole[total]


class Tuned(NamedTuple):
    """The priors that all the cases choose, by table."""

    likelihoods: Floats  # [table, weight]; and a spare row
    priors: Floats
    firmness: Floats


def new_tuned(tables: int) -> Tuned:
    return Tuned(np.empty((tables + 1, len(WEIGHTS))), np.empty(tables), np.empty(tables))


@hot
def tune_whole(tables: Tables, memo: Memo, tuned: Tuned) -> None:
    tune_tables(tables, memo, tuned.likelihoods)
    for column, node in enumerate(tables.nodes):
        tuned.priors[column] = tables.priors[node]
        tuned.firmness[column] = firmness(tuned.likelihoods[column])


@hot
def take_out_and_tune(tables: Tables, cases: Partitions, fold: Indices, tuned: Tuned) -> None:
    """As `take_out`, and choose each prior from the whole's likelihoods less the fold's part."""
    likelihoods, taken = tuned.likelihoods[-1], 0.0
    for case in fold:
        taken += np.ceil(cases.removed[case])
    for column in range(np.uint64(cases.cells.shape[1])):
        node, fewest = tables.nodes[column], np.inf
        for case in fold:
            fewest = min(fewest, tables.counts[cases.cells[case, column]])
        # Among many cases, a few seldom can change the choice, and the logarithms are dear.
        firm = taken < tuned.firmness[column] * (fewest - taken)
        if not firm:
            copy(tuned.likelihoods[column], likelihoods)
        for case in fold:
            cell, removed = cases.cells[case, column], cases.removed[case]
            if cell != SINK:
                total, size = tables.total_of[cell], tables.layout[node]["size"]
                tables.counts[cell] -= removed
                tables.counts[total] -= removed
                if not firm:
                    forget(removed, tables.counts[cell], tables.counts[total], size, likelihoods)
        if firm:
            tables.priors[node] = tuned.priors[column]
        else:
            choose(tables, node, likelihoods)
