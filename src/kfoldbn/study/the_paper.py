"""Which of a config's variants are those of Marcot & Hanea (2020), and what to call them."""

from kfoldbn.network.dag import Network
from kfoldbn.study.schema import Discretize
from kfoldbn.study.variants import Population

# Their Table 3. A variant's name is one of each, joined by "_".
_D = {"dep": 1e-6, "indep": 0.66}
_COV = {"low": 0.01, "medium": 0.1, "high": 10}
_DEPENDENCE = {"dep": "Strong dependence", "indep": "Weak dependence"}


def is_the_papers(population: Population, how: Discretize) -> bool:
    """In name, and in all that the paper states of its design."""
    parents = Network.from_model_string(population["network"]).parents
    shape = len(parents), sum(map(len, parents.values())), len(parents[population["target"]])
    dependence, _, variation = population["name"].partition("_")
    return (
        shape == (10, 15, 4)
        and (how.method, how.states) == ("hartemink", 4)
        and population["D"] == _D.get(dependence, 0)
        and population["CoV"] == _COV.get(variation, 0)
    )


def in_words(name: str) -> str:
    """A variant or a pool, for a title. Any but the paper's keeps the name that it was given."""
    dependence, _, variation = name.partition("_")
    if dependence not in _D or variation not in (*_COV, "*"):
        return name.removesuffix("*").removesuffix("_")
    return _DEPENDENCE[dependence] + ("" if variation == "*" else f", {variation} variation")
