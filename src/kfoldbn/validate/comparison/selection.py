"""Picking the best model inside each training fold, as a model of its own."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from kfoldbn.arrays import Ints
from kfoldbn.errors import InputError
from kfoldbn.validate import splits
from kfoldbn.validate.answers import Answerer, Answers
from kfoldbn.validate.intervals.design import Design
from kfoldbn.validate.intervals.parts import parts_of
from kfoldbn.validate.splits import TRAINING, Split, Splitter

INNER_FOLDS = 5


class Selection:
    """An `Answerer`. Each fold cross-validates the models on its own training cases."""

    def __init__(self, models: Sequence[Answerer], metric: str, design: Design) -> None:
        if not (design.splitter.weights is None and not design.splitter.one_each):
            raise InputError("Models cannot be picked inside the folds of so many counted cases.")
        self.models, self.metric, self.design = models, metric, design
        self.picks = cache(self._picks)

    def __call__(self, splitter: Splitter, repeats: range) -> Answers:
        answers, labels = (
            [model(splitter, repeats) for model in self.models],
            splitter.labels(repeats),
        )
        picked = np.array(
            [self.picks(splitter, repeat)[own] for repeat, own in zip(repeats, labels, strict=True)]
        )
        repeat, case = np.indices(picked.shape)
        fields = ([*each] for each in zip(*answers, strict=True))
        return Answers(
            *(
                np.array(own)[picked, repeat, case]
                if all(each.size for each in own)
                else own[0][:, :0]
                for own in fields
            )
        )

    def _picks(self, splitter: Splitter, repeat: int) -> Ints:
        """The model that each fold picks; of equals, the first."""
        picks = np.zeros(splitter.folds, np.int64)
        for split in splitter.splits(range(repeat, repeat + 1)):
            inner = self._inner(split)
            tested = self.design.tested(inner, range(1))
            parts = (parts_of(self.metric, model(inner, range(1)), tested) for model in self.models)
            losses = np.array([each.score for each in parts]) * (-1 if self.metric == "auc" else 1)
            picks[split.fold] = np.nan_to_num(losses, nan=np.inf).round(12).argmin()
        return picks

    def _inner(self, split: Split) -> Splitter:
        problem = self.design.problem
        groups = problem.dataset.groups
        units = split.train if groups is None else groups[split.train]
        distinct, units = np.unique(units, return_inverse=True)
        dealt = splits.k_fold(
            len(distinct),
            min(INNER_FOLDS, max(len(distinct), 2)),
            problem.settings.seed,
            unit="training cases or groups",
        )
        labels = np.full(len(problem.dataset), TRAINING, np.int32)
        labels[split.train] = dealt.partition(split.repeat)[units]
        return Splitter(
            partial(splits.same, labels),
            dealt.folds,
            "inner folds",
            fixed=True,
            training=partial(splits.other_folds, labels),
        )
