"""Splitters. Each says which cases are held out together in each repeat, and does nothing else."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import NamedTuple

import numpy as np

from kfoldbn.arrays import Floats, Ints, Labels
from kfoldbn.errors import InputError
from kfoldbn.validate.fold_count import fold_count
from kfoldbn.validate.shuffle import check_seed, shuffles

TRAINING = -1  # the label of a case that is in no fold, and so is never held out


class Split(NamedTuple):
    repeat: int
    fold: int
    train: Ints
    test: Ints
    weights: Floats | None = None  # of all cases in its repeat, if not the data's own
    one_each: bool = False  # it trains on the test rows too, less one case of each


@dataclass(frozen=True)
class Splitter:
    """Its functions are plain ones, or partials of them, so that it pickles."""

    labels: Callable[[range], Labels]  # repeats -> [repeat, case]: the fold that tests each case
    folds: int
    description: str
    fixed: bool = False  # every repeat has the same folds
    twos: int = 0  # if any, so many first folds hold two cases, and all the others one
    held_in: bool = False  # a fold trains on all cases, its own too
    training: Callable[[int, int], Ints] | None = None  # (repeat, fold) -> rows, if not all others
    weights: Callable[[int], Floats] | None = None  # repeat -> cases' weights, if they vary
    one_each: bool = False  # only one of the cases that a row stands for is held out at a time

    @property
    def one_way(self) -> bool:
        """Whether it is settled that some cases train and others test."""
        return self.fixed and (self.folds == 1 or self.training is not None)

    @property
    def is_plain(self) -> bool:
        """Whether each fold trains on all the other cases, at their own weights."""
        return self.training is None and self.weights is None and not self.one_each

    def partition(self, repeat: int = 0) -> Labels:
        return np.asarray(self.labels(range(repeat, repeat + 1))[0])

    def splits(self, repeats: range) -> Iterator[Split]:
        for repeat in repeats:
            labels = self.partition(repeat)
            weights = None if self.weights is None else self.weights(repeat)
            for fold in range(self.folds):
                if not (test := labels == fold).any():
                    continue
                if self.training is None:
                    train = (~test | self.held_in | self.one_each).nonzero()[0]
                else:
                    train = self.training(repeat, fold)
                yield Split(repeat, fold, train, test.nonzero()[0], weights, self.one_each)


Deal = Callable[..., Splitter]  # `k_fold` or `hold_out`, lacking only the units and strata


def _dealt(hands: Labels, strata: Labels, seed: int, repeats: range, *, rotate: bool) -> Labels:
    """Line the units up stratum by stratum, shuffled within each, and deal out `hands` in turn."""
    ranks = shuffles(np.arange(len(hands), dtype=np.int32), seed, repeats)
    labels, narrow = np.empty_like(ranks), np.min_scalar_type(strata.max())  # for a radix sort
    for row, rank in zip(labels, ranks, strict=True):
        line = rank[strata[rank].astype(narrow).argsort(kind="stable")]
        row[line] = np.roll(hands, rank[0]) if rotate else hands
    return labels


def checked_folds(n: int, k: int | str, unit: str = "cases") -> int:
    folds = fold_count(k, n)
    if not 2 <= folds <= n:
        asked = f"{k} = {folds}" if str(k) != str(folds) else k
        raise InputError(f"k must be from 2 to the number of {unit}, {n:,}, not {asked}.")
    return folds


def k_fold(
    n: int, k: int | str, seed: int, strata: Labels | None = None, unit: str = "cases"
) -> Splitter:
    """k folds, of which the first n mod k hold one more. Strata are spread evenly over them."""
    check_seed(seed)
    folds = checked_folds(n, k, unit)
    units = np.arange(n, dtype=np.int32)
    if folds == n:
        return given_folds(units, "leave-one-out")
    twos = n - folds if n < 2 * folds else 0
    if strata is not None:
        deal = partial(_dealt, units % np.int32(folds), strata, seed, rotate=False)
        return Splitter(deal, folds, f"stratified {folds}-fold", twos=twos)
    blocks = units[:folds].repeat(n // folds + (units[:folds] < n % folds))
    return Splitter(partial(shuffles, blocks, seed), folds, f"{folds}-fold", twos=twos)


def checked_hold_out(n: int, size: float, unit: str = "cases") -> tuple[int, str]:
    """How many are held out, from a share or a number of them; and that in words."""
    number = isinstance(size, Real) and size >= 1 and size % 1 == 0
    share = isinstance(size, Real) and 0 < size < 1
    if not ((number or share) and 0 < (held := round(size if number else n * size)) < n):
        raise InputError(
            f"The hold-out must be a share between 0 and 1 or a whole number, and leave some of "
            f"the {n:,} {unit} on each side, unlike {size!r}."
        )
    return held, f"hold-out of {held:,} {unit}" if number else f"{100 * size:.3g}% hold-out"


def hold_out(
    n: int, share: float, seed: int, strata: Labels | None = None, unit: str = "cases"
) -> Splitter:
    """One fold, which holds this share of the cases, or this number."""
    check_seed(seed)
    held, description = checked_hold_out(n, share, unit)
    evenly = np.diff(np.arange(n + 1) * held // n) > 0
    hands = np.where(evenly, 0, TRAINING).astype(np.int32)
    if strata is None:
        return Splitter(partial(shuffles, hands, seed), 1, description)
    # Rotating gives a stratum of a few cases its fair chance of being held out.
    return Splitter(
        partial(_dealt, hands, strata, seed, rotate=True), 1, f"stratified {description}"
    )


def other_folds(labels: Labels, _: int, fold: int) -> Ints:
    """A `Splitter.training` that spells out the cases of all the other folds."""
    return np.flatnonzero((labels != fold) & (labels != TRAINING))


def same(labels: Labels, repeats: range) -> Labels:
    return labels[None].repeat(len(repeats), axis=0)


def given_folds(labels: Labels, description: str = "given folds") -> Splitter:
    """The same folds, numbered from 0, in every repeat."""
    if labels.max() < 0 or not labels.any():
        raise InputError(
            "The folds leave no cases to test, or none to train on. There must be at least two "
            "folds."
        )
    return Splitter(partial(same, labels), int(labels.max()) + 1, description, fixed=True)


def all_cases(n: int, rows: Ints | None = None) -> Splitter:
    """Train on every case and test on every case; or on these rows."""
    labels = np.full(n, TRAINING, np.int32)
    labels[slice(None) if rows is None else rows] = 0
    training = None if rows is None else partial(_always, rows)
    return Splitter(partial(same, labels), 1, "all cases", True, held_in=True, training=training)


def _always(rows: Ints, *_: int) -> Ints:
    return rows


def _by_group(splitter: Splitter, groups: Labels, repeats: range) -> Labels:
    return splitter.labels(repeats).take(groups, axis=1)


def _group_strata(strata: Labels, groups: Labels) -> Labels:
    """Groups are lined up by the rarest stratum that they hold, and by about how much of it."""
    rarity = np.bincount(strata).argsort(kind="stable").argsort()[strata]  # 0 for the rarest
    rarest = np.full(groups.max() + 1, rarity.max())
    np.minimum.at(rarest, groups, rarity)
    doublings = np.log2(np.bincount(groups, rarity == rarest[groups])).astype(int)
    return np.unique(64 * rarest - doublings, return_inverse=True)[1].astype(np.int32)


def of_cases(
    deal: Deal, cases: int, strata: Labels | None, groups: Labels | None, unit: str
) -> Splitter:
    """Deal out the cases, or else their groups, which are numbered from 0. Messages say `unit`."""
    if groups is None:
        return deal(cases, strata=strata, unit=unit)
    strata = None if strata is None else _group_strata(strata, groups)
    dealt = deal(int(groups.max()) + 1, strata=strata, unit=unit)
    description = "leave-one-group-out" if dealt.fixed else f"grouped {dealt.description}"
    return Splitter(partial(_by_group, dealt, groups), dealt.folds, description, dealt.fixed)


def _paired(splitter: Splitter, seats: Labels, repeats: range) -> Labels:
    rows, players = splitter.labels(repeats), len(seats)
    for row, repeat in zip(rows, repeats, strict=True):
        # A round-robin tournament: one seat stays, and the rest turn in a circle.
        turned = (seats + repeat) % (players - 1)
        pair = np.where(seats == players - 1, 0, np.minimum(turned, players - 1 - turned))
        row[:] = np.append(pair, TRAINING)[row]
    return rows


def in_pairs(splitter: Splitter, seed: int) -> Splitter:
    """Folds merged two by two. Over folds - 1 repeats of fixed folds, each pair meets once."""
    players = splitter.folds + splitter.folds % 2
    seats = np.arange(players, dtype=np.int32)
    # Not the shuffle of any repeat, which would tie the pairs to the folds' own cases.
    seats = shuffles(seats, seed, range(-1, 0))[0]

    description = f"pairs of {splitter.description} folds"
    return Splitter(
        partial(_paired, splitter, seats),
        players // 2,
        description,
        weights=splitter.weights,
        one_each=splitter.one_each,
    )
