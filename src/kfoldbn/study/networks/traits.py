"""What kind of network each is, in numbers by which the results are broken down."""

import numpy as np

from kfoldbn.simulate.random_networks import Recipe
from kfoldbn.study.measures import Measures, column
from kfoldbn.study.networks import design
from kfoldbn.study.networks.population import Population, Truth


def traits(population: Population, recipe: Recipe | None, truth: Truth) -> Measures:
    net, target, parents = population.net, population.question.target, population.structure.parents
    has_child = any(target in own for own in parents.values())
    place = "root" if not parents[target] else "middle" if has_child else "leaf"
    values = {
        "nodes": len(parents),
        "arcs": sum(map(len, parents.values())),
        "most_parents": max(map(len, parents.values())),
        "most_states": net.graph.sizes.max(),
        "concentration": recipe.concentration if recipe else np.nan,
        "place": design.PLACES.index(place),
        "rarest": truth.shares[truth.shares > 0].min(),  # of the states that can occur
        "baseline_error": 1 - truth.shares.max(),
        "exact": len(truth.parts) == 1,
        "least_error": np.mean(truth.losses([net])["error"]),
    }
    return ((column(design.TRAIT, name), float(value)) for name, value in values.items())
