"""Fast, exact k-fold cross-validation of discrete Bayesian networks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from kfoldbn.errors import DataWarning as DataWarning
    from kfoldbn.errors import InputError as InputError
    from kfoldbn.estimators.classifier import BNClassifier as BNClassifier
    from kfoldbn.estimators.discretizer import Discretizer as Discretizer
    from kfoldbn.estimators.ensemble import KFoldEnsemble as KFoldEnsemble
    from kfoldbn.io.networks import read_network as read_network
    from kfoldbn.io.saved_model import load_model as load_model
    from kfoldbn.io.saved_model import save_model as save_model
    from kfoldbn.io.tables import read_table as read_table
    from kfoldbn.learn.discretize.discretization import Discretization as Discretization
    from kfoldbn.learn.structure.search import Search as Search
    from kfoldbn.network.bayes_net import BayesNet as BayesNet
    from kfoldbn.network.classifier import Classifier as Classifier
    from kfoldbn.network.dag import Network as Network
    from kfoldbn.report.page import write_figures as write_figures
    from kfoldbn.report.page import write_report as write_report
    from kfoldbn.simulate.sampling import sample as sample
    from kfoldbn.validate.choice import Choice as Choice
    from kfoldbn.validate.choice import choose_k as choose_k
    from kfoldbn.validate.comparison.candidates import Candidate as Candidate
    from kfoldbn.validate.comparison.compare import compare as compare
    from kfoldbn.validate.comparison.result import Comparison as Comparison
    from kfoldbn.validate.cross_validation import cross_validate as cross_validate
    from kfoldbn.validate.expectation import expected_error as expected_error
    from kfoldbn.validate.expectation import expected_log_loss as expected_log_loss
    from kfoldbn.validate.result import Result as Result

# Each name is imported on first use, so that nobody waits for a library that they do not need.
_MODULES = {
    "BNClassifier": "estimators.classifier",
    "BayesNet": "network.bayes_net",
    "Candidate": "validate.comparison.candidates",
    "Choice": "validate.choice",
    "Classifier": "network.classifier",
    "Comparison": "validate.comparison.result",
    "DataWarning": "errors",
    "Discretization": "learn.discretize.discretization",
    "Discretizer": "estimators.discretizer",
    "InputError": "errors",
    "KFoldEnsemble": "estimators.ensemble",
    "Network": "network.dag",
    "Result": "validate.result",
    "Search": "learn.structure.search",
    "choose_k": "validate.choice",
    "compare": "validate.comparison.compare",
    "cross_validate": "validate.cross_validation",
    "expected_error": "validate.expectation",
    "expected_log_loss": "validate.expectation",
    "load_model": "io.saved_model",
    "read_network": "io.networks",
    "read_table": "io.tables",
    "sample": "simulate.sampling",
    "save_model": "io.saved_model",
    "write_figures": "report.page",
    "write_report": "report.page",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'kfoldbn' has no attribute {name!r}")
    return getattr(import_module(f"kfoldbn.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return ["__version__", *_MODULES]
