"""Which figures a result gets."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from kfoldbn.report.figures import curves, networks, scores
from kfoldbn.report.figures.plot import Plot
from kfoldbn.report.view import View
from kfoldbn.validate.choice import Choice
from kfoldbn.validate.learned import REST
from kfoldbn.validate.measures.precision_recall import average_precision
from kfoldbn.validate.measures.thresholds import round_thresholds, threshold_table

_MANY_NODES = 25  # past which the target's neighbourhood gets a figure of its own


@dataclass(frozen=True, eq=False)
class Figures:
    """With the numbers behind them, which the page shows too."""

    view: View
    choice: Choice | None = None

    @cached_property
    def roc(self) -> pd.DataFrame:
        return curves.thinned_curves(self.view.result.roc, self.view.drawn)

    @cached_property
    def precision_recall(self) -> pd.DataFrame:
        return curves.thinned_curves(self.view.result.precision_recall, self.view.drawn)

    @cached_property
    def areas(self) -> "pd.Series[float]":
        """Each state's average precision."""
        by_state = self.view.result.precision_recall.groupby("state")
        areas = {
            state: average_precision((own["recall"].to_numpy(), own["precision"].to_numpy()))
            for state, own in by_state
        }
        return pd.Series(areas, list(self.view.result.states), float)

    @cached_property
    def thresholds(self) -> pd.DataFrame:
        """Each state's round ones and any that was given, up to the first that no case reaches."""
        result, question = self.view.result, self.view.problem.asked
        table = round_thresholds(result)
        if question.threshold is not None and question.positive in self.view.drawn:
            held, code = result.held_out, result.states.index(question.positive)
            own = table["state"] == question.positive
            places = np.union1d(table["threshold"][own], question.threshold)
            cases = held.probabilities[code], held.truth == code, held.weights
            with_given = threshold_table(*cases, result.measured.beta, places)
            parts = with_given.assign(state=question.positive)[table.columns], table[~own]
            table = pd.concat(parts, ignore_index=True)
        return table[table["precision"].isna().groupby(table["state"]).cumsum() <= 1]

    @cached_property
    def node_losses(self) -> pd.DataFrame:
        """By label, with the nodes that gain most from their arcs first."""
        table = self.view.result.by_node
        gains = (table["baseline"] - table["log_loss"]).where(table.index != REST)
        order = gains.sort_values(ascending=False, kind="stable").index
        return table.loc[order].rename(self.view.labels.nodes)

    @cached_property
    def plots(self) -> dict[str, Plot]:
        """By name."""
        plots = self._of_network() + (self._of_states() if self.view.drawn else [])
        if not self.view.problem.question:
            draw = partial(scores.node_losses_figure, self.node_losses.drop(REST, errors="ignore"))
            plots.append(Plot("nodes", "Each node's part of the log-loss", draw))
        if self.choice:
            draw = partial(scores.choice_figure, self.choice)
            plots.append(Plot("choice-of-k", "Error against the number of folds", draw))
        return {plot.name: plot for plot in plots}

    def calibration_name(self, state: str) -> str:
        """With the state's number, if several are drawn: its name may be unfit for a file's."""
        number = self.view.result.states.index(state) + 1
        return f"calibration-{number}" if len(self.view.drawn) > 1 else "calibration"

    def _of_network(self) -> list[Plot]:
        view, (network, support) = self.view, networks.with_support(self.view)
        draw = partial(networks.network_figure, view, support=support)
        plots = [Plot("network", "The network", partial(draw, network))]
        if question := view.problem.question:
            near = view.network.markov_blanket(question.target)
            if len(network.nodes) > max(_MANY_NODES, 2 * len(near)):
                part = partial(draw, networks.among(network, near))
                plots.append(Plot("markov-blanket", "The target and its neighbours", part))
        return plots

    def _of_states(self) -> list[Plot]:
        view, plots = self.view, []
        if len(self.roc) and len(self.precision_recall):
            draw = partial(curves.roc_figure, view, self.roc, self.thresholds)
            plots.append(Plot("roc", "ROC curve", draw))
            draw = partial(curves.precision_recall_figure, view, self.precision_recall, self.areas)
            plots.append(Plot("precision-recall", "Precision-recall curve", draw))
        for state in view.drawn:
            draw = partial(curves.calibration_figure, view, state)
            title = f"Calibration of {view.states[state]}"
            plots.append(Plot(self.calibration_name(state), title, draw))
        return plots
