"""What the procedure changes: cutting before splitting, leaving cases out, and ensembling."""

from itertools import product

from kfoldbn.study.replicates import design
from kfoldbn.study.replicates.design import CUT_FIRST, CUT_IN_FOLDS
from kfoldbn.study.summaries.monte_carlo import mean, rms
from kfoldbn.study.summaries.sample import Rows, Sample
from kfoldbn.validate.fold_count import fold_count


def leak(sample: Sample) -> Rows:
    """Both ways to cut end in one model, cut and fitted on all cases, and so share one truth."""
    truth = sample[CUT_FIRST, "error", "true"]
    for label in sample.labels(CUT_IN_FOLDS):
        first, in_folds = (sample[each, "error", label, 1] for each in (CUT_FIRST, CUT_IN_FOLDS))
        yield {
            **sample.k(label),
            "true_error": truth.mean(),
            **mean(first - truth).columns("cut_first_bias"),
            **mean(in_folds - truth).columns("cut_in_folds_bias"),
            **mean(in_folds - first).columns("optimism"),
            **rms(first - truth).columns("cut_first_rmse"),
            **rms(in_folds - truth).columns("cut_in_folds_rmse"),
        }


def unseen(sample: Sample) -> Rows:
    """The error without the cases whose parent configuration training never saw."""
    truth, on_seen = (sample[CUT_FIRST, metric, "true"] for metric in ("error", "error_seen"))
    for label in sample.labels(CUT_FIRST, "error_seen"):
        guessed, left_out = (sample[CUT_FIRST, each, label, 1] for each in ("error", "error_seen"))
        yield {
            **sample.k(label),
            "true_error": truth.mean(),
            "true_error_seen": mean(on_seen).value,
            **mean(left_out - truth).columns("bias"),
            **mean(left_out - on_seen).columns("bias_on_seen"),
            **mean(guessed - left_out).columns("optimism"),
        }


def ensembles(sample: Sample) -> Rows:
    """`gain` is how much less the ensemble loses than the single model fitted to all cases."""
    for metric, label in product(design.TARGET_METRICS, sample.with_defaults.labels):
        if ("ensemble", metric, label) not in sample:
            continue
        ensemble, single, naive = (
            mean(sample["ensemble", metric, which]) for which in (label, "single", "naive")
        )
        yield {
            "metric": metric,
            "k": fold_count(label, sample.n),
            **mean(sample[design.COVARIATES_IN_FOLDS, metric, label, "mean"]).columns("cv"),
            **mean(sample["ensemble", metric, label, "member"]).columns("mean_member"),
            **ensemble.columns("ensemble"),
            **single.columns("single"),
            **naive.columns("naive_bayes"),
            **(single - ensemble).columns("gain"),
            **(naive - ensemble).columns("gain_on_naive_bayes"),
        }
