"""The steps that compile the kernels once, lest all jobs do so at the same time."""

import numpy as np
import pandas as pd

from kfoldbn.validate.cross_validation import cross_validate

_DATA = pd.DataFrame({"A": np.arange(40) / 3, "B": np.arange(40) % 2})


def compile_kernels() -> None:
    """Those that the paper's part needs."""
    cross_validate(_DATA, "A -> B", "B", repeats=1)


def compile_further() -> None:
    # Imported here, so that the paper's part does not wait for them.
    from kfoldbn.validate.expectation import expected_error, expected_log_loss
    from kfoldbn.validate.new_cases import score_answers

    expected_error(_DATA, "[B]", "B")
    expected_log_loss(_DATA, "[B]")
    gappy = _DATA.assign(A=_DATA["A"].where(_DATA["A"] > 1), C=_DATA["B"].shift())
    for network in ("hc", "tan"):
        result = cross_validate(gappy, network, "B", repeats=1, em=True)
    _ = result.intervals
    cases = result.problem.dataset.cut((net := result.network()).network.variables)
    net.sample(1, 1)
    score_answers(net.posteriors(cases, "B", ["A"]), np.ones((len(cases), 2)), ["auc"])
