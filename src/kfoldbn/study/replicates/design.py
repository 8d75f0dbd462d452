"""What is measured on each replicate, and under which column of its file."""

# When the cut points are learned.
CUT_FIRST = "cut_first"  # the paper's way: on the whole data set, before it is split
CUT_IN_FOLDS = "cut_in_folds"  # in each training fold, the target's too
FIXED_CUTS = "fixed_cuts"  # never: they are the population's quantiles, as if data came discrete
COVARIATES_IN_FOLDS = "covariates_in_folds"  # as cross_validate: the target once, at its quantiles

FEW_FOLDS = 20  # the most folds for which each fold's model is cut anew
ENSEMBLE_FOLDS = 10  # and the most for which it is kept
CUTTING_REPEATS = 4  # that are run where each fold cuts the covariates
REPEATS = (1, 10, 100)
LOG_LOSS_REPEATS = 10
LEVEL_REPEATS = 30  # where the paper has the SE level out
BUDGETS = (20, 100)  # numbers of fits to share out between folds and repeats

TARGET_METRICS = ("error", "brier", "target_log_loss")


def tabulated_repeats(most: int) -> list[int]:
    return sorted({min(count, most) for count in (*REPEATS, most)})


def kept_repeats(k: int, most: int) -> list[int]:
    """The numbers of repeats whose mean some table needs."""
    others = [LEVEL_REPEATS, *(budget // k for budget in BUDGETS if budget % k == 0)]
    return sorted({*tabulated_repeats(most), *(count for count in others if count <= most)})
