"""The scoring kernel. It can take each fold's cases out of the counts before it scores them."""

from typing import NamedTuple

import numpy as np

from kfoldbn.arrays import Codes, Floats, Indices, Ints
from kfoldbn.jit import hot, kernel
from kfoldbn.learn.parameters.tuning import Memo, tune_tables
from kfoldbn.network.graph import Graph
from kfoldbn.network.inference import Workspace, normalise, run_plan
from kfoldbn.network.plans import Plans
from kfoldbn.network.question import Rule
from kfoldbn.network.tables import SINK, Tables, fill_chances, index_cases, probability
from kfoldbn.validate.scoring import case_loss, predictions, removal
from kfoldbn.validate.scoring import tallies as tally
from kfoldbn.validate.scoring.ranking import add_placements, rank_slots
from kfoldbn.validate.scoring.removal import Partitions
from kfoldbn.validate.scoring.tallies import Tallies, Wanted


class Setup(NamedTuple):
    """What is asked of one structure."""

    wanted: Wanted
    target: int
    from_parents: bool  # they are all evidence, and nothing else bears on the target
    rule: Rule
    queries: Plans
    marginals: Plans


class Scratch(NamedTuple):
    large: bool  # the folds are few and large, so all are taken out at once, and scored by cell
    left: Floats  # [fold, cell]: the counts without each fold, or else without the one at hand
    slots: predictions.Slots
    pending: case_loss.Pending
    space: Workspace
    order: Indices
    bounds: Ints
    signals: Ints
    memo: Memo
    tuned: removal.Tuned


@hot
def _answer_slots(
    setup: Setup, tables: Tables, codes: Codes, cells: Indices, used: int, scratch: Scratch
) -> None:
    """Find each slot's posterior. `cells` are the cases' in the target's table."""
    plans, slots, space = setup.queries, scratch.slots, scratch.space
    prior, states = tables.priors[setup.target], slots.posteriors.shape[1]
    for slot in range(np.uint64(used)):
        case, posterior = slots.examples[slot], slots.posteriors[slot]
        total = tables.total_of[cells[case]]
        slots.unseen[slot] = (total != SINK) & (tables.counts[total] == 0)
        if setup.from_parents and total != SINK:  # the answer is the row that the case is in
            row = total - np.uint64(states)
            for state in range(np.uint64(states)):
                posterior[state] = probability(tables, row + state, prior, states)
            slots.impossible[slot] = False
        elif not scratch.signals[tally.STOP]:
            start = plans.starts[plans.group_of[case]]
            result, _ = run_plan(plans.program, start, tables, codes, case, space)
            slots.impossible[slot] = normalise(space.values, result, posterior)


@kernel
def score_folds(
    setup: Setup, graph: Graph, whole: Tables, cases: Partitions, scratch: Scratch, tallies: Tallies
) -> None:
    """Add each fold's scores to the tallies."""
    large, left, slots, pending, space, order, bounds, signals, memo, tuned = scratch
    small = cases.subtract and not large
    wanted, weights, query_of = setup.wanted, cases.weights, setup.queries.group_of
    each_case = wanted.zero_share or wanted.case_losses or len(setup.marginals.starts) > 0
    weighted = False
    for weight in weights:
        weighted |= weight != 1
    # Taking a case out of a table's likelihood costs about as much as counting so many cells in.
    few = (200 if weighted else 4) * cases.cells.size < len(whole.counts) * cases.folds
    tuned_by_case = wanted.tuning and small and few and not cases.recount
    if tuned_by_case:
        removal.tune_whole(whole, memo, tuned)
    target_column = 0
    for column, node in enumerate(whole.nodes):
        if node == setup.target:
            target_column = column
    for row, repeat in enumerate(cases.repeats):
        codes, sums = cases.codes[row if cases.recount else 0], tallies.sums[repeat]
        losses = tallies.node_losses[repeat]
        if cases.recount:
            removal.count_afresh(whole)
            index_cases(graph, whole, codes, weights, cases.cells)
        if large:
            removal.take_out_all(whole, cases, cases.labels[row], left)
        elif row == 0 or cases.recount:
            removal.copy(whole.counts, left[0])
        removal.sort_by_fold(cases.labels[row], order, bounds)
        for number in range(cases.folds):
            if signals[tally.STOP]:
                return
            fold = order[bounds[number + 1] : bounds[number + 2]]
            tables = Tables(left[number if large else 0], *whole[1:])
            if small and tuned_by_case:
                removal.take_out_and_tune(tables, cases, fold, tuned)
            elif small:
                removal.take_out(tables, cases, fold)
            if wanted.tuning and not tuned_by_case:
                tune_tables(tables, memo, tuned.likelihoods)
            fill_chances(tables)

            if wanted.log_loss:
                held_out = 0.0 if weighted else float(len(fold))
                for case in fold if weighted else fold[:0]:
                    held_out += weights[case]
                sums[tally.HELD_OUT] += held_out
                if large:
                    case_loss.add_loss_by_cell(tables, whole.counts, held_out, pending, losses)
                else:
                    case_loss.add_loss_by_case(tables, cases.cells, weights, fold, pending, losses)
                for case in fold if each_case else fold[:0]:
                    if signals[tally.STOP]:
                        return
                    loss = case_loss.hidden_loss(setup.marginals, tables, codes, case, space)
                    sums[tally.HIDDEN_LOSS] += weights[case] * loss if weights[case] else 0.0
                    if wanted.case_losses:
                        loss += case_loss.complete_loss(tables, cases.cells[case])
                        tallies.case_losses[repeat, case] = loss
                    if wanted.zero_share and (
                        loss == np.inf or case_loss.has_zero_term(tables, cases.cells[case])
                    ):
                        sums[tally.ZERO_CASES] += weights[case]

            if wanted.predictions:
                truth, own_cells = codes[setup.target], cases.cells[:, target_column]
                used = predictions.assign_slots(slots, query_of, truth, weights, fold)
                _answer_slots(setup, tables, codes, own_cells, used, scratch)
                predictions.score_slots(
                    slots, used, setup.rule, wanted, sums, tallies.confusion[repeat]
                )
                if wanted.ranks:
                    rank_slots(slots, used, wanted.within, tallies.ranks[repeat])
                    add_placements(slots, query_of, truth, fold, tallies.placements)
                if wanted.probabilities:
                    predictions.copy_probabilities(
                        slots, query_of, fold, tallies.probabilities[repeat]
                    )
                predictions.free_slots(slots, query_of, used)

            if small:
                removal.put_back(tables, whole.counts, cases, fold)
            signals[tally.DONE] += 1
        case_loss.settle(pending, losses)
