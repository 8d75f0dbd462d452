import numpy as np
import pandas as pd
import pytest

from kfoldbn.learn.learner import Learner
from kfoldbn.study import refit, whole_runs
from kfoldbn.study.discretization import discretize
from kfoldbn.study.scoring import paper_protocol


def test_the_check_fails_if_pgmpy_is_fitted_on_other_cases(tmp_path, monkeypatch):
    cases, states, cuts, check = (tmp_path / f"{name}.csv" for name in "abcd")
    values = pd.DataFrame(np.random.default_rng(1).random((40, 2)), columns=["A", "B"])
    values.to_csv(cases, index=False)
    discretize(cases, {}, states, cuts)
    model = {"network": "[A][B|A]", "target": "B"}
    arguments = ([states], [cuts], "any", model, {40: {"5": 5}}, 1, 2, check)
    refit.refit(*arguments)

    fit = refit._fit
    monkeypatch.setattr(refit, "_fit", lambda network, training: fit(network, training[1:]))
    with pytest.raises(RuntimeError, match="by pgmpy"):
        refit.refit(*arguments)


def test_a_timed_run_fits_every_fold_and_gets_the_usual_score(monkeypatch):
    data = pd.DataFrame(np.random.default_rng(1).integers(3, size=(40, 2)), columns=["A", "B"])
    result, fit, fits = paper_protocol(data, "[A][B|A]", "B", 7, repeats=1), Learner.fit, []
    monkeypatch.setattr(Learner, "fit", lambda *own: fits.append(own) or fit(*own))
    error = whole_runs.refit_and_score(result.problem, result.splitter, "error")
    assert len(fits) == 7 and error == pytest.approx(result.scores["error"].item())
