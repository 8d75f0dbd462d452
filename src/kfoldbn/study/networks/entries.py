"""From an entry of the config's `networks` to its populations."""

from pathlib import Path

import numpy as np

from kfoldbn.io.networks import read_network
from kfoldbn.network.question import Question
from kfoldbn.simulate.random_networks import Recipe, random_network
from kfoldbn.streams import stream
from kfoldbn.study.networks.population import Population
from kfoldbn.study.schema import NetworkEntry, RandomNetworks
from kfoldbn.validate.questions import with_evidence


def _log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def recipe_of(family: RandomNetworks, number: int, rng: np.random.Generator) -> Recipe:
    """The places take turns. All else is drawn from its range."""
    return Recipe(
        nodes=round(_log_uniform(rng, *family.nodes)),
        parents=int(rng.integers(*family.parents, endpoint=True)),
        states=int(rng.integers(*family.states, endpoint=True)),
        concentration=_log_uniform(rng, *family.concentration),
        place=family.places[number % len(family.places)],
        rarest=_log_uniform(rng, *family.rarest),
    )


def population_of(entry: NetworkEntry, number: int, seed: int) -> tuple[Population, Recipe | None]:
    """A random network depends on the seed, the entry's name and its number alone."""
    recipe = None
    if entry.random:
        rng = stream(seed, entry.name, number, "network")
        recipe = recipe_of(entry.random, number, rng)
        network, target = random_network(recipe, rng)
    else:
        network = read_network(Path(str(entry.file)).expanduser())
        target = network.find(entry.target, "target")
    question = with_evidence(Question(target, ()), network, entry.evidence)
    return Population(entry.member(number), seed, network, question, entry.missing), recipe
