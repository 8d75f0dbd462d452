"""The way into the scoring kernel."""

import numpy as np

from kfoldbn import limits
from kfoldbn.arrays import Indices, Ints, Labels
from kfoldbn.data.dataset import Dataset
from kfoldbn.learn.parameters.tuning import thread_memo
from kfoldbn.network.graph import Graph, parents_of
from kfoldbn.network.inference import new_workspace
from kfoldbn.network.plans import NO_PLANS, plan_marginals, plan_posteriors
from kfoldbn.network.question import LIKELIEST, Question
from kfoldbn.network.tables import Tables, cells_of
from kfoldbn.validate.scoring.case_loss import new_pending
from kfoldbn.validate.scoring.kernel import Scratch, Setup, score_folds
from kfoldbn.validate.scoring.predictions import new_slots
from kfoldbn.validate.scoring.removal import Partitions, new_tuned
from kfoldbn.validate.scoring.tallies import SUMMED, Tallies, Wanted, new_tallies

_FEW_CASES = 1000  # which are answered sooner than the alike among them are found
_FOLD_CELLS = 1 << 22  # the most counts that are kept for all folds at once


class Scorer:
    """Plans what is `wanted` of one structure on some cases, and then scores folds of them."""

    def __init__(
        self,
        graph: Graph,
        dataset: Dataset,
        question: Question | None,
        wanted: Wanted,
        *,
        reused: bool = False,
    ) -> None:
        self.graph, self.dataset = graph, dataset
        setup = Setup(wanted, 0, False, LIKELIEST, NO_PLANS, NO_PLANS)
        if question and wanted.predictions:
            target = dataset.number(question.target)
            size = len(dataset) * graph.sizes[target]
            limits.check("probabilities (cases x target states)", size, limits.STORED_CELLS)
            parents = [dataset.names[parent] for parent in parents_of(graph, target)[0]]
            evidence = np.array(list(map(dataset.number, question.given(parents))), np.int64)
            # Cut anew in each fold, cases that are alike now may differ then.
            shared = not dataset.measurements and (reused or len(dataset) > _FEW_CASES)
            setup = setup._replace(
                target=target,
                from_parents=_from_parents(graph, target, evidence),
                rule=question.rule(dataset.variables[question.target].names),
                queries=plan_posteriors(graph, dataset, target, evidence, shared=shared),
            )
        if wanted.log_loss and dataset.codes.min(initial=0) < 0:
            setup = setup._replace(marginals=plan_marginals(graph, dataset))
        self.setup, self.workspace = setup, max(setup.queries.workspace, setup.marginals.workspace)
        self.nodes = np.arange(len(graph.sizes)) if wanted.log_loss else setup.queries.nodes

    def score(
        self, wanted: Wanted, tables: Tables, cases: Partitions, tallies: Tallies, signals: Ints
    ) -> None:
        """Do any part of what was planned. `tables` has those of `self.nodes`, or more."""
        cells = len(tables.counts)
        if wanted.one_each:
            cases = cases._replace(removed=np.minimum(cases.weights, 1))
        if wanted.tuning:
            tables = tables._replace(priors=tables.priors.copy())
        large = (
            cases.subtract
            and not wanted.one_each
            and cases.folds * cells < min(2 * cases.cells.size, _FOLD_CELLS)
        )
        queries, states = len(self.setup.queries.starts), self.graph.sizes[self.setup.target]
        scratch = Scratch(
            large=large,
            left=np.empty((cases.folds if large else 1, cells)),
            slots=new_slots(wanted, queries, states, self.dataset.groups),
            pending=new_pending(len(self.graph.sizes), self.graph.sizes.max()),
            space=new_workspace(self.workspace),
            order=np.empty(len(cases.cells), np.uint32),
            bounds=np.empty(cases.folds + 2, np.int64),
            signals=signals,
            memo=thread_memo(),
            tuned=new_tuned(len(tables.nodes)),
        )
        setup = self.setup._replace(wanted=wanted)
        asked = 0 if setup.from_parents or not wanted.predictions else setup.queries.work
        fold = len(cases.cells) / cases.folds
        reads = asked * min(fold, queries) + setup.marginals.work * fold * wanted.log_loss
        score_folds(setup, self.graph, tables.for_reading(reads), cases, scratch, tallies)

    def score_part(
        self,
        tables: Tables,
        labels: Labels,
        subtract: bool,
        tallies: Tallies,
        row: int,
        cases: Ints,
        signals: Ints,
    ) -> None:
        """Score folds of the `cases` that this scorer has, into one row of the whole's tallies."""
        wanted, dataset = self.setup.wanted, self.dataset
        cells = cells_of(self.graph, tables, dataset.codes)
        folds = partitions(dataset, labels[None], int(labels.max(initial=0)) + 1, cells, subtract)
        # The sums go straight into their row. What is kept by case needs placing.
        own = new_tallies(wanted, 1, len(cases), tallies.confusion.shape[1], 0)
        own = own._replace(**{name: getattr(tallies, name)[row : row + 1] for name in SUMMED})
        self.score(wanted, tables, folds, own, signals)
        if wanted.probabilities:
            tallies.probabilities[row, cases] = own.probabilities[0]
        if wanted.case_losses:
            tallies.case_losses[row, cases] = own.case_losses[0]
        if wanted.ranks:
            tallies.placements[cases] += own.placements


def _from_parents(graph: Graph, target: int, evidence: Ints) -> bool:
    """Whether the evidence has all the target's parents and none of its descendants."""
    given = set(evidence.tolist())
    if not given.issuperset(parents_of(graph, target)[0].tolist()):
        return False
    child = np.arange(len(graph.sizes)).repeat(graph.member_start[1:] - graph.member_start[:-1])
    below = np.zeros(len(graph.sizes), np.bool_)
    below[target] = True
    while not below[reached := child[below[graph.members]]].all():
        if not given.isdisjoint(reached.tolist()):
            return False
        below[reached] = True
    return True


def partitions(
    dataset: Dataset, labels: Labels, folds: int, cells: Indices, subtract: bool
) -> Partitions:
    """With each row of labels as one repeat."""
    repeats, codes = np.arange(len(labels)), dataset.codes[None]
    return Partitions(
        labels, folds, repeats, codes, dataset.weights, dataset.weights, cells, False, subtract
    )
