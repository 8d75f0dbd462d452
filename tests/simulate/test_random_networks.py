import numpy as np
import pytest

import kfoldbn
from kfoldbn.simulate.random_networks import Recipe, random_network


@pytest.mark.parametrize("place", ["root", "middle", "leaf"])
@pytest.mark.parametrize("seed", range(8))
def test_a_random_network_follows_its_recipe(place, seed):
    rng = np.random.default_rng(seed)
    nodes, most, rarest = int(rng.integers(3, 30)), int(rng.integers(1, 5)), rng.uniform(0.02, 0.3)
    recipe = Recipe(nodes, most, 3, rng.choice([0.05, 1, 20]), place, rarest)
    network, target = random_network(recipe, rng)
    assert len(network.nodes) == nodes and max(map(len, network.parents.values())) <= most
    assert {len(network.variable(node).names) for node in network.nodes} <= {2, 3}
    has_child = any(target in parents for parents in network.parents.values())
    assert (bool(network.parents[target]), has_child) == (place != "root", place != "leaf")
    share = (kfoldbn.sample(network, 50_000)[target] == "s0").mean()
    assert share == pytest.approx(rarest, abs=0.015)


def test_less_concentration_gives_surer_tables():
    def sureness(concentration):
        network, _ = random_network(
            Recipe(30, concentration=concentration), np.random.default_rng(1)
        )
        return np.mean([network.table(node).probabilities.max(-1).mean() for node in network.nodes])

    assert sureness(0.1) > sureness(1) + 0.1 > sureness(10) + 0.2


def test_names_do_not_give_away_the_direction_of_arcs():
    network, _ = random_network(Recipe(300), np.random.default_rng(1))
    forward = [parent < node for node, own in network.parents.items() for parent in own]
    assert 0.35 < np.mean(forward) < 0.65
