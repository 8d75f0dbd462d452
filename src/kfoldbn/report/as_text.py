"""Results as short, plain text for a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import floor, isnan, log10
from textwrap import fill

import pandas as pd

from kfoldbn.data.variable import Variable
from kfoldbn.network.classifier import Classifier
from kfoldbn.report.headlines import FURTHER, HEADLINES, Headline, against_baseline
from kfoldbn.validate.choice import Choice
from kfoldbn.validate.comparison.result import WORDS, Comparison
from kfoldbn.validate.measures.auc_note import auc_notes
from kfoldbn.validate.measures.further import further_scores, summarize
from kfoldbn.validate.measures.thresholds import round_thresholds
from kfoldbn.validate.metrics import DEFAULT, NUMERIC_METRICS
from kfoldbn.validate.new_cases import Scored
from kfoldbn.validate.notes import data_notes, design, fitting, heading, plural, subject
from kfoldbn.validate.problem import Problem
from kfoldbn.validate.result import Result

_MOST_ROWS = 15
_MOST_STATES, _WIDEST_NAMES = 8, 30  # for which the confusion matrix fits a terminal


def validation(
    result: Result, asked: Sequence[str] = (), written: int = 0, *, intervals: bool = True
) -> str:
    """The headline scores, and any others that were `asked` for.

    The predictions of `written` repeats went to a file.
    """
    summary = result.summary
    if usual := result.measured.tallies.confusion.any() and (not asked or DEFAULT in asked):
        summary = summary.combine_first(summarize(result, further_scores(result, NUMERIC_METRICS)))
        asked = ["rmse", "skill", *asked]
    mean = {str(name): value for name, value in summary["mean"].items()}
    if "log_loss" in mean and (not result.problem.question or "log_loss" in asked):
        asked = ["log_loss", *asked]
        mean["baseline_log_loss"] = result.by_node["baseline"].sum()
    return _paragraphs(
        _heading(result.problem, design(result)),
        _scores(mean, result.versus_baseline if intervals else None, asked, result.problem),
        _by_state(result) if result.measured.tallies.confusion.any() else _by_node(result),
        _thresholds(result) if usual and result.measured.positive is not None else [],
        _arcs(result) if result.problem.network is None else [],
        _notes(result.notes + auc_notes(result, written)),
    )


def _by_node(result: Result) -> list[str]:
    """The largest parts of the whole case's log-loss."""
    if not result.measured.tallies.node_losses.size:
        return []
    parts = result.by_node.sort_values("log_loss", ascending=False, kind="stable")
    rows = [[str(node), *map(_number, own)] for node, *own in parts.head(_MOST_ROWS).itertuples()]
    return _table([["Node", "Its part", "With no arcs"], *rows]) + _more(len(parts), "node")


def _arcs(result: Result) -> list[str]:
    """Each pair of nodes once, in its commoner direction."""
    pairs: dict[frozenset[str], list[str]] = {}
    for parent, child, share, either in result.arcs.itertuples(index=False):
        pairs.setdefault(
            frozenset((parent, child)), [f"{parent} -> {child}", f"{share:.0%}", f"{either:.0%}"]
        )
    if not pairs:
        return ["No fold learned any arc."]
    head = ["Arc", f"Share of {plural(len(result.structures), 'fit')}", "In either direction"]
    return _table([head, *list(pairs.values())[:_MOST_ROWS]]) + _more(len(pairs), "arc")


def _more(rows: int, noun: str) -> list[str]:
    return [f"... and {plural(rows - _MOST_ROWS, f'more {noun}')}, in --json and --report."] * (
        rows > _MOST_ROWS
    )


def _by_state(result: Result) -> list[str]:
    """The confusion matrix and the rates. Long names are numbered, so that the columns fit."""
    names = heads = list(result.states)
    if sum(map(len, names)) > _WIDEST_NAMES:
        heads = [str(number + 1) for number in range(len(names))]
        names = [f"{head}. {name}" for head, name in zip(heads, names, strict=True)]
    matrix = result.confusion_matrix.to_numpy()
    if len(names) > _MOST_STATES:
        heads, matrix = [], matrix[:, :0]
    digits = 0 if (matrix == matrix.round()).all() else 1
    rows = [["True state", *(f"as {head}" for head in heads), "Sensitivity", "Specificity", "AUC"]]
    rates = result.by_state[["sensitivity", "specificity", "auc"]].to_numpy()
    for name, cases, own in zip(names, matrix, rates, strict=True):
        rows.append([name, *(f"{count:,.{digits}f}" for count in cases), *map(_number, own)])
    return _table(rows)


def _thresholds(result: Result) -> list[str]:
    """The positive state's, up to the first threshold that no case reaches."""
    table, positive = round_thresholds(result), result.problem.asked.positive
    table = table[table["state"] == positive].set_index("threshold").drop(columns="state")
    table = table.head(table["precision"].count() + 1)
    head = [f"As {positive} from", "Sensitivity", "Specificity", "Precision", "Youden's J"]
    head += [f"F{result.measured.beta:g}", "MCC", "Kappa"]
    rows = [[f"{threshold:g}", *map(_number, own)] for threshold, *own in table.itertuples()]
    return _table([head, *rows]) if rows else []


