"""A population whose cases come in sites, and share their site's hidden effect."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kfoldbn.data.dataset import Dataset
from kfoldbn.simulate.random_networks import with_tables
from kfoldbn.streams import stream
from kfoldbn.study.networks.population import NewCases, Population, Truth

_KINDS = 8  # of site, all equally common
_EFFECT = 1  # the SD of what a kind of site adds to the logarithm of each state's probability


@dataclass(frozen=True, eq=False)
class Sites:
    base: Population
    count: int  # of sites in a data set

    @cached_property
    def kinds(self) -> list[Population]:
        base, kinds = self.base, []
        for kind in range(_KINDS):
            rng, tables = stream(base.seed, "kind of site", kind), {}
            for node, table in base.net.tables().items():
                shifted = table * np.exp(rng.normal(0, _EFFECT, table.shape[-1]))
                tables[node] = shifted / shifted.sum(-1, keepdims=True)
            kinds.append(replace(base, network=with_tables(base.structure.parents, tables)))
        return kinds

    def draw(self, n: int, number: int) -> Dataset:
        groups = np.arange(n, dtype=np.int32) % np.int32(self.count)
        rng = stream(self.base.seed, self.base.name, n, number, "sites")
        kind_of = rng.integers(_KINDS, size=self.count)[groups]
        drawn = np.array([kind.draw(n, number).codes for kind in self.kinds])
        codes = np.ascontiguousarray(drawn[kind_of, :, np.arange(n)].T)
        return Dataset(self.base.structure.variables, codes, np.ones(n), groups=groups)

    def truth(self, _: int) -> Truth:
        """On cases from new sites, exactly. Every case is possible at every kind of site."""
        parts = [kind.enumerated() for kind in self.kinds]
        cases = replace(parts[0].cases, weights=np.mean([p.cases.weights for p in parts], axis=0))
        counts = np.mean([part.counts for part in parts], axis=0)
        return Truth(self.base.question, [NewCases(cases, counts)])