def choice(choice: Choice) -> str:
    rows = [["k", "Error", "SD of one repeat", "Mean over"]]
    for k, error, sd, exact in choice.curve[["k", "error", "sd", "exact"]].itertuples(index=False):
        over = "all partitions" if exact else f"{choice.curve_repeats} repeats"
        rows.append([str(k), f"{error:.4f}", f"{sd:.4f}", over])
    advice = f"Use k = {choice.k} with {plural(choice.repeats, 'repeat')}."
    return _paragraphs(
        _heading(choice.problem, f"baseline error {choice.baseline_error:.4f}"),
        _table(rows),
        [advice, *_wrapped(choice.reason)],
        _notes(data_notes(choice.problem)),
    )


def comparison(found: Comparison) -> str:
    table = found.scores.merge(
        found.differences, "left", ["model", "metric"], suffixes=("", "_gap")
    )
    rows: list[list[str]] = []
    for metric, own in table.groupby("metric", sort=False):
        if len(own) < 2:
            continue
        words = WORDS[str(metric)]
        head = [
            words[0].upper() + words[1:],
            "Score",
            "95% interval",
            "Less the first",
            "Its interval",
        ]
        rows += [[""] * len(head), head]
        for model, _, score, low, high, gap, *ends in own.itertuples(index=False):
            against = ["", ""] if isnan(gap) else [_number(gap), _ends(*ends)]
            rows.append([f"  {model}", _number(score), _ends(low, high), *against])
    notes = found.notes
    if found.level > 0.95:
        notes = [
            f"The differences have {found.level:.1%} intervals, so that all of one score hold "
            "together at 95%.",
            *notes,
        ]
    return _paragraphs(
        [comparison_heading(found)], _table(rows)[1:], _wrapped(found.verdict), _notes(notes)
    )


def comparison_heading(found: Comparison) -> str:
    sizes = plural(found.folds.cases, "case"), plural(found.scores["model"].nunique(), "model")
    return f"{subject(found.folds.problem)}: {', '.join(sizes)}; {design(found.folds)}"


def prediction(
    model: Classifier, cases: int, scored: Scored | None, notes: Sequence[str], asked: Sequence[str]
) -> str:
    lines, scores = [f"Predicted {model.target} for {plural(cases, 'row')}."], []
    if scored:
        lines.append(f"Scored on the {plural(scored.cases, 'case')} whose {model.target} is known.")
        scores = _scores(scored.scores, scored.intervals, asked)
    return _paragraphs(lines, scores, _notes(notes))


def saved(members: int, path: str) -> str:
    if members == 1:
        return f"\n\nSaved one fitted network to {path}."
    caveat = "The scores above are those of one fold model. Their ensemble tends to do better."
    saved = f"Saved the ensemble of {members} fold models to {path}."
    return "\n\n" + _paragraphs([saved, *_wrapped(caveat)])


def cuts(variables: Mapping[str, Variable]) -> str:
    return _paragraphs([f"{name}: {' '.join(each.names)}" for name, each in variables.items()])


def _heading(problem: Problem, detail: str) -> list[str]:
    return [heading(problem, detail), *_wrapped(fitting(problem))]


def _scores(
    mean: Mapping[str, float],
    intervals: pd.DataFrame | None,
    asked: Iterable[str] = (),
    problem: Problem | None = None,
) -> list[str]:
    rows = [["", "Network", "95% interval", "Baseline", "Verdict"]]
    others = {name: FURTHER.get(name, Headline(name, None)) for name in asked}
    others = {name: each for name, each in others.items() if name not in HEADLINES}
    if problem and "log_loss" in others:
        nodes = plural(len(problem.dataset.names), "node")
        others["log_loss"] = Headline(f"Log-loss of the whole case ({nodes})", "baseline_log_loss")
    for name, (label, baseline) in (HEADLINES | others).items():
        if name in mean:
            level = mean.get(baseline) if isinstance(baseline, str) else baseline
            shown = partial(_number, digits=_digits(mean[name]) if name == "rmse" else 3)
            ends, verdict = "", ""
            if intervals is not None and name in intervals.index:
                ends = _ends(intervals["low"][name], intervals["high"][name])
                verdict = against_baseline(intervals, name)
            rows.append(
                [label, shown(mean[name]), ends, "" if level is None else shown(level), verdict]
            )
    shown_columns = [own for own in zip(*rows, strict=True) if any(own[1:])]
    return _table(list(zip(*shown_columns, strict=True)))


def _ends(low: float, high: float) -> str:
    return "-" if isnan(low) else f"{_number(low)} to {_number(high)}"


def _number(value: float, digits: int = 3) -> str:
    return "-" if isnan(value) else f"{value:z.{digits}f}"


def _digits(value: float) -> int:
    """Decimals enough for three figures, in whatever unit."""
    return 2 - floor(log10(value)) if 0 < value < 0.1 else 3


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
        for first, *rest in rows
    ]


def _wrapped(text: str, first: str = "") -> list[str]:
    return fill(text, 88, initial_indent=first, subsequent_indent=" " * len(first)).split("\n")


def _notes(notes: Iterable[str]) -> list[str]:
    return [line for note in notes for line in _wrapped(note, "- ")]


def _paragraphs(*paragraphs: list[str]) -> str:
    """Join lines, with any control character in a user's name spelled out."""

    def plain(line: str) -> str:
        return "".join(char if char.isprintable() else repr(char)[1:-1] for char in line)

    return "\n\n".join("\n".join(map(plain, lines)) for lines in paragraphs if lines)
